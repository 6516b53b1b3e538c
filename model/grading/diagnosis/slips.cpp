#include "diagnoses.h"

#include "tr.h"

namespace qs {

using namespace Qt::StringLiterals;

// After a failed request, the slip may only be how the program meets that failure.
std::optional<Mistake> findSlipInThread(const FaultyRun &run)
{
    if (run.report.evidence.deaths.empty() || run.hasFailedRequest())
        return std::nullopt;
    const protocol::Note &death = run.report.evidence.deaths.front();
    return run.mistakeOnLine(
        death.line, "error_in_thread",
        Tr::tr("An error ends a thread here, and the other threads go on without it: %1")
            .arg(asCode(QString::fromStdString(death.text))));
}

std::optional<Mistake> findListGivenToGather(const FaultyRun &run)
{
    const int line = run.report.failure.line;
    if (line <= 0 || line > run.program.lineCount()
        || !matches(run.errorText(),
                    u"^TypeError: .*(unhashable type: 'list'|awaitable is required)"_s)
        || !run.outline.has(uR"(\bgather\(\s*(\[|\w+\s*\)))"_s, run.outline.spanOfLine(line)))
        return std::nullopt;
    return run.mistakeOnLine(
        line, "list_to_gather",
        Tr::tr("`gather` takes each thing to wait for as an argument of its own, and not a list of "
               "them. A `*` before a list spreads it out."));
}

std::optional<Mistake> findMissingGlobal(const FaultyRun &run)
{
    const int line = run.report.failure.line;
    const QString name = run.errorText().section(u'\'', 1, 1);
    if (line <= 0 || line > run.program.lineCount()
        || !run.errorText().startsWith(u"UnboundLocalError") || name.isEmpty()
        || !run.outline.has(uR"((^|\n)%1\s*(:[^=\n]*)?=[^=])"_s.arg(wordPattern(name)),
                            run.outline.all()))
        return std::nullopt;
    return run.mistakeOnLine(
        line, "missing_global",
        Tr::tr(
            "This function assigns to %1, so Python takes that for a new variable of the "
            "function's own. To change the one at the top of the file, begin the function with %2.")
            .arg(asCode(name), asCode(u"global "_s + name)));
}

} // namespace qs

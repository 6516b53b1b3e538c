#include "console.h"
#include "files.h"
#include "import.h"
#include "platform.h"
#include "subcommand.h"

namespace qs {
namespace {

Exit importFile(const QCommandLineParser &arguments)
{
    const QString path = operands(arguments, 1, 1, Tr::tr("one HAR file or table, or -")).first();
    const QString output = valueOf(arguments, "output");
    if (!output.isEmpty() && output != u'-')
        checkWritable(output);
    ProgressBar bar;
    const std::optional<Imported> imported =
        importWorkload(path, bar.follower(Tr::tr("importing")));
    bar.erase();
    if (!imported)
        return Exit::Interrupted;
    printScenario(imported->scenario, output);
    for (const QString &note : imported->notes)
        printNote(note);
    return Exit::Ran;
}

} // namespace

Subcommand importSubcommand()
{
    return {QStringLiteral("import"),
            Tr::tr("FILE [options]"),
            Tr::tr("Make a scenario of a HAR file, a load test's CSV or a table of requests."),
            {valueOption("o|output", "FILE",
                         Tr::tr("Write the scenario here, not to standard output."))},
            importFile};
}

} // namespace qs

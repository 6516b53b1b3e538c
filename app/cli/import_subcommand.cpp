#include "cell_text.h"
#include "console.h"
#include "import.h"
#include "outputs.h"
#include "scenario_writer.h"
#include "subcommand.h"

namespace qs {
namespace {

Arrivals arrivalsOf(const QCommandLineParser &arguments)
{
    const QString word = valueOf(arguments, "arrivals");
    if (word == u"recorded")
        return Arrivals::Recorded;
    if (word == u"ready")
        return Arrivals::Ready;
    if (word != u"auto" && isSet(arguments, "arrivals"))
        throw InputError(
            Tr::tr("--arrivals: expected recorded, ready or auto, not \"%1\"").arg(word));
    return Arrivals::Auto;
}

std::optional<double> durationUnitOf(const QCommandLineParser &arguments)
{
    const std::optional<double> unit = unitSize(valueOf(arguments, "duration-unit"), Unit::Ms);
    if (isSet(arguments, "duration-unit") && unit.value_or(kMaxMs) > 1e3)
        throw badOption(arguments, "duration-unit", Tr::tr("s, ms, us or ns"));
    return unit;
}

Exit importFiles(const QCommandLineParser &arguments)
{
    const QStringList paths =
        fileOperands(arguments, kMaxCaptures,
                     Tr::tr("one HAR file or table, or -; or up to %1 files").arg(kMaxCaptures));
    if (paths.count(QStringLiteral("-")) > 1)
        throw InputError(Tr::tr("standard input can be read only once"));
    const Arrivals arrivals = arrivalsOf(arguments);
    Outputs outputs(arguments, {{"output", FileFormat::Scenario}}, paths);
    ProgressBar bar;
    const std::optional<Imported> imported = importWorkloads(
        paths, arrivals, bar.follower(Tr::tr("importing")), durationUnitOf(arguments));
    bar.erase();
    if (!imported)
        return Exit::Interrupted;
    outputs.writeOrPrint([&](QIODevice &file) { writeScenario(file, imported->scenario); });
    for (const QString &note : imported->notes)
        printNote(note);
    return outputs.exitCode(Exit::Ran);
}

} // namespace

Subcommand importSubcommand()
{
    return {
        QStringLiteral("import"),
        Tr::tr("FILE... [options]"),
        Tr::tr("Make a scenario of an access log, a HAR file or a load test's results, and fit its "
               "server to all "
               "the files."),
        {valueOption("o|output", "FILE",
                     Tr::tr("Write the scenario here, not to standard output.")),
         valueOption("arrivals", "recorded|ready|auto",
                     Tr::tr("Jobs arrive as recorded, or are all ready at time 0. Default: ready "
                            "for a closed loop, otherwise recorded.")),
         valueOption("duration-unit", "s|ms|us|ns",
                     Tr::tr("The unit of the durations in an access log that does not name one.")),
         Outputs::forceOption()},
        importFiles};
}

} // namespace qs

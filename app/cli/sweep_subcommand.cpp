#include "console.h"
#include "outputs.h"
#include "scenario_reader.h"
#include "subcommand.h"
#include "sweep_files.h"
#include "sweep_report.h"

#include <QThread>

namespace qs {
namespace {

QString sweepText(const SweepTable &table)
{
    return tabulate(table.cells()) + u'\n' + table.verdict() + u'\n';
}

Aim aimOf(const QCommandLineParser &arguments)
{
    const QStringList lowest = arguments.values(QStringLiteral("minimize"));
    const QStringList figures = lowest + arguments.values(QStringLiteral("maximize"));
    if (figures.size() > 1)
        throw InputError(Tr::tr("a sweep has one aim: give one --minimize or --maximize, and bound "
                                "other figures with --goal"));
    if (figures.isEmpty())
        return {};
    return within(lowest.isEmpty() ? QStringLiteral("--maximize") : QStringLiteral("--minimize"),
                  [&] {
                      return Aim{requireFigure(figures.first().trimmed().toLower().toStdString()),
                                 lowest.isEmpty()};
                  });
}

Exit runSweep(const QCommandLineParser &arguments)
{
    const QString source =
        operands(arguments, 1, 1, Tr::tr("one scenario: a file, a preset's name, or -")).first();
    std::vector<SweepAxis> axes;
    for (const QString &text : arguments.values(QStringLiteral("vary")))
        axes.push_back(
            within(QLatin1String("--vary ") + text, [&] { return SweepAxis::parse(text); }));
    if (axes.empty())
        throw InputError(Tr::tr("say what to vary, such as --vary client.limit=1..32"));
    const std::vector<Goal> goals = goalsOf(arguments);
    const Aim aim = aimOf(arguments);
    Outputs outputs(arguments, {{"plot", FileFormat::Picture}, {"report", FileFormat::Page}},
                    inputsOfRun(source, arguments));

    Sweep sweep(scenarioToRun(source, arguments), axes,
                wholeNumberOf(arguments, "runs", 1, Sweep::kMaxRuns).value_or(20), goals, aim);
    ProgressBar bar;
    sweep.run(wholeNumberOf(arguments, "threads", 1, 1024).value_or(QThread::idealThreadCount()),
              bar.follower(Tr::tr("sweeping")));
    bar.erase();

    const SweepTable table = tabulateSweep(sweep);
    if (!sweep.isComplete())
        outputs.markAsPartial();
    outputs.save("plot", [&](const QString &path, const Progress &) {
        savePicture(path, kSweepPictureSize, Theme::light(), {}, sweepPicture(table));
        return true;
    });
    outputs.write("report", [&](QIODevice &file) {
        file.write(sweepPage(tabulateSweep(sweep, FieldNames::Labels)));
    });
    isSet(arguments, "json") ? printJson(sweepToJson(sweep)) : printResult(sweepText(table));
    return outputs.exitCode(table.hasBest() ? Exit::Ran : Exit::Failed);
}

} // namespace

Subcommand sweepSubcommand()
{
    const QList<Option> own{
        repeatableOption("vary", "PATH=VALUES",
                         Tr::tr("A field and its values, such as client.limit=1..32 or a,b,c. Give "
                                "it twice for a grid.")),
        valueOption("runs", "N",
                    Tr::tr("Runs for each point, each with its own seed. Default: 20.")),
        repeatableOption("goal", "BOUND", Tr::tr("A bound on a mean, such as latency_ms.p95<800.")),
        valueOption(
            "minimize", "FIGURE",
            Tr::tr("Minimize this figure, such as latency_ms.p95, instead of the run time.")),
        valueOption("maximize", "FIGURE", Tr::tr("Maximize this figure, such as ok.")),
        valueOption(
            "report", "FILE",
            Tr::tr("Write one HTML page: the question, the answer, its basis and the plots.")),
        valueOption("plot", "FILE", Tr::tr("Write the plots as .png, .svg or .pdf.")),
        valueOption("threads", "N", Tr::tr("How many cores to use. Default: all.")),
        Outputs::forceOption(),
        codeOption(),
        callOption(),
        jsonOption()};
    return {QStringLiteral("sweep"),
            Tr::tr("SCENARIO --vary PATH=VALUES [options]"),
            Tr::tr("Try many values of one or two fields, and name the best."),
            own + overrideOptions(),
            runSweep,
            true};
}

} // namespace qs

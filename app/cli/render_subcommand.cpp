#include "console.h"
#include "outputs.h"
#include "page_file.h"
#include "picture_file.h"
#include "platform.h"
#include "races.h"
#include "recording.h"
#include "scenario_reader.h"
#include "simulator.h"
#include "subcommand.h"
#include "summary_text.h"

#include <QFileInfo>

namespace qs {
namespace {

constexpr QSize kUsualPicture(1280, 720);
constexpr QSize kSmallestPicture(320, 180);
constexpr QSize kLargestPicture(7680, 4320);

QString sizeText(QSize size)
{
    return QStringLiteral("%1x%2").arg(size.width()).arg(size.height());
}

ShownRun shownRunOf(const Recording &run)
{
    return {run.trace, run.end.at, run.live, run.live && run.trace->lacksServerEvents()};
}

View viewAskedFor(const QCommandLineParser &arguments)
{
    const QString name = valueOf(arguments, "view");
    if (!isSet(arguments, "view") || name == u"stage")
        return View::Stage;
    if (name == u"waterfall")
        return View::Waterfall;
    if (name == u"charts")
        return View::Charts;
    throw badOption(arguments, "view", Tr::tr("stage, waterfall or charts"));
}

QSize sizeAskedFor(const QCommandLineParser &arguments)
{
    if (!isSet(arguments, "size"))
        return kUsualPicture;
    const QStringList sides = valueOf(arguments, "size").toLower().split(u'x');
    const QSize size(sides.first().toInt(), sides.last().toInt());
    if (sides.size() != 2 || size != size.expandedTo(kSmallestPicture).boundedTo(kLargestPicture)) {
        throw badOption(arguments, "size",
                        Tr::tr("WIDTHxHEIGHT, from %1 to %2")
                            .arg(sizeText(kSmallestPicture), sizeText(kLargestPicture)));
    }
    return size;
}

std::optional<Time> momentAskedFor(const QCommandLineParser &arguments)
{
    if (!isSet(arguments, "at-ms"))
        return std::nullopt;
    bool isNumber = false;
    const double ms = valueOf(arguments, "at-ms").toDouble(&isNumber);
    if (!isNumber || !std::isfinite(ms) || ms < 0)
        throw badOption(arguments, "at-ms", Tr::tr("a number of milliseconds, 0 or more"));
    return fromMs(ms);
}

bool namesRecording(const QString &source)
{
    return isRecording(source) || source.endsWith(u'.' + QString::fromLatin1(kRecordingSuffix));
}

Recording simulateToRender(Scenario scenario)
{
    const auto trace = std::make_shared<Trace>(std::make_shared<Scenario>(std::move(scenario)));
    const RunEnd end = Simulator().run(
        *trace, {kMaxTraceEvents, [&flag = platform::interruptFlag()] { return flag.load(); }});
    if (end.hitBound())
        throw InputError(boundText(end, trace->scenario()));
    return {trace, end};
}

/// Without lanes, unless `source` is a file of several variants that no program replaces.
Race raceToRender(const QString &source, const QCommandLineParser &arguments)
{
    Race race;
    if (!QFileInfo(source).isFile() || namesRecording(source) || isSet(arguments, "code"))
        return race;
    Variants variants = loadVariants(source, overridesOf(arguments));
    if (variants.size() == 1)
        return race;
    for (Scenario &variant : variants) {
        if (variant.program)
            printNote(
                Tr::tr(
                    "%1 holds a program, which is not run; that variant has the built-in client.")
                    .arg(source));
        refuseTooManyJobsForAPage(variant.jobCount());
        variant = asItRuns(variant);
    }
    for (const QString &settings : differences(variants)) {
        const Recording run = simulateToRender(variants[race.lanes.size()]);
        Tally tally(run.trace->roster());
        run.trace->replay(tally);
        race.lanes.push_back({settings, run.trace, tally.summary(run.end)});
    }
    return race;
}

Recording runToRender(const QString &source, const QCommandLineParser &arguments, bool isForPage)
{
    if (namesRecording(source)) {
        if (!overridesOf(arguments).isEmpty() || isSet(arguments, "code"))
            throw InputError(
                source, Tr::tr("is a recording, which --set, --seed and --code cannot change"));
        return loadRecording(source);
    }
    Scenario scenario = scenarioToRun(source, arguments);
    if (isForPage)
        refuseTooManyJobsForAPage(scenario.jobCount());
    return simulateToRender(std::move(scenario));
}

Exit renderPage(const QString &source, const QCommandLineParser &arguments, const Theme &theme)
{
    for (const char *option : {"view", "at-ms", "size"}) {
        if (isSet(arguments, option))
            throw InputError(
                Tr::tr("--%1 is for a picture; a page plays the whole run, and fits any screen")
                    .arg(QLatin1String(option)));
    }
    const QString path = valueOf(arguments, "output");
    ProgressBar bar;
    if (const Race race = raceToRender(source, arguments); !race.lanes.empty()) {
        saveRacePage(path, race, theme, bar.follower(Tr::tr("drawing frames")));
    } else {
        saveRunPage(path, shownRunOf(runToRender(source, arguments, true)), theme,
                    bar.follower(Tr::tr("drawing frames")));
    }
    return Exit::Ran;
}

/// A moment at which the stage shows the most kinds of thing; of those, the nearest to mid-run.
Time busiestMoment(const Trace &trace, Time end)
{
    constexpr int kSamples = 64;
    Time best = end / 2;
    std::pair bestScore(0, 0);
    for (int sample = 0; sample < kSamples && trace.size() > 0; ++sample) {
        // By events and not by time, which may pass with nothing to see. Halfway to the next one,
        // the bars are part full.
        const Time from = trace.event(std::uint64_t{trace.size()} * sample / kSamples).at;
        const Position position = trace.positionAt(from);
        int kinds = trace.count(Gauge::InFlight, position) > 0 ? 2 : 0;
        for (const Gauge gauge :
             {Gauge::InFlight, Gauge::Queued, Gauge::BackingOff, Gauge::Bystanders,
              Gauge::ServerQueued, Gauge::Ok, Gauge::FailedAttempts})
            kinds += trace.count(gauge, position) > 0 ? 1 : 0;
        const std::pair score(kinds, -std::abs(sample - kSamples / 2));
        if (score > bestScore) {
            bestScore = score;
            best = from + ((position < trace.size() ? trace.event(position).at : end) - from) / 2;
        }
    }
    return best;
}

Exit renderRun(const QCommandLineParser &arguments)
{
    const QString source =
        operands(arguments, 1, 1, Tr::tr("one scenario, preset's name or recording")).first();
    const View view = viewAskedFor(arguments);
    const QSize size = sizeAskedFor(arguments);
    const std::optional<Time> moment = momentAskedFor(arguments);
    const Theme &theme = isSet(arguments, "dark") ? Theme::dark() : Theme::light();

    const QString path = valueOf(arguments, "output");
    const QString ending = QFileInfo(path).suffix().toLower();
    if (!QStringLiteral("png svg pdf gif html").split(u' ').contains(ending))
        throw InputError(path,
                         Tr::tr("expected -o FILE, ending in .png, .svg, .pdf, .gif or .html"));
    const Outputs checked(arguments, {{"output", FileFormat::Picture}},
                          inputsOfRun(source, arguments));
    if (ending == u"html")
        return renderPage(source, arguments, theme);
    const bool animated = ending == u"gif";
    if (animated && moment)
        throw InputError(Tr::tr("--at-ms is for a still picture; a GIF shows the whole run"));

    const Recording run = runToRender(source, arguments, false);
    const std::atomic<bool> &interrupted = platform::interruptFlag();
    if (interrupted)
        return Exit::Interrupted;
    const Time end = run.end.at;
    const Paint paint = [&](Canvas &canvas, QSizeF area, const Frame &frame) {
        paintPicture(canvas, area, view, shownRunOf(run), frame);
    };
    if (!animated) {
        const Time usual = view == View::Stage ? busiestMoment(*run.trace, end) : end;
        savePicture(path, size, theme, {std::min(moment.value_or(usual), end)}, paint);
        return Exit::Ran;
    }

    ProgressBar bar;
    saveAnimation(path, size, theme, end, paint, bar.follower(Tr::tr("drawing frames")));
    return Exit::Ran;
}

} // namespace

Subcommand renderSubcommand()
{
    const QList<Option> own{
        valueOption("o|output", "FILE",
                    Tr::tr("A .png, .svg or .pdf of one moment; a .gif of the whole run, or a "
                           ".html page that plays it.")),
        valueOption("view", "stage|waterfall|charts", Tr::tr("Default: stage.")),
        valueOption("at-ms", "T",
                    Tr::tr("The time to show. Default: a busy moment for the stage, and the end "
                           "for other views.")),
        valueOption("size", "WxH",
                    Tr::tr("In pixels, from %1 to %2. By default %3.")
                        .arg(sizeText(kSmallestPicture), sizeText(kLargestPicture),
                             sizeText(kUsualPicture))),
        flagOption("dark", Tr::tr("Use the dark theme.")),
        Outputs::forceOption(),
        codeOption(),
        callOption()};
    return {QStringLiteral("render"),
            Tr::tr("SCENARIO|RECORDING -o FILE [options]"),
            Tr::tr("Draw a run as a picture, an animation or a page that plays it."),
            own + overrideOptions(),
            renderRun,
            true};
}

} // namespace qs

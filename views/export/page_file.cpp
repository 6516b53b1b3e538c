#include "page_file.h"

#include "explain.h"
#include "files.h"
#include "fleet_plan.h"
#include "job_state.h"
#include "json.h"
#include "mark_tables.h"
#include "stage.h"

namespace qs {
namespace {

constexpr std::size_t kMaxPageData = 40 << 20; ///< Before it is compressed.
constexpr int kFramesEachSecond = 25;
constexpr int kWidePage = 960;
constexpr int kNarrowPage = 480;

/// One picture of the page, in one of its layouts.
struct PagePanel
{
    enum class Screen : std::uint8_t { Any, Wide, Narrow };

    Screen screen;
    QSize size;
    /// Gives the places where a click selects a job.
    std::function<StageLayout(Canvas &, QSizeF, const Frame &)> paint;
    bool moves = false;
    double cutAt = 0; ///< A narrow screen shows what lies right of this under the rest.
};

struct PageContents
{
    QString caption;
    Time end;
    std::vector<PagePanel> panels;
    std::vector<const Trace *> traces; ///< Several in a comparison.
};

InputError tooLargeForAPage(const QString &cause, const QString &remedy)
{
    return InputError(Tr::tr("This run is too large for a page: %1. %2").arg(cause, remedy));
}

/// A frame's marks, as runs: `start, length` for marks that follow one another in the table, and
/// `-1 - start, length` for those that the frame before has at that place.
std::string encodeFrame(const std::vector<int> &marks, const std::vector<int> &before)
{
    std::unordered_map<int, std::size_t> placeBefore;
    for (std::size_t place = 0; place < before.size(); ++place)
        placeBefore.try_emplace(before[place], place);
    std::string runs;
    for (std::size_t next = 0; next < marks.size();) {
        const auto found = placeBefore.find(marks[next]);
        const bool isCopy = found != placeBefore.end();
        std::size_t length = 1;
        const auto goesOn = [&] {
            return isCopy ? found->second + length < before.size()
                                && before[found->second + length] == marks[next + length]
                          : marks[next + length] == marks[next + length - 1] + 1;
        };
        while (next + length < marks.size() && goesOn())
            ++length;
        runs += (runs.empty() ? "" : ",")
                + std::to_string(isCopy ? -1 - static_cast<int>(found->second) : marks[next]) + ','
                + std::to_string(length);
        next += length;
    }
    return '[' + runs + ']';
}

class PageWriter
{
public:
    PageWriter(PageContents contents, const Theme &theme, const Progress &progress)
        : m_page(std::move(contents)), m_theme(theme), m_progress(progress)
    {
        const double seconds = std::max(toSeconds(m_page.end), 1e-6);
        m_speed = seconds > 30  ? roundUpNicely(seconds / 30)
                  : seconds < 2 ? roundUpNicely(seconds / 8)
                                : 1;
        const int steps = std::max(
            1, static_cast<int>(std::ceil(toSeconds(m_page.end) / m_speed * kFramesEachSecond)));
        for (int step = 0; step <= steps; ++step)
            m_moments.push_back(step == steps ? m_page.end
                                              : fromMs(toMs(m_page.end) * step / steps));
    }

    void save(const QString &path)
    {
        checkWritable(path);
        for (const Trace *trace : m_page.traces)
            refuseTooManyJobsForAPage(static_cast<std::int64_t>(trace->roster().size()));
        std::string panels;
        for (const PagePanel &panel : m_page.panels)
            panels += (panels.empty() ? "" : ",") + panelJson(panel);
        if (m_isCancelled)
            return;
        Json clocks = Json::array();
        for (const Time moment : m_moments)
            clocks.push_back(formatClock(moment, m_page.end).toStdString());
        const std::string data = '{' + m_tables.json() + R"(,"panels":[)" + panels + R"(],"jobs":)"
                                 + dumpJson(jobsJson()) + R"(,"clocks":)" + dumpJson(clocks)
                                 + R"(,"seconds":)" + dumpJson(toSeconds(m_page.end))
                                 + R"(,"speed":)" + dumpJson(m_speed) + '}';
        // Without the length that Qt puts before it, this is the zlib format.
        const QByteArray packed = qCompress(QByteArray::fromStdString(data), 9).mid(4).toBase64();
        saveFile(path, [&](QIODevice &file) { put(file, html(packed).toStdString()); });
    }

private:
    std::string panelJson(const PagePanel &panel)
    {
        constexpr std::array kScreens{"any", "wide", "narrow"};
        std::string json =
            dumpJson({{"screen", kScreens.at(static_cast<std::size_t>(panel.screen))},
                      {"width", panel.size.width()},
                      {"height", panel.size.height()},
                      {"cutAt", panel.cutAt}});
        json.pop_back();
        std::vector<Frame> frames;
        for (const Time moment : m_moments)
            frames.push_back({moment});
        json += R"(,"settled":)" + framesJson(panel, frames);
        if (panel.moves) {
            for (Frame &frame : frames)
                frame.motion.speed = m_speed;
            // After the end, the last tokens still arrive.
            while (frames.back().motion.overrun < Motion::kMaxOverrun) {
                frames.push_back(frames.back());
                frames.back().motion.overrun += fromMs(1e3 / kFramesEachSecond);
            }
            json += R"(,"playing":)" + framesJson(panel, frames);
        }
        ++m_panelsDone;
        return json + '}';
    }

    std::vector<int> marksOf(const PagePanel &panel, const Frame &frame)
    {
        QPainter painter(&m_recorder);
        Canvas canvas(painter, m_theme);
        const StageLayout layout = panel.paint(canvas, panel.size, frame);
        std::vector<int> marks;
        for (const Mark &mark : m_recorder.takeMarks())
            marks.push_back(m_tables.add(mark));
        for (const auto &[job, place] : layout.targets())
            marks.push_back(m_tables.addTarget(number(job), place));
        return marks;
    }

    std::string framesJson(const PagePanel &panel, const std::vector<Frame> &all)
    {
        std::string frames;
        std::vector<int> before;
        for (std::size_t index = 0; index < all.size() && !m_isCancelled; ++index) {
            std::vector<int> marks = marksOf(panel, all[index]);
            const std::string frame = encodeFrame(marks, before);
            before = std::move(marks);
            frames += (frames.empty() ? "" : ",") + frame;
            m_frameBytes += frame.size();
            if (m_frameBytes + m_tables.bytes() > kMaxPageData)
                throw tooLargeForAPage(
                    Tr::tr("its animation has too much data"),
                    Tr::tr(
                        "Use fewer jobs, or stop it earlier, such as with --set stop_ms=10000."));
            m_isCancelled =
                m_progress
                && !m_progress((m_panelsDone + 0.5) / static_cast<double>(m_page.panels.size()));
        }
        return '[' + frames + ']';
    }

    QString reasonOf(JobId job, Time moment) const
    {
        QStringList reasons;
        for (std::size_t lane = 0; lane < m_page.traces.size(); ++lane) {
            const Trace &trace = *m_page.traces[lane];
            const QString reason = number(job) > trace.roster().size()
                                       ? Tr::tr("does not exist.")
                                       : explainJob(trace, job, moment);
            reasons << (m_page.traces.size() == 1
                            ? reason
                            : Tr::tr("In %1 it %2").arg(laneLetter(lane), reason));
        }
        return reasons.join(u' ');
    }

    // Each job has its name, and each of its sentences with the first and the last frame in which
    // it was found to hold. With many jobs, one whose state stays the same is asked only now and
    // then.
    Json jobsJson() const
    {
        constexpr std::size_t kMaxReasons = 30'000;
        const Roster &roster = std::ranges::max(m_page.traces, {}, [](const Trace *trace) {
                                   return trace->roster().size();
                               })->roster();
        const std::size_t every = 1 + roster.size() * m_moments.size() / kMaxReasons;
        Json jobs = Json::array();
        for (std::size_t index = 0; index < roster.size(); ++index) {
            const JobId job = jobAt(index);
            Json reasons = Json::array();
            std::string last;
            std::size_t eventsSeen = 0;
            for (std::size_t frame = 0; frame < m_moments.size(); ++frame) {
                std::size_t events = 0;
                for (const Trace *trace : m_page.traces)
                    events += index < trace->roster().size()
                                  ? trace->history(job, trace->positionAt(m_moments[frame])).size()
                                  : 0;
                if (std::exchange(eventsSeen, events) == events && frame % every != 0)
                    continue;
                if (std::string reason = reasonOf(job, m_moments[frame]).toStdString();
                    reason != last) {
                    reasons.push_back({frame, frame, reason});
                    last = std::move(reason);
                }
                reasons.back()[1] = frame;
            }
            jobs.push_back(
                {{"name", jobLabel(roster, job).toStdString()}, {"reasons", std::move(reasons)}});
        }
        return jobs;
    }

    QString html(const QByteArray &data) const
    {
        const auto resource = [](const char *name) {
            QFile file;
            openForReading(file, QLatin1String(":/page/") + QLatin1String(name));
            return QString::fromUtf8(file.readAll());
        };
        const Scenario &scenario = m_page.traces.front()->scenario();
        const std::map<QString, QString> parts{
            {QStringLiteral("title"), titleOf(scenario).toHtmlEscaped()},
            {QStringLiteral("caption"), m_page.caption.toHtmlEscaped()},
            {QStringLiteral("description"),
             m_page.traces.size() > 1
                 ? QString()
                 : printable(firstSentences(QString::fromStdString(scenario.description), 600))
                       .toHtmlEscaped()},
            {QStringLiteral("colours"),
             QStringLiteral("--card: %1; --line: %2; --text: %3; --muted: %4; --accent: %5")
                 .arg(m_theme.card.name(), m_theme.line.name(), m_theme.text.name(),
                      m_theme.muted().name(), m_theme.flight.strong.name())},
            {QStringLiteral("data"), QString::fromLatin1(data)},
            {QStringLiteral("player"), resource("player.js")}};
        // In one pass, so that a name which looks like a gap is not filled in its turn.
        QStringList pieces = resource("page.html.txt").split(QLatin1String("@@"));
        for (qsizetype gap = 1; gap < pieces.size(); gap += 2)
            pieces[gap] = parts.at(pieces[gap]);
        return pieces.join(QString());
    }

    PageContents m_page;
    const Theme &m_theme;
    const Progress &m_progress;
    double m_speed = 1; ///< At which it plays for 2 to 30 s.
    std::vector<Time> m_moments;
    DrawingRecorder m_recorder;
    MarkTables m_tables;
    std::size_t m_frameBytes = 0;
    int m_panelsDone = 0;
    bool m_isCancelled = false;
};

} // namespace

void refuseTooManyJobsForAPage(std::int64_t jobs)
{
    constexpr std::int64_t kMaxPageJobs = 1000;
    if (jobs > kMaxPageJobs)
        throw tooLargeForAPage(Tr::tr("it has %1 jobs, and a page holds %2")
                                   .arg(formatCount(jobs), formatCount(kMaxPageJobs)),
                               Tr::tr("Use fewer jobs, such as with --set jobs.0.count=200."));
}

void saveRunPage(const QString &path, const ShownRun &run, const Theme &theme,
                 const Progress &progress)
{
    const auto stage = [&run](Canvas &canvas, QSizeF size, Frame frame) {
        frame.isNarrow = true;
        frame.serverIsUnseen = run.serverIsUnseen;
        return paintStage(canvas, size, *run.trace, frame);
    };
    const auto waterfall = [&run](Canvas &canvas, QSizeF size, const Frame &frame) {
        paintWaterfallWithLegend(canvas, size, run, frame, false);
        return StageLayout();
    };
    const QSize stageSize(kWidePage, 330);
    const double cut = run.trace->isFleet()
                           ? FleetPlan(*run.trace, stageSize).servers.area().left() - 8
                           : StagePlan(*run.trace, stageSize, Time()).serverColumn.left() - 3;
    PageWriter({run.caption(),
                run.end,
                {{PagePanel::Screen::Any, stageSize, stage, true, cut},
                 {PagePanel::Screen::Wide, {kWidePage, 190}, waterfall},
                 {PagePanel::Screen::Narrow, {kNarrowPage, 260}, waterfall}},
                {run.trace.get()}},
               theme, progress)
        .save(path);
}

void saveRacePage(const QString &path, const Race &race, const Theme &theme,
                  const Progress &progress)
{
    if (race.lanes.empty())
        throw InputError(Tr::tr("The comparison is still being computed."));
    const auto paint = [&race](Canvas &canvas, QSizeF size, const Frame &frame) {
        paintRace(canvas, size, race, frame);
        return StageLayout();
    };
    const int lanes = static_cast<int>(race.lanes.size());
    PageContents page{captionOf(race),
                      race.end(),
                      {{PagePanel::Screen::Wide, {kWidePage, std::max(480, 150 * lanes)}, paint},
                       {PagePanel::Screen::Narrow, {kNarrowPage + 100, 60 + 240 * lanes}, paint}}};
    for (const RaceLane &lane : race.lanes)
        page.traces.push_back(lane.trace.get());
    PageWriter(std::move(page), theme, progress).save(path);
}

} // namespace qs

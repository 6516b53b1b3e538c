#include "watched_source.h"

#include "doubts.h"
#include "format.h"
#include "scenario_edits.h"
#include "watch_log.h"
#include "watch_scenario.h"
#include "watch_summary.h"

namespace qs {

namespace {

constexpr std::chrono::milliseconds kBetweenReviews{100};

Scenario watchedScenario(const Scenario &settings)
{
    Scenario watched = scenarioOfWatch(settings);
    watched.description =
        Tr::tr("These are your program's requests. Select one to see what became of it.")
            .toStdString();
    watched.client.limit = settings.client.limit;
    return watched;
}

} // namespace

WatchedSource::WatchedSource(const WatchOrder &order, const Scenario &settings)
    : TrafficSource(watchedScenario(settings), {.watch = order}), m_order(order),
      m_start(scenario())
{
    m_nextReview.setSingleShot(true);
    m_nextReview.setInterval(kBetweenReviews);
    m_nextReview.callOnTimeout(this, &WatchedSource::review);
    // The server cannot know an outside client's limit; the side panel says what it should be.
    TrafficSource::record({Time(), LimitSet{settings.client.limit}});
}

void WatchedSource::record(const Event &event)
{
    TrafficSource::record(event);
    m_review.record(event);
    if (!m_nextReview.isActive())
        m_nextReview.start();
}

void WatchedSource::noteObeyed(const Command &command)
{
    if (const auto *set = command.as<SetLimit>())
        record({trace().lastTime(), LimitSet{set->limit}});
}

void WatchedSource::noteDoubt(const QString &doubt)
{
    const auto doubted = std::make_shared<Scenario>(trace().scenario());
    doubted->measured.doubts.push_back(doubt.toStdString());
    m_run.trace->setScenario(doubted);
    emit changed();
}

// It reads the whole run, so a long one is reviewed less often.
void WatchedSource::review()
{
    constexpr int kTimesAsLongBetween = 20;
    QElapsedTimer took;
    took.start();
    if (trace().roster().size() > 0)
        m_figures = watchFigures(trace(), summarySoFar());
    m_doubts = m_review.doubts();
    m_findings = m_review.findings();
    m_nextReview.setInterval(
        std::max(kBetweenReviews, std::chrono::milliseconds(kTimesAsLongBetween * took.elapsed())));
    emit statusChanged();
}

bool WatchedSource::stop()
{
    if (m_isStopping || trace().roster().size() == 0)
        return false;
    m_isStopping = true;
    stopThread();
    return true;
}

void WatchedSource::noteEnded()
{
    m_nextReview.stop();
    review();
    WatchLog log;
    for (const JobGroup &job : trace().scenario().jobs)
        log.addJob(job);
    trace().replay(log);
    const auto ended = std::make_shared<Scenario>(trace().scenario());
    ended->jobs = log.takeJobs();
    RunEnd end = endSoFar({});
    if (trace().series(Gauge::InFlight).latest() > 0)
        end.reason = EndReason::Interrupted;
    noteDoubtsOfWatch(*ended, m_doubts, end.at);
    m_run.trace = shareTrace(Trace(ended));
    log.passOn(*m_run.trace);
    m_run.summary = summarise(trace(), end);
}

Capabilities WatchedSource::capabilities() const
{
    const bool listens = !summary();
    return {.isReal = true,
            .grows = listens,
            .showsDocument = false,
            .takesCommands = listens,
            .takesEvents = listens,
            .controlsJobs = false,
            .needsImport = true,
            .restart = Capabilities::Restart::Repeat};
}

SourceTexts WatchedSource::texts() const
{
    return {
        .whyJobsAreFixed = Tr::tr("While a client is watched, its requests are the only jobs."),
        .endAction = summary() ? Tr::tr("&Back to my scenario") : Tr::tr("S&top watching"),
        .questionBeforeEnding = Tr::tr(
            "End this watch? What it has seen is lost, unless you have saved it as a recording."),
        .closing = Tr::tr("You are back at your scenario.")};
}

std::optional<TrafficStatus> WatchedSource::status(Time /*now*/) const
{
    if (summary())
        return TrafficStatus{
            .where = Tr::tr("Stopped watching"), .figures = m_figures, .findings = m_findings};
    TrafficStatus status{.where = Tr::tr("Listening on http://127.0.0.1:%1").arg(port()),
                         .figures = m_figures.isEmpty()
                                        ? Tr::tr("Send your program's requests to this address.")
                                        : m_figures,
                         .trouble = (doubtsAbout(trace().scenario()) + m_doubts).join(u' '),
                         .findings = m_findings};
    if (const std::optional<Endpoint> &upstream = m_order.upstream) {
        status.where = Tr::tr("%1, and passing on to %2").arg(status.where, shownHost(*upstream));
        status.leavesMachine = leavesMachine(*upstream);
    }
    return status;
}

// Events that were there from the start are a script, which plays again. One that was added since
// is over.
std::unique_ptr<Source> WatchedSource::repeat(const Scenario & /*settings*/) const
{
    return std::make_unique<WatchedSource>(
        m_order, m_start.commands.empty() ? withSettingsOf(kNever, scenario()) : m_start);
}

QString WatchedSource::failureText(const QString &cause) const
{
    return Tr::tr("Cannot watch a client: %1").arg(cause);
}

} // namespace qs

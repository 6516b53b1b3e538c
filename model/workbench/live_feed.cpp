#include "live_feed.h"

#include "platform.h"

namespace qs {
namespace {

// With two cores, a reply often wakes its thread on the one that is painting, and waits for the
// frame. A few slots need little of a core, so they get one to themselves; many need both.
LiveThread::Traffic withCoreFor(const Scenario &scenario, LiveThread::Traffic traffic)
{
    constexpr int kFewSlots = 12;
    traffic.hasOwnCore =
        !traffic.watchPort && !traffic.upload && scenario.client.limit <= kFewSlots;
    return traffic;
}

} // namespace

LiveFeed::LiveFeed(Trace &trace, const std::shared_ptr<const Scenario> &scenario,
                   const LiveThread::Traffic &traffic)
    : m_trace(trace), m_thread(scenario, withCoreFor(*scenario, traffic))
{
    if (traffic.upload)
        m_upload.emplace(*scenario);
    if (traffic.watchPort) {
        m_watch.emplace();
        record(Event::of(EventKind::LimitSet, Time(), scenario->client.limit));
    }
    connect(&m_thread, &LiveThread::hasNews, this, &LiveFeed::takeNews, Qt::QueuedConnection);

    m_thread.start();
}

LiveFeed::~LiveFeed()
{
    platform::runOn(platform::Cores::Both);
}

void LiveFeed::follow(const Command &command, std::shared_ptr<const Scenario> scenario)
{
    m_lastCommand = command.at;
    if (m_watch) {
        // Only the trace knows an outside client's requests.
        auto withRequests = std::make_shared<Scenario>(m_trace.scenario());
        withRequests->insert(command);
        scenario = std::move(withRequests);
    }
    m_trace.setScenario(std::move(scenario));
    takeNews();
    if (m_watch && command.verb == Verb::SetLimit)
        record(Event::of(EventKind::LimitSet, m_trace.lastTime(), command.limit));
}

void LiveFeed::takeNews()
{
    const LiveThread::News news = m_thread.takeNews();
    if (!news.failure.isEmpty()) {
        emit failed(news.failure);
        return;
    }
    for (const JobGroup &job : news.jobs)
        m_trace.addJobs(job);
    for (const Event &event : news.events) {
        // The server cannot know an outside client's limit; the side panel says what it should be.
        if (!m_watch || event.kind != EventKind::LimitSet)
            record(event);
    }
    m_ready = m_ready || news.clock || news.port;
    if (news.port)
        emit listening(*news.port);
    if (news.clock) {
        if (m_thread.hasOwnCore())
            platform::runOn(platform::Cores::First);
        emit clockSet(*news.clock);
    }
    // An end from before the last command is over already.
    if (news.end && news.end->at >= m_lastCommand)
        emit rested(*news.end);
}

void LiveFeed::record(const Event &event)
{
    m_trace.record(event);
    if (m_upload)
        m_upload->record(event);
    if (m_watch)
        m_watch->record(event);
}

} // namespace qs

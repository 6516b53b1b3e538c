#include "watch_log.h"

#include "retry_relabeller.h"

namespace qs {

void WatchLog::record(const Event &event)
{
    m_events.push_back(event);
    const auto move = event.as<JobMoved>();
    if (!move)
        return;
    if (move->phase == Phase::Sending) {
        m_sending[move->job] = m_events.size() - 1;
    } else if (const auto began = m_sending.extract(move->job);
               began && move->phase == Phase::AwaitingReply) {
        Event &start = m_events[began.mapped()];
        JobMoved sending = *move;
        sending.phase = Phase::Sending;
        start = {start.at, sending};
        m_jobs[indexOf(move->job)].sizeBytes =
            Distribution::fixed(static_cast<double>(move->bodyBytes));
    }
}

JobGroups WatchLog::takeJobs()
{
    JobGroups::Builder jobs;
    for (; !m_jobs.empty(); m_jobs.pop_front())
        jobs.add(std::move(m_jobs.front()));
    return jobs.finish();
}

void WatchLog::passOn(EventSink &sink)
{
    RetryRelabeller relabeller;
    for (; !m_events.empty(); m_events.pop_front())
        relabeller.record(m_events.front());
    relabeller.passOn(sink);
}

} // namespace qs

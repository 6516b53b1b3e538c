#include "event_check.h"

#include <utility>

namespace qs {
namespace {

bool isStatusCode(std::int64_t number)
{
    return (number >= code(Status::Timeout) && number <= code(kLastOwnStatus))
           || (number >= 100 && number <= 999);
}

bool isBodySize(std::int64_t bytes)
{
    return static_cast<double>(bytes) <= kMaxBodyBytes;
}

bool isRequestMove(const Event &event, std::uint32_t attempts)
{
    const bool numberFits = attempts > std::numeric_limits<std::uint16_t>::max()
                            || (event.code >= 1 && event.code <= attempts);
    const RequestState state = event.requestState();
    const bool hasStatus = state == RequestState::Answered || state == RequestState::Refused;
    return numberFits && state <= RequestState::Stopped
           && (hasStatus ? isStatusCode(event.value) : event.time() <= kMaxCheckedTime);
}

} // namespace

EventCheck::EventCheck(const Scenario &scenario)
    : m_mostJobs(scenario.jobCount()), m_hasPool(scenario.client.strategy == Strategy::Pool)
{}

bool EventCheck::admits(const Event &event)
{
    if (event.at < std::exchange(m_now, event.at) || event.at > kMaxCheckedTime || event.value < 0)
        return false;
    if (!event.isAboutJob())
        return admitsAboutRun(event);
    return isJob(event.subject) && admitsAboutJob(m_jobs[indexOf(event.job())], event);
}

bool EventCheck::admitsAboutRun(const Event &event)
{
    switch (event.kind) {
    case EventKind::JobsAdded:
        if (event.value < std::ssize(m_jobs) || event.value > m_mostJobs)
            return false;
        m_jobs.resize(event.value);
        return true;
    case EventKind::LimitSet:
        return event.value >= 1 && event.value <= kUnlimited;
    case EventKind::GateChanged:
        return event.gate() <= kLastGate;
    case EventKind::TokenSpent:
    case EventKind::ServerTokenSpent:
        return true;
    case EventKind::ObjectMoved:
        return m_hasPool && event.objectState() <= ObjectState::Gone
               && event.code <= static_cast<int>(ObjectCause::Unwanted)
               && (event.objectState() != ObjectState::Borrowed || isJob(event.value));
    case EventKind::PoolChanged:
        return m_hasPool && event.poolState() <= PoolState::Stopped;
    default:
        return false;
    }
}

bool EventCheck::admitsAboutJob(Job &job, const Event &event)
{
    switch (event.kind) {
    case EventKind::JobMoved:
        return admitsMove(job, event);
    case EventKind::AttemptEnded:
        return std::exchange(job.attemptOpen, false) && isStatusCode(event.code);
    case EventKind::RequestMoved:
        return isRequestMove(event, job.attempts);
    default:
        return job.attempts > 0 && isBodySize(event.value);
    }
}

bool EventCheck::admitsMove(Job &job, const Event &event)
{
    const Phase to = event.phase();
    const Phase from = std::exchange(job.phase, to);
    if (to == Phase::Pending || to > Phase::Cancelled || to == from)
        return false;
    // Only a retry by hand brings back a job that has ended.
    if (hasEnded(from) && (from == Phase::Ok || to != Phase::Delayed))
        return false;

    if (hasConnection(to)) {
        const bool starts = event.startsAttempt();
        job.attempts += starts ? 1 : 0;
        return std::exchange(job.attemptOpen, true) != starts && isBodySize(event.value)
               && event.code == static_cast<std::uint16_t>(job.attempts);
    }
    if (job.attemptOpen)
        return false;
    if (hasEnded(to)) {
        return isStatusCode(event.code) && event.value <= (to == Phase::Failed ? 1 : 0)
               && (to > Phase::Failed || hasConnection(from));
    }
    return true;
}

} // namespace qs

#include "built_in_caller.h"

#include <utility>

// The part of the built-in caller that acts on many jobs, or on a command.

namespace qs {

void BuiltInCaller::obey(Time now, const Action &action)
{
    std::visit(Overloaded{[&](const SetLimit &set) { setLimit(now, set.limit); },
                          [&](const HoldQueue &) { m_held = true; },
                          [&](const ResumeQueue &) { m_held = false; },
                          [&](const CancelJob &one) { cancel(now, one.job); },
                          [&](const CancelAll &) {
                              for (const JobId job : m_workload.takeOpenJobs())
                                  cancel(now, job);
                          },
                          [&](const RetryJob &one) { retryByHand(now, one.job); },
                          [&](const AddJobs &) { m_stopped = false; }, [](const auto &) {}},
               action);
    if (m_pool)
        m_pool->obey(now, action);
}

void BuiltInCaller::setLimit(Time now, int limit)
{
    const bool rises = limit > m_slots.limit();
    m_slots.setLimit(now, limit);
    if (rises)
        tellRule(now, LimitRaised());
}

void BuiltInCaller::cancel(Time now, JobId job)
{
    if (hasEnded(jobs()[job].phase))
        return;
    jobs()[job].phase == Phase::InParts ? endParts(now, job) : abortAttempts(now, job);
    endJob(now, job, Phase::Cancelled, Status::Cancelled);
}

void BuiltInCaller::retryByHand(Time now, JobId job)
{
    Job &state = jobs()[job];
    if (!hasEnded(state.phase) || state.phase == Phase::Ok)
        return;
    state.retriesUsed = 0;
    state.mayNotRetry = false;
    m_stopped = false;
    // A wait of no length, so that it enters with this instant's arrivals, in order of id.
    delay(now, {job, Phase::Delayed, now});
}

// It stops the jobs that exist now. One that a person adds or retries afterwards does run.
void BuiltInCaller::stopAfterFailure(Time now)
{
    if (std::exchange(m_stopped, true))
        return;
    for (const JobId id : m_workload.jobsOf(m_index)) {
        Job &job = jobs()[id];
        if (hasConnection(job.phase)
            || (job.phase == Phase::InParts && partsOf(id).hasPartInFlight()))
            job.mayNotRetry = true;
        else if (!job.bystander)
            cancel(now, id);
    }
}

} // namespace qs

#include "scheduler.h"

// The part of the scheduler that acts on many jobs, or on a person's word.

namespace qs {

void Scheduler::runCommands(Time now)
{
    while (nextCommandAt() <= now)
        obey(now, m_scenario.commands[m_nextCommand++]);
}

void Scheduler::obey(Time now, const Command &command)
{
    switch (command.verb) {
    case Verb::Hold:
    case Verb::Resume:
        m_held = command.verb == Verb::Hold;
        break;
    case Verb::Cancel:
        cancel(now, command.job);
        break;
    case Verb::CancelAll:
        cancelArrived(now);
        break;
    case Verb::Retry:
        retryByHand(now, command.job);
        break;
    case Verb::Add:
        // A copy, because the list of commands may grow and move during a live run.
        addJobs(command.at, m_addedGroups.emplace_back(command.jobs));
        m_events.record(Event::of(EventKind::JobsAdded, now, std::ssize(m_jobs)));
        m_stopped = false;
        break;
    case Verb::SetServer:
        m_actions.serverChanges.push_back(command.server);
        break;
    default:
        m_rule->obey(now, command);
    }
}

void Scheduler::addJobs(Time now, const JobGroup &group)
{
    if (group.count == 0)
        return;
    m_arrivals.push({now + group.at, {jobAt(m_jobs.size())}});
    m_jobs.add(group.count, {.group = static_cast<std::uint32_t>(m_roster.entries().size()),
                             .bystander = group.bypass});
    m_roster.add(group);
    m_connections.addGroup(group.host);
    m_inPhase[static_cast<std::size_t>(Phase::Pending)] += group.count;
}

void Scheduler::cancel(Time now, JobId job)
{
    const Job &state = m_jobs[job];
    if (hasEnded(state.phase))
        return;
    if (hasConnection(state.phase)) {
        m_actions.aborts.push_back({job, state.attempts});
        endAttempt(now, job, Status::Cancelled);
    }
    endJob(now, job, Phase::Cancelled, Status::Cancelled);
}

void Scheduler::cancelArrived(Time now)
{
    for (std::size_t index = m_openFrom; index < m_openTo; ++index) {
        if (isOpen(m_jobs[jobAt(index)].phase))
            cancel(now, jobAt(index));
    }
    m_openFrom = m_jobs.size();
    m_openTo = 0;
}

void Scheduler::retryByHand(Time now, JobId job)
{
    Job &state = m_jobs[job];
    if (!hasEnded(state.phase) || state.phase == Phase::Ok)
        return;
    state.retriesUsed = 0;
    state.mayNotRetry = false;
    m_stopped = false;
    // A wait of no length, so that it enters with this instant's arrivals, in order of id.
    m_entries.push({now, move(now, job, Phase::Delayed, now.count())});
}

// It stops the jobs that exist now. One that a person adds or retries afterwards does run.
void Scheduler::stopAfterFailure(Time now)
{
    if (std::exchange(m_stopped, true))
        return;
    for (std::size_t index = 0; index < m_jobs.size(); ++index) {
        Job &job = m_jobs[jobAt(index)];
        if (hasConnection(job.phase))
            job.mayNotRetry = true;
        else if (!job.bystander)
            cancel(now, jobAt(index));
    }
}

} // namespace qs

#include "program_caller.h"

#include "overloaded.h"

namespace qs {

ProgramCaller::ProgramCaller(const CallerContext &context, ProgramCopy &copy,
                             ProgramSession::Options options)
    : m_workload(context.workload), m_jobs(m_workload.jobs()), m_attempts(context.attempts),
      m_events(context.events), m_client(context.client),
      m_connectionsPerHost(context.scenario.network.connections),
      m_session(context, copy, std::move(options))
{
    m_events.record({Time(), LimitSet{context.scenario.client.limit, m_client}});
    m_events.record({Time(), GateChanged{Gate::Program, kNever, m_client}});
}

void ProgramCaller::explainHalt(RunEnd &end) const
{
    const std::optional<ProgramFailure> &failure = m_session.halt().value().failure;
    end.reason = failure ? EndReason::ProgramFailed : EndReason::Interrupted;
    end.failure = failure.value_or(ProgramFailure());
}

void ProgramCaller::bodySent(Time now, AttemptId id)
{
    if (m_jobs[id.job].phase == Phase::Sending
        && m_openJobs.at(id.job).firstInFlight == id.attempt) {
        move(now, {.job = id.job,
                   .phase = Phase::AwaitingReply,
                   .attempt = shortNumber(id.attempt),
                   .bodyBytes = m_workload.bodyBytesOf(id.job)});
    }
}

void ProgramCaller::attemptEnded(Time now, const Reply &reply, const AttemptStart & /*start*/)
{
    const RequestId request = m_requestOfAttempt.at(reply.id);
    // A live reply does not tell how long the server worked.
    if (request > 0)
        m_session.noteReply(request, reply,
                            reply.service > Time() ? reply.service
                                                   : now - m_requests.at(request).since);
    closeAttempt(now, reply.id, reply.status);
}

Outlook ProgramCaller::finishRound(Time now)
{
    handOnConnections(now);
    enterArrivals(now);
    for (const RequestChange &change : m_session.takeTurn(now, m_requests.size())) {
        std::visit(
            Overloaded{[&](const RequestOpened &opened) { open(now, opened.request, opened.job); },
                       [&](const protocol::Abort &abort) {
                           giveUp(now, abort.request,
                                  abort.timedOut ? Status::Timeout : Status::Cancelled);
                       }},
            change);
    }
    // A program that has exited takes its connections with it.
    while (m_session.hasEnded() && !m_session.halt()
           && m_requests.upper_bound(0) != m_requests.end())
        giveUp(now, m_requests.upper_bound(0)->first, Status::Cancelled);
    handOnConnections(now);

    m_totals.peakQueued = std::max(m_totals.peakQueued, m_queued);
    m_totals.peakTasks = std::max(m_totals.peakTasks, m_openTasks);
    const Time wake = earliest(m_workload.nextArrivalAt(m_client),
                               m_session.nextWake(!m_requests.empty() || m_workload.expectsJobs()));
    return {wake,     wake == kNever, m_session.mayRequestMore(), m_session.halt().has_value(),
            m_queued, m_openTasks};
}

bool ProgramCaller::hasArrived(JobId job) const
{
    return indexOf(job) < m_jobs.size() && m_jobs[job].phase != Phase::Pending;
}

void ProgramCaller::enterArrivals(Time now)
{
    while (m_workload.nextArrivalAt(m_client) <= now) {
        const JobId job = m_workload.takeArrival(m_client);
        if (m_jobs[job].bystander) {
            m_requests.emplace(--m_lastBystander, OpenRequest{job});
            seekConnection(now, m_lastBystander);
            continue;
        }
        move(now, {job, Phase::Queued, kNever});
        m_session.noteArrival(job);
        for (auto early = m_early.lower_bound(job); early != m_early.end() && early->first == job;
             early = m_early.erase(early)) {
            if (m_requests.contains(early->second))
                seekConnection(now, early->second);
        }
    }
}

void ProgramCaller::open(Time now, RequestId request, JobId job)
{
    if (request <= 0 || !m_requests.try_emplace(request, OpenRequest{job}).second)
        return;
    if (hasArrived(job))
        seekConnection(now, request);
    else
        m_early.emplace(job, request);
}

void ProgramCaller::seekConnection(Time now, RequestId request)
{
    const JobId job = m_requests.at(request).job;
    if (hasEnded(m_jobs[job].phase))
        move(now, {job, Phase::Delayed, now});
    OpenJob &state = m_openJobs[job];
    ++state.waiting;
    Host &host = m_hosts[m_workload.hostOf(job)];
    if (host.inUse < m_connectionsPerHost && host.queue.empty()) {
        startAttempt(now, request);
        return;
    }
    host.queue.push_back(request);
    if (state.inFlight == 0 && state.waiting == 1)
        move(now, {job, Phase::AwaitingConnection});
}

void ProgramCaller::handOnConnections(Time now)
{
    for (; !m_freedHosts.empty(); m_freedHosts.pop_front()) {
        Host &host = m_hosts[m_freedHosts.front()];
        for (; host.inUse < m_connectionsPerHost && !host.queue.empty(); host.queue.pop_front()) {
            if (m_requests.contains(host.queue.front()))
                startAttempt(now, host.queue.front());
        }
    }
}

void ProgramCaller::startAttempt(Time now, RequestId request)
{
    OpenRequest &open = m_requests.at(request);
    const JobId job = open.job;
    open = {job, ++m_jobs[job].attempts, now};
    const Request sent = m_workload.requestFor({job, open.attempt});
    m_requestOfAttempt.emplace(sent.id, request);
    ++m_hosts[m_workload.hostOf(job)].inUse;
    OpenJob &state = m_openJobs.at(job);
    --state.waiting;
    if (state.inFlight++ > 0) {
        m_attempts.startHedge(now, sent);
        return;
    }
    state.firstInFlight = open.attempt;
    m_attempts.start(now, sent);
    move(now, {.job = job,
               .phase = sent.bodyBytes > 0 ? Phase::Sending : Phase::AwaitingReply,
               .attempt = shortNumber(open.attempt),
               .bodyBytes = sent.bodyBytes});
}

void ProgramCaller::giveUp(Time now, RequestId request, Status status)
{
    const auto found = m_requests.find(request);
    if (request <= 0 || found == m_requests.end())
        return;
    const AttemptId id{found->second.job, found->second.attempt};
    if (id.attempt > 0) {
        m_attempts.abort(id);
        m_attempts.end(now, id, status);
        closeAttempt(now, id, status);
        return;
    }
    m_requests.erase(found);
    if (hasArrived(id.job)) {
        --m_openJobs.at(id.job).waiting;
        settle(now, id.job, status);
    }
}

void ProgramCaller::closeAttempt(Time now, AttemptId id, Status status)
{
    m_requests.erase(m_requestOfAttempt.extract(id).mapped());
    const std::uint32_t host = m_workload.hostOf(id.job);
    --m_hosts[host].inUse;
    m_freedHosts.push_back(host);
    OpenJob &state = m_openJobs.at(id.job);
    --state.inFlight;
    if (state.firstInFlight == id.attempt)
        state.firstInFlight = 0;
    if (isSuccess(status))
        state.success = status;
    settle(now, id.job, status);
}

void ProgramCaller::settle(Time now, JobId job, Status status)
{
    const OpenJob state = m_openJobs.at(job);
    if (state.inFlight > 0)
        return;
    if (state.waiting > 0) {
        if (m_jobs[job].phase != Phase::AwaitingConnection)
            move(now, {job, Phase::AwaitingConnection});
        return;
    }
    m_openJobs.erase(job);
    // Giving up a hedged request that has lost the race does not undo the success.
    if (status == Status::Cancelled && state.success != Status::None)
        status = state.success;
    const Phase outcome = isSuccess(status)             ? Phase::Ok
                          : status == Status::Cancelled ? Phase::Cancelled
                                                        : Phase::Failed;
    move(now, {.job = job, .phase = outcome, .status = status});
}

void ProgramCaller::move(Time now, const JobMoved &move)
{
    const Job &job = m_jobs[move.job];
    m_queued += int{move.phase == Phase::Queued} - int{job.phase == Phase::Queued};
    if (!job.bystander)
        m_openTasks += int{isOpen(move.phase)} - int{isOpen(job.phase)};
    m_workload.move(now, move);
}

} // namespace qs

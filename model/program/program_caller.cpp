#include "program_caller.h"

#include "by_hand.h"
#include "overloaded.h"
#include "tr.h"

namespace qs {

ProgramCaller::ProgramCaller(const CallerContext &context, std::shared_ptr<ProgramSession> session,
                             const std::vector<Sleep> &sleeps, Options options)
    : m_scenario(context.scenario), m_quietUntil(context.quietUntil), m_workload(context.workload),
      m_jobs(m_workload.jobs()), m_attempts(context.attempts), m_events(context.events),
      m_client(context.client), m_connectionsPerHost(context.scenario.network.connections),
      m_options(std::move(options)), m_session(std::move(session)),
      m_programJobs(jobsOfProgram(m_scenario, m_client), m_options.jobSource != JobSource::Scenario,
                    m_scenario.seed),
      m_programEvents(m_events, m_options.waitsBegun), m_stepEvents(m_events)
{
    for (std::size_t index = 0; index < sleeps.size(); ++index)
        m_jobOfSleep[sleeps[index].number] = m_workload.jobsOf(m_client)[index];
    m_events.record({Time(), LimitSet{context.scenario.client.limit, m_client}});
    m_events.record({Time(), GateChanged{Gate::Program, kNever, m_client}});
}

void ProgramCaller::explainHalt(RunEnd &end) const
{
    const std::optional<ProgramFailure> &failure = m_session->loss().value().failure;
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
    if (request > 0) {
        m_session->noteReply(m_programJobs.answer(
            request, reply,
            reply.service > Time() ? reply.service : now - m_requests.at(request).since));
    }
    closeAttempt(now, reply.id, reply.status);
}

Outlook ProgramCaller::finishRound(Time now)
{
    handOnConnections(now);
    enterArrivals(now);
    for (const protocol::FromRuntime &message : m_session->takeTurn(now, outside(now)))
        handle(now, message);
    // A program that has ended takes its connections with it.
    while (m_session->hasEnded() && !m_session->hasHalted()
           && m_requests.upper_bound(0) != m_requests.end()) {
        const auto [request, open] = *m_requests.upper_bound(0);
        m_session->report().leftOpen.insert(open.job);
        giveUp(now, request, Status::Cancelled);
    }
    handOnConnections(now);

    m_totals.peakQueued = std::max(m_totals.peakQueued, m_queued);
    m_totals.peakTasks = std::max(m_totals.peakTasks, m_openTasks);
    const Time ownWake = m_session->nextWake(!m_requests.empty() || m_workload.expectsJobs());
    Time wake = earliest(m_workload.nextArrivalAt(m_client), ownWake);
    const bool awaitsUser = m_scenario.program.value().choices && !m_session->hasEnded();
    if (awaitsUser) {
        if (std::exchange(m_pendingTimer, ownWake) != ownWake)
            m_events.record({now, TimerPending{ownWake}});
        wake = earliest(wake, m_scenario.stop + Time(1));
    }
    return {
        wake,     wake == kNever, awaitsUser || m_session->mayRequestMore(), m_session->hasHalted(),
        m_queued, m_openTasks};
}

ProgramSession::Outside ProgramCaller::outside(Time now) const
{
    // In a live run, or beside other clients, an answer may come at any time.
    if (!m_quietUntil || m_scenario.clients > 1)
        return {now, !m_requests.empty() || m_workload.expectsJobs(), m_requests.size()};
    const Time next = earliest(m_quietUntil(), m_workload.nextArrivalAt());
    return {earliest(next, std::min(m_scenario.stop, kMaxRunTime) + Time(1)), next != kNever,
            m_requests.size()};
}

void ProgramCaller::handle(Time now, const protocol::FromRuntime &message)
{
    std::visit(
        Overloaded{
            [&](const protocol::Fetch &fetch) { handleFetch(now, fetch); },
            [&](const protocol::Abort &abort) {
                m_programJobs.giveUp(abort.request);
                giveUp(now, abort.request, abort.timedOut ? Status::Timeout : Status::Cancelled);
            },
            [&](const protocol::Print &print) { m_programEvents.print(now, print); },
            [&](const protocol::WaitBegin &begin) {
                m_programEvents.beginWait(now, begin, jobOfSleep(begin.sleep));
            },
            [&](const protocol::WaitEnd &end) { m_programEvents.endWait(now, end.wait); },
            [&](const protocol::WaitRequest &named) {
                m_programEvents.nameWait(now, named.wait, m_programJobs.jobOf(named.request));
            },
            [&](const protocol::WaitSleep &named) {
                if (m_options.jobSource == JobSource::Sleeps)
                    m_programEvents.nameWait(now, named.wait, jobOfSleep(named.sleep));
            },
            [](const auto &) {}},
        message);
    if (m_client == 0)
        m_stepEvents.record(now, message,
                            [this](std::int64_t request) { return m_programJobs.jobOf(request); });
}

void ProgramCaller::handleFetch(Time now, const protocol::Fetch &fetch)
{
    const JobId job =
        m_programJobs.open(fetch, [&](std::string name) { return addJob(now, std::move(name)); });
    if (job != JobId::None) {
        open(now, fetch.request, job);
        enterArrivals(now);
        return;
    }
    m_session->noteReply({fetch.request, 404, "no such job"});
    if (std::string &first = m_session->report().firstUnknownPath;
        first.empty() && !m_session->hasHalted()) {
        constexpr qsizetype kMaxPathLength = 200;
        const QString path =
            QString::fromStdString(fetch.path).section(u'?', 0, 0).left(kMaxPathLength);
        first = path.toStdString();
        const QString note =
            Tr::tr("Queuescope: %1 is no job, and gets 404. The jobs are /1 to /%2.\n")
                .arg(path, QString::number(m_programJobs.numberedCount()));
        m_programEvents.print(now, {note.toStdString(), true});
    }
}

JobId ProgramCaller::addJob(Time now, std::string name)
{
    // The jobs that commands add have the numbers that this one would need.
    if (m_scenario.jobCount() > static_cast<std::int64_t>(m_scenario.jobs.jobCount())) {
        m_session->refuse(Tr::tr("The program requests both QUEUESCOPE_URL and another address, "
                                 "which it cannot while timed commands add jobs."));
        return JobId::None;
    }
    JobGroup group{.name = std::move(name), .at = now};
    if (m_scenario.clients > 1)
        group.client = static_cast<int>(m_client) + 1;
    m_options.noteJob(group);
    m_workload.add(Time(), group);
    m_workload.announceJobs(now);
    return jobAt(m_jobs.size() - 1);
}

JobId ProgramCaller::jobOfSleep(std::int64_t sleep) const
{
    const auto found = m_jobOfSleep.find(sleep);
    return found == m_jobOfSleep.end() ? JobId::None : found->second;
}

bool ProgramCaller::hasArrived(JobId job) const
{
    return indexOf(job) < m_jobs.size() && m_jobs[job].phase != Phase::Pending;
}

void ProgramCaller::enterArrivals(Time now)
{
    while (m_workload.nextArrivalAt(m_client) <= now) {
        const JobId job = m_workload.takeArrival(m_client);
        if (m_jobs[job].bystander || m_options.jobSource == JobSource::Sleeps) {
            m_requests.emplace(--m_lastUnasked, OpenRequest{job});
            seekConnection(now, m_lastUnasked);
            continue;
        }
        move(now, {job, Phase::Queued, kNever});
        if (const std::int64_t number = m_programJobs.numberOf(job); number > 0)
            m_session->noteArrival(number);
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
    Request sent = m_programJobs.adjust(request, m_workload.requestFor({job, open.attempt}));
    if (const auto &choices = m_scenario.program.value().choices; choices && request > 0)
        sent = answeredByHand(sent, now, *choices);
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

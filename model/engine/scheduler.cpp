#include "scheduler.h"

#include "built_in_caller.h"
#include "many_callers.h"

namespace qs {

Scheduler::Scheduler(const Scenario &scenario, EventFan &events, const CallerMaker &makeCaller,
                     const std::function<Time()> &nextEvent)
    : m_commands(scenario.commands), m_workload(scenario, events), m_attempts(m_outbox, events)
{
    CallerContext context{scenario, m_workload, m_attempts, events};
    if (nextEvent) {
        context.quietUntil = [this, nextEvent] {
            return m_outbox.isEmpty() ? earliest(nextEvent(), m_nextCommandAt) : m_lastRound;
        };
    }
    const CallerMaker makeOne = [&](const CallerContext &own) -> std::unique_ptr<Caller> {
        return makeCaller ? makeCaller(own) : std::make_unique<BuiltInCaller>(own);
    };
    m_caller =
        scenario.clients == 1 ? makeOne(context) : std::make_unique<ManyCallers>(context, makeOne);
    m_builtIn = dynamic_cast<BuiltInCaller *>(m_caller.get());
    m_workload.announceJobs(Time());
    findNextCommand();
}

template <typename Act>
void Scheduler::withCaller(Act act)
{
    m_builtIn != nullptr ? act(*m_builtIn) : act(*m_caller);
}

void Scheduler::findNextCommand()
{
    m_nextCommandAt = m_nextCommand < m_commands.size() ? m_commands[m_nextCommand].at : kNever;
}

void Scheduler::bodySent(Time now, AttemptId id)
{
    if (m_attempts.contains(id))
        m_caller->bodySent(now, id);
}

void Scheduler::receive(Time now, const Reply &reply)
{
    clearSpentOutbox();
    if (const auto start = m_attempts.end(now, reply.id, reply.status))
        withCaller([&](auto &caller) { caller.attemptEnded(now, reply, *start); });
}

void Scheduler::findBegunPartsWith(BegunPartsFinder finder)
{
    if (m_builtIn != nullptr)
        m_builtIn->findBegunPartsWith(std::move(finder));
}

void Scheduler::noteStoredParts(Time now, JobId job, const std::vector<bool> &stored)
{
    m_builtIn->noteStoredParts(now, job, stored);
}

const Outbox &Scheduler::advance(Time now)
{
    assert(now >= m_lastRound && now <= kMaxRunTime);
    m_lastRound = now;
    clearSpentOutbox();

    if (m_attempts.nextDeadline() <= now)
        timeOutAttempts(now);
    withCaller([&](auto &caller) {
        caller.beginRound(now);
        while (m_nextCommandAt <= now)
            obey(now, m_commands[m_nextCommand++]);
        m_outlook = caller.finishRound(now);
    });

    if (m_attempts.hasDeadline()) {
        m_outlook.nextWake = earliest(m_outlook.nextWake, m_attempts.nextDeadline());
        m_outlook.isIdle = false;
    }
    m_peakInFlight = std::max(m_peakInFlight, inFlight());
    m_outboxIsSpent = true;
    return m_outbox;
}

[[gnu::noinline]] void Scheduler::timeOutAttempts(Time now)
{
    while (m_attempts.hasDeadline() && m_attempts.nextDeadline() <= now) {
        const AttemptId id = m_attempts.takeOverdue();
        m_attempts.abort(id);
        receive(now, {id, Status::Timeout});
    }
}

[[gnu::noinline]] void Scheduler::obey(Time now, const Command &command)
{
    if (const auto *added = command.as<AddJobs>()) {
        m_workload.add(command.at, added->group);
        m_workload.announceJobs(now);
    } else if (const auto *server = command.as<SetServer>()) {
        m_outbox.serverChanges.push_back(server->change);
    }
    m_caller->obey(now, command.action);
    findNextCommand();
}

Totals Scheduler::totals(Time now) const
{
    Totals totals = m_caller->totals(now);
    totals.peakInFlight = m_peakInFlight;
    return totals;
}

} // namespace qs

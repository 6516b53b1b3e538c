#include "event_check.h"

#include "event_owner.h"
#include "strategies.h"

#include <utility>

namespace qs {
namespace {

bool isKnown(Status status)
{
    const int number = code(status);
    return (number >= code(Status::Timeout) && number <= code(kLastOwnStatus))
           || (number >= 100 && number <= 999);
}

bool isBodySize(std::int64_t bytes)
{
    return static_cast<double>(bytes) <= kMaxBodyBytes;
}

bool isRequestMove(const RequestMoved &move, std::uint32_t attempts)
{
    const bool numberFits = attempts > std::numeric_limits<std::uint16_t>::max()
                            || (move.attempt >= 1 && move.attempt <= attempts);
    const bool hasStatus =
        move.state == RequestState::Answered || move.state == RequestState::Refused;
    return numberFits && move.state <= RequestState::PassedOn && move.work <= kMaxRunTime
           && (!hasStatus || isKnown(move.status));
}

} // namespace

EventCheck::EventCheck(const Scenario &scenario)
    : m_maxJobs(scenario.jobCount()), m_hasPool(strategyOf(scenario.client).lendsObjects),
      m_hasProgram(scenario.program.has_value()),
      m_hasHedges(m_hasProgram || scenario.client.hedge.isOn()),
      m_partsAtOnce(scenario.client.parts.isOn() ? scenario.client.parts.atOnce : 0),
      m_clients(scenario.clients), m_servers(scenario.servers)
{}

bool EventCheck::admits(const Event &event)
{
    if (event.at < std::exchange(m_now, event.at) || event.at > kMaxRunTime
        || !isWellFormed(event.packed()))
        return false;
    if (serverOf(event) >= m_servers || clientNamedBy(event) >= m_clients)
        return false;
    if (event.is<WaitBegan, WaitEnded, WaitNamed, Printed>())
        return m_hasProgram && admitsAboutProgram(event);
    if (event.isAboutSteps())
        return m_hasProgram && admitsAboutSteps(event);
    return event.isAboutJob() ? admitsAboutJob(event) : admitsAboutRun(event);
}

bool EventCheck::admitsAboutRun(const Event &event)
{
    bool fits = true;
    event.visit(
        [&](const JobsAdded &added) {
            fits = added.jobsInAll >= std::ssize(m_jobs) && added.jobsInAll <= m_maxJobs;
            if (fits)
                m_jobs.resize(added.jobsInAll);
        },
        [&](const LimitSet &set) { fits = set.limit >= 1; },
        [&](const PaceChanged &change) { fits = change.pace > 0 && change.pace <= kMaxSpeed; },
        [&](const GateChanged &change) { fits = change.gate <= kLastGate; },
        [&](const BreakerChanged &change) { fits = change.state <= BreakerState::Trial; },
        [&](const BudgetChanged &change) {
            fits = change.tokens >= 0 && change.tokens <= kUnlimited;
        },
        [&](const ObjectMoved &move) {
            fits = m_hasPool && move.state <= ObjectState::Gone
                   && move.cause <= ObjectCause::Unwanted
                   && (move.state != ObjectState::Borrowed || isJob(number(move.borrower)));
        },
        [&](const PoolChanged &change) { fits = m_hasPool && change.state <= PoolState::Stopped; });
    return fits;
}

bool EventCheck::admitsAboutProgram(const Event &event)
{
    bool fits = false;
    event.visit(
        [&](const WaitBegan &wait) {
            fits = wait.line <= kMaxProgramBytes;
            m_waitIsOpen.push_back(true);
        },
        [&](const WaitEnded &end) {
            fits = end.wait < m_waitIsOpen.size() && m_waitIsOpen[end.wait];
            if (fits)
                m_waitIsOpen[end.wait] = false;
        },
        [&](const WaitNamed &name) {
            fits = name.wait < m_waitIsOpen.size() && number(name.job) <= m_maxJobs;
        },
        [&](const Printed &piece) { fits = piece.size <= Printed::kMaxBytes; });
    return fits;
}

bool EventCheck::admitsAboutSteps(const Event &event)
{
    bool fits = true;
    event.visit([&](const TextGiven &piece) { fits = piece.size <= Printed::kMaxBytes; },
                [&](const TaskBegan &) { ++m_tasks; },
                [&](const TaskMoved &move) {
                    fits = move.task < m_tasks && move.state <= TaskState::Ended
                           && move.line <= kMaxProgramBytes;
                },
                [&](const TaskRequested &request) {
                    fits = request.task < m_tasks && number(request.job) <= m_maxJobs;
                },
                [&](const VariableFound &) { ++m_variables; },
                [&](const VariableSet &set) { fits = set.variable < m_variables; });
    return fits;
}

bool EventCheck::admitsAboutJob(const Event &event)
{
    if (!isJob(number(event.job())))
        return false;
    Job &job = m_jobs[indexOf(event.job())];
    if (!admitsAboutParts(job, event))
        return false;
    bool fits = event.is<PartsPlanned, PartMoved>();
    event.visit(
        [&](const JobMoved &move) { fits = admitsMove(job, move); },
        [&](const AttemptEnded &end) {
            const bool wasOpen = end.extra != 0 ? m_extras.erase({end.job, end.extra}) > 0
                                                : std::exchange(job.attemptOpen, false);
            fits = wasOpen && isKnown(end.status);
        },
        [&](const HedgeStarted &hedge) {
            m_extras.insert({hedge.job, ++job.attempts});
            fits = m_hasHedges && hasConnection(job.phase) && isBodySize(hedge.bodyBytes)
                   && hedge.attempt == shortNumber(job.attempts);
        },
        [&](const RequestMoved &move) { fits = isRequestMove(move, job.attempts); },
        [&](const Routed &routed) {
            fits = m_servers > 1 && isRequestMove({routed.job, routed.attempt}, job.attempts);
        },
        [&](const RetryRefused &) { fits = job.attempts > 0; },
        [&](const RequestSent &) { fits = job.attempts > 0; },
        [&](const MethodSeen &) { fits = true; },
        [&](const FaultInjected &fault) { fits = job.attemptOpen && isKnown(fault.status); },
        [&](const RetryAfterGiven &given) { fits = job.attemptOpen && given.wait <= kMaxRunTime; },
        [&](const JobRepeated &repeat) {
            fits = job.attempts > 0 && isJob(number(repeat.original))
                   && m_jobs[indexOf(repeat.original)].attempts > 0;
        },
        [&](const BodyProgress &body) { fits = job.attempts > 0 && isBodySize(body.bytesSent); },
        [&](const BodyCut &body) { fits = job.attempts > 0 && isBodySize(body.bytesUnsent); });
    return fits;
}

bool EventCheck::admitsAboutParts(Job &job, const Event &event)
{
    const auto move = event.as<JobMoved>();
    const auto found = m_parts.find(event.job());
    if (const auto plan = event.as<PartsPlanned>()) {
        return m_partsAtOnce > 0 && plan->partBytes > 0 && isBodySize(plan->partBytes)
               && job.phase == Phase::Queued
               && m_parts.try_emplace(plan->job, *plan, job.attempts).second;
    }
    if (found == m_parts.end())
        return !event.is<PartMoved>() && !(move && move->phase == Phase::InParts);

    PartStates &parts = found->second;
    if (job.phase != Phase::InParts) {
        const std::int64_t size = parts.layout().partBytes;
        if (!move || move->phase != Phase::InParts || !isBodySize(move->bodyBytes)
            || move->bodyBytes <= size || (move->bodyBytes - 1) / size >= kMaxParts)
            return false;
    } else if (move) {
        const bool fits = hasEnded(move->phase) && parts.active().empty();
        m_parts.erase(found);
        return fits;
    } else if (const auto part = event.as<PartMoved>();
               part && !admitsPartMove(job, parts, *part)) {
        return false;
    }
    parts.record(event);
    return true;
}

bool EventCheck::admitsPartMove(Job &job, const PartStates &parts, const PartMoved &move)
{
    if (move.part < 1 || move.part > parts.layout().count() || move.phase > Phase::Cancelled
        || (isOpen(move.phase) && !needsSlot(move.phase)))
        return false;
    const PartState *before = parts.find(move.part);
    if (before == nullptr && isOpen(move.phase) && std::ssize(parts.active()) >= m_partsAtOnce)
        return false;
    if (before != nullptr && m_extras.contains({move.job, before->attempt}))
        return move.phase == Phase::AwaitingReply;
    if (!move.startsAttempt())
        return move.phase != Phase::AwaitingReply;
    m_extras.insert({move.job, ++job.attempts});
    return move.bytes == parts.layout().bytesOf(move.part);
}

bool EventCheck::admitsMove(Job &job, const JobMoved &move) const
{
    const Phase to = move.phase;
    const Phase from = std::exchange(job.phase, to);
    if (to == Phase::Pending || to > Phase::InParts || to == from)
        return false;
    // Only a retry by hand brings back a job that has ended, or a program that asks for it again.
    if (hasEnded(from) && ((from == Phase::Ok && !m_hasProgram) || to != Phase::Delayed))
        return false;

    if (hasConnection(to)) {
        const bool starts = move.startsAttempt();
        job.attempts += starts ? 1 : 0;
        return std::exchange(job.attemptOpen, true) != starts && isBodySize(move.bodyBytes)
               && (move.attempt == shortNumber(job.attempts) || (!starts && m_hasHedges));
    }
    if (job.attemptOpen)
        return false;
    if (hasEnded(to)) {
        return isKnown(move.status) && (!move.leakedSlot || to == Phase::Failed)
               && (to > Phase::Failed || hasConnection(from) || from == Phase::InParts
                   || m_hasProgram);
    }
    return true;
}

} // namespace qs

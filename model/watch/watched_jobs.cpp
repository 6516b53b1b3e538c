#include "watched_jobs.h"

namespace qs {
namespace {

/// A client that gives up on one request and sends the next closes one connection and writes to
/// another. Either news may come first, by up to this much.
constexpr Time kNewsOfLeavingLags = std::chrono::milliseconds(10);
/// For the body that shows whether a request is a retry. After that, its start must tell.
constexpr Time kLongestWaitForBody = std::chrono::seconds(1);
constexpr Time kBetweenProgressReports = std::chrono::milliseconds(100);
constexpr std::int64_t kMaxProgressReports = 1'000'000;

bool mayBeSameBody(const RequestIdentity &one, const RequestIdentity &other)
{
    if (one.whole && other.whole)
        return one.whole == other.whole;
    return one.length == other.length || !one.length || !other.length;
}

/// The client asked whether something exists, or finds done what it wanted to do.
bool isWhatWasWanted(const QByteArray &method, Status status)
{
    return code(status) == 404 ? method == "HEAD" || method == "PROPFIND" || method == "DELETE"
                               : code(status) == 405 && method == "MKCOL";
}

} // namespace

WatchedJobs::WatchedJobs(EventSink &events, AddJob addJob, bool findsRetries)
    : m_events(events), m_addJob(std::move(addJob)), m_findsRetries(findsRetries)
{}

void WatchedJobs::begin(JobId request, const JobGroup &job, const RequestIdentity &identity)
{
    m_open.emplace(request, OpenRequest{job, identity, job.at});
    m_held.emplace_back(job.at, JobMoved{request, Phase::Sending});
    if (identity.whole)
        noteBody(job.at, request, identity);
}

void WatchedJobs::noteBody(Time at, JobId request, const RequestIdentity &identity)
{
    OpenRequest &open = m_open.at(request);
    open.identity = identity;
    if (identity.whole) {
        m_held.emplace_back(at, JobMoved{request, Phase::AwaitingReply});
    } else if (identity.length && at - open.lastProgress >= kBetweenProgressReports
               && m_progressReports++ < kMaxProgressReports) {
        open.lastProgress = at;
        m_held.emplace_back(at, BodyProgress{request, identity.bytes});
    }
}

void WatchedJobs::end(Time at, JobId request, const Outcome &outcome)
{
    m_open.at(request).outcome = outcome;
    const auto place =
        outcome.status == Status::Cancelled ? placeOfLeaving(at, request) : m_held.end();
    m_held.insert(place, {place == m_held.end() ? at : place->at, AttemptEnded{request}});
}

// Before the requests that have only just begun, but after the end of one that it was racing.
std::deque<Event>::iterator WatchedJobs::placeOfLeaving(Time at, JobId request)
{
    const RequestIdentity &own = m_open.at(request).identity;
    auto place = m_held.end();
    for (auto held = m_held.rbegin(); held != m_held.rend(); ++held) {
        if (held->job() == request || held->at <= at - kNewsOfLeavingLags
            || (held->is<AttemptEnded>() && m_open.at(held->job()).identity == own))
            break;
        if (const auto move = held->as<JobMoved>(); move && move->phase == Phase::Sending)
            place = std::prev(held.base());
    }
    return place;
}

void WatchedJobs::release(Time now)
{
    for (; !m_held.empty(); m_held.pop_front()) {
        const Event &event = m_held.front();
        const auto move = event.as<JobMoved>();
        const bool isStart = move && move->phase == Phase::Sending;
        if (isStart && m_findsRetries && !canTellJob(m_open.at(move->job), now))
            return;
        isStart ? tellStart(event.at, move->job) : tell(event);
    }
}

bool WatchedJobs::canTellJob(const OpenRequest &open, Time now) const
{
    const Time age = now - open.job.at;
    const auto failed = m_failed.lower_bound({open.identity.head, 0});
    const bool mayBeRetry = failed != m_failed.end() && failed->first.first == open.identity.head;
    return age >= kNewsOfLeavingLags
           && (open.identity.whole || open.outcome || age >= kLongestWaitForBody
               || (open.identity.length && !mayBeRetry));
}

void WatchedJobs::tell(const Event &event)
{
    if (!event.isAboutJob()) {
        m_events.record(event);
        return;
    }
    const JobId request = event.job();
    const AttemptId id = m_attempts[indexOf(request)];
    const auto tellOfAttempt = [&](auto what) {
        what.job = id.job;
        what.attempt = shortNumber(id.attempt);
        m_events.record({event.at, what});
    };
    event.visit([&](const RequestMoved &move) { tellOfAttempt(move); },
                [&](const Routed &routed) { tellOfAttempt(routed); },
                [&](const BodyProgress &body) {
                    m_events.record({event.at, BodyProgress{id.job, body.bytesSent}});
                },
                [&](const JobMoved &sent) {
                    if (const OpenRequest &open = m_open.at(request); open.bytesTold > 0)
                        tellOfAttempt(
                            JobMoved{.phase = sent.phase,
                                     .bodyBytes = std::max<qint64>(1, open.identity.bytes)});
                },
                [&](const AttemptEnded &) { tellEnd(event.at, request); });
}

void WatchedJobs::tellStart(Time at, JobId request)
{
    OpenRequest &open = m_open.at(request);
    open.bytesTold = open.identity.length.value_or(std::max<qint64>(1, open.identity.bytes));
    AttemptId id{jobAt(m_jobs), 1};
    if (const std::optional<AttemptId> failed = takeFailedJob(open.identity)) {
        id = {failed->job, failed->attempt + 1};
        m_events.record({at, JobMoved{id.job, Phase::Delayed, at}});
    } else {
        open.job.sizeBytes = Distribution::fixed(static_cast<double>(open.bytesTold));
        m_addJob(open.job);
        m_events.record({at, JobsAdded{++m_jobs}});
        m_events.record({at, MethodSeen::of(id.job, open.identity.method.toStdString())});
    }
    m_attempts.push_back(id);
    m_peak = std::max(m_peak, ++m_inFlight);
    m_events.record(
        {at, JobMoved{.job = id.job,
                      .phase = open.bytesTold > 0 ? Phase::Sending : Phase::AwaitingReply,
                      .attempt = shortNumber(id.attempt),
                      .bodyBytes = open.bytesTold}});
}

std::optional<AttemptId> WatchedJobs::takeFailedJob(const RequestIdentity &identity)
{
    for (const std::size_t start : {identity.start.value_or(0), std::size_t{0}}) {
        const HashPair key{identity.head, start};
        for (auto failed = m_failed.lower_bound(key);
             failed != m_failed.end() && failed->first == key; ++failed) {
            if (mayBeSameBody(failed->second.identity, identity))
                return m_failed.extract(failed).mapped().last;
        }
    }
    return std::nullopt;
}

void WatchedJobs::tellEnd(Time at, JobId request)
{
    const OpenRequest open = std::move(m_open.extract(request).mapped());
    const RequestIdentity &identity = open.identity;
    const Outcome outcome = open.outcome.value_or(Outcome());
    const AttemptId id = m_attempts[indexOf(request)];
    --m_inFlight;
    if (outcome.isInjected)
        m_events.record({at, FaultInjected{id.job, outcome.status}});
    if (outcome.retryAfter && isFailure(outcome.status))
        m_events.record({at, RetryAfterGiven{id.job, *outcome.retryAfter}});
    if (identity.bytes < open.bytesTold)
        m_events.record({at, BodyCut{id.job, open.bytesTold - identity.bytes}});
    const Phase phase = phaseAfter(open, id, at);
    m_events.record({at, AttemptEnded{id.job, outcome.status}});
    m_events.record({at, JobMoved{.job = id.job, .phase = phase, .status = outcome.status}});
}

// Also notes what later requests may repeat.
Phase WatchedJobs::phaseAfter(const OpenRequest &open, AttemptId id, Time at)
{
    const RequestIdentity &identity = open.identity;
    const Outcome outcome = open.outcome.value_or(Outcome());
    const bool hasLeft = outcome.status == Status::Cancelled;
    const bool hasFailed =
        isFailure(outcome.status) && !isWhatWasWanted(identity.method, outcome.status);
    Phase phase = hasFailed ? Phase::Failed : hasLeft ? Phase::Cancelled : Phase::Ok;
    if (!m_findsRetries)
        return phase;

    if (identity.whole) {
        AlikeJobs &alike =
            m_alike.try_emplace({identity.head, *identity.whole}, AlikeJobs{id.job}).first->second;
        if (alike.first != id.job)
            m_events.record({at, JobRepeated{id.job, alike.first, identity.onlyReads}});
        if (phase == Phase::Ok)
            alike.lastSuccess = at;
        // A hedged request that has lost the race.
        if (hasLeft && alike.lastSuccess >= open.job.at)
            return phase;
    }
    // The client has not got what it asked for, whether its timeout or its user said to stop.
    if (hasLeft && !outcome.answerHadBegun)
        phase = Phase::Failed;
    if (phase != Phase::Ok)
        m_failed.emplace(HashPair{identity.head, identity.start.value_or(0)},
                         FailedJob{id, identity});
    return phase;
}

} // namespace qs

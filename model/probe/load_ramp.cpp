#include "load_ramp.h"

#include "draw.h"

namespace qs {

namespace {

using namespace std::chrono_literals;

constexpr int kTriesForFirstSuccess = 8;
constexpr int kRefusalsForARule = 15;
constexpr int kEnoughFailures = 60;
constexpr double kShareOfRequests = 0.6;
constexpr double kShareOfQuota = 0.35;
/// What a step takes at the least: one round to warm up, and two to be timed.
constexpr int kRoundsOfStep = 3;

} // namespace

LoadRamp::LoadRamp(const ProbeBounds &bounds, ProbeLog &log) : m_bounds(bounds), m_log(log)
{
    beginStep(Time(), 1);
}

int LoadRamp::stepsFrom(int limit) const
{
    return limit >= m_bounds.maxLimit ? 1 : 1 + stepsFrom(limitAfter(limit));
}

int LoadRamp::requestsLeft() const
{
    const std::int64_t sent = std::ssize(m_log.requests);
    return std::min(static_cast<int>(std::ceil(m_bounds.maxRequests * kShareOfRequests)
                                     - static_cast<double>(sent)),
                    m_log.quotas.allowance(sent, m_bounds.longestWait(), kShareOfQuota));
}

Time LoadRamp::opensAt() const
{
    return std::max(m_quietUntil,
                    m_log.quotas.opensAt(std::ssize(m_log.requests), m_bounds.longestWait()));
}

// A slow server gets one round at each limit, which shows its queue only if none overtakes another.
Time LoadRamp::nextTurnAt() const
{
    return isSlow() ? m_log.requests.back().start + m_quickest / 200 : Time();
}

bool LoadRamp::isSlow() const
{
    constexpr double kSlowMs = 800;
    return m_successes > 0 && std::max(toMs(m_quickest), m_earlyTimes.meanMs()) >= kSlowMs;
}

Time LoadRamp::patience() const
{
    if (m_successes == 0)
        return kNever;
    return std::max<Time>(
        1s,
        10 * (m_steps.empty() ? m_quickest : std::max(m_quickest, fromMs(m_steps.back().p50Ms))));
}

int LoadRamp::awaited(Time now) const
{
    return static_cast<int>(std::ranges::count_if(m_inFlight, [&](std::size_t request) {
        return now - m_log.requests[request].start < patience();
    }));
}

void LoadRamp::beginStep(Time now, int limit, Role role)
{
    const int shares = (role == Role::Rising ? stepsFrom(limit) : 2) + 1;
    const Time timeShare = (lastSend() - now) / shares;
    m_step = {.limit = limit,
              .role = role,
              .first = m_log.requests.size(),
              .began = now,
              .timeShare =
                  role == Role::Repeat ? std::min(timeShare, m_bounds.maxTime / 20) : timeShare};
    m_restingUntil.clear();
}

bool LoadRamp::hasEnough(Time now) const
{
    const RampStep &step = m_step;
    if (std::max(now, opensAt()) >= lastSend() || requestsLeft() <= 0)
        return true;
    if (m_successes == 0)
        return sentInStep() >= std::max(kTriesForFirstSuccess, step.limit);
    // A rate limit shows only over several of its windows.
    if (step.role == Role::Hold) {
        const Time refusing =
            m_failuresInARow > 0 ? std::max(now, m_quietUntil) - m_lastSuccess : Time();
        return step.failures >= (m_quietUntil > Time() ? kRefusalsForARule : 0)
               && now - step.began >= std::max<Time>(m_bounds.maxTime / 10,
                                                     std::max(m_longestRefusing, refusing) * 5 / 2);
    }
    if (isSlow()) {
        const bool mayStillBeCold = m_log.requests.size() < 3 && now < m_bounds.maxTime / 12;
        return sentInStep() >= step.limit && !mayStillBeCold;
    }
    // A published quota is spent sparingly.
    const int share =
        m_log.quotas.isEmpty() ? (requestsLeft() + sentInStep()) / (stepsFrom(step.limit) + 1) : 5;
    return step.isSure(now) || step.failures >= kEnoughFailures
           || (sentInStep() >= std::max(share, kRoundsOfStep * step.limit)
               && step.timed.count >= step.limit)
           || (now - step.began >= step.timeShare
               && step.timed.count + step.failures >= std::max(2, step.limit));
}

bool LoadRamp::take(Time now)
{
    m_restingUntil.erase(m_restingUntil.begin(), m_restingUntil.upper_bound(now));
    if (m_end != RampEnd::None || awaited(now) + std::ssize(m_restingUntil) >= m_step.limit)
        return false;
    m_step.isDraining = m_step.isDraining || hasEnough(now);
    if (m_step.isDraining || now < nextTurnAt())
        return false;
    // After a wait one goes alone, to hear how much of the quota is back.
    const bool isScouting = opensAt() > m_quietUntil && !m_inFlight.empty();
    if (now < opensAt() || isScouting || std::ssize(m_inFlight) >= m_bounds.maxLimit) {
        m_step.hasWaited = true;
        return false;
    }
    m_inFlight.push_back(m_log.requests.size());
    m_log.noteStart(now);
    return true;
}

void LoadRamp::receive(Time now, std::size_t request, const HttpAnswer &answer)
{
    std::erase(m_inFlight, request);
    m_log.noteEnd(now, request, answer);
    const SentRequest &sent = m_log.requests[request];
    if (sent.hasFailed()) {
        noteFailure(now, sent);
    } else if (isSuccess(sent.status)) {
        if (std::exchange(m_failuresInARow, 0) > 0 && m_successes > 0)
            m_longestRefusing = std::max(m_longestRefusing, sent.start - m_lastSuccess);
        if (m_steps.size() < 2 && m_successes > 0)
            m_earlyTimes.add(sent.ms());
        ++m_successes;
        ++m_successesInARow;
        m_quickest = std::min(m_quickest, now - sent.start);
        m_lastSuccess = now;
        m_lastServedStart = std::max(m_lastServedStart, sent.start);
        if (sent.start >= m_step.warmAt)
            m_step.timed.add(sent.ms());
    }
    const auto isOfFirstRound = [&](std::size_t other) {
        return other < m_step.first + m_step.limit
               && now - m_log.requests[other].start < patience();
    };
    if (sentInStep() >= m_step.limit && std::ranges::none_of(m_inFlight, isOfFirstRound))
        m_step.warmAt = std::min(m_step.warmAt, now);
}

// A random while shows at what gaps the server accepts requests. It grows as the server goes on
// refusing.
Time LoadRamp::restAfterFailure() const
{
    constexpr double kLongestMs = 500;
    const double inARow = std::pow(1.3, std::min(m_failuresInARow / m_step.limit, 20));
    const double inAll =
        m_step.role == Role::Hold ? 1 + 2.0 * m_step.failures / kEnoughFailures : 1;
    const Draw draw(1, static_cast<std::uint32_t>(m_log.requests.size()), m_failuresInARow,
                    Purpose::Jitter);
    return fromMs(std::min(draw.uniform(2, 40) * inARow * inAll, kLongestMs));
}

// Retry-After holds back the whole probe, unless it comes with errors that have turned out to be
// rare. Then it holds back only the slot, as it does in the advised client.
void LoadRamp::noteFailure(Time now, const SentRequest &request)
{
    ++m_step.failures;
    ++m_failuresInARow;
    const bool isAlone = std::exchange(m_successesInARow, 0) >= std::max(8, 2 * m_step.limit)
                         && code(request.status) >= 500;
    const bool isTurnedAway = request.retryAfter && m_successes > 0 && !isAlone;
    const Time rest = restAfterFailure();
    m_step.msLost += request.start >= m_step.warmAt ? request.ms() + toMs(rest) : 0;
    m_restingUntil.insert(after(now, std::max(rest, request.retryAfter.value_or(Time()))));
    if (request.retryAfter
        && (!isAlone || m_quietUntil == Time() || *request.retryAfter > m_bounds.longestWait()))
        m_quietUntil = std::max(m_quietUntil, after(now, *request.retryAfter));
    m_step.wasTurnedAway = m_step.wasTurnedAway || isTurnedAway;
    m_isRefusing = m_isRefusing || isTurnedAway;

    const bool isShutOut = m_successes > 0 && m_log.rejectsEverything();
    m_reason = isShutOut ? RampEnd::Refused : m_reason;
    const bool mayPass =
        isRetried(request.status) || code(request.status) >= 500 || opensAt() > now;
    if (isShutOut || (m_successes == 0 && !mayPass) || (isTurnedAway && m_step.role != Role::Hold))
        m_step.isDraining = true;
}

void LoadRamp::giveUp(Time now, std::size_t request, Status status)
{
    std::erase(m_inFlight, request);
    m_log.noteEnd(now, request, {status});
}

std::vector<std::size_t> LoadRamp::advance(Time now)
{
    std::vector<std::size_t> givenUp;
    for (const std::size_t request : std::vector(m_inFlight)) {
        const Time start = m_log.requests[request].start;
        const bool hangs =
            now - start >= std::max(patience(), m_bounds.hangsAfter()) && m_lastServedStart > start;
        if (hangs || now >= deadline()) {
            giveUp(now, request, hangs ? Status::Timeout : Status::Cancelled);
            givenUp.push_back(request);
        }
    }
    if (m_end == RampEnd::None && awaited(now) == 0 && (m_step.isDraining || hasEnough(now)))
        endStep(now);
    return givenUp;
}

std::vector<std::size_t> LoadRamp::stop(Time now, RampEnd reason)
{
    std::vector<std::size_t> givenUp = m_inFlight;
    for (const std::size_t request : givenUp)
        giveUp(now, request, Status::Cancelled);
    if (m_end == RampEnd::None && m_step.role == Role::Rising && m_step.timed.count >= m_step.limit)
        m_steps.push_back(m_step.finish(now, std::span(m_log.requests).subspan(m_step.first)));
    m_end = reason;
    return givenUp;
}

Time LoadRamp::nextWake(Time now) const
{
    const auto rested = m_restingUntil.upper_bound(now);
    const auto ifLater = [now](Time moment) { return moment > now ? moment : kNever; };
    return earliest(rested == m_restingUntil.end() ? kNever : *rested, ifLater(opensAt()),
                    ifLater(nextTurnAt()));
}

void LoadRamp::endStep(Time now)
{
    // A step that was cut short in its first round has timed only the opening of connections.
    const bool isCutShort = m_step.timed.count + m_step.failures == 0 && !m_steps.empty()
                            && !isSlow() && m_lastServedStart >= m_step.began;
    if (sentInStep() == 0 || isCutShort) {
        m_end = m_reason != RampEnd::None
                    ? m_reason
                    : std::max(lackOfMeans(now, m_step.limit), RampEnd::OutOfTime);
        return;
    }
    const ProbeStep step = m_step.finish(now, std::span(m_log.requests).subspan(m_step.first));
    if (m_step.role == Role::Hold || m_reason == RampEnd::Refused) {
        if (m_step.role == Role::Rising)
            m_steps.push_back(step);
        m_end = m_reason;
    } else if (m_step.role == Role::Rising) {
        m_steps.push_back(step);
        riseOrEnd(now);
    } else if (m_repeats.empty() && !m_warmUp && changeOfSpeed(m_steps.front(), step) > 0
               && lastSend() - now > m_bounds.maxTime / 8) {
        for (SentRequest &request : std::span(m_log.requests).first(m_step.first))
            request.isTimed = false;
        m_warmUp = m_step.began;
        m_earlyTimes = {};
        m_steps = {step};
        riseOrEnd(now);
    } else {
        m_repeats.push_back(step);
        repeatOrEnd(now);
    }
}

void LoadRamp::riseOrEnd(Time now)
{
    const bool failsMostly =
        m_step.failures >= kRefusalsForARule && m_step.failures * 4 > sentInStep() * 3;
    m_isRefusing = m_isRefusing || failsMostly || haveFailuresRisen(m_steps);
    m_reason = reasonToStop(now);
    if (m_reason == RampEnd::None)
        beginStep(now, nextLimit(now));
    else if (m_reason == RampEnd::NothingSucceeds || m_reason == RampEnd::Unanswered)
        m_end = m_reason;
    else if (m_isRefusing
             || (m_reason == RampEnd::ThroughputLevelledOff && m_step.failures * 10 > sentInStep()))
        beginStep(now, m_step.limit, Role::Hold);
    else
        repeatOrEnd(now);
}

void LoadRamp::repeatOrEnd(Time now)
{
    const std::size_t wanted =
        m_steps.size() == 1 || m_quickest >= 400ms                             ? 0
        : m_reason == RampEnd::ThroughputLevelledOff && m_log.quotas.isEmpty() ? 2
                                                                               : 1;
    const int limit = (m_repeats.empty() ? m_steps.front() : m_steps.back()).limit;
    // Only the next window shows how long one is, if the server does not say.
    const Time renewal =
        m_repeats.empty() ? m_log.quotas.awaitedRenewal(m_bounds.longestWait()) : Time();
    const bool awaitsRenewal = renewal > Time() && renewal < lastSend() && !m_isRefusing;
    m_quietUntil = awaitsRenewal ? std::max(m_quietUntil, renewal) : m_quietUntil;
    if (m_isRefusing)
        beginStep(now, m_steps.back().limit, Role::Hold);
    else if (awaitsRenewal
             || (m_repeats.size() < wanted && lackOfMeans(now, limit) == RampEnd::None
                 && opensAt() <= now))
        beginStep(now, limit, Role::Repeat);
    else
        m_end = m_reason;
}

RampEnd LoadRamp::reasonToStop(Time now) const
{
    const ProbeStep &step = m_steps.back();
    if (m_successes == 0)
        return RampEnd::NothingSucceeds;
    if (m_lastServedStart < m_step.began && step.errors == 0)
        return RampEnd::Unanswered;
    // Refusals end the rise once more load brings no more successes.
    const auto servesAsMany = [&](const ProbeStep &lower) {
        return lower.limit < step.limit && lower.perSecond * 1.1 > step.perSecond;
    };
    const bool gainsNothing = m_step.wasTurnedAway
                                  ? step.limit >= 6
                                  : step.errors > 1 && std::ranges::any_of(m_steps, servesAsMany);
    if (m_isRefusing && (gainsNothing || m_failuresInARow > 4 * step.limit))
        return RampEnd::Refused;
    if (hasLevelledOff(m_steps))
        return RampEnd::ThroughputLevelledOff;
    if (step.limit >= m_bounds.maxLimit)
        return RampEnd::MaxLimitReached;
    return lackOfMeans(now, nextLimit(now));
}

RampEnd LoadRamp::lackOfMeans(Time now, int limit) const
{
    if (requestsLeft() < (isSlow() ? 1 : 2) * limit) {
        const bool isQuota = m_log.quotas.allowance(std::ssize(m_log.requests),
                                                    m_bounds.longestWait(), kShareOfQuota)
                             == requestsLeft();
        return isQuota ? RampEnd::OutOfQuota : RampEnd::OutOfRequests;
    }
    const Time round = m_steps.empty() ? Time() : fromMs(m_steps.back().p50Ms);
    return std::max(now, opensAt()) + round < lastSend() ? RampEnd::None : RampEnd::OutOfTime;
}

// With little time or few requests there are only a few steps, so each raises the limit further. It
// goes no higher than a server that is already at its knee could answer in time.
int LoadRamp::nextLimit(Time now) const
{
    const ProbeStep &last = m_steps.back();
    const double roundMs = std::max(last.p50Ms, 1.0);
    const double warmUpMs = m_step.warmAt == kNever ? roundMs : toMs(m_step.warmAt - m_step.began);
    int limit = limitAfter(last.limit);
    int requests = 0;
    for (int later = limit; later <= m_bounds.maxLimit; later = limitAfter(later))
        requests += kRoundsOfStep * later;
    const double shareOfTime =
        toMs(lastSend() - now) / ((warmUpMs + kRoundsOfStep * roundMs) * stepsFrom(limit));
    if (shareOfTime < 1 || requestsLeft() < requests)
        limit = last.limit * (isSlow() && shareOfTime < 0.6 ? 4 : 2);
    const double answerable = std::min(0.9 * last.limit * toMs(deadline() - now) / roundMs,
                                       requestsLeft() / (isSlow() ? 1.0 : 2.0));
    return std::min(std::max(last.limit + 1 + last.limit / 4,
                             static_cast<int>(std::min<double>(limit, answerable))),
                    m_bounds.maxLimit);
}

} // namespace qs

#include "load_ramp.h"

#include <algorithm>

namespace qs {

namespace {

using namespace std::chrono_literals;

constexpr int kTriesForFirstSuccess = 8;
/// After a refusal without Retry-After. It keeps refusals to 20 a second.
constexpr Time kPauseAfterRefusal = 50ms;
/// A rate limit shows only over several of its windows.
constexpr Time kTimeAtRefusals = 4s;

/// 1, 2, 3, 4, 6, 8, 12, 16, ...
int limitAfter(int limit)
{
    const bool isPowerOfTwo = (limit & (limit - 1)) == 0;
    return std::max(limit + 1, isPowerOfTwo ? limit * 3 / 2 : limit * 4 / 3);
}

int stepsFrom(int limit, int top)
{
    return limit >= top ? 1 : 1 + stepsFrom(limitAfter(limit), top);
}

// Only at twice the knee is it clear whether more load just queues or lowers the throughput. If the
// steps are too noisy to show a knee, the load goes to four times.
bool hasLevelledOff(const std::vector<ProbeStep> &steps)
{
    const ProbeStep &last = steps.back();
    const double most = std::ranges::max(steps, {}, &ProbeStep::perSecond).perSecond;
    return last.limit >= 4 && std::ranges::any_of(steps, [&](const ProbeStep &lower) {
               const double doubt = std::hypot(last.uncertainty, lower.uncertainty);
               return (lower.limit * 2 <= last.limit && doubt < 0.15
                       && most < lower.perSecond * 1.05)
                      || (lower.limit * 4 <= last.limit
                          && last.perSecond * (1 + doubt) < lower.perSecond * 1.5);
           });
}

double nearestRank(const std::vector<double> &sorted, std::size_t percent)
{
    return sorted.empty() ? 0 : sorted[(sorted.size() * percent + 99) / 100 - 1];
}

} // namespace

double LoadRamp::CurrentStep::uncertainty() const
{
    if (timed < 2 || sumMs <= 0)
        return 1;
    return std::sqrt(std::max(0.0, timed * sumOfSquares / (sumMs * sumMs) - 1) / (timed - 1));
}

LoadRamp::LoadRamp(const ProbeBounds &bounds) : m_bounds(bounds)
{
    beginStep(Time(), 1);
}

void LoadRamp::beginStep(Time now, int limit)
{
    const int stepsLeft = stepsFrom(limit, m_bounds.maxLimit);
    const int requestsLeft = m_bounds.maxRequests - static_cast<int>(m_statuses.size());
    m_limit = limit;
    m_step = {.first = m_statuses.size(),
              .began = now,
              .timeShare = (lastSend() - now) / stepsLeft,
              .requestShare = std::max(requestsLeft / stepsLeft, 3 * limit)};
}

bool LoadRamp::hasEnough(Time now) const
{
    if (std::max(now, m_quietUntil) >= lastSend() || std::ssize(m_statuses) >= m_bounds.maxRequests)
        return true;
    if (m_successes == 0)
        return sentInStep() >= kTriesForFirstSuccess;
    if (m_step.refusals > 0)
        return now - m_step.firstRefusal >= kTimeAtRefusals && m_step.refusals >= kMinRefusals;
    const Time elapsed = now - m_step.began;
    const bool isSure = m_step.timed >= std::max(12, 2 * m_limit) && elapsed >= 800ms
                        && m_step.uncertainty() < 0.015;
    return isSure || sentInStep() >= m_step.requestShare
           || (elapsed >= m_step.timeShare && sentInStep() >= std::max(3, 2 * m_limit))
           || (m_step.failures >= 10 && m_step.failures * 4 > sentInStep() * 3);
}

std::optional<std::size_t> LoadRamp::take(Time now)
{
    if (m_end != RampEnd::None || std::ssize(m_inFlight) >= m_limit)
        return std::nullopt;
    m_step.isDraining = m_step.isDraining || hasEnough(now);
    if (m_step.isDraining || now < m_quietUntil)
        return std::nullopt;
    m_inFlight.push_back(m_statuses.size());
    m_statuses.push_back(Status::None);
    m_measurement.requests.push_back({now, now, Observation::Outcome::Unanswered});
    return m_inFlight.back();
}

void LoadRamp::receive(Time now, std::size_t request, Status status, std::optional<Time> retryAfter)
{
    std::erase(m_inFlight, request);
    m_statuses[request] = status;
    Observation &seen = m_measurement.requests[request];
    seen.end = now;
    if (retryAfter && !isSuccess(status)) {
        m_retryAfter = std::max(m_retryAfter, retryAfter);
        m_quietUntil = std::max(m_quietUntil, after(now, *retryAfter));
    }

    if (isSuccess(status)) {
        ++m_successes;
        // The first also pays for finding the host, and for waking the server.
        if (request > 0)
            seen.outcome = Observation::Outcome::Served;
        if (request >= m_step.first + m_limit) {
            const double ms = toMs(now - seen.start);
            ++m_step.timed;
            m_step.sumMs += ms;
            m_step.sumOfSquares += ms * ms;
        }
    } else if (outcomeOfHttp(code(status)) == Observation::Outcome::Refused) {
        seen.outcome = Observation::Outcome::Refused;
        noteRefusal(now);
    } else if (status != Status::Cancelled) {
        ++m_step.failures;
        const bool mayPass = isRetried(status) || code(status) >= 500;
        if (status == Status::Timeout || (m_successes == 0 && !mayPass))
            m_step.isDraining = true;
    }
}

void LoadRamp::noteRefusal(Time now)
{
    m_step.firstRefusal = std::min(m_step.firstRefusal, now);
    m_quietUntil = std::max(m_quietUntil, now + kPauseAfterRefusal);
    ++m_step.refusals;
}

Time LoadRamp::deadlineOf(std::size_t request) const
{
    // The rest of the time is for the fit.
    return std::min(m_measurement.requests[request].start + m_bounds.requestTimeout(),
                    m_bounds.maxTime * 19 / 20);
}

std::vector<std::size_t> LoadRamp::advance(Time now)
{
    std::vector<std::size_t> givenUp;
    while (!m_inFlight.empty() && deadlineOf(m_inFlight.front()) <= now) {
        const std::size_t request = givenUp.emplace_back(m_inFlight.front());
        const bool hadItsTime =
            now - m_measurement.requests[request].start >= m_bounds.requestTimeout();
        receive(now, request, hadItsTime ? Status::Timeout : Status::Cancelled);
    }
    if (m_end != RampEnd::None || !m_inFlight.empty() || !(m_step.isDraining || hasEnough(now)))
        return givenUp;

    m_step.isRepeat ? endRepeat(now) : endStep(now);
    return givenUp;
}

void LoadRamp::endStep(Time now)
{
    if (sentInStep() > 0)
        m_steps.push_back(summariseStep(now));
    const RampEnd reason = reasonToStop(now);
    if (reason == RampEnd::None)
        beginStep(now, nextLimit(now));
    else if (reason == RampEnd::ThroughputLevelledOff)
        repeatOrEnd(now);
    else
        m_end = reason;
}

void LoadRamp::endRepeat(Time now)
{
    if (sentInStep() > 0)
        m_repeats.push_back(summariseStep(now));
    if (m_step.refusals > 0)
        m_end = RampEnd::Refused;
    else if (hasTimedOut())
        m_end = RampEnd::Errors;
    else
        repeatOrEnd(now);
}

void LoadRamp::repeatOrEnd(Time now)
{
    const int limit = (m_repeats.empty() ? m_steps.front() : m_steps.back()).limit;
    if (m_repeats.size() == 2 || !hasTimeForAStep(now) || !hasRequestsFor(limit)) {
        m_end = RampEnd::ThroughputLevelledOff;
        return;
    }
    beginStep(now, limit);
    m_step.isRepeat = true;
}

void LoadRamp::interrupt(Time now)
{
    if (m_end != RampEnd::None)
        return;
    while (!m_inFlight.empty())
        receive(now, m_inFlight.front(), Status::Cancelled);
    if (m_step.timed >= m_limit && !m_step.isRepeat)
        m_steps.push_back(summariseStep(now));
    m_end = RampEnd::Interrupted;
}

Time LoadRamp::nextWake(Time now) const
{
    return std::min(m_inFlight.empty() ? kNever : deadlineOf(m_inFlight.front()),
                    m_quietUntil > now ? m_quietUntil : kNever);
}

ProbeStep LoadRamp::summariseStep(Time now) const
{
    std::vector<double> times;
    for (std::size_t request = m_step.first; request < m_statuses.size(); ++request) {
        const Observation &seen = m_measurement.requests[request];
        if (isSuccess(m_statuses[request]))
            times.push_back(toMs(seen.end - seen.start));
    }
    std::ranges::sort(times);
    const auto succeeded = static_cast<double>(times.size());
    const int errors = m_step.refusals + m_step.failures;
    // Little's law leaves out the filling and the draining, but holds only while every slot is
    // busy.
    const bool wasBusy = m_step.refusals == 0 && m_step.sumMs > 0 && m_quietUntil <= m_step.began;
    const double perSecond =
        wasBusy ? 1e3 * m_limit * m_step.timed / m_step.sumMs * succeeded / (succeeded + errors)
                : succeeded / std::max(toSeconds(now - m_step.began), 1e-6);
    return {m_limit,
            sentInStep(),
            errors,
            perSecond,
            nearestRank(times, 50),
            nearestRank(times, 95),
            m_step.uncertainty(),
            m_step.first};
}

RampEnd LoadRamp::reasonToStop(Time now) const
{
    if (m_successes == 0)
        return RampEnd::NothingSucceeds;
    if (m_step.refusals > 0)
        return RampEnd::Refused;
    const ProbeStep &step = m_steps.back();
    const auto errorShare = [](const ProbeStep &of) { return 1.0 * of.errors / of.requests; };
    if (hasTimedOut() || (step.errors >= 5 && errorShare(step) > errorShare(m_steps.front()) + 0.3))
        return RampEnd::Errors;

    if (hasLevelledOff(m_steps))
        return RampEnd::ThroughputLevelledOff;
    if (step.limit >= m_bounds.maxLimit)
        return RampEnd::MaxLimitReached;
    if (!hasTimeForAStep(now))
        return RampEnd::OutOfTime;
    if (!hasRequestsFor(nextLimit(now)))
        return RampEnd::OutOfRequests;
    return RampEnd::None;
}

bool LoadRamp::hasTimedOut() const
{
    return std::ranges::count(m_statuses, Status::Timeout) > 0;
}

bool LoadRamp::hasTimeForAStep(Time now) const
{
    return std::max(now, m_quietUntil) + fromMs(m_steps.back().p50Ms) < lastSend();
}

bool LoadRamp::hasRequestsFor(int limit) const
{
    return std::ssize(m_statuses) + std::ptrdiff_t{2} * limit <= m_bounds.maxRequests;
}

// A slow server leaves time for only a few steps, so each must raise the limit further.
int LoadRamp::nextLimit(Time now) const
{
    const double stepMs = std::max(2 * m_steps.back().p50Ms + m_steps.back().p95Ms, 1.0);
    const double affordable = toMs(lastSend() - now) / stepMs;
    int limit = limitAfter(m_limit);
    const int stepsLeft = stepsFrom(limit, m_bounds.maxLimit);
    if (affordable < stepsLeft)
        limit = m_limit * (affordable * 3 < stepsLeft ? 4 : 2);
    return std::min(limit, m_bounds.maxLimit);
}

} // namespace qs

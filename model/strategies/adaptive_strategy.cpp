#include "strategies.h"

#include <algorithm>
#include <cmath>

namespace qs {
namespace {

/// A window that grows by one while all goes well, and shrinks by a factor under overload.
class AdaptiveRule final : public SlotRule
{
public:
    using SlotRule::SlotRule;

    void notice(Time now, const SlotNews &news) override
    {
        if (const auto *attempt = std::get_if<AttemptFinished>(&news))
            isSuccess(attempt->status) ? countSuccess(now) : countFailure(now, *attempt);
    }

private:
    void countSuccess(Time now)
    {
        const int limit = slotCount().limit();
        if (++m_successes >= limit && limit < client().adaptive.max) {
            m_successes = 0;
            slotCount().setLimit(now, limit + 1);
        }
    }

    void countFailure(Time now, const AttemptFinished &attempt)
    {
        m_successes = 0;
        // One burst of refusals is one signal, so those sent before the last cut say nothing new.
        if (!isOverload(attempt.status) || attempt.order <= m_startedAtCut)
            return;
        m_startedAtCut = attempt.startedSoFar;
        constexpr double kRoundingSlack = 1e-7; // 100 * 0.29 is 28.999...
        const int limit = slotCount().limit();
        const int cut = static_cast<int>(limit * client().adaptive.backoff + kRoundingSlack);
        slotCount().setLimit(now, std::min(limit, std::max(cut, client().adaptive.min)));
    }

    int m_successes = 0;
    std::uint64_t m_startedAtCut = 0;
};

/// TCP Vegas. If a round trip takes twice the least that was seen, half of the requests in flight
/// only wait. It keeps that number to a few, and decides once for each limit's worth of answers.
class VegasRule final : public SlotRule
{
public:
    using SlotRule::SlotRule;

    void notice(Time now, const SlotNews &news) override
    {
        m_peakInUse = std::max(m_peakInUse, slotCount().inUse());
        const auto *attempt = std::get_if<AttemptFinished>(&news);
        if (attempt == nullptr)
            return;
        if (isSuccess(attempt->status))
            m_least = std::min(m_least, attempt->took);
        if (attempt->order <= m_startedAtChange)
            return; // It tells of the limit before.
        if (isOverload(attempt->status)) {
            moveBy(now, -1, *attempt);
        } else if (isSuccess(attempt->status)) {
            m_sumMs += toMs(attempt->took);
            if (++m_samples >= slotCount().limit())
                moveBy(now, step(), *attempt);
        }
    }

private:
    int step() const
    {
        constexpr double kMin = 2;
        constexpr double kMax = 4;
        const int limit = slotCount().limit();
        const double waiting = m_sumMs > 0 ? limit * (1 - toMs(m_least) * m_samples / m_sumMs) : 0;
        if (waiting > kMax)
            return -static_cast<int>(std::ceil((waiting - kMax) / 2));
        // A limit that is not reached has not been put to the test.
        if (waiting >= kMin || 2 * m_peakInUse < limit)
            return 0;
        return std::max(1, limit / 10);
    }

    void moveBy(Time now, int step, const AttemptFinished &latest)
    {
        const int limit = slotCount().limit();
        const AdaptiveSettings &range = client().adaptive;
        slotCount().setLimit(
            now, std::clamp(limit + step, std::min(limit, range.min), std::max(limit, range.max)));
        if (slotCount().limit() != limit)
            m_startedAtChange = latest.startedSoFar;
        m_sumMs = 0;
        m_samples = 0;
        m_peakInUse = 0;
    }

    Time m_least = kNever;
    double m_sumMs = 0;
    int m_samples = 0;
    int m_peakInUse = 0;
    std::uint64_t m_startedAtChange = 0;
};

std::unique_ptr<SlotRule> makeAdaptiveRule(const ClientSettings &client, SlotCount &count)
{
    return client.adaptive.algorithm == AdaptiveAlgorithm::Vegas
               ? makeRuleOf<VegasRule>(client, count)
               : makeRuleOf<AdaptiveRule>(client, count);
}

} // namespace

extern const Strategy kAdaptiveStrategy{.name = "adaptive",
                                        .label = QT_TRANSLATE_NOOP("qs::Tr", "Adaptive limit"),
                                        .makeRule = makeAdaptiveRule,
                                        .refillsAtOnce = true,
                                        .movesLimit = true};

} // namespace qs

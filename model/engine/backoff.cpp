#include "backoff.h"

#include <algorithm>

namespace qs {

Time backoff(const RetrySettings &settings, int retry, Time previous, const Draw &draw)
{
    const double base = toMs(settings.base);
    const double cap = std::min(toMs(settings.cap), kMaxMs);
    if (settings.jitter == Jitter::Decorrelated) {
        const double last = retry == 1 ? base : toMs(previous);
        return fromMs(std::min(cap, draw.uniform(base, 3 * last)));
    }

    // Multiplied out, because std::pow may differ between machines.
    double wait = base;
    for (int k = 1; k < retry && wait > 0 && wait <= kMaxMs; ++k)
        wait *= settings.factor;
    wait = std::min(wait, cap);

    if (settings.jitter == Jitter::Full)
        return fromMs(draw.uniform(0, wait));
    return fromMs(settings.jitter == Jitter::Equal ? draw.uniform(wait / 2, wait) : wait);
}

} // namespace qs

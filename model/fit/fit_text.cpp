#include "fit_text.h"

#include "format.h"

#include <QStringList>

namespace qs {

namespace {

QString describeRate(const RateSettings &rate)
{
    const QString perSecond = formatNumber(rate.count / toSeconds(rate.per), 1);
    if (rate.algorithm != RateAlgorithm::Bucket && rate.per != std::chrono::seconds(1)) {
        return Tr::tr("It accepts %1 per %2, and refuses the rest.")
            .arg(plural(rate.count, Tr::tr("1 request"), Tr::tr("%1 requests")),
                 formatTime(rate.per));
    }
    if (rate.algorithm != RateAlgorithm::Bucket || rate.count == 1)
        return Tr::tr("It accepts about %1 requests a second, and refuses the rest.")
            .arg(perSecond);
    return Tr::
        tr("It accepts a burst of %2 and then about %1 requests a second, and refuses the rest.")
            .arg(perSecond, formatCount(rate.count));
}

QString describeSlowing(const Slowing &slowing, const Measured &measured)
{
    if (slowing.hasLine()) {
        return Tr::tr("It works on about %1 at once, and queues the rest.")
            .arg(formatCount(slowing.workers));
    }
    if (slowing.cores) {
        const bool mayBeFewer =
            measured.leastAtOnce > 1 && *slowing.cores < measured.leastAtOnce * 1.05;
        const QString cores = (mayBeFewer ? Tr::tr("%1 or fewer") : Tr::tr("about %1"))
                                  .arg(formatNumber(*slowing.cores, *slowing.cores < 10 ? 1 : 0));
        return slowing.contention > 0
                   ? Tr::tr("It works best on %1 at once; with more, its throughput falls.")
                         .arg(cores)
                   : Tr::tr("It works on %1 at once at full speed; with more, each gets slower.")
                         .arg(cores);
    }
    if (slowing.contention > 0) {
        return Tr::
            tr("It slows as it gets busier: each extra request makes all of them take %1% longer.")
                .arg(formatNumber(slowing.contention * 100, slowing.contention < 0.1 ? 2 : 0));
    }
    return Tr::tr("It does not slow down between %1 and %2 at once.")
        .arg(formatCount(measured.leastAtOnce), formatCount(measured.mostAtOnce));
}

} // namespace

QString describeServer(const ServerFit &fit)
{
    const Slowing &slowing = fit.load.slowing;
    if (!fit.refusals)
        return describeSlowing(slowing, fit.measured);
    const int most = fit.refusals->mostAtOnce;
    if (most != kUnlimited && slowing.workers < most) {
        return Tr::tr("It works on about %1 at once, queues %2 more, and refuses the rest.")
            .arg(formatCount(slowing.workers), formatCount(most - slowing.workers));
    }
    QStringList sentences{
        most == kUnlimited
            ? describeRate(fit.refusals->rate)
            : Tr::tr("It accepts %1 at once, and refuses the rest.").arg(formatCount(most))};
    if (slowing.shares() || slowing.workers < most)
        sentences << describeSlowing(slowing, fit.measured);
    return sentences.join(u' ');
}

} // namespace qs

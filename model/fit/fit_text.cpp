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

QString describeLoadModel(const LoadModel &model, const Measured &measured)
{
    if (model.hasQueue()) {
        return Tr::tr("It works on about %1 at once, and queues the rest.")
            .arg(formatCount(model.workers));
    }
    if (model.cores) {
        const bool mayBeFewer =
            measured.leastAtOnce > 1 && *model.cores < measured.leastAtOnce * 1.05;
        const QString cores = (mayBeFewer ? Tr::tr("%1 or fewer") : Tr::tr("about %1"))
                                  .arg(formatNumber(*model.cores, *model.cores < 10 ? 1 : 0));
        return model.contention > 0
                   ? Tr::tr("It works best on %1 at once; with more, its throughput falls.")
                         .arg(cores)
                   : Tr::tr("It runs at full speed with %1 at once; with more, each request gets "
                            "slower.")
                         .arg(cores);
    }
    if (model.contention > 0) {
        return Tr::
            tr("It slows as it gets busier: each extra request makes all of them take %1% longer.")
                .arg(formatNumber(model.contention * 100, model.contention < 0.1 ? 2 : 0));
    }
    return Tr::tr("It does not slow down between %1 and %2 at once.")
        .arg(formatCount(measured.leastAtOnce), formatCount(measured.mostAtOnce));
}

} // namespace

QString describeServer(const ServerFit &fit)
{
    const LoadModel &model = fit.load.model;
    if (!fit.refusals)
        return describeLoadModel(model, fit.measured);
    const int most = fit.refusals->maxInFlight;
    if (most != kUnlimited && model.workers < most) {
        return Tr::tr("It works on about %1 at once, queues %2 more, and refuses the rest.")
            .arg(formatCount(model.workers), formatCount(most - model.workers));
    }
    QStringList sentences{
        most == kUnlimited
            ? describeRate(fit.refusals->rate)
            : Tr::tr("It accepts %1 at once, and refuses the rest.").arg(formatCount(most))};
    if (model.isProcessorSharing() || model.workers < most)
        sentences << describeLoadModel(model, fit.measured);
    return sentences.join(u' ');
}

} // namespace qs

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

QString describeCurve(const LoadModelFit &load, int most)
{
    const ServerFit alone{load};
    const int knee = alone.knee(most, 1);
    const QString slowdown = formatNumber(load.model.slowdownAt(most), 1);
    if (load.model.slowdownAt(most) < 1.15)
        return Tr::tr("It hardly slows down up to %1 at once.").arg(formatCount(most));
    if (knee * 4 > most * 3) {
        return Tr::tr("Its throughput still rises at %1 at once, where each request takes %2 times "
                      "as long.")
            .arg(formatCount(most), slowdown);
    }
    if (const int best = alone.knee(most, 1, 1);
        alone.throughput(most, 1) < 0.95 * alone.throughput(best, 1))
        return Tr::tr("It works best on about %1 at once; with more, its throughput falls.")
            .arg(formatCount(best));
    return Tr::
        tr("Its throughput levels off at about %1 at once; with more, each request gets slower.")
            .arg(formatCount(knee));
}

QString describeLoadModel(const LoadModelFit &load, const Measured &measured)
{
    const LoadModel &model = load.model;
    if (!model.curve.empty())
        return describeCurve(load,
                             std::min(measured.mostAtOnce,
                                      static_cast<int>(std::lround(model.curve.back().atOnce))));
    if (model.hasQueue()) {
        return Tr::tr("It works on about %1 at once, and queues the rest.")
            .arg(formatCount(model.workers));
    }
    if (model.cores) {
        const bool mayBeFewer =
            measured.leastAtOnce > 1 && *model.cores < measured.leastAtOnce * 1.05;
        const QString cores = (mayBeFewer ? Tr::tr("%1 or fewer") : Tr::tr("about %1"))
                                  .arg(formatNumber(*model.cores, *model.cores < 10 ? 1 : 0));
        return model.contention * (measured.mostAtOnce - *model.cores) > 0.08
                   ? Tr::tr("It works best on %1 at once; with more, its throughput falls.")
                         .arg(cores)
                   : Tr::tr("It runs at full speed with %1 at once; with more, each request gets "
                            "slower.")
                         .arg(cores);
    }
    return Tr::tr("It does not slow down between %1 and %2 at once.")
        .arg(formatCount(measured.leastAtOnce), formatCount(measured.mostAtOnce));
}

} // namespace

QString describeServer(const ServerFit &fit, const Measured &measured)
{
    const LoadModel &model = fit.load.model;
    const int most = fit.refusals.maxInFlight;
    QStringList sentences;
    const RateSettings &rate = fit.refusals.rate;
    if (fit.refusals.isRatePublished)
        sentences << Tr::tr("It states a quota of %1 requests per %2.")
                         .arg(formatCount(rate.count), formatTime(rate.per));
    else if (rate.isOn())
        sentences << describeRate(rate);
    if (most == kUnlimited) {
        if (sentences.isEmpty() || !model.isSteady())
            sentences << describeLoadModel(fit.load, measured);
    } else if (model.workers < most) {
        sentences << Tr::tr("It works on about %1 at once, queues %2 more, and refuses the rest.")
                         .arg(formatCount(model.workers), formatCount(most - model.workers));
    } else {
        sentences << Tr::tr("It accepts %1 at once, and refuses the rest.").arg(formatCount(most));
        if (model.slowdownAt(most) > 1.2)
            sentences << describeLoadModel(fit.load, measured);
    }
    return sentences.join(u' ');
}

QStringList doubtsAboutFit(const ServerFit &fit)
{
    QStringList doubts;
    if (fit.refusals.isAmbiguous)
        doubts << Tr::tr("The refusals do not show whether the server limits concurrency or rate.");
    if (fit.refusals.isRough)
        doubts << Tr::tr("The refusals grow with the load, but follow that limit only roughly, so "
                         "times may be far off.");
    if (const int load = fit.load.unseenLoad(); load > 0) {
        doubts << Tr::tr("Too little was measured near %1 at once, so the knee may lie elsewhere.")
                      .arg(formatCount(load));
    }
    return doubts;
}

} // namespace qs

#include "load_model_fit.h"

#include <boost/math/tools/minima.hpp>

#include <algorithm>

namespace qs {

namespace {

using Points = std::vector<LoadPoint>;

/// Two times that differ by this share count as the same, however well each is measured.
constexpr double kSameTime = 0.04;

/// A model, and the time that it gives a request on an idle server.
struct ScaledModel
{
    ScaledModel(LoadModel fitted, const Points &points) : model(std::move(fitted))
    {
        double weights = 0;
        double sum = 0;
        for (const LoadPoint &point : points) {
            weights += weightOf(point);
            sum += weightOf(point) * std::log(point.value / model.slowdownAt(point.load));
        }
        idleTime = std::exp(sum / weights);
    }

    static double toleranceOf(const LoadPoint &point)
    {
        return std::hypot(kSameTime, 2.5 * point.error);
    }
    static double weightOf(const LoadPoint &point) { return std::pow(toleranceOf(point), -2); }

    /// The square of its error at that point, which is 1 at the edge of the tolerance.
    double missAt(const LoadPoint &point) const
    {
        const double error = std::log(idleTime * model.slowdownAt(point.load) / point.value);
        return weightOf(point) * error * error;
    }

    double missOver(const Points &points) const
    {
        double miss = 0;
        for (const LoadPoint &point : points)
            miss += missAt(point);
        return miss;
    }

    bool holdsAt(const Points &points) const
    {
        return std::ranges::all_of(points,
                                   [this](const auto &point) { return missAt(point) <= 1; });
    }

    LoadModel model;
    double idleTime = 1;
};

double toThreeDigits(double value)
{
    const double scale = std::pow(10, 2 - std::floor(std::log10(value)));
    return std::round(value * scale) / scale;
}

template <typename ModelOf>
LoadModel bestBetween(double low, double high, const Points &points, ModelOf modelOf)
{
    constexpr int kBits = 12;
    const auto miss = [&](double at) {
        return ScaledModel(modelOf(std::exp(at)), points).missOver(points);
    };
    return modelOf(std::exp(
        boost::math::tools::brent_find_minima(miss, std::log(low), std::log(high), kBits).first));
}

// The miss has a kink at each measured load, so the knee is looked for between each two.
template <typename ModelOf>
LoadModel withBestKnee(const Points &points, ModelOf modelOf)
{
    const auto miss = [&](const LoadModel &model) {
        return ScaledModel(model, points).missOver(points);
    };
    LoadModel best = modelOf(points.front().load);
    for (std::size_t next = 1; next < points.size(); ++next)
        best = std::ranges::min(
            best, bestBetween(points[next - 1].load, points[next].load, points, modelOf), {}, miss);
    const double cores = best.cores.value_or(1);
    const bool isWhole = std::abs(std::round(cores) / cores - 1) < kSameTime / 2;
    best.cores = isWhole ? std::round(cores) : toThreeDigits(cores);
    best.contention = best.contention > 0 ? toThreeDigits(best.contention) : 0;
    return best;
}

LoadModel curveThrough(const Points &points)
{
    LoadModel model;
    for (const LoadPoint &point : points)
        model.curve.push_back(
            {point.load,
             std::clamp(toThreeDigits(point.value / points.front().value), 0.001, kMaxSpeed)});
    return model;
}

LoadModel steadyServer(const Points & /*points*/)
{
    return {};
}

LoadModel sharedCores(const Points &points)
{
    return withBestKnee(points, [](double cores) { return LoadModel{.cores = cores}; });
}

LoadModel contendedCores(const Points &points)
{
    return withBestKnee(points, [&](double cores) {
        return bestBetween(1e-4, 10, points, [&](double contention) {
            return LoadModel{.cores = cores, .contention = contention};
        });
    });
}

using Fitter = LoadModel (*)(const Points &);

/// Each load but the two outermost is predicted from all the others.
double heldOutMiss(Fitter fit, const Points &points)
{
    double miss = 0;
    for (std::ptrdiff_t held = 1; held + 1 < std::ssize(points); ++held) {
        Points rest = points;
        rest.erase(rest.begin() + held);
        miss += ScaledModel(fit(rest), rest).missAt(points[held]);
    }
    return miss;
}

LoadModel modelOf(const Points &points)
{
    // For each load that is held out, about what chance alone adds to a miss.
    const double tie = 0.25 * static_cast<double>(points.size() - 2);
    const double missOfCurve = heldOutMiss(curveThrough, points);
    for (const Fitter named : {steadyServer, sharedCores, contendedCores}) {
        LoadModel model = named(points);
        if (ScaledModel(model, points).holdsAt(points)
            && heldOutMiss(named, points) <= missOfCurve + tie)
            return model;
    }
    return curveThrough(points);
}

/// A load that a few requests met in passing would put their chance into the curve.
Points withoutStrays(Points points)
{
    if (points.size() > 3) {
        const double usual =
            std::max(0.15, 3 * std::ranges::min(points, {}, &LoadPoint::error).error);
        points.erase(std::remove_if(points.begin() + 1, points.end(),
                                    [&](const LoadPoint &point) { return point.error > usual; }),
                     points.end());
    }
    return points;
}

/// Whether they would tell a server that slows from one that does not.
bool showLoad(const Points &points)
{
    return std::ranges::any_of(points, [&](const LoadPoint &high) {
        return std::ranges::any_of(points, [&](const LoadPoint &low) {
            const double span = std::log(high.load / low.load);
            return span > 0.55 && span > 6 * std::hypot(high.error, low.error);
        });
    });
}

} // namespace

int LoadModelFit::unseenLoad() const
{
    for (std::size_t next = 1; next < points.size() && !model.hasQueue(); ++next) {
        const double low = points[next - 1].load;
        const double high = points[next].load;
        if (high >= 3 * low && model.slowdownAt(high) > 1.2 * model.slowdownAt(low))
            return static_cast<int>(std::lround(std::sqrt(low * high)));
    }
    return 0;
}

LoadModelFit fitLoadModel(const TimedRequests &requests, bool hasExactTimes)
{
    const Points points = withoutStrays(requests.timesByLoad());
    // A queue shows in the order of the answers, even at one load.
    if (const std::optional<int> workers =
            hasExactTimes ? requests.workersInOrder() : std::nullopt) {
        const Points works = requests.workByLoad(*workers);
        if (ScaledModel({}, works).holdsAt(works))
            return {true, {*workers}, points};
    }
    return showLoad(points) ? LoadModelFit{true, modelOf(points), points}
                            : LoadModelFit{false, {}, points};
}

} // namespace qs

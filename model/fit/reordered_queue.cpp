#include "reordered_queue.h"

#include "gamma.h"

#include <algorithm>

namespace qs {

namespace {

constexpr std::size_t kReorderedRequests = 72;
/// The weight of a request in a turn that it cannot have had.
constexpr double kImpossible = 1e-9;

/// A weight for each request, by rows, in each turn.
struct TurnWeights
{
    std::size_t size = 0;
    std::vector<double> cells = std::vector<double>(size * size);
};

/// The logarithm of the sum, over all ways to give each request a turn, of the product of the
/// weights. That is the matrix's permanent, here by Bethe's approximation at Sinkhorn's scaling.
double logSumOverOrders(const TurnWeights &weights)
{
    const std::size_t size = weights.size;
    const double *cells = weights.cells.data();
    std::vector<double> factors(2 * size, 1);
    double *rows = factors.data();
    double *columns = rows + size;
    for (int round = 0; round < 25; ++round) {
        for (std::size_t row = 0; row < size; ++row) {
            double sum = 0;
            for (std::size_t column = 0; column < size; ++column)
                sum += cells[row * size + column] * columns[column];
            rows[row] = 1 / sum;
        }
        for (std::size_t column = 0; column < size; ++column) {
            double sum = 0;
            for (std::size_t row = 0; row < size; ++row)
                sum += cells[row * size + column] * rows[row];
            columns[column] = 1 / sum;
        }
    }
    double logSum = 0;
    for (const double factor : factors)
        logSum -= std::log(factor);
    for (std::size_t cell = 0; cell < size * size; ++cell) {
        if (const double rest = 1 - cells[cell] * rows[cell / size] * columns[cell % size];
            rest > 0)
            logSum += rest * std::log(rest);
    }
    return logSum;
}

/// The prior: a turn's weight falls exponentially with its distance from the order of sending.
TurnWeights reorderingPrior(std::size_t size, double reach)
{
    TurnWeights weights{size};
    for (std::size_t row = 0; row < size; ++row) {
        for (std::size_t turn = 0; turn < size; ++turn) {
            const auto distance = static_cast<double>(std::max(row, turn) - std::min(row, turn));
            weights.cells[row * size + turn] = std::exp(-distance / reach) + kImpossible;
        }
    }
    return weights;
}

} // namespace

double logLikelihoodOverOrders(const LoadProfile &profile, int workers)
{
    const std::size_t size = std::min(profile.intervals().size(), kReorderedRequests);
    TurnWeights works{size};
    double meanMs = 1e-6;
    for (std::size_t row = 0; row < size; ++row) {
        const LoadProfile::Interval &interval = profile.intervals()[row];
        for (std::size_t turn = 0; turn < size; ++turn)
            works.cells[row * size + turn] =
                interval.end - std::max(interval.start, profile.workerFreeAt(turn, workers));
        meanMs += profile.workAfterQueue(interval, workers, QueueOrder::ByEnd, 0).value_or(0)
                  / static_cast<double>(size);
    }

    double best = -std::numeric_limits<double>::infinity();
    for (const double reach : {0.15, 1.5, 5.0, 20.0}) {
        const TurnWeights prior = reorderingPrior(size, reach);
        const double ofAnyWork = logSumOverOrders(prior);
        for (const double shape : {1.0, 2.5, 6.0, 15.0, 40.0, 100.0, 400.0}) {
            const double logPeak =
                shape * (std::log(shape) - 1) - logGamma(shape) - std::log(meanMs);
            TurnWeights weights = prior;
            for (std::size_t cell = 0; cell < size * size; ++cell) {
                const double work = works.cells[cell] / meanMs;
                const double density =
                    work > 0 ? std::exp((shape - 1) * std::log(work) - shape * (work - 1)) : 0;
                weights.cells[cell] *= density + kImpossible;
            }
            best = std::max(best, logSumOverOrders(weights) - ofAnyWork
                                      + logPeak * static_cast<double>(size));
        }
    }
    return best;
}

} // namespace qs

#include "statistics.h"

#include <boost/math/distributions/students_t.hpp>

#include <cmath>
#include <numeric>

namespace qs {

namespace {

/// At 97.5%.
double studentT(std::size_t degrees)
{
    // With long doubles, which Valgrind lacks, Boost would throw as the program starts.
    using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
    const boost::math::students_t_distribution<double, InDoubles> spread(
        static_cast<double>(degrees));
    return boost::math::quantile(spread, 0.975);
}

} // namespace

MeanOfRuns meanOfRuns(std::span<const double> values)
{
    const auto count = static_cast<double>(values.size());
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
    double squares = 0;
    for (const double value : values)
        squares += (value - mean) * (value - mean);
    return {mean,
            count < 2 ? 0 : studentT(values.size() - 1) * std::sqrt(squares / (count - 1) / count)};
}

} // namespace qs

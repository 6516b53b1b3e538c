#pragma once

#include "format.h"

#include <optional>

namespace qs {

/// The results of a sweep as plain figures and words, for a table or a plot.
struct SweepTable
{
    struct Axis
    {
        QString title;
        QStringList values;
    };

    struct Measure
    {
        QString title;
        Unit unit = Unit::None;
        std::vector<std::optional<double>> means = {}; ///< One for each point.
        std::vector<double> halfWidths = {};

        QString format(double value) const
        {
            return unit == Unit::None ? formatNumber(value, value < 100 ? 1 : 0)
                                      : formatValue(value, unit);
        }

        /// `8 s ± 0.2 s`
        QString text(std::size_t point) const
        {
            const QString mean =
                means[point] ? format(means[point].value_or(0)) : QStringLiteral("–");
            return halfWidths[point] > 0 ? Tr::tr("%1 ± %2").arg(mean, format(halfWidths[point]))
                                         : mean;
        }
    };

    std::vector<Axis> axes; ///< The second varies fastest.
    std::vector<Measure> measures;
    std::vector<bool> meetsGoals;
    std::optional<std::size_t> chosen; ///< The best point, or else the nearest.
    QString verdict;
};

} // namespace qs

#pragma once

#include "format.h"
#include "settings.h"

#include <QStringList>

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

    struct Point
    {
        bool meetsGoals = true;
        bool losesJobs = false; ///< Significantly more jobs are not ok than at another point.
        bool extrapolated = false;
    };

    struct Fact
    {
        QString label;
        QString value;
    };

    /// The value of each axis.
    QStringList valuesAt(std::size_t point) const;
    /// `4`, or `4 with Full`.
    QString pointName(std::size_t point) const;
    bool hasBest() const { return chosen && points[*chosen].meetsGoals; }
    /// Whether the answer is about a real server, but is assumed, extrapolated or has doubts.
    bool isInDoubt() const;
    /// The answer, its reasons and, for a real server, its basis.
    QString verdict() const;
    /// The headings, then a row for each point. A remark on a point is one more cell.
    QList<QStringList> cells() const;

    QString title; ///< The scenario's.
    std::vector<Fact> settings;
    std::vector<Axis> axes;        ///< The second varies fastest.
    std::vector<Measure> measures; ///< The aim is the first.
    std::vector<Point> points;
    std::optional<std::size_t> chosen; ///< The best point, or else the nearest.
    Basis basis = Basis::None;

    QString question;
    QString headline;
    QString reasons;
    QString basisText;
    QStringList doubts;      ///< Those of the scenario. `basisText` ends with them.
    bool needsBasis = false; ///< The verdict must include `basisText`.
};

} // namespace qs

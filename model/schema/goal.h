#pragma once

#include "format.h"
#include "json.h"

namespace qs {

/// One number of a run's summary, by its path in the JSON: `latency_ms.p95`.
struct Figure
{
    std::string path;
    QString label; ///< In lower case, for the middle of a sentence.
    Unit unit = Unit::None;

    /// Unset where the run has none, such as a latency with no job ok.
    std::optional<double> in(const Json &summary) const;
};

std::optional<Figure> findFigure(const std::string &path);
/// Throws, with the nearest name, if there is none.
Figure requireFigure(const std::string &path);

/// A comparison as it is written: `failed<=0`.
struct Bound
{
    std::string path;
    QString relation;
    double value = 0;

    static Bound parse(const QString &text);
    bool allows(std::optional<double> figure) const;
};

/// A bound on a figure of the summary.
struct Goal : Bound
{
    Figure figure;

    /// `latency_ms.p95<800`, or by the label and with a unit of time: `p95 total time < 0.8 s`.
    static Goal parse(const QString &text);
    bool isMetBy(const Json &summary) const { return allows(figure.in(summary)); }
    /// `run time at most 8 s`
    QString text() const;
    /// `run time is 14 s, and must be at most 8 s`
    QString shortfall(const Json &summary) const;
};

} // namespace qs

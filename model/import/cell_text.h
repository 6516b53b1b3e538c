#pragma once

#include "format.h"

#include <optional>

// Numbers, units and dates as people write them. A single cell can be ambiguous, so each reader
// first learns from the whole table.

namespace qs {

/// Milliseconds or bytes in one `name`, in any letter case: `s`, `min`, `MB`, `KiB`.
std::optional<double> unitSize(const QString &name, Unit unit);

class NumberReader
{
public:
    struct Amount
    {
        double number = 0;
        QString unit;
    };

    /// Tables with semicolons come from places where a point may group thousands.
    explicit NumberReader(bool pointMayGroup) : m_pointMayGroup(pointMayGroup) {}

    void learn(const QString &cell);
    /// Throws if it is no number, or could be two.
    Amount read(const QString &cell) const;

private:
    bool m_pointMayGroup;
    bool m_sawDecimalPoint = false;
    bool m_sawDecimalComma = false;
};

class DateTimeReader
{
public:
    /// Whether the cell is a date or a time of day, rather than a number.
    static bool isDateTime(const QString &cell);

    void learn(const QString &cell);
    /// From 1970, or from midnight where there is no date. Throws if it is none, or could be two.
    Time read(const QString &cell) const;

private:
    bool m_dayFirst = false;
    bool m_monthFirst = false;
    QString m_firstDate;
    bool m_manyDates = false;
};

/// Milliseconds in the unit of a Unix timestamp, which follows from its magnitude. Anything smaller
/// is an offset in milliseconds.
double epochUnit(double number);

std::optional<Time> readIsoDateTime(const QString &text);

} // namespace qs

#include "sweep_table.h"

namespace qs {

QStringList SweepTable::valuesAt(std::size_t point) const
{
    const auto index = static_cast<qsizetype>(point);
    if (axes.size() == 1)
        return {axes[0].values[index]};
    const qsizetype inner = axes[1].values.size();
    return {axes[0].values[index / inner], axes[1].values[index % inner]};
}

QString SweepTable::pointName(std::size_t point) const
{
    return valuesAt(point).join(Tr::tr(" with "));
}

bool SweepTable::isInDoubt() const
{
    return basis == Basis::Assumed || !doubts.isEmpty() || (chosen && points[*chosen].extrapolated);
}

QString SweepTable::verdict() const
{
    QStringList parts{headline, reasons, needsBasis ? basisText : QString()};
    parts.removeAll(QString());
    return parts.join(u' ');
}

QList<QStringList> SweepTable::cells() const
{
    QList<QStringList> rows(1);
    for (const Axis &axis : axes)
        rows[0] << axis.title;
    for (const Measure &measure : measures)
        rows[0] << measure.title;
    for (std::size_t point = 0; point < points.size(); ++point) {
        QStringList &row = rows.emplace_back(valuesAt(point));
        for (const Measure &measure : measures)
            row << measure.text(point);
        QStringList remarks;
        if (!points[point].meetsGoals)
            remarks << Tr::tr("misses a goal");
        if (points[point].losesJobs)
            remarks << Tr::tr("more jobs not ok");
        if (points[point].extrapolated)
            remarks << Tr::tr("extrapolated");
        if (!remarks.isEmpty())
            row << remarks.join(Tr::tr(", "));
    }
    return rows;
}

} // namespace qs

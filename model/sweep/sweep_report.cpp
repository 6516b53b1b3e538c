#include "sweep_report.h"

#include "field_json.h"

namespace qs {
namespace {

SweepTable::Axis axisInWords(const Sweep &sweep, const SweepAxis &axis)
{
    const std::optional<Setting> setting = findSetting(sweep.base(), axis.path);
    SweepTable::Axis words{QString::fromStdString(axis.path), {}};
    for (const Json &value : axis.values)
        words.values << (setting ? setting->field->range.display(
                             readValue(value, setting->field->range))
                                 : quoteJson(value));
    return words;
}

QString pointName(const SweepTable &table, std::size_t point)
{
    const auto index = static_cast<qsizetype>(point);
    if (table.axes.size() == 1)
        return table.axes[0].values[index];
    const qsizetype inner = table.axes[1].values.size();
    return Tr::tr("%1 with %2")
        .arg(table.axes[0].values[index / inner], table.axes[1].values[index % inner]);
}

QString shortfalls(const Sweep &sweep, const SweepPoint &point)
{
    QStringList misses;
    for (const Goal &goal : sweep.goals()) {
        if (!goal.isMetBy(point.mean))
            misses << goal.shortfall(point.mean);
    }
    return misses.join(QLatin1String("; "));
}

double totalMs(const SweepPoint &point)
{
    return point.mean["makespan_ms"].get<double>();
}

/// Why a neighbour of the best point is not the best.
QString against(const Sweep &sweep, const QString &name, const SweepPoint &other,
                const SweepPoint &best)
{
    const QString speed = totalMs(other) > totalMs(best) * 1.02
                              ? Tr::tr("takes %1").arg(formatTime(fromMs(totalMs(other))))
                          : totalMs(other) * 1.02 < totalMs(best) ? Tr::tr("is faster")
                                                                  : Tr::tr("is no faster");
    if (!other.meetsGoals)
        return Tr::tr(" %1 %2, and misses a goal (%3).").arg(name, speed, shortfalls(sweep, other));
    return other.mean["unfinished"] > 0 ? Tr::tr(" %1 leaves jobs unfinished.").arg(name)
                                        : Tr::tr(" %1 %2.").arg(name, speed);
}

QString verdictOf(const Sweep &sweep, const SweepTable &table, std::size_t chosen)
{
    const std::vector<SweepPoint> &points = sweep.points();
    const SweepPoint &point = points[chosen];
    QStringList fields;
    for (const SweepTable::Axis &axis : table.axes)
        fields << axis.title;
    const QString subject = fields.join(Tr::tr(" and "));
    if (!point.meetsGoals) {
        return Tr::tr("No %1 meets the goals. The nearest is %2 (%3).")
            .arg(subject, pointName(table, chosen), shortfalls(sweep, point));
    }
    const double lost = point.mean["failed"].get<double>() + point.mean["rejected"].get<double>();
    QString text = Tr::tr("The best %1 is %2: it takes %3")
                       .arg(subject, pointName(table, chosen), formatTime(fromMs(totalMs(point))));
    text +=
        !sweep.goals().empty() ? Tr::tr(" and meets every goal.")
        : lost > 0
            ? Tr::tr(", though %1 jobs do not succeed; a goal such as failed<=0 would count that.")
                  .arg(formatNumber(lost, 1))
            : QStringLiteral(".");
    const std::size_t stride = table.axes.size() == 2 ? table.axes[1].values.size() : 1;
    for (const std::size_t other : {chosen + stride, chosen - stride}) {
        if (other < points.size())
            text += against(sweep, pointName(table, other), points[other], point);
    }
    return text;
}

} // namespace

SweepTable tabulateSweep(const Sweep &sweep)
{
    SweepTable table;
    for (const SweepAxis &axis : sweep.axes())
        table.axes.push_back(axisInWords(sweep, axis));
    for (const auto &[path, title] : {std::pair("makespan_ms", Tr::tr("Total time")),
                                      {"failed", Tr::tr("Failures")},
                                      {"latency_ms.p95", Tr::tr("Latency p95")},
                                      {"bystander_ms.max", Tr::tr("Bystander delay")},
                                      {"bytes_sent", Tr::tr("Bytes sent")}}) {
        const Figure figure = requireFigure(path);
        SweepTable::Measure &measure =
            table.measures.emplace_back(SweepTable::Measure{title, figure.unit});
        for (const SweepPoint &point : sweep.points()) {
            measure.means.push_back(figure.in(point.mean));
            measure.halfWidths.push_back(figure.in(point.ci95).value_or(0));
        }
    }
    for (const SweepPoint &point : sweep.points())
        table.meetsGoals.push_back(point.meetsGoals);
    if (!sweep.points().empty()) {
        table.chosen = sweep.best().value_or(sweep.nearest());
        table.verdict = verdictOf(sweep, table, *table.chosen);
    }
    return table;
}

Json sweepToJson(const Sweep &sweep)
{
    Json points = Json::array();
    for (const SweepPoint &point : sweep.points())
        points.push_back({{"values", point.values},
                          {"mean", point.mean},
                          {"ci95", point.ci95},
                          {"meets_goals", point.meetsGoals}});
    const std::optional<std::size_t> best = sweep.best();
    Json json{{"points", points}, {"best", best ? sweep.points()[*best].values : Json()}};
    if (!best && !sweep.points().empty())
        json["nearest"] = sweep.points()[sweep.nearest()].values;
    json["verdict"] = tabulateSweep(sweep).verdict.toStdString();
    return json;
}

} // namespace qs

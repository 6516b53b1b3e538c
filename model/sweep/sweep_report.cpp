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
    const QString speed = totalMs(other) > totalMs(best) * Sweep::kAsFast
                              ? Tr::tr("%1 takes %2").arg(name, formatTime(fromMs(totalMs(other))))
                          : totalMs(other) * Sweep::kAsFast < totalMs(best)
                              ? Tr::tr("%1 is faster").arg(name)
                              : Tr::tr("%1 is no faster").arg(name);
    if (!other.meetsGoals)
        return Tr::tr("%1, and misses a goal (%2).").arg(speed, shortfalls(sweep, other));
    return other.mean["unfinished"] > 0 ? Tr::tr("%1 leaves jobs unfinished.").arg(name)
                                        : Tr::tr("%1.").arg(speed);
}

/// What the best point's short time hides, unless a goal has had its say on that.
QStringList caveats(const Sweep &sweep, const SweepPoint &best)
{
    QStringList sentences;
    for (const auto &[figure, form] :
         {std::pair("failed",
                    Tr::tr("But jobs fail (%1 a run); the goal failed<=0 would count that.")),
          {"rejected",
           Tr::tr(
               "But jobs are turned away (%1 a run); the goal rejected<=0 would count that.")}}) {
        if (sweep.goals().empty() && best.mean[figure] > 0)
            sentences << form.arg(formatNumber(best.mean[figure].get<double>(), 2));
    }
    if (best.mean["unfinished"] > 0)
        sentences << Tr::tr("But some jobs never end (%1 a run).")
                         .arg(formatNumber(best.mean["unfinished"].get<double>(), 2));
    return sentences;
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
    const QString form = sweep.goals().empty()
                             ? Tr::tr("The best %1 is %2: it takes %3.")
                             : Tr::tr("The best %1 is %2: it takes %3 and meets every goal.");
    QStringList sentences{
        form.arg(subject, pointName(table, chosen), formatTime(fromMs(totalMs(point))))};
    sentences << caveats(sweep, point);
    const std::size_t stride = table.axes.size() == 2 ? table.axes[1].values.size() : 1;
    for (const std::size_t other : {chosen + stride, chosen - stride}) {
        if (other < points.size())
            sentences << against(sweep, pointName(table, other), points[other], point);
    }
    return sentences.join(u' ');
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

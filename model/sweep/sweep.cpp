#include "sweep.h"

#include "field_json.h"
#include "fields.h"
#include "scenario_reader.h"
#include "scenario_writer.h"
#include "simulator.h"
#include "statistics.h"
#include "summary_json.h"
#include "summary_text.h"
#include "task.h"

#include <QRegularExpression>
#include <QScopeGuard>

namespace qs {
namespace {

Json figuresOf(const Summary &summary)
{
    Json json = summaryToJson(summary);
    json.erase("ended_by");
    json.erase("servers");
    return json;
}

/// Over the runs that have the figure; but a status that a run never met counts as 0.
void average(const std::vector<Summary> &runs, SweepPoint &point)
{
    nlohmann::ordered_map<std::string, std::vector<double>> figures;
    for (const Summary &run : runs) {
        const auto jobs = [](std::int64_t count) { return static_cast<double>(count); };
        point.badEnds.push_back(
            {jobs(run.failed), jobs(run.rejected), jobs(run.cancelled), jobs(run.unfinished())});
        point.mostInFlight = std::max(point.mostInFlight, run.end.totals.peakInFlight);
        const Json flat = figuresOf(run).flatten();
        for (auto leaf = flat.begin(); leaf != flat.end(); ++leaf) {
            if (leaf->is_number())
                figures[leaf.key()].push_back(leaf->get<double>());
        }
    }
    point.mean = figuresOf(runs.front());
    point.ci95 = point.mean;
    for (auto &[path, values] : figures) {
        if (path.starts_with("/statuses/"))
            values.resize(runs.size());
        const auto [mean, half] = meanOfRuns(values);
        // Through the parent, since a pointer would take "200" for an index.
        const Json::json_pointer pointer(path);
        point.mean[pointer.parent_pointer()][pointer.back()] =
            jsonNumber(std::round(mean * 1e6) / 1e6);
        point.ci95[pointer.parent_pointer()][pointer.back()] =
            jsonNumber(std::round(half * 1e6) / 1e6);
    }
}

void appendValues(std::vector<Json> &values, const QString &word)
{
    static const QRegularExpression range(
        QStringLiteral(R"(^(-?\d+(?:\.\d+)?)\s*\.\.\s*(-?\d+(?:\.\d+)?)(?::(\d*\.?\d+))?$)"));
    const QRegularExpressionMatch match = range.match(word);
    if (!match.hasMatch()) {
        const std::string text = word.toStdString();
        values.push_back(Json::accept(text) ? parseJson(text) : Json(text));
        return;
    }
    const double first = match.captured(1).toDouble();
    const double step = match.hasCaptured(3) ? match.captured(3).toDouble() : 1;
    const double steps = std::floor((match.captured(2).toDouble() - first) / step + 1e-9);
    if (step <= 0 || !(steps >= 0))
        throw InputError(Tr::tr("the range %1 must go up, in steps above 0").arg(word));
    if (steps + static_cast<double>(values.size()) >= Sweep::kMaxPoints)
        throw InputError(
            Tr::tr("a sweep has at most %1 points").arg(formatCount(Sweep::kMaxPoints)));
    for (int index = 0; index <= steps; ++index)
        values.push_back(jsonNumber(std::round((first + index * step) * 1e9) / 1e9));
}

/// Takes values as the plots show them: `300 kB`, and `whole` for a field's `null`.
void readShownValues(SweepAxis &axis, const FieldRange &range)
{
    for (Json &value : axis.values) {
        if (!value.is_string() || range.isProse() || !range.choices.empty())
            continue;
        const QString text = QString::fromStdString(value.get<std::string>());
        if (const auto bytes = parseBytes(text); bytes && range.unit == Unit::Bytes)
            value = jsonNumber(*bytes);
        else if (!text.isEmpty() && text.compare(range.nullMeans, Qt::CaseInsensitive) == 0)
            value = nullptr;
    }
}

} // namespace

SweepAxis SweepAxis::parse(const QString &text)
{
    SweepAxis axis{text.section(u'=', 0, 0).trimmed().toStdString(), {}};
    for (const QString &word : text.section(u'=', 1).split(u',')) {
        if (!word.trimmed().isEmpty())
            appendValues(axis.values, word.trimmed());
    }
    if (axis.path.empty() || axis.values.empty())
        throw InputError(Tr::tr(
            "write a field and its values, such as client.limit=1..32 or client.limit=2,4,8"));
    return axis;
}

Sweep::Sweep(Scenario base, std::vector<SweepAxis> axes, int runs, std::vector<Goal> goals, Aim aim)
    : m_base(asItRuns(std::move(base))), m_axes(std::move(axes)), m_runs(runs),
      m_goals(std::move(goals)), m_aim(std::move(aim))
{
    if (m_axes.empty() || m_axes.size() > 2
        || (m_axes.size() == 2 && m_axes[0].path == m_axes[1].path))
        throw InputError(Tr::tr("vary one field, or two different ones"));
    if (runs < 1 || pointCount() > kMaxPoints
        || static_cast<std::int64_t>(pointCount()) * runs > kMaxRuns) {
        throw InputError(Tr::tr("a sweep has at most %1 points, and from 1 to %2 runs in all")
                             .arg(formatCount(kMaxPoints), formatCount(kMaxRuns)));
    }
    for (SweepAxis &axis : m_axes) {
        if (const std::optional<Setting> setting = findSetting(m_base, axis.path))
            readShownValues(axis, setting->field->range);
        if (m_base.program && sections::kClient.contains(axis.path)
            && axis.path != fields::kLimit->path) {
            throw InputError(
                QString::fromStdString(axis.path),
                Tr::tr("the program takes the place of the client, and is told only its limit"));
        }
    }
    Scenario trial = m_base;
    for (std::size_t point = 0; point < pointCount(); ++point)
        moveTo(trial, point);
}

std::size_t Sweep::pointCount() const
{
    return m_axes[0].values.size() * (m_axes.size() == 2 ? m_axes[1].values.size() : 1);
}

Json Sweep::valuesAt(std::size_t point) const
{
    const std::size_t inner = pointCount() / m_axes[0].values.size();
    Json values{{m_axes[0].path, m_axes[0].values[point / inner]}};
    if (m_axes.size() == 2)
        values[m_axes[1].path] = m_axes[1].values[point % inner];
    return values;
}

// Not through JSON where that can be avoided, since an import may hold a million groups.
void Sweep::moveTo(Scenario &scenario, std::size_t point) const
{
    scenario.seed = m_base.seed;
    const Json values = valuesAt(point);
    const bool allAreFields = std::ranges::all_of(
        m_axes, [&](const SweepAxis &axis) { return findSetting(m_base, axis.path).has_value(); });
    if (!allAreFields) {
        // A part of a distribution, or a mistake that the reader will name. From the base, so that
        // a point never depends on the one before it.
        const bool variesJobs = std::ranges::any_of(
            m_axes, [](const SweepAxis &axis) { return sections::kJobs.contains(axis.path); });
        Scenario small = m_base;
        if (!variesJobs) {
            // Commands name jobs, so there must be as many.
            small.jobs = {};
            small.jobs.append({.count = static_cast<int>(m_base.jobs.jobCount())});
        }
        Json json = scenarioToJson(small);
        for (const SweepAxis &axis : m_axes)
            applyOverride(json, axis.path, values[axis.path]);
        scenario = readScenario(json);
        scenario.program = m_base.program;
        if (!variesJobs)
            scenario.jobs = m_base.jobs;
        return;
    }
    for (const SweepAxis &axis : m_axes) {
        const Setting setting = requireSetting(scenario, axis.path);
        within(QString::fromStdString(axis.path),
               [&] { setting.set(scenario, readValue(values[axis.path], setting.field->range)); });
    }
    checkScenario(scenario);
}

Scenario Sweep::scenarioAt(std::size_t point) const
{
    Scenario scenario = m_base;
    moveTo(scenario, point);
    return scenario;
}

bool Sweep::holdsFor(Scenario scenario) const
{
    for (const SweepAxis &axis : m_axes) {
        const std::optional<Setting> setting = findSetting(m_base, axis.path);
        if (setting && findSetting(scenario, axis.path))
            setting->set(scenario, setting->get(m_base));
    }
    scenario = asItRuns(std::move(scenario));
    scenario.name = m_base.name;
    scenario.description = m_base.description;
    return scenario == m_base;
}

void Sweep::run(int threads, const Progress &progress)
{
    const auto runs = static_cast<std::size_t>(m_runs);
    const std::size_t total = pointCount() * runs;
    std::vector<std::vector<Summary>> summaries(pointCount(), std::vector<Summary>(runs));
    std::vector<std::atomic<std::size_t>> finished(pointCount());
    std::vector<SweepPoint> points(pointCount());
    std::atomic<std::size_t> next{0};
    std::atomic<bool> stop{false};

    const auto simulateTasks = [&] {
        Simulator simulator;
        Scenario atPoint = m_base;
        std::optional<std::size_t> movedTo;
        for (std::size_t task = next++; task < total && !stop; task = next++) {
            const std::size_t point = task / runs;
            if (std::exchange(movedTo, point) != point)
                moveTo(atPoint, point);
            Scenario scenario = atPoint;
            scenario.seed += task % runs;
            Roster roster(scenario);
            Tally tally(roster);
            const RunEnd end =
                simulator.run(scenario, {&tally}, {kMaxEvents, [&stop] { return stop.load(); }},
                              [&](const auto &changed) { roster = Roster(*changed); });
            if (end.hitBound())
                throw InputError(boundText(end, scenario));
            if (stop)
                return;
            summaries[point][task % runs] = tally.summary(end);
            if (++finished[point] == runs)
                average(summaries[point], points[point]);
        }
    };
    const auto work = [&] {
        auto stopOthers = qScopeGuard([&stop] { stop = true; });
        simulateTasks();
        stopOthers.dismiss();
    };
    runOnThreads(threads, work, [&] {
        const auto begun = static_cast<double>(std::min(next.load(), total));
        if (progress && !progress(begun / static_cast<double>(total)))
            stop = true;
    });

    m_points.clear();
    const int mostMeasured = measured().mostAtOnce;
    for (std::size_t index = 0; index < points.size() && finished[index] == runs; ++index) {
        SweepPoint &point = m_points.emplace_back(std::move(points[index]));
        point.values = valuesAt(index);
        point.extrapolated = mostMeasured > 0 && point.mostInFlight > mostMeasured;
        point.meetsGoals = std::ranges::all_of(
            m_goals, [&](const Goal &goal) { return goal.isMetBy(point.mean); });
    }
}

} // namespace qs

#include "sweep_report.h"

#include "field_json.h"
#include "fields.h"
#include "statistics.h"
#include "sweep_verdict.h"

namespace qs {

namespace {

SweepTable::Axis axisInWords(const Sweep &sweep, const SweepAxis &axis, FieldNames names)
{
    const std::optional<Setting> setting = findSetting(sweep.base(), axis.path);
    SweepTable::Axis words{setting && names == FieldNames::Labels
                               ? fullLabelOf(*setting)
                               : QString::fromStdString(axis.path),
                           {}};
    for (const Json &value : axis.values)
        words.values << (setting ? setting->field->range.display(
                             readValue(value, setting->field->range))
                                 : quoteJson(value));
    return words;
}

SweepTable::Measure measureOf(const Sweep &sweep, const Figure &figure, const QString &title)
{
    SweepTable::Measure measure{title, figure.unit};
    for (const SweepPoint &point : sweep.points()) {
        measure.means.push_back(figure.in(point.mean));
        measure.halfWidths.push_back(figure.in(point.ci95).value_or(0));
    }
    return measure;
}

SweepTable::Measure jobsNotOk(const Sweep &sweep)
{
    SweepTable::Measure measure{Tr::tr("Unsuccessful jobs")};
    for (const SweepPoint &point : sweep.points()) {
        std::vector<double> jobs;
        for (const BadEnds &run : point.badEnds)
            jobs.push_back(std::accumulate(run.begin(), run.end(), 0.0));
        const MeanOfRuns figure = meanOfRuns(jobs);
        measure.means.emplace_back(figure.mean);
        measure.halfWidths.push_back(figure.halfWidth);
    }
    return measure;
}

std::vector<SweepTable::Measure> measuresOf(const Sweep &sweep)
{
    std::vector<SweepTable::Measure> measures;
    const Figure &aim = sweep.aim().figure;
    bool showsAim = false;
    for (const auto &[path, title] : {std::pair("makespan_ms", Tr::tr("Run time")),
                                      {"latency_ms.p95", Tr::tr("p95 total time")},
                                      {"bystander_ms.max", Tr::tr("Bystander delay")},
                                      {"bytes_sent", Tr::tr("Bytes sent")}}) {
        const bool isAim = aim.path == path;
        showsAim = showsAim || isAim;
        const SweepTable::Measure measure = measureOf(sweep, requireFigure(path), title);
        const auto isFilled = [](std::optional<double> mean) { return mean.value_or(0) != 0; };
        if (isAim || measures.empty() || std::ranges::any_of(measure.means, isFilled))
            measures.insert(isAim ? measures.begin() : measures.end(), measure);
    }
    measures.insert(measures.begin() + 1, jobsNotOk(sweep));
    if (!showsAim)
        measures.insert(measures.begin(),
                        measureOf(sweep, aim, aim.label.left(1).toUpper() + aim.label.mid(1)));
    return measures;
}

/// What the scenario sets and the sweep does not vary.
std::vector<SweepTable::Fact> settingsInWords(const Sweep &sweep)
{
    const Scenario &base = sweep.base();
    std::vector<SweepTable::Fact> facts{{Tr::tr("Jobs"), formatCount(base.jobCount())}};
    if (base.program)
        facts.push_back({Tr::tr("Program"), printable(QString::fromStdString(base.program->name))});
    Scenario defaults;
    defaults.jobs.append({});
    for (const Setting &setting : settingsOf(base.jobs.size() == 1 ? 1 : 0)) {
        const FieldValue value = setting.get(base);
        if (value != setting.get(defaults) && !setting.field->range.isProse()
            && setting.field != &*fields::kGroupCount && !sections::kMeasured.contains(setting.path)
            && std::ranges::count(sweep.axes(), setting.path, &SweepAxis::path) == 0)
            facts.push_back({fullLabelOf(setting), setting.field->range.display(value)});
    }
    if (!base.commands.empty())
        facts.push_back({Tr::tr("Timed commands"), formatCount(std::ssize(base.commands))});
    facts.push_back({Tr::tr("Runs for each point"), formatCount(sweep.runs())});
    return facts;
}

const char *basisName(Basis basis)
{
    return basis == Basis::Fitted ? "fitted" : basis == Basis::Assumed ? "assumed" : "scenario";
}

} // namespace

SweepTable tabulateSweep(const Sweep &sweep, FieldNames names)
{
    const Ranking ranking(sweep);
    SweepTable table;
    table.title = printable(QString::fromStdString(sweep.base().name));
    table.basis = sweep.measured().basis;
    table.settings = settingsInWords(sweep);
    table.measures = measuresOf(sweep);
    QStringList fields;
    for (const SweepAxis &axis : sweep.axes()) {
        const QString title = table.axes.emplace_back(axisInWords(sweep, axis, names)).title;
        fields << (names == FieldNames::Labels ? Tr::tr("“%1”").arg(title) : title);
    }
    for (const SweepPoint &point : sweep.points())
        table.points.push_back(
            {point.meetsGoals, ranking.losesJobs(table.points.size()), point.extrapolated});
    if (!sweep.points().empty())
        table.chosen = ranking.best().value_or(ranking.nearest());
    const QString subject = fields.join(Tr::tr(" and "));
    addVerdict(table, names == FieldNames::Labels ? Tr::tr("choice for %1").arg(subject) : subject,
               sweep, ranking);
    return table;
}

Json sweepToJson(const Sweep &sweep)
{
    Json points = Json::array();
    for (const SweepPoint &point : sweep.points())
        points.push_back({{"values", point.values},
                          {"mean", point.mean},
                          {"ci95", point.ci95},
                          {"meets_goals", point.meetsGoals},
                          {"extrapolated", point.extrapolated}});
    const SweepTable table = tabulateSweep(sweep);
    Json json{{"points", points}, {"best", nullptr}};
    if (table.chosen)
        json[table.hasBest() ? "best" : "nearest"] = sweep.points()[*table.chosen].values;
    json["basis"] = basisName(table.basis);
    json["doubts"] = jsonTexts(table.doubts);
    json["verdict"] = table.verdict().toStdString();
    return json;
}

} // namespace qs

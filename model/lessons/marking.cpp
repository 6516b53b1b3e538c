#include "marking.h"

#include "facts.h"
#include "fields.h"
#include "simulate.h"
#include "summary_json.h"

namespace qs {
namespace {

QStringList lockedChanges(const Exercise &exercise, const Scenario &answer)
{
    const Scenario &start = exercise.start;
    if (answer.stop != start.stop && !exercise.student.isEmpty())
        return {Tr::tr("this file does not have the numbers of %1; if it was handed out under "
                       "another name, mark it with --student")
                    .arg(exercise.student)};
    if (answer.stop > Scenario().stop && answer.stop != kNever && start.stop == Scenario().stop)
        return {Tr::tr(
            "stop_ms is locked; if this has a student's own numbers, check it under their name")};
    if (answer.jobs.size() != start.jobs.size())
        return {Tr::tr("jobs is locked: keep its groups as they were")};

    QStringList changes;
    for (const Setting &setting : settingsOf(start.jobs.size())) {
        const bool free =
            setting.path == fields::kName->path || setting.path == fields::kDescription->path
            || std::ranges::count(exercise.controls, setting.path, &Setting::path) > 0;
        if (!free && setting.get(answer) != setting.get(start)) {
            if (start.hidesServer && setting.path.starts_with("server"))
                return {Tr::tr("the server is locked: start again from a fresh copy of the file")};
            changes << Tr::tr("%1 is locked: put it back to %2")
                           .arg(QString::fromStdString(setting.path),
                                setting.field->range.display(setting.get(start)));
        }
    }
    if (answer.commands != start.commands)
        changes << Tr::tr(
            "commands is locked: set the fields themselves, from the start of the run");
    if (answer.serverDifferences != start.serverDifferences)
        changes << Tr::tr("servers is locked: keep each server as it was");
    return changes;
}

// A fault can be outweighed by other settings, but the exercise is there to have it removed.
bool refusesFaults(const Exercise &exercise)
{
    return std::ranges::count(exercise.controls, fields::kFault->path, &Setting::path) > 0
           && (!exercise.solution || exercise.solution->client.fault == Fault::None);
}

QString nameOfGoal(const Exercise &exercise, const Goal &goal)
{
    const bool isOnlyOne = std::ranges::count(exercise.goals, goal.path, &Goal::path) == 1;
    return QLatin1String("met_") + QString::fromStdString(goal.path)
           + (isOnlyOne ? QString() : goal.relation);
}

} // namespace

QStringList Marking::shortfalls() const
{
    QStringList all;
    for (const Result &result : results) {
        if (!result.shortfall.isEmpty())
            all << result.shortfall;
    }
    return all;
}

Marking markAnswer(const Exercise &exercise, const Scenario &answer)
{
    Marking marking;
    marking.results.push_back({QStringLiteral("only_controls"),
                               lockedChanges(exercise, answer).join(QLatin1String("; "))});
    if (!marking.passed())
        return marking;
    if (refusesFaults(exercise)) {
        marking.results.push_back(
            {QStringLiteral("no_fault"),
             answer.client.fault == Fault::None
                 ? QString()
                 : Tr::tr("the limiter still has a fault; other settings can only hide it")});
    }

    Scenario trial = answer;
    const Roster roster(trial);
    std::vector<Json> summaries;
    for (int seed = 0; seed < kSeedsPerCheck; ++seed, ++trial.seed) {
        Tally tally(roster);
        const RunEnd end = simulate(trial, {&tally}, {Facts::kMaxLessonEvents});
        if (end.hitBound()) {
            marking.results.push_back({{},
                                       Tr::tr("the run does not end within %1 events")
                                           .arg(formatCount(Facts::kMaxLessonEvents))});
            return marking;
        }
        summaries.push_back(summaryToJson(tally.summary(end)));
    }

    for (const Goal &goal : exercise.goals) {
        const auto misses = [&](const Json &summary) { return !goal.isMetBy(summary); };
        const auto first = std::ranges::find_if(summaries, misses);
        QString shortfall = first == summaries.end() ? QString() : goal.shortfall(*first);
        // The first seed is the run on the stage; a miss in another one needs explaining.
        if (first != summaries.end() && first != summaries.begin()) {
            shortfall = Tr::tr("%1 (the run on the stage meets this goal, but %2 of %3 runs with "
                               "other seeds do not)")
                            .arg(shortfall)
                            .arg(std::ranges::count_if(summaries, misses))
                            .arg(kSeedsPerCheck - 1);
        }
        marking.results.push_back({nameOfGoal(exercise, goal), shortfall});
    }
    return marking;
}

std::optional<Marking> markingOf(const ProgramVerdict &verdict)
{
    if (verdict.result == ProgramVerdict::Result::Stopped)
        return std::nullopt;
    QString mistake = verdict.mistake ? mistakeText(*verdict.mistake) + u' ' : QString();
    if (verdict.result == ProgramVerdict::Result::NoVerdict)
        return Marking{{{{}, mistake + verdict.obstacle}}};
    Marking marking;
    for (const Check &check : verdict.checks) {
        const QString name = QLatin1String(check.name);
        if (check.wasTested)
            marking.results.push_back(
                {name, check.passed ? QString()
                                    : std::exchange(mistake, {}) + name + u' ' + check.detail});
    }
    return marking;
}

} // namespace qs

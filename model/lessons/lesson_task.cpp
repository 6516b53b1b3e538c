#include "lesson_task.h"

#include "fields.h"
#include "lesson_file.h"
#include "verdict.h"

#include <QRegularExpression>

#include <mutex>

namespace qs {
namespace {

constexpr int kMinJobsOfExercise = 12;

/// The figures of the task are those of the scene, so that the two cannot disagree.
GradedTask readCheck(const LessonNode &node, const Scenario &scene)
{
    constexpr int kMaxFigure = 30;
    const std::vector<Choice> kinds{{"limit"}, {"read_ahead"}, {"rate"},    {"retries"},
                                    {"pool"},  {"caller"},     {"outcome"}, {"order"}};
    const auto kind = node.read<std::string>({.type = FieldType::Choice, .choices = kinds});
    const auto figure = [&](FieldHandle<Scenario, int> field, int least) {
        const int value = field.unwrap(field->get(scene));
        if (value < least || value > kMaxFigure)
            throw InputError(node.place,
                             Tr::tr("this check needs %1 in the page's scenario, from %2 to %3")
                                 .arg(field->pathText())
                                 .arg(least)
                                 .arg(kMaxFigure));
        return value;
    };
    GradedTask task{.ordered = kind == "order"};
    if (!task.ordered)
        task.demand =
            static_cast<Demand>(std::ranges::find(kinds, kind, &Choice::name) - kinds.begin());
    if (task.demand == Demand::Caller) {
        task.limit = task.jobs = kMinJobsOfExercise;
        return task;
    }
    if (task.demand == Demand::Outcome)
        return task;
    if (task.demand == Demand::Retries) {
        task.limit = task.jobs = kMaxFigure;
        task.retries = figure(fields::kRetries, 3);
        return task;
    }
    task.limit = figure(fields::kLimit, 1);
    task.jobs = std::max(kMinJobsOfExercise, 4 * task.limit);
    if (task.demand == Demand::Rate) {
        task.rate = {figure(fields::kServerRateCount, 1), scene.server.rate.per};
        task.jobs = std::max(task.jobs, 3 * task.rate.count + 1);
    }
    return task;
}

std::set<LimiterPolicy> readForbidden(const LessonNode &page, Demand demand)
{
    std::set<LimiterPolicy> forbidden;
    if (!page.has("forbid"))
        forbidden = {LimiterPolicy::Retries, LimiterPolicy::Stopping};
    std::vector<Choice> names;
    names.reserve(kPolicyNames.size());
    for (const char *name : kPolicyNames)
        names.push_back({name});
    for (const LessonNode &entry : page.optionalList("forbid")) {
        const auto name = entry.read<std::string>({.type = FieldType::Choice, .choices = names});
        forbidden.insert(static_cast<LimiterPolicy>(std::ranges::find(names, name, &Choice::name)
                                                    - names.begin()));
    }
    if (demand == Demand::Retries || demand == Demand::Outcome)
        forbidden.erase(LimiterPolicy::Retries);
    return forbidden;
}

void readOutcome(const LessonNode &page, Scenario scene, GradedTask &task)
{
    constexpr int kMaxJobsOfOutcome = 1000;
    constexpr int kSeedsOfOutcome = 20;
    const auto isPlain = [](const JobGroup &group) { return !group.bypass; };
    const auto addsJobs = [](const Command &command) { return command.as<AddJobs>() != nullptr; };
    if (scene.jobCount() < 1 || scene.jobCount() > kMaxJobsOfOutcome || scene.isFleet()
        || !std::all_of(scene.jobs.begin(), scene.jobs.end(), isPlain)
        || std::ranges::any_of(scene.commands, addsJobs)) {
        throw InputError(page["check"].place,
                         Tr::tr("this check needs one client, one server and 1 to %1 jobs, with no "
                                "bystanders and none that a command adds")
                             .arg(formatCount(kMaxJobsOfOutcome)));
    }
    task.limit = task.jobs = static_cast<int>(scene.jobCount());
    task.deadline = fromMs(page["within_ms"].read<double>(momentRange()));
    task.mostRuns = kSeedsOfOutcome;
    // Long enough to tell a program that is slow from one that never ends.
    scene.stop = std::min(scene.stop, 10 * task.deadline);
    task.scene = std::move(scene);
}

/// A verdict keeps the names of its checks, and may outlive its lesson.
const char *internedRuleName(const std::string &name)
{
    static std::mutex mutex;
    static std::set<std::string> names;
    const std::scoped_lock lock(mutex);
    return names.insert(name).first->c_str();
}

void readCaller(const LessonNode &page, GradedTask &task)
{
    const LessonNode caller = page["caller"];
    caller.allow({"javascript", "python"});
    for (const LessonLanguage &language : kLessonLanguages) {
        if (page["start"].has(language.key))
            task.callers[language.language] = caller[language.key].lines().toStdString() + '\n';
    }
    constexpr std::size_t kMaxRules = 10;
    const LessonNode rules = page["rules"];
    if (!rules.json.is_object() || rules.json.empty() || rules.json.size() > kMaxRules) {
        throw InputError(
            rules.place,
            Tr::tr(R"(must name 1 to %1 rules, such as {"in_turn": "One waits for the other"})")
                .arg(kMaxRules));
    }
    const std::vector<Rule> builtIn = rulesOf(task);
    for (const auto &entry : rules.json.items()) {
        static const QRegularExpression word(QStringLiteral("\\A[a-z_]{1,30}\\z"));
        const LessonNode rule = rules[entry.key().c_str()];
        if (!word.match(QString::fromStdString(entry.key())).hasMatch()
            || std::ranges::count(builtIn, entry.key(), &Rule::name) > 0) {
            throw InputError(rule.place, Tr::tr("a rule's name must be up to 30 small letters and "
                                                "underscores, and not that of another check"));
        }
        task.callerRules.push_back({internedRuleName(entry.key()), printable(rule.text())});
    }
}

} // namespace

GradedTask readGradedTask(const LessonNode &page, const Scenario &scene)
{
    GradedTask task = readCheck(page["check"], scene);
    task.forbidden = readForbidden(page, task.demand);
    const bool hasLimit = task.demand != Demand::Retries && task.demand != Demand::Caller
                          && task.demand != Demand::Outcome;
    for (const auto &[key, applies] : {std::pair("vary_limit", hasLimit),
                                       {"idle_ms", hasLimit && task.demand != Demand::Rate},
                                       {"within_ms", task.demand == Demand::Outcome}}) {
        if (page.has(key) && !applies)
            throw InputError(page[key].place, Tr::tr("does not go with this page's check"));
    }
    task.variesLimit = page.flag("vary_limit", false);
    if (page.has("idle_ms"))
        task.idleAllowance = fromMs(page["idle_ms"].read<double>(momentRange()));
    if (task.demand == Demand::Outcome)
        readOutcome(page, scene, task);
    if (page.has("caller") || page.has("rules") || task.demand == Demand::Caller)
        readCaller(page, task);
    return task;
}

} // namespace qs

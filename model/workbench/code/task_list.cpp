#include "task_list.h"

#include "format.h"
#include "names.h"

namespace qs {
namespace {

QString shownText(const std::string &text)
{
    return printable(QString::fromStdString(text));
}

QString stateText(const StepLog::Task &task, const Roster &roster, bool areMany)
{
    QString words;
    switch (task.state) {
    case TaskState::Ready:
        words = areMany ? Tr::tr("are ready") : Tr::tr("is ready");
        break;
    case TaskState::Running:
        words = Tr::tr("runs");
        break;
    case TaskState::Waiting:
        words = areMany ? Tr::tr("wait")
                : task.job == JobId::None || number(task.job) > roster.size()
                    ? Tr::tr("waits")
                    : Tr::tr("waits for %1").arg(jobLabel(roster, task.job));
        break;
    case TaskState::Ended:
        return Tr::tr("has ended");
    }
    return task.line > 0 ? Tr::tr("%1 at line %2").arg(words, QString::number(task.line)) : words;
}

QString sourceLine(const Scenario &scenario, int line)
{
    return printable(QString::fromStdString(scenario.program.value().sourceWithCaller())
                         .section(u'\n', line - 1, line - 1)
                         .trimmed());
}

/// Takes the offers that are about the task out of `offers`.
std::vector<SchedulerChoice> offersFor(const StepLog::Task &task,
                                       std::vector<SchedulerChoice> &offers)
{
    const auto own =
        std::stable_partition(offers.begin(), offers.end(), [&](const SchedulerChoice &offer) {
            return offer.kind == SchedulerChoice::Kind::Thread
                       ? offer.thread != task.thread
                       : offer.job == JobId::None || offer.job != task.job;
        });
    std::vector<SchedulerChoice> taken(own, offers.end());
    offers.erase(own, offers.end());
    return taken;
}

void addRowsOfOffers(std::vector<TaskRow> &rows, const std::vector<SchedulerChoice> &offers,
                     const ViewState &view)
{
    for (const SchedulerChoice &offer : offers) {
        if (offer.kind == SchedulerChoice::Kind::Timer)
            rows.push_back(
                {Tr::tr("the next timer or sleep"),
                 Tr::tr("is due in %1").arg(formatTime(offer.at - view.playhead().time()))});
        else if (offer.kind == SchedulerChoice::Kind::Error)
            rows.push_back({jobLabel(view.trace().roster(), offer.job), Tr::tr("is in flight")});
        if (offer.kind != SchedulerChoice::Kind::Thread)
            rows.back().offers.push_back(offer);
    }
}

/// `worker #2`
QString taskName(const StepLog::Task &task)
{
    return task.ordinal > 0
               ? Tr::tr("%1 #%2").arg(shownText(task.name), QString::number(task.ordinal))
               : shownText(task.name);
}

} // namespace

std::vector<TaskRow> taskRows(const ViewState &view, std::vector<SchedulerChoice> offers)
{
    constexpr int kMaxAlike = 3;
    const Trace &trace = view.trace();
    const StepLog &log = trace.program().steps();
    const std::optional<std::size_t> step = view.programStep();
    const std::vector<StepLog::Task> tasks =
        step ? log.tasksAfter(*step) : std::vector<StepLog::Task>();
    const auto hasJustRun = [&](const StepLog::Task &task) {
        return task.index == log.steps()[step.value()].task;
    };
    const auto standsAlone = [&](const StepLog::Task &task) {
        return task.job != JobId::None || task.thread > 0 || hasJustRun(task);
    };
    const auto keyOf = [](const StepLog::Task &task) {
        return std::tuple(task.name, task.state, task.line);
    };
    std::map<std::tuple<std::string, TaskState, int>, int> alike;
    for (const StepLog::Task &task : tasks)
        alike[keyOf(task)] += int{!standsAlone(task)};

    const bool isByHand = !offers.empty();
    const bool hasThreads =
        std::ranges::any_of(tasks, [](const StepLog::Task &task) { return task.thread > 1; });
    std::vector<TaskRow> rows;
    std::vector<TaskRow> rest;
    for (const StepLog::Task &task : tasks) {
        const int count = standsAlone(task) ? 1 : alike[keyOf(task)];
        const bool areMany = count > kMaxAlike;
        if (count == 0)
            continue;
        if (areMany)
            alike[keyOf(task)] = 0;
        TaskRow row{areMany ? Tr::tr("%1 × %2").arg(formatCount(count), shownText(task.name))
                            : taskName(task),
                    stateText(task, trace.roster(), areMany),
                    areMany ? QString() : shownText(task.own),
                    task.state,
                    hasJustRun(task),
                    task.line,
                    offersFor(task, offers)};
        if (isByHand && task.state == TaskState::Ready && task.line > 0) {
            const QString next = sourceLine(trace.scenario(), task.line);
            row.detail = row.detail.isEmpty() ? next : Tr::tr("%1\n%2").arg(next, row.detail);
        }
        // The user's threads keep their places, so that one can be chosen again and again.
        const bool comesFirst = isByHand
                                    ? task.thread > 1 || (task.thread == 0 && !row.offers.empty())
                                    : row.hasJustRun || task.state == TaskState::Ready;
        (comesFirst ? rows : rest).push_back(std::move(row));
    }
    if (!isByHand)
        std::ranges::stable_sort(rows, std::greater(), &TaskRow::hasJustRun);
    addRowsOfOffers(rows, offers, view);
    // Replies come and go, and would move the timer's button from under the pointer.
    if (!hasThreads && !offers.empty() && offers.back().kind == SchedulerChoice::Kind::Timer)
        std::rotate(rows.begin(), rows.end() - 1, rows.end());
    std::stable_partition(rest.begin(), rest.end(),
                          [](const TaskRow &row) { return !row.offers.empty(); });
    rows.insert(rows.end(), rest.begin(), rest.end());
    return rows;
}

std::vector<StepLog::Variable> variablesShown(const ViewState &view)
{
    const StepLog &log = view.trace().program().steps();
    const std::optional<std::size_t> step = view.programStep();
    if (!step)
        return {};
    const std::optional<Program> &program = view.trace().scenario().program;
    if (view.isAtProgramStep()
        || (program && program->choices && !program->choices->empty()
            && program->choices->back().kind == SchedulerChoice::Kind::Thread))
        return log.variablesAfter(*step, *step);
    const std::optional<std::size_t> earlier = log.stepAt(log.steps()[*step].at - Time(1));
    return log.variablesAfter(*step, earlier ? *earlier + 1 : 1);
}

QString stepText(const ViewState &view)
{
    const StepLog &log = view.trace().program().steps();
    const std::optional<std::size_t> shown = view.programStep();
    if (!shown) {
        return log.steps().empty()
                   ? Tr::tr("This run has no steps to show.")
                   : Tr::tr("Only the first %1 steps are kept. Go back before %2 to see them.")
                         .arg(formatCount(std::ssize(log.steps())), formatTime(log.cutAt()));
    }
    const StepLog::Step &step = log.steps()[*shown];
    const std::vector<StepLog::Task> tasks = log.tasksAfter(*shown);
    const auto task = std::ranges::find(tasks, step.task, &StepLog::Task::index);
    const QString name = task == tasks.end() ? QString() : taskName(*task);
    QString text =
        Tr::tr("Step %1 of %2, at %3: %4.")
            .arg(formatCount(static_cast<std::int64_t>(*shown) + 1),
                 formatCount(std::ssize(log.steps())), formatTime(step.at),
                 step.line > 0 ? Tr::tr("%1 ran from line %2").arg(name, QString::number(step.line))
                               : Tr::tr("%1 ran").arg(name));
    for (const StepLog::Variable &variable : log.variablesAfter(*shown, *shown)) {
        if (!variable.before.empty() && !variable.value.empty())
            text += Tr::tr(" %1: %2 → %3.")
                        .arg(shownText(variable.name), shownText(variable.before),
                             shownText(variable.value));
    }
    return text;
}

} // namespace qs

#include "hand_scheduler.h"

#include "format.h"
#include "job_state.h"
#include "summary_text.h"

namespace qs {
namespace {

using ChoiceKind = SchedulerChoice::Kind;

/// An answer comes a second after the last choice, or well before the next timer.
Time timeOfAnswer(Time now, Time nextTimer)
{
    return now + std::clamp<Time>((nextTimer - now) / 5, Time(1), std::chrono::seconds(1));
}

/// Node ends a program whose tasks wait for nothing that can come.
bool isLeftWaiting(const StepLog &log)
{
    return !log.steps().empty()
           && std::ranges::any_of(log.tasksAfter(log.steps().size() - 1),
                                  [](const StepLog::Task &task) {
                                      return task.thread == 0 && task.state == TaskState::Waiting;
                                  });
}

QString lastLinePrinted(const ProgramLog &log)
{
    constexpr std::size_t kMaxLength = 120;
    if (log.lines().empty())
        return {};
    const std::string_view text = log.textOf(log.lines().size() - 1).substr(0, kMaxLength);
    return printable(QString::fromUtf8(text.data(), std::ssize(text))).replace(u'`', u'\'');
}

} // namespace

HandScheduler::HandScheduler(CodeSession &session)
    : m_session(session), m_view(session.bench().view())
{
    connect(&m_view, &ViewState::changed, this, &HandScheduler::showEnd);
}

bool HandScheduler::isActive() const
{
    const std::optional<Program> &program = m_view.trace().scenario().program;
    return program && program->choices && m_session.isShownRunning()
           && m_session.bench().showsDocument();
}

const std::vector<SchedulerChoice> &HandScheduler::choices() const
{
    return m_view.trace().scenario().program.value().choices.value();
}

std::vector<SchedulerChoice> HandScheduler::offers() const
{
    if (!isActive() || m_view.playhead().time() < m_view.trace().lastTime())
        return {};
    const bool isBehind =
        m_view.isAtProgramStep()
        && m_view.programStep().value() + 1 < m_view.trace().program().steps().steps().size();
    return isBehind ? std::vector<SchedulerChoice>() : offersAtEnd();
}

std::vector<SchedulerChoice> HandScheduler::offersAtEnd() const
{
    const Trace &trace = m_view.trace();
    const StepLog &log = trace.program().steps();
    const std::optional<Summary> &summary = m_view.source().summary();
    if (!summary || summary->end.reason != EndReason::StopTime)
        return {};
    const Time now = summary->end.at;
    std::vector<SchedulerChoice> offers;
    if (const std::optional<std::size_t> step = log.stepAt(now)) {
        for (const StepLog::Task &task : log.tasksAfter(*step)) {
            if (task.thread > 0 && task.state == TaskState::Ready)
                offers.push_back({.kind = ChoiceKind::Thread, .at = now, .thread = task.thread});
        }
    }
    std::vector<Stay> open;
    trace.stays(Place::Slots)
        .collect(trace.size(), Stays::Direction::OldestFirst, trace.stays(Place::Slots).size(),
                 open);
    for (const Stay &stay : open) {
        const JobId job = trace.event(stay.from).job();
        const JobState state = jobState(trace, job, now);
        SchedulerChoice answer{.at = timeOfAnswer(now, log.nextTimer()),
                               .job = job,
                               .attempt = static_cast<std::uint32_t>(state.attempt + state.hedges)};
        // Of requests for one job that are open together, the newest is answered first.
        for (const SchedulerChoice &made : choices())
            answer.attempt -= int{made.job == job && made.attempt == answer.attempt};
        for (const ChoiceKind kind : {ChoiceKind::Error, ChoiceKind::Reply}) {
            answer.kind = kind;
            offers.push_back(answer);
        }
    }
    if (log.nextTimer() != kNever)
        offers.push_back({.kind = ChoiceKind::Timer, .at = log.nextTimer()});
    return offers;
}

HandScheduler::Outcome HandScheduler::outcome() const
{
    const Trace &trace = m_view.trace();
    const std::optional<Summary> &summary = m_view.source().summary();
    if (summary && summary->end.reason == EndReason::ProgramFailed)
        return {Tr::tr("You have broken it, at %1").arg(failureText(summary->end.failure)), true};
    const int limit = trace.scenario().client.limit;
    if (const int peak = trace.series(Gauge::InSlot).peak(); peak > limit) {
        return {(choices().empty() ? Tr::tr(
                     "It breaks the limit by itself: %1 jobs are in flight, and the limit is %2.")
                                   : Tr::tr("You have broken the limit: %1 jobs were in flight at "
                                            "once, and the limit is %2."))
                    .arg(formatCount(peak), formatCount(limit)),
                true};
    }
    if (!summary || !offersAtEnd().empty())
        return {Tr::tr("Choose below, and try to break the program. Run ends this.")};
    if (summary->end.reason == EndReason::StopTime || isLeftWaiting(trace.program().steps()))
        return {Tr::tr("You have broken it: nothing can happen any more, but a task or a thread "
                       "still waits."),
                true};
    const QString printed = lastLinePrinted(trace.program());
    return {printed.isEmpty()
                ? Tr::tr("It has ended. Start again to try another order.")
                : Tr::tr("It has ended, and last printed `%1`. Start again to try another order.")
                      .arg(printed)};
}

void HandScheduler::choose(const SchedulerChoice &choice)
{
    // Until the last choice is on screen, the offers are those from before it.
    if (!isActive() || m_view.runs().isBusy())
        return;
    std::vector<SchedulerChoice> all = choices();
    all.push_back(choice);
    replay(std::move(all));
}

void HandScheduler::undo()
{
    if (isActive() && !choices().empty())
        replay({choices().begin(), choices().end() - 1});
}

void HandScheduler::replay(std::vector<SchedulerChoice> choices)
{
    Workbench &bench = m_session.bench();
    VariantSet variants = bench.document().variants();
    Scenario changed = variants.chosen();
    if (!changed.program)
        return;
    changed.program->choices = std::move(choices);
    variants.setChosen(changed);
    m_awaitsRun = bench.change(Tr::tr("a choice as the scheduler"), std::move(variants),
                               Playback::GoesOn, Mode::Simulated);
}

// The playhead plays the last instant, so that the jobs are seen to move.
void HandScheduler::showEnd()
{
    if (m_view.runs().isBusy() || !std::exchange(m_awaitsRun, false) || !isActive())
        return;
    Playhead &playhead = m_view.playhead();
    if (playhead.time() < playhead.horizon()) {
        playhead.seek(playhead.horizon() - Time(1));
        playhead.play();
    } else {
        m_view.seekToEnd();
    }
}

} // namespace qs

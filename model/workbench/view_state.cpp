#include "view_state.h"

namespace qs {

ViewState::ViewState(const Comparison &runs) : m_runs(runs)
{
    connect(&runs, &Comparison::started, this, &ViewState::startAgain);
    connect(&runs, &Comparison::changed, this, &ViewState::follow);
    connect(&runs, &Comparison::clockSet, &m_playhead, &Playhead::setClock);
    connect(&m_playhead, &Playhead::moved, this, [this] {
        if (!isAtProgramStep())
            m_programStep.reset();
    });
    connect(&runs, &Comparison::obeyed, this, [this] {
        m_playhead.setEnd(kNever);
        m_playhead.goLive();
    });
}

void ViewState::startAgain()
{
    m_highlighted.clear();
    m_programStep.reset();
    m_hidesServer = false;
    m_toReveal.reset();
    m_toPauseAt.reset();
    dropLostSelection();
    m_playhead.reset();
    emit started();
}

void ViewState::follow()
{
    dropLostSelection();
    if (const std::optional<Time> end = m_runs.end())
        m_playhead.setEnd(awaitsUser() ? kNever : *end);
    if (m_toPauseAt && !m_runs.isBusy()) {
        m_playhead.pause();
        m_playhead.seek(*std::exchange(m_toPauseAt, std::nullopt));
    }
    if (m_toReveal && !m_runs.isBusy()) {
        const Time moment = *std::exchange(m_toReveal, std::nullopt);
        if (m_playhead.isPaused() && moment <= commandTime())
            m_playhead.seek(std::max(m_playhead.time(), moment));
    }
    emit changed();
}

void ViewState::revealWhenReady(Time moment)
{
    m_toReveal = moment;
    follow();
}

void ViewState::pauseWhenReady(Time moment)
{
    m_toPauseAt = moment;
    follow();
}

void ViewState::hideServer(bool hidden)
{
    m_hidesServer = hidden;
    emit selectionChanged();
}

void ViewState::dropLostSelection()
{
    if (number(m_selected) > trace().roster().size())
        select(JobId::None);
    if (m_opened.client >= trace().roster().clients()
        || m_opened.server >= trace().roster().servers() || !trace().isFleet())
        open({});
}

const Summary *ViewState::summary() const
{
    const std::optional<Summary> &summary = source().summary();
    // A run whose scheduler is the user has only come to their next choice.
    if (const std::optional<Program> &program = trace().scenario().program;
        program && program->choices && summary && summary->end.reason == EndReason::StopTime)
        return nullptr;
    return summary && m_playhead.isAtEnd() && !m_runs.isBusy() ? &*summary : nullptr;
}

Time ViewState::extent() const
{
    if (source().summary() && m_playhead.horizon() != kNever && !awaitsUser())
        return std::max(m_playhead.horizon(), Time(1000));
    const Time reached =
        std::max(m_playhead.time(), isGrowing() ? m_playhead.horizon() : trace().lastTime());
    Time extent = std::chrono::seconds(10);
    while (extent < reached && extent < kNever / 2)
        extent *= 2;
    return extent;
}

// Time goes on over a held queue, since the user is about to resume it.
bool ViewState::awaitsUser() const
{
    const std::optional<Summary> &summary = source().summary();
    return takesCommands() && summary && summary->end.reason == EndReason::Stalled
           && trace().scenario().isHeldAt(summary->end.at)
           && trace().series(Gauge::Queued).latest() > 0;
}

// Just past the playhead, since a command at the very same instant could change what was seen.
Time ViewState::commandTime() const
{
    using std::chrono::milliseconds;
    const Time now = isGrowing() ? m_playhead.horizon() : m_playhead.time();
    return now == Time() ? now : std::chrono::floor<milliseconds>(now) + milliseconds(1);
}

void ViewState::step(int way)
{
    m_playhead.pause();
    // Live, a reply and the start that it allows are a fraction of a millisecond apart, and the
    // picture between them is no step worth stopping at.
    const Time gap = std::chrono::milliseconds(source().capabilities().isDeterministic ? 0 : 2);
    const std::optional<Time> moment = nextMove(trace(), m_playhead.time(), way, gap);
    if (moment || way < 0)
        m_playhead.seek(moment.value_or(Time()));
    else if (m_playhead.horizon() != kNever)
        m_playhead.seek(m_playhead.horizon());
}

bool ViewState::isAtProgramStep() const
{
    const std::vector<StepLog::Step> &steps = trace().program().steps().steps();
    return m_programStep && *m_programStep < steps.size() && m_playhead.isPaused()
           && steps[*m_programStep].at == m_playhead.time();
}

std::optional<std::size_t> ViewState::programStep() const
{
    return isAtProgramStep() ? m_programStep : trace().program().steps().stepAt(m_playhead.time());
}

void ViewState::stepProgram(int way)
{
    const std::vector<StepLog::Step> &steps = trace().program().steps().steps();
    if (steps.empty())
        return;
    const std::size_t last = steps.size() - 1;
    const std::size_t shown = programStep().value_or(last);
    std::size_t next =
        way > 0 ? std::min(shown + 1, last) : shown - std::min<std::size_t>(shown, 1);
    // As Play does, it begins again after the end.
    if (!isAtProgramStep() && way > 0 && (m_playhead.time() == Time() || shown == last))
        next = 0;
    else if (!isAtProgramStep() && way < 0 && steps[shown].at < m_playhead.time())
        next = shown;
    m_playhead.pause();
    m_programStep = next;
    m_playhead.seek(steps[next].at);
}

void ViewState::seekToEnd()
{
    m_programStep.reset();
    if (m_playhead.isBehindLive())
        m_playhead.goLive();
    else if (source().summary())
        m_playhead.seek(awaitsUser() ? endSoFar().at : m_playhead.horizon());
}

void ViewState::select(JobId job)
{
    if (number(job) > trace().roster().size())
        return; // It was picked in a picture of the run before.
    const bool wasOpen = std::exchange(m_opened, {}) != Opened();
    if (std::exchange(m_selected, job) != job || wasOpen)
        emit selectionChanged();
}

void ViewState::open(const Opened &opened)
{
    if (opened == m_opened)
        return;
    m_opened = opened;
    m_selected = JobId::None;
    emit selectionChanged();
}

void ViewState::selectNext(int way)
{
    const std::int64_t jobs = trace().count(Gauge::Jobs, position());
    const std::int64_t from = m_selected != JobId::None
                                  ? static_cast<std::int64_t>(indexOf(m_selected))
                              : way > 0 ? -1
                                        : 0;
    if (jobs > 0)
        select(jobAt((from + way + jobs) % jobs));
}

void ViewState::highlight(std::vector<JobId> jobs)
{
    m_highlighted = std::move(jobs);
    emit selectionChanged();
}

} // namespace qs

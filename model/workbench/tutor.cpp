#include "tutor.h"

#include "attempt.h"
#include "scenario_reader.h"

namespace qs {

Tutor::Tutor(OpenRun &run) : m_run(run), m_progress(CourseProgress::defaultPath())
{
    connect(&run, &OpenRun::started, this, [this] { m_ownsRun = false; });
    connect(&run.playhead(), &Playhead::moved, this, &Tutor::watchPlayhead);
}

void Tutor::begin()
{
    attempt(this, [this] { m_progress.load(); });
    showContents();
}

void Tutor::resetProgress()
{
    attempt(this, [this] { m_progress.reset(); });
    showContents();
}

void Tutor::open(const QString &source)
{
    if (!m_lesson && !m_run.mayReplace())
        return;
    if (!attempt(this, [&] { m_lesson = loadLesson(source); }))
        return;
    m_answer = lesson().exercise.start;
    m_hints = 0;
    m_marking.reset();
    const CourseProgress::Mark mark = m_progress.markOf(lesson().id);
    turnTo(mark.passed ? 0 : mark.page);
}

void Tutor::showContents()
{
    if (page() == Page::Step && !m_prediction && m_ownsRun)
        m_run.restart(); // There is no question left to hold the queue for.
    if (m_lesson)
        m_run.playhead().setSpeed(1);
    m_lesson.reset();
    m_run.highlight({});
    emit turned();
}

QString Tutor::nextLessonId() const
{
    const auto own = std::ranges::find(course(), lesson().id, &LessonEntry::id);
    return course().end() - own > 1 ? (own + 1)->id : QString();
}

int Tutor::pageCount() const
{
    const bool hasCode = !lesson().javascript.isEmpty() || !lesson().go.isEmpty();
    return static_cast<int>(lesson().steps.size()) + (hasCode ? 2 : 1);
}

Tutor::Page Tutor::page() const
{
    if (!m_lesson)
        return Page::Contents;
    return m_page < std::ssize(lesson().steps) ? Page::Step
           : m_page + 1 < pageCount()          ? Page::Code
                                               : Page::Exercise;
}

void Tutor::turnTo(int page)
{
    m_page = std::clamp(page, 0, pageCount() - 1);
    m_prediction.reset();
    m_revealed = false;
    if (this->page() == Page::Step) {
        m_run.preview(step().scenario, Tr::tr("Make your prediction, and the run will play."));
        m_run.playhead().setSpeed(1);
        m_ownsRun = true;
    } else if (this->page() == Page::Exercise) {
        play(m_answer, 1);
    } else if (!lesson().steps.empty()) {
        play(lesson().steps.back().scenario, lesson().steps.back().speed);
    }
    attempt(this, [this] {
        m_progress.mark(lesson().id, {m_page, m_progress.markOf(lesson().id).passed});
    });
    emit turned();
}

bool Tutor::isPageDone() const
{
    return page() == Page::Step ? m_revealed
                                : page() == Page::Code || (m_marking && m_marking->passed());
}

void Tutor::goOn()
{
    if (isWatching())
        reveal();
    else if (page() != Page::Exercise)
        turnTo(m_page + 1);
    else if (const QString next = nextLessonId(); !next.isEmpty())
        open(next);
    else
        showContents();
}

void Tutor::play(Scenario scenario, double speed)
{
    m_run.open(std::move(scenario), Mode::Simulated);
    m_run.playhead().setSpeed(speed);
    m_ownsRun = true;
}

void Tutor::predict(int option)
{
    m_prediction = option;
    m_revealed = false;
    play(step().scenario, step().speed);
    m_run.highlight(step().highlight);
    emit changed();
}

void Tutor::watchPlayhead()
{
    if (isWatching() && m_ownsRun && !m_run.isBusy() && m_run.playhead().time() >= step().pause)
        reveal();
}

void Tutor::reveal()
{
    m_revealed = true;
    if (m_ownsRun) {
        m_run.playhead().pause();
        m_run.playhead().seek(step().pause);
    }
    emit changed();
}

void Tutor::setControl(std::size_t control, const FieldValue &value)
{
    Scenario answer = m_answer;
    lesson().exercise.controls.at(control).set(answer, value);
    setAnswer(std::move(answer));
}

void Tutor::setAnswer(Scenario answer)
{
    if (attempt(this, [&] { checkScenario(answer); })) {
        m_answer = std::move(answer);
        m_marking.reset();
        play(m_answer, m_run.playhead().speed());
    }
    emit changed();
}

void Tutor::showHint()
{
    m_hints = std::min(m_hints + 1, static_cast<int>(lesson().exercise.hints.size()));
    emit changed();
}

void Tutor::showSolution()
{
    setAnswer(lesson().exercise.solution);
}

void Tutor::check()
{
    m_marking = markAnswer(lesson().exercise, m_answer);
    if (m_ownsRun && !m_run.isBusy())
        m_run.seekToEnd();
    if (m_marking->passed())
        attempt(this, [this] { m_progress.mark(lesson().id, {m_page, true}); });
    emit changed();
}

} // namespace qs

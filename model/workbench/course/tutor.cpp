#include "tutor.h"

#include "last_work.h"
#include "report_failure.h"
#include "summary_json.h"

namespace qs {
namespace {

std::vector<Tutor::Page> pagesOf(const Lesson &lesson)
{
    std::vector<Tutor::Page> pages(lesson.steps.size(), Tutor::Page::Step);
    if (lesson.code || !lesson.listings.empty())
        pages.push_back(lesson.code ? Tutor::Page::Code : Tutor::Page::Listing);
    if (lesson.exercise)
        pages.push_back(Tutor::Page::Exercise);
    if (!lesson.recap.isEmpty())
        pages.push_back(Tutor::Page::Recap);
    return pages;
}

/// A finished lesson begins again, and an unfinished one goes on before its recap.
int pageToResume(const Lesson &lesson, const CourseProgress::Mark &mark)
{
    const bool lacksCode = lesson.hasCodingExercise() && !mark.code.passed;
    if (lesson.exercise ? mark.settings.passed && !lacksCode : mark.code.passed)
        return 0;
    const int pages = static_cast<int>(pagesOf(lesson).size());
    return std::min(mark.page, pages - (lesson.recap.isEmpty() ? 1 : 2));
}

} // namespace

Tutor::Tutor(CodeSession &session)
    : m_session(session), m_bench(session.bench()), m_view(m_bench.view()), m_code(session),
      m_progress(CourseProgress::defaultPath())
{
    connect(&m_view, &ViewState::started, this, [this] { m_ownsRun = false; });
    connect(&m_view, &ViewState::changed, this, &Tutor::watchResult);
    connect(&m_bench.document(), &Document::replaced, this, [this] {
        m_ownsDocument = false;
        m_loader.abandon(); // A lesson that is still loading would replace what was opened last.
    });
    connect(&m_view.playhead(), &Playhead::moved, this, &Tutor::watchPlayhead);
    connect(&m_loader, &Task::failed, this, &Tutor::failed);
    followControllers();
}

void Tutor::followControllers()
{
    using Mark = CourseProgress::Mark;
    connect(&m_code, &CodePageController::failed, this, &Tutor::failed);
    connect(&m_code, &CodePageController::changed, this, &Tutor::passOnChange);
    connect(&m_code, &CodePageController::helped, this,
            [this](Help help) { note([help](Mark &mark) { mark.code.take(help); }); });
    connect(&m_code, &CodePageController::passed, this, [this] {
        m_hasPassedCode = true;
        note([](Mark &mark) { mark.code.passed = true; });
    });

    m_settings.setQuestion([this] { return mayShowAnotherRun(); });
    connect(&m_settings, &ExerciseController::failed, this, &Tutor::failed);
    connect(&m_settings, &ExerciseController::changed, this, &Tutor::passOnChange);
    connect(&m_settings, &ExerciseController::answerChanged, this,
            [this] { play(m_settings.answer(), m_view.playhead().speed()); });
    connect(&m_settings, &ExerciseController::helped, this,
            [this](Help help) { note([help](Mark &mark) { mark.settings.take(help); }); });
    connect(&m_settings, &ExerciseController::checked, this, [this](bool passed) {
        if (m_ownsRun && page() == Page::Exercise && !m_bench.runs().isBusy())
            m_view.seekToEnd();
        if (passed) {
            note([this](Mark &mark) {
                mark.settings.passed = true;
                mark.passedWith = m_settings.answerAsJson();
            });
        }
    });
}

// While a page is being turned, the widgets still show the previous one.
void Tutor::passOnChange()
{
    if (!m_isTurning)
        emit changed();
}

void Tutor::note(const std::function<void(CourseProgress::Mark &)> &change)
{
    if (!m_isPreview)
        runOrReportFailure(this, [&] { m_progress.update(m_lesson.id, change); });
}

void Tutor::begin()
{
    runOrReportFailure(this, [this] { m_progress.load(); });
    showContents();
}

void Tutor::resetProgress()
{
    m_settings.begin({});
    runOrReportFailure(this, [this] { m_progress.reset(); });
    showContents();
}

void Tutor::open(const QString &source)
{
    m_loader.start([source](const Progress &) { return loadLesson(source); },
                   [this, source](Lesson lesson) {
                       if (start(std::move(lesson), {}))
                           rememberLesson(source, m_lesson.title);
                   });
}

bool Tutor::preview(Lesson lesson, int page)
{
    m_loader.abandon();
    return start(std::move(lesson), page);
}

bool Tutor::mayShowAnotherRun()
{
    const bool isOwn = m_ownsDocument || (m_code.isActive() && m_session.showsCounterexample());
    return isOwn && m_bench.document().path().isEmpty() ? m_bench.confirmEndOfTraffic()
                                                        : m_bench.confirmReplace();
}

bool Tutor::mayTurnTo(Page kind)
{
    return mayShowAnotherRun() && (kind != Page::Code || m_code.mayReplaceDraft());
}

bool Tutor::start(Lesson loaded, std::optional<int> previewedPage)
{
    std::vector<Page> pages = pagesOf(loaded);
    const CourseProgress::Mark mark =
        previewedPage ? CourseProgress::Mark() : m_progress.markOf(loaded.id);
    const int first = std::clamp(previewedPage.value_or(pageToResume(loaded, mark)), 0,
                                 static_cast<int>(pages.size()) - 1);
    if (!mayTurnTo(pages[first]))
        return false;
    // Whoever has only looked at the list finds their answer as they left it.
    if (loaded.id != m_lesson.id || m_isPreview || previewedPage
        || std::ranges::count(course(), loaded.id, &LessonEntry::id) == 0 || !loaded.exercise
        || loaded.exercise->text != m_settings.exercise().text)
        m_settings.begin(loaded.exercise.value_or(Exercise()), mark);
    m_hasPassedCode = mark.code.passed;
    m_lesson = std::move(loaded);
    m_pages = std::move(pages);
    m_isPreview = previewedPage.has_value();
    showPage(first);
    return true;
}

void Tutor::showContents()
{
    const bool isHeld = page() == Page::Step
                            ? !m_prediction && m_ownsRun
                            : page() == Page::Code && m_view.trace().usedFeatures().held;
    if (m_ownsRun)
        m_bench.lock({});
    if (page() == Page::Code && m_session.showsCounterexample())
        m_session.leaveCounterexample();
    else if (isHeld)
        m_bench.restart(); // There is nothing left to hold the queue for.
    if (!m_pages.empty())
        m_view.playhead().setSpeed(1);
    m_loader.abandon();
    m_settings.stopChecking();
    m_code.end();
    m_pages.clear();
    m_ownsRun = m_ownsDocument = false;
    m_view.highlight({});
    emit turned();
}

QString Tutor::nextLessonId() const
{
    const auto own = std::ranges::find(course(), m_lesson.id, &LessonEntry::id);
    return !m_isPreview && course().end() - own > 1 ? (own + 1)->id : QString();
}

void Tutor::setPresenting(bool presenting)
{
    m_isPresenting = presenting;
    if (presenting && page() == Page::Step && m_isPredictionSaved && m_ownsRun)
        turnTo(m_page);
}

void Tutor::turnTo(int page)
{
    if (page >= 0 && page < pageCount() && mayTurnTo(m_pages[page]))
        showPage(page);
}

void Tutor::showPage(int page)
{
    m_isTurning = true;
    m_code.end();
    m_page = page;
    m_prediction.reset();
    m_revealed = m_isPredictionSaved = false;
    if (this->page() == Page::Step) {
        showStep();
    } else if (this->page() == Page::Exercise) {
        play(m_settings.answer(), 1);
    } else if (this->page() == Page::Code) {
        m_code.begin(*m_lesson.code, m_hasPassedCode);
        m_ownsDocument = true;
    } else if (!m_lesson.steps.empty()) {
        play(m_lesson.steps.back().scenario, m_lesson.steps.back().speed);
        if (this->page() == Page::Recap)
            m_view.pauseWhenReady(m_lesson.steps.back().pause);
    }
    note([page](CourseProgress::Mark &mark) { mark.page = page; });
    m_isTurning = false;
    emit turned();
}

void Tutor::showStep()
{
    m_prediction = step().question.isEmpty() ? kNoGuess : savedPrediction();
    if (!m_prediction) {
        m_bench.preview(step().scenario, Tr::tr("Make your prediction, and the run will play."));
        m_view.playhead().setSpeed(1);
        takeRun();
        return;
    }
    m_revealed = m_isPredictionSaved = m_prediction != kNoGuess;
    play(step().scenario, step().speed);
    if (m_revealed)
        m_view.pauseWhenReady(step().pause);
}

// By its text, since the lesson may have been changed since.
std::optional<int> Tutor::savedPrediction() const
{
    const std::map<int, QString> saved = m_progress.markOf(m_lesson.id).predictions;
    const auto chosen = saved.find(m_page);
    if (m_isPreview || m_isPresenting || chosen == saved.end())
        return std::nullopt;
    const auto option = static_cast<int>(step().options.indexOf(chosen->second));
    return option < 0 ? std::nullopt : std::optional(option);
}

bool Tutor::isPageDone() const
{
    if (page() == Page::Exercise || (page() == Page::Code && m_lesson.hasCodingExercise()))
        return hasPassed(m_page);
    return page() != Page::Step || m_revealed;
}

bool Tutor::hasPassed(int index) const
{
    return pageAt(index) == Page::Exercise
               ? m_settings.hasPassed()
               : pageAt(index) == Page::Code && m_lesson.hasCodingExercise() && m_hasPassedCode;
}

void Tutor::goOn()
{
    if (m_page + 1 < pageCount())
        turnTo(m_page + 1);
    else if (const QString next = nextLessonId(); !next.isEmpty())
        open(next);
    else
        showContents();
}

void Tutor::clickOn()
{
    if (page() == Page::Step && !m_prediction)
        predict(kNoGuess);
    else if (isWatching())
        reveal();
    else
        goOn();
}

void Tutor::clickBack()
{
    const bool isAnswered = page() == Page::Step && m_prediction && !step().question.isEmpty();
    isAnswered ? askAgain() : turnTo(m_page - 1);
}

void Tutor::askAgain()
{
    if (!mayTurnTo(Page::Step))
        return;
    if (!m_isPresenting)
        note([this](CourseProgress::Mark &mark) { mark.predictions.erase(m_page); });
    showPage(m_page);
}

void Tutor::play(const Scenario &scenario, double speed)
{
    m_bench.open({scenario}, {}, Mode::Simulated);
    m_view.playhead().setSpeed(speed);
    takeRun();
    if (page() == Page::Step)
        m_view.highlight(step().highlight);
    m_view.hideServer(page() == Page::Exercise && m_settings.exercise().hidesServer);
    watchResult();
}

void Tutor::takeRun()
{
    m_ownsRun = m_ownsDocument = true;
    m_bench.lock(page() == Page::Exercise
                     ? Tr::tr("In this exercise only the controls on its page change the run.")
                     : Tr::tr("A lesson's step plays as it was written. To experiment with this "
                              "run, close Lessons."));
}

void Tutor::predict(int option)
{
    if (mayShowAnotherRun()) {
        m_prediction = option;
        m_revealed = m_isPredictionSaved = false;
        play(step().scenario, step().speed);
        constexpr qsizetype kLongestSaved = 1000; // No lesson may fill the file of progress.
        if (const QString text = step().options.value(option);
            !m_isPresenting && !text.isEmpty() && text.size() <= kLongestSaved)
            note([&](CourseProgress::Mark &mark) { mark.predictions[m_page] = text; });
    }
    emit changed();
}

void Tutor::watchPlayhead()
{
    if (isWatching() && m_ownsRun && !m_bench.runs().isBusy()
        && m_view.playhead().time() >= step().pause)
        reveal();
}

void Tutor::watchResult()
{
    const std::optional<Summary> &summary = m_view.source().summary();
    if (!m_ownsRun || m_bench.runs().isBusy() || !summary)
        return;
    if (page() == Page::Exercise)
        m_settings.noteResult(summaryToJson(*summary));
    if (!m_isTurning)
        emit runReady();
}

void Tutor::reveal()
{
    m_revealed = true;
    if (m_ownsRun)
        m_view.pauseWhenReady(step().pause);
    emit changed();
}

} // namespace qs

#pragma once

#include "code_page_controller.h"
#include "exercise_controller.h"
#include "lesson_file.h"

namespace qs {

/// Takes the user through a lesson, page by page, on the workbench.
class Tutor final : public QObject
{
    Q_OBJECT

public:
    enum class Page : std::uint8_t { Contents, Step, Listing, Code, Exercise, Recap };
    /// In place of a prediction, when a step is played without one.
    static constexpr int kNoGuess = -1;

    explicit Tutor(CodeSession &session);

    Workbench &bench() const { return m_bench; }
    CodePageController &code() { return m_code; }
    ExerciseController &settings() { return m_settings; }

    /// Reads the saved progress.
    void begin();
    const CourseProgress &progress() const { return m_progress; }
    void resetProgress();

    /// A lesson is being read, or an answer checked. Both simulate, so both are done on a worker.
    bool isBusy() const { return m_loader.isBusy() || m_settings.isChecking(); }

    /// A lesson's id, or a teacher's file.
    void open(const QString &source);
    /// A lesson that is being written. No progress is kept in it. False if the user backs out.
    bool preview(Lesson lesson, int page);
    void showContents();
    /// Empty after the last lesson, and for one that is no part of the course.
    QString nextLessonId() const;
    /// An audience must not see earlier predictions, and its own are not kept.
    void setPresenting(bool presenting);

    Page page() const { return m_pages.empty() ? Page::Contents : m_pages[m_page]; }
    Page pageAt(int index) const { return m_pages.at(index); }
    const Lesson &lesson() const { return m_lesson; }
    int pageIndex() const { return m_page; }
    int pageCount() const { return static_cast<int>(m_pages.size()); }
    void turnTo(int page);
    bool isPageDone() const;
    /// Whether that page is an exercise that has been passed, now or earlier.
    bool hasPassed(int index) const;
    /// To the next page, the next lesson or the contents: whichever comes first.
    void goOn();
    /// For a presentation remote, whose two keys must reach everything: a question is played,
    /// revealed, and asked again.
    void clickOn();
    void clickBack();

    const LessonStep &step() const { return m_lesson.steps.at(m_page); }
    std::optional<int> prediction() const { return m_prediction; }
    /// The run has reached the step's key moment.
    bool isRevealed() const { return m_revealed; }
    /// A prediction is made, and the run is on its way to the key moment.
    bool isWatching() const { return page() == Page::Step && m_prediction && !m_revealed; }
    void predict(int option);
    void reveal();
    /// Forgets the prediction.
    void askAgain();

signals:
    /// Another page is open.
    void turned();
    /// Something on the page has changed.
    void changed();
    /// The run that the page started has been computed.
    void runReady();
    void failed(const QString &message);
    /// The user wants to write a lesson.
    void editorAsked();

private:
    void followControllers();
    bool start(Lesson loaded, std::optional<int> previewedPage);
    bool mayShowAnotherRun();
    bool mayTurnTo(Page kind);
    void showPage(int page);
    void showStep();
    std::optional<int> savedPrediction() const;
    void play(const Scenario &scenario, double speed);
    void takeRun();
    void note(const std::function<void(CourseProgress::Mark &)> &change);
    void passOnChange();
    void watchPlayhead();
    void watchResult();

    CodeSession &m_session;
    Workbench &m_bench;
    ViewState &m_view;
    CodePageController m_code;
    ExerciseController m_settings;
    CourseProgress m_progress;
    Lesson m_lesson;
    std::vector<Page> m_pages; ///< Empty while no lesson is open.
    bool m_isPreview = false;
    bool m_isPresenting = false;
    bool m_hasPassedCode = false;
    bool m_isTurning = false;
    int m_page = 0;
    std::optional<int> m_prediction;
    bool m_isPredictionSaved = false; ///< It was made before the page was opened.
    bool m_revealed = false;
    bool m_ownsRun = false;      ///< The open run is the one that this page started.
    bool m_ownsDocument = false; ///< It is a page's scenario, which may go without a question.
    Task m_loader;
};

} // namespace qs

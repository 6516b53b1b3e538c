#pragma once

#include "job_state.h"
#include "main_window.h"

#include <QMessageBox>
#include <QTest>

namespace qs::test {

/// The real window on a simulated run, whose playhead moves only when a test moves it.
class WindowDriver
{
public:
    enum class Controls : std::uint8_t { All, AsRemembered };

    /// `scenario` is JSON or a preset's name.
    explicit WindowDriver(const char *scenario, Mode mode = Mode::Simulated,
                          Controls controls = Controls::All);

    template <typename Widget>
    Widget &find(const char *name)
    {
        auto *widget = window.findChild<Widget *>(QLatin1String(name));
        if (widget == nullptr)
            qFatal("the window has no \"%s\"", name);
        return *widget;
    }

    void click(const char *button);
    void trigger(const char *action);
    void showSide(Workspace::Side side) { window.navigator().go(&Workspace::showSide, side); }
    void clickJob(int job);
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
    /// Types into the control of a field, and presses Enter.
    void type(const char *field, const char *text);
    void openFolds();
    void openLesson(const char *id);
    /// Beside the list of lessons, as a student has it.
    void openPage(const QString &lesson, int page);
    /// As before the first lesson.
    static void forgetCourse();
    void undo() { press(Qt::Key_Z, Qt::ControlModifier); }
    void redo() { press(Qt::Key_Y, Qt::ControlModifier); }
    /// A question for which no answer is waiting ends the test.
    void answerNextQuestion(QMessageBox::StandardButton answer) { m_answers << answer; }
    bool wasAsked() const { return m_answers.isEmpty(); }
    void seek(double ms);
    /// Waits until the simulation has been computed.
    void settle();
    /// That, and until layouts within layouts have all had their turn.
    void layOut();

    /// As a reader sees it: without markup, and with plain spaces.
    QString text(const char *label);
    QString sentence() { return text("sentence"); }
    QString notice();
    bool shows(const char *widget) { return find<QWidget>(widget).isVisible(); }
    JobState job(int id) const;
    int count(Gauge gauge) const { return view.trace().count(gauge, view.position()); }
    const Summary &result() const { return view.source().summary().value(); }
    /// What sets each variant apart, as the comparison labels it.
    QStringList lanes() const;

    MainWindow window;
    Workbench &bench;
    ViewState &view;
    bool answersQuestions = true;

private:
    void activate();
    void answerQuestion();

    QList<QMessageBox::StandardButton> m_answers;
    QTimer m_answerer;
};

} // namespace qs::test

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
    /// `scenario` is JSON or a preset's name.
    explicit WindowDriver(const char *scenario, Mode mode = Mode::Simulated);

    template <typename Widget>
    Widget &find(const char *name)
    {
        auto *widget = window.findChild<Widget *>(QLatin1String(name));
        if (widget == nullptr)
            qFatal("the window has no \"%s\"", name);
        return *widget;
    }

    void click(const char *button);
    void clickJob(int job);
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});
    /// Types into the control of a field, and presses Enter.
    void type(const char *field, const char *text);
    void openFolds();
    void answerNextQuestion(QMessageBox::StandardButton answer);
    void seek(double ms);
    /// Waits until the simulation has been computed.
    void settle();

    QString sentence();
    QString notice();
    JobState job(int id) const;
    int count(Gauge gauge) const { return run.trace().count(gauge, run.position()); }
    const Summary &result() const { return run.traced().summary.value(); }

    MainWindow window;
    OpenRun &run;
};

} // namespace qs::test

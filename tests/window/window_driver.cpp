#include "window_driver.h"

#include "field_row.h"
#include "fold.h"
#include "scenario_reader.h"
#include "stage_view.h"

#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTextDocumentFragment>

namespace qs::test {

WindowDriver::WindowDriver(const char *scenario, Mode mode) : run(window.run())
{
    window.resize(1280, 720);
    window.show();
    window.activateWindow();
    if (!QTest::qWaitForWindowActive(&window))
        qFatal("the window did not open");
    run.setMode(mode);
    run.open(*scenario == '{' ? readScenario(parseJson(scenario))
                              : loadScenario(QLatin1String(scenario)));
    settle();
}

void WindowDriver::settle()
{
    if (run.mode() == Mode::Simulated)
        run.playhead().pause();
    if (!QTest::qWaitFor([this] { return !run.isBusy(); }, 60'000))
        qFatal("the run did not get ready");
    QCoreApplication::processEvents();
}

void WindowDriver::click(const char *button)
{
    QTest::mouseClick(&find<QAbstractButton>(button), Qt::LeftButton);
    settle();
}

void WindowDriver::clickJob(int job)
{
    auto &stage = find<StageView>("stage");
    stage.repaint();
    QTest::mouseClick(&stage, Qt::LeftButton, {}, stage.placeOf(jobAt(job - 1)).center());
}

void WindowDriver::press(Qt::Key key, Qt::KeyboardModifiers modifiers)
{
    QTest::keyClick(window.focusWidget(), key, modifiers);
    settle();
}

void WindowDriver::type(const char *field, const char *text)
{
    auto *entry = find<FieldRow>(field).findChild<QLineEdit *>();
    entry->selectAll();
    QTest::keyClick(entry, Qt::Key_Backspace);
    QTest::keyClicks(entry, QLatin1String(text));
    QTest::keyClick(entry, Qt::Key_Return);
    settle();
}

void WindowDriver::openFolds()
{
    for (const Fold *fold : window.findChildren<Fold *>())
        fold->findChild<QAbstractButton *>()->click();
}

void WindowDriver::seek(double ms)
{
    run.playhead().seek(fromMs(ms));
}

void WindowDriver::answerNextQuestion(QMessageBox::StandardButton answer)
{
    QTimer::singleShot(0, &window, [this, answer] {
        if (const auto *box = window.findChild<QMessageBox *>())
            box->button(answer)->click();
    });
}

QString WindowDriver::sentence()
{
    const auto &label = find<QLabel>("sentence");
    return label.textFormat() == Qt::RichText
               ? QTextDocumentFragment::fromHtml(label.text()).toPlainText()
               : label.text();
}

QString WindowDriver::notice()
{
    const auto &label = find<QLabel>("notice");
    return label.isVisible() ? label.text() : QString();
}

JobState WindowDriver::job(int id) const
{
    return jobState(run.trace(), jobAt(id - 1), run.playhead().time());
}

} // namespace qs::test

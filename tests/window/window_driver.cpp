#include "window_driver.h"

#include "compare_panel.h"
#include "field_row.h"
#include "fold.h"
#include "scenario_reader.h"
#include "stage_view.h"

#include <QDir>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QSettings>
#include <QTextDocumentFragment>
#include <QTextEdit>

namespace qs::test {

WindowDriver::WindowDriver(const char *scenario, Mode mode, Controls controls)
    : bench(window.bench()), view(bench.view())
{
    QObject::connect(&m_answerer, &QTimer::timeout, [this] { answerQuestion(); });
    m_answerer.start(2);
    if (controls == Controls::All)
        window.navigator().go(&Workspace::setAllControls, true);
    window.resize(1280, 720);
    window.show();
    activate();
    bench.open(*scenario == '{' ? readVariants(parseJson(scenario))
                                : loadVariants(QLatin1String(scenario)),
               {}, mode);
    settle();
}

// With no window manager, nothing does this after a dialog.
void WindowDriver::activate()
{
    window.activateWindow();
    if (!QTest::qWaitForWindowActive(&window))
        qFatal("the window did not open");
}

void WindowDriver::settle()
{
    const auto isReady = [this] {
        if (bench.mode() == Mode::Simulated && view.playhead().isMoving())
            view.playhead().pause();
        return !bench.runs().isBusy() && !window.tutor().isBusy();
    };
    if (bench.mode() == Mode::Simulated)
        view.playhead().pause();
    if (!QTest::qWaitFor(isReady, 60'000))
        qFatal("the run did not get ready");
    if (view.playhead().isPaused())
        view.playhead().advance(Motion::kMaxOverrun);
    QCoreApplication::processEvents();
}

void WindowDriver::layOut()
{
    settle();
    constexpr int kDeepest = 10;
    for (int depth = 0; depth < kDeepest; ++depth)
        QCoreApplication::processEvents();
}

void WindowDriver::click(const char *button)
{
    QTest::mouseClick(&find<QAbstractButton>(button), Qt::LeftButton);
    settle();
}

void WindowDriver::trigger(const char *action)
{
    find<QAction>(action).trigger();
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
    activate();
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
    for (int depth = 0; depth < 2; ++depth) {
        for (const Fold *fold : window.findChildren<Fold *>())
            fold->findChild<QAbstractButton *>(QString(), Qt::FindDirectChildrenOnly)
                ->setChecked(true);
    }
}

void WindowDriver::seek(double ms)
{
    view.playhead().seek(fromMs(ms));
}

void WindowDriver::openLesson(const char *id)
{
    window.tutor().open(QLatin1String(id));
    settle();
}

void WindowDriver::openPage(const QString &lesson, int page)
{
    showSide(Workspace::Side::Lessons);
    window.tutor().open(lesson);
    settle();
    window.tutor().turnTo(page);
    layOut();
}

void WindowDriver::forgetCourse()
{
    QFile::remove(CourseProgress::defaultPath());
    QDir(CodePageController::folderOfAnswers()).removeRecursively();
    QSettings().remove(QLatin1String("lessons"));
}

void WindowDriver::answerQuestion()
{
    const auto *box = window.findChild<QMessageBox *>();
    if (box == nullptr || !box->isVisible() || !answersQuestions)
        return;
    if (m_answers.isEmpty())
        qFatal("an unexpected question: %s", qPrintable(box->text()));
    box->button(m_answers.takeFirst())->click();
}

QStringList WindowDriver::lanes() const
{
    QStringList labels;
    for (const RaceLane &lane : raceOf(bench.runs(), false).lanes)
        labels << lane.settings;
    return labels;
}

QString WindowDriver::text(const char *label)
{
    if (const auto *prose = window.findChild<QTextEdit *>(QLatin1String(label)))
        return prose->toPlainText();
    const auto &found = find<QLabel>(label);
    QString words = found.textFormat() == Qt::RichText
                        ? QTextDocumentFragment::fromHtml(found.text()).toPlainText()
                        : found.text();
    return words.replace(QChar::Nbsp, u' ');
}

QString WindowDriver::notice()
{
    return shows("notice") ? text("notice") : QString();
}

JobState WindowDriver::job(int id) const
{
    return jobState(view.trace(), jobAt(id - 1), view.playhead().time());
}

} // namespace qs::test

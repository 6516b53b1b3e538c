#include "monkey.h"

#include "presets.h"

#include <QApplication>
#include <QComboBox>
#include <QLineEdit>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>
#include <QTest>

namespace qs::test {
namespace {

void dismissDialogs()
{
    if (QWidget *popup = QApplication::activePopupWidget())
        popup->close();
    const auto *question = qobject_cast<QMessageBox *>(QApplication::activeModalWidget());
    if (question != nullptr && question->button(QMessageBox::Discard) != nullptr)
        question->button(QMessageBox::Discard)->click();
    else if (question != nullptr && question->button(QMessageBox::Yes) != nullptr)
        question->button(QMessageBox::Yes)->click();
    else if (auto *dialog = qobject_cast<QDialog *>(QApplication::activeModalWidget()))
        dialog->reject();
}

} // namespace

Monkey::Monkey(MainWindow &window, std::uint32_t seed)
    : m_window(window), m_bench(window.bench()), m_random(seed)
{
    QObject::connect(&m_dialogCloser, &QTimer::timeout, dismissDialogs);
    m_dialogCloser.start(2);
}

void Monkey::act()
{
    constexpr std::array kActs{
        &Monkey::triggerAction, &Monkey::triggerAction, &Monkey::triggerAction,
        &Monkey::clickButton,   &Monkey::clickButton,   &Monkey::useMouse,
        &Monkey::useMouse,      &Monkey::pressKey,      &Monkey::typeText,
        &Monkey::typeText,      &Monkey::chooseEntry,   &Monkey::letTimePass,
        &Monkey::letTimePass};
    // A huge run is begun, and given up at once.
    if (below(50) == 0 || m_bench.scenario().jobCount() > 2000)
        openSomething();
    else
        (this->*kActs.at(below(kActs.size())))();
    dismissDialogs();
    QCoreApplication::processEvents();
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
}

void Monkey::tidyUp()
{
    m_window.tutor().showContents();
    m_bench.open({loadPreset(QStringLiteral("classic"))}, {}, Mode::Simulated);
    if (!QTest::qWaitFor([this] { return !m_bench.runs().isBusy(); }, 60'000))
        qFatal("the run did not get ready");
    QCoreApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
}

template <typename Widget>
Widget *Monkey::anyVisible()
{
    QList<Widget *> widgets = m_window.findChildren<Widget *>();
    widgets.removeIf([](const QWidget *widget) {
        return !widget->isVisible() || !widget->isEnabled() || widget->size().isEmpty();
    });
    return widgets.isEmpty() ? nullptr : widgets[below(widgets.size())];
}

QPoint Monkey::anyPoint()
{
    const QSize size = m_window.windowHandle()->size();
    return {1 + below(size.width() - 1), 1 + below(size.height() - 1)};
}

void Monkey::triggerAction()
{
    QList<QAction *> actions;
    for (const QMenu *menu : m_window.findChildren<QMenu *>())
        actions += menu->actions();
    QAction *action = actions[below(actions.size())];
    if (action->isVisible() && action->objectName() != u"quit")
        action->trigger();
}

void Monkey::clickButton()
{
    if (auto *button = anyVisible<QAbstractButton>())
        button->click();
}

// Through the window, so that whatever lies there gets it.
void Monkey::useMouse()
{
    QWindow *screen = m_window.windowHandle();
    const QPoint from = anyPoint();
    const QPoint to = below(2) == 0 ? from : anyPoint();
    if (below(4) == 0) {
        QWheelEvent wheel(from, m_window.mapToGlobal(from), {}, {0, below(960) - 480}, {},
                          below(2) == 0 ? Qt::NoModifier : Qt::ControlModifier, Qt::NoScrollPhase,
                          false);
        QCoreApplication::sendEvent(screen, &wheel);
        return;
    }
    QTest::mousePress(screen, Qt::LeftButton, {}, from);
    dismissDialogs();
    QTest::mouseMove(screen, to);
    QTest::mouseRelease(screen, Qt::LeftButton, {}, to);
}

void Monkey::pressKey()
{
    constexpr std::array kKeys{Qt::Key_Up,   Qt::Key_Down,  Qt::Key_Left,   Qt::Key_Right,
                               Qt::Key_Tab,  Qt::Key_Space, Qt::Key_Return, Qt::Key_Escape,
                               Qt::Key_Home, Qt::Key_End,   Qt::Key_Delete, Qt::Key_R};
    QTest::keyClick(m_window.windowHandle(), kKeys.at(below(kKeys.size())));
}

void Monkey::typeText()
{
    constexpr std::array kTexts{"",     "0",      "1",    "2",         "7",     "40",
                                "100",  "0.001",  "2500", "1e12",      "-1",    "nan",
                                "none", "5, 900", "1..3", "failed<=0", "<b>%1&"};
    if (auto *entry = anyVisible<QLineEdit>()) {
        entry->selectAll();
        entry->insert(QLatin1String(kTexts.at(below(kTexts.size()))));
        QTest::keyClick(entry, Qt::Key_Return);
    }
}

void Monkey::chooseEntry()
{
    if (auto *choice = anyVisible<QComboBox>()) {
        choice->setCurrentIndex(below(choice->count()));
        emit choice->activated(choice->currentIndex());
    }
}

void Monkey::openSomething()
{
    const QStringList &presets = stories()[below(std::ssize(stories()))].presets;
    m_window.documents().open(presetPath(presets[below(presets.size())]));
    if (below(8) == 0)
        m_bench.watch({});
    else if (below(4) == 0)
        m_window.resize(1000 + below(920), 600 + below(480));
}

void Monkey::letTimePass()
{
    if (below(2) == 0)
        m_bench.view().playhead().advance(fromMs(below(3000)));
    else
        m_bench.view().playhead().seek(m_bench.view().extent() / 100 * below(101));
}

} // namespace qs::test

// The longest that each input keeps the window from handling events, with a large import open.

#include "files.h"
#include "main_window.h"
#include "own_home.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QMessageBox>
#include <QPushButton>
#include <QRandomGenerator>
#include <QSlider>
#include <QTabBar>
#include <QTest>

namespace qs::test {

namespace {

using namespace Qt::StringLiterals;

constexpr qint64 kTargetMs = 100;

/// A load test's results, with a name for each row so that no two rows share a group.
void writeTable(const QString &path, int rows)
{
    QRandomGenerator random(1);
    saveFile(path, [&](QIODevice &file) {
        put(file, "timeStamp,elapsed,label,responseCode\n");
        for (qint64 row = 0; row < rows; ++row)
            put(file, u"%1,%2,/item/%3,200\n"_s.arg(1'700'000'000'000 + 5 * row + random.bounded(5))
                          .arg(20 + random.bounded(200))
                          .arg(row)
                          .toStdString());
    });
}

/// Finds the longest time for which the window's thread handles no event.
class StallWatch
{
public:
    explicit StallWatch(MainWindow &window) : m_window(window)
    {
        QObject::connect(&m_pulse, &QTimer::timeout, [this] {
            m_longest = std::max(m_longest, m_sincePulse.restart());
            if (const auto *question = m_window.findChild<QMessageBox *>())
                question->button(QMessageBox::Discard)->click();
        });
        m_pulse.start(1);
        // What is refused, or runs out of memory, would be quick for the wrong reason.
        const auto fail = [this](const QString &message) {
            std::printf("  MISSED: %s\n", qPrintable(message));
            m_isMet = false;
        };
        QObject::connect(&window.bench(), &Workbench::refused, &m_pulse, fail);
        QObject::connect(&window.documents(), &Documents::failed, &m_pulse, fail);
    }

    /// Over `act`, and until all that it has started is done and painted.
    void measure(const char *name, const std::function<void()> &act)
    {
        m_longest = 0;
        m_sincePulse.start();
        act();
        while (m_window.bench().runs().isBusy() || m_window.tutor().isBusy())
            QTest::qWait(10);
        QTest::qWait(300);
        m_isMet = m_isMet && m_longest <= kTargetMs;
        std::printf("  %-28s %4lld ms%s\n", name, static_cast<long long>(m_longest),
                    m_longest <= kTargetMs ? "" : "  MISSED");
        std::fflush(stdout);
    }

    bool isMet() const { return m_isMet; }

private:
    MainWindow &m_window;
    QTimer m_pulse;
    QElapsedTimer m_sincePulse;
    qint64 m_longest = 0;
    bool m_isMet = true;
};

QAction &findAction(const MainWindow &window, const char *name)
{
    QList<QAction *> actions = window.findChildren<QAction *>();
    for (const QMenu *menu : window.findChildren<QMenu *>())
        actions += menu->actions();
    const auto found = std::ranges::find(actions, QLatin1String(name), &QObject::objectName);
    if (found == actions.end())
        qFatal("the window has no \"%s\"", name);
    return **found;
}

bool measureWith(int rows)
{
    const QTemporaryDir folder;
    writeTable(folder.filePath(u"load.csv"_s), rows);
    MainWindow window;
    window.navigator().go(&Workspace::setAllControls, true);
    window.resize(1280, 720);
    window.show();
    StallWatch watch(window);
    const auto trigger = [&](const char *action, int times = 1) {
        return [&window, action, times] {
            for (int time = 0; time < times; ++time) {
                findAction(window, action).trigger();
                QTest::qWait(30);
            }
        };
    };
    const auto showTab = [&](int tab) {
        return [&window, tab] { window.findChild<QTabBar *>(u"tabs"_s)->setCurrentIndex(tab); };
    };

    std::printf("%d rows\n", rows);
    watch.measure("import", [&] { window.documents().open(folder.filePath(u"load.csv"_s)); });
    watch.measure("+ ten times", trigger("raiseLimit", 10));
    // With more jobs than these, a live run is refused.
    watch.measure("go live", trigger("live"));
    watch.measure("simulate again", trigger("simulated"));
    watch.measure("add jobs", trigger("addJobs"));
    watch.measure("a slider", [&] {
        window.findChild<QWidget *>(u"slider.server.service_ms"_s)
            ->findChild<QSlider *>()
            ->setValue(8);
    });
    watch.measure("to the end", trigger("toEnd"));
    watch.measure("charts", showTab(1));
    watch.measure("table", showTab(2));
    watch.measure("copy the table", trigger("copyTable"));
    watch.measure("waterfall", showTab(0));
    watch.measure("compare", trigger("compare"));
    watch.measure("+ ten times in Compare", trigger("raiseLimit", 10));
    watch.measure("two more variants", trigger("addVariant", 2));
    watch.measure("to the end in Compare", trigger("toEnd"));
    watch.measure("undo five times", trigger("undo", 5));
    watch.measure("save", [&] { window.documents().saveTo(folder.filePath(u"saved.json"_s)); });
    watch.measure("leave Compare", trigger("compare"));
    watch.measure("open the lessons", trigger("lessons"));
    watch.measure("open a lesson", [&] { window.tutor().open(course().back().id); });
    watch.measure("check an answer", [&] { window.tutor().settings().check(); });
    return watch.isMet();
}

} // namespace

} // namespace qs::test

int main(int argc, char **argv)
{
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qputenv("QT_LOGGING_RULES", "default.warning=false");
    const qs::test::OwnHome home;
    const QApplication application(argc, argv);
    bool met = true;
    for (const int rows : {100'000, 1'000'000})
        met = qs::test::measureWith(rows) && met;
    return met ? 0 : 1;
}

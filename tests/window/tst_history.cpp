#include "slider_row.h"
#include "suite.h"
#include "window_driver.h"

#include <QComboBox>
#include <QLineEdit>
#include <QSlider>
#include <QTemporaryDir>

namespace qs::test {

using namespace Qt::StringLiterals;
using namespace std::chrono_literals;

class HistoryTest : public QObject
{
    Q_OBJECT

    using Act = std::function<void(WindowDriver &)>;
    static constexpr auto kSix =
        R"({"jobs": [{"count": 6}], "client": {"limit": 2}, "server": {"service_ms": 1000}})";

    static void dragCountSlider(WindowDriver &ui)
    {
        auto *slider = ui.find<SliderRow>("slider.count").findChild<QSlider *>();
        slider->setSliderDown(true);
        for (int stop = 6; stop < 12; ++stop)
            slider->setSliderPosition(stop);
        slider->setSliderDown(false);
    }

private slots:
    void eachChangeIsOneStep_data()
    {
        QTest::addColumn<Act>("act");
        const auto row = [](const char *name, const Act &act) { QTest::newRow(name) << act; };
        for (const char *button :
             {"raiseLimit", "hold", "cancelAll", "addJobs", "newSeed", "compare"})
            row(button, [button](WindowDriver &ui) { ui.click(button); });
        row("a slider drag", dragCountSlider);
        row("a strategy", [](WindowDriver &ui) {
            QTest::keyClick(&ui.find<QComboBox>("strategy"), Qt::Key_Down);
        });
        row("a field", [](WindowDriver &ui) { ui.type("client.timeout_ms", "250"); });
        row("the server", [](WindowDriver &ui) { ui.type("server.capacity", "1"); });
        row("a preset", [](WindowDriver &ui) { ui.window.documents().open(u"uneven"_s); });
        row("a race", [](WindowDriver &ui) { ui.find<QAction>("windowRace").trigger(); });
    }

    void eachChangeIsOneStep()
    {
        const QFETCH(Act, act);
        WindowDriver ui(kSix);
        ui.openFolds();
        ui.seek(400);
        const Variants before = ui.bench.document().variants().all();
        act(ui);
        ui.settle();
        const Variants after = ui.bench.document().variants().all();
        const Time makespan = ui.result().makespan;
        QVERIFY(after != before);

        ui.undo();
        QCOMPARE(ui.bench.document().variants().all(), before);
        QCOMPARE(ui.result().makespan, 3s);
        QVERIFY(!ui.find<QAction>("undo").isEnabled() && !ui.window.isWindowModified());
        ui.redo();
        QCOMPARE(ui.bench.document().variants().all(), after);
        QCOMPARE(ui.result().makespan, makespan);
    }

    void undoWorksFromTheBoxThatWasTypedIn()
    {
        WindowDriver ui(kSix);
        ui.openFolds();
        ui.find<QWidget>("client.timeout_ms").findChild<QLineEdit *>()->setFocus();
        ui.type("client.timeout_ms", "250");
        QCOMPARE(ui.result().ok, 0);
        ui.undo();
        QCOMPARE(ui.result().ok, 6);
    }

    void undoingACommandLeavesThePlayhead()
    {
        WindowDriver ui(kSix);
        ui.seek(1500);
        ui.click("hold");
        ui.undo();
        QCOMPARE(ui.view.playhead().time(), 1501ms);
    }

    void undoingAPresetBringsBackTheFileAndItsUnsavedChanges()
    {
        const QTemporaryDir folder;
        const QString path = folder.filePath(u"mine.json"_s);
        WindowDriver ui(kSix);
        QVERIFY(ui.window.documents().saveTo(path));
        ui.click("addJobs");
        ui.answerNextQuestion(QMessageBox::Discard);
        ui.window.documents().open(u"uneven"_s);
        QVERIFY(ui.bench.document().path().isEmpty());
        ui.undo();
        QCOMPARE(ui.result().jobs, 11);
        QCOMPARE(ui.bench.document().path(), path);
        QVERIFY(ui.window.isWindowModified());
        ui.undo();
        QVERIFY(!ui.window.isWindowModified());
    }

    void timedCommandsSurvive_data()
    {
        QTest::addColumn<Act>("act");
        const auto row = [](const char *name, const Act &act) { QTest::newRow(name) << act; };
        row("starting again", [](WindowDriver &ui) { ui.click("restart"); });
        row("a new seed", [](WindowDriver &ui) { ui.click("newSeed"); });
        row("a setting", [](WindowDriver &ui) { ui.type("client.retry.max", "1"); });
        row("a comparison", [](WindowDriver &ui) {
            ui.click("compare");
            ui.click("compare");
        });
        row("going live", [](WindowDriver &ui) {
            ui.click("live");
            ui.click("simulated");
        });
        row("a command before them", [](WindowDriver &ui) {
            ui.seek(100);
            ui.click("lowerLimit");
            ui.click("raiseLimit");
        });
    }

    void timedCommandsSurvive()
    {
        const QFETCH(Act, act);
        WindowDriver ui(kSix);
        ui.openFolds();
        ui.seek(400);
        ui.click("raiseLimit");
        ui.seek(1100);
        ui.click("cancelAll");
        act(ui);
        QCOMPARE(ui.result().ok, 2);
        QCOMPARE(ui.result().cancelled, 4);
        QCOMPARE(ui.result().finalLimit, 3);
    }

    void aSettingMadeAfterTheEndHoldsFromTheStart()
    {
        WindowDriver ui(kSix);
        ui.press(Qt::Key_End);
        ui.click("raiseLimit");
        QVERIFY(ui.bench.scenario().commands.empty());
        QCOMPARE(ui.result().makespan, 2s);
    }

    void theLastSettingsCanHoldFromTheStart()
    {
        WindowDriver ui(kSix);
        ui.seek(1400);
        ui.click("raiseLimit");
        ui.find<QAction>("keepSettings").trigger();
        ui.settle();
        QVERIFY(ui.bench.scenario().commands.empty());
        QCOMPARE(ui.result().makespan, 2s);
    }

    void removingAddedJobsLeavesOtherJobsTheirCommands()
    {
        WindowDriver ui(kSix);
        ui.openFolds();
        ui.click("addJobs");
        ui.click("addJobs");
        for (const int job : {8, 13})
            ui.window.controller().obey(CancelJob{jobAt(job - 1)});
        ui.settle();
        ui.click("removeCommand0");
        QCOMPARE(ui.result().jobs, 11);
        QCOMPARE(ui.result().cancelled, 1);
        QCOMPARE(ui.job(8).phase, Phase::Cancelled);
    }

    void aCommandGoesWithItsJobAndSaysSo()
    {
        WindowDriver ui(kSix);
        ui.openFolds();
        ui.window.controller().obey(CancelJob{jobAt(5)});
        ui.type("jobs.count", "4");
        QCOMPARE(ui.result().ok, 4);
        QVERIFY2(ui.notice().startsWith("1 timed command was"_L1), qPrintable(ui.notice()));
    }

    void onlyTheVariantThatChangedIsComputedAgain()
    {
        WindowDriver ui(kSix);
        ui.click("compare");
        const std::shared_ptr<const Trace> first = ui.bench.runs().at(0).lendTrace();
        ui.click("raiseLimit");
        QCOMPARE(ui.lanes(), (QStringList{u"Limit 2"_s, u"Limit 5"_s}));
        QCOMPARE(&ui.bench.runs().at(0).trace(), first.get());
    }

    void aLaneSaysWhenItsLimitDoesNotLast()
    {
        WindowDriver ui(kSix);
        ui.seek(400);
        ui.click("addJobs");
        ui.click("raiseLimit");
        ui.click("compare");
        QCOMPARE(ui.lanes(), (QStringList{u"Limit 2, later limit 3"_s, u"Limit 4"_s}));
    }
};

QS_SUITE(HistoryTest);

} // namespace qs::test

#include "tst_history.moc"

#include "suite.h"

#include "appearance.h"
#include "field_row.h"
#include "slider_row.h"
#include "strategies.h"
#include "window_driver.h"

#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QSlider>

using namespace Qt::StringLiterals;
using namespace std::chrono_literals;

namespace qs::test {

class ControlsTest : public QObject
{
    Q_OBJECT

    static constexpr auto kSix =
        R"({"jobs": [{"count": 6}], "client": {"limit": 2}, "server": {"service_ms": 1000}})";

private slots:
    void raisingTheLimitStartsAJobAndKeepsThePast()
    {
        WindowDriver ui(kSix);
        ui.seek(400);
        ui.click("raiseLimit");
        QCOMPARE(ui.count(Gauge::InSlot), 3);
        QCOMPARE(ui.job(1).attemptStart, 0ms);
        QCOMPARE(ui.job(3).attemptStart, 401ms);
    }

    void twoClicksAfterTheEndBothHoldFromTheStart()
    {
        WindowDriver ui("classic");
        ui.press(Qt::Key_End);
        ui.click("raiseLimit");
        ui.view.playhead().play();
        ui.view.playhead().advance(std::chrono::milliseconds(400));
        ui.window.controller().obey(SetLimit{5});
        QCOMPARE(ui.bench.scenario().client.limit, 5);
        QVERIFY(ui.bench.scenario().commands.empty());
    }

    void spacePressesTheFocusedButton()
    {
        WindowDriver ui(kSix);
        ui.find<QAbstractButton>("raiseLimit").setFocus();
        ui.press(Qt::Key_Space);
        QCOMPARE(ui.count(Gauge::Limit), 3);
    }

    void loweringTheLimitDrains()
    {
        WindowDriver ui(kSix);
        ui.seek(400);
        ui.click("lowerLimit");
        QCOMPARE(ui.count(Gauge::InSlot), 2);
        QCOMPARE(ui.result().makespan, 5s);
    }

    void noLimitEmptiesTheQueue()
    {
        WindowDriver ui(kSix);
        ui.seek(400);
        ui.find<QAbstractButton>("unlimited").click();
        ui.settle();
        QCOMPARE(ui.count(Gauge::InSlot), 6);
    }

    void timeGoesOnOverAHeldQueueUntilItIsResumed()
    {
        WindowDriver ui(kSix);
        ui.seek(400);
        ui.click("hold");
        ui.seek(9000);
        ui.clickJob(4);
        QCOMPARE(ui.sentence(),
                 u"job 4 has waited 9 s: the queue is held, and 1 job is ahead of it."_s);
        QCOMPARE(ui.find<QPushButton>("hold").text(), u"Resume queue"_s);
        ui.click("hold");
        QCOMPARE(ui.result().makespan, 11001ms);
    }

    void aSelectedJobCanBeCancelledAndRetried()
    {
        WindowDriver ui(kSix);
        ui.seek(400);
        ui.clickJob(2);
        QVERIFY(!ui.find<QPushButton>("retryJob").isVisible());
        ui.click("cancelJob");
        QCOMPARE(ui.job(2).phase, Phase::Cancelled);
        QCOMPARE(ui.job(3).phase, Phase::AwaitingReply);
        ui.click("retryJob");
        QCOMPARE(ui.job(2).phase, Phase::Queued);
        QCOMPARE(ui.result().ok, 6);
    }

    void jobsCanBeAddedAfterCancellingAll()
    {
        WindowDriver ui(kSix);
        ui.seek(400);
        ui.click("cancelAll");
        QCOMPARE(ui.sentence().left(47), u"Finished. 6 jobs in 401 ms: 0 ok, 6 cancelled. "_s);
        ui.click("addJobs");
        QCOMPARE(ui.result().jobs, 11);
        QCOMPARE(ui.result().ok, 5);
    }

    void theServersSlidersActFromNowOn()
    {
        WindowDriver ui(kSix);
        ui.seek(400);
        ui.find<SliderRow>("slider.server.error_rate").findChild<QSlider *>()->setFocus();
        ui.press(Qt::Key_End);
        ui.find<SliderRow>("slider.server.service_ms").findChild<QSlider *>()->setFocus();
        ui.press(Qt::Key_Right);
        QCOMPARE(ui.result().failed, 4);
        QCOMPARE(ui.result().makespan, 4s);
    }

    void onlyANewSeedChangesTheRandomDraws()
    {
        WindowDriver ui("classic");
        const Time first = ui.result().makespan;
        ui.click("restart");
        QCOMPARE(ui.result().makespan, first);
        ui.click("newSeed");
        QVERIFY(ui.bench.scenario().seed != 1);
    }

    void aStrategyThatNeedsALimitGetsOne()
    {
        WindowDriver ui("videos-starve");
        QTest::keyClick(&ui.find<QComboBox>("strategy"), Qt::Key_Down);
        ui.settle();
        QCOMPARE(strategyOf(ui.bench.scenario().client).name, "batch");
        QCOMPARE(ui.count(Gauge::Limit), 3);
    }

    void thePoolIsClearedStoppedAndStarted()
    {
        WindowDriver ui(R"({"jobs": [{"at_ms": 9000}], "client": {"strategy": "pool", "limit": 3,
                            "pool": {"min": 2, "create_ms": 100, "destroy_ms": 50}}})");
        ui.seek(500);
        ui.click("clearPool");
        QCOMPARE(ui.count(Gauge::Destroying), 2);
        QCOMPARE(ui.count(Gauge::Creating), 2);
        ui.click("stopPool");
        QCOMPARE(ui.result().rejected, 1);
        ui.seek(2000);
        ui.click("startPool");
        QCOMPARE(ui.result().ok, 1);
    }

    void everyFieldHasAControl()
    {
        WindowDriver ui(kSix);
        ui.openFolds();
        QCOMPARE(ui.window.findChildren<FieldRow *>().size(),
                 std::ssize(scenarioFields()) + std::ssize(groupFields())
                     + std::ssize(serverFields())
                     - 2); // The limit and the strategy have their own.
    }

    void aTypedValueChangesTheRun()
    {
        WindowDriver ui(kSix);
        ui.openFolds();
        ui.type("client.timeout_ms", "250");
        ui.type("jobs.count", "4");
        QCOMPARE(ui.result().failed, 4);
        ui.type("client.timeout_ms", "");
        ui.type("server.error_rate", "100");
        QCOMPARE(ui.result().statuses.at(Status::ServerError), 4);
    }

    void aBadValueSaysWhatIsAllowedAndChangesNothing()
    {
        WindowDriver ui(kSix);
        ui.openFolds();
        ui.type("client.retry.max", "2.5");
        QCOMPARE(ui.find<FieldRow>("client.retry.max").findChildren<QLabel *>().last()->text(),
                 u"Type a whole number from 0 to 1,000."_s);
        ui.type("client.adaptive.min", "900");
        QVERIFY2(ui.notice().startsWith("client.adaptive.min: 900 is more"_L1),
                 qPrintable(ui.notice()));
        QCOMPARE(ui.result().ok, 6);
    }

    void aNameStaysText()
    {
        WindowDriver ui(R"({"jobs": [{"name": "<b>&amp;", "service_ms": 10}]})");
        ui.press(Qt::Key_Down);
        QVERIFY2(ui.sentence().startsWith("<b>&amp; is in flight"_L1), qPrintable(ui.sentence()));
    }

    void theMenuSwitchesBetweenLightAndDark()
    {
        WindowDriver ui(kSix);
        const auto shownGround = [&] {
            return ui.find<QWidget>("stage").grab().toImage().pixelColor(2, 2);
        };
        ui.find<QAction>("scheme2").trigger();
        ui.settle();
        QCOMPARE(shownGround(), Theme::dark().card);
        ui.find<QAction>("scheme0").trigger();
        ui.settle();
        QCOMPARE(shownGround(), Theme::light().card);
    }

    void aLiveRunObeysTheSameButtons()
    {
        WindowDriver ui(
            R"({"jobs": [{"count": 4}], "client": {"limit": 1}, "server": {"service_ms": 1e8}})",
            Mode::Live);
        ui.click("raiseLimit");
        QTRY_COMPARE_WITH_TIMEOUT(ui.count(Gauge::Working), 2, 60'000);
        ui.click("cancelAll");
        QTRY_VERIFY_WITH_TIMEOUT(ui.view.summary() != nullptr, 60'000);
        QCOMPARE(ui.result().cancelled, 4);
        QCOMPARE(ui.result().end.totals.serverPeak, 2);
        ui.click("simulated");
        QCOMPARE(ui.result().cancelled, 4);
        QCOMPARE(ui.result().finalLimit, 2);
    }

    void aRunTooWideToGoLiveIsSimulatedAndSaysSo()
    {
        WindowDriver ui(R"({"jobs": [{"count": 1001, "service_ms": 10}]})", Mode::Live);
        QCOMPARE(ui.bench.mode(), Mode::Simulated);
        QVERIFY2(ui.notice().contains("It needs at least 1,001"_L1), qPrintable(ui.notice()));
    }
};

QS_SUITE(ControlsTest);

} // namespace qs::test

#include "tst_controls.moc"

#include "suite.h"

#include "spans.h"
#include "table_view.h"
#include "waterfall_view.h"
#include "window_driver.h"

#include <QAbstractButton>
#include <QAbstractItemModelTester>
#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QMenuBar>
#include <QSlider>

using namespace Qt::StringLiterals;
using namespace std::chrono_literals;

namespace qs::test {

class PaintCounter : public QObject
{
public:
    int paints = 0;

    bool eventFilter(QObject * /*watched*/, QEvent *event) override
    {
        paints += event->type() == QEvent::Paint ? 1 : 0;
        return false;
    }
};

class ViewsTest : public QObject
{
    Q_OBJECT

private slots:
    void aJobThatOnlyTheRunBeforeHadCannotBeSelected()
    {
        WindowDriver ui("classic");
        ui.view.select(jobAt(9));
        ui.view.select(jobAt(10));
        QVERIFY(ui.view.selected() == jobAt(9));
    }

    void theKeysStepFromEventToEvent()
    {
        WindowDriver ui("uneven");
        for (const auto &[key, time] : {std::pair(Qt::Key_Right, 1s),
                                        {Qt::Key_PageDown, 4s},
                                        {Qt::Key_Left, 1s},
                                        {Qt::Key_End, 6s},
                                        {Qt::Key_PageUp, 5s},
                                        {Qt::Key_Home, 0s}}) {
            ui.press(key);
            QCOMPARE(ui.view.playhead().time(), time);
        }
    }

    void thePlayheadMovesAtItsSpeedAndStopsAtTheEnd()
    {
        Playhead playhead;
        playhead.setEnd(10s);
        playhead.setSpeed(0.1);
        playhead.advance(1s);
        QCOMPARE(playhead.time(), 100ms);
        playhead.setSpeed(100);
        playhead.advance(1s);
        QCOMPARE(playhead.time(), 10s);
        QVERIFY(!playhead.isMoving());
    }

    void tokensArriveAfterAPauseAndAJumpPutsThemInPlace()
    {
        Playhead playhead;
        playhead.setEnd(10s);
        playhead.advance(1s);
        playhead.pause();
        playhead.advance(300ms);
        QCOMPARE(playhead.time(), 1s);
        QCOMPARE(playhead.motion().overrun, 300ms);
        playhead.advance(Motion::kMaxOverrun);
        QCOMPARE(playhead.motion().speed, 0);
        playhead.play();
        QCOMPARE(playhead.motion().since, 1s);
        playhead.seek(5s);
        QCOMPARE(playhead.motion().since, 5s);
    }

    void aLiveRunGoesOnWhileOneLooksBack()
    {
        WindowDriver ui(R"({"jobs": [{"service_ms": 1e8}, {"count": 3, "every_ms": 30}]})",
                        Mode::Live);
        ui.view.playhead().pause();
        ui.seek(0);
        QTRY_COMPARE_WITH_TIMEOUT(ui.view.trace().series(Gauge::Ok).latest(), 3, 60'000);
        QCOMPARE(ui.count(Gauge::Ok), 0);
        ui.click("goLive");
        QCOMPARE(ui.count(Gauge::Ok), 3);
    }

    void aPausedWindowDrawsNothing()
    {
        WindowDriver ui("classic");
        QTest::qWait(50);
        PaintCounter counter;
        qApp->installEventFilter(&counter);
        QTest::qWait(100);
        QCOMPARE(counter.paints, 0);
    }

    void theWaterfallSelectsScrubsAndZooms()
    {
        WindowDriver ui("uneven");
        auto &view = ui.find<WaterfallView>("waterfall");
        const WaterfallGeometry geometry(view.rect(), ui.view.trace(), view.shown());
        QTest::mouseClick(&view, Qt::LeftButton, {}, QPointF(geometry.axis.x(3s), 8).toPoint());
        QVERIFY(std::chrono::abs(ui.view.playhead().time() - 3s) < geometry.axis.spanOf(1));
        QTest::mouseClick(&view, Qt::LeftButton, {},
                          QPointF(geometry.axis.x(1s), geometry.y(3.5)).toPoint());
        QCOMPARE(ui.view.selected(), jobAt(3));
        ui.click("zoomIn");
        QCOMPARE(view.shown().to - view.shown().from, 3s);
    }

    void eachWaitIsASpanOfItsOwnKind()
    {
        WindowDriver ui(R"({"jobs": [{"service_ms": 100}, {"service_ms": 100, "fail_first": 1}],
            "client": {"start_delay_ms": 50, "retry": {"max": 1, "base_ms": 30}}, "network": {"connections": 1}})");
        const Trace &trace = ui.view.trace();
        std::vector<std::pair<Doing, Time>> lengths;
        for (const Span &span : spansOf(trace, jobAt(1), 1s, trace.size())) {
            if (span.to > span.from)
                lengths.emplace_back(span.doing, span.to - span.from);
        }
        const decltype(lengths) expected{{Doing::StartDelay, 50ms},
                                         {Doing::WaitsForConnection, 100ms},
                                         {Doing::Attempt, 100ms},
                                         {Doing::BacksOff, 30ms},
                                         {Doing::Attempt, 100ms}};
        QVERIFY(lengths == expected);
    }

    void theOverviewKeepsOneStragglerAmongThousands()
    {
        WindowDriver ui(
            R"({"jobs": [{"count": 3000, "service_ms": 1}, {"service_ms": 9000, "fail_first": 1},
                                     {"count": 3000, "service_ms": 1}]})");
        const Envelope all = envelopeOf(ui.view.trace(), 0, 6001);
        QCOMPARE(all.lastEnd, 9s);
        QCOMPARE(all.firstFailure, 9s);
        QCOMPARE(envelopeOf(ui.view.trace(), 3008, 6001).lastEnd, 1ms);
    }

    void aSlotKnowsHowLongItStoodIdle()
    {
        WindowDriver ui("batches");
        QCOMPARE(ui.view.trace().overview().slotHistories().at(0).busyBy(3100ms), 900ms);
    }

    void theTableSortsFiltersCopiesAndSharesItsSelection()
    {
        WindowDriver ui(R"({"jobs": [{"name": "=1+1", "service_ms": 30, "fail_first": 2},
            {"count": 2, "service_ms": {"list": [200, 10]}}], "client": {"retry": {"max": 1}}})");
        ui.press(Qt::Key_End);
        ui.press(Qt::Key_3, Qt::AltModifier);
        auto &table = ui.find<TableView>("table");
        const QAbstractItemModelTester tester(table.model());
        table.horizontalHeader()->setSortIndicator(5, Qt::DescendingOrder);
        QCOMPARE(table.model()->index(0, 0).data().toString(), u"2"_s);
        table.setCurrentIndex(table.model()->index(2, 0));
        QCOMPARE(ui.view.selected(), jobAt(2));
        ui.view.select(jobAt(0));
        QCOMPARE(table.currentIndex().row(), 1);

        ui.find<QLineEdit>("filter").setText(u"FAILED"_s);
        ui.click("copyTable");
        QCOMPARE(QApplication::clipboard()->text().section(u'\n', 1),
                 u"1\t'=1+1\t0.0\t0.0\t30.0\t60.0\t2\tfailed\t500\n"_s);
        ui.find<QLineEdit>("filter").clear();
        ui.find<QComboBox>("tableRows").setCurrentIndex(1);
        QCOMPARE(table.model()->rowCount({}), 4);
    }

    void aWindowBeatsBatchesOnOnePlayhead()
    {
        WindowDriver ui("classic");
        ui.find<QAction>("windowRace").trigger();
        ui.settle();
        QCOMPARE(ui.lanes(), (QStringList{u"Sliding window"_s, u"Batches"_s}));
        QCOMPARE(ui.result().makespan, 8400ms);
        ui.press(Qt::Key_1);
        QCOMPARE(ui.view.extent(), 12s);
    }

    void aLookAtTheComparisonLeavesTheScenarioAsItWas()
    {
        WindowDriver ui("classic");
        ui.click("compare");
        QCOMPARE(ui.bench.scenario().client.limit, 6);
        ui.click("compare");
        QCOMPARE(ui.bench.scenario().client.limit, 3);
        QVERIFY(!ui.window.isWindowModified());
    }

    void anotherScenarioBringsTheStageBackAndClearsTheSweep()
    {
        WindowDriver ui("classic");
        ui.click("sweep");
        ui.press(Qt::Key_Return);
        QVERIFY(ui.find<QLabel>("sweepVerdict").text().startsWith("Best: "_L1));
        ui.openLesson("slots");
        QVERIFY(ui.find<QWidget>("stage").isVisible());
        QVERIFY(ui.find<QLabel>("sweepVerdict").text().startsWith("Try many"_L1));
    }

    void theSidePanelEditsOneVariantsClientAndEveryVariantsJobs()
    {
        WindowDriver ui("uneven");
        ui.click("compare");
        ui.click("addVariant");
        ui.click("lowerLimit");
        ui.openFolds();
        ui.type("jobs.count", "9");
        for (std::size_t lane = 0; lane < 3; ++lane)
            QCOMPARE(ui.bench.runs().at(lane).summary().value().jobs, 9);
        QCOMPARE(ui.lanes(), (QStringList{u"Limit 2"_s, u"Limit 4"_s, u"Limit 7"_s}));
        ui.click("compare");
        QVERIFY(ui.find<QWidget>("stage").isVisible());
        QCOMPARE(ui.count(Gauge::Limit), 7);
    }

    void presentingHidesThePanelsAndKeepsTheKeys()
    {
        WindowDriver ui("uneven");
        ui.press(Qt::Key_F5);
        QVERIFY(!ui.window.menuBar()->isVisible() && !ui.find<QWidget>("limit").isVisible());
        ui.press(Qt::Key_PageDown);
        QCOMPARE(ui.view.playhead().time(), 1s);
        ui.press(Qt::Key_Escape);
        QVERIFY(ui.find<QWidget>("limit").isVisible());
    }

    void everyControlHasAName()
    {
        WindowDriver ui("pool-cold");
        ui.openFolds();
        for (const QWidget *widget : ui.window.findChildren<QWidget *>()) {
            const auto *button = qobject_cast<const QAbstractButton *>(widget);
            const bool named = !widget->accessibleName().isEmpty()
                               || (button != nullptr && !button->text().isEmpty());
            const bool takesFocus =
                (widget->focusPolicy() & Qt::TabFocus) != 0 && widget->focusProxy() == nullptr;
            QVERIFY2(named || !takesFocus || !widget->isVisible(),
                     widget->metaObject()->className());
        }
    }
};

QS_SUITE(ViewsTest);

} // namespace qs::test

#include "tst_views.moc"

#include "suite.h"

#include "window_driver.h"

#include <QSettings>

using namespace Qt::StringLiterals;

namespace qs::test {

class TourTest : public QObject
{
    Q_OBJECT

    static QRect placeOf(WindowDriver &ui, const char *name)
    {
        const auto &widget = ui.find<QWidget>(name);
        return {widget.mapTo(&ui.window, QPoint()), widget.size()};
    }

    static bool isTouring(WindowDriver &ui)
    {
        return ui.window.navigator().workspace().isTouring();
    }

private slots:
    void itIsOfferedOnce()
    {
        QSettings().remove("tourSeen"_L1);
        WindowDriver ui("classic");
        ui.window.tour().offer();
        QVERIFY(ui.shows("tour"));
        ui.press(Qt::Key_Escape);
        ui.window.tour().offer();
        QVERIFY(!ui.shows("tour"));
    }

    // Without `settle`, which would pause the run itself.
    void eachCardHoldsTheRunWhereJobsWaitAndTheRunThenPlaysOn()
    {
        WindowDriver ui("classic", Mode::Live);
        ui.window.tour().start();
        QTRY_VERIFY_WITH_TIMEOUT(!ui.bench.runs().isBusy(), 60'000);
        Playhead &playhead = ui.view.playhead();
        QVERIFY(ui.count(Gauge::Ok) + ui.count(Gauge::Failed) > 0);
        Time held{};
        while (isTouring(ui)) {
            held = playhead.time();
            playhead.advance(fromMs(60'000));
            QCOMPARE(playhead.time(), held);
            QVERIFY(ui.count(Gauge::Queued) > 0 && ui.count(Gauge::InSlot) == 3);
            if (!ui.window.tour().isAtLastCard())
                ui.view.seekToEnd(); // The next card finds its moment all the same.
            ui.window.tour().goOn();
        }
        QVERIFY(playhead.isMoving() && playhead.time() == held);
        QVERIFY(ui.shows("wayLearn"));
    }

    void raisingTheLimitAsItSaysMovesTheNextJobIn()
    {
        WindowDriver ui("classic", Mode::Live);
        ui.trigger("showTour");
        ui.click("tourNext");
        ui.click("raiseLimit");
        QCOMPARE(ui.count(Gauge::InSlot), 4);
        QVERIFY(ui.shows("tour"));
    }

    void itsCardCoversNothingAndNextStaysUnderThePointer()
    {
        WindowDriver ui("classic");
        ui.window.resize(960, 540);
        ui.trigger("showTour");
        ui.layOut();
        const QRect next = placeOf(ui, "tourNext");
        for (const char *target : {"stage", "limit", "scrubber", "allControls", "start"}) {
            QTRY_VERIFY(placeOf(ui, "tourRing").contains(placeOf(ui, target)));
            QVERIFY(!placeOf(ui, "tour").intersects(placeOf(ui, "stage")));
            QCOMPARE(placeOf(ui, "tourNext"), next);
            ui.press(Qt::Key_Return);
        }
        QVERIFY(!isTouring(ui));
    }
};

QS_SUITE(TourTest);

} // namespace qs::test

#include "tst_tour.moc"

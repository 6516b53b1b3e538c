#include "suite.h"

#include "field_row.h"
#include "stage_view.h"
#include "window_driver.h"

#include <QApplication>
#include <QCheckBox>
#include <QContextMenuEvent>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QTextBrowser>

using namespace Qt::StringLiterals;

namespace qs::test {

class NewcomerTest : public QObject
{
    Q_OBJECT

private slots:
    void eachWayInLeadsThere_data()
    {
        QTest::addColumn<QByteArray>("way");
        QTest::addColumn<QByteArray>("action");
        QTest::newRow("learn") << QByteArray("wayLearn") << QByteArray("lessons");
        QTest::newRow("write") << QByteArray("wayWrite") << QByteArray("code");
        QTest::newRow("find") << QByteArray("wayFind") << QByteArray("probe");
    }
    void eachWayInLeadsThere()
    {
        const QFETCH(QByteArray, way);
        const QFETCH(QByteArray, action);
        WindowDriver ui("classic");
        ui.click("start");
        ui.click(way);
        QVERIFY(ui.find<QAction>(action).isChecked() && !ui.find<QAction>("start").isChecked());
    }

    void aPresetIsFoundByWhatItShows()
    {
        WindowDriver ui("classic");
        ui.press(Qt::Key_P, Qt::ControlModifier);
        QTest::keyClicks(ui.window.focusWidget(), u"HEDGED quicker"_s);
        QTest::keyClick(ui.window.focusWidget(), Qt::Key_Return);
        ui.settle();
        QCOMPARE(ui.bench.scenario().name, "The tail, cut by hedging");
        QVERIFY(ui.find<StageView>("stage").isVisible());
    }

    void aSettingIsFoundChangedAndMarked()
    {
        WindowDriver ui("classic");
        ui.find<QLineEdit>("findSetting").setText(u"server cores"_s);
        const auto *mark = ui.find<FieldRow>("server.cores").findChild<QLabel *>(u"changeMark"_s);
        QVERIFY(mark->isHidden());
        ui.type("server.cores", "2");
        QCOMPARE(ui.bench.scenario().server.cores, 2.0);
        QVERIFY(!mark->isHidden());
    }

    void aCheckboxStaysWhereItIsWhenItIsTicked()
    {
        WindowDriver ui("classic");
        ui.find<QLineEdit>("findSetting").setText(u"retry"_s);
        ui.layOut();
        auto *box = ui.find<QWidget>("foundSettings").findChild<QCheckBox *>();
        const QPoint before = box->mapTo(&ui.window, QPoint());
        box->click();
        ui.layOut();
        QVERIFY(box->parentWidget()->findChild<QLabel *>(u"changeMark"_s)->isVisible());
        QCOMPARE(box->mapTo(&ui.window, QPoint()), before);
    }

    void aWordThatIsPaintedLeadsToTheGlossary()
    {
        WindowDriver ui("classic");
        auto &stage = ui.find<StageView>("stage");
        QPoint place(0, 24);
        while (place.x() < stage.width() && stage.wordsAt(place) != u"In flight")
            place.rx() += 20;
        QContextMenuEvent click(QContextMenuEvent::Mouse, place, stage.mapToGlobal(place));
        QCoreApplication::sendEvent(&stage, &click);
        auto *menu = qobject_cast<QMenu *>(QApplication::activePopupWidget());
        QVERIFY(menu != nullptr);
        menu->actions().last()->trigger();
        menu->close();
        QCOMPARE(ui.find<QTextBrowser>("manualText").textCursor().selectedText(), u"in flight"_s);
    }

    void theManualOpensAtTheKeysAndFollowsItsLinks()
    {
        WindowDriver ui("classic");
        ui.trigger("showKeys");
        auto &text = ui.find<QTextBrowser>("manualText");
        QCOMPARE(text.textCursor().selectedText(), u"Keys"_s);
        emit text.anchorClicked(QUrl(u"programs.md#the-code-view"_s));
        QCOMPARE(text.textCursor().selectedText(), u"The Code view"_s);
    }

    void theKeyForLessonsMovesTheFocusToThem()
    {
        WindowDriver ui("classic");
        ui.press(Qt::Key_L, Qt::ControlModifier);
        QCOMPARE(ui.window.focusWidget()->objectName(), u"lesson."_s + course().front().id);
    }
};

QS_SUITE(NewcomerTest);

} // namespace qs::test

#include "tst_newcomer.moc"

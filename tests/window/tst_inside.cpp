#include "marked_code.h"
#include "suite.h"
#include "variables_strip.h"
#include "window_driver.h"

#include <QLabel>
#include <QPushButton>
#include <QTabBar>

namespace qs::test {

using namespace Qt::StringLiterals;

/// The Code view's variables, its steps, and the user as the scheduler.
class InsideTest : public QObject
{
    Q_OBJECT

    static void open(WindowDriver &ui, const char *example)
    {
        ui.showSide(Workspace::Side::Code);
        ui.find<QAction>(example).trigger();
    }

    static QStringList variables(WindowDriver &ui)
    {
        return ui.find<VariablesStrip>("codeVariables").inWords();
    }

    static std::vector<QWidget *> rows(WindowDriver &ui)
    {
        std::vector<QWidget *> shown;
        for (QWidget *row = nullptr;
             (row = ui.window.findChild<QWidget *>(u"taskRow%1"_s.arg(shown.size()))) != nullptr
             && !row->isHidden();)
            shown.push_back(row);
        return shown;
    }

    static QString wordsOf(const QWidget *row)
    {
        return row->findChild<QLabel *>(u"words"_s)->text().simplified();
    }

    static QStringList tasks(WindowDriver &ui)
    {
        QStringList words;
        std::ranges::transform(rows(ui), std::back_inserter(words), wordsOf);
        return words;
    }

    static void beScheduler(WindowDriver &ui)
    {
        ui.find<QTabBar>("codeTabs").setCurrentIndex(3);
        ui.layOut();
        ui.click("beScheduler");
        ui.settle();
    }

    /// Clicks that button in the first row that has those words.
    static void choose(WindowDriver &ui, const QString &words, const QString &caption)
    {
        for (const QWidget *row : rows(ui)) {
            for (QPushButton *button : row->findChildren<QPushButton *>()) {
                if (wordsOf(row).contains(words) && !button->isHidden()
                    && button->text().startsWith(caption)) {
                    button->click();
                    ui.settle();
                    ui.view.seekToEnd();
                    return;
                }
            }
        }
        QFAIL(qPrintable(u"no %1 for %2 in %3"_s.arg(caption, words, tasks(ui).join(u'|'))));
    }

private slots:
    void variablesRewindAndStepsGoBothWays()
    {
        WindowDriver ui("uneven");
        open(ui, "semaphore.js");
        ui.press(Qt::Key_Return, Qt::ControlModifier);
        ui.seek(5500);
        QCOMPARE(variables(ui), (QStringList{u"free = 1 (was 0)"_s, u"waiting = 0 items"_s}));
        ui.seek(500);
        QCOMPARE(variables(ui), (QStringList{u"free = 0"_s, u"waiting = 2 items"_s}));

        ui.press(Qt::Key_F8);
        QCOMPARE(ui.view.playhead().time(), fromMs(1000));
        QCOMPARE(tasks(ui), (QStringList{u"sendInSlot #1 ran, and has ended"_s,
                                         u"sendInSlot #3 is ready at line 16"_s,
                                         u"sendInSlot #2 waits for job 2 at line 7"_s,
                                         u"sendInSlot #4 waits at line 16"_s}));
        QCOMPARE(variables(ui).last(), u"waiting = 1 item (was 2 items)"_s);
        ui.press(Qt::Key_F8);
        QCOMPARE(ui.view.playhead().time(), fromMs(1000));
        QCOMPARE(tasks(ui).first(), u"sendInSlot #3 ran, and waits for job 3 at line 7"_s);
        QCOMPARE(variables(ui).last(), u"waiting = 1 item"_s);
        ui.press(Qt::Key_F7);
        ui.press(Qt::Key_F7);
        QCOMPARE(ui.text("taskStep"), u"Step 1 of 7, at 0 s: top level ran from line 1."_s);

        ui.find<MarkedCode>("codeText").insertPlainText(u"\n"_s);
        QCOMPARE(variables(ui), QStringList());
    }

    void theLimitIsBrokenByHandAndTheChoiceIsUndone()
    {
        WindowDriver ui("uneven");
        open(ui, "check-then-claim.js");
        beScheduler(ui);
        choose(ui, u"timer"_s, u"Fire"_s);
        choose(ui, u"job 1"_s, u"Reply"_s); // Its check does not count the claim that is pending.
        choose(ui, u"timer"_s, u"Fire"_s);
        choose(ui, u"timer"_s, u"Fire"_s);
        QVERIFY(ui.text("codeMessage").startsWith(u"Choose below"_s));
        choose(ui, u"timer"_s, u"Fire"_s);
        QCOMPARE(
            ui.text("codeMessage"),
            u"You have broken the limit: 3 jobs were in flight at once, and the limit is 2."_s);
        ui.click("undoChoice");
        ui.settle();
        QVERIFY(ui.text("codeMessage").startsWith(u"Choose below"_s));

        ui.press(Qt::Key_Return, Qt::ControlModifier);
        QCOMPARE(ui.result().end.reason, EndReason::Complete);
        QVERIFY(!ui.shows("undoChoice"));

        beScheduler(ui);
        ui.click("code");
        QCOMPARE(ui.result().end.reason, EndReason::Complete);
    }

    void aThreadTakesOneLineForEachClick()
    {
        WindowDriver ui(R"({"jobs": [{"count": 1}]})");
        ui.showSide(Workspace::Side::Code);
        ui.window.code().session().startFrom({"race.py", R"(import os, threading, urllib.request
total = 0
def add():
    global total
    seen = total
    total = seen + 1
both = [threading.Thread(target=add) for _ in range(2)]
for each in both: each.start()
for each in both: each.join()
urllib.request.urlopen(os.environ["QUEUESCOPE_URL"] + "/1")
print("total", total)
)"});
        beScheduler(ui);
        QCOMPARE(variables(ui), QStringList{u"total = 0"_s});
        for (const QString &thread : {u"thread 2"_s, u"thread 3"_s, u"thread 2"_s, u"thread 3"_s})
            choose(ui, thread, u"Run line"_s);
        choose(ui, u"job 1"_s, u"Reply"_s);
        QVERIFY2(ui.text("codeMessage").contains(u"total 1"_s), qPrintable(ui.text("codeMessage")));
    }

    void cleanup() { QDir(Recovery::folder()).removeRecursively(); }
};

QS_SUITE(InsideTest);

} // namespace qs::test

#include "tst_inside.moc"

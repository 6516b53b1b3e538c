#include "files.h"
#include "marked_code.h"
#include "scenario_writer.h"
#include "suite.h"
#include "window_driver.h"

#include <QClipboard>
#include <QComboBox>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QTabBar>
#include <QTemporaryDir>
#include <QTextBlock>

namespace qs::test {

using namespace Qt::StringLiterals;

class CodeTest : public QObject
{
    Q_OBJECT

    static constexpr int kPatience = 60'000;

    QTemporaryDir m_folder;

    static MarkedCode &showCode(WindowDriver &ui, const char *example = nullptr)
    {
        ui.showSide(Workspace::Side::Code);
        if (example != nullptr)
            ui.find<QAction>(example).trigger();
        return ui.find<MarkedCode>("codeText");
    }

    static void run(WindowDriver &ui) { ui.press(Qt::Key_Return, Qt::ControlModifier); }
    static QString message(WindowDriver &ui) { return ui.text("codeMessage"); }

    static void check(WindowDriver &ui)
    {
        ui.click("checkCode");
        QTRY_VERIFY_WITH_TIMEOUT(!ui.window.code().session().isChecking(), kPatience);
        ui.settle();
    }

    QString fileWith(const QString &name, const std::string &text)
    {
        QString path = m_folder.filePath(name);
        saveFile(path, [&](QIODevice &file) { put(file, text); });
        return path;
    }

private slots:
    void marksAndOutputFollowThePlayheadBothWays()
    {
        WindowDriver ui("uneven");
        const MarkedCode &text = showCode(ui, "semaphore.js");
        run(ui);
        const auto &output = ui.find<QPlainTextEdit>("codeOutput");
        ui.seek(1500);
        QCOMPARE(text.marksInWords(), (QStringList{u"7: job 2, job 3"_s, u"16: job 4"_s}));
        QCOMPARE(output.toPlainText().simplified(), u"1.0 s 1 200"_s);
        ui.clickJob(4);
        QCOMPARE(ui.sentence(), u"job 4 has waited 1.5 s, at line 16: 2 of 2 slots are in use."_s);
        ui.seek(500);
        QCOMPARE(text.marksInWords(), (QStringList{u"7: job 1, job 2"_s, u"16: job 3, job 4"_s}));
        QCOMPARE(output.toPlainText(), QString());
    }

    void typingIndentsAndTakesTheKeysOfTheWindow()
    {
        WindowDriver ui("uneven");
        MarkedCode &text = showCode(ui, "workers.js");
        run(ui);
        text.selectAll();
        for (const char *line : {"if (c) {", "a + 1;", "}"}) {
            QTest::keyClicks(&text, QLatin1String(line));
            ui.press(Qt::Key_Return);
        }
        QCOMPARE(text.toPlainText(), u"if (c) {\n  a + 1;\n}\n"_s);
        QCOMPARE(ui.bench.runs().size(), 1);
        QVERIFY(text.marksInWords().isEmpty()
                && message(ui).startsWith(u"The stage shows an earlier version"));
        QTRY_VERIFY_WITH_TIMEOUT(!text.document()->firstBlock().layout()->formats().isEmpty(),
                                 kPatience);
        ui.press(Qt::Key_F, Qt::ControlModifier);
        QTest::keyClicks(&ui.find<QLineEdit>("findText"), u"A + 1"_s);
        QCOMPARE(text.textCursor().selectedText(), u"a + 1"_s);
    }

    void anErrorAndAStallAreSaidAndTheTextIsKept()
    {
        WindowDriver ui("uneven");
        MarkedCode &text = showCode(ui);
        text.setPlainText(u"\nnothing.here"_s);
        run(ui);
        QCOMPARE(message(ui), u"Line 2: ReferenceError: nothing is not defined"_s);
        QCOMPARE(text.toPlainText(), u"\nnothing.here"_s);
        text.setPlainText(
            u"await fetch(process.env.QUEUESCOPE_URL + '/1');\nawait new Promise(() => {});"_s);
        run(ui);
        QCOMPARE(message(ui), u"The run stalls at 1 s, with 3 jobs unfinished."_s);
        ui.click("codeOffer");
        QCOMPARE(text.marksInWords(), QStringList(u"2: 1 waiting"_s));
    }

    void pastedHomeworkPlaysItsSleepsAndIsCheckedWithACaller()
    {
        WindowDriver ui("classic");
        MarkedCode &text = showCode(ui);
        text.setPlainText(
            u"async function pool<T>(items: T[], most: number, work: (item: T) => "
            u"Promise<unknown>) {\n"
            "  const worker = async () => { while (items.length) await work(items.shift()!); };\n"
            "  await Promise.all(Array.from({ length: most }, worker));\n}\n"
            "pool([1000, 5000, 3000], 2, (ms) => new Promise((go) => setTimeout(go, ms)));\n"_s);
        QCOMPARE(ui.window.code().session().draft().name, "limiter.ts");
        run(ui);
        QCOMPARE(ui.result().jobs, 3);
        check(ui);
        QVERIFY(!ui.find<QTabBar>("codeTabs").tabRect(2).isEmpty());
        QVERIFY2(message(ui).startsWith(u"It passed all 300"), qPrintable(message(ui)));
        QVERIFY(ui.text("checkNotes").contains(u"called pool(items, limit, task)"));
        ui.find<QTabBar>("codeTabs").setCurrentIndex(2);
        ui.click("playCaller");
        QCOMPARE(ui.result().jobs, 10);
        ui.seek(1);
        QVERIFY(!ui.find<MarkedCode>("callerText").toPlainText().isEmpty());
        QVERIFY(text.marksInWords().join(u' ').contains(u"upload 1, upload 2, upload 3"));
    }

    void withoutAVerdictNothingShowsAsPassedAndTheCallCanBeNamed()
    {
        WindowDriver ui("classic");
        showCode(ui).setPlainText(
            u"const all = (options) => Promise.all(options.work.map((one) => one()));"_s);
        check(ui);
        QVERIFY2(message(ui).startsWith(u"There is no verdict. It starts no work."),
                 qPrintable(message(ui)));
        QCOMPARE(ui.text("checkCount1"), u"not checked"_s);
        ui.click("codeOffer");
        QTest::keyClicks(&ui.find<QLineEdit>("codeCall"), u"all({ work: tasks, limit })"_s);
        check(ui);
        QVERIFY(ui.text("checkCount1").startsWith(u"fails in"));
    }

    void eachThreadHasItsMark()
    {
        WindowDriver ui("uneven");
        MarkedCode &text = showCode(ui);
        text.setPlainText(u"import threading, urllib.request\ndef send():\n    "
                          u"urllib.request.urlopen('http://a.invalid/x?delay_ms=900')\n"
                          "one = threading.Thread(target=send)\none.start()\none.join()\n"_s);
        run(ui);
        ui.seek(500);
        QCOMPARE(text.marksInWords(), (QStringList{u"3: thread 2: GET /x"_s, u"6: main thread"_s}));
        ui.seek(900);
        QCOMPARE(text.marksInWords(), QStringList());
        text.setPlainText(
            u"const wait = (ms) => new Promise((go) => setTimeout(go, ms));\nawait wait(900);"_s);
        run(ui);
        ui.seek(900);
        QCOMPARE(ui.result().ok, 1);
        QCOMPARE(text.marksInWords(), QStringList());
    }

    void aCheckPutsItsFailureOnTheStagePaused()
    {
        WindowDriver ui("classic");
        showCode(ui, "check-then-claim.js");
        ui.click("checkCode");
        QTRY_VERIFY_WITH_TIMEOUT(message(ui).endsWith(u"A small run that shows it is on the stage.")
                                     && !ui.bench.runs().isBusy(),
                                 kPatience);
        QVERIFY2(message(ui).startsWith(u"Line "), qPrintable(message(ui)));
        QVERIFY(ui.view.playhead().isPaused() && ui.count(Gauge::InFlight) > 3);
        QVERIFY(ui.find<QLabel>("checkCount1").text().startsWith(u"fails in"));
        ui.click("codeOffer");
        QCOMPARE(ui.result().jobs, 10);
        showCode(ui, "workers.py");
        ui.click("checkCode");
        QTRY_VERIFY_WITH_TIMEOUT(message(ui).startsWith(u"It passed all 300"), kPatience);
    }

    void afterAFailedCheckTheUsersScenarioComesBack_data()
    {
        QTest::addColumn<std::function<void(WindowDriver &)>>("goOn");
        const auto row = [](const char *name, const std::function<void(WindowDriver &)> &goOn) {
            QTest::newRow(name) << goOn;
        };
        row("run", run);
        row("a check that passes", check);
        row("closing the Code view", [](WindowDriver &ui) { ui.click("code"); });
        row("run, after undoing back to the failure", [](WindowDriver &ui) {
            run(ui);
            ui.bench.undo();
            ui.bench.undo();
            QVERIFY(ui.window.windowTitle().contains(u"goes wrong"));
            run(ui);
        });
    }
    void afterAFailedCheckTheUsersScenarioComesBack()
    {
        const QFETCH(std::function<void(WindowDriver &)>, goOn);
        WindowDriver ui("classic");
        QVERIFY(ui.window.documents().saveTo(m_folder.filePath(u"mine.json"_s)));
        const QString title = ui.window.windowTitle();
        const QString fix = showCode(ui, "workers.js").toPlainText();
        MarkedCode &text = showCode(ui, "check-then-claim.js");
        check(ui);
        QVERIFY(ui.window.windowTitle().contains(u"goes wrong"));

        text.setPlainText(fix);
        goOn(ui);
        QCOMPARE(ui.window.windowTitle(), title);
        QCOMPARE(ui.result().jobs, 10);
        QCOMPARE(text.toPlainText(), fix);
        QVERIFY(!ui.bench.document().isModified());
    }

    void aCheckThatEndsLateLeavesTheUserWhereTheyAre_data()
    {
        QTest::addColumn<std::function<void(WindowDriver &)>>("moveOn");
        const auto row = [](const char *name, const std::function<void(WindowDriver &)> &moveOn) {
            QTest::newRow(name) << moveOn;
        };
        const auto trigger = [](const char *action) {
            return [action](WindowDriver &ui) { ui.find<QAction>(action).trigger(); };
        };
        row("another scenario", [](WindowDriver &ui) { ui.window.documents().open(u"uneven"_s); });
        row("run", trigger("runCode"));
        row("a watch", [](WindowDriver &ui) { ui.bench.watch({}); });
        row("a timed command", [](WindowDriver &ui) {
            Scenario held = ui.bench.scenario();
            held.insert({fromMs(100), HoldQueue()});
            ui.bench.change({}, VariantSet({held}), Playback::GoesOn);
        });
        row("the settings", [](WindowDriver &ui) { ui.showSide(Workspace::Side::Settings); });
        row("Home", [](WindowDriver &ui) { ui.window.navigator().toggleHome(); });
        row("Sweep", [](WindowDriver &ui) { ui.window.navigator().toggleSweep(); });
        row("a dialog", [](WindowDriver &ui) { (new QDialog(&ui.window))->open(); });
        row("a wait, as for a file to be saved", [](WindowDriver &ui) {
            QEventLoop wait;
            connect(&ui.window.code().session(), &CodeSession::changed, &wait, &QEventLoop::quit);
            while (ui.window.code().session().isChecking())
                wait.exec();
            QVERIFY(!ui.window.code().session().showsCounterexample());
        });
    }
    void aCheckThatEndsLateLeavesTheUserWhereTheyAre()
    {
        const QFETCH(std::function<void(WindowDriver &)>, moveOn);
        WindowDriver ui("classic");
        const CodeSession &session = ui.window.code().session();
        showCode(ui, "check-then-claim.js");
        ui.find<QAction>("checkCode").trigger();
        moveOn(ui);
        const QString title = ui.window.windowTitle();
        const Workspace workspace = ui.window.navigator().workspace();
        QTRY_VERIFY_WITH_TIMEOUT(!session.isChecking(), kPatience);
        QCOMPARE(ui.window.windowTitle(), title);
        QVERIFY(ui.window.navigator().workspace() == workspace);
        QVERIFY(session.checked() && session.checked()->verdict.counterexample);
    }

    void aRunningCheckKeepsItsLimitWhenAnotherScenarioIsOpened()
    {
        WindowDriver ui("classic");
        showCode(ui, "workers.js");
        ui.find<QAction>("checkCode").trigger();
        QVERIFY(ui.window.documents().open(u"uneven"_s));
        QCOMPARE(ui.window.code().session().task(false).limit, 3);
    }

    void theFailingRunCanBeShownAgain()
    {
        WindowDriver ui("classic");
        showCode(ui, "check-then-claim.js");
        check(ui);
        ui.click("codeOffer");
        QCOMPARE(ui.result().jobs, 10);
        QVERIFY2(message(ui).startsWith(u"Line 20: The slot is claimed here"),
                 qPrintable(message(ui)));
        QCOMPARE(ui.find<QPushButton>("codeOffer").text(), u"Show it"_s);
        ui.click("codeOffer");
        QVERIFY(ui.window.windowTitle().contains(u"goes wrong"));
        QVERIFY(ui.view.playhead().isPaused() && ui.count(Gauge::InFlight) > 3);
    }

    void anotherProgramEndsTheCheckOfTheLast()
    {
        WindowDriver ui("classic");
        showCode(ui, "check-then-claim.js");
        ui.find<QAction>("checkCode").trigger();
        MarkedCode &text = showCode(ui, "workers.py");
        QVERIFY(!ui.window.code().session().isChecking());
        ui.find<QAction>("checkCode").trigger();
        text.setPlainText(u"print(1)"_s);
        QVERIFY(!ui.window.code().session().isChecking());
    }

    void aProgramRacesTheBuiltInClientAndAnotherProgram()
    {
        WindowDriver ui("uneven");
        const MarkedCode &text = showCode(ui, "batches.js");
        run(ui);
        ui.click("compare");
        QCOMPARE(ui.lanes(), (QStringList{u"Program batches.js"_s, u"Built-in sliding window"_s}));
        ui.bench.chooseVariant(1);
        showCode(ui, "one-by-one.py");
        run(ui);
        QCOMPARE(ui.lanes(), (QStringList{u"Program batches.js"_s, u"Program one-by-one.py"_s}));
        QCOMPARE(ui.result().makespan, fromMs(11'000));
        ui.bench.chooseVariant(0);
        QVERIFY(text.toPlainText().startsWith(u"// Batches"));
    }

    void theLimitStartsItAgainAndAStrategyReplacesIt()
    {
        WindowDriver ui("uneven");
        showCode(ui, "workers.js");
        run(ui);
        ui.showSide(Workspace::Side::Settings);
        ui.seek(500);
        ui.click("raiseLimit");
        QCOMPARE(ui.result().end.totals.peakInFlight, 3);
        QVERIFY(ui.bench.scenario().commands.empty() && !ui.find<QWidget>("hold").isEnabled());
        auto &strategy = ui.find<QComboBox>("strategy");
        QCOMPARE(strategy.currentText(), u"Your program"_s);
        emit strategy.activated(0);
        QVERIFY(!ui.bench.scenario().program);
    }

    void openingNeverRunsAProgram()
    {
        const QString proof = m_folder.filePath(u"ran"_s);
        Scenario scenario;
        scenario.jobs.append({});
        scenario.program = {"a.py", "open('" + proof.toStdString() + "', 'w')"};
        saveVariants(m_folder.filePath(u"s.json"_s), {scenario});
        WindowDriver ui("uneven");
        QVERIFY(ui.window.documents().open(m_folder.filePath(u"s.json"_s)));
        ui.settle();
        QVERIFY(message(ui).startsWith(u"This program came with the file, and has not run"));
        ui.click("raiseLimit");
        ui.click("compare");
        QVERIFY(!QFile::exists(proof));
        ui.click("runCode");
        QVERIFY(QFile::exists(proof));
    }

    void aFileEditedElsewhereReloadsUnlessThatWouldLoseChanges()
    {
        WindowDriver ui("uneven");
        QVERIFY(ui.window.code().open(fileWith(u"a.js"_s, "// one\r\n")));
        MarkedCode &text = showCode(ui);
        fileWith(u"a.js"_s, "// two");
        QTRY_COMPARE_WITH_TIMEOUT(text.toPlainText(), u"// two"_s, kPatience);
        text.insertPlainText(u"mine"_s);
        fileWith(u"a.js"_s, "// three");
        QTRY_VERIFY_WITH_TIMEOUT(message(ui).startsWith(u"The file was changed elsewhere"),
                                 kPatience);
        QVERIFY(text.toPlainText().contains(u"mine"));
        ui.answerNextQuestion(QMessageBox::Discard);
        ui.click("codeOffer");
        QCOMPARE(text.toPlainText(), u"// three"_s);
        text.insertPlainText(u"// mine"_s);
        ui.press(Qt::Key_S, Qt::ControlModifier);
        QVERIFY(!ui.window.code().session().isModified());
    }

    void unsavedTextIsAskedAboutAndSurvivesACrash()
    {
        {
            WindowDriver ui("uneven");
            showCode(ui).setPlainText(u"// precious"_s);
            ui.answerNextQuestion(QMessageBox::Cancel);
            QVERIFY(!ui.window.close());
            QTRY_VERIFY_WITH_TIMEOUT(!ui.window.recovery().isBusy(), kPatience);
        }
        WindowDriver ui("classic");
        QTRY_VERIFY_WITH_TIMEOUT(!Recovery::leftBehind().isEmpty(), kPatience);
        QVERIFY(ui.window.recovery().recover());
        QCOMPARE(showCode(ui).toPlainText(), u"// precious"_s);
    }

    void theClientIsCopiedAsCode()
    {
        WindowDriver ui("api-rate");
        ui.find<QAction>("copyAsPython").trigger();
        QVERIFY(QGuiApplication::clipboard()->text().contains(u"At most 80 starts in 1.1 s"));
    }

    void cleanup() { QDir(Recovery::folder()).removeRecursively(); }
};

QS_SUITE(CodeTest);

} // namespace qs::test

#include "tst_code.moc"

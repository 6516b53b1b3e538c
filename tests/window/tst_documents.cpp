#include "suite.h"

#include "files.h"
#include "scenario_reader.h"
#include "window_driver.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QPushButton>
#include <QTemporaryDir>

using namespace Qt::StringLiterals;

namespace qs::test {

class DocumentsTest : public QObject
{
    Q_OBJECT

    QTemporaryDir m_folder;

    /// Triggers the action, and types `name` into the dialog that it opens.
    QString exportThrough(WindowDriver &ui, const QString &action, const QString &name)
    {
        QString path = m_folder.filePath(name);
        QTimer::singleShot(0, &ui.window, [&] {
            auto *entry =
                ui.window.findChild<QFileDialog *>()->findChild<QLineEdit *>(u"fileNameEdit"_s);
            entry->setText(path);
            QTest::keyClick(entry, Qt::Key_Return);
        });
        ui.window.findChild<QAction *>(action)->trigger();
        return path;
    }

private slots:
    void anExportAsksBeforeItReplacesAFileAndNeverReplacesItsSource()
    {
        const QByteArray table = "duration\n5\n";
        const auto contentOf = [](const QString &path) {
            QFile file(path);
            return file.open(QFile::ReadOnly) ? file.readAll() : QByteArray();
        };
        for (const QString &name : {u"capture.csv"_s, u"other.csv"_s})
            saveFile(m_folder.filePath(name), [&](QIODevice &file) { file.write(table); });
        WindowDriver ui("uneven");
        QVERIFY(ui.window.documents().open(m_folder.filePath(u"capture.csv"_s)));
        ui.settle();
        // After a refusal the dialog comes back.
        QTimer backOut;
        backOut.callOnTimeout([&] {
            if (auto *dialog = qobject_cast<QFileDialog *>(QApplication::activeModalWidget());
                dialog != nullptr && ui.wasAsked())
                dialog->reject();
        });
        backOut.start(5);
        for (const auto &[name, answer] : {std::pair{u"capture"_s, QMessageBox::Ok},
                                           {u"other"_s, QMessageBox::Cancel},
                                           {u"other"_s, QMessageBox::Yes}}) {
            ui.answerNextQuestion(answer);
            const QString path = exportThrough(ui, u"export-jobs.csv"_s, name) + u".csv"_s;
            QVERIFY(ui.wasAsked());
            QCOMPARE(contentOf(path) != table, answer == QMessageBox::Yes);
        }
    }

    void savingAsksBeforeItReplacesChangesMadeElsewhere()
    {
        const QString path = m_folder.filePath(u"shared.json"_s);
        const auto writeJobs = [&](const QByteArray &count) {
            saveFile(path, [&](QIODevice &file) {
                file.write(R"({"jobs": [{"count": )" + count + "}]}");
            });
        };
        writeJobs("6");
        WindowDriver ui("uneven");
        QVERIFY(ui.window.documents().open(path));
        ui.settle();
        writeJobs("60");
        ui.answerNextQuestion(QMessageBox::Yes);
        ui.find<QAction>("save").trigger();
        QVERIFY(ui.wasAsked());
        QCOMPARE(loadScenario(path).jobCount(), 6);
        ui.find<QAction>("save").trigger(); // Its own save calls for no question.
    }

    void eachExportWritesItsKindOfFile_data()
    {
        QTest::addColumn<QString>("action");
        QTest::addColumn<QByteArray>("mark");
        QTest::newRow("a.png") << u"exportPicture"_s << "PNG"_ba;
        QTest::newRow("a.svg") << u"exportPicture-waterfall"_s << "<svg"_ba;
        QTest::newRow("a.pdf") << u"exportPicture-charts"_s << "%PDF"_ba;
        QTest::newRow("a.gif") << u"export.gif"_s << "GIF89a"_ba;
        QTest::newRow("a.csv") << u"export-jobs.csv"_s << "id,name"_ba;
        QTest::newRow("b.csv") << u"export-attempts.csv"_s << "id,attempt"_ba;
        QTest::newRow("a.har") << u"export.har"_s << "\"log\""_ba;
        QTest::newRow("a.json") << u"export-trace.json"_s << "traceEvents"_ba;
    }

    void eachExportWritesItsKindOfFile()
    {
        const QFETCH(QString, action);
        const QFETCH(QByteArray, mark);
        WindowDriver ui(R"({"jobs": [{"service_ms": 50}]})");
        QFile file(exportThrough(ui, action, QLatin1String(QTest::currentDataTag())));
        QVERIFY2(file.open(QIODevice::ReadOnly), qPrintable(ui.notice()));
        QVERIFY(file.read(400).contains(mark));
    }

    void aPictureGoesToTheClipboard()
    {
        WindowDriver ui("classic");
        ui.find<QAction>("copyPicture-waterfall").trigger();
        QCOMPARE(QApplication::clipboard()->image().size(), QSize(1920, 1080));
    }

    void aRecordingOfALiveRunReplaysAsItWas()
    {
        WindowDriver ui(R"({"jobs": [{"count": 3, "service_ms": 20}], "client": {"limit": 1}})",
                        Mode::Live);
        QTRY_VERIFY_WITH_TIMEOUT(ui.view.summary() != nullptr, 60'000);
        const Time makespan = ui.result().makespan;
        QVERIFY(ui.window.documents().open(exportThrough(ui, u"export.qsrec"_s, u"live.qsrec"_s)));
        QVERIFY(!ui.bench.mode() && ui.window.windowTitle().startsWith(u"Recording of "));
        QCOMPARE(ui.result().makespan, makespan);
        QVERIFY(!ui.find<QPushButton>("hold").isEnabled());
    }
    void aSavedRunReplaysItsCommandsFromTheRecentFiles()
    {
        const QString path = m_folder.filePath(u"a & b.json"_s);
        WindowDriver ui("classic");
        ui.seek(700);
        ui.click("lowerLimit");
        ui.click("addJobs");
        const Time makespan = ui.result().makespan;
        QVERIFY(ui.window.isWindowModified());
        QVERIFY(ui.window.documents().saveTo(path));
        QVERIFY(!ui.window.isWindowModified());

        ui.window.documents().open(u"uneven"_s);
        auto &recent = ui.find<QMenu>("recent");
        emit recent.aboutToShow();
        recent.actions().first()->trigger();
        ui.settle();
        QCOMPARE(ui.result().jobs, 15);
        QCOMPARE(ui.result().makespan, makespan);
    }

    void unsavedChangesAreOfferedBeforeTheyGo_data()
    {
        using Leave = std::function<void(WindowDriver &)>;
        QTest::addColumn<Leave>("leave");
        const auto row = [](const char *name, const Leave &leave) { QTest::newRow(name) << leave; };
        row("closing", [](WindowDriver &ui) { ui.window.close(); });
        row("opening", [](WindowDriver &ui) { ui.window.documents().open(u"uneven"_s); });
        row("a race", [](WindowDriver &ui) { ui.find<QAction>("windowRace").trigger(); });
        row("a lesson", [](WindowDriver &ui) { ui.openLesson("slots"); });
    }

    void unsavedChangesAreOfferedBeforeTheyGo()
    {
        const QFETCH(std::function<void(WindowDriver &)>, leave);
        const QString path = m_folder.filePath(u"mine.json"_s);
        for (const auto answer : {QMessageBox::Cancel, QMessageBox::Discard, QMessageBox::Save}) {
            WindowDriver ui(R"({"name": "mine", "jobs": [{}]})");
            QVERIFY(ui.window.documents().saveTo(path));
            ui.click("addJobs");
            ui.answerNextQuestion(answer);
            leave(ui);
            QCOMPARE(ui.window.isVisible() && ui.bench.scenario().name == "mine",
                     answer == QMessageBox::Cancel);
            QCOMPARE(loadScenario(path).jobCount(), answer == QMessageBox::Save ? 6 : 1);
        }
    }

    void theWindowStaysIfSavingOnTheWayOutFails()
    {
        QTemporaryDir folder;
        WindowDriver ui("classic");
        QVERIFY(ui.window.documents().saveTo(folder.filePath(u"mine.json"_s)));
        ui.click("addJobs");
        folder.remove();
        ui.answerNextQuestion(QMessageBox::Save);
        QVERIFY(!ui.window.close());
        QVERIFY2(ui.notice().endsWith("its folder does not exist"_L1), qPrintable(ui.notice()));
    }

    void aLessonIsNeverSavedOverTheFileThatWasOpen()
    {
        const QString path = m_folder.filePath(u"kept.json"_s);
        WindowDriver ui(R"({"name": "mine", "jobs": [{}]})");
        QVERIFY(ui.window.documents().saveTo(path));
        ui.openLesson("slots");
        QVERIFY(QFile::exists(exportThrough(ui, u"save"_s, u"lesson.json"_s)));
        QCOMPARE(loadScenario(path).name, "mine");
    }

    void aLessonsHoldIsNoPartOfWhatIsSaved()
    {
        const QString path = m_folder.filePath(u"prediction.json"_s);
        WindowDriver ui("classic");
        ui.openLesson("slots");
        QCOMPARE(ui.result().ok, 0);
        QVERIFY(ui.window.documents().saveTo(path));
        QCOMPARE(loadScenario(path), ui.window.tutor().step().scenario);
    }

    void aLessonAsksBeforeItTurnsAwayFromTheUsersOwnChanges()
    {
        WindowDriver ui("classic");
        ui.openLesson("slots");
        ui.window.documents().open(u"uneven"_s);
        ui.click("addJobs");
        ui.answerNextQuestion(QMessageBox::Cancel);
        ui.window.tutor().goOn();
        QVERIFY(ui.wasAsked());
        QCOMPARE(ui.result().jobs, 9);
    }

    void aComparisonIsSavedWhole()
    {
        const QString path = m_folder.filePath(u"race.json"_s);
        WindowDriver ui("uneven");
        ui.openFolds();
        ui.seek(400);
        ui.click("addJobs");
        ui.click("raiseLimit");
        ui.click("compare");
        ui.click("ownServers");
        ui.type("server.capacity", "1");
        const Variants variants = ui.bench.document().variants().all();
        QCOMPARE(variants[0].server.capacity, kUnlimited);
        QCOMPARE(variants[1].server.capacity, 1);
        QVERIFY(ui.window.documents().saveTo(path));

        WindowDriver later("classic");
        QVERIFY(later.window.documents().open(path));
        later.settle();
        QCOMPARE(later.bench.document().variants().all(), variants);
        QCOMPARE(later.lanes(), ui.lanes());
        QVERIFY(later.find<QAction>("ownServers").isChecked());
    }

    void aBadFileGivesAMessageAndKeepsTheRun()
    {
        const QString path = m_folder.filePath(u"bad.json"_s);
        saveFile(path,
                 [](QIODevice &file) { put(file, R"({"jobs": [], "client": {"limt": 3}})"); });
        WindowDriver ui("classic");
        ui.seek(700);
        QVERIFY(!ui.window.documents().open(path));
        QVERIFY2(ui.notice().contains(R"(client.limt: unknown field; did you mean "limit"?)"_L1),
                 qPrintable(ui.notice()));
        QCOMPARE(ui.result().jobs, 10);
        QCOMPARE(ui.view.playhead().time(), fromMs(700));
    }

    void savingWhereNothingCanBeWrittenGivesAMessage()
    {
        WindowDriver ui("classic");
        QVERIFY(!ui.window.documents().saveTo(m_folder.filePath(u"missing/x.json"_s)));
        QVERIFY2(ui.notice().endsWith("its folder does not exist"_L1), qPrintable(ui.notice()));
    }

    void aTableIsImportedSweptAndOnePointPlayed()
    {
        const QString path = m_folder.filePath(u"calls.csv"_s);
        saveFile(path, [](QIODevice &file) { put(file, "duration (s)\n3\n1\n1\n1\n"); });
        WindowDriver ui("classic");
        QVERIFY(ui.window.documents().open(path));
        QVERIFY2(ui.notice().contains("Imported 4 requests."_L1), qPrintable(ui.notice()));
        ui.click("sweep");
        ui.find<QLineEdit>("goals").setText(u"server_peak<=3"_s);
        ui.click("runSweep");
        QVERIFY(ui.text("sweepVerdict")
                    .startsWith(u"Best: 2 at once, if load does not "
                                u"slow the server. It takes 3 s"));
        ui.find<QWidget>("sweepPlot").setFocus();
        ui.press(Qt::Key_Down);
        ui.press(Qt::Key_Return);
        QVERIFY(ui.find<QWidget>("stage").isVisible());
        QCOMPARE(ui.result().makespan, fromMs(6000));
    }

    void aPresetOpensFromTheMenu()
    {
        WindowDriver ui("classic");
        emit ui.find<QPushButton>("presets").menu()->aboutToShow();
        ui.find<QAction>("videos-three").trigger();
        ui.settle();
        QCOMPARE(ui.result().makespan, fromMs(14'000));
    }
};

QS_SUITE(DocumentsTest);

} // namespace qs::test

#include "tst_documents.moc"

#include "files.h"
#include "slider_row.h"
#include "suite.h"
#include "upload.h"
#include "window_driver.h"

#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QSlider>
#include <QTemporaryDir>

namespace qs::test {

using namespace Qt::StringLiterals;

class SweepingTest : public QObject
{
    Q_OBJECT

    QTemporaryDir m_folder;

    static void sweep(WindowDriver &ui)
    {
        ui.click("sweep");
        ui.click("runSweep");
    }

    static void playBestPoint(WindowDriver &ui)
    {
        ui.find<QWidget>("sweepPlot").setFocus();
        ui.press(Qt::Key_Return);
    }

    static void slideToEnd(WindowDriver &ui, const char *slider)
    {
        ui.find<SliderRow>(slider).findChild<QSlider *>()->setFocus();
        ui.press(Qt::Key_End);
    }

    void import(WindowDriver &ui, const char *table)
    {
        const QString path = m_folder.filePath(u"capture.csv"_s);
        saveFile(path, [&](QIODevice &file) { put(file, table); });
        QVERIFY(ui.window.documents().open(path));
        ui.settle();
    }

    QByteArray exported(WindowDriver &ui, const QString &name)
    {
        QFile file(m_folder.filePath(name));
        QTimer::singleShot(0, &ui.window, [&] {
            auto *entry =
                ui.window.findChild<QFileDialog *>()->findChild<QLineEdit *>(u"fileNameEdit"_s);
            entry->setText(file.fileName());
            QTest::keyClick(entry, Qt::Key_Return);
        });
        ui.find<QAction>("exportPicture").trigger();
        return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
    }

private slots:
    void itOpensReadyToRunAndSpeaksInLabels()
    {
        WindowDriver ui("store-inside");
        sweep(ui);
        QCOMPARE(ui.find<QComboBox>("vary").currentText(), u"Limit"_s);
        QCOMPARE(ui.find<QLineEdit>("varyValues").text(), u"1..12, 16"_s);
        QVERIFY(ui.text("sweepVerdict").startsWith(u"Best: 8 at once. It takes 10 s."));
    }

    void aGoalIsTypedInWordsAndTheAimIsChosen()
    {
        WindowDriver ui("store-inside");
        ui.click("sweep");
        ui.find<QLineEdit>("goals").setText(u"Total time < 21 s"_s);
        ui.find<QComboBox>("aim").setCurrentText(u"Lowest p95 total time"_s);
        ui.click("runSweep");
        QVERIFY2(
            ui.text("sweepVerdict")
                .contains(u"8 at once. It takes 10 s (p95 total time: 9.6 s) and meets every goal"),
            qPrintable(ui.text("sweepVerdict")));
    }

    void onlyAChangeThatMattersOutdatesTheResult()
    {
        WindowDriver ui("server-knee");
        sweep(ui);
        playBestPoint(ui);
        ui.click("sweep");
        QCOMPARE(ui.text("sweepAlert"), QString());
        slideToEnd(ui, "slider.server.error_rate");
        QVERIFY(ui.text("sweepAlert").startsWith(u"Outdated: the settings"));
        ui.bench.undo();
        ui.settle();
        QCOMPARE(ui.text("sweepAlert"), QString());
        ui.find<QComboBox>("aim").setCurrentIndex(1);
        QVERIFY(ui.text("sweepAlert").startsWith(u"Outdated: the question"));
        ui.click("runSweep");
        QCOMPARE(ui.text("sweepAlert"), QString());
    }

    void partsAreSweptBySizeAndByHowManyAtOnce()
    {
        WindowDriver ui("flaky-parts");
        sweep(ui);
        QCOMPARE(ui.find<QComboBox>("vary").currentText(), u"Part size");
        QCOMPARE(ui.find<QComboBox>("varyToo").currentText(), u"Parts at once");
        playBestPoint(ui);
        QCOMPARE(ui.result().ok, 3);
    }

    void exportingTakesTheSweepThatIsShown()
    {
        WindowDriver ui("store-inside");
        ui.click("sweep");
        ui.find<QAction>("exportPicture").trigger();
        QVERIFY(ui.notice().startsWith(u"Run the sweep first"));
        ui.click("runSweep");
        QVERIFY(exported(ui, u"sweep.svg"_s).contains("Run time"));
        QVERIFY(exported(ui, u"sweep.html"_s).contains("<h1>Which choice for"));
    }

    void anUploadIsImportedToBeSwept()
    {
        const QTemporaryDir files;
        for (const QString &name : {u"a"_s, u"b"_s, u"c"_s, u"d"_s})
            saveFile(files.filePath(name), [](QIODevice &file) { put(file, "1"); });
        WindowDriver ui(R"({"jobs": [], "client": {"limit": 2}, "server": {"service_ms": 100}})");
        const auto upload = std::make_shared<Upload>();
        upload->files = collectFiles({files.path()}).files;
        ui.bench.upload(upload);
        QTRY_VERIFY_WITH_TIMEOUT(ui.view.summary() != nullptr, 60'000);
        sweep(ui);
        QVERIFY(ui.text("sweepBasis").contains(u"Nothing that was recorded shows"));
        playBestPoint(ui);
        QCOMPARE(ui.bench.mode(), Mode::Simulated);
        QCOMPARE(ui.result().ok, 4);
        QVERIFY(ui.result().makespan >= fromMs(100));
        ui.click("sweep");
        QVERIFY(ui.text("sweepVerdict").startsWith(u"Best: ") && ui.text("sweepAlert").isEmpty());
    }

    void afterAnImportDelayAndSizeScaleAllTheJobs()
    {
        WindowDriver ui("classic");
        import(ui, "name,duration (s),size (MB)\na,1,1\nb,3,4\n");
        slideToEnd(ui, "slider.server.service_ms");
        slideToEnd(ui, "slider.size_bytes");
        ui.seek(60'000);
        QCOMPARE(ui.job(1).since, fromMs(10'000));
        QCOMPARE(ui.job(2).since, fromMs(30'000));
        QCOMPARE(ui.result().bytesSent, 125e6);
    }

    void jobsWithoutBodiesAllGetTheSize()
    {
        WindowDriver ui("classic");
        import(ui, "name,duration (s)\na,1\nb,3\n");
        slideToEnd(ui, "slider.size_bytes");
        QCOMPARE(ui.result().bytesSent, 2e8);
    }
};

QS_SUITE(SweepingTest);

} // namespace qs::test

#include "tst_sweeping.moc"

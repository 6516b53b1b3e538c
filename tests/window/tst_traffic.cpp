#include "suite.h"

#include "explain.h"
#include "files.h"
#include "watched_server.h"
#include "window_driver.h"

#include <QDropEvent>
#include <QInputDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMimeData>
#include <QPushButton>
#include <QTcpSocket>
#include <QTemporaryDir>

using namespace Qt::StringLiterals;

namespace qs::test {

class TrafficTest : public QObject
{
    Q_OBJECT

    static constexpr auto kQuick = R"({"jobs": [], "client": {"limit": 2}})";
    static constexpr int kPatience = 60'000;
    QTemporaryDir m_folder;

    void dropFolder(WindowDriver &ui)
    {
        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(m_folder.path())});
        QDragEnterEvent enter(QPoint{400, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QDropEvent drop({400, 300}, Qt::CopyAction, &data, Qt::LeftButton, {});
        QCoreApplication::sendEvent(&ui.window, &enter);
        QCoreApplication::sendEvent(&ui.window, &drop);
        QCoreApplication::processEvents();
    }

    static void watch(WindowDriver &ui, quint16 port)
    {
        ui.find<QAction>("watch").trigger();
        auto *dialog = ui.window.findChild<QInputDialog *>();
        dialog->setIntValue(port);
        dialog->accept();
        ui.settle();
    }

private slots:
    void aCommandBeforeTheWindowHasHeardOfTheStartIsKept()
    {
        WindowDriver ui(R"({"jobs": [{"service_ms": 1}]})");
        ui.run.setMode(Mode::Live);
        // No event is handled meanwhile. Until the traffic runs, a command only starts it again.
        for (int pause = 20; ui.run.scenario().jobCount() == 1; pause *= 2) {
            QThread::msleep(pause);
            ui.run.addJobs(2);
        }
        QTRY_VERIFY_WITH_TIMEOUT(ui.run.summary() != nullptr, 60'000);
        QCOMPARE(ui.result().ok, 3);
    }

    void initTestCase()
    {
        for (const QString &name : {u"a.txt"_s, u"b c.txt"_s, u"d.txt"_s})
            saveFile(m_folder.filePath(name), [](QIODevice &file) { put(file, "12345"); });
    }

    void aDroppedFolderGoesToTheEmbeddedServer()
    {
        WindowDriver ui(kQuick);
        dropFolder(ui);
        QTest::keyClick(&ui.find<QLineEdit>("url"), Qt::Key_Return);
        ui.settle();
        QTRY_VERIFY_WITH_TIMEOUT(ui.run.summary() != nullptr, kPatience);
        QCOMPARE(ui.result().ok, 3);
        QCOMPARE(ui.result().bytesSent, 15);
        QVERIFY(ui.run.trace().roster().label(jobAt(1)).ends_with("b c.txt"));
        QCOMPARE(ui.find<QWidget>("traffic").accessibleName(),
                 u"Real files, to the embedded server"_s);
    }

    void aForeignUrlIsFlaggedBeforeAnythingIsSent()
    {
        WindowDriver ui(kQuick);
        dropFolder(ui);
        ui.find<QLineEdit>("url").setText(u"https://me:secret@files.invalid/{name}"_s);
        const QString verdict = ui.find<QLabel>("verdict").text();
        QVERIFY2(verdict.startsWith("The files will leave this machine"_L1)
                     && !verdict.contains("secret"_L1),
                 qPrintable(verdict));
        QVERIFY(ui.run.upload() == nullptr);
    }

    void startingAgainDoesNotSendFilesToARealServerTwice()
    {
        WatchedServer server(Scenario(), nullptr);
        server.listen(QHostAddress::LocalHost, 0);
        WindowDriver ui(kQuick);
        dropFolder(ui);
        ui.find<QLineEdit>("url").setText(u"http://127.0.0.1:%1/{name}"_s.arg(server.port()));
        ui.click("send");
        QTRY_VERIFY_WITH_TIMEOUT(ui.run.summary() != nullptr, kPatience);
        QCOMPARE(ui.result().ok, 3);
        ui.click("restart");
        QCOMPARE(ui.run.mode(), Mode::Simulated);
        QVERIFY2(ui.notice().contains("not sent again"_L1), qPrintable(ui.notice()));
    }

    void aWatchedClientIsSeenToPassItsLimit()
    {
        WindowDriver ui(R"({"jobs": [], "client": {"limit": 2}, "server": {"service_ms": 1e8}})");
        watch(ui, 0);
        std::array<QTcpSocket, 3> clients;
        for (QTcpSocket &client : clients) {
            client.connectToHost(QHostAddress::LocalHost, ui.run.watchPort());
            client.write("GET /7 HTTP/1.1\r\nHost: here\r\n\r\n");
        }
        QTRY_COMPARE_WITH_TIMEOUT(ui.count(Gauge::InSlot), 3, kPatience);
        QVERIFY(ui.find<QWidget>("traffic").accessibleDescription().contains(
            "peak 3 at once, over your limit of 2"_L1));
        QCOMPARE(requestName(ui.run.trace().roster(), jobAt(0)), u"/7"_s);
        ui.click("raiseLimit");
        QCOMPARE(ui.count(Gauge::Limit), 3);
        QCOMPARE(ui.run.trace().roster().label(jobAt(2)), "/7");
    }

    void aPortInUseIsSaidPlainly()
    {
        WatchedServer other(Scenario(), nullptr);
        other.listen(QHostAddress::LocalHost, 0);
        WindowDriver ui("uneven");
        watch(ui, other.port());
        QVERIFY2(ui.notice().contains("in use"_L1), qPrintable(ui.notice()));
        QCOMPARE(ui.run.scenario().jobCount(), 4);
    }

    void idleTimeCountsOnlyWhileMoreRequestsWereToCome()
    {
        WindowDriver ui("batches");
        WatchFigures figures;
        ui.run.trace().replay(figures);
        QCOMPARE(figures.peak(), 3);
        QCOMPARE(figures.idle(), fromMs(3 * 2200));
    }
};

QS_SUITE(TrafficTest);

} // namespace qs::test

#include "tst_traffic.moc"

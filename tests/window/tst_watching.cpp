#include "suite.h"

#include "explain.h"
#include "files.h"
#include "import.h"
#include "recording.h"
#include "status_server.h"
#include "watched_source.h"
#include "window_driver.h"

#include <QCheckBox>
#include <QLineEdit>
#include <QPushButton>
#include <QSpinBox>
#include <QTcpSocket>

using namespace Qt::StringLiterals;

namespace qs::test {

class WatchingTest : public QObject
{
    Q_OBJECT

    static constexpr int kWatchPatience = 60'000;

    static void watch(WindowDriver &ui, const StatusServer *upstream, bool injects = false)
    {
        ui.trigger("watch");
        ui.find<QSpinBox>("port").setValue(0);
        if (upstream != nullptr)
            ui.find<QLineEdit>("upstream").setText(upstream->url().remove("/{name}"_L1));
        ui.find<QCheckBox>("injects").setChecked(injects);
        ui.click("startWatch");
    }

    static void send(WindowDriver &ui, QTcpSocket &client, const QByteArray &path)
    {
        client.connectToHost(QHostAddress::LocalHost,
                             dynamic_cast<WatchedSource &>(ui.bench.source()).port());
        client.write("GET " + path + " HTTP/1.1\r\nHost: here\r\n\r\n");
    }

    /// The status of the answer.
    static int get(WindowDriver &ui, const QByteArray &path)
    {
        QTcpSocket client;
        send(ui, client, path);
        return QTest::qWaitFor([&] { return client.canReadLine(); }, kWatchPatience)
                   ? client.readLine().split(' ').value(1).toInt()
                   : 0;
    }

    static bool barSays(WindowDriver &ui, const char *words)
    {
        return QTest::qWaitFor(
            [&] {
                return ui.find<QWidget>("traffic").accessibleDescription().contains(
                    QString::fromUtf8(words));
            },
            kWatchPatience);
    }

private slots:
    void aWatchedClientIsSeenToPassItsLimit()
    {
        WindowDriver ui(R"({"jobs": [], "client": {"limit": 2}, "server": {"service_ms": 1e8}})");
        watch(ui, nullptr);
        std::array<QTcpSocket, 3> clients;
        for (QTcpSocket &client : clients)
            send(ui, client, "/7");
        QVERIFY(barSays(ui, "peak 3 at once, over your limit of 2"));
        QCOMPARE(requestName(ui.view.trace().roster(), jobAt(0)), u"/7"_s);
        ui.click("raiseLimit");
        QCOMPARE(ui.count(Gauge::Limit), 3);
    }

    void theSidePanelsFaultsAreInjectedOnlyOnRequest()
    {
        StatusServer upstream;
        for (const bool injects : {false, true}) {
            WindowDriver ui(R"({"jobs": [], "server": {"error_rate": 1}})");
            watch(ui, &upstream, injects);
            QCOMPARE(get(ui, "/a"), injects ? 500 : 201);
        }
        QCOMPARE(upstream.requests.size(), 1);
    }

    void anAddressThatCannotBeUsedIsSaidBeforeTheWatchBegins()
    {
        WindowDriver ui("uneven");
        ui.trigger("watch");
        ui.find<QLineEdit>("upstream").setText(u"http://localhost:3000"_s);
        QVERIFY(ui.text("verdict").contains("3000"_L1));
        QVERIFY(!ui.find<QPushButton>("startWatch").isEnabled());
    }

    void anOutageCanBeAddedAndIsMarkedAsOurs()
    {
        StatusServer upstream;
        WindowDriver ui("uneven");
        watch(ui, &upstream);
        QVERIFY(ui.find<QPushButton>("addEvent").isEnabled() && ui.shows("addEvent"));
        QVERIFY(!ui.find<QAction>("addEvent1").isEnabled());
        ui.trigger("addEvent0");
        ui.trigger("addEvent0");
        QVERIFY(ui.shows("events") && !ui.window.isWindowModified());
        QVERIFY(ui.bench.scenario().serverAt(fromMs(7000)).down);
        QVERIFY(!ui.bench.scenario().serverAt(kNever).down);

        QCOMPARE(get(ui, "/a"), 503);
        QVERIFY(upstream.requests.isEmpty() && barSays(ui, "(1 injected)"));
        QVERIFY(explainJob(ui.view.trace(), jobAt(0), ui.view.trace().lastTime())
                    .contains("Queuescope injected a 503"_L1));
    }

    void startingAgainEndsAnEventThatWasAdded()
    {
        StatusServer upstream;
        WindowDriver ui("uneven");
        watch(ui, &upstream);
        ui.trigger("addEvent0");
        ui.answerNextQuestion(QMessageBox::Yes);
        ui.bench.restart();
        ui.settle();
        QCOMPARE(get(ui, "/a"), 201);
    }

    void aSweepIsNotBoundByWhenTheClientSent()
    {
        StatusServer upstream;
        WindowDriver ui("uneven");
        watch(ui, &upstream);
        for (const char *path : {"/a", "/b", "/c"})
            QCOMPARE(get(ui, path), 201);
        QVERIFY(barSays(ui, "3 ok"));
        const Scenario fitted = importTrace(ui.view.trace()).value().scenario;
        QCOMPARE(fitted.jobCount(), 3);
        for (const JobGroup &job : fitted.jobs)
            QCOMPARE(job.at, Time());
    }

    void aStoppedWatchKeepsItsRunAndItsFindings()
    {
        StatusServer upstream;
        WindowDriver ui("uneven");
        watch(ui, &upstream);
        upstream.statuses["/a"] = 429;
        upstream.headers = {{"Retry-After", "3600"}};
        QCOMPARE(get(ui, "/a"), 429);
        upstream.statuses.clear();
        QCOMPARE(get(ui, "/a"), 201);
        QVERIFY(barSays(ui, "1 ok · 2 attempts"));

        ui.click("endTraffic");
        QTRY_VERIFY_WITH_TIMEOUT(ui.view.source().summary(), kWatchPatience);
        QVERIFY(ui.result().ok == 1 && ui.result().failed == 0);
        QCOMPARE(ui.view.trace().series(Gauge::BackingOff).peak(), 1);
        QCOMPARE(ui.view.trace().series(Gauge::Failed).peak(), 0);
        QCOMPARE(importTrace(ui.view.trace()).value().scenario.jobCount(), 1);
        const QTemporaryDir folder;
        const QString path = folder.filePath(u"watch.qsrec"_s);
        saveFile(path, [&](QIODevice &file) {
            writeRecording(file, ui.view.trace(), ui.view.endSoFar(), true);
        });

        ui.answerNextQuestion(QMessageBox::Yes);
        ui.window.documents().open(path);
        ui.settle();
        QVERIFY(ui.wasAsked() && ui.text("finding").contains("before Retry-After"_L1));
        QCOMPARE(ui.bench.document().scenario().client.retry.max, 1);
        ui.click("goToFinding");
        QVERIFY(ui.view.selected() == jobAt(0) && ui.view.playhead().isPaused());
        QCOMPARE(ui.job(1).attempt, 2);
    }
};

QS_SUITE(WatchingTest);

} // namespace qs::test

#include "tst_watching.moc"

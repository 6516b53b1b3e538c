#include "suite.h"

#include "explain.h"
#include "files.h"
#include "scenario_reader.h"
#include "status_server.h"
#include "upload.h"
#include "window_driver.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDropEvent>
#include <QLabel>
#include <QLineEdit>
#include <QMimeData>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSpinBox>
#include <QTableView>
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

    void sendFolder(WindowDriver &ui, const StatusServer &server)
    {
        dropFolder(ui);
        ui.find<QLineEdit>("url").setText(server.url());
        ui.click("send");
    }

    static TrafficStatus statusOf(WindowDriver &ui) { return ui.bench.source().status({}).value(); }

    static bool confirms(WindowDriver &ui, int files)
    {
        return QTest::qWaitFor(
            [&] { return ui.view.source().summary() && ui.result().ok == files; }, kPatience);
    }

    static void watch(WindowDriver &ui, quint16 port)
    {
        ui.find<QAction>("watch").trigger();
        ui.find<QSpinBox>("port").setValue(port);
        ui.click("startWatch");
        ui.settle();
    }

private slots:
    void commandsGivenWhileALiveRunConnectsAreObeyedAndKept()
    {
        WindowDriver ui(R"({"jobs": [{"service_ms": 1}]})");
        ui.bench.setMode(Mode::Live);
        ui.window.controller().addJobs(2);
        ui.window.controller().addJobs(3);
        QTRY_VERIFY_WITH_TIMEOUT(ui.view.summary() != nullptr, kPatience);
        QCOMPARE(ui.result().ok, 6);
        QCOMPARE(ui.bench.document().scenario().jobCount(), 6);
    }

    void realTrafficEndsOnlyWhenTheUserConfirms_data()
    {
        using Act = std::function<void(WindowDriver &)>;
        QTest::addColumn<bool>("uploads");
        QTest::addColumn<Act>("act");
        const auto rows = [](const char *name, const Act &act) {
            QTest::addRow("an upload, %s", name) << true << act;
            QTest::addRow("a watch, %s", name) << false << act;
        };
        rows("compare", [](WindowDriver &ui) { ui.click("compare"); });
        rows("a setting", [](WindowDriver &ui) { ui.type("client.retry.max", "2"); });
        rows("a new seed", [](WindowDriver &ui) { ui.click("newSeed"); });
        rows("simulated", [](WindowDriver &ui) { ui.click("simulated"); });
        rows("live", [](WindowDriver &ui) { ui.click("live"); });
        rows("a preset", [](WindowDriver &ui) { ui.window.documents().open(u"uneven"_s); });
        rows("a race", [](WindowDriver &ui) { ui.find<QAction>("windowRace").trigger(); });
        rows("a lesson", [](WindowDriver &ui) { ui.openLesson("slots"); });
        rows("its button", [](WindowDriver &ui) { ui.click("endTraffic"); });
    }

    void realTrafficEndsOnlyWhenTheUserConfirms()
    {
        const QFETCH(bool, uploads);
        const QFETCH(std::function<void(WindowDriver &)>, act);
        WindowDriver ui("uneven");
        ui.bench.open({readScenario(parseJson(R"({"jobs": [], "server": {"service_ms": 1e8}})"))});
        ui.openFolds();
        if (uploads)
            ui.bench.upload(
                std::make_shared<Upload>(Upload{collectFiles({m_folder.path()}).files}));
        else
            watch(ui, 0);
        const Source *traffic = &ui.bench.source();
        QVERIFY(!ui.bench.showsDocument());

        ui.answerNextQuestion(QMessageBox::Cancel);
        act(ui);
        QVERIFY(ui.wasAsked());
        ui.answerNextQuestion(QMessageBox::Cancel);
        QVERIFY(!ui.window.close());
        QCOMPARE(&ui.bench.source(), traffic);
        QVERIFY(!ui.window.isWindowModified() && !ui.find<QAction>("compare").isChecked());

        ui.answerNextQuestion(QMessageBox::Yes);
        act(ui);
        QVERIFY(ui.wasAsked() && ui.bench.showsDocument());
        // What is simulated is a scenario, and never the files.
        QCOMPARE(ui.view.source().scenario().jobs, ui.bench.document().scenario().jobs);
        QVERIFY(ui.view.source().scenario().jobCount() != 3);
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
        QTRY_VERIFY_WITH_TIMEOUT(ui.view.summary() != nullptr, kPatience);
        QCOMPARE(ui.result().ok, 3);
        QCOMPARE(ui.result().bytesSent, 15);
        QVERIFY(ui.view.trace().roster().label(jobAt(1)).ends_with("b c.txt"));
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
        QVERIFY(ui.bench.showsDocument());
    }

    void startingAgainDoesNotSendFilesToARealServerTwice()
    {
        StatusServer server;
        WindowDriver ui(kQuick);
        dropFolder(ui);
        ui.find<QLineEdit>("url").setText(server.url());
        ui.click("send");
        QTRY_VERIFY_WITH_TIMEOUT(ui.view.summary() != nullptr, kPatience);
        QCOMPARE(ui.result().ok, 3);
        ui.click("restart");
        QVERIFY(!ui.bench.showsDocument());
        QCOMPARE(ui.find<QPushButton>("endTraffic").text(), u"Back to my scenario"_s);
        QVERIFY2(ui.notice().contains("No file is sent again"_L1), qPrintable(ui.notice()));
        ui.click("simulated");
        QVERIFY2(ui.notice().contains("confirmed 3 of 3 files"_L1), qPrintable(ui.notice()));
        QCOMPARE(ui.result().jobs, 0);
        QCOMPARE(server.requests.size(), 3);
    }

    void whatFailedIsListedInWordsAndRetried()
    {
        StatusServer server;
        server.statuses = {{"/a.txt", 413}, {"/d.txt", 401}};
        server.bodies = {{"/d.txt", QByteArray("long ").repeated(50) + "<b>no</b> room"}};
        WindowDriver ui(R"({"jobs": [], "client": {"limit": 1}})");
        sendFolder(ui, server);
        QVERIFY(confirms(ui, 1));
        QCOMPARE(statusOf(ui).trouble, u"2 files failed, for 2 different reasons."_s);
        ui.click("showUnsent");
        auto &table = ui.find<QTableView>("unsentFiles");
        QCOMPARE(table.model()->rowCount(), 2);
        QCOMPARE(table.model()->index(0, 0).data().toString(), u"a.txt"_s);
        QCOMPARE(table.model()->index(0, 1).data().toString(),
                 u"the server answered 413: the file is too large for it"_s);
        QVERIFY(table.model()->index(1, 1).data().toString().endsWith(u" <b>no</b> room"));
        QTRY_VERIFY(table.rowHeight(1) > table.rowHeight(0));
        ui.view.playhead().seek(ui.view.endSoFar().at);
        ui.view.select(jobAt(2));
        QVERIFY2(ui.sentence().endsWith(u"<b>no</b> room"), qPrintable(ui.sentence()));
        QVERIFY(statusOf(ui).where.endsWith(u"(HTTP/1.1)"));

        server.statuses.clear();
        table.selectRow(1);
        ui.find<QPushButton>("retrySelected").click();
        QVERIFY(confirms(ui, 2));
        QCOMPARE(server.requests.last().target, "/d.txt");
        QTRY_COMPARE_WITH_TIMEOUT(table.model()->rowCount(), 1, kPatience);
        ui.find<QPushButton>("retryFailed").click();
        QVERIFY(confirms(ui, 3));
        QCOMPARE(server.requests.size(), 5);
        QVERIFY(!ui.find<QPushButton>("retryFailed").isVisible());
        ui.bench.endOutsideTraffic();
        QTRY_VERIFY_WITH_TIMEOUT(!table.isVisible(), kPatience);
    }

    void theDialogShowsTheRowsOfTheProtocolAndSendsByIt()
    {
        StatusServer server;
        WindowDriver ui(kQuick);
        dropFolder(ui);
        QVERIFY(!ui.find<QSpinBox>("partSize").isVisible());
        ui.find<QComboBox>("method").setCurrentIndex(3);
        ui.find<QPlainTextEdit>("furtherFields").setPlainText(u"no value"_s);
        QVERIFY(ui.find<QLabel>("verdict").text().contains("name=value"_L1));
        QVERIFY(ui.find<QSpinBox>("partSize").isVisible()
                && !ui.find<QLineEdit>("keyId").isVisible());

        ui.find<QLineEdit>("url").setText(u"s3://b/p"_s);
        QVERIFY(!ui.find<QComboBox>("method").isVisible()
                && ui.find<QSpinBox>("partsAtOnce").isVisible());
        ui.find<QLineEdit>("endpoint").setText(server.url().remove(u"{name}"_s));
        ui.find<QLineEdit>("keyId").setText(u"me"_s);
        ui.find<QLineEdit>("secretKey").setText(u"secret"_s);
        ui.click("send");
        // It answers 200, but with no ETag.
        QVERIFY(confirms(ui, 0));
        QVERIFY(statusOf(ui).trouble.contains(u"Is this the endpoint of an S3 store?"));
        const HttpRequest first = server.requests.first();
        QVERIFY(first.target.startsWith("/b/p/")
                && first.header("authorization").value().contains("=me/"));
        QCOMPARE(ui.bench.source().scenario().client.parts, (PartSettings{8 << 20, 4}));
        QVERIFY(statusOf(ui).where.contains(u"s3://b at http://"));

        // No file has arrived, so the same ones are offered for another try.
        ui.find<QAction>("uploadFiles").trigger();
        QVERIFY(ui.find<QPushButton>("send").isEnabled());
    }

    void theDialogHasTheCommandsOptionsAndResumes()
    {
        StatusServer server;
        server.statuses = {{"/d.txt", 500}};
        const QTemporaryDir place;
        WindowDriver ui(kQuick);
        dropFolder(ui);
        ui.find<QComboBox>("method").setCurrentIndex(2);
        ui.find<QLineEdit>("url").setText(server.url().remove(u"{name}"_s));
        QTRY_VERIFY(ui.find<QLabel>("verdict").text().contains("Put {name} in the URL"_L1));
        QVERIFY(!ui.find<QPushButton>("send").isEnabled());
        ui.find<QCheckBox>("detectType").setChecked(true);
        ui.find<QPlainTextEdit>("headers").setPlainText(u"X-Key: 7"_s);
        ui.find<QLineEdit>("resumeLog").setText(place.filePath(u"log"_s));
        sendFolder(ui, server);
        QVERIFY(confirms(ui, 2));
        const HttpRequest first = server.requests.first();
        QVERIFY(first.method == "PUT" && first.header("x-key") == "7"
                && first.header("content-type") == "text/plain");

        server.statuses.clear();
        ui.answerNextQuestion(QMessageBox::Yes);
        sendFolder(ui, server);
        QVERIFY(confirms(ui, 1));
        QCOMPARE(ui.notice(), u"Skipping 2 files that were already confirmed."_s);
        sendFolder(ui, server);
        QVERIFY2(ui.notice().endsWith("confirmed. Nothing is sent."_L1), qPrintable(ui.notice()));
        QCOMPARE(server.requests.size(), 4);
    }

    void anotherAccountsLogIsAdoptedOnlyIfTheUserSaysSo()
    {
        StatusServer server;
        const QTemporaryDir place;
        WindowDriver ui(kQuick);
        dropFolder(ui);
        ui.find<QLineEdit>("resumeLog").setText(place.filePath(u"log"_s));
        sendFolder(ui, server);
        QVERIFY(confirms(ui, 3));
        ui.find<QPlainTextEdit>("headers").setPlainText(u"Authorization: other"_s);
        for (const auto answer : {QMessageBox::Cancel, QMessageBox::Yes}) {
            ui.answerNextQuestion(answer);
            sendFolder(ui, server);
            QVERIFY(ui.wasAsked());
            QCOMPARE(ui.find<QPushButton>("send").isVisible(), answer == QMessageBox::Cancel);
        }
        sendFolder(ui, server);
        QVERIFY(ui.notice().startsWith("Skipping 3 files"_L1));
        QCOMPARE(server.requests.size(), 3);
    }

    void theDialogTellsOfHiddenFilesAndLinksBeforeItSends()
    {
        QS_SKIP_ON_WINDOWS("Wine makes no links");
        const QTemporaryDir place;
        QVERIFY(QFile::copy(m_folder.filePath(u"a.txt"_s), place.filePath(u".env"_s)));
        QVERIFY(QFile::link(m_folder.path(), place.filePath(u"private"_s)));
        WindowDriver ui(kQuick);
        ui.window.findChild<RealTraffic *>()->offerUpload({place.path()});
        QTRY_COMPARE(ui.find<QLabel>("fileRemarks").text(),
                     u"The upload includes 1 hidden file: .env.\n"
                     u"private is left out: it is a link that leads outside the folder."_s);
        ui.find<QCheckBox>("followLinks").click();
        ui.click("send");
        QVERIFY(confirms(ui, 4));
    }

    void aRealUploadTakesANewLimitAndCancelAllLeavesItsBarShort()
    {
        StatusServer server;
        server.statuses = {{"/a.txt", 0}, {"/d.txt", 0}};
        WindowDriver ui(R"({"jobs": [], "client": {"limit": 1}})");
        sendFolder(ui, server);
        QTRY_COMPARE_WITH_TIMEOUT(server.requests.size(), 1, kPatience);
        ui.click("raiseLimit");
        QTRY_COMPARE_WITH_TIMEOUT(server.requests.size(), 3, kPatience);
        ui.answerNextQuestion(QMessageBox::Yes);
        ui.window.controller().obey(CancelAll());
        QVERIFY(confirms(ui, 1));
        QCOMPARE(statusOf(ui).progress.value(), 1.0 / 3);
        QCOMPARE(statusOf(ui).trouble, u"2 files were cancelled."_s);
        QVERIFY(!ui.find<QPushButton>("retryFailed").isEnabled());
    }

    void aLimitBeyondTheConnectionsDoesNotEndAnUpload()
    {
        StatusServer server;
        WindowDriver ui(kQuick);
        Upload upload{std::vector<UploadFile>(kMaxLiveConnections + 1)};
        upload.destination.url = server.url();
        ui.bench.upload(std::make_shared<Upload>(upload));
        ui.window.controller().obey(SetLimit{kUnlimited});
        QVERIFY(confirms(ui, 0));
        QCOMPARE(ui.result().end.reason, EndReason::Complete);
        QVERIFY(ui.bench.scenario().limitAt(kNever) <= kMaxLiveConnections);
    }

    void aPortInUseIsSaidPlainly()
    {
        const StatusServer other;
        WindowDriver ui("uneven");
        watch(ui, other.http.port());
        QVERIFY2(ui.notice().contains("in use"_L1), qPrintable(ui.notice()));
        QCOMPARE(ui.bench.scenario().jobCount(), 4);
    }
};

QS_SUITE(TrafficTest);

} // namespace qs::test

#include "tst_traffic.moc"

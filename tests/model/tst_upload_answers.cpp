#include "mock_server.h"
#include "socket_watch.h"
#include "suite.h"
#include "upload_runs.h"

#include <QRegularExpression>
#include <QTimer>

namespace qs::test {

using namespace std::chrono_literals;
using namespace Qt::StringLiterals;

/// Each file is told as it really ended, however the server treats the connection. On a busy
/// machine Qt now and then closes a sound connection, so no test counts on which request reuses
/// one.
class UploadAnswersTest : public QObject
{
    Q_OBJECT

    static constexpr qint64 kLarge = 60'000'000;

    /// Files `a`, `b` and so on, of these sizes, to be sent by name.
    Upload uploadTo(const MockServer &server, const QList<qint64> &sizes,
                    const QByteArray &method = "PUT")
    {
        m_folder = std::make_unique<UploadFolder>();
        char16_t letter = u'a';
        for (const qint64 size : sizes)
            QFile::resize(m_folder->write(QChar(letter++), {}), size);
        return {collectFiles({m_folder->path()}).files,
                destinationAt(server.url(u"/{name}"_s), method)};
    }

    // Later versions of Qt read on to the final answer.
    static QString withOwnAnswersUnconfirmed(QString statuses)
    {
        return QLatin1String(qVersion()).startsWith("6.4."_L1)
                   ? statuses
                   : statuses.replace(u"201"_s, u"unconfirmed"_s);
    }

    std::unique_ptr<UploadFolder> m_folder;

private slots:
    void noFileGetsTheAnswerOfAnother_data()
    {
        QTest::addColumn<int>("interim");
        QTest::addColumn<int>("delayMs");
        QTest::newRow("103, and 201 at once") << 103 << 0;
        QTest::newRow("103, and 201 later") << 103 << 30;
        QTest::newRow("102") << 102 << 0;
    }

    void noFileGetsTheAnswerOfAnother()
    {
        QFETCH(int, interim);
        QFETCH(int, delayMs);
        MockServer server([&](MockCall &call) {
            const bool accepts = call.target.back() % 2 == 'a' % 2;
            if (accepts)
                call.answer(interim);
            QTimer::singleShot(delayMs, &call.socket,
                               [call, accepts] { call.answer(accepts ? 201 : 403); });
        });
        QCOMPARE(withOwnAnswersUnconfirmed(attemptsOf(uploadTo(server, {3, 3}))),
                 u"unconfirmed 403"_s);
        const QString many = withOwnAnswersUnconfirmed(attemptsOf(
            uploadTo(server, QList<qint64>(24, 3)), u"client.limit=6 client.retry.max=1"_s));
        QCOMPARE(many.count(u"403"_s), 12);
        QCOMPARE(many.count(u"unconfirmed"_s), 12);
    }

    void aContinueIsNoAnswerAndSpoilsNothing()
    {
        MockServer server;
        server.onHead = [](MockCall &call) { call.answer(100); };
        constexpr int kFiles = 8;
        for (const qint64 size : {3, 0, 300'000}) {
            QCOMPARE(attemptsOf(uploadTo(server, QList<qint64>(kFiles, size))).split(u' '),
                     QStringList(kFiles, u"201"_s));
            QVERIFY(std::exchange(server.connections, 0) < kFiles / 2);
        }
    }

    void aDroppedPostIsSeenOnce()
    {
        MockServer server([](MockCall &call) { call.close(); });
        Upload upload = uploadTo(server, {3, 0, 3'000'000, 3}, "POST");
        QCOMPARE(attemptsOf(upload), u"dropped dropped dropped dropped"_s);
        QCOMPARE(server.heads.join(','), "POST /a,POST /b,POST /c,POST /d");

        upload.destination.url.replace(u"127.0.0.1"_s, u"localhost"_s);
        QCOMPARE(attemptsOf(upload, u"client.limit=4"_s).count(u"dropped"_s), 4);
        QCOMPARE(server.heads.size(), 8);
    }

    void aPostThatIsStoredAndDroppedGoesAgainOnlyAsARetry()
    {
        MockServer server(
            [](MockCall &call) { call.target == "/b" ? call.close() : call.answer(201); });
        const Upload upload = uploadTo(server, {3, 3, 3}, "POST");
        QCOMPARE(attemptsOf(upload), u"201 dropped 201"_s);
        QCOMPARE(std::exchange(server.heads, {}).join(','), "POST /a,POST /b,POST /c");
        QCOMPARE(attemptsOf(upload, u"client.limit=1 client.retry.max=1"_s),
                 u"201 dropped 201 dropped"_s);
        QCOMPARE(server.heads.size(), 4);
    }

    void aPutOnAConnectionThatDiesGoesOnceMoreAsAnAttemptOfItsOwn()
    {
        QByteArrayList lost; // The first is lost on its new connection too.
        MockServer server([&](MockCall &call) {
            const bool dies = call.earlierOnConnection > 0 && lost.size() < 2;
            if (dies)
                lost << call.target;
            if (dies || call.target == lost.value(0))
                call.close();
            else
                call.answer(201);
        });
        const QString attempts = attemptsOf(uploadTo(server, QList<qint64>(12, 3)));
        const QRegularExpression expected(u"^(201 )+dropped dropped (201 )+dropped( 201)+$"_s);
        QVERIFY2(attempts.contains(expected), qPrintable(attempts));
        QCOMPARE(server.heads.size(), 14);
        for (const QByteArray &target : lost)
            QCOMPARE(server.heads.count("PUT " + target), 2);
    }

    void theSummaryCountsEveryRequestThatLeaves()
    {
        bool hasClosed = false;
        MockServer server([&](MockCall &call) {
            if (call.target > "/x/a" && call.earlierOnConnection > 0
                && !std::exchange(hasClosed, true))
                call.close();
            else
                call.answer(call.target == "/x/a" ? 307 : 201, "Location: /moved\r\n");
        });
        uploadTo(server, {3, 3, 0, 3, 3, 3, 3, 3});
        const UploadOutcome outcome(u"qs upload %1 %2 --webdav --limit 1 --json"_s.arg(
            server.url(u"/x/{name}"_s), m_folder->path()));
        QCOMPARE(server.heads.mid(0, 4).join(','), "MKCOL /x/,PUT /x/a,PUT /moved,PUT /x/b");
        QCOMPARE(server.heads.size(), 11);
        const Json summary = parseJson(outcome.output.toStdString());
        QVERIFY(summary["ok"] == 8 && summary["attempts"] == 9 && summary["requests"] == 11);
    }

    void aResumableUploadThatIsOnlyBegunIsNoSuccess_data()
    {
        QTest::addColumn<QByteArray>("length");
        QTest::addColumn<QByteArray>("answer");
        QTest::addColumn<QString>("attempts");
        const QByteArray tus = "Tus-Resumable: 1.0.0\r\nLocation: /files/1\r\n";
        QTest::newRow("tus, created") << "3"_ba << tus << "not_stored";
        QTest::newRow("tus, unnamed") << "3"_ba
                                      << "Location: /1\r\n"_ba
                                      << "not_stored";
        QTest::newRow("tus, in part") << "3"_ba << tus + "Upload-Offset: 2\r\n"
                                      << "not_stored";
        QTest::newRow("tus, awaits more") << "9"_ba << tus + "Upload-Offset: 3\r\n"
                                          << "not_stored";
        QTest::newRow("tus, whole") << "3"_ba << tus + "Upload-Offset: 3\r\n"
                                    << "201";
        QTest::newRow("the IETF's") << "3"_ba
                                    << "Upload-Complete: ?0\r\n"_ba
                                    << "not_stored";
    }

    void aResumableUploadThatIsOnlyBegunIsNoSuccess()
    {
        const QFETCH(QByteArray, length);
        const QFETCH(QByteArray, answer);
        MockServer server([&](MockCall &call) { call.answer(201, answer); });
        Upload upload = uploadTo(server, {3}, "POST");
        upload.destination.headers = {{"Tus-Resumable", "1.0.0"}, {"Upload-Length", length}};
        QTEST(attemptsOf(upload, u"client.retry.max=1"_s), "attempts");
    }

    void aServerThatClosesAfterEveryReplyFailsNothing_data()
    {
        QTest::addColumn<QByteArray>("method");
        QTest::addColumn<QByteArray>("header");
        for (const QByteArray &method : {"POST"_ba, "PUT"_ba}) {
            QTest::newRow(method + ", and says so") << method << "Connection: close\r\n"_ba;
            QTest::newRow(method + ", without a word") << method << QByteArray();
        }
    }

    void aServerThatClosesAfterEveryReplyFailsNothing()
    {
        QFETCH(QByteArray, method);
        QFETCH(QByteArray, header);
        MockServer server([&](MockCall &call) {
            call.answer(201, header);
            call.socket.disconnectFromHost();
        });
        const Upload upload =
            uploadTo(server, QList<qint64>(20, 3) << 0 << 0 << 900'000 << 900'000, method);
        for (const QString &limit : {u"client.limit=1"_s, u"client.limit=8"_s}) {
            const QString attempts = attemptsOf(upload, limit);
            QCOMPARE(attempts.count(u"201"_s), 24);
            QVERIFY2(method == "PUT" || attempts.count(u' ') == 23, qPrintable(attempts));
        }
        QCOMPARE(server.requests.size(), 48);
    }

    void aRefusalOfTheHeadIsReported_data()
    {
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("attempts");
        QTest::newRow("401") << 401 << "401";
        QTest::newRow("413") << 413 << "413";
        QTest::newRow("429") << 429 << "429 429";
        QTest::newRow("307 is followed") << 307 << "201";
        QTest::newRow("200 confirms nothing") << 200 << "answered_early";
    }

    void aRefusalOfTheHeadIsReported()
    {
        QFETCH(int, status);
        QFETCH(QString, attempts);
        MockServer server;
        server.onHead = [&](MockCall &call) {
            if (call.target != "/a")
                return;
            call.answer(status, "Location: /moved\r\nWWW-Authenticate: Basic realm=\"x\"\r\n");
            call.close();
        };
        QCOMPARE(attemptsOf(uploadTo(server, {kLarge}, "POST"), u"client.retry.max=1"_s), attempts);
        QCOMPARE(server.requests.size(), status == 307 ? 1 : 0);
    }

    void notEvenTheHeadOfAPostGoesTwiceUnasked()
    {
        MockServer server;
        server.onHead = [](MockCall &call) { call.close(); };
        QCOMPARE(attemptsOf(uploadTo(server, {kLarge}, "POST")), u"closed_early"_s);
        QCOMPARE(server.heads.size(), 1);
    }

    void anEarlyRetryAfterIsObeyedAndTheNextFileIsWhole()
    {
        MockServer server;
        server.onHead = [&](MockCall &call) {
            if (server.heads.size() > 2)
                return;
            call.answer(429, "Retry-After: 1\r\n");
            if (!call.head.contains("100-continue"))
                call.close();
        };
        const Upload upload = uploadTo(server, {kLarge, 3});
        UploadEvents events;
        runUpload(uploadScenario(upload, scenarioOf(u"client.limit=1 client.retry.max=1"_s)),
                  {&events}, {}, std::make_shared<Upload>(upload), [](const FileAnswer &) {});
        QCOMPARE(events.statuses.join(u' '), u"429 201 201"_s);
        QVERIFY(std::ranges::any_of(events.all, [](const Event &event) {
            return event.as<JobMoved>() && event.get<JobMoved>().byRetryAfter;
        }));
    }

    void aBreakWithNoRefusalBehindItStaysABreak()
    {
        MockServer server;
        server.onHead = [](MockCall &call) {
            if (call.head.contains("100-continue"))
                call.answer(417);
            else
                call.close();
        };
        const QString attempts = attemptsOf(uploadTo(server, {kLarge}));
        QVERIFY2(attempts == u"dropped" || attempts == u"network_failed", qPrintable(attempts));
        QCOMPARE(server.heads.size(), 2);
    }

#if defined(Q_OS_LINUX) || defined(Q_OS_WIN)
    void aSlowReaderIsNotAStall()
    {
        QS_SKIP_ON_WINDOWS("it does not tell what has been delivered");
        MockServer server;
        server.bytesPerRead = 16'384; // 3 s for the file, most of which the system takes at once.
        Upload upload = uploadTo(server, {2'500'000});
        upload.destination.stallTimeout = 1s;
        QCOMPARE(attemptsOf(upload), u"201"_s);
    }

    void headersWithoutEndFailOnlyTheirFile()
    {
        MockServer server([](MockCall &call) {
            if (call.target == "/a")
                call.flood("HTTP/1.1 200 OK\r\n", "X-More: more\r\n");
            else
                call.answer(201);
        });
        Upload upload = uploadTo(server, {3, 3, 3});
        upload.destination.stallTimeout = 1h;
        QCOMPARE(attemptsOf(upload, u"client.limit=2"_s), u"201 201 unconfirmed"_s);
    }
#endif

    void aServerThatStopsReadingIsAStall()
    {
        MockServer server;
        server.bytesPerRead = 0;
        Upload upload = uploadTo(server, {kLarge, 1'000'000});
        upload.destination.stallTimeout = 100ms;
        QCOMPARE(attemptsOf(upload, u"client.limit=2"_s), u"stalled stalled"_s);
    }

    void aSilentServerStallsAFileWhileOthersGoOn()
    {
        MockServer server([](MockCall &call) {
            if (call.target != "/a")
                QTimer::singleShot(100, &call.socket, [call] { call.answer(201); });
        });
        Upload upload = uploadTo(server, QList<qint64>(20, 3));
        upload.destination.stallTimeout = 600ms;
        const QString attempts = attemptsOf(upload, u"client.limit=2"_s);
        QVERIFY2(attempts.count(u"201"_s) == 19 && attempts.contains(u"stalled 201"),
                 qPrintable(attempts));
    }

    void aServerGetsTimeForItsOwnBufferAtItsOwnPace()
    {
        SocketHistory slow;
        QCOMPARE(slow.judge(0s, {1, 3000, 1000, 0}, 5s), Status::None);
        QCOMPARE(slow.judge(4s, {1, 3000, 2000, 0}, 5s), Status::None);
        QCOMPARE(slow.judge(8s, {1, 3000, 3000, 0}, 5s), Status::None);
        // 3,000 bytes at 250 a second, and then the timeout.
        QCOMPARE(slow.judge(24s, {1, 3000, 3000, 0}, 5s), Status::None);
        QCOMPARE(slow.judge(25s, {1, 3000, 3000, 0}, 5s), Status::Stalled);

        SocketHistory dripping;
        QCOMPARE(dripping.judge(0s, {1, 3000, 3000, 0}, 5s), Status::None);
        QCOMPARE(dripping.judge(5s, {1, 3000, 3000, 9}, 5s), Status::Stalled);
    }
};

QS_SUITE(UploadAnswersTest);

} // namespace qs::test

#include "tst_upload_answers.moc"

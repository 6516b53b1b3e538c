#include "suite.h"

#include "ledger.h"
#include "mock_server.h"
#include "watched_run.h"

// What a client and its server each see of the other, with a watch between them.

namespace qs::test {
namespace {

/// A watch in front of a server that behaves as a test tells it to.
struct PassThrough
{
    explicit PassThrough(const char *words = "", const char *path = "",
                         int maxRequests = kMaxWatchedRequests)
        : run(words,
              {.upstream = Endpoint{upstream.url(QLatin1String(path))}, .maxRequests = maxRequests})
    {}

    void answerWith(const QByteArray &bytes, bool closes = false)
    {
        upstream.onRequest = [=](MockCall &call) {
            call.socket.write(bytes);
            if (closes)
                call.socket.disconnectFromHost();
        };
    }

    QByteArray origin() const { return upstream.url({}).toLatin1(); }

    /// Once so many have ended.
    std::vector<AttemptRow> attempts(std::size_t count) const
    {
        Ledger ledger;
        const auto haveEnded = [&] {
            ledger = {};
            run.trace.replay(ledger);
            return ledger.attempts().size() == count && ledger.attempts().back().end != kNever;
        };
        return QTest::qWaitFor(haveEnded, kPatienceMs) ? ledger.attempts()
                                                       : std::vector<AttemptRow>();
    }

    MockServer upstream;
    WatchedRun run;
};

class PassThroughTest : public QObject
{
    Q_OBJECT

private slots:
    void aRequestLineArrivesAsItWasSent_data()
    {
        QTest::addColumn<QByteArray>("line");
        for (const char *line :
             {"GET /", "PATCH /a/b?c=d&status=active&delay_ms=soon", "PROPFIND /a//b/",
              "DELETE /a/../b/./c", "GET //elsewhere.invalid/a", "GET /%7e%2f%2E%2e?%c3%A9",
              "GET /?a=100%&b=%20+{c}|[d]", "GET /\xc3\xa9\xff", "GET /a?", "HEAD /a%20b?c"})
            QTest::newRow(line) << QByteArray(line);
    }

    void aRequestLineArrivesAsItWasSent()
    {
        const QFETCH(QByteArray, line);
        const PassThrough watch;
        QVERIFY(RawClient(watch.run, httpHead(line)).hears("HTTP/1.1 201 X"));
        QCOMPARE(watch.upstream.heads, {line});
    }

    void headersArriveButForThoseOfTheConnection()
    {
        PassThrough watch;
        watch.answerWith(
            "HTTP/1.1 200 Fine\r\nSet-Cookie: a=1, b\r\nSet-Cookie: c=2\r\nX-A: 1\r\nX-A: 2\r\n"
            "Keep-Alive: timeout=9\r\nContent-Encoding: gzip\r\nContent-Length: 3\r\n\r\nraw");
        RawClient client(watch.run,
                         httpHead("POST /", "X-A: 1\r\nx-a: 2\r\nConnection: X-Hop\r\nX-Hop: 1\r\n"
                                            "Upgrade: h2c\r\nContent-Length: 2\r\n")
                             + "hi");
        QVERIFY(client.hears("\r\n\r\nraw"));
        // A later Qt gives the names in lower case.
        QCOMPARE(client.heard.toLower(),
                 "http/1.1 200 fine\r\nconnection: keep-alive\r\ncontent-length: 3\r\n"
                 "set-cookie: a=1, b\r\nset-cookie: c=2\r\nx-a: 1, 2\r\ncontent-encoding: "
                 "gzip\r\nkeep-alive: timeout=9\r\n\r\nraw");
        const QByteArray sent = watch.upstream.requests.value(0).toLower();
        QVERIFY2(sent.contains("\nx-a: 1\r") && sent.contains("\nx-a: 2\r")
                     && sent.endsWith("\r\n\r\nhi"),
                 sent.constData());
        QVERIFY(!sent.contains("x-hop") && !sent.contains("upgrade")
                && !sent.contains("content-type"));
    }

    void eachChallengeHasALineOfItsOwn()
    {
        const QByteArray challenges =
            "www-authenticate: Digest realm=\"a, b\", qop = auth\r\n"
            "www-authenticate: Negotiate\r\nwww-authenticate: Basic realm=c\r\n";
        PassThrough watch;
        watch.upstream.onRequest = [&](MockCall &call) { call.answer(401, challenges); };
        QVERIFY(RawClient(watch.run, httpHead("GET /")).hears(challenges));
    }

    void aNewConnectionIsNotPassedOnToOneThatHasBeenIdle()
    {
        const PassThrough watch;
        QVERIFY(RawClient(watch.run, httpHead("GET /1")).hears("201"));
        QTest::qWait(200);
        QVERIFY(RawClient(watch.run, httpHead("GET /2")).hears("201"));
        QCOMPARE(watch.upstream.connections, 2);
    }

    void eachSideIsToldAnAddressThatItKnows()
    {
        PassThrough watch("", "/base/");
        const QByteArray origin = watch.origin();
        watch.answerWith("HTTP/1.1 307 X\r\nLocation: " + origin
                         + "/base/next\r\nContent-Location: /outside\r\n"
                           "Link: </base?page=2>; rel=next, <"
                         + origin + "0/base>\r\nContent-Length: 0\r\n\r\n");
        RawClient client(watch.run,
                         httpHead("MOVE /a", "Destination: http://test/b\r\nOrigin: http://test\r\n"
                                             "Referer: http://tester/\r\n"));
        QVERIFY(client.hears("\r\n\r\n"));
        for (const QByteArray &line : QByteArrayList{
                 "\nLocation: http://test/next\r", "Content-Location: " + origin + "/outside\r",
                 "Link: <http://test?page=2>; rel=next, <" + origin + "0/base>\r"})
            QVERIFY2(client.heard.toLower().contains(line.toLower()), client.heard.constData());
        QCOMPARE(watch.upstream.heads, {"MOVE /base/a"});
        const QByteArray sent = watch.upstream.requests.value(0);
        for (const QByteArray &line : QByteArrayList{origin.mid(7) + "\r", origin + "/base/b\r",
                                                     "rigin: " + origin + "\r", "http://tester/\r"})
            QVERIFY2(sent.contains(line), sent.constData());
        QVERIFY(watch.run.reaches(Gauge::Ok, 1));

        QVERIFY(RawClient(watch.run, httpHead("GET /a?X-Amz-Signature=1")).hears("307"));
        QVERIFY(watch.upstream.requests.value(1).toLower().contains("host: test\r"));
        QVERIFY(
            RawClient(watch.run, "GET / HTTP/1.1\r\nHost: example.org:3000\r\n\r\n").hears("307"));
        QVERIFY(watch.upstream.requests.value(2).toLower().contains("host: example.org:3000\r"));
    }

    void largeBodiesArriveWhole()
    {
        QByteArray body;
        for (int number = 0; body.size() < 3'000'000; ++number)
            body += QByteArray::number(number);
        const QByteArray length = "Content-Length: " + QByteArray::number(body.size()) + "\r\n";
        PassThrough watch("server.service_ms=20");
        watch.answerWith("HTTP/1.1 200 OK\r\n" + length + "\r\n" + body);
        QVERIFY(RawClient(watch.run, httpHead("PUT /a", length) + body).hears(body));
        QVERIFY(RawClient(watch.run, httpHead("PUT /b", "Transfer-Encoding: chunked\r\n")
                                         + QByteArray::number(body.size(), 16) + "\r\n" + body
                                         + "\r\n0\r\n\r\n")
                    .hears(body));
        QCOMPARE(watch.upstream.requests.size(), 2);
        for (const QByteArray &request : watch.upstream.requests)
            QVERIFY(request.endsWith("\r\n\r\n" + body));
    }

    void bodiesGoOnBeforeTheyHaveEnded()
    {
        PassThrough watch;
        watch.answerWith("HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n5\r\nfirst\r\n");
        RawClient client(watch.run, httpHead("PUT /a", "Content-Length: 2\r\n") + "a");
        QTRY_COMPARE_WITH_TIMEOUT(watch.upstream.heads.size(), 1, kPatienceMs);
        client.write("b");
        QVERIFY(client.hears("first"));
        client.abort();
        QVERIFY(watch.run.reaches(Gauge::Cancelled, 1));
    }

    void aReaderThatStopsHoldsUpTheSender()
    {
        constexpr qint64 kMoreThanBuffers = 64 << 20;
        const auto comesToRest = [](const QTcpSocket &socket) {
            for (qint64 before = -1;
                 std::exchange(before, socket.bytesToWrite()) != socket.bytesToWrite();)
                QTest::qWait(300);
            return socket.bytesToWrite() > 0;
        };
        PassThrough down;
        const QTcpSocket *server = nullptr;
        down.upstream.onRequest = [&](MockCall &call) {
            server = &call.socket;
            call.socket.write("HTTP/1.1 200 OK\r\n\r\n" + QByteArray(kMoreThanBuffers, 'x'));
        };
        RawClient reader(down.run, httpHead("GET /"));
        reader.setReadBufferSize(1);
        QTRY_VERIFY_WITH_TIMEOUT(server != nullptr, kPatienceMs);
        QVERIFY(comesToRest(*server));

        PassThrough up;
        up.upstream.bytesPerRead = 0;
        const RawClient sender(up.run, httpHead("PUT /", "Content-Length: 999999999\r\n")
                                           + QByteArray(kMoreThanBuffers, 'x'));
        QVERIFY(comesToRest(sender));
    }

    void anAnswerThatIsCutShortLooksSo_data()
    {
        QTest::addColumn<QByteArray>("rest");
        const QByteArray chunked = "Transfer-Encoding: chunked\r\n\r\n";
        QTest::newRow("with a length") << QByteArray("Content-Length: 9\r\n\r\nabc");
        QTest::newRow("in a chunk") << chunked + "9\r\nabc";
        QTest::newRow("after a chunk") << chunked + "3\r\nabc\r\n";
        for (const int bytes : {300'000, 2'000'000, 8'000'000}) {
            QTest::addRow("after a chunk of %d", bytes) << chunked + QByteArray::number(bytes, 16)
                                                               + "\r\n" + QByteArray(bytes, 'x')
                                                               + "\r\n";
        }
    }

    void anAnswerThatIsCutShortLooksSo()
    {
        const QFETCH(QByteArray, rest);
        PassThrough watch;
        watch.answerWith("HTTP/1.1 200 OK\r\n" + rest, true);
        RawClient client(watch.run, httpHead("GET /"));
        QVERIFY(client.isClosed());
        QVERIFY(client.heard.startsWith("HTTP/1.1 200") && !client.heard.endsWith("\r\n0\r\n\r\n"));
        QCOMPARE(watch.attempts(1).at(0).status, Status::Dropped);
    }

    void aRequestThatGetsNoAnswerIsNotSentAgain()
    {
        PassThrough watch;
        watch.upstream.onRequest = [](MockCall &call) {
            call.target == "/warm" ? call.answer(200) : call.close();
        };
        for (const QByteArray &request : {httpHead("GET /a"), httpHead("DELETE /a"),
                                          httpHead("POST /a", "Content-Length: 1\r\n") + "x"}) {
            QVERIFY(RawClient(watch.run, httpHead("GET /warm")).hears("200"));
            RawClient client(watch.run, request);
            QVERIFY(client.isClosed() && client.heard.isEmpty());
        }
        QCOMPARE(watch.upstream.heads.size(), 6);
    }

    void anUpstreamThatIsDownClosesTheConnection()
    {
        PassThrough watch;
        watch.upstream.close();
        RawClient client(watch.run, httpHead("GET /a"));
        QVERIFY(client.isClosed() && client.heard.isEmpty());
        const AttemptRow attempt = watch.attempts(1).at(0);
        QVERIFY(attempt.status == Status::Refused && !attempt.isInjected);
        QVERIFY(watch.run.doubts.value(0).contains(u"refused"));
    }

    void whatCannotBeCarriedIsRefusedByName()
    {
        const PassThrough watch;
        for (const auto &[request, name] :
             {std::pair(httpHead("GET /", "Connection: Upgrade\r\nUpgrade: WebSocket\r\n"),
                        "WebSocket"),
              {httpHead("CONNECT elsewhere.invalid:443"), "CONNECT"},
              {httpHead("GET http://elsewhere.invalid/"), "not as a proxy's"},
              {httpHead("PUT /", "Transfer-Encoding: chunked\r\nTrailer: Sum\r\n"), "trailers"},
              {httpHead("HEAD /a/../b"), "HTTP/1.1 501"}})
            QVERIFY2(RawClient(watch.run, request).hears(name), name);
        QVERIFY(watch.upstream.heads.isEmpty());
        QCOMPARE(watch.run.doubts.size(), 5);
    }

    void aFaultIsMarkedAsOursAndNeverReachesTheUpstream_data()
    {
        QTest::addColumn<QByteArray>("words");
        QTest::addColumn<int>("status");
        const auto row = [](const char *words, Status status) {
            QTest::newRow(words) << QByteArray(words) << code(status);
        };
        row("server.error_rate=1", Status::ServerError);
        row("server.down=true", Status::Unavailable);
        row("@0:set_server .server.down=true", Status::Unavailable);
        row("server.drop_rate=1", Status::Dropped);
        row("server.hang_rate=1", Status::Cancelled);
        row("servers=2 server.error_rate=1", Status::ServerError);
    }

    void aFaultIsMarkedAsOursAndNeverReachesTheUpstream()
    {
        const QFETCH(QByteArray, words);
        const QFETCH(int, status);
        const PassThrough watch(words.constData());
        RawClient client(watch.run, httpHead("PUT /", "Content-Length: 999999\r\n")
                                        + QByteArray(999'999, 'x'));
        if (status == code(Status::Cancelled)) {
            QVERIFY(watch.run.reaches(Gauge::Hanging, 1));
            client.disconnectFromHost();
        } else {
            QCOMPARE(client.hears("Queuescope-Injected: true"), status >= 500);
        }
        const AttemptRow attempt = watch.attempts(1).at(0);
        QVERIFY(code(attempt.status) == status && attempt.isInjected);
        QVERIFY(watch.upstream.heads.isEmpty());
    }

    void aPlaceIsHeldUntilTheUpstreamHasAnswered()
    {
        PassThrough watch("server.capacity=1 server.queue=1 server.retry_after_ms=2000");
        std::vector<MockCall> calls;
        watch.upstream.onRequest = [&](MockCall &call) { calls.push_back(call); };
        RawClient first(watch.run, httpHead("GET /1"));
        QTRY_COMPARE_WITH_TIMEOUT(calls.size(), 1U, kPatienceMs);
        const RawClient second(watch.run, httpHead("GET /2"));
        QVERIFY(watch.run.reaches(Gauge::ServerQueued, 1));
        QVERIFY(RawClient(watch.run, httpHead("GET /3")).hears("Retry-After: 2"));
        QCOMPARE(calls.size(), 1U);
        calls.front().answer(200);
        QTRY_COMPARE_WITH_TIMEOUT(watch.upstream.heads.value(1), "GET /2", kPatienceMs);
        QCOMPARE(watch.run.server.finish().totals.serverPeak, 1);
    }

    void aSlowdownStretchesTheUpstreamsTime()
    {
        PassThrough watch("server.speed=0.25");
        watch.upstream.onRequest = [](MockCall &call) {
            QTimer::singleShot(50, Qt::PreciseTimer, &call.socket, [call] { call.answer(200); });
        };
        QVERIFY(RawClient(watch.run, httpHead("GET /")).hears("200"));
        const AttemptRow attempt = watch.attempts(1).at(0);
        QVERIFY(attempt.end - attempt.start >= fromMs(195));
    }

    void aPreflightIsPassedOnWithNoFault()
    {
        const PassThrough watch("server.down=true");
        QVERIFY(
            RawClient(watch.run, httpHead("OPTIONS /", "Access-Control-Request-Method: PUT\r\n"))
                .hears("201"));
        QCOMPARE(watch.run.server.requests(), 0);
    }

    void beyondItsBoundItSaysSoAndGoesOn()
    {
        PassThrough watch("", "", 2);
        for (const char *line : {"GET /1", "GET /2", "GET /3", "GET /4"})
            QVERIFY(RawClient(watch.run, httpHead(line)).hears("201"));
        watch.run.server.finish();
        QCOMPARE(watch.attempts(2).size(), 2U);
        QCOMPARE(watch.run.doubts.size(), 1);
        QVERIFY(watch.run.doubts.first().startsWith(u"Only the first 2 requests"));
    }

    void aJobKeepsOnlyItsPath()
    {
        const PassThrough watch;
        QVERIFY(RawClient(watch.run, httpHead("GET /a;session=secret?key=secret")).hears("201"));
        QVERIFY(watch.run.reaches(Gauge::Ok, 1));
        QCOMPARE(watch.run.trace.roster().label(jobAt(0)), "/a");
    }
};

QS_SUITE(PassThroughTest);

} // namespace
} // namespace qs::test

#include "tst_pass_through.moc"

#include "suite.h"

#include "files.h"
#include "invocation.h"
#include "recording.h"
#include "watched_run.h"

#include <QRegularExpression>

namespace qs::test {
namespace {

using namespace std::chrono_literals;

class ServeTest : public QObject
{
    Q_OBJECT

private slots:
    void oneConnectionCarriesEveryKindOfRequest()
    {
        const WatchedRun run("server.service_ms=7");
        RawClient client(run, httpHead("HEAD /head") + httpHead("GET /a?delay_ms=12&status=503"));
        QVERIFY(client.hears("\r\n\r\nerror,from /a after 12ms"));
        QVERIFY(!client.heard.contains("/head"));
        QCOMPARE(client.heard.count("Access-Control-Allow-Origin: *"), 2);

        client.write(httpHead(
            "OPTIONS /b",
            "Access-Control-Request-Method: PUT\r\nAccess-Control-Request-Headers: x-mine\r\n"));
        QVERIFY(client.hears("Allow-Methods: PUT\r\nAccess-Control-Allow-Headers: x-mine"));
        client.write(httpHead("PUT /b", "Expect: 100-continue\r\nTransfer-Encoding: chunked\r\n"));
        QVERIFY(client.hears("100 Continue"));
        client.write("3\r\nabc\r\n2\r\nde\r\n0\r\n\r\n");
        QVERIFY(client.hears("OK,from /b after 7ms"));
        client.write(httpHead("GET /no-body"));
        QVERIFY(client.hears("OK,from /no-body"));

        client.write(httpHead("GET /c?delay_ms=nan") + httpHead("GET /c?status=99")
                     + httpHead("GET /_queuescope/stats"));
        QVERIFY(
            client.hears("{\"requests\":4,\"active\":0,\"server_peak\":1,\"bytes_received\":5}"));
        QCOMPARE(client.heard.count("400 Bad Request"), 2);
    }

    void aPageMaySendCredentials()
    {
        const WatchedRun run;
        const QByteArray origin = "Origin: http://localhost:5173\r\n";
        RawClient client(run,
                         httpHead("OPTIONS /a", origin + "Access-Control-Request-Method: PUT\r\n")
                             + httpHead("PUT /a", origin + "Cookie: a=b\r\n") + httpHead("GET /b"));
        QVERIFY(client.hears("OK,from /b"));
        QCOMPARE(client.heard.count("Access-Control-Allow-Origin: http://localhost:5173\r\n"), 2);
        QCOMPARE(client.heard.count("Access-Control-Allow-Credentials: true\r\n"), 2);
        QCOMPARE(client.heard.count("Access-Control-Allow-Origin: *\r\n"), 1);
    }

    void emptyLinesMayPrecedeARequestAndEachAnswerHasADate()
    {
        const WatchedRun run;
        RawClient client(run, "\r\n\n" + httpHead("POST /a", "Content-Length: 2\r\n") + "\r\n\r");
        QVERIFY(client.hears("OK,from /a"));
        client.write("\n" + httpHead("GET /b"));
        QVERIFY(client.hears("OK,from /b"));
        const QRegularExpression date(
            QStringLiteral(R"(\nDate: \w{3}, \d\d \w{3} \d{4} \d\d:\d\d:\d\d GMT\r)"));
        QCOMPARE(QString::fromLatin1(client.heard).count(date), 2);
    }

    void aClientThatClosesItsSendingHalfIsAnswered()
    {
        const WatchedRun run;
        RawClient client(run, httpHead("GET /a?delay_ms=120") + httpHead("GET /b")
                                  + httpHead("GET /c?delay_ms=9"));
        client.closeSendingHalf();
        QVERIFY(client.isClosed());
        QVERIFY(client.heard.startsWith("HTTP/1.1 200 OK\r\n")
                && client.heard.endsWith("/c after 9ms"));
        QCOMPARE(client.heard.count("msHTTP/1.1 200 OK\r\n"), 2);
        QVERIFY(run.reaches(Gauge::Ok, 3));

        RawClient cutShort(run, "GET / HT");
        cutShort.closeSendingHalf();
        QVERIFY(cutShort.isClosed());
        RawClient leaving(run, httpHead("GET /d?delay_ms=3600000"));
        leaving.disconnectFromHost();
        QVERIFY(run.reaches(Gauge::Failed, 1));
    }

    void nonsenseIsRefusedAndTheServerGoesOn()
    {
        const WatchedRun run;
        QVERIFY(RawClient(run, "\x16\x03\x01 hello\r\n\r\n").hears("400 Bad Request"));
        QVERIFY(RawClient(run, httpHead("GET /", "X: " + QByteArray(20000, 'x') + "\r\n"))
                    .hears("HTTP/1.1 431"));
        QVERIFY(RawClient(run, httpHead("GET /1")).hears("OK,from /1"));
        QCOMPARE(run.server.requests(), 1);
    }

    void aClientThatStallsIsClosedButNotOneThatWaits()
    {
        WatchedRun run("", {.http = {.clientTimeout = 300ms, .servesAnyClient = true}});
        RawClient idle(run, "");
        RawClient inHeader(run, "GET / HT");
        RawClient inBody(run, httpHead("PUT /", "Content-Length: 9\r\n") + "abc");
        RawClient waiting(run, httpHead("GET /slow?delay_ms=700"));
        QVERIFY(waiting.hears("OK,from /slow"));
        QVERIFY(idle.isClosed() && inHeader.isClosed() && inBody.isClosed() && waiting.isClosed());
        QVERIFY(inBody.heard.startsWith("HTTP/1.1 408"));
    }

    void oneConnectionTooManyIsTurnedAway()
    {
        WatchedRun run("server.hang_rate=1",
                       {.http = {.maxConnections = 1, .servesAnyClient = true}});
        RawClient first(run, httpHead("GET /1"));
        QVERIFY(run.reaches(Gauge::Hanging, 1));
        QVERIFY(RawClient(run, "").hears("too many connections"));
        first.abort();
        QVERIFY(run.reaches(Gauge::Failed, 1));
        const RawClient next(run, httpHead("GET /2"));
        QVERIFY(run.reaches(Gauge::InFlight, 1));
    }

    void requestsBecomeJobsThatARecordingKeeps()
    {
        WatchedRun run;
        QCOMPARE(run.server.obey({{}, SetServer()}), Time());
        RawClient leaving(run, httpHead("GET /leaves?delay_ms=3600000"));
        QVERIFY(run.reaches(Gauge::Working, 1));
        QCOMPARE(run.trace.scenario().jobs.front().at, Time());
        QVERIFY(RawClient(run, httpHead("POST /ok", "Content-Length: 2\r\n") + "hi").hears("OK,"));
        ServerChange outage;
        outage.set(&ServerSettings::down, {.down = true});
        run.server.obey({{}, SetServer{outage}});
        QVERIFY(RawClient(run, httpHead("GET /\xff")).hears("HTTP/1.1 503"));
        leaving.abort();
        QVERIFY(run.reaches(Gauge::Failed, 2));

        const QTemporaryDir folder;
        const QString path = folder.filePath(QStringLiteral("run.qsrec"));
        const RunEnd end = run.server.finish();
        saveFile(path, [&](QIODevice &file) { writeRecording(file, run.trace, end, true); });
        const Recording recording = loadRecording(path);
        QCOMPARE(recording.trace->size(), run.trace.size());
        QVERIFY(recording.trace->roster().label(jobAt(1)) == "/ok");
        Tally tally(recording.trace->roster());
        recording.trace->replay(tally);
        const Summary summary = tally.summary(recording.end);
        QVERIFY(summary.ok == 1 && summary.failed == 2);
        QCOMPARE(summary.bytesSent, 2.0);
        QCOMPARE(recording.end.totals.peakInFlight, 2);
    }

    void aCopyOfATraceKeepsItsOwnJobs()
    {
        auto trace = std::make_unique<Trace>(std::make_shared<Scenario>());
        for (int job = 1; job <= 100; ++job)
            trace->addJobs(std::array{JobGroup{.name = "/" + std::to_string(job)}});
        Trace copy = *trace;
        trace->addJobs(std::array{JobGroup{.name = "/original"}});
        QCOMPARE(copy.scenario().jobs.size(), 100U);
        QVERIFY(trace->roster().label(jobAt(100)) == "/original");
        trace.reset();
        copy.addJobs(std::array{JobGroup{.name = "/copy"}});
        QVERIFY(copy.roster().label(jobAt(0)) == "/1"
                && copy.roster().label(jobAt(100)) == "/copy");
    }

    void theCommandServesUntilItIsInterrupted()
    {
        Invocation server(QStringLiteral(
            "qs serve --port 0 --set server.service_ms=5 --set server.error_rate=1"));
        QVERIFY(QTest::qWaitFor([&] { return server.canReadLine(); }, kPatienceMs));
        const QString line = QString::fromUtf8(server.readLine()).trimmed();
        QVERIFY(line.startsWith(u"listening on http://127.0.0.1:"));
        const QString port = line.section(u':', -1);

        Invocation curl(QStringLiteral("curl -s --noproxy '*' 127.0.0.1:%1/7").arg(port));
        QCOMPARE(curl.finish(), 0);
        QCOMPARE(curl.readAllStandardOutput(), "error,from /7 after 5ms");
        Invocation second(QLatin1String("qs serve --port ") + port);
        QCOMPARE(second.finish(), 2);
        QVERIFY(second.readAllStandardError().contains("is already in use"));
        kIsWindows ? sendInterrupt(server) : server.terminate();
        QCOMPARE(server.finish(), 130);
        QVERIFY(server.readAllStandardOutput().contains("1 (0 ok, 1 failed)"));
    }

    void anInterruptIsTheNormalEndWithoutACommand()
    {
        Invocation server(QStringLiteral("qs serve --port 0 --set server=null --goal 'ok>=1' "
                                         "--record run.qsrec"));
        QVERIFY(QTest::qWaitFor([&] { return server.canReadLine(); }, kPatienceMs));
        const QString url = QString::fromUtf8(server.readLine()).trimmed().section(u' ', -1);
        QCOMPARE(Invocation(QLatin1String("curl -s --noproxy '*' ") + url).finish(), 0);
        QCOMPARE(server.interrupt(), 0);
        QCOMPARE(loadRecording(server.path("run.qsrec")).end.reason, EndReason::Complete);
    }

    void aCommandIsJudgedByItsGoalsAndItsExitCode_data()
    {
        QTest::addColumn<QString>("words");
        QTest::addColumn<int>("exitCode");
        QTest::addColumn<QByteArray>("said");
        const auto row = [](const char *words, int exitCode, const char *said) {
            QTest::newRow(words) << QString::fromLatin1(words) << exitCode << QByteArray(said);
        };
        row("--goal 'failed<=0' -- curl -s {url}/a", 0, "OK,from /a");
        row("--goal 'failed<=0' -- sh -c 'curl -s $QUEUESCOPE_URL/a?status=500'", 1,
            "Goal missed: failed jobs: 1");
        row("--goal 'failed<=0' -- sh -c 'curl -m 0.2 {url}?delay_ms=99999; true'", 1,
            "Goal missed");
        row("--goal 'findings<=0' -- curl -s -d a {url}/b {url}/b", 1, "Goal missed: findings: 1");
        row("-- curl -s -X PROPPATCH {url}/a?status=403", 0, "Job 1 failed: PROPPATCH /a, 403.");
        row("--goal 'failed<=0' -- true", 1, "No request came");
        row("-- sh -c 'exit 3'", 1, "exit code 3");
        row("-- no-such-program", 2, "cannot be started");
        row("--", 2, "expected a command");
        row("classic node job.js", 2, "any command after --");
        row("--goal 'peek<=1' -- true", 2, "--goal");
        row("--upstream localhost:80 -- true", 2, "must begin with http");
        row("--upstream http://me:word@localhost -- true", 2, "no password");
        row("--upstream http://localhost:3000", 2, "port 3000 too");
        row("--cacert a.pem -- true", 2, "is for --upstream");
    }

    void aCommandIsJudgedByItsGoalsAndItsExitCode()
    {
        const QFETCH(QString, words);
        const QFETCH(QByteArray, said);
        Invocation serve(QLatin1String("qs serve --set server=null --json ") + words);
        QTEST(serve.finish(), "exitCode");
        const QByteArray errors = serve.readAllStandardError();
        QVERIFY2(errors.contains(said), errors.constData());
        const QByteArray result = serve.readAllStandardOutput();
        QVERIFY(result.isEmpty() ? serve.exitCode() == 2 : result.startsWith('{'));
    }

    void timedCommandsCountFromTheFirstRequestAndNeedNoJobs()
    {
        Invocation serve(QStringLiteral(
            R"(echo '{"commands": [{"at_ms": 0, "do": "set_server", "server": {"down": true}},
               {"at_ms": 3600000, "do": "set_server", "server": {"down": false}}]}' > outage.json
               qs serve outage.json --json -- curl -s {url}/a {url}/a)"));
        QCOMPARE(serve.finish(), 0);
        const Json summary = serve.json();
        QVERIFY(summary["jobs"] == 1 && summary["statuses"]["503"] == 2);
        QVERIFY(summary["doubts"][0].get<std::string>().find("before the timed command")
                != std::string::npos);
    }
};

QS_SUITE(ServeTest);

} // namespace
} // namespace qs::test

#include "tst_serve.moc"

#include "suite.h"

#include "runs.h"
#include "scripted_watch.h"

namespace qs::test {
namespace {

class FindingsTest : public QObject
{
    Q_OBJECT

    using Calls = std::vector<ScriptedWatch::Call>;

    /// Rounds of the same requests, one at a time; `statusOf(round, request)` answers each.
    static Calls rounds(int count, int requests, const char *method,
                        const std::function<int(int, int)> &statusOf)
    {
        Calls calls;
        for (int round = 0; round < count; ++round) {
            for (int request = 0; request < requests; ++request) {
                const double at = 1500.0 * round * (round + 1) + 20 * request;
                calls.push_back({at, at + 10, method + (" /" + QByteArray::number(request)),
                                 statusOf(round, request)});
            }
        }
        return calls;
    }

private slots:
    // The built-in client shares no code with the review.
    void theBuiltInClientIsJudgedByItsSettings_data()
    {
        QTest::addColumn<QString>("words");
        QTest::addColumn<QByteArray>("kinds");
        const QString outage =
            QStringLiteral("server.service_ms=50 @200:set_server .server.down=true "
                           "@1200:set_server .server.down=false "
                           "client.retry.max=20 ");
        const QString errors = QStringLiteral(
            R"(server.service_ms={"uniform":[20,400]} server.error_rate=0.2 client.retry.max=8 )");
        const auto row = [](const QString &server, const char *client, const char *kinds) {
            QTest::addRow("%s %s", server.contains(u'@') ? "outage" : "errors", client)
                << server + QLatin1String(client) << QByteArray(kinds);
        };
        for (const QString &server : {outage, errors}) {
            row(server, "client.retry.base_ms=1 client.retry.factor=1", "no_backoff");
            row(server, "client.retry.base_ms=100 client.retry.jitter=full", "");
            row(server, "client.retry.base_ms=50 client.retry.jitter=full", "");
            row(server, "client.retry.base_ms=100 client.retry.jitter=equal", "");
            row(server, "client.retry.base_ms=100 client.retry.jitter=decorrelated", "");
            row(server,
                "client.retry.base_ms=500 client.retry.jitter=full client.rate.count=5 "
                "client.rate.per_ms=1000",
                "");
        }
        row(outage, "client.retry.base_ms=200", "retries_in_lockstep");
        row(outage, "client.retry.base_ms=100 client.retry.factor=1",
            "no_backoff retries_in_lockstep");
        row(errors, "client.retry.base_ms=100 client.retry.jitter=full client.strategy=batch",
            "idle_slots");
        row(errors, "server.error_rate=0 client.strategy=batch client.batch.pause_ms=1000", "");
        row(errors, "server.error_rate=0 client.strategy=batch server.service_ms=100", "");
        row(errors, "server.error_rate=0 client.limit=1", "");
        row(errors, "server.error_rate=0 client.limit=2", "");
    }

    void theBuiltInClientIsJudgedByItsSettings()
    {
        const QFETCH(QString, words);
        const QFETCH(QByteArray, kinds);
        for (int seed = 1; seed <= 100; ++seed) {
            const FinishedRun run(scenarioOf(
                QStringLiteral(
                    "jobs.0.count=60 client.limit=5 client.retry.hold_slot=true seed=%1 ")
                    .arg(seed)
                + words));
            ClientReview review;
            run.trace.replay(review);
            QByteArrayList found;
            for (const ClientFinding &finding : review.findings())
                found << finding.kindName();
            QVERIFY2(found.join(' ') == kinds,
                     ("seed " + QByteArray::number(seed) + ": " + found.join(' ')).constData());
        }
    }

    void aRetryMustWaitForRetryAfter()
    {
        const ScriptedWatch early({{0, 10, "GET /a", 429, 2000}, {510, 520, "GET /a"}});
        QCOMPARE(early.findings(), "ignored_retry_after");
        const ClientFinding finding = early.review.findings().front();
        QVERIFY(finding.at == fromMs(510) && finding.job == jobAt(0));
        QVERIFY2(finding.text.contains(u"told to wait 2 s, and came back after 500 ms"),
                 qPrintable(finding.text));

        // They all come back together, but as they were told to.
        Calls obedient;
        for (int job = 0; job < 8; ++job) {
            const QByteArray line = "GET /" + QByteArray::number(job);
            obedient.push_back({0, 10, line, 503, 1000});
            obedient.push_back({1009, 1020, line});
        }
        QCOMPARE(ScriptedWatch(obedient).findings(), "");
    }

    void aFirstRetryMayComeAtOnceIfTheNextWaits()
    {
        Calls calls;
        for (int job = 0; job < 8; ++job) {
            const QByteArray line = "GET /" + QByteArray::number(job);
            calls.push_back({job * 900.0, job * 900.0 + 10, line, 503});
            calls.push_back({job * 900.0 + 12, job * 900.0 + 20, line, job == 0 ? 503 : 200});
        }
        calls.push_back({620, 630, "GET /0"});
        QCOMPARE(ScriptedWatch(calls).findings(), "");
    }

    void aNewTokenAfterA401NeedsNoBackoff()
    {
        Calls calls;
        for (int job = 0; job < 8; ++job) {
            const QByteArray line = "GET /" + QByteArray::number(job);
            calls.push_back({job * 90.0, job * 90.0 + 10, line, 401});
            calls.push_back({job * 90.0 + 12, job * 90.0 + 20, line});
        }
        QCOMPARE(ScriptedWatch(calls).findings(), "");
    }

    void aSuccessIsNotToBeSentAgain()
    {
        const auto allOk = [](int, int) { return 200; };
        const auto oneFailsInEachButTheLast = [](int round, int request) {
            return round < 4 && request == round ? 500 : 200;
        };
        QCOMPARE(ScriptedWatch(rounds(2, 1, "POST", allOk)).findings(), "sent_again_after_success");
        for (const char *method : {"GET", "POST"}) {
            QCOMPARE(ScriptedWatch(rounds(5, 6, method, oneFailsInEachButTheLast)).findings(),
                     "sent_again_after_success");
            QCOMPARE(ScriptedWatch(rounds(9, 6, method, allOk)).findings(), "");
            QCOMPARE(ScriptedWatch(rounds(9, 6, method,
                                          [](int round, int) { return round == 4 ? 503 : 200; }))
                         .findings(),
                     "");
        }
        QCOMPARE(ScriptedWatch(rounds(2, 6, "GET", allOk)).findings(), "");
        for (const char *line : {"POST /graphql?a query", "POST /a.git/git-upload-pack want"})
            QCOMPARE(ScriptedWatch({{0, 5, line}, {50, 55, line}}).findings(), "");
    }

    void workersThatAllSendTheSameGetADoubtAndNoFinding()
    {
        Calls calls;
        for (int call = 0; call < 60; ++call)
            calls.push_back(
                {call * 10.0, call * 10.0 + 35, "POST /ping", call % 4 == 0 ? 503 : 200, 1000});
        const ScriptedWatch watch(calls);
        QCOMPARE(watch.findings(), "");
        QVERIFY(watch.review.doubts().value(0).contains(u"cannot be told from the next job"));
    }
};

QS_SUITE(FindingsTest);

} // namespace
} // namespace qs::test

#include "tst_findings.moc"

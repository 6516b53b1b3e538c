#include "mock_server.h"
#include "probe.h"
#include "suite.h"
#include "toy_server.h"
#include "upload_runs.h"

namespace qs::test {

using namespace Qt::StringLiterals;
using namespace std::chrono_literals;

namespace {

/// A whole probe in virtual time.
struct ToyProbe
{
    explicit ToyProbe(ToyServer server, const ProbeBounds &bounds = {},
                      std::optional<Time> retryAfter = {})
        : ramp(bounds)
    {
        for (; ramp.end() == RampEnd::None; now += 1ms) {
            for (const auto &[request, status] : server.workForOneMs()) {
                if (ramp.statuses()[request] == Status::None)
                    ramp.receive(now, request, static_cast<Status>(status), retryAfter);
            }
            ramp.advance(now);
            while (const std::optional<std::size_t> request = ramp.take(now))
                server.take(*request);
            mostOpen = std::max(mostOpen, server.open.size());
        }
        report = reportOnRamp(ramp, {.bounds = bounds});
    }

    LoadRamp ramp;
    Time now{};
    std::size_t mostOpen = 0;
    ProbeReport report;
};

} // namespace

class ProbeTest : public QObject
{
    Q_OBJECT

private slots:
    void theServerIsNamedAndPredicted_data()
    {
        QTest::addColumn<ToyServer>("server");
        QTest::addColumn<QString>("says");
        QTest::newRow("workers") << ToyServer{.workers = 4}
                                 << "It works on about 4 at once, and queues the rest.";
        QTest::newRow("cores") << ToyServer{.cores = 3} << "with more, each request gets slower";
        QTest::newRow("contention")
            << ToyServer{.cores = 4, .contention = 0.1} << "with more, its throughput falls";
        QTest::newRow("steady") << ToyServer{} << "It does not slow down between 1 and 32 at once.";
    }

    void aFallInThroughputIsNeverPassedOver()
    {
        for (const double doublesAt : {3, 4, 5, 6, 8, 12}) {
            const QString verdict =
                ToyProbe({.leastMs = 27, .mostMs = 33, .doublesAt = doublesAt}).report.verdict();
            QVERIFY2(verdict.contains(u"throughput falls") || verdict.contains(u"% lower at"),
                     qPrintable(verdict));
        }
    }

    void theServerIsNamedAndPredicted()
    {
        QFETCH(const ToyServer, server);
        QFETCH(const QString, says);
        const ToyProbe probe(server);
        QVERIFY2(probe.report.finding.contains(says), qPrintable(probe.report.verdict()));
        QVERIFY(probe.now <= 30s);
        Scenario scenario = probe.report.scenario.value();
        QCOMPARE(scenario.jobCount(), 200);
        for (const int limit : {5, 7, 14}) {
            scenario.client.limit = limit;
            const double ratio =
                toMs(simulate(scenario, {}).at) / ToyLoad(server, 200, limit).totalMs;
            QVERIFY2(std::abs(ratio - 1) < 0.1, qPrintable(u"%1 at %2"_s.arg(ratio).arg(limit)));
        }
    }

    void itStopsRaisingTheLoadOnceMoreOnlyAddsDelay()
    {
        const ToyProbe probe({.workers = 2});
        QCOMPARE(probe.ramp.end(), RampEnd::ThroughputLevelledOff);
        QVERIFY(probe.mostOpen <= 8);
    }

    void aSlowSpellMisleadsNoProbeWithoutAWarning()
    {
        const double realMs = ToyLoad({.cores = 3}, 200, 10).totalMs;
        int misled = 0;
        for (const int lastsMs : {2000, 4000, 60'000}) {
            for (int fromMs = 1000; fromMs <= 10'000; fromMs += 1000) {
                const ToyProbe probe(
                    {.cores = 3, .slowFromMs = fromMs, .slowUntilMs = fromMs + lastsMs});
                Scenario scenario = probe.report.scenario.value();
                scenario.client.limit = 10;
                if (std::abs(toMs(simulate(scenario, {}).at) / realMs - 1) < 0.1)
                    continue;
                ++misled;
                const QString &basis = probe.report.basis;
                QVERIFY2(basis.contains(u"speed changed") || basis.contains(u"rough"),
                         qPrintable(basis));
            }
        }
        QVERIFY(misled > 0);
    }

    void chanceIsSeldomTakenForAChangeOfSpeed()
    {
        int repeated = 0;
        int warned = 0;
        for (unsigned seed = 1; seed <= 100; ++seed) {
            ToyServer server = seed % 2 == 0 ? ToyServer{.workers = 3, .leastMs = 1}
                                             : ToyServer{.cores = 2, .leastMs = 1};
            server.draws.seed(seed);
            const ToyProbe probe(server);
            repeated += probe.ramp.repeats().size() == 2 ? 1 : 0;
            warned += probe.report.basis.contains(u"speed changed") ? 1 : 0;
        }
        QVERIFY(repeated >= 90);
        QVERIFY(warned <= 2);
    }

    void aSingleRefusalIsNotTakenForProof()
    {
        const QString verdict = ToyProbe({.mostAtOnce = 5}, {}, 60s).report.verdict();
        QVERIFY2(verdict.contains(u"too few"), qPrintable(verdict));
        QVERIFY(!ToyProbe({.mostAtOnce = 5}).report.verdict().contains(u"too few"));
    }

    void itStopsAtARefusalAndWaitsAsLongAsItIsAskedTo()
    {
        const ToyProbe probe({.mostAtOnce = 5}, {}, 1s);
        QCOMPARE(probe.ramp.end(), RampEnd::Refused);
        QCOMPARE(probe.report.steps.back().limit, 6);
        QCOMPARE(probe.report.finding, u"It accepts 5 at once, and refuses the rest."_s);
        const std::vector<Observation> &requests = probe.ramp.measurement().requests;
        for (const Observation &refusal : requests) {
            const auto isTooSoon = [&](const Observation &other) {
                return other.start >= refusal.end && other.start < refusal.end + 1s;
            };
            QVERIFY(refusal.outcome != Observation::Outcome::Refused
                    || std::ranges::none_of(requests, isTooSoon));
        }
    }

    void itKeepsItsBounds()
    {
        QVERIFY(ToyProbe({}, {.maxRequests = 50}).ramp.statuses().size() <= 50);
        QCOMPARE(ToyProbe({}, {.maxLimit = 5}).mostOpen, 5);
        QVERIFY(ToyProbe({.leastMs = 2000, .mostMs = 9000}).now <= 30s);
        QVERIFY(ToyProbe({}, {.maxTime = 2s}).now <= 2s);
    }

    void aServerThatHangsIsGivenUp()
    {
        const ToyProbe probe({.workers = 0});
        QVERIFY(!probe.report.scenario);
        QCOMPARE(probe.mostOpen, 1);
        QVERIFY(probe.report.finding.startsWith(u"The server did not answer within 10 s"));
    }

    void aServerThatLetsNothingSucceedGetsAClearMessage_data()
    {
        QTest::addColumn<int>("status");
        QTest::addColumn<QByteArray>("says");
        QTest::newRow("login") << 401 << "requires a login"_ba;
        QTest::newRow("redirect") << 302 << "does not follow redirects"_ba;
        QTest::newRow("method") << 405 << "does not accept GET"_ba;
        QTest::newRow("missing") << 404 << "answered 404"_ba;
    }

    void aServerThatLetsNothingSucceedGetsAClearMessage()
    {
        QFETCH(const int, status);
        QFETCH(const QByteArray, says);
        const MockServer server([&](const MockCall &call) { call.answer(status); });
        const UploadOutcome outcome(u"qs probe %1"_s.arg(server.url(u"/"_s)));
        QCOMPARE(outcome.exitCode, 1);
        QVERIFY2(outcome.errors.startsWith("The probe sends GET") && outcome.errors.contains(says),
                 outcome.errors);
        QVERIFY(server.requests.size() <= 8);
    }

    void earlyHintsAreNotTakenForSuccess()
    {
        const MockServer server([](const MockCall &call) {
            call.answer(103);
            call.answer(404);
        });
        const UploadOutcome outcome(u"qs probe %1"_s.arg(server.url(u"/"_s)));
        QCOMPARE(outcome.exitCode, 1);
        // Later versions of Qt than 6.4 read on to the final answer.
        const bool mayReadOn = !QLatin1String(qVersion()).startsWith("6.4."_L1);
        QVERIFY2(outcome.errors.contains("final answer could not be read")
                     || (mayReadOn && outcome.errors.contains("answered 404")),
                 outcome.errors);
    }

    void aClosedPortIsSaidToBeOne()
    {
        MockServer server;
        const QString url = server.url(u"/"_s);
        server.close();
        const UploadOutcome outcome(u"qs probe %1"_s.arg(url));
        QCOMPARE(outcome.exitCode, 1);
        QVERIFY2(outcome.errors.contains("nothing seems to be listening"), outcome.errors);
    }

    void secretsGoToTheServerAndNowhereElse()
    {
        const MockServer server([](const MockCall &call) { call.answer(200); });
        Invocation program(u"qs probe '%1' -H 'X-Token: secret-a' --method put --body-bytes 10 "
                           "--max-requests 20 --jobs 7 -o s.json --json"_s.arg(
                               server.url(u"/path?key=secret-b"_s)));
        QTRY_COMPARE_WITH_TIMEOUT(program.state(), QProcess::NotRunning, kPatienceMs);
        QCOMPARE(program.finish(), 0);
        QCOMPARE(server.heads.first(), "PUT /path?key=secret-b");
        QVERIFY(server.requests.first().contains("secret-a") && server.requests.size() <= 20);
        const QByteArray printed = program.readAllStandardOutput();
        QVERIFY(!(printed + program.readAllStandardError() + program.file("s.json"))
                     .contains("secret"));
        QVERIFY(parseJson(printed.toStdString())["steps"][0]["limit"] == 1);
        QVERIFY(parseJson(program.file("s.json").toStdString())["jobs"][0]["count"] == 7);
    }
};

QS_SUITE(ProbeTest);

} // namespace qs::test

#include "tst_probe.moc"

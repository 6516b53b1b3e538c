#include "probe.h"
#include "suite.h"
#include "toy_client.h"

namespace qs::test {

using namespace Qt::StringLiterals;
using namespace std::chrono_literals;

/// What a toy server says in its headers.
struct Manners
{
    std::optional<Time> retryAfter = {};
    bool statesQuota = false;
};

namespace {

/// A probe in virtual time, without its trial.
struct ToyProbe
{
    explicit ToyProbe(ToyServer server, const ProbeBounds &bounds = {}, const Manners &manners = {},
                      int jobs = 200)
        : ramp(bounds, log)
    {
        std::vector<HttpHeaders> headers;
        for (; ramp.end() == RampEnd::None; now += 1ms) {
            for (const auto &[request, status] : server.workForOneMs()) {
                if (log.requests[request].status == Status::None)
                    ramp.receive(now, request,
                                 {.status = static_cast<Status>(status),
                                  .headers = headers[request],
                                  .retryAfter = manners.retryAfter});
            }
            ramp.advance(now);
            while (ramp.take(now)) {
                server.take(headers.size());
                headers.push_back(manners.statesQuota ? quotaOf(server) : HttpHeaders());
            }
            mostOpen = std::max(mostOpen, server.open.size());
        }
        const ProbeOrder order{.bounds = bounds, .jobs = jobs};
        report = reportOn(log, ramp, order, adviseOn(log, ramp, order), {});
    }

    static HttpHeaders quotaOf(const ToyServer &server)
    {
        return {{"RateLimit-Limit", QByteArray::number(server.quota)},
                {"RateLimit-Remaining", QByteArray::number(server.quota - server.used)},
                {"RateLimit-Reset",
                 QByteArray::number((server.windowEndMs - server.ageMs + 999) / 1000)}};
    }

    const Scenario &scenario() const { return report.server.value().scenario; }

    ProbeLog log;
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

            QVERIFY2(verdict.contains(u"throughput falls"), qPrintable(verdict));
        }
    }

    void theServerIsNamedAndPredicted()
    {
        QFETCH(const ToyServer, server);
        QFETCH(const QString, says);
        const ToyProbe probe(server);
        QVERIFY2(probe.report.finding.contains(says), qPrintable(probe.report.verdict()));
        QVERIFY(probe.now <= 30s);
        Scenario scenario = probe.scenario();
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
        const double realMs = ToyLoad({.cores = 3}, 200, 6).totalMs;
        int misled = 0;
        for (const int lastsMs : {2000, 4000, 60'000}) {
            for (int fromMs = 1000; fromMs <= 10'000; fromMs += 1000) {
                const ToyProbe probe(
                    {.cores = 3, .slowFromMs = fromMs, .slowUntilMs = fromMs + lastsMs});
                Scenario scenario = probe.scenario();
                scenario.client.limit = 6;
                if (std::abs(toMs(simulate(scenario, {}).at) / realMs - 1) < 0.1)
                    continue;
                ++misled;
                const QString basis = probe.report.doubts.join(u' ');
                QVERIFY2(basis.contains(u"speed changed") || basis.contains(u"% off")
                             || basis.contains(u"warm-up"),
                         qPrintable(u"%1 ms from %2: "_s.arg(lastsMs).arg(fromMs)
                                    + probe.report.verdict()));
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
            warned += probe.report.doubts.join(u' ').contains(u"warm-up") ? 1 : 0;
        }
        QVERIFY(repeated >= 90);
        QVERIFY(warned <= 2);
    }

    void aSingleRefusalIsNotTakenForProof()
    {
        const QString verdict = ToyProbe({.mostAtOnce = 5}, {}, {60s}).report.verdict();
        QVERIFY2(verdict.contains(u"too few refusals"), qPrintable(verdict));
        QVERIFY(!ToyProbe({.mostAtOnce = 5}).report.verdict().contains(u"too few refusals"));
    }

    void itStopsAtARefusalAndWaitsAsLongAsItIsAskedTo()
    {
        const ToyProbe probe({.mostAtOnce = 5}, {}, {1s});
        QCOMPARE(probe.ramp.end(), RampEnd::Refused);
        QCOMPARE(probe.report.steps.back().limit, 6);
        QCOMPARE(probe.report.finding, u"It accepts 5 at once, and refuses the rest."_s);
        const std::vector<SentRequest> &requests = probe.log.requests;
        for (const SentRequest &refusal : requests) {
            const auto isTooSoon = [&](const SentRequest &other) {
                return other.start >= refusal.end && other.start < refusal.end + 1s;
            };
            QVERIFY(!refusal.hasFailed() || std::ranges::none_of(requests, isTooSoon));
        }
    }

    void itKeepsItsBounds()
    {
        QVERIFY(ToyProbe({}, {.maxRequests = 50}).log.requests.size() <= 50);
        QCOMPARE(ToyProbe({}, {.maxLimit = 5}).mostOpen, 5);
        QVERIFY(ToyProbe({.leastMs = 2000, .mostMs = 9000}).now <= 30s);
        QVERIFY(ToyProbe({}, {.maxTime = 2s}).now <= 2s);
    }

    void aServerThatHangsIsGivenUp()
    {
        const ToyProbe probe({.workers = 0});
        QVERIFY(!probe.report.server);
        QCOMPARE(probe.mostOpen, 1);
        QVERIFY(probe.report.finding.startsWith(u"The server did not answer within 27 s"));
    }

    void aServerThatDropsRequestsInSilenceGetsATimeoutThatFits()
    {
        const ToyProbe probe({.workers = 4, .hangsOneIn = 50});
        QVERIFY2(std::abs(probe.scenario().server.hangRate - 0.02) < 0.015,
                 qPrintable(probe.report.verdict()));
        QVERIFY(probe.scenario().client.timeout <= 2s);
        QCOMPARE(probe.scenario().server.errorRate, 0);
    }

    void aSlowServerHasNoErrors()
    {
        const ToyProbe probe({.workers = 4, .leastMs = 3000, .mostMs = 3000});
        const ServerSettings &server = probe.scenario().server;
        QCOMPARE(server.errorRate + server.dropRate + server.hangRate, 0);
        QCOMPARE(probe.scenario().client.limit, 4);
        QVERIFY(probe.scenario().client.timeout > 12s);
    }

    void rareErrorsThatAskForAWaitHideNoQuota()
    {
        for (unsigned seed = 1; seed <= 5; ++seed) {
            ToyServer server{.leastMs = 15,
                             .mostMs = 25,
                             .failsOneIn = 100,
                             .quota = 300,
                             .windowMs = 3000,
                             .refusesWith = 429};
            server.draws.seed(seed);
            const ToyProbe probe(server, {}, {1s}, 3000);
            const RateSettings &rate = probe.scenario().server.rate;
            QVERIFY2(rate.isOn() && std::abs(rate.count / toSeconds(rate.per) - 100) < 10,
                     qPrintable(probe.report.verdict()));
            QVERIFY(probe.scenario().client.retry.base == 1s);
        }
    }

    void anErrorOfTheServersOwnIsRetried()
    {
        ProbeLog log;
        for (int request = 0; request < 60; ++request) {
            log.noteStart(request * 100ms);
            log.noteEnd(request * 100ms + 50ms, request,
                        {static_cast<Status>(request % 20 == 7 ? 509 : 200)});
        }
        const ProbedServer server =
            modelServer(log, {{.limit = 1, .requests = 60, .wasSteady = false}}, {});
        QVERIFY(server.bounds.retriedStatus == 509 && server.scenario.server.errorRate == 0.05);
    }

    // With one round at each limit, chance now and then looks like a knee.
    void slowAnswersOfManyLengthsStillReachTheHighestLimit()
    {
        int advisedHigh = 0;
        for (unsigned seed = 1; seed <= 10; ++seed) {
            ToyServer server{.leastMs = 500, .mostMs = 3000};
            server.draws.seed(seed);
            const ToyProbe probe(server);
            QCOMPARE(probe.report.steps.back().limit, 32);
            advisedHigh += probe.scenario().client.limit >= 28 ? 1 : 0;
        }
        QVERIFY(advisedHigh >= 8);
    }

    void aLongWaitAfterShortOnesIsAQuota()
    {
        ProbeLog log;
        for (int request = 0; request < 60; ++request) {
            log.noteStart(request * 100ms);
            const bool isRefused = request % 20 == 19;
            log.noteEnd(request * 100ms + 50ms, request,
                        {.status = isRefused ? Status::TooManyRequests : Status::Ok,
                         .retryAfter = request == 59 ? 114s : 1s});
        }
        const ProbedServer server =
            modelServer(log, {{.limit = 1, .requests = 60, .wasSteady = false}}, {.count = 300});
        QVERIFY(server.scenario.server.rate == (RateSettings{57, 2min, RateAlgorithm::Fixed})
                && !server.isSound);
    }

    void aWarmUpAndAPauseAreNamedAndLeftOut()
    {
        for (const auto &[server, says] :
             {std::pair(ToyServer{.workers = 4, .slowUntilMs = 2500, .slowSpeed = 0.4}, u"warm-up"),
              {{.workers = 4, .slowFromMs = 4000, .slowUntilMs = 5500, .slowSpeed = 0},
               u"paused once"}}) {
            const ToyProbe probe(server);
            QVERIFY2(probe.report.doubts.join(u' ').contains(says),
                     qPrintable(probe.report.verdict()));
            QCOMPARE(probe.scenario().client.limit, 4);
            QVERIFY(std::abs(toMs(probe.report.prediction.mean)
                                 / ToyLoad({.workers = 4}, 200, 4).totalMs
                             - 1)
                    < 0.1);
        }
    }

    void failuresByChanceAreNoLimit()
    {
        for (unsigned seed = 1; seed <= 12; ++seed) {
            ToyServer server{.leastMs = 20, .mostMs = 30, .failsOneIn = 1 + seed * seed + 1};
            server.draws.seed(seed);
            const ToyProbe probe(server);
            QVERIFY2(!probe.scenario().server.dependsOnLoad()
                         && probe.scenario().client.limit >= 24,
                     qPrintable(probe.report.verdict()));
            QVERIFY(std::abs(probe.scenario().server.errorRate - 1.0 / server.failsOneIn) < 0.03);
        }
    }

    void theAdviceLosesNothingAndIsNearlyTheQuickest_data()
    {
        QTest::addColumn<ToyServer>("server");
        QTest::addColumn<Manners>("manners");
        QTest::addColumn<double>("bestSeconds"); // For 2,000 jobs.
        QTest::newRow("workers") << ToyServer{.workers = 5} << Manners{} << 40.0;
        for (const int status : {403, 429, 502, 503}) {
            QTest::addRow("full, %d", status)
                << ToyServer{.mostAtOnce = 7, .refusesWith = status} << Manners{} << 200.0 / 7;
            QTest::addRow("a bucket, %d", status)
                << ToyServer{.burst = 10, .refillPerMs = 0.06, .refusesWith = status} << Manners{}
                << 33.2;
        }
        QTest::newRow("a short queue")
            << ToyServer{.workers = 3, .mostAtOnce = 5} << Manners{} << 200.0 / 3;
        QTest::newRow("a bucket of one")
            << ToyServer{.burst = 1, .refillPerMs = 0.025} << Manners{} << 80.0;
        QTest::newRow("slower than one at once")
            << ToyServer{.burst = 3, .refillPerMs = 0.004} << Manners{} << 499.0;
        QTest::newRow("a bucket that asks for a wait")
            << ToyServer{.burst = 20, .refillPerMs = 0.01} << Manners{.retryAfter = 1s} << 198.0;
        QTest::newRow("a hidden second") << ToyServer{.quota = 40} << Manners{} << 49.1;
        const ToyServer window{.workers = 10, .quota = 150, .windowMs = 3000};
        QTest::newRow("a hidden window") << window << Manners{} << 39.5;
        QTest::newRow("a stated window") << window << Manners{.statesQuota = true} << 39.5;
        const ToyServer minute{.quota = 300, .windowMs = 60'000, .refusesWith = 429};
        QTest::newRow("a hidden minute") << minute << Manners{} << 360.5;
        QTest::newRow("a stated minute") << minute << Manners{.statesQuota = true} << 360.5;
    }

    void theAdviceLosesNothingAndIsNearlyTheQuickest()
    {
        QFETCH(const ToyServer, server);
        QFETCH(const Manners, manners);
        QFETCH(const double, bestSeconds);
        const ToyProbe probe(server, {}, manners, 2000);
        const ToyClient followed(server, probe.scenario());
        const QString said = u"%1 ms, %2 refused: "_s.arg(followed.totalMs).arg(followed.refused)
                             + probe.report.verdict();
        QVERIFY2(followed.lost == 0 && followed.totalMs <= 1250 * bestSeconds, qPrintable(said));
        QVERIFY2(std::abs(toMs(probe.report.prediction.mean) / followed.totalMs - 1) <= 0.1,
                 qPrintable(said));
        QCOMPARE(probe.scenario().server.errorRate, 0);
    }

    void aPublishedQuotaIsNotUsedUp()
    {
        for (const int windowMs : {1000, 5000, 60'000, 3'600'000}) {
            for (const int quota : {10, 60, 300}) {
                const ToyProbe probe({.quota = quota, .windowMs = windowMs}, {},
                                     {.statesQuota = true});
                QVERIFY(std::ranges::none_of(probe.log.requests, &SentRequest::hasFailed));
                QVERIFY(windowMs < 60'000 || std::ssize(probe.log.requests) * 2 <= quota);
                QCOMPARE(probe.scenario().server.rate.count, quota);
                QCOMPARE(toMs(probe.scenario().server.rate.per), windowMs);
            }
        }
    }

    void theRetriesOutlastAQuotaThatNoProbeCouldSee()
    {
        const ToyServer server{.workers = 4, .quota = 1500, .windowMs = 60'000, .refusesWith = 429};
        const ToyProbe probe(server, {}, {}, 5000);
        QVERIFY(
            probe.report.doubts.join(u' ').contains(u"a quota beyond that would not have shown"));
        QCOMPARE(ToyClient(server, probe.scenario()).lost, 0);
    }
};

QS_SUITE(ProbeTest);

} // namespace qs::test

#include "tst_probe.moc"

#include "suite.h"

#include "fleet_text.h"
#include "live_run.h"
#include "min_tree.h"
#include "presets.h"
#include "runs.h"
#include "scenario_reader.h"
#include "scenario_writer.h"
#include "simulator.h"

#include <QTemporaryDir>

#include <random>

namespace qs::test {
namespace {

using namespace Qt::StringLiterals;

Summary summaryOfPreset(const char *name, int seed, const QStringList &overrides = {})
{
    Scenario scenario = loadScenario(QLatin1String(name), overrides);
    scenario.seed = seed;
    const Roster roster(scenario);
    Tally tally(roster);
    return tally.summary(simulate(scenario, {&tally}));
}

double okShare(const Summary &summary)
{
    return static_cast<double>(summary.ok) / static_cast<double>(summary.jobs);
}

TimeStatistics latencyOf(const Summary &summary)
{
    return summary.latency.value_or(TimeStatistics());
}

/// Whether `holds` is true of at least 9 seeds in 10.
bool holdsOnNearlyEverySeed(const std::function<bool(int seed)> &holds)
{
    int misses = 0;
    for (int seed = 1; seed <= 10; ++seed)
        misses += holds(seed) ? 0 : 1;
    return misses <= 1;
}

} // namespace

class FleetTest : public QObject
{
    Q_OBJECT

private slots:
    void politeClientsSwampTheServerOnlyTogether()
    {
        QVERIFY(holdsOnNearlyEverySeed([](int seed) {
            return okShare(summaryOfPreset("polite-clients", seed)) < 0.1
                   && okShare(summaryOfPreset("polite-clients", seed, {u"clients=4"_s})) == 1;
        }));
    }

    void theCollapseNeedsTheSpikeAndEachDefenceEndsIt()
    {
        QVERIFY(holdsOnNearlyEverySeed(
            [](int seed) { return okShare(summaryOfPreset("collapse", seed)) < 0.3; }));
        QVERIFY(holdsOnNearlyEverySeed([](int seed) {
            return okShare(summaryOfPreset("collapse", seed, {u"commands=[]"_s})) == 1;
        }));
        for (const char *name :
             {"collapse-backoff", "collapse-budget", "collapse-breaker", "collapse-lifo"})
            QVERIFY2(holdsOnNearlyEverySeed(
                         [name](int seed) { return okShare(summaryOfPreset(name, seed)) > 0.7; }),
                     name);
    }

    void theBetterPolicyHasTheShorterTail()
    {
        for (const auto &pair : {std::pair("slow-round-robin", "slow-least-connections"),
                                 {"balance-random", "balance-two-choices"},
                                 {"tail", "tail-hedged"}}) {
            QVERIFY2(holdsOnNearlyEverySeed([&](int seed) {
                         return toMs(latencyOf(summaryOfPreset(pair.first, seed)).p95)
                                > 1.4 * toMs(latencyOf(summaryOfPreset(pair.second, seed)).p95);
                     }),
                     pair.second);
        }
    }

    void aServerThatFailsFastDrawsTheTrafficUntilItIsEjected()
    {
        QVERIFY(holdsOnNearlyEverySeed([](int seed) {
            return okShare(summaryOfPreset("fail-fast", seed)) < 0.4
                   && okShare(summaryOfPreset("fail-fast-ejected", seed)) > 0.9;
        }));
    }

    void hedgingMakesAnOverloadWorse()
    {
        QVERIFY(holdsOnNearlyEverySeed([](int seed) {
            return latencyOf(summaryOfPreset("hedge-overload", seed)).meanMs
                   > 3
                         * latencyOf(
                               summaryOfPreset("hedge-overload", seed, {u"client.hedge=null"_s}))
                               .meanMs;
        }));
    }

    void vegasFindsTheKnee()
    {
        QVERIFY(holdsOnNearlyEverySeed([](int seed) {
            return std::abs(summaryOfPreset("vegas", seed).finalLimit - 14) <= 2;
        }));
    }

    void aTreeFindsWhatAScanFinds()
    {
        std::mt19937 random(1);
        for (const std::size_t size : {1, 2, 3, 8, 13}) {
            MinTree<unsigned> tree(size, 0, 99);
            std::vector<unsigned> values(size);
            for (int change = 0; change < 300; ++change) {
                const std::size_t index = random() % size;
                tree.set(index, values[index] = random() % 4);
                QCOMPARE(tree.least(), std::ranges::min(values));
                const std::size_t from = random() % (size + 1);
                std::size_t first = from % size;
                while (values[first] > tree.least())
                    first = (first + 1) % size;
                QCOMPARE(tree.firstAtMost(tree.least(), from), first);
            }
        }
    }

    void aClientAndAServerExplainThemselves()
    {
        const FinishedRun run(scenarioOf(
            u"clients=2 servers=2 servers.1.down=true balancer.eject_after=1 balancer.eject_ms=900 "
            u"jobs.0.count=4 "
            "server.service_ms=500 client.limit=1 client.breaker.failures=1 client.retry.budget.tokens=4"_s));
        const auto sentence = [&](const Opened &opened) {
            return explainOpened(run.trace, opened, fromMs(100)).second;
        };
        QCOMPARE(
            sentence({.client = 0}),
            u"has 1 of 1 in flight, 1 queued. So far: 0 ok, 0 failed, 0 rejected. Its breaker is closed. Its retry budget has 4 of 4 tokens."_s);
        QCOMPARE(
            sentence({.client = 1}),
            u"has 0 of 1 in flight. So far: 0 ok, 1 failed, 1 rejected. Its breaker is open for 9.9 s more. Its retry budget has 3 of 4 tokens: no retries."_s);
        QCOMPARE(sentence({.server = 1}),
                 u"has been sent 1 of all 2 requests. Now: ejected for 0.8 s more: 1 error."_s);
    }

    void variantsKeepTheirOwnServersAndBalancerInAFile()
    {
        const Variants variants = readVariants(scenarioJsonOf(
            uR"(jobs.0.count=1 servers=[{},{"speed":2}] variants.0.servers=3 variants.1.balancer.policy=random)"_s));
        QVERIFY(variants[1].serverDifferences.empty() && variants[2].serverAtStart(1).speed == 2);
        const QTemporaryDir folder;
        saveVariants(folder.filePath(u"race.json"_s), variants, {});
        QVERIFY(loadVariants(folder.filePath(u"race.json"_s)) == variants);
    }

    void eachClientIsACopyOfTheProgram()
    {
        Scenario scenario =
            scenarioOf(u"clients=3 jobs.0.count=7 server.service_ms=100 client.limit=1"_s);
        scenario.program = {"each.mjs",
                            "const { QUEUESCOPE_URL, QUEUESCOPE_JOBS } = process.env;\n"
                            "for (let k = 1; k <= QUEUESCOPE_JOBS; k++)\n  await "
                            "fetch(`${QUEUESCOPE_URL}/${k}`);\n",
                            {},
                            1};
        Trace trace(std::make_shared<Scenario>(scenario));
        const RunEnd end = Simulator(LineMarks::On).run(scenario, {&trace});
        QCOMPARE(end.at, fromMs(300));
        QCOMPARE(end.totals.peakInFlight, 3);
        QCOMPARE(trace.client(0).count(Gauge::Ok, trace.size()), 3);
        for (const int job : {4, 5, 6})
            QCOMPARE(trace.program().lineOf(jobAt(job - 1), trace.positionAt(fromMs(150))), 3);

        scenario.clients = kMaxProgramClients + 1;
        QVERIFY(refusalOf([&] { Simulator().run(scenario, {}); }).contains(u"limit of 16"));
    }

    void aLiveFleetThatNeedsTooManyConnectionsIsRefused()
    {
        const Scenario scenario =
            scenarioOf(u"clients=2000 jobs.0.count=100000 client.limit=1 server.service_ms=100"_s);
        QVERIFY(refusalOf([&] { runLive(scenario, {}); }).contains(u"It needs at least 2,000"));
    }
};

QS_SUITE(FleetTest);

} // namespace qs::test

#include "tst_fleet.moc"

#include "suite.h"

#include "runs.h"
#include "scenario_reader.h"
#include "sweep_report.h"

using namespace Qt::StringLiterals;

namespace qs::test {

class SweepTest : public QObject
{
    Q_OBJECT

    static Sweep swept(const char *preset, const QStringList &axes, const QStringList &bounds,
                       int threads = 2)
    {
        std::vector<SweepAxis> parsed;
        std::ranges::transform(axes, std::back_inserter(parsed), SweepAxis::parse);
        std::vector<Goal> goals;
        std::ranges::transform(bounds, std::back_inserter(goals), Goal::parse);
        Sweep sweep(loadScenario(QLatin1String(preset)), parsed, 5, goals);
        sweep.run(threads);
        return sweep;
    }

private slots:
    void aSweepNamesTheBestValueAndWhy()
    {
        QCOMPARE(tabulateSweep(swept("videos-three", {u"client.limit=1..6,null"_s},
                                     {u"bystander_ms.max<100"_s}))
                     .verdict,
                 u"The best client.limit is 5: it takes 8 s and meets every goal. 6 is no faster, "
                 u"and misses a goal "
                 "(longest bystander delay: 1.9 s, but it must be under 100 ms). 4 takes 10 s."_s);
    }

    void aSweepThatMeetsNoGoalShowsTheNearest()
    {
        const Json json =
            sweepToJson(swept("videos-three", {u"client.limit=1..4"_s}, {u"makespan_ms<=9000"_s}));
        QVERIFY(json["best"].is_null());
        QCOMPARE(dumpJson(json["nearest"]), R"({"client.limit":4})");
    }

    void aSweepsFiguresAreMeansOverConsecutiveSeeds()
    {
        const Sweep seeds = swept("classic", {u"client.limit=3"_s}, {});
        std::vector<double> times;
        for (int seed = 1; seed <= 5; ++seed) {
            Sweep one(loadScenario(u"classic"_s, {u"seed=%1"_s.arg(seed)}), seeds.axes(), 1, {});
            one.run(1);
            times.push_back(one.points()[0].mean["makespan_ms"].get<double>());
        }
        const double mean = std::accumulate(times.begin(), times.end(), 0.0) / 5;
        const double variance =
            std::inner_product(times.begin(), times.end(), times.begin(), -5 * mean * mean) / 4;
        QVERIFY(std::abs(seeds.points()[0].mean["makespan_ms"].get<double>() - mean) < 1e-3);
        QVERIFY(std::abs(seeds.points()[0].ci95["makespan_ms"].get<double>()
                         - 2.776 * std::sqrt(variance / 5))
                < 1e-3);
    }

    void aGridIsTheSameOnAnyNumberOfThreads()
    {
        const QStringList axes{u"client.retry.jitter=none,full"_s,
                               u"server.service_ms.exponential=100..300:100"_s};
        const Json alone = sweepToJson(swept("retry-jitter", axes, {}, 1));
        QCOMPARE(alone["points"].size(), 6U);
        QCOMPARE(dumpJson(sweepToJson(swept("retry-jitter", axes, {}, 7))), dumpJson(alone));
    }

    // Set one after the other, these would pass through the range from 9000 down to 5000.
    void aPointIsCheckedOnlyAsAWhole()
    {
        const Sweep sweep = swept(
            "classic",
            {u"server.service_ms.uniform.0=50,9000"_s, u"server.service_ms.uniform.1=9500"_s}, {});
        QCOMPARE(sweep.scenarioAt(1).server.serviceMs, Distribution::uniform(9000, 9500));
    }

    void theVerdictSaysWhatAShortTimeHides_data()
    {
        QTest::addColumn<QString>("setting");
        QTest::addColumn<QString>("caveat");
        QTest::newRow("failed") << u"server.error_rate=1"_s << u"But jobs fail (4 a run)"_s;
        QTest::newRow("rejected") << u"client.queue.max=0"_s
                                  << u"(3 a run); the goal rejected<=0"_s;
        QTest::newRow("stalled") << u"server.hang_rate=1"_s
                                 << u"But some jobs never end (4 a run)"_s;
    }

    void theVerdictSaysWhatAShortTimeHides()
    {
        const QFETCH(QString, setting);
        const QFETCH(QString, caveat);
        Sweep sweep(scenarioOf(u"jobs.0.count=4 server.service_ms=5 "_s + setting),
                    {SweepAxis::parse(u"client.limit=1"_s)}, 1, {});
        sweep.run(1);
        const QString verdict = tabulateSweep(sweep).verdict;
        QVERIFY2(verdict.contains(caveat), qPrintable(verdict));
    }
};

QS_SUITE(SweepTest);

} // namespace qs::test

#include "tst_sweep.moc"

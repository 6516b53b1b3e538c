#include "suite.h"

#include "invocation.h"
#include "presets.h"
#include "ranking.h"
#include "runs.h"
#include "scenario_reader.h"
#include "sweep_defaults.h"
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

    static Sweep sweptOver(const QString &words, const char *limits, const QStringList &bounds = {},
                           const Aim &aim = {}, int runs = 1)
    {
        std::vector<Goal> goals;
        std::ranges::transform(bounds, std::back_inserter(goals), Goal::parse);
        Sweep sweep(scenarioOf(words),
                    {SweepAxis::parse(u"client.limit="_s + QLatin1String(limits))}, runs, goals,
                    aim);
        sweep.run(1);
        return sweep;
    }

    static int bestLimit(const Sweep &sweep)
    {
        return sweepToJson(sweep)["best"]["client.limit"].get<int>();
    }

private slots:
    // Both ways take two round trips.
    void ofPartsThatAreAsFastTheBestTakesFewestConnections()
    {
        Sweep sweep(scenarioOf(u"jobs.0.size_bytes=4000 server.service_ms=100"_s),
                    {SweepAxis::parse(u"client.parts.size_bytes=1000,2000"_s),
                     SweepAxis::parse(u"client.parts.at_once=1,2"_s)},
                    1, {Goal::parse(u"makespan_ms>=200"_s)});
        sweep.run(1);
        QCOMPARE(Ranking(sweep).best(), 2);
    }

    void valuesAreTakenAsThePlotsShowThem()
    {
        const Sweep sweep(scenarioOf(u"jobs.0.size_bytes=4000"_s),
                          {SweepAxis::parse(u"client.parts.size_bytes=100 kB, 8MiB, 1000, Whole"_s),
                           SweepAxis::parse(u"client.limit=2, no limit"_s)},
                          1, {});
        QCOMPARE(Json(sweep.axes()[0].values).dump(), "[100000,8388608,1000,null]");
        QCOMPARE(Json(sweep.axes()[1].values).dump(), "[2,null]");
    }

    void aNeighbourThatIsSlightlyFasterIsCalledATie()
    {
        const QString verdict =
            tabulateSweep(
                swept("parts-starve",
                      {u"client.parts.size_bytes=3MB,10MB"_s, u"client.parts.at_once=1"_s}, {}))
                .verdict();
        QVERIFY2(verdict.endsWith(u"it takes 18.2 s, which counts as a tie (within 2%)."),
                 qPrintable(verdict));
    }

    void failingFastIsNotWinning()
    {
        const Sweep sweep = swept("store-inside", {u"client.limit=4,8,16,200"_s}, {});
        QCOMPARE(
            tabulateSweep(sweep).verdict(),
            u"Best: 8 at once. It takes 10 s. With 16 at once, more jobs do not succeed: 192 per run, against 0. With 4 at once, it takes 20 s."_s);
        QCOMPARE(sweepToJson(sweep)["basis"].get<std::string>(), "scenario");
    }

    void everyBadOutcomeCountsUnlessAGoalBoundsIt_data()
    {
        QTest::addColumn<QString>("settings");
        QTest::addColumn<QString>("goal");
        QTest::addColumn<int>("best");
        const QString full = u"server.capacity=2"_s;
        QTest::newRow("failed") << full << QString() << 2;
        QTest::newRow("failures are allowed") << full << u"failed<=10"_s << 4;
        QTest::newRow("a few ok are enough") << full << u"ok>=2"_s << 4;
        QTest::newRow("a goal on another outcome") << full << u"rejected<=0"_s << 2;
        QTest::newRow("a goal on time") << full << u"makespan_ms<9000"_s << 2;
        QTest::newRow("rejected") << u"client.queue.max=0"_s << QString() << 8;
        QTest::newRow("cancelled") << u"@50:cancel .job=8 @150:cancel_all"_s << QString() << 4;
        QTest::newRow("unfinished") << u"stop_ms=100"_s << QString() << 8;
    }

    void everyBadOutcomeCountsUnlessAGoalBoundsIt()
    {
        const QFETCH(QString, settings);
        const QFETCH(QString, goal);
        const QFETCH(int, best);
        QCOMPARE(bestLimit(sweptOver(u"jobs.0.count=8 server.service_ms=100 "_s + settings,
                                     settings.contains(u'@') ? "1,2,4" : "1,2,4,8",
                                     goal.split(u' ', Qt::SkipEmptyParts))),
                 best);
    }

    void randomFailuresAtEveryPointDecideNothing()
    {
        QCOMPARE(
            bestLimit(sweptOver(u"jobs.0.count=40 server.service_ms=100 server.error_rate=0.3"_s,
                                "1,2,4,8", {}, {}, 20)),
            8);
    }

    void anotherAimReplacesTotalTimeWhichThenBreaksTies()
    {
        const QString paced =
            u"jobs.0.count=16 server.service_ms=100 server.cores=4 server.contention=0.1"_s;
        QCOMPARE(bestLimit(sweptOver(paced, "1,2,4,8,16")), 4);
        QCOMPARE(bestLimit(sweptOver(paced, "1,2,4,8,16", {}, {requireFigure("wait_ms.max")})), 16);
        QCOMPARE(
            bestLimit(sweptOver(paced, "1,2,4,8,16", {}, {requireFigure("peak_queued"), true})), 1);
        QCOMPARE(bestLimit(sweptOver(paced, "1,2,4,8,16", {}, {requireFigure("ok"), true})), 4);
        QVERIFY(tabulateSweep(sweptOver(paced, "2,4", {}, {requireFigure("bystander_ms.max")}))
                    .verdict()
                    .contains(u"There is no longest bystander delay to compare"));
    }

    void aFittedServerIsTrustedOnlyAsFarAsItWasMeasured()
    {
        const Json json = sweepToJson(sweptOver(
            u"jobs.0.count=16 server.service_ms=100 measured.basis=fitted measured.least_at_once=1 measured.most_at_once=8"_s,
            "4,8,16"));
        QCOMPARE(json["basis"].get<std::string>(), "fitted");
        QVERIFY(json["points"][1]["extrapolated"] == false
                && json["points"][2]["extrapolated"] == true);
        QCOMPARE(
            QString::fromStdString(json["verdict"]),
            u"Best: 16 at once, by extrapolation. It takes 100 ms. With 8 at once, it takes 200 ms. The server was fitted to measurements at 1 to 8 at once. The best result is extrapolated: it has 16 requests in flight, and no more than 8 were measured. Within the measured range, the best is 8 at once, which takes 200 ms."_s);
    }

    void aCommandThatOverrulesTheValuesIsNamed()
    {
        QVERIFY(
            tabulateSweep(
                sweptOver(u"jobs.0.count=4 server.service_ms=100 @50:set_limit .limit=4"_s, "1,2"))
                .verdict()
                .contains(u"a timed command sets client.limit at 50 ms"));
    }

    void aGoalMayBeInTheWordsOfTheWindow()
    {
        for (const QString &words :
             {u"P95 latency < 0.8 s"_s, u"p95 latency<800ms"_s, u"latency_ms.p95<800"_s})
            QCOMPARE(Goal::parse(words).text(), u"p95 total time: under 800 ms"_s);
        QCOMPARE(Goal::parse(u"attempts that got 429 <= 0"_s).path, "statuses.429");
        QVERIFY_THROWS_EXCEPTION(InputError, Goal::parse(u"failed jobs < 2 s"_s));
    }

    void aLimitThatIsNeverReachedIsNotExtrapolated()
    {
        const Sweep sweep = sweptOver(
            u"jobs.0.count=4 server.service_ms=100 measured.basis=fitted measured.most_at_once=8"_s,
            "100");
        QVERIFY(!sweep.points()[0].extrapolated);
    }

    void anAssumedServerIsDoubtedInTheVerdictItself()
    {
        const Sweep sweep = sweptOver(
            u"jobs.0.count=4 server.service_ms=100 measured.basis=assumed measured.most_at_once=4"_s,
            "2,4");
        QCOMPARE(sweepToJson(sweep)["basis"].get<std::string>(), "assumed");
        const SweepTable table = tabulateSweep(sweep, FieldNames::Labels);
        QCOMPARE(table.headline,
                 u"Best: 4 at once, if load does not slow the server. It takes 100 ms."_s);
        QVERIFY(table.isInDoubt() && table.verdict().contains(u"A second capture at 1 at once"));
    }

    void theReportIsOnePageInWhichTextStaysText()
    {
        Invocation program(
            u"qs sweep store-inside --set 'name=<script>x' --vary client.limit=4,8 --minimize latency_ms.p95 --report page.html"_s);
        QCOMPARE(program.finish(), 0);
        const QString page = QString::fromUtf8(program.file("page.html"));
        for (const char *part :
             {"gives the lowest p95 total time?", "Best: 8 at once. It takes 10 s",
              "no real one was measured", "<svg", "Server: capacity", "&lt;script&gt;x"})
            QVERIFY2(page.contains(QLatin1String(part)), part);
        QVERIFY(!page.contains(u"<script") && !page.contains(u"src="));
    }

    void aSweepHasOneAimThatMustBeAFigure()
    {
        for (const char *aims : {"--minimize ok --maximize failed", "--minimize latency"})
            QCOMPARE(Invocation(u"qs sweep classic --vary client.limit=1 "_s + QLatin1String(aims))
                         .finish(),
                     2);
    }

    void noTwoFieldsShareALabel()
    {
        QStringList labels;
        for (const Setting &setting : settingsOf(1))
            labels << fullLabelOf(setting);
        QCOMPARE(labels.removeDuplicates(), 0);
    }

    void theLimitsThatAreOfferedSuitEveryPreset()
    {
        const auto offered = [](const Scenario &scenario) {
            return valuesToTry(requireSetting(scenario, "client.limit"), scenario);
        };
        for (const QString &name : presetNames()) {
            const Scenario preset = loadPreset(name);
            QVERIFY_THROWS_NO_EXCEPTION(
                Sweep(preset, {SweepAxis::parse(u"client.limit="_s + offered(preset))}, 1, {}));
        }
        QCOMPARE(offered(scenarioOf(u"jobs.0.count=100 server.capacity=20"_s)),
                 u"1..12, 16, 20, 24, 32"_s);
        QCOMPARE(offered(scenarioOf(u"jobs.0.count=5"_s)), u"1..5"_s);
    }

    void aSweepNamesTheBestValueAndWhy()
    {
        QCOMPARE(
            tabulateSweep(
                swept("videos-three", {u"client.limit=1..6,null"_s}, {u"bystander_ms.max<100"_s}))
                .verdict(),
            u"Best: 5 at once. It takes 8 s and meets every goal. With 6 at once, it is no faster, "
            u"and misses a goal "
            "(longest bystander delay: 1.9 s, but it must be under 100 ms). With 4 at once, it takes 10 s."_s);
    }

    void theVerdictNamesValuesInWords_data()
    {
        QTest::addColumn<QString>("axis");
        QTest::addColumn<QString>("begins");
        QTest::newRow("a count") << u"client.retry.max=1"_s << u"Best: 2 at once, with 1 retry. "_s;
        QTest::newRow("any other field")
            << u"client.retry.jitter=full"_s
            << u"Best: 2 at once, with “client.retry.jitter” set to Full. "_s;
    }

    void theVerdictNamesValuesInWords()
    {
        const QFETCH(QString, axis);
        const QFETCH(QString, begins);
        const QString headline =
            tabulateSweep(swept("videos-three", {u"client.limit=1,2"_s, axis}, {})).headline;
        QVERIFY2(headline.startsWith(begins), qPrintable(headline));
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
                         - 2.776445105 * std::sqrt(variance / 5))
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
        QTest::newRow("failed") << u"server.error_rate=1"_s << u"But jobs fail (4 per run)"_s;
        QTest::newRow("rejected") << u"client.queue.max=0"_s
                                  << u"But jobs are rejected (3 per run)"_s;
        QTest::newRow("stalled") << u"server.hang_rate=1"_s
                                 << u"But some jobs never end (4 per run)"_s;
    }

    void theVerdictSaysWhatAShortTimeHides()
    {
        const QFETCH(QString, setting);
        const QFETCH(QString, caveat);
        Sweep sweep(scenarioOf(u"jobs.0.count=4 server.service_ms=5 "_s + setting),
                    {SweepAxis::parse(u"client.limit=1"_s)}, 1, {});
        sweep.run(1);
        const QString verdict = tabulateSweep(sweep).verdict();
        QVERIFY2(verdict.contains(caveat), qPrintable(verdict));
    }
};

QS_SUITE(SweepTest);

} // namespace qs::test

#include "tst_sweep.moc"

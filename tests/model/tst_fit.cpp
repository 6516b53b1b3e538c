#include "files.h"
#include "import.h"
#include "invocation.h"
#include "suite.h"
#include "toy_server.h"

namespace qs::test {

using namespace Qt::StringLiterals;

/// What an import makes of captures of servers that it knows nothing about.
class FitTest : public QObject
{
    Q_OBJECT

    static constexpr std::size_t kJobs = 120;

    QTemporaryDir m_folder;
    int m_files = 0;

    QString fileWith(const std::string &text)
    {
        QString path = m_folder.filePath(u"%1.csv"_s.arg(++m_files));
        saveFile(path, [&](QIODevice &file) { put(file, text); });
        return path;
    }

    Imported importOf(const ToyServer &server, const QList<int> &limits,
                      Arrivals arrivals = Arrivals::Auto)
    {
        QStringList paths;
        for (const int limit : limits)
            paths << fileWith(ToyLoad(server, kJobs, limit).csv);
        return importWorkloads(paths, arrivals).value();
    }

    static double totalMsAt(int limit, Scenario scenario)
    {
        scenario.client.limit = limit;
        return toMs(simulate(scenario, {}).at);
    }

private slots:
    void limitsThatWereNotMeasuredArePredicted_data()
    {
        QTest::addColumn<ToyServer>("server");
        QTest::addColumn<QList<int>>("captured");
        QTest::addColumn<QString>("says");
        QTest::newRow("workers, from one burst") << ToyServer{.workers = 4} << QList<int>{kJobs}
                                                 << "about 4 at once, and queues the rest";
        QTest::newRow("workers, from two loops")
            << ToyServer{.workers = 6} << QList{2, 16} << "about 6 at once, and queues the rest";
        QTest::newRow("cores") << ToyServer{.cores = 4} << QList{2, 16}
                               << "each request gets slower";
        QTest::newRow("contention") << ToyServer{.cores = 4, .contention = 0.1} << QList{2, 8, 24}
                                    << "with more, its throughput falls";
        QTest::newRow("steady") << ToyServer{} << QList{2, 16} << "does not slow";
    }

    void limitsThatWereNotMeasuredArePredicted()
    {
        QFETCH(const ToyServer, server);
        QFETCH(const QList<int>, captured);
        QFETCH(const QString, says);
        const Imported imported = importOf(server, captured);
        QVERIFY2(imported.notes.last().contains(says), qPrintable(imported.notes.last()));
        QCOMPARE(imported.scenario.measured.basis, Basis::Fitted);
        for (const int limit : {1, 3, 5, 12}) {
            const double ratio =
                totalMsAt(limit, imported.scenario) / ToyLoad(server, kJobs, limit).totalMs;
            QVERIFY2(std::abs(ratio - 1) < 0.1, qPrintable(u"%1 at %2"_s.arg(ratio).arg(limit)));
        }
    }

    void runUnchangedAnImportTakesAsLongAsItsRecording()
    {
        for (const ToyServer &server :
             {ToyServer{}, {.workers = 4}, {.cores = 2, .contention = 0.05}}) {
            for (const int limit : {1, 3, 16, int{kJobs}}) {
                const double ratio = toMs(simulate(importOf(server, {limit}).scenario, {}).at)
                                     / ToyLoad(server, kJobs, limit).totalMs;
                QVERIFY2(std::abs(ratio - 1) < 0.05,
                         qPrintable(u"%1 at %2"_s.arg(ratio).arg(limit)));
            }
        }
    }

    void oneLoadAloneIsNotTakenForKnowledge()
    {
        const Imported imported = importOf({.workers = 8}, {2});
        QCOMPARE(imported.scenario.measured.basis, Basis::Assumed);
        QCOMPARE(imported.scenario.measured.mostAtOnce, 2);
        QVERIFY(imported.notes.last().startsWith(u"Nothing here shows how the server behaves"));
        QVERIFY(imported.notes.last().contains(u"a capture at 16 at once"));
    }

    // They might as well be requests of very different lengths.
    void aBurstWhoseOrderIsLostIsNotTakenForALine()
    {
        const QString path = fileWith(ToyLoad({.workers = 4}, kJobs, kJobs, true).csv);
        QCOMPARE(importWorkload(path).value().scenario.measured.basis, Basis::Assumed);
    }

    void refusalsShowTheCapacity()
    {
        const Scenario scenario = importOf({.mostAtOnce = 5}, {2, 12}).scenario;
        QCOMPARE(scenario.server.capacity, 5);
        QCOMPARE(scenario.server.queue, 0);
    }

    void oneBurstOfRefusalsIsNotTakenForProof()
    {
        const Imported imported = importOf({.mostAtOnce = 5}, {2, kJobs});
        QCOMPARE(imported.scenario.server.capacity, 5);
        QVERIFY2(imported.notes.last().contains(u"limits concurrency or rate"),
                 qPrintable(imported.notes.last()));
    }

    void aServerThatTakesMoreBeforeAnyHasEndedHasARate()
    {
        const ToyServer bucket{.burst = 10, .refillPerMs = 0.06};
        const Imported imported = importOf(bucket, {2, 14});
        const ServerSettings &server = imported.scenario.server;
        QCOMPARE(server.capacity, kUnlimited);
        QCOMPARE(server.rate.count, 10);
        QVERIFY(std::abs(server.rate.count / toMs(server.rate.per) / bucket.refillPerMs - 1) < 0.2);
        QVERIFY(imported.notes.last().contains(u"limits concurrency or rate"));
    }

    void aServerThatSlowsInAWayOfItsOwnIsFittedByItsMeans()
    {
        const ToyServer server{.leastMs = 45, .mostMs = 55, .doublesAt = 5};
        const Imported imported = importOf(server, {1, 2, 4, 6, 8, 12});
        QVERIFY2(imported.notes.last().contains(u"throughput falls"),
                 qPrintable(imported.notes.last()));
        for (const int limit : {5, 7, 10}) {
            const double ratio =
                totalMsAt(limit, imported.scenario) / ToyLoad(server, kJobs, limit).totalMs;
            QVERIFY2(std::abs(ratio - 1) < 0.1, qPrintable(u"%1 at %2"_s.arg(ratio).arg(limit)));
        }
    }

    void theCurveStandsWhereNoNamedModelHolds()
    {
        const ToyServer square{.leastMs = 50, .mostMs = 50, .doublesAt = 6};
        QVERIFY(!importOf(square, {1, 2, 3, 4, 6, 8, 12}).scenario.server.curve.empty());
        QVERIFY(importOf({.cores = 4}, {1, 2, 3, 4, 6, 8, 12}).scenario.server.curve.empty());
    }

    void theWorkersOfAQueueAreCountedWhateverTheWork()
    {
        int right = 0;
        for (unsigned seed = 1; seed <= 30; ++seed) {
            ToyServer server{.workers = 2 + seed % 7, .leastMs = seed % 2 == 0 ? 5.0 : 80.0};
            server.draws.seed(seed);
            const int found =
                importOf(server, {seed % 3 == 0 ? int{kJobs} : 20}).scenario.server.capacity;
            const int excess = found - static_cast<int>(server.workers);
            QVERIFY2(std::abs(excess) <= 1, qPrintable(QString::number(seed)));
            right += excess == 0 ? 1 : 0;
        }
        QVERIFY(right >= 27);
    }

    void failuresByChanceAreNoLimitOfTheServers()
    {
        for (unsigned seed = 1; seed <= 60; ++seed) {
            ToyServer server{.leastMs = seed % 2 == 0 ? 20.0 : 100.0, .failsOneIn = 2 + seed % 5};
            server.draws.seed(seed);
            const Scenario scenario = importOf(server, {2 + static_cast<int>(seed % 9)}).scenario;
            QVERIFY2(!scenario.server.dependsOnLoad(), qPrintable(QString::number(seed)));
            QCOMPARE(scenario.measured.basis, Basis::Assumed);
        }
    }

    void whatIsCalledFittedReplaysItsCapture()
    {
        int fitted = 0;
        for (unsigned seed = 1; seed <= 60; ++seed) {
            ToyServer server =
                std::array{ToyServer{.mostAtOnce = 5}, ToyServer{.burst = 5, .refillPerMs = 0.03},
                           ToyServer{.workers = 3, .mostAtOnce = 7},
                           ToyServer{.mostAtOnce = 4, .failsOneIn = 3}}
                    .at(seed % 4);
            server.draws.seed(seed);
            const int limit = 4 + static_cast<int>(seed % 11);
            const Scenario scenario = importOf(server, {limit}).scenario;
            if (scenario.measured.basis != Basis::Fitted)
                continue;
            ++fitted;
            const double ratio =
                toMs(simulate(scenario, {}).at) / ToyLoad(server, kJobs, limit).totalMs;
            QVERIFY2(std::abs(ratio - 1) <= 0.1,
                     qPrintable(u"%1 with seed %2"_s.arg(ratio).arg(seed)));
        }
        QVERIFY2(fitted >= 30, qPrintable(QString::number(fitted)));
    }

    void aKneeBetweenTwoCapturesIsInDoubt()
    {
        const QString verdict = importOf({.cores = 4}, {2, 16}).notes.last();
        QVERIFY2(verdict.contains(u"Too little was measured near 6 at once"), qPrintable(verdict));
    }

    void aClosedLoopIsReadyAtZeroUnlessToldOtherwise()
    {
        const Imported loop = importOf({}, {3});
        QCOMPARE(loop.scenario.client.limit, 3);
        QVERIFY(loop.notes.join(u' ').contains(u"Arrivals: ready, since the capture is a closed"));
        QCOMPARE(importOf({}, {3}, Arrivals::Recorded).scenario.client.limit, kUnlimited);
    }

    void aSteadyRateIsNoClosedLoop()
    {
        std::string table = "start,duration\n";
        for (int row = 0; row < 100; ++row)
            table += std::to_string(row * 37) + ',' + std::to_string(60 + row * 53 % 80) + '\n';
        const QString path = fileWith(table);
        QCOMPARE(importWorkload(path).value().scenario.client.limit, kUnlimited);
        QCOMPARE(importWorkloads({path}, Arrivals::Ready).value().scenario.client.limit, 4);
    }

    void aCaptureThatCannotBeComparedIsNamed()
    {
        const QString first = fileWith(ToyLoad({}, 20, 2).csv);
        const QString second = fileWith("duration\n100\n");
        const QString refusal = refusalOf([&] {
            importWorkloads({first, second}, Arrivals::Auto);
        });
        QVERIFY2(refusal.startsWith(second + u": has no start times"_s), qPrintable(refusal));
    }

    void aServerThatWasChangedAfterItsFitIsNoLongerCalledFitted()
    {
        const QString path = fileWith(ToyLoad({.workers = 4}, 60, 60).csv);
        Invocation program(
            u"(qs import '%1' -o s.json) && qs sweep s.json --set server.capacity=12 --vary client.limit=4,8 --json"_s
                .arg(path));
        QCOMPARE(program.finish(), 0);
        const Json sweep = program.json();
        QVERIFY(sweep["basis"] == "scenario");
        QVERIFY(sweep["verdict"].get<std::string>().find("changed since it was fitted")
                != std::string::npos);
    }

    void theSweepOfAFourWorkerServerNamesFour()
    {
        const QString path = fileWith(ToyLoad({.workers = 4}, 60, 60).csv);
        Invocation program(u"(qs import '%1' -o s.json) && "
                           "qs sweep s.json --vary client.limit=2,4,8,16,60 --json"_s.arg(path));
        QCOMPARE(program.finish(), 0);
        const Json sweep = program.json();
        QVERIFY(sweep["best"]["client.limit"] == 4);
        QVERIFY(sweep["basis"] == "fitted");
    }
};

QS_SUITE(FitTest);

} // namespace qs::test

#include "tst_fit.moc"

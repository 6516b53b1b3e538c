#include "suite.h"

#include "table.h"

namespace qs::test {

class RulesTest : public QObject
{
    Q_OBJECT

private slots:
    void aSimulationKeepsTheRule_data()
    {
        addTableRows({"window", "strategies", "pool", "server", "draws", "fleet", "parts"});
    }

    void aSimulationKeepsTheRule()
    {
        QFETCH(QString, given);
        QFETCH(QStringList, expected);
        const QString wrong = differences(FinishedRun(scenarioOf(given)), expected);
        QVERIFY2(wrong.isEmpty(), qPrintable(wrong));
    }

    void aRunStopsAtItsBoundOnEvents()
    {
        const Scenario scenario =
            scenarioOf(QStringLiteral("jobs.0.count=10 client.retry.max=1000 server.down=true"));
        QCOMPARE(simulate(scenario, {}, {1000}).reason, EndReason::TooManyEvents);
        QCOMPARE(simulate(scenario, {}).reason, EndReason::Complete);
    }

    void aRunThatHitsABoundNamesItsCause_data()
    {
        QTest::addColumn<QString>("given");
        QTest::addColumn<QByteArray>("cause");
        const auto row = [](const char *name, const char *given, const char *cause) {
            QTest::newRow(name) << QLatin1String("stop_ms=null ") + QLatin1String(given)
                                << QByteArray(cause);
        };
        row("a body that takes for ever", "jobs.0.size_bytes=1e10 network.uplink_bytes_per_s=0.001",
            "too_long");
        row("the largest body", "jobs.0.size_bytes=1e15 network.uplink_bytes_per_s=0.001",
            "too_long");
        row("long work", "jobs.0.count=10000 jobs.0.service_ms=1e12 client.limit=1", "too_long");
        row("long gaps", "jobs.0.count=10000 jobs.0.every_ms=1e12", "too_long");
        row("long backoffs", "jobs.0.fail_first=999 client.retry.max=999 client.retry.base_ms=1e12",
            "too_long");
        row("a slow rate",
            "jobs.0.count=10000 client.rate.count=1 client.rate.per_ms=1e12 "
            "client.rate.algorithm=bucket",
            "too_long");
        row("long pauses",
            "jobs.0.count=10000 client.limit=1 client.strategy=batch client.batch.pause_ms=1e12",
            "too_long");
        row("just within", "jobs.0.count=100 jobs.0.service_ms=1e12 client.limit=1", "complete");
        row("nothing can be made",
            "jobs.0.count=1 client.limit=1 client.strategy=pool client.queue.timeout_ms=null "
            "client.pool.create_error_rate=1",
            "pool_keeps_failing");
        row("nothing is valid",
            "jobs.0.count=1 client.limit=1 client.strategy=pool client.queue.timeout_ms=null "
            "client.pool.invalid_rate=1 client.pool.validate_on_dispatch=true",
            "pool_keeps_failing");
        row("a pool that works",
            "jobs.0.count=30000 client.limit=1 client.strategy=pool client.queue.timeout_ms=null "
            "client.pool.create_error_rate=0.9",
            "too_many_events");
    }

    void aRunThatHitsABoundNamesItsCause()
    {
        const QFETCH(QString, given);
        const QFETCH(QByteArray, cause);
        const RunEnd end = simulate(scenarioOf(given), {}, {100'000});
        QCOMPARE(QByteArray(name(end.reason)), cause);
        QVERIFY(end.at >= Time() && end.at <= kMaxRunTime);
    }

    void commandsAreValuesThatCompare()
    {
        const auto commands = [](const char *words) {
            return scenarioOf(QLatin1String(words)).commands;
        };
        const auto outage = commands("@5:set_server .server.down=true .server.capacity=2");
        QVERIFY(outage == commands("@5:set_server .server.capacity=2 .server.down=true"));
        QVERIFY(outage != commands("@5:set_server .server.capacity=3 .server.down=true"));
        QVERIFY(commands("@5:set_server .server.down=false")
                != commands("@5:set_server .server={}"));
    }

    void aCommandPutBeforeAnotherLeavesItNamingTheSameJob()
    {
        Scenario scenario = scenarioOf(QStringLiteral(
            "jobs.0.count=1 server.service_ms=500 @200:add .jobs.name=late @300:cancel .job=2"));
        scenario.insert({fromMs(100), AddJobs()});
        QCOMPARE(differences(FinishedRun(scenario),
                             {QStringLiteral("job.*.outcome=ok,ok,cancelled job.3.name=late")}),
                 QString());
    }
};

QS_SUITE(RulesTest);

} // namespace qs::test

#include "tst_rules.moc"

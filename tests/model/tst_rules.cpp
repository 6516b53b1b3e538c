#include "suite.h"

#include "table.h"

namespace qs::test {

class RulesTest : public QObject
{
    Q_OBJECT

private slots:
    void aSimulationKeepsTheRule_data()
    {
        addTableRows({"window", "strategies", "pool", "server", "draws"});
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

    void aCommandPutBeforeAnotherLeavesItNamingTheSameJob()
    {
        Scenario scenario = scenarioOf(QStringLiteral(
            "jobs.0.count=1 server.service_ms=500 @200:add .jobs.name=late @300:cancel .job=2"));
        scenario.insert({Verb::Add, fromMs(100)});
        QCOMPARE(differences(FinishedRun(scenario),
                             {QStringLiteral("job.*.outcome=ok,ok,cancelled job.3.name=late")}),
                 QString());
    }
};

QS_SUITE(RulesTest);

} // namespace qs::test

#include "tst_rules.moc"

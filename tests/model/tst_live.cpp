#include "suite.h"

#include "live_run.h"
#include "scenario_transport.h"
#include "table.h"

#include <QSignalSpy>

// Nothing here has an upper bound on time, so a busy machine cannot fail it.

namespace qs::test {

class LiveTest : public QObject
{
    Q_OBJECT

private slots:
    void theRuleHoldsOverSockets_data() { addTableRows({"live"}); }

    void theRuleHoldsOverSockets()
    {
        QFETCH(QString, given);
        QFETCH(QStringList, expected);
        const QString wrong = differences(FinishedRun(scenarioOf(given), runLive), expected);
        QVERIFY2(wrong.isEmpty(), qPrintable(wrong));
    }

    void aLiveRunMakesTheRandomDrawsOfItsSimulation_data()
    {
        QTest::addColumn<QString>("given");
        QTest::newRow("a few drops") << "jobs.0.count=200 server.service_ms.uniform=[0,10] "
                                        "server.drop_rate=0.1";
        QTest::newRow("drops among requests that wait to connect")
            << "jobs.0.count=600 server.service_ms=0 server.drop_rate=0.5";
        QTest::newRow("the same with bodies")
            << "jobs.0.count=600 jobs.0.size_bytes=2000 server.service_ms=0 server.drop_rate=0.5";
    }

    void aLiveRunMakesTheRandomDrawsOfItsSimulation()
    {
        QFETCH(const QString, given);
        const Scenario scenario = scenarioOf(
            given + QStringLiteral(" client.limit=20 client.retry.max=2 server.error_rate=0.3"));
        const auto statuses = [&](const FinishedRun &run) {
            QStringList byJob(scenario.jobCount());
            for (const Event &event : run.eventsBefore()) {
                if (const auto end = event.as<AttemptEnded>())
                    byJob[indexOf(end->job)] += QString::fromStdString(name(end->status) + ' ');
            }
            return byJob;
        };
        const FinishedRun simulated(scenario);
        QCOMPARE(simulated.summary().statuses.size(), 3U);
        QCOMPARE(statuses(FinishedRun(scenario, runLive)), statuses(simulated));
    }

    void aCommandRevivesARunThatHasEnded()
    {
        const Scenario scenario = scenarioOf(QStringLiteral("jobs.0.fail_first=1"));
        const Roster roster(scenario);
        Tally tally(roster);
        LiveRun run(scenario, {&tally}, {}, ScenarioTransport::maker());
        QSignalSpy rested(&run, &LiveRun::rested);
        run.start();
        QVERIFY(rested.wait(60'000));
        QCOMPARE(tally.summary({}).failed, 1);

        run.obey(RetryJob{jobAt(0)});
        QVERIFY(rested.wait(60'000));
        QCOMPARE(tally.summary({}).failed, 0);
        QCOMPARE(tally.summary({}).ok, 1);
    }
};

QS_SUITE(LiveTest);

} // namespace qs::test

#include "tst_live.moc"

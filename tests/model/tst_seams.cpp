#include "suite.h"

#include "fake_network.h"
#include "ledger.h"
#include "runs.h"

using namespace Qt::StringLiterals;
using namespace std::chrono_literals;

namespace qs::test {
namespace {

/// Sends each job twice at once, and takes the first answer.
class DoublingCaller final : public Caller
{
public:
    explicit DoublingCaller(const CallerContext &context)
        : m_workload(context.workload), m_attempts(context.attempts)
    {}

    void bodySent(Time /*now*/, AttemptId /*id*/) override {}
    void beginRound(Time /*now*/) override {}
    void obey(Time /*now*/, const Action & /*action*/) override {}
    Totals totals(Time /*now*/) const override { return {}; }

    void attemptEnded(Time now, const Reply &reply, const AttemptStart & /*start*/) override
    {
        for (const AttemptId hedge : m_attempts.inFlightUpTo({reply.id.job, 2}))
            m_attempts.end(now, hedge, Status::Cancelled);
        m_workload.move(now, {.job = reply.id.job, .phase = Phase::Ok, .status = reply.status});
    }

    Outlook finishRound(Time now) override
    {
        while (m_workload.nextArrivalAt() <= now) {
            const JobId job = m_workload.takeArrival(0);
            m_workload.move(now, {job, Phase::AwaitingReply});
            for (const std::uint32_t attempt : {1U, 2U})
                m_attempts.start(now, m_workload.requestFor({job, attempt}));
        }
        return {m_workload.nextArrivalAt()};
    }

private:
    Workload &m_workload;
    AttemptTable &m_attempts;
};

} // namespace

/// Each part runs with a stand-in for its neighbour.
class SeamsTest : public QObject
{
    Q_OBJECT

    static constexpr AttemptId kFirst{jobAt(0), 1};

private slots:
    void anotherCallerCanHaveTwoAttemptsOfOneJobInFlight()
    {
        const Scenario scenario = scenarioOf(u"jobs.0.count=1"_s);
        EventFan nobody({});
        Scheduler scheduler(scenario, nobody,
                            [](const CallerContext &context) -> std::unique_ptr<Caller> {
                                return std::make_unique<DoublingCaller>(context);
                            });
        QCOMPARE(scheduler.advance(0ms).sends.size(), 2U);
        QCOMPARE(scheduler.inFlight(), 2);
        scheduler.receive(5ms, {{jobAt(0), 2}, Status::Ok});
        scheduler.receive(6ms, {kFirst, Status::ServerError});
        QVERIFY(scheduler.isComplete() && scheduler.inFlight() == 0);
    }

    void aLiveRunWaitsAsLongAsTheServerAsks()
    {
        Ledger ledger;
        FakeLiveRun live(scenarioOf(u"jobs.0.count=1 client.retry.max=1"_s), ledger);
        emit live.network->ready();
        live.time->passTo(40ms);
        live.network->answer({kFirst, Status::TooManyRequests, {}, 1h});
        live.time->passTo(2h);
        QCOMPARE(ledger.attempts().at(1).start, 1h + 40ms);
    }

    void aLiveRunGivesUpAnAttemptThatHangs()
    {
        Ledger ledger;
        FakeLiveRun live(scenarioOf(u"jobs.0.size_bytes=900 client.timeout_ms=60000"_s), ledger);
        emit live.network->ready();
        emit live.network->progressed(kFirst, 200);
        live.time->passTo(1h);
        QVERIFY(live.network->allowed.empty());
        const AttemptRow &attempt = ledger.attempts().at(0);
        QVERIFY(attempt.status == Status::Timeout && attempt.end == 60s
                && attempt.bytesSent == 200);
    }

    void aLiveRunWithNoTimeoutStallsOnAHang()
    {
        Ledger ledger;
        FakeLiveRun live(scenarioOf(u"jobs.0.count=1"_s), ledger);
        emit live.network->ready();
        QVERIFY(!live.end);
        live.network->hangs = true;
        emit live.network->serverAdvanced();
        QCOMPARE(live.end.value().reason, EndReason::Stalled);
    }

    void bodiesShareTheUplink()
    {
        Ledger ledger;
        FakeLiveRun live(
            scenarioOf(u"jobs.0.count=2 jobs.0.size_bytes=1000 network.uplink_bytes_per_s=1000"_s),
            ledger);
        emit live.network->ready();
        live.time->passTo(500ms);
        QCOMPARE(live.network->allowed.at(kFirst), 250);
    }

    void aCommandGivenWhileConnectingRunsAtTimeZero()
    {
        Ledger ledger;
        FakeLiveRun live(scenarioOf(u"jobs.0.count=5 client.limit=1"_s), ledger);
        live.time->passTo(300ms);
        QCOMPARE(live.run.obey(SetLimit{3}), 0ms);
        emit live.network->ready();
        QCOMPARE(live.network->allowed.size(), 3U);
    }

    void aLiveRunStopsWhereItsConnectionsRunOut()
    {
        Ledger ledger;
        FakeLiveRun live(scenarioOf(u"jobs.0.count=20 client.limit=2"_s), ledger);
        emit live.network->ready();
        live.run.obey(SetLimit{11});
        live.time->passTo(1ms);
        QCOMPARE(live.end.value().reason, EndReason::TooManyConnections);
        QVERIFY(live.network->allowed.empty() && !live.run.obey(CancelAll()));
    }
};

QS_SUITE(SeamsTest);

} // namespace qs::test

#include "tst_seams.moc"

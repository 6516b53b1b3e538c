#include "suite.h"

#include "job_state.h"
#include "random_scenarios.h"
#include "runs.h"
#include "spans.h"

#include <set>

namespace qs::test {
namespace {

/// The state of a run at one position, from a plain scan of its events.
struct Scan
{
    Scan(const Trace &trace, Position position)
    {
        std::map<JobId, Position> jobs;
        std::map<JobId, int> attemptsInFlight;
        std::map<std::pair<JobId, PartNumber>, Phase> parts;
        std::map<std::uint64_t, RequestState> requests;
        std::map<std::uint32_t, ObjectState> objects;
        for (Position at = 0; at < position; ++at) {
            const Event &event = trace.event(at);
            event.visit(
                [&](const JobMoved &move) {
                    jobs[move.job] = at;
                    attemptsInFlight[move.job] += int{move.startsAttempt()};
                    leaked += move.leakedSlot ? 1 : 0;
                },
                [&](const HedgeStarted &hedge) { ++attemptsInFlight[hedge.job]; },
                [&](const PartMoved &move) {
                    attemptsInFlight[move.job] += int{move.startsAttempt()};
                    parts[{move.job, move.part}] = move.phase;
                },
                [&](const AttemptEnded &ended) { --attemptsInFlight[ended.job]; },
                [&](const ObjectMoved &move) { objects[move.object] = move.state; },
                [&](const RequestMoved &move) {
                    if (move.state != RequestState::Abandoned)
                        requests[move.key()] = move.state;
                });
        }
        for (const auto &[job, at] : jobs)
            addJob(trace, at);
        for (const auto &[part, phase] : parts)
            counts[Gauge::AwaitingConnection] += int{phase == Phase::AwaitingConnection};
        for (const auto &[key, state] : requests) {
            counts[Gauge::Working] += int{state == RequestState::Working};
            counts[Gauge::ServerQueued] += int{state == RequestState::Queued};
            counts[Gauge::Hanging] += int{state == RequestState::Hanging};
        }
        for (const auto &[object, state] : objects) {
            counts[Gauge::Creating] += int{state == ObjectState::Creating};
            counts[Gauge::Idle] += int{state == ObjectState::Idle};
            counts[Gauge::Validating] += int{state == ObjectState::Validating};
            counts[Gauge::Borrowed] += int{state == ObjectState::Borrowed};
            counts[Gauge::Destroying] += int{state == ObjectState::Destroying};
        }
        for (const auto &[job, attempts] : attemptsInFlight)
            counts[Gauge::InFlight] += attempts;
        counts[Gauge::Leaked] = leaked;

        const bool lifo = trace.scenario().client.queue.order == Order::Lifo;
        std::ranges::sort(queue, {}, [&](Position entered) {
            return std::pair(-trace.roster().groupOf(trace.event(entered).job()).priority,
                             lifo ? position - entered : entered);
        });
    }

    void addJob(const Trace &trace, Position moved)
    {
        const Phase phase = trace.event(moved).get<JobMoved>().phase;
        const bool own = !trace.roster().groupOf(trace.event(moved).job()).bypass;
        counts[Gauge::Open] += int{own && isOpen(phase)};
        counts[Gauge::Delayed] += int{phase == Phase::Delayed};
        counts[Gauge::Queued] += int{phase == Phase::Queued};
        counts[Gauge::InSlot] += int{own && needsSlot(phase)};
        counts[Gauge::Bystanders] += int{!own && needsSlot(phase)};
        counts[Gauge::BackingOff] += int{phase == Phase::BackingOff};
        counts[Gauge::AwaitingConnection] += int{phase == Phase::AwaitingConnection};

        counts[Gauge::Ok] += int{phase == Phase::Ok};
        counts[Gauge::Failed] += int{phase == Phase::Failed};
        counts[Gauge::Rejected] += int{phase == Phase::Rejected};
        counts[Gauge::Cancelled] += int{phase == Phase::Cancelled};
        if (phase == Phase::Queued)
            queue.push_back(moved);
    }

    std::map<Gauge, int> counts;
    int leaked = 0;
    std::vector<Position> queue; ///< The events that queued its jobs, the next to leave first.
};

bool holdsAtAnyMoment(const std::function<void(const Trace &, Position, Scan)> &check)
{
    return holdsForAnyScenario([&](const QString &words) {
        const FinishedRun run(scenarioOf(words));
        for (int moments = 0; moments < 5; ++moments) {
            const Event &event =
                run.trace.event(pickBetween(0, static_cast<int>(run.trace.size()) - 1));
            const Position position = run.trace.positionAt(event.at);
            check(run.trace, position, Scan(run.trace, position));
        }
    });
}

std::vector<Position> beginnings(const std::vector<Stay> &stays)
{
    std::vector<Position> positions(stays.size());
    std::ranges::transform(stays, positions.begin(), &Stay::from);
    return positions;
}

std::vector<Stay> staysAt(const Stays &stays, Position position)
{
    std::vector<Stay> found;
    stays.collect(position, Stays::Direction::OldestFirst, stays.size(), found);
    return found;
}

} // namespace

class TraceTest : public QObject
{
    Q_OBJECT

private slots:
    void countsEqualAScan()
    {
        QVERIFY(holdsAtAnyMoment([](const Trace &trace, Position position, const Scan &scan) {
            for (const auto &each : scan.counts)
                RC_ASSERT(trace.count(each.first, position) == each.second);
        }));
    }

    void thePartsOfALongJobEqualAScan()
    {
        const FinishedRun run(scenarioOf(QStringLiteral(
            "jobs.0.size_bytes=300000 client.parts.size_bytes=1000 client.parts.at_once=3 "
            R"(server.service_ms={"uniform":[1,50]} server.error_rate=0.2 client.retry.max=20)")));
        std::optional<PartStates> scan;
        for (Position at = 0; at < run.trace.size(); ++at) {
            const Event &event = run.trace.event(at);
            if (const auto plan = event.as<PartsPlanned>())
                scan.emplace(*plan, 0);
            if (!scan)
                continue;
            scan->record(event);
            const PartStates found = jobState(run.trace, jobAt(0), event.at, at + 1).parts.value();
            QCOMPARE(found.bytesSent(), scan->bytesSent());
            QCOMPARE(found.attempts(), scan->attempts());
        }
        const auto attemptsIn = [&](const SpanView &view) {
            return std::ranges::count_if(
                spansOf(run.trace, jobAt(0), run.end.at, kNoPosition, view), [](const Span &span) {
                    return span.doing == Doing::Attempt && span.to > fromMs(1000)
                           && span.from < fromMs(1500);
                });
        };
        QVERIFY(attemptsIn({}) > 50);
        QCOMPARE(attemptsIn({fromMs(1000), fromMs(1500)}), attemptsIn({}));
    }

    void theQueueAndEachPlaceInItEqualAScan()
    {
        QVERIFY(holdsAtAnyMoment([](const Trace &trace, Position position, Scan scan) {
            const std::uint32_t client = pickBetween(0, trace.scenario().clients - 1);
            std::erase_if(scan.queue, [&](Position entered) {
                return trace.roster().clientOf(trace.event(entered).job()) != client;
            });
            for (std::size_t ahead = 0; ahead < scan.queue.size(); ++ahead)
                RC_ASSERT(trace.aheadInQueue(position, scan.queue[ahead]) == ahead);
            const std::size_t most = pickBetween(1, 30);
            scan.queue.resize(std::min(most, scan.queue.size()));
            RC_ASSERT(beginnings(trace.queue(position, most, client)) == scan.queue);
        }));
    }

    void eachPlaceHoldsWhatAScanFindsAndNoSeatIsShared()
    {
        QVERIFY(holdsAtAnyMoment([](const Trace &trace, Position position, Scan scan) {
            std::map<Gauge, int> &counts = scan.counts;
            counts[Gauge::InSlot] += scan.leaked;
            const std::map<Place, Gauge> gauges{
                {Place::Delay, Gauge::Delayed},      {Place::Slots, Gauge::InSlot},
                {Place::Backoff, Gauge::BackingOff}, {Place::Bystanders, Gauge::Bystanders},
                {Place::Work, Gauge::Working},       {Place::ServerQueue, Gauge::ServerQueued},
                {Place::Hang, Gauge::Hanging}};
            for (const auto &each : gauges)
                RC_ASSERT(std::ssize(staysAt(trace.stays(each.first), position))
                          == counts[each.second]);
            for (const Place place : {Place::Slots, Place::Work, Place::Pool}) {
                std::set<std::uint32_t> seats;
                for (const Stay &stay : staysAt(trace.stays(place), position))
                    RC_ASSERT(seats.insert(stay.seat).second);
            }
        }));
    }

    void theServersMeterFollowsItsRate_data()
    {
        QTest::addColumn<QString>("given");
        QTest::addColumn<int>("spent");
        QTest::addColumn<double>("nextReturnMs");
        const auto row =
            [](const char *name, const char *given, int spent, double nextReturnMs) {
                QTest::newRow(name)
                    << QLatin1String("jobs.0.count=3 jobs.1.at_ms=100 jobs.2.at_ms=9000 "
                                     "server.rate.count=5 server.rate.per_ms=5000 @100:set_server ")
                           + QLatin1String(given)
                    << spent << nextReturnMs;
            };
        row("a shorter span", ".server.rate.count=2 .server.rate.per_ms=300", 1, 400);
        row("a longer span", ".server.rate.count=2 .server.rate.per_ms=8000", 1, 8100);
        row("the same rate", ".server.rate.count=5 .server.rate.per_ms=5000", 4, 5000);
        row("another field", ".server.error_rate=1", 4, 5000);
        row("requests on their way",
            ".server.rate.count=2 .server.rate.per_ms=300 network.rtt_ms=200", 1, 500);
    }

    void theServersMeterFollowsItsRate()
    {
        const QFETCH(QString, given);
        const QFETCH(int, spent);
        const QFETCH(double, nextReturnMs);
        const Tokens tokens = FinishedRun(scenarioOf(given)).trace.serverTokens(fromMs(250));
        QCOMPARE(tokens.spent, spent);
        QCOMPARE(tokens.nextReturn, fromMs(nextReturnMs));
    }

    // Random scenarios are too small to fill more than one level of the indexes.
    void theIndexesOfALongRunEqualAScan()
    {
        const FinishedRun run(scenarioOf(
            QStringLiteral("jobs.0.count=40000 jobs.0.every_ms.exponential=1 client.limit=60 "
                           R"(server.service_ms.lognormal={"median":20,"p99":500})")));
        const Stays &stays = run.trace.stays(Place::Slots);
        const Series &series = run.trace.series(Gauge::Queued);
        for (std::uint32_t turn = 0; turn < 40; ++turn) {
            const double share = Draw(1, 0, turn, Purpose::Gap).unit();
            const auto from = static_cast<Position>(share * run.trace.size());
            const Position to = std::min(run.trace.size(), from + turn * turn * 10);

            std::vector<Position> covering;
            for (std::size_t index = 0; index < stays.size(); ++index) {
                if (stays[index].from < from && stays[index].to >= from)
                    covering.push_back(stays[index].from);
            }
            QCOMPARE(beginnings(staysAt(stays, from)), covering);
            QCOMPARE(stays.count(from), covering.size());

            int peak = 0;
            for (Position at = from; at <= to; ++at)
                peak = std::max(peak, series.at(at));
            QCOMPARE(series.peak(from, to), peak);
        }
    }
};

QS_SUITE(TraceTest);

} // namespace qs::test

#include "tst_trace.moc"

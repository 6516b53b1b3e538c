#include "suite.h"

#include "event_owner.h"
#include "job_state.h"
#include "random_scenarios.h"
#include "runs.h"
#include "scenario_reader.h"
#include "scenario_writer.h"
#include "strategies.h"
#include "summary_json.h"

#include <QBuffer>

namespace qs::test {
namespace {

/// What one client's events so far say, worked out with none of the scheduler's own counts.
struct Witness
{
    explicit Witness(const Trace &watched)
        : trace(watched), client(watched.scenario().client), phases(watched.roster().size())
    {}

    void see(const Event &event)
    {
        event.visit([&](const LimitSet &set) { limit = set.limit; },
                    [&](const PoolChanged &change) { poolState = change.state; },
                    [&](const ObjectMoved &move) { seeObject(event.at, move); },
                    [&](const HedgeStarted &) { departures.push_back(event.at); },
                    [&](const PartMoved &move) { seePart(event.at, move); },
                    [&](const BreakerChanged &change) { breaker = change; },
                    [&](const JobMoved &move) { seeJob(event.at, move); });
    }

    void seeJob(Time at, const JobMoved &move)
    {
        const Phase from = std::exchange(phases[indexOf(move.job)], move.phase);
        if (trace.roster().groupOf(move.job).bypass)
            return;
        queued += int{move.phase == Phase::Queued} - int{from == Phase::Queued};
        inSlot += int{needsSlot(move.phase)} - int{needsSlot(from)};
        if (needsSlot(from) && !needsSlot(move.phase))
            lastRelease = at;
        if ((from == Phase::Queued || from == Phase::AwaitingRate) && needsSlot(move.phase)
            && move.phase != Phase::InParts)
            departures.push_back(at);
        if (move.phase == Phase::InParts)
            parts[move.job].clear();
    }

    bool partDeparts(const PartMoved &move) const
    {
        const std::map<PartNumber, Phase> &own = parts.at(move.job);
        const bool hasToken =
            own.contains(move.part) && own.at(move.part) == Phase::AwaitingConnection;
        return move.phase == Phase::AwaitingConnection
               || (move.phase == Phase::Sending && !hasToken);
    }

    void seePart(Time at, const PartMoved &move)
    {
        if (partDeparts(move))
            departures.push_back(at);
        parts[move.job][move.part] = move.phase;
    }

    std::ptrdiff_t countParts(JobId job, bool (*test)(Phase)) const
    {
        return std::ranges::count_if(parts.at(job), test,
                                     &std::pair<const PartNumber, Phase>::second);
    }

    void seeObject(Time at, const ObjectMoved &move)
    {
        objects[move.object] = move.state;
        if (move.state >= ObjectState::Destroying)
            objects.erase(move.object);
        if (move.cause == ObjectCause::CreateFailed || move.cause == ObjectCause::Invalid)
            restsUntil = at + client.pool.retry;
    }

    bool hasObject(ObjectState state) const
    {
        return std::ranges::any_of(objects, [&](const auto &each) { return each.second == state; });
    }

    /// Whether one more departure at `moment` would keep the rate, by its definition.
    bool rateAllows(Time moment) const
    {
        const RateSettings &rate = client.rate;
        for (std::ptrdiff_t first = 0; first + rate.count <= std::ssize(departures); ++first) {
            const Time since = departures[first];
            const std::ptrdiff_t beyondBurst = std::ssize(departures) - first + 1 - rate.count;
            if ((rate.algorithm == RateAlgorithm::Sliding && moment - since < rate.per)
                || (rate.algorithm == RateAlgorithm::Fixed && moment / rate.per == since / rate.per)
                || (rate.algorithm == RateAlgorithm::Bucket
                    && beyondBurst * rate.per > (moment - since) * rate.count))
                return false;
        }
        return true;
    }

    bool hasSlotToGive(Time moment) const
    {
        if (inSlot >= limit)
            return false;
        if (strategyOf(client).startsInBatches)
            return inSlot == 0 && (!lastRelease || moment >= *lastRelease + client.batchPause);
        if (strategyOf(client).lendsObjects)
            return !hasObject(ObjectState::Validating)
                   && (hasObject(ObjectState::Idle)
                       || (!hasObject(ObjectState::Creating) && moment >= restsUntil));
        return strategyOf(client).refillsAtOnce;
    }

    const Trace &trace;
    const ClientSettings &client;
    std::vector<Phase> phases;
    std::map<JobId, std::map<PartNumber, Phase>> parts;
    int limit = 0;
    int queued = 0;
    int inSlot = 0;
    std::vector<Time> departures;
    std::optional<Time> lastRelease;
    std::map<std::uint32_t, ObjectState> objects; ///< Those that count toward the pool's size.
    PoolState poolState = PoolState::Stopped;
    Time restsUntil{};
    BreakerChanged breaker;
};

/// Calls `check` with each event, and with what was so just before it.
bool holdsAtEachEvent(const char *settings,
                      const std::function<void(const Witness &, const Event &)> &check)
{
    return holdsForAnyScenario([&](const QString &words) {
        const FinishedRun run(scenarioOf(words + QLatin1String(settings)));
        std::vector<Witness> witnesses(run.trace.roster().clients(), Witness(run.trace));
        for (const Event &event : run.eventsBefore()) {
            if (const auto client = clientOf(event, run.trace.roster())) {
                check(witnesses[*client], event);
                witnesses[*client].see(event);
            }
        }
    });
}

/// Calls `check` with the last microsecond of each stretch in which nothing happens.
bool holdsBetweenInstants(const char *settings,
                          const std::function<void(const Witness &, Time)> &check)
{
    return holdsForAnyScenario([&](const QString &words) {
        const FinishedRun run(scenarioOf(words + QLatin1String(settings)));
        std::vector<Witness> witnesses(run.trace.roster().clients(), Witness(run.trace));
        const auto checkAll = [&](Time moment) {
            for (const Witness &witness : witnesses)
                check(witness, moment);
        };
        Time last{};
        for (const Event &event : run.eventsBefore()) {
            if (std::exchange(last, event.at) < event.at)
                checkAll(event.at - Time(1));
            if (const auto client = clientOf(event, run.trace.roster()))
                witnesses[*client].see(event);
        }
        if (run.end.reason != EndReason::Complete)
            checkAll(run.end.at);
    });
}

bool movesOn(const Witness &before, const Event &event, Phase from)
{
    return event.is<JobMoved>() && before.phases[indexOf(event.job())] == from
           && needsSlot(event.get<JobMoved>().phase);
}

QByteArray scenarioText(const Scenario &scenario)
{
    QBuffer text;
    text.open(QIODevice::WriteOnly);
    writeScenario(text, scenario);
    return text.data();
}

} // namespace

class PropertiesTest : public QObject
{
    Q_OBJECT

private slots:
    void noJobLeavesTheQueuePastTheLimit()
    {
        const auto check = [](const Witness &before, const Event &event) {
            if (movesOn(before, event, Phase::Queued))
                RC_ASSERT(before.inSlot < before.limit);
        };
        QVERIFY(holdsAtEachEvent("client.fault=null", check));
    }

    void noAttemptLeavesPastTheRate()
    {
        const auto check = [](const Witness &before, const Event &event) {
            if (movesOn(before, event, Phase::Queued) || movesOn(before, event, Phase::AwaitingRate)
                || event.is<HedgeStarted>()
                || (event.is<PartMoved>() && before.partDeparts(event.get<PartMoved>())))
                RC_ASSERT(before.rateAllows(event.at));
        };
        QVERIFY(holdsAtEachEvent("", check));
    }

    void noSlotIdlesWhileAJobMayStart()
    {
        const auto check = [](const Witness &state, Time moment) {
            const bool mayStart = state.queued > 0 && !state.trace.scenario().isHeldAt(moment)
                                  && state.rateAllows(moment);
            RC_ASSERT_FALSE(mayStart && state.hasSlotToGive(moment));
        };
        QVERIFY(holdsBetweenInstants("client.fault=null", check));
    }

    void noAttemptPassesABreakerThatIsOpen()
    {
        const auto check = [](const Witness &before, const Event &event) {
            const auto move = event.as<JobMoved>();
            if (event.is<HedgeStarted>())
                RC_ASSERT(bool{before.breaker.state == BreakerState::Closed});
            if ((move && move->startsAttempt() && !before.trace.roster().groupOf(move->job).bypass)
                || event.as<PartMoved>().value_or(PartMoved()).startsAttempt())
                RC_ASSERT(bool{before.breaker.state != BreakerState::Open});
            if (const auto change = event.as<BreakerChanged>();
                change && change->state == BreakerState::Trial)
                RC_ASSERT(bool{before.breaker.state == BreakerState::Open
                               && before.breaker.until <= event.at});
        };
        QVERIFY(holdsAtEachEvent("client.breaker.failures=1 client.breaker.open_ms=30", check));
    }

    void aJobIsOkWithEachOfItsPartsStoredOnce()
    {
        const auto check = [](const Witness &before, const Event &event) {
            if (const auto part = event.as<PartMoved>()) {
                const std::map<PartNumber, Phase> &own = before.parts.at(part->job);
                RC_ASSERT(bool{!own.contains(part->part) || own.at(part->part) != Phase::Ok});
                RC_ASSERT(before.countParts(part->job, isOpen) <= before.client.parts.atOnce);
            }
            const auto move = event.as<JobMoved>();
            if (!move || before.phases[indexOf(move->job)] != Phase::InParts)
                return;
            const std::int64_t size = jobState(before.trace, move->job, event.at).bodyBytes;
            const auto stored =
                before.countParts(move->job, [](Phase of) { return of == Phase::Ok; });
            RC_ASSERT(before.countParts(move->job, isOpen) == 0);
            RC_ASSERT((move->phase == Phase::Ok) == (stored == (size + 1999) / 2000));
        };
        QVERIFY(holdsAtEachEvent(
            "client.hedge=null client.parts.size_bytes=2000 jobs.0.size_bytes=7000", check));
    }

    // The slow way: count each server's open requests from the events, and look at them all.
    void leastConnectionsTakesTheLeastBusyServerThatIsNotEjected()
    {
        QVERIFY(holdsForAnyScenario([](const QString &words) {
            const FinishedRun run(
                scenarioOf(words + QLatin1String("balancer.policy=least_connections")));
            std::map<std::uint64_t, std::uint32_t> open;
            std::vector<Time> ejectedUntil(run.trace.roster().servers());
            for (const Event &event : run.eventsBefore()) {
                const auto rank = [&](std::uint32_t server) {
                    return std::pair(ejectedUntil[server] > event.at,
                                     std::ranges::count_if(open, [&](const auto &each) {
                                         return each.second == server;
                                     }));
                };
                event.visit(
                    [&](const ServerEjected &ejection) {
                        ejectedUntil[ejection.server] = ejection.until;
                    },
                    [&](const RequestMoved &move) {
                        if (move.state >= RequestState::Answered)
                            open.erase(move.key());
                    },
                    [&](const Routed &routed) {
                        for (std::uint32_t other = 0; other < ejectedUntil.size(); ++other)
                            RC_ASSERT(bool{rank(routed.server) <= rank(other)});
                        open[routed.key()] = routed.server;
                    });
            }
        }));
    }

    void aPoolMakesNothingPastItsLimit()
    {
        const auto check = [](const Witness &before, const Event &event) {
            if (const auto move = event.as<ObjectMoved>();
                move && move->state == ObjectState::Creating)
                RC_ASSERT(std::ssize(before.objects) < before.limit);
        };
        QVERIFY(holdsAtEachEvent("client.fault=null client.strategy=pool", check));
    }

    void aPoolKeepsItsMinimumUnlessItRestsOrStops()
    {
        const auto check = [](const Witness &state, Time moment) {
            if (state.poolState <= PoolState::Started && moment >= state.restsUntil)
                RC_ASSERT(std::ssize(state.objects)
                          >= std::min(state.client.pool.min, state.limit));
            if (state.poolState == PoolState::Stopped)
                RC_ASSERT(state.objects.empty());
        };
        QVERIFY(holdsBetweenInstants("client.fault=null client.strategy=pool", check));
    }

    void everyJobEndsOnceUnlessAPersonRetriesIt()
    {
        QVERIFY(holdsForAnyScenario([](const QString &words) {
            const FinishedRun run(scenarioOf(words));
            std::vector<Command> unused = run.trace.scenario().commands;
            Witness witness(run.trace);
            for (const Event &event : run.eventsBefore()) {
                if (event.is<JobMoved>() && hasEnded(witness.phases[indexOf(event.job())])) {
                    const auto retry = std::ranges::find_if(unused, [&](const Command &command) {
                        return command == Command{event.at, RetryJob{event.job()}};
                    });
                    RC_ASSERT(bool{retry != unused.end() && isOpen(event.get<JobMoved>().phase)});
                    unused.erase(retry);
                }
                witness.see(event);
            }
            const auto left =
                std::ssize(witness.phases) - std::ranges::count_if(witness.phases, hasEnded);
            RC_ASSERT(run.summary().unfinished() == left);
            RC_ASSERT((run.end.reason == EndReason::Complete) == (left == 0));
        }));
    }

    // Whatever came before, four new jobs must find three slots and both connections.
    void nothingLeaksAfterCancelsTimeoutsAndRetries()
    {
        QVERIFY(holdsForAnyScenario([](const QString &words) {
            const QString probe = QStringLiteral(
                "client.fault=null client.rate=null client.queue.max=null client.timeout_ms=%1 "
                "network.connections=2 client.pool.create_ms=0 client.pool.validate_ms=0 "
                "scale=null client.breaker=null client.hedge=null client.parts.at_once=1 "
                "client.pool.create_error_rate=0 client.pool.invalid_rate=0 "
                "@%2:cancel_all @%2:resume @%2:pool_start @%2:set_limit .limit=3 "
                "@%2:set_server .server.down=false .server.rate=null .server.capacity=null "
                "@%2:add .jobs.count=4 .jobs.client=1  .jobs.at_ms=1000 .jobs.service_ms=500 "
                ".jobs.queue_timeout_ms=null");
            // A closed loop would answer the cancelling with its next job.
            static const QRegularExpression loop(QStringLiteral(R"(\S*think_ms\S*)"));
            const FinishedRun run(scenarioOf(QString(words).remove(loop)
                                             + probe.arg(10 * pickBetween(1, 9)).arg(kQuietMs)));
            const Trace &trace = run.trace;
            const Position quiet = trace.positionAt(fromMs(kQuietMs));
            for (const Gauge gauge : {Gauge::Open, Gauge::InSlot, Gauge::InFlight, Gauge::Borrowed})
                RC_ASSERT(trace.count(gauge, quiet) == 0);

            const Position probed =
                trace.positionAt(fromMs(kQuietMs + 1000) + trace.scenario().client.startDelay);
            RC_ASSERT(trace.count(Gauge::InSlot, probed) == 3);
            RC_ASSERT(trace.count(Gauge::InFlight, probed) == 2);
            RC_ASSERT(trace.count(Gauge::Queued, probed) == 1);
        }));
    }

    // The slow way: at each event, take the work done since the last off every request.
    void aRequestEndsWhenItsWorkIsDoneAtTheSharedPace()
    {
        QVERIFY(holdsForAnyScenario([](const QString &words) {
            const FinishedRun run(scenarioOf(QLatin1String("server.cores=1.5 ") + words));
            std::map<std::uint64_t, double> msLeft;
            std::map<std::uint64_t, std::uint32_t> servers;
            Time last{};
            for (const Event &event : run.eventsBefore()) {
                for (auto &[key, left] : msLeft) {
                    if (event.at == last)
                        break;
                    const std::uint32_t own = servers[key];
                    const ServerSettings server = run.trace.scenario().serverAt(last, own);
                    const auto n = static_cast<double>(std::ranges::count_if(
                        msLeft, [&](const auto &each) { return servers[each.first] == own; }));
                    const double stretch =
                        std::max(1.0, n / server.cores.value_or(1e9))
                        * (1 + server.contention * std::max(0.0, n - server.cores.value_or(1)))
                        * ServerSettings{.curve = server.curve}.stretch(n);
                    left -= toMs(event.at - last) * server.speed / stretch;
                }
                last = event.at;
                if (const auto routed = event.as<Routed>())
                    servers[routed->key()] = routed->server;

                const auto move = event.as<RequestMoved>();
                if (!move || move->state == RequestState::Abandoned)
                    continue;
                if (move->state == RequestState::Working)
                    msLeft[move->key()] = toMs(move->work);
                else if (const auto ended = msLeft.extract(move->key());
                         ended && move->state != RequestState::Stopped)
                    RC_ASSERT(std::abs(ended.mapped()) < 0.005);
            }
        }));
    }

    void theSameSeedGivesTheSameBytes()
    {
        QVERIFY(holdsForAnyScenario([](const QString &words) {
            const auto output = [&] {
                const FinishedRun run(scenarioOf(words));
                return dumpJson(summaryToJson(run.summary())) + run.jobsCsv().toStdString()
                       + run.attemptsCsv().toStdString();
            };
            const std::string first = output();
            RC_ASSERT(output() == first);
        }));
    }

    void aCommandLeavesThePastUnchanged()
    {
        QVERIFY(holdsForAnyScenario([](const QString &words) {
            const int atMs = 10 * pickBetween(1, 50);
            const FinishedRun before(scenarioOf(words));
            const FinishedRun commanded(scenarioOf(words + pickCommand(atMs, 1)));
            // A later command keeps a run going, and the server and the pool with it.
            const Time past = std::min(fromMs(atMs), before.end.at + Time(1));
            RC_ASSERT(bool{before.eventsBefore(past) == commanded.eventsBefore(past)});
        }));
    }

    void aSavedScenarioReadsBackAndRunsTheSame()
    {
        QVERIFY(holdsForAnyScenario([](const QString &words) {
            const Scenario scenario = scenarioOf(words);
            const std::string text = scenarioText(scenario).toStdString();
            const Scenario again = readScenario(parseJson(text));
            RC_ASSERT(scenarioText(again).toStdString() == text);
            RC_ASSERT(
                bool{FinishedRun(again).eventsBefore() == FinishedRun(scenario).eventsBefore()});
        }));
    }
};

QS_SUITE(PropertiesTest);

} // namespace qs::test

#include "tst_properties.moc"

#include "field_ranges.h"

namespace qs {
namespace {

FieldTable<NetworkSettings> networkFields()
{
    using S = NetworkSettings;
    return {
        bindField("connections", &S::connections, orNoLimit(countFrom(1)), Tr::tr("Connections"),
                  Tr::tr("For each host. A browser has 6 on HTTP/1.1.")),
        bindField("uplink_bytes_per_s", &S::uplinkBytesPerSecond,
                  orNoLimit({FieldType::Number, Unit::BytesPerSecond, 0.001, 1e15}),
                  Tr::tr("Uplink"), Tr::tr("The speed that all bodies being sent share equally.")),
        bindField("rtt_ms", &S::rtt, millis(), Tr::tr("Round trip"),
                  Tr::tr("Half passes on the way to the server, and half on the way back.")),
    };
}

FieldTable<CodelSettings> codelFields()
{
    using S = CodelSettings;
    return {
        bindField("target_ms", &S::target, orOff(millis()), Tr::tr("CoDel's target"),
                  Tr::tr("How long a request may wait in a line that has stood for the interval.")),
        bindField("interval_ms", &S::interval, millis(), Tr::tr("CoDel's interval"),
                  Tr::tr("How long it may wait in any other line.")),
    };
}

FieldTable<BalancerSettings> balancerFields()
{
    using S = BalancerSettings;
    return {
        bindField("policy", &S::policy,
                  oneOf({{"round_robin", Tr::tr("Round robin")},
                         {"random", Tr::tr("Random")},
                         {"least_connections", Tr::tr("Least connections")},
                         {"two_choices", Tr::tr("Two choices")}}),
                  Tr::tr("Balancer"),
                  Tr::tr("Each server in turn, any one, the least busy, or the less busy of two "
                         "picked at random.")),
        bindField(
            "eject_after", &S::ejectAfter, countFrom(1).orNull(Tr::tr("never")),
            Tr::tr("Eject after"),
            Tr::tr(
                "A server with this many 5xx answers or drops in a row is left out for a while.")),
        bindField("eject_ms", &S::ejectFor, millis(), Tr::tr("Eject for"),
                  Tr::tr("How long it is left out, unless all are.")),
    };
}

FieldTable<ServerSettings> makeServerFields()
{
    using S = ServerSettings;
    FieldTable<S> table{
        bindField("service_ms", &S::serviceMs, spreadOfMillis(), Tr::tr("Delay"),
                  Tr::tr("How long the server works on a request.")),
        bindField("error_rate", &S::errorRate, chance(), Tr::tr("Errors"),
                  Tr::tr("The chance of a 500 after the work.")),
        bindField("capacity", &S::capacity, orNoLimit(countFrom(1)), Tr::tr("Capacity"),
                  Tr::tr("Requests that the server works on at once.")),
        bindField("queue", &S::queue, orNoLimit(countFrom(0)), Tr::tr("Line"),
                  Tr::tr("Requests that may wait beyond the capacity. The rest get 503.")),
        bindField("queue_order", &S::queueOrder, queueOrders(), Tr::tr("Order of the line"),
                  Tr::tr("Which waiting request the server takes next.")),
        bindField("queue_timeout_ms", &S::queueTimeout, orNoLimit(millis()),
                  Tr::tr("Longest in line"),
                  Tr::tr("A request that has waited this long in the line gets 503.")),
        bindField(
            "cores", &S::cores, orNoLimit({FieldType::Number, Unit::None, 1, kMaxCount}),
            Tr::tr("Cores"),
            Tr::tr("Up to this many requests run at full speed; more share that speed equally.")),
        bindField("contention", &S::contention, {FieldType::Number, Unit::None, 0, 1000},
                  Tr::tr("Contention"),
                  Tr::tr("What each request beyond the cores, or beyond one, adds to the time of "
                         "all: 0.1 is a tenth.")),
        bindField("speed", &S::speed, {FieldType::Number, Unit::None, 1 / kMaxSpeed, kMaxSpeed},
                  Tr::tr("Speed"), Tr::tr("All work goes this many times as fast.")),
        bindField("down", &S::down, flag(), Tr::tr("Outage"),
                  Tr::tr("Every request gets 503 at once.")),
        bindField("hang_rate", &S::hangRate, chance(), Tr::tr("Hangs"),
                  Tr::tr("The chance that the server never answers after its work.")),
        bindField("drop_rate", &S::dropRate, chance(), Tr::tr("Drops"),
                  Tr::tr("The chance that it closes the connection in place of an answer.")),
        bindField("retry_after_ms", &S::retryAfter, millis().orNull(Tr::tr("not sent")),
                  Tr::tr("Retry-After"),
                  Tr::tr("Sent with 429 and 503, rounded up to whole seconds.")),
        bindField("cancel_on_disconnect", &S::cancelOnDisconnect, flag(),
                  Tr::tr("Stop abandoned work"),
                  Tr::tr("Stop work on a request whose client has gone. Few servers do.")),
    };
    nestFields(table, sections::kServerRate, &S::rate,
               rateFields(Tr::tr("Requests that may arrive in one span. The rest get 429.")));
    nestFields(table, sections::kCodel, &S::codel, codelFields());
    return table;
}

FieldTable<ScaleSettings> scaleFields()
{
    using S = ScaleSettings;
    const FieldRange factor{FieldType::Number, Unit::None, 0, kMaxCount};
    return {
        bindField("service", &S::service, factor, Tr::tr("Factor on delays"),
                  Tr::tr("Multiplies the delay of every job that has one of its own.")),
        bindField("size", &S::size, factor, Tr::tr("Factor on sizes"),
                  Tr::tr("Multiplies the size of every job.")),
    };
}

FieldTable<Measured> measuredFields()
{
    using S = Measured;
    return {
        bindField("basis", &S::basis,
                  oneOf({{"", Tr::tr("Not measured")},
                         {"assumed", Tr::tr("Assumed")},
                         {"fitted", Tr::tr("Fitted")}})
                      .orNull(Tr::tr("Not measured")),
                  Tr::tr("Server under load"),
                  Tr::tr("Whether the real server's behaviour under load was measured, or a "
                         "capture could not tell.")),
        bindField(
            "least_at_once", &S::leastAtOnce, countFrom(0), Tr::tr("Least seen at once"),
            Tr::tr("The lowest load that was measured, in requests in flight; 0 if unknown.")),
        bindField("most_at_once", &S::mostAtOnce, countFrom(0), Tr::tr("Most seen at once"),
                  Tr::tr("The highest load that was measured. A sweep marks what goes beyond it.")),
        bindField("fitted_as", &S::fittedAs, freeText(), Tr::tr("Fitted as"),
                  Tr::tr("The server as it was fitted. If the server differs from this, a sweep no "
                         "longer calls it fitted."))};
}

FieldTable<Scenario> makeScenarioFields()
{
    using S = Scenario;
    FieldTable<S> table{
        bindField("name", &S::name, freeText(), Tr::tr("Title"), Tr::tr("What the run is called.")),
        bindField("description", &S::description, freeText(), Tr::tr("Description"),
                  Tr::tr("What to watch for; shown under the stage.")),
        bindField("seed", &S::seed, countFrom(0, 0x1p53 - 1), Tr::tr("Seed"),
                  Tr::tr("Fixes every random draw.")),
        bindField("stop_ms", &S::stop, orNoLimit(millis()), Tr::tr("Stop at"),
                  Tr::tr("Jobs that have not ended by then are unfinished.")),
        bindField("clients", &S::clients, countFrom(1, kMaxClients), Tr::tr("Clients"),
                  Tr::tr("Each has its own queue, limit, defences, connections and uplink. They "
                         "take the jobs in turn.")),
        bindField("servers", &S::servers,
                  countFrom(1, kMaxServers).orList(Tr::tr("what each server changes")),
                  Tr::tr("Servers"), Tr::tr("A balancer chooses one of them for each attempt.")),
    };
    table.back().set = [](Scenario &scenario, const FieldValue &count) {
        scenario.setServerCount(static_cast<int>(std::get<double>(count)));
    };
    nestFields(table, sections::kClient, &S::client, clientFields());
    nestFields(table, sections::kNetwork, &S::network, networkFields());
    nestFields(table, sections::kServer, &S::server, serverFields());
    nestFields(table, sections::kBalancer, &S::balancer, balancerFields());
    nestFields(table, sections::kScale, &S::scale, scaleFields());
    nestFields(table, sections::kMeasured, &S::measured, measuredFields());
    return table;
}

} // namespace

FieldRange momentRange()
{
    return millis();
}

FieldRange jobIdRange()
{
    return countFrom(1, kMaxJobs);
}

FieldRange serverIndexRange()
{
    return countFrom(1, kMaxServers);
}

FieldRange limitRange()
{
    return orNoLimit(countFrom(1));
}

const FieldTable<Scenario> &scenarioFields()
{
    static const FieldTable<Scenario> table = makeScenarioFields();
    return table;
}

const FieldTable<ServerSettings> &serverFields()
{
    static const FieldTable<ServerSettings> table = makeServerFields();
    return table;
}

const FieldTable<JobGroup> &groupFields()
{
    using S = JobGroup;
    static const FieldTable<S> table{
        bindField("name", &S::name, freeText(), Tr::tr("Name"), Tr::tr("The label of its jobs.")),
        bindField("count", &S::count, countFrom(0, kMaxJobs), Tr::tr("How many"),
                  Tr::tr("The number of jobs in the group.")),
        bindField("at_ms", &S::at, millis(), Tr::tr("First arrives at"),
                  Tr::tr("When the group's first job arrives.")),
        bindField("every_ms", &S::gapMs, spreadOfMillis(), Tr::tr("Gap"),
                  Tr::tr("The time from one arrival to the next.")),
        bindField("think_ms", &S::thinkMs, spreadOfMillis().orNull(Tr::tr("no loop")),
                  Tr::tr("Think time"),
                  Tr::tr("Makes a closed loop: a client's next job arrives this long after its "
                         "last has ended.")),
        bindField("client", &S::client, countFrom(1, kMaxClients).orNull(Tr::tr("all in turn")),
                  Tr::tr("Client"), Tr::tr("The one client that has these jobs.")),
        bindField("size_bytes", &S::sizeBytes, {FieldType::Spread, Unit::Bytes, 0, kMaxBodyBytes},
                  Tr::tr("Size"), Tr::tr("The body that each job uploads.")),
        bindField("service_ms", &S::serviceMs, spreadOfMillis().orUnset(Tr::tr("the server's")),
                  Tr::tr("Own delay"), Tr::tr("How long the server works on these jobs.")),
        bindField("priority", &S::priority, countFrom(-kMaxCount), Tr::tr("Priority"),
                  Tr::tr("A higher one leaves the queue sooner.")),
        bindField("queue_timeout_ms", &S::queueTimeout,
                  orNoLimit(millis()).orUnset(Tr::tr("the client's")), Tr::tr("Longest wait"),
                  Tr::tr("How long these jobs may wait in the queue.")),
        bindField("fail_first", &S::failFirst, countFrom(0), Tr::tr("Fail first"),
                  Tr::tr("This many of each job's first attempts get 500, if they are served.")),
        bindField("bypass", &S::bypass, flag(), Tr::tr("Bystander"),
                  Tr::tr("Skips every client setting, but still needs a connection.")),
        bindField("host", &S::host, freeText(), Tr::tr("Host"),
                  Tr::tr("Connections are counted for each host. It is never contacted.")),
    };
    return table;
}

const std::vector<VerbInfo> &verbs()
{
    static const std::vector<VerbInfo> table{
        {SetLimit(), "set_limit", "limit",
         Tr::tr("A higher limit starts jobs at once; a lower one stops nothing.")},
        {HoldQueue(), "hold", "", Tr::tr("No job leaves the queue from now on.")},
        {ResumeQueue(), "resume", "", Tr::tr("Ends a hold.")},
        {CancelJob(), "cancel", "job",
         Tr::tr("Ends that job wherever it is, even before it arrives.")},
        {CancelAll(), "cancel_all", "", Tr::tr("Cancels every job that has arrived.")},
        {RetryJob(), "retry", "job",
         Tr::tr("Queues a job that ended badly again, with fresh retries.")},
        {AddJobs(), "add", "jobs",
         Tr::tr("Adds one group, with the next ids; its at_ms counts from now.")},
        {SetServer(), "set_server", "server",
         Tr::tr(
             "Changes the named fields for requests that arrive from now on; cores, contention "
             "and speed act on work under way too. With an index, from 1, only for that server.")},
        {ClearPool(), "pool_clear", "", Tr::tr("Destroys the pool's idle objects.")},
        {StopPool(), "pool_stop", "",
         Tr::tr("The pool serves the jobs that wait, and rejects new ones.")},
        {StartPool(), "pool_start", "", Tr::tr("Starts a stopped pool again.")},
    };
    return table;
}

} // namespace qs

#include "field_ranges.h"

namespace qs {
namespace {

FieldTable<NetworkSettings> networkFields()
{
    using S = NetworkSettings;
    return {
        bindField("connections", &S::connections, orNoLimit(countFrom(1)), Tr::tr("Connections"),
                  Tr::tr("The client opens at most this many connections to each host. A browser "
                         "opens 6 with HTTP/1.1.")),
        bindField("uplink_bytes_per_s", &S::uplinkBytesPerSecond,
                  orNoLimit({FieldType::Number, Unit::BytesPerSecond, 0.001, 1e15}),
                  Tr::tr("Uplink"),
                  Tr::tr("All uploads in progress share this bandwidth equally.")),
        bindField("rtt_ms", &S::rtt, millis(), Tr::tr("Round trip"),
                  Tr::tr("The network adds this much time to each request: half on the way to the "
                         "server, and half on the way back.")),
        bindField("drop_every_ms", &S::dropEvery, millis(1).orNull(Tr::tr("never")),
                  Tr::tr("Line drops every"),
                  Tr::tr("The uplink drops once in each span of this length, at a random moment. "
                         "Every body that is being sent then fails as dropped.")),
    };
}

FieldTable<CodelSettings> codelFields()
{
    using S = CodelSettings;
    return {
        bindField("target_ms", &S::target, orOff(millis()), Tr::tr("CoDel's target"),
                  Tr::tr("Once the server's queue has not been empty for a whole interval, a "
                         "request may wait in it only this long.")),
        bindField("interval_ms", &S::interval, millis(), Tr::tr("CoDel's interval"),
                  Tr::tr("A request may wait this long in a queue that was empty within the last "
                         "interval.")),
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
                  Tr::tr("The balancer picks each server in turn, one at random, the least busy "
                         "one, or the less busy of two random ones.")),
        bindField("eject_after", &S::ejectAfter, countFrom(1).orNull(Tr::tr("never")),
                  Tr::tr("Eject after"),
                  Tr::tr("After this many 5xx answers or dropped connections in a row, a server is "
                         "ejected: it gets no requests for a while.")),
        bindField("eject_ms", &S::ejectFor, millis(), Tr::tr("Eject for"),
                  Tr::tr("An ejected server gets no requests for this long, unless all servers are "
                         "ejected.")),
    };
}

FieldTable<ServerSettings> makeServerFields()
{
    using S = ServerSettings;
    FieldTable<S> table{
        bindField("service_ms", &S::serviceMs, spreadOfMillis(), Tr::tr("Delay"),
                  Tr::tr("The server works this long on each request.")),
        bindField("error_rate", &S::errorRate, chance(), Tr::tr("Errors"),
                  Tr::tr("This is the chance that the server answers 500 after doing the work.")),
        bindField("capacity", &S::capacity, orNoLimit(countFrom(1)), Tr::tr("Capacity"),
                  Tr::tr("The server works on at most this many requests at once.")),
        bindField("queue", &S::queue, orNoLimit(countFrom(0)), Tr::tr("Queue size"),
                  Tr::tr("When the server is at its capacity, this many more requests may wait in "
                         "its queue. The rest get 503.")),
        bindField("queue_order", &S::queueOrder, queueOrders(), Tr::tr("Queue order"),
                  Tr::tr("Decides which waiting request the server takes next.")),
        bindField("queue_timeout_ms", &S::queueTimeout, orNoLimit(millis()),
                  Tr::tr("Queue timeout"),
                  Tr::tr("A request that has waited this long in the server's queue gets 503.")),
        bindField("cores", &S::cores, orNoLimit({FieldType::Number, Unit::None, 1, kMaxCount}),
                  Tr::tr("Cores"),
                  Tr::tr("Up to this many requests run at full speed. With more, they share the "
                         "cores equally.")),
        bindField("contention", &S::contention, {FieldType::Number, Unit::None, 0, 1000},
                  Tr::tr("Contention"),
                  Tr::tr("Each request beyond the number of cores (or beyond the first, if no "
                         "cores are set) slows all requests by this fraction: 0.1 adds 10%.")),
        bindField("curve", &S::curve, {FieldType::Curve, Unit::None, 0.001, kMaxSpeed},
                  Tr::tr("Measured curve"),
                  Tr::tr("Pairs of a number of requests at once, and how many times as long each "
                         "then takes. Straight lines join them.")),
        bindField("speed", &S::speed, {FieldType::Number, Unit::None, 1 / kMaxSpeed, kMaxSpeed},
                  Tr::tr("Speed"), Tr::tr("The server does all its work this many times as fast.")),
        bindField("down", &S::down, flag(), Tr::tr("Outage"),
                  Tr::tr("During an outage, every request gets 503 at once.")),
        bindField("hang_rate", &S::hangRate, chance(), Tr::tr("Hangs"),
                  Tr::tr("This is the chance that the server does the work but never answers.")),
        bindField(
            "drop_rate", &S::dropRate, chance(), Tr::tr("Drops"),
            Tr::tr(
                "This is the chance that the server closes the connection instead of answering.")),
        bindField("retry_after_ms", &S::retryAfter, millis().orNull(Tr::tr("not sent")),
                  Tr::tr("Retry-After"),
                  Tr::tr("The server sends this in a Retry-After header with each 429 and 503, "
                         "rounded up to whole seconds.")),
        bindField("cancel_on_disconnect", &S::cancelOnDisconnect, flag(),
                  Tr::tr("Stop abandoned work"),
                  Tr::tr("The server stops working on a request when its client disconnects. Few "
                         "real servers do.")),
    };
    nestFields(table, sections::kServerRate, &S::rate,
               rateFields(Tr::tr("The server accepts at most this many requests in one span of "
                                 "time. The rest get 429.")));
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
    return {bindField("basis", &S::basis,
                      oneOf({{"", Tr::tr("Not measured")},
                             {"assumed", Tr::tr("Assumed")},
                             {"fitted", Tr::tr("Fitted")}})
                          .orNull(Tr::tr("Not measured")),
                      Tr::tr("Server under load"),
                      Tr::tr("Says whether the real server's behaviour under load was fitted to "
                             "measurements, or had to be assumed.")),
            bindField("least_at_once", &S::leastAtOnce, countFrom(0), Tr::tr("Least seen at once"),
                      Tr::tr("The server was measured with no fewer than this many requests in "
                             "flight. 0 means unknown.")),
            bindField("most_at_once", &S::mostAtOnce, countFrom(0), Tr::tr("Most seen at once"),
                      Tr::tr("The server was measured with up to this many requests in flight. A "
                             "sweep marks results beyond that as extrapolated.")),
            bindField("fitted_as", &S::fittedAs, freeText(), Tr::tr("Fitted as"),
                      Tr::tr("Records the server's settings as they were fitted. If they have "
                             "changed since, a sweep no longer calls the server fitted.")),
            bindField("requests", &S::requests, countFrom(0), Tr::tr("Requests probed"),
                      Tr::tr("The probe sent this many requests. With more jobs than that, every "
                             "verdict has a doubt. 0 means that there was no probe.")),
            bindField("time_ms", &S::time, millis(), Tr::tr("Time probed"),
                      Tr::tr("The probe took this long.")),
            bindField("doubts", &S::doubts, {FieldType::Sentences}, Tr::tr("Doubts"),
                      Tr::tr("These sentences say what the measurements leave open. Every verdict "
                             "and report on the scenario repeats them."))};
}

FieldTable<Scenario> makeScenarioFields()
{
    using S = Scenario;
    FieldTable<S> table{
        bindField("name", &S::name, freeText(), Tr::tr("Title"),
                  Tr::tr("The run is shown under this title.")),
        bindField("description", &S::description, freeText(), Tr::tr("Description"),
                  Tr::tr("This text is shown under the stage, to say what to watch for.")),
        bindField(
            "seed", &S::seed, countFrom(0, 0x1p53 - 1), Tr::tr("Seed"),
            Tr::tr("The seed decides every random draw, so the same seed gives the same run.")),
        bindField("stop_ms", &S::stop, orNoLimit(millis()), Tr::tr("Stop at"),
                  Tr::tr("The run stops at this time. Jobs that have not ended by then count as "
                         "unfinished.")),
        bindField(
            "clients", &S::clients, countFrom(1, kMaxClients), Tr::tr("Clients"),
            Tr::tr("The jobs are dealt out to this many clients in turn. Each client has its own "
                   "queue, limit, retry budget, circuit breaker, connections and uplink.")),
        bindField(
            "servers", &S::servers,
            countFrom(1, kMaxServers).orList(Tr::tr("what each server changes")), Tr::tr("Servers"),
            Tr::tr(
                "There are this many servers, and a load balancer chooses one for each attempt.")),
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
        bindField("name", &S::name, freeText(), Tr::tr("Name"),
                  Tr::tr("The group's jobs are labelled with this name.")),
        bindField("count", &S::count, countFrom(0, kMaxJobs), Tr::tr("How many"),
                  Tr::tr("The group has this many jobs.")),
        bindField("at_ms", &S::at, millis(), Tr::tr("First arrives at"),
                  Tr::tr("The group's first job arrives at this time.")),
        bindField("every_ms", &S::gapMs, spreadOfMillis(), Tr::tr("Gap"),
                  Tr::tr("This much time passes between one job's arrival and the next.")),
        bindField("think_ms", &S::thinkMs, spreadOfMillis().orNull(Tr::tr("no loop")),
                  Tr::tr("Think time"),
                  Tr::tr("A client's next job arrives this long after its previous job has ended. "
                         "This is called a closed loop.")),
        bindField("client", &S::client, countFrom(1, kMaxClients).orNull(Tr::tr("all in turn")),
                  Tr::tr("Client"),
                  Tr::tr("All of the group's jobs go to the client with this number.")),
        bindField("size_bytes", &S::sizeBytes, {FieldType::Spread, Unit::Bytes, 0, kMaxBodyBytes},
                  Tr::tr("Size"), Tr::tr("Each job uploads a body of this size.")),
        bindField(
            "service_ms", &S::serviceMs, spreadOfMillis().orUnset(Tr::tr("the server's")),
            Tr::tr("Own delay"),
            Tr::tr(
                "The server works this long on each of these jobs, instead of its usual delay.")),
        bindField("priority", &S::priority, countFrom(-kMaxCount), Tr::tr("Priority"),
                  Tr::tr("Jobs with a higher priority leave the queue sooner.")),
        bindField("queue_timeout_ms", &S::queueTimeout,
                  orNoLimit(millis()).orUnset(Tr::tr("the client's")), Tr::tr("Longest wait"),
                  Tr::tr("One of these jobs is rejected if it waits this long in the queue.")),
        bindField("fail_first", &S::failFirst, countFrom(0), Tr::tr("Fail first"),
                  Tr::tr("Each job's first attempts, up to this many, get 500 if the server works "
                         "on them.")),
        bindField("bypass", &S::bypass, flag(), Tr::tr("Bystander"),
                  Tr::tr("A bystander is other traffic: it ignores all the client's settings, but "
                         "still needs a connection.")),
        bindField("host", &S::host, freeText(), Tr::tr("Host"),
                  Tr::tr("The limit on connections applies to each host separately. The host is "
                         "only a name, and is never contacted.")),
    };
    return table;
}

const std::vector<VerbInfo> &verbs()
{
    static const std::vector<VerbInfo> table{
        {SetLimit(), "set_limit", "limit",
         Tr::tr("Changes the limit. A higher one starts jobs at once; a lower one lets running "
                "jobs finish.")},
        {HoldQueue(), "hold", "", Tr::tr("No job leaves the queue from now on.")},
        {ResumeQueue(), "resume", "", Tr::tr("Lets jobs leave the queue again after a hold.")},
        {CancelJob(), "cancel", "job",
         Tr::tr("Cancels that job wherever it is, even before it arrives.")},
        {CancelAll(), "cancel_all", "", Tr::tr("Cancels every job that has arrived.")},
        {RetryJob(), "retry", "job",
         Tr::tr("Puts a job that did not succeed back in the queue, with all its retries.")},
        {AddJobs(), "add", "jobs",
         Tr::tr("Adds a group of jobs, which get the next ids. Its at_ms counts from now.")},
        {SetServer(), "set_server", "server",
         Tr::tr("Changes the named fields for requests that arrive from now on. Cores, contention, "
                "the curve and speed also affect work in progress. With an index (from 1), only "
                "that server "
                "changes.")},
        {ClearPool(), "pool_clear", "", Tr::tr("Destroys the pool's idle objects.")},
        {StopPool(), "pool_stop", "",
         Tr::tr("The pool serves the jobs that wait, and rejects new ones.")},
        {StartPool(), "pool_start", "", Tr::tr("Starts a stopped pool again.")},
    };
    return table;
}

} // namespace qs

#include "field_ranges.h"
#include "strategies.h"

namespace qs {
namespace {

FieldTable<QueueSettings> queueFields()
{
    using S = QueueSettings;
    return {
        bindField(
            "order", &S::order, queueOrders(), Tr::tr("Order"),
            Tr::tr("Decides which job leaves the queue first, among jobs of equal priority.")),
        bindField("max", &S::max, orNoLimit(countFrom(0)), Tr::tr("Longest queue"),
                  Tr::tr("If more jobs than this are waiting, the newest one is rejected.")),
        bindField("timeout_ms", &S::timeout, orNoLimit(millis()).orUnset(Tr::tr("default")),
                  Tr::tr("Longest wait"),
                  Tr::tr("A job that waits this long in the queue is rejected. By default there is "
                         "no limit, except that a pool allows 30 s.")),
    };
}

FieldTable<BudgetSettings> budgetFields()
{
    using S = BudgetSettings;
    return {
        bindField("tokens", &S::tokens, orOff(countFrom(1)), Tr::tr("Tokens"),
                  Tr::tr("The budget starts with this many tokens, and each failed attempt uses "
                         "one. Retries stop while half or more are used.")),
        bindField("ratio", &S::ratio, {FieldType::Number, Unit::None, 0, 1000},
                  Tr::tr("Earned by a success"),
                  Tr::tr("Each success returns this fraction of a token to the budget.")),
    };
}

FieldTable<BreakerSettings> breakerFields()
{
    using S = BreakerSettings;
    return {
        bindField("failures", &S::failures, orOff(countFrom(1)), Tr::tr("Opens after"),
                  Tr::tr("The circuit breaker opens after this many failed attempts. While it is "
                         "open, jobs are rejected without being sent.")),
        bindField("window", &S::window, countFrom(1).orNull(Tr::tr("in a row")),
                  Tr::tr("Among the last"),
                  Tr::tr("The breaker counts failures among this many of the latest attempts.")),
        bindField("open_ms", &S::openFor, millis(), Tr::tr("Stays open"),
                  Tr::tr("After this long, the breaker lets one trial attempt through. If that "
                         "succeeds, the breaker closes.")),
    };
}

FieldTable<HedgeSettings> hedgeFields()
{
    using S = HedgeSettings;
    return {
        bindField("after_ms", &S::after, orOff(millis()), Tr::tr("Hedge after"),
                  Tr::tr("If a job has no answer after this long, a second copy of its request is "
                         "sent: a hedged request. The first success counts.")),
        bindField(
            "max", &S::max, countFrom(1, kMaxHedges), Tr::tr("Extra requests"),
            Tr::tr("A job sends at most this many hedged requests each time it gets a slot.")),
    };
}

FieldTable<PartSettings> partFields()
{
    using S = PartSettings;
    return {
        bindField(
            "size_bytes", &S::sizeBytes,
            FieldRange{FieldType::Number, Unit::Bytes, 1, kMaxBodyBytes}.orNull(Tr::tr("whole")),
            Tr::tr("Part size"),
            Tr::tr("A larger body is sent in parts of this size, each as an attempt of its "
                   "own. A part that fails is retried alone.")),
        bindField("at_once", &S::atOnce, countFrom(1, kMaxPartsAtOnce), Tr::tr("Parts at once"),
                  Tr::tr("This many parts of one job are in flight together. They share the job's "
                         "slot, and each needs a connection.")),
    };
}

FieldTable<RetrySettings> retryFields()
{
    using S = RetrySettings;
    FieldTable<S> table{
        bindField("max", &S::max, countFrom(0, kMaxRetries), Tr::tr("Retries"),
                  Tr::tr("A job that fails is tried again at most this many times.")),
        bindField(
            "base_ms", &S::base, millis(), Tr::tr("First wait"),
            Tr::tr(
                "A job waits this long before its first retry. Such a wait is called a backoff.")),
        bindField("factor", &S::factor, {FieldType::Number, Unit::None, 0, 1000},
                  Tr::tr("Backoff factor"),
                  Tr::tr("Each backoff is this many times as long as the one before.")),
        bindField("cap_ms", &S::cap, orNoLimit(millis()), Tr::tr("Longest wait"),
                  Tr::tr("A backoff never grows longer than this.")),
        bindField("jitter", &S::jitter,
                  oneOf({{"none", Tr::tr("None")},
                         {"full", Tr::tr("Full")},
                         {"equal", Tr::tr("Equal")},
                         {"decorrelated", Tr::tr("Decorrelated")}}),
                  Tr::tr("Jitter"),
                  Tr::tr("Jitter makes each backoff random, so that jobs that failed together do "
                         "not retry together.")),
        bindField(
            "retry_after", &S::obeyRetryAfter, flag(), Tr::tr("Obey Retry-After"),
            Tr::tr("A retry waits at least as long as the server's Retry-After header asks.")),
        bindField("hold_slot", &S::holdSlot, flag(), Tr::tr("Keep the slot"),
                  Tr::tr("A job keeps its slot while it waits to retry. Otherwise it frees the "
                         "slot and queues again.")),
        bindField("also_on", &S::alsoOn, countFrom(400, 599).orNull(Tr::tr("no other")),
                  Tr::tr("Also retry on"),
                  Tr::tr("This HTTP status is retried too, such as the 403 with which some APIs "
                         "refuse a request that is over their quota.")),
    };
    nestFields(table, sections::kBudget, &S::budget, budgetFields());
    return table;
}

FieldTable<AdaptiveSettings> adaptiveFields()
{
    using S = AdaptiveSettings;
    return {
        bindField("algorithm", &S::algorithm,
                  oneOf({{"aimd", Tr::tr("Refusals (AIMD)")}, {"vegas", Tr::tr("Delay (Vegas)")}}),
                  Tr::tr("Reacts to"),
                  Tr::tr("AIMD lowers the limit when the server refuses requests. Vegas lowers it "
                         "sooner, when replies get slower.")),
        bindField("min", &S::min, countFrom(1), Tr::tr("Lowest limit"),
                  Tr::tr("The limit is never lowered below this.")),
        bindField("max", &S::max, countFrom(1), Tr::tr("Highest limit"),
                  Tr::tr("The limit is never raised above this.")),
        bindField(
            "backoff", &S::backoff, {FieldType::Number, Unit::None, 0, 1},
            Tr::tr("Decrease factor"),
            Tr::tr("With AIMD, the limit is multiplied by this after a 429, a 503 or a timeout.")),
    };
}

FieldTable<PoolSettings> poolFields()
{
    using S = PoolSettings;
    const QString never = Tr::tr("never");
    return {
        bindField(
            "min", &S::min, countFrom(0, 1e6), Tr::tr("Minimum size"),
            Tr::tr(
                "The pool creates this many objects at the start, and keeps at least this many.")),
        bindField("create_ms", &S::createMs, spreadOfMillis(), Tr::tr("Time to create"),
                  Tr::tr("Creating an object takes this long.")),
        bindField("validate_ms", &S::validateMs, spreadOfMillis(), Tr::tr("Time to validate"),
                  Tr::tr("Checking that an object still works takes this long.")),
        bindField("destroy_ms", &S::destroyMs, spreadOfMillis(), Tr::tr("Time to destroy"),
                  Tr::tr("Destroying an object takes this long. Meanwhile it does not count toward "
                         "the pool's size.")),
        bindField("validate_on_dispatch", &S::validateOnDispatch, flag(),
                  Tr::tr("Validate before a loan"),
                  Tr::tr("The pool checks each object before lending it, even a new one.")),
        bindField("validate_on_return", &S::validateOnReturn, flag(),
                  Tr::tr("Validate after a loan"),
                  Tr::tr("The pool checks each object when it is returned.")),
        bindField("create_error_rate", &S::createErrorRate, chance(), Tr::tr("Creation fails"),
                  Tr::tr("This is the chance that creating an object fails.")),
        bindField("invalid_rate", &S::invalidRate, chance(), Tr::tr("Check fails"),
                  Tr::tr("This is the chance that an object fails its check, and is destroyed.")),
        bindField("retry_ms", &S::retry, millis(1), Tr::tr("Pause after failure"),
                  Tr::tr("After a failed creation or check, the pool waits this long before it "
                         "creates another object.")),
        bindField("destroy_on_error", &S::destroyOnError, flag(), Tr::tr("Destroy after an error"),
                  Tr::tr("If an attempt fails, the object that it used is destroyed.")),
        bindField("reuse", &S::reuse,
                  oneOf({{"fifo", Tr::tr("Longest idle")}, {"lifo", Tr::tr("Latest idle")}}),
                  Tr::tr("Lend"), Tr::tr("Decides which of the idle objects is lent next.")),
        bindField("idle_timeout_ms", &S::idleTimeout, millis().orNull(never), Tr::tr("Evict after"),
                  Tr::tr("An object that is idle for this long is destroyed, unless the pool is at "
                         "its minimum size.")),
        bindField("max_idle_ms", &S::maxIdle, millis(1).orNull(never), Tr::tr("Renew after"),
                  Tr::tr("An object that is idle for this long is destroyed, even if the pool is "
                         "at its minimum size.")),
        bindField("stop_after_create_errors", &S::stopAfterCreateErrors, orNoLimit(countFrom(0)),
                  Tr::tr("Errors allowed"),
                  Tr::tr("If creation fails more often than this, the pool stops and rejects the "
                         "waiting jobs.")),
    };
}

FieldRange strategyRange()
{
    std::vector<Choice> choices;
    for (const Strategy *strategy : strategies())
        choices.push_back({strategy->name, Tr::tr(strategy->label)});
    return oneOf(choices);
}

} // namespace

FieldTable<RateSettings> rateFields(const QString &countHelp)
{
    using S = RateSettings;
    return {
        bindField("count", &S::count, orNoLimit(countFrom(1)).needed(), Tr::tr("Rate"), countHelp),
        bindField("per_ms", &S::per, millis(0.001).needed(), Tr::tr("Per"),
                  Tr::tr("The rate counts requests over this span of time.")),
        bindField("algorithm", &S::algorithm,
                  oneOf({{"sliding", Tr::tr("Sliding span")},
                         {"fixed", Tr::tr("Fixed spans")},
                         {"bucket", Tr::tr("Token bucket")}}),
                  Tr::tr("Counted by"),
                  Tr::tr("The rate can hold for every span of time, for fixed spans that begin at "
                         "time 0, or for a token bucket that refills evenly.")),
    };
}

FieldTable<ClientSettings> clientFields()
{
    using S = ClientSettings;
    FieldTable<S> table{
        bindField("limit", &S::limit, limitRange(), Tr::tr("Limit"),
                  Tr::tr("At most this many jobs run at once, each in its own slot.")),
        bindField("strategy", &S::strategy, strategyRange(), Tr::tr("Strategy"),
                  Tr::tr("The strategy decides when a waiting job gets a slot. Only the sliding "
                         "window can run with no limit.")),
        bindField("start_delay_ms", &S::startDelay, millis(), Tr::tr("Start delay"),
                  Tr::tr("Each job waits this long after it arrives, before it joins the queue.")),
        bindField("spawn", &S::spawn,
                  oneOf({{"eager", Tr::tr("One for each job")},
                         {"on_slot", Tr::tr("Only with a slot")},
                         {"workers", Tr::tr("Fixed workers")}}),
                  Tr::tr("Tasks"),
                  Tr::tr("Decides when a job gets its task (a promise, goroutine or thread). This "
                         "changes how many tasks exist, but no timing.")),
        bindField("timeout_ms", &S::timeout, orNoLimit(millis()), Tr::tr("Attempt timeout"),
                  Tr::tr("An attempt is abandoned if it has no answer this long after it gets a "
                         "connection.")),
        bindField("stop_on_error", &S::stopOnError, flag(), Tr::tr("Stop at the first failure"),
                  Tr::tr("When a job fails, the attempts in flight finish and every other job is "
                         "cancelled.")),
        bindField(
            "fault", &S::fault,
            oneOf({{"", Tr::tr("None")},
                   {"leak_on_error", Tr::tr("Leak on error")},
                   {"late_claim", Tr::tr("Late claim")}})
                .orNull(Tr::tr("None")),
            Tr::tr("Deliberate fault"),
            Tr::tr("Gives the sliding window a bug that is common in hand-written limiters.")),
        bindField(sections::kBatch.key() + ".pause_ms", &S::batchPause, millis(), Tr::tr("Pause"),
                  Tr::tr("The client waits this long between the end of one batch and the start of "
                         "the next.")),
    };
    nestFields(table, sections::kAdaptive, &S::adaptive, adaptiveFields());
    nestFields(table, sections::kPool, &S::pool, poolFields());
    nestFields(table, sections::kQueue, &S::queue, queueFields());
    nestFields(
        table, sections::kClientRate, &S::rate,
        rateFields(Tr::tr(
            "At most this many attempts may start in one span of time, including retries.")));
    nestFields(table, sections::kRetry, &S::retry, retryFields());
    nestFields(table, sections::kBreaker, &S::breaker, breakerFields());
    nestFields(table, sections::kHedge, &S::hedge, hedgeFields());
    nestFields(table, sections::kParts, &S::parts, partFields());
    return table;
}

} // namespace qs

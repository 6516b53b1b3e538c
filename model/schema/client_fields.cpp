#include "field_ranges.h"
#include "strategies.h"

namespace qs {
namespace {

FieldTable<QueueSettings> queueFields()
{
    using S = QueueSettings;
    return {
        bindField("order", &S::order, queueOrders(), Tr::tr("Order"),
                  Tr::tr("Which of two jobs of equal priority leaves first.")),
        bindField("max", &S::max, orNoLimit(countFrom(0)), Tr::tr("Longest queue"),
                  Tr::tr("Beyond this many, the job that entered last is rejected.")),
        bindField("timeout_ms", &S::timeout, orNoLimit(millis()).orUnset(Tr::tr("default")),
                  Tr::tr("Longest wait"),
                  Tr::tr("A job that waits this long in the queue is rejected. The default is no "
                         "limit, but 30 s in a pool.")),
    };
}

FieldTable<BudgetSettings> budgetFields()
{
    using S = BudgetSettings;
    return {
        bindField(
            "tokens", &S::tokens, orOff(countFrom(1)), Tr::tr("Tokens"),
            Tr::tr("Each failed attempt takes one. Retries stop while half or more are gone.")),
        bindField("ratio", &S::ratio, {FieldType::Number, Unit::None, 0, 1000},
                  Tr::tr("Earned by a success"),
                  Tr::tr("Each success brings this much of a token back.")),
    };
}

FieldTable<BreakerSettings> breakerFields()
{
    using S = BreakerSettings;
    return {
        bindField(
            "failures", &S::failures, orOff(countFrom(1)), Tr::tr("Opens after"),
            Tr::tr(
                "This many failed attempts open it. While it is open, jobs are rejected unsent.")),
        bindField("window", &S::window, countFrom(1).orNull(Tr::tr("in a row")),
                  Tr::tr("Among the last"),
                  Tr::tr("How many of the latest attempts it counts failures in.")),
        bindField(
            "open_ms", &S::openFor, millis(), Tr::tr("Stays open"),
            Tr::tr("After this long one attempt goes as a trial. Its success closes the breaker.")),
    };
}

FieldTable<HedgeSettings> hedgeFields()
{
    using S = HedgeSettings;
    return {
        bindField("after_ms", &S::after, orOff(millis()), Tr::tr("Send again after"),
                  Tr::tr("A job without an answer for this long gets a hedged request. The first "
                         "success counts.")),
        bindField("max", &S::max, countFrom(1, kMaxHedges), Tr::tr("Most hedged requests"),
                  Tr::tr("Extra attempts each time that a job has a slot.")),
    };
}

FieldTable<RetrySettings> retryFields()
{
    using S = RetrySettings;
    FieldTable<S> table{
        bindField("max", &S::max, countFrom(0, kMaxRetries), Tr::tr("Retries"),
                  Tr::tr("Attempts that a job may make after its first.")),
        bindField("base_ms", &S::base, millis(), Tr::tr("First wait"),
                  Tr::tr("The backoff before the first retry.")),
        bindField("factor", &S::factor, {FieldType::Number, Unit::None, 0, 1000}, Tr::tr("Growth"),
                  Tr::tr("Each backoff is this many times the one before.")),
        bindField("cap_ms", &S::cap, orNoLimit(millis()), Tr::tr("Longest wait"),
                  Tr::tr("No backoff grows past this.")),
        bindField("jitter", &S::jitter,
                  oneOf({{"none", Tr::tr("None")},
                         {"full", Tr::tr("Full")},
                         {"equal", Tr::tr("Equal")},
                         {"decorrelated", Tr::tr("Decorrelated")}}),
                  Tr::tr("Jitter"),
                  Tr::tr("Makes each backoff random, so that retries do not return together.")),
        bindField("retry_after", &S::obeyRetryAfter, flag(), Tr::tr("Obey Retry-After"),
                  Tr::tr("Wait no less than the server asks.")),
        bindField("hold_slot", &S::holdSlot, flag(), Tr::tr("Keep the slot"),
                  Tr::tr("Back off in the slot, rather than free it and queue again.")),
    };
    nestFields(table, sections::kBudget, &S::budget, budgetFields());
    return table;
}

FieldTable<AdaptiveSettings> adaptiveFields()
{
    using S = AdaptiveSettings;
    return {
        bindField(
            "algorithm", &S::algorithm,
            oneOf({{"aimd", Tr::tr("Refusals (AIMD)")}, {"vegas", Tr::tr("Delay (Vegas)")}}),
            Tr::tr("Follows"),
            Tr::tr(
                "Cut the limit when the server refuses, or already when requests begin to wait.")),
        bindField("min", &S::min, countFrom(1), Tr::tr("Lowest limit"),
                  Tr::tr("No cut takes the limit below this.")),
        bindField("max", &S::max, countFrom(1), Tr::tr("Highest limit"),
                  Tr::tr("Successes raise the limit no higher than this.")),
        bindField("backoff", &S::backoff, {FieldType::Number, Unit::None, 0, 1},
                  Tr::tr("Cut factor"),
                  Tr::tr("Under AIMD, a 429, a 503 or a timeout multiplies the limit by this.")),
    };
}

FieldTable<PoolSettings> poolFields()
{
    using S = PoolSettings;
    const QString never = Tr::tr("never");
    return {
        bindField("min", &S::min, countFrom(0, 1e6), Tr::tr("Minimum size"),
                  Tr::tr("Objects that are made at the start and kept.")),
        bindField("create_ms", &S::createMs, spreadOfMillis(), Tr::tr("Time to create"),
                  Tr::tr("How long the factory takes to make an object.")),
        bindField("validate_ms", &S::validateMs, spreadOfMillis(), Tr::tr("Time to validate"),
                  Tr::tr("How long one check of an object takes.")),
        bindField("destroy_ms", &S::destroyMs, spreadOfMillis(), Tr::tr("Time to destroy"),
                  Tr::tr("How long an object takes to go; it no longer counts toward the size.")),
        bindField("validate_on_dispatch", &S::validateOnDispatch, flag(),
                  Tr::tr("Validate before a loan"),
                  Tr::tr("Check each object before it is lent, a new one too.")),
        bindField("validate_on_return", &S::validateOnReturn, flag(),
                  Tr::tr("Validate after a loan"), Tr::tr("Check each object when it comes back.")),
        bindField("create_error_rate", &S::createErrorRate, chance(), Tr::tr("Creation fails"),
                  Tr::tr("The chance that the factory fails to make an object.")),
        bindField("invalid_rate", &S::invalidRate, chance(), Tr::tr("Check fails"),
                  Tr::tr("The chance that a check fails, which destroys the object.")),
        bindField("retry_ms", &S::retry, millis(1), Tr::tr("Rest after failure"),
                  Tr::tr("Nothing is made for this long after a failed creation or check.")),
        bindField("destroy_on_error", &S::destroyOnError, flag(), Tr::tr("Destroy after an error"),
                  Tr::tr("An object on which an attempt has failed is not lent again.")),
        bindField("reuse", &S::reuse,
                  oneOf({{"fifo", Tr::tr("Longest idle")}, {"lifo", Tr::tr("Latest idle")}}),
                  Tr::tr("Lend"), Tr::tr("Which of the idle objects is lent next.")),
        bindField("idle_timeout_ms", &S::idleTimeout, millis().orNull(never), Tr::tr("Evict after"),
                  Tr::tr("An object idle this long is destroyed, down to the minimum.")),
        bindField("max_idle_ms", &S::maxIdle, millis(1).orNull(never), Tr::tr("Renew after"),
                  Tr::tr("An object idle this long is destroyed even at the minimum.")),
        bindField("stop_after_create_errors", &S::stopAfterCreateErrors, orNoLimit(countFrom(0)),
                  Tr::tr("Errors allowed"),
                  Tr::tr("One more failed creation rejects the waiting jobs and stops the pool.")),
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
                  Tr::tr("The span of time that the rate counts over.")),
        bindField("algorithm", &S::algorithm,
                  oneOf({{"sliding", Tr::tr("Sliding span")},
                         {"fixed", Tr::tr("Fixed spans")},
                         {"bucket", Tr::tr("Token bucket")}}),
                  Tr::tr("Counted by"),
                  Tr::tr("Any span, spans that begin at time 0, or a bucket that refills evenly.")),
    };
}

FieldTable<ClientSettings> clientFields()
{
    using S = ClientSettings;
    FieldTable<S> table{
        bindField("limit", &S::limit, limitRange(), Tr::tr("At most at once"),
                  Tr::tr("The number of slots. The sliding window also runs with no limit.")),
        bindField("strategy", &S::strategy, strategyRange(), Tr::tr("Strategy"),
                  Tr::tr("The rule for when a job may have a slot.")),
        bindField("start_delay_ms", &S::startDelay, millis(), Tr::tr("Start delay"),
                  Tr::tr("Each job waits this long between arriving and queueing.")),
        bindField("spawn", &S::spawn,
                  oneOf({{"eager", Tr::tr("One for each job")},
                         {"on_slot", Tr::tr("Only with a slot")},
                         {"workers", Tr::tr("Fixed workers")}}),
                  Tr::tr("Tasks"),
                  Tr::tr("When a task (promise, goroutine, thread) exists. No timing changes.")),
        bindField("timeout_ms", &S::timeout, orNoLimit(millis()), Tr::tr("Attempt timeout"),
                  Tr::tr("An attempt is given up this long after it gets a connection.")),
        bindField("stop_on_error", &S::stopOnError, flag(), Tr::tr("Stop at the first failure"),
                  Tr::tr("Attempts in flight finish, and every other job is cancelled.")),
        bindField("fault", &S::fault,
                  oneOf({{"", Tr::tr("None")},
                         {"leak_on_error", Tr::tr("Leak on error")},
                         {"late_claim", Tr::tr("Late claim")}})
                      .orNull(Tr::tr("None")),
                  Tr::tr("Deliberate fault"),
                  Tr::tr("Makes the window misbehave as hand-written limiters do.")),
        bindField(sections::kBatch.key() + ".pause_ms", &S::batchPause, millis(), Tr::tr("Pause"),
                  Tr::tr("The wait between the end of one batch and the start of the next.")),
    };
    nestFields(table, sections::kAdaptive, &S::adaptive, adaptiveFields());
    nestFields(table, sections::kPool, &S::pool, poolFields());
    nestFields(table, sections::kQueue, &S::queue, queueFields());
    nestFields(table, sections::kClientRate, &S::rate,
               rateFields(Tr::tr("Attempts that may start in one span, retries too.")));
    nestFields(table, sections::kRetry, &S::retry, retryFields());
    nestFields(table, sections::kBreaker, &S::breaker, breakerFields());
    nestFields(table, sections::kHedge, &S::hedge, hedgeFields());
    return table;
}

} // namespace qs

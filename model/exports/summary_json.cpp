#include "summary_json.h"

namespace qs {
namespace {

Json statisticsToJson(const std::optional<TimeStatistics> &times)
{
    if (!times)
        return nullptr;
    return {{"mean", jsonMs(fromMs(times->meanMs))},
            {"p50", jsonMs(times->p50)},
            {"p95", jsonMs(times->p95)},
            {"p99", jsonMs(times->p99)},
            {"max", jsonMs(times->max)}};
}

} // namespace

Json summaryToJson(const Summary &summary)
{
    Json statuses = Json::object();
    for (const auto &[status, count] : summary.statuses)
        statuses[name(status)] = count;

    const Totals &totals = summary.end.totals;
    Json json{{"jobs", summary.jobs},
              {"ok", summary.ok},
              {"failed", summary.failed},
              {"rejected", summary.rejected},
              {"cancelled", summary.cancelled},
              {"unfinished", summary.unfinished()},
              {"attempts", summary.attempts},
              {"statuses", statuses},
              {"makespan_ms", jsonMs(summary.makespan)},
              {"peak_in_flight", totals.peakInFlight},
              {"peak_queued", totals.peakQueued},
              {"peak_tasks", totals.peakTasks},
              {"producer_blocked_ms", jsonMs(totals.producerBlocked)},
              {"server_peak", totals.serverPeak},
              {"wait_ms", statisticsToJson(summary.wait)},
              {"reply_ms", statisticsToJson(summary.reply)},
              {"latency_ms", statisticsToJson(summary.latency)},
              {"bystander_ms", statisticsToJson(summary.bystander)},
              {"bytes_sent", jsonNumber(summary.bytesSent)},
              {"final_limit", summary.finalLimit == kUnlimited ? Json() : Json(summary.finalLimit)},
              {"ended_by", name(summary.end.reason)}};
    if (summary.requests)
        json["requests"] = *summary.requests;
    if (summary.injected)
        json["injected"] = *summary.injected;
    if (const auto &pool = summary.pool) {
        json["pool"] = {{"created", pool->created},
                        {"create_errors", pool->createErrors},
                        {"peak_size", pool->peakSize}};
    }
    for (const ServerSummary &server : summary.servers)
        json["servers"].push_back({{"requests", server.requests}, {"peak", server.peak}});
    return json;
}

} // namespace qs

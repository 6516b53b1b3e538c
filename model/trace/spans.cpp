#include "spans.h"

#include "part_spans.h"

#include <optional>

namespace qs {

Doing doingIn(Phase phase)
{
    switch (phase) {
    case Phase::Delayed:
        return Doing::StartDelay;
    case Phase::Queued:
        return Doing::Queued;
    case Phase::AwaitingConnection:
        return Doing::WaitsForConnection;
    case Phase::AwaitingRate:
        return Doing::WaitsForRate;
    default:
        return Doing::BacksOff;
    }
}

Doing doingBehind(Gate gate)
{
    switch (gate) {
    case Gate::Held:
        return Doing::WaitsForResume;
    case Gate::Rate:
        return Doing::WaitsForRate;
    case Gate::BatchRunning:
    case Gate::BatchPause:
        return Doing::WaitsForBatch;
    case Gate::Program:
        return Doing::WaitsForProgram;
    case Gate::PoolCreating:
    case Gate::PoolValidating:
    case Gate::PoolResting:
        return Doing::WaitsForObject;
    default:
        return Doing::WaitsForSlot;
    }
}

std::vector<Span> spansOf(const Trace &trace, JobId job, Time moment, Position position,
                          const SpanView &view)
{
    std::vector<Span> spans;
    std::optional<std::size_t> whole;  // The open wait or attempt,
    std::optional<std::size_t> within; // and what is open within that attempt.
    std::map<std::uint16_t, std::optional<std::size_t>> hedges;
    bool isInParts = false;
    std::uint16_t attempt = 0;
    const auto close = [&](std::optional<std::size_t> &open, Time at) {
        if (open)
            spans[*open].to = at;
        open.reset();
    };
    const auto begin = [&](std::optional<std::size_t> &open, Time at, Doing doing) {
        close(open, at);
        open = spans.size();
        spans.push_back({at, moment, doing});
    };

    for (const Position at : trace.history(job, position)) {
        const Event &event = trace.event(at);
        const auto move = event.as<JobMoved>();
        if (event.is<PartsPlanned>()) {
            close(whole, event.at);
            addPartSpans(spans, trace, at, moment, position, view);
        } else if (move && (isInParts || move->phase == Phase::InParts)) {
            isInParts = !isInParts;
            // A part that has failed shows that itself.
            if (move->phase == Phase::Rejected || move->phase == Phase::Cancelled)
                spans.push_back({event.at, event.at, Doing::Ends, move->status});
        } else if (const auto request = event.as<RequestMoved>();
                   request && request->attempt == attempt) {
            close(within, event.at);
            if (request->state == RequestState::Queued && whole
                && spans[*whole].doing == Doing::Attempt)
                begin(within, event.at, Doing::WaitsInServerQueue);
        } else if (event.is<FaultInjected>() && whole) {
            spans[*whole].isInjected = true;
        } else if (const auto hedge = event.as<HedgeStarted>()) {
            begin(hedges[hedge->attempt], event.at, Doing::Attempt);
        } else if (const auto end = event.as<AttemptEnded>(); end && end->extra != 0) {
            if (std::optional<std::size_t> &open = hedges[shortNumber(end->extra)]) {
                spans[*open].status = end->status;
                close(open, event.at);
            }
        } else if (end && whole) {
            spans[*whole].status = end->status;
            close(within, event.at);
            close(whole, event.at);
        } else if (!move) {
            continue;
        } else if (move->startsAttempt()) {
            attempt = move->attempt;
            begin(whole, event.at, Doing::Attempt);
            if (move->phase == Phase::Sending)
                begin(within, event.at, Doing::Sends);
        } else if (move->phase == Phase::AwaitingReply) {
            if (within && spans[*within].doing == Doing::Sends)
                close(within, event.at);
        } else if (isOpen(move->phase)) {
            begin(whole, event.at, doingIn(move->phase));
        } else if (whole) {
            close(whole, event.at);
            spans.push_back({event.at, event.at, Doing::Ends, move->status});
        }
    }
    return spans;
}

std::vector<Span> queueWaits(const Trace &trace, Time from, Time to, Time grain,
                             std::uint32_t client)
{
    const std::vector<Position> &log = trace.client(client).log<GateChanged>();
    const auto timeOf = [&](Position at) { return trace.event(at).at; };
    std::vector<Span> waits;
    for (Time at = from; at < to;) {
        const auto next = std::ranges::upper_bound(log, at, {}, timeOf);
        const Doing doing = doingBehind(
            next == log.begin() ? Gate::Open : trace.event(*(next - 1)).get<GateChanged>().gate);
        const Time until =
            next == log.end() ? to : std::min(to, std::max(timeOf(*next), at + grain));
        if (waits.empty() || waits.back().doing != doing)
            waits.push_back({at, until, doing});
        at = waits.back().to = until;
    }
    return waits;
}

Envelope envelopeOf(const Trace &trace, std::size_t first, std::size_t last)
{
    constexpr std::size_t kBlock = Overview::kBlock;
    if (last - first >= kBlock) {
        const bool toTheEnd = last >= trace.roster().size();
        return trace.overview().envelope(first / kBlock, last / kBlock + (toTheEnd ? 1 : 0));
    }
    Envelope envelope;
    for (std::size_t index = first; index < last; ++index) {
        Phase before = Phase::Pending;
        for (const Position at : trace.history(jobAt(index))) {
            const Event &event = trace.event(at);
            if (const auto move = event.as<JobMoved>())
                envelope.add(event.at, std::exchange(before, move->phase), move->phase);
        }
    }
    return envelope;
}

} // namespace qs

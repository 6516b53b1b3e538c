#pragma once

#include "trace.h"

namespace qs {

/// What a job does, or waits for, over a span of time.
enum class Doing : std::uint8_t {
    StartDelay,
    WaitsForSlot,
    WaitsForResume,
    WaitsForRate,
    WaitsForBatch,
    WaitsForObject,
    WaitsForProgram,
    WaitsForConnection,
    BacksOff,
    WaitsInServerQueue, ///< Within an attempt.
    Sends,              ///< Within an attempt.
    IdleSlot,           ///< No job's, but a slot's.
    InjectedFault,      ///< How an attempt is drawn that `isInjected`.
    Attempt,
    Queued, ///< One of the waits above; `queueWaits` tells which.
    Ends,   ///< Of no length: the job ends while it waits.
};

struct Span
{
    Time from{};
    Time to{};
    Doing doing = Doing::Attempt;
    Status status = Status::None; ///< Of an attempt that has ended, or of the job at `Ends`.
    bool isInjected = false;
    // Of a part: its place among the lanes into which it divides the job's row.
    int lane = 0;
    int lanes = 0;
};

/// What a painter can show. Only the spans of parts are cut down to it.
struct SpanView
{
    Time from{};
    Time to = kNever;
    Time grain{};
};

/// For a phase that is a wait.
Doing doingIn(Phase phase);
/// What the jobs in the queue wait for behind this gate.
Doing doingBehind(Gate gate);

/// The job's life up to `moment`, whose position is given too. An attempt comes before what is
/// within it.
std::vector<Span> spansOf(const Trace &trace, JobId job, Time moment, Position position,
                          const SpanView &view = {});

/// What a client's queue waited for between two moments, looking no closer than `grain`.
std::vector<Span> queueWaits(const Trace &trace, Time from, Time to, Time grain,
                             std::uint32_t client = 0);

/// Of the jobs with the indexes from `first` up to `last`; exact to a block where they are many.
Envelope envelopeOf(const Trace &trace, std::size_t first, std::size_t last);

} // namespace qs

#pragma once

#include "request_sender.h"
#include "simulate.h"

namespace qs {

/// Without the model of the server and the network, in whose place the real ones stand.
Scenario withoutModel(Scenario scenario);

/// What will be sent, and at most how much of it.
QString announceRun(const Scenario &scenario, const RequestPlan &plan);

/// Sends the scenario's jobs under its client, in an event loop of its own on the calling thread.
/// Job 1 has the number after `numbersUsed`, and a retry has its job's. The run is interrupted if
/// the sender has no requests left.
RunEnd runAgainst(const Scenario &scenario, RequestSender &sender, std::vector<EventSink *> sinks,
                  const RunBounds &bounds, std::int64_t numbersUsed = 0);

} // namespace qs

#pragma once

#include "fleet_plan.h"
#include "journeys.h"

// The wires from the clients through the balancer to the servers, and the requests on them.

namespace qs {

/// Each is as thick as its share of the requests from `earlier` to `position`.
void paintFleetWires(Canvas &canvas, const Trace &trace, const FleetPlan &plan, Position earlier,
                     Position position);

Journeys journeysInFleet(const Trace &trace, const FleetPlan &plan, const Frame &frame);

} // namespace qs

#pragma once

#include "animations.h"
#include "fleet_plan.h"

// The wires from the clients through the balancer to the servers, and the requests on them.

namespace qs {

/// Each is as thick as its share of the requests from `earlier` to `position`.
void paintFleetWires(Canvas &canvas, const Trace &trace, const FleetPlan &plan, Position earlier,
                     Position position);

Animations animationsInFleet(const Trace &trace, const FleetPlan &plan, const Frame &frame);

} // namespace qs

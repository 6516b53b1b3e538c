#include "fleet_wires.h"

namespace qs {
namespace {

/// From the side of a client or a server to the middle of the balancer. It begins `clearance` away.
std::vector<QPointF> wireOf(const FleetPlan &plan, const FleetColumn &column, std::uint32_t wire,
                            double clearance)
{
    const bool isOfServer = &column == &plan.servers;
    const double side = isOfServer ? column.area().left() : column.area().right();
    const double inward = isOfServer ? -1 : 1;
    const double riser = side + inward * (plan.token.width / 2 + 17);
    const QPointF hub = plan.balancer.center();
    constexpr double kMinBend = 10;
    const double y =
        std::abs(column.wireY(wire) - hub.y()) < kMinBend ? hub.y() : column.wireY(wire);
    return {{side + inward * clearance, y}, {riser, y}, {riser, hub.y()}, hub};
}

std::uint32_t serverOfRequest(const Trace &trace, Position event, const RequestMoved &request)
{
    std::uint32_t server = 0;
    for (const Position at : trace.history(request.job, event)) {
        if (const auto routed = trace.event(at).as<Routed>();
            routed && routed->attempt == request.attempt)
            server = routed->server;
    }
    return server;
}

} // namespace

void paintFleetWires(Canvas &canvas, const Trace &trace, const FleetPlan &plan, Position earlier,
                     Position position)
{
    for (const FleetColumn *column : {&plan.clients, &plan.servers}) {
        const bool areServers = column == &plan.servers;
        const Gauge gauge = areServers ? Gauge::Requests : Gauge::Attempts;
        const auto lately = [&](const Series &series) {
            return series.at(position) - series.at(earlier);
        };
        const double all = std::max(1, lately(trace.series(gauge)));
        for (std::uint32_t wire = 0; wire < column->wires(); ++wire) {
            // A heat strip shows its loads itself.
            const double share =
                column->isHeatStrip()
                    ? 0.1
                    : lately((areServers ? trace.server(wire) : trace.client(wire)).series(gauge))
                          / all;
            Route(wireOf(plan, *column, wire, column->isHeatStrip() ? 3 : 0))
                .paint(canvas, 1 + 10 * std::min(share, 0.6),
                       blend(canvas.theme.card, canvas.theme.flight.strong, 0.3));
        }
    }
}

Animations animationsInFleet(const Trace &trace, const FleetPlan &plan, const Frame &frame)
{
    const auto moveOf = [&](Position event, double /*rested*/) {
        const auto request = trace.event(event).get<RequestMoved>();
        const double clearance = plan.token.width / 2 + 1;
        const std::uint32_t client = trace.roster().clientOf(request.job);
        std::vector<QPointF> corners =
            wireOf(plan, plan.clients, plan.clients.wireOf(client), clearance);
        const std::vector<QPointF> onward =
            wireOf(plan, plan.servers, plan.servers.wireOf(serverOfRequest(trace, event, request)),
                   clearance);
        corners.insert(corners.end(), onward.rbegin(), onward.rend());

        Move move{.style = tokenStyleOf(Phase::Sending)};
        if (request.state == RequestState::Refused) {
            corners.insert(corners.end(), onward.begin() + 1, onward.end() - 1);
            move.styleBeforeBounce = std::exchange(move.style, tokenStyleOf(Phase::Failed));
        }
        move.route = Route(corners);
        return std::optional(move);
    };
    return {trace, frame, plan.token, {moveLogOf(trace.requests())}, moveOf, {.window = 0.6}};
}

} // namespace qs

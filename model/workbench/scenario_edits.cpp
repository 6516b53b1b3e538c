#include "scenario_edits.h"

namespace qs {

const Field<ServerSettings> *serverFieldOf(const FieldInfo &field)
{
    constexpr std::string_view kPrefix = "server.";
    return field.path.starts_with(kPrefix)
               ? findField(serverFields(), std::string_view(field.path).substr(kPrefix.size()))
               : nullptr;
}

// A section such as the rate is always set whole, as a file would give it.
Command serverCommand(ServerSettings server, const Field<ServerSettings> &field,
                      const FieldValue &value)
{
    field.set(server, value);
    Command command{Verb::SetServer};
    for (const Field<ServerSettings> &each : serverFields()) {
        if (&each == &field || (!field.section().empty() && each.section() == field.section()))
            addToChange(command.server, each, each.get(server));
    }
    return command;
}

void applyFromStart(Scenario &scenario, const Command &command)
{
    command.server.applyTo(scenario.server);
    if (command.verb == Verb::SetLimit)
        scenario.client.limit = command.limit;
}

void fitToStrategy(ClientSettings &client)
{
    if (client.strategy == Strategy::Window)
        return;
    client.fault = Fault::None;
    if (client.limit == kUnlimited)
        client.limit = kUsualLimit;
    client.pool.min = std::min(client.pool.min, client.limit);
}

} // namespace qs

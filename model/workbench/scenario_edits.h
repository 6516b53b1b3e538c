#pragma once

#include "field.h"

// What a change in the side panel means for a scenario.

namespace qs {

/// The limit that a scenario without one gets when it needs one.
inline constexpr int kUsualLimit = 3;

/// Null unless the field is one of the server's.
const Field<ServerSettings> *serverFieldOf(const FieldInfo &field);

/// The command that sets one field of `server`.
Command serverCommand(ServerSettings server, const Field<ServerSettings> &field,
                      const FieldValue &value);

/// Makes what the command sets hold from the start.
void applyFromStart(Scenario &scenario, const Command &command);

/// Choosing a strategy should not fail over what the one before it allowed.
void fitToStrategy(ClientSettings &client);

} // namespace qs

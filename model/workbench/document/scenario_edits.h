#pragma once

#include "field.h"

namespace qs {

/// The limit that a scenario without one gets when it needs one.
inline constexpr int kUsualLimit = 3;

/// What sets one field of `server`.
SetServer serverAction(ServerSettings server, const Field<ServerSettings> &field,
                       const FieldValue &value);

/// It sets the limit or the server, which can also hold from the start.
bool isSetting(const Action &action);
/// Both set the limit, or one and the same field of the server.
bool setSameThing(const Action &first, const Action &second);
void applyFromStart(Scenario &scenario, const Action &action);
/// With the limit and the server as they are at `moment`, in place of the commands that set them.
Scenario withSettingsOf(Time moment, Scenario scenario);

/// A limit takes the place of one that was set in the same instant.
void addCommand(Scenario &scenario, const Command &command);
/// With jobs that it added go the commands about them, and other jobs keep their commands.
void eraseCommand(Scenario &scenario, std::size_t index);
bool differOnlyInCommands(Scenario first, Scenario second);

/// Choosing a strategy should not fail over what the one before it allowed.
void fitToStrategy(Scenario &scenario);

} // namespace qs

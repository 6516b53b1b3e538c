#pragma once

#include <QFlags>
#include <QStringList>

namespace qs {

/// Controls that the first screen leaves out, and that appear together.
enum class ControlGroup : std::uint16_t {
    Settings = 1 << 0, ///< All but the limit, the number of jobs, the delay and the errors.
    QueueButtons = 1 << 1,
    AddEvent = 1 << 2,
    Modes = 1 << 3,
    Stepping = 1 << 4,
    Speed = 1 << 5,
    LowerPanel = 1 << 6,
    Compare = 1 << 7,
    Sweep = 1 << 8,
    Upload = 1 << 9,
};
Q_DECLARE_FLAGS(ControlGroups, ControlGroup)

ControlGroups allControlGroups();

// As they are remembered between starts. An unknown name is ignored.
QStringList namesOfGroups(ControlGroups groups);
ControlGroups groupsNamed(const QStringList &names);

} // namespace qs

#pragma once

#include <QString>

namespace qs::platform {

/// Node or Python, as this system has it.
struct Interpreter
{
    QString command; ///< As its user would type it.
    QString path;    ///< Empty if it was not found.
    QString system;  ///< The one that `installCommand` is for.
    QString installCommand;
    bool needsRestart = false; ///< Installing it changes the `PATH` only for later processes.
};

Interpreter findNode();
Interpreter findPython();

} // namespace qs::platform

#pragma once

#include <atomic>
#include <cstdio>

// Everything that depends on the operating system stands behind this header.

namespace qs::platform {

/// Raises the limit on open files as far as the user may, and returns it.
int raiseOpenFileLimit();

/// From the first call on, Ctrl-C or SIGTERM sets the flag; a second one ends the process.
const std::atomic<bool> &interruptFlag();

bool isTerminal(std::FILE *stream);
bool hasDisplay();

} // namespace qs::platform

#pragma once

#include <atomic>
#include <cstdint>
#include <cstdio>

// Everything that depends on the operating system is in this folder. A source whose name ends in
// `_posix` or `_windows` is built only for that system.

namespace qs::platform {

/// Raises the limit on open files as far as the user may, and returns it.
int raiseOpenFileLimit();

/// From the first call on, Ctrl-C, SIGTERM or a closed terminal sets the flag; a second Ctrl-C or
/// SIGTERM ends the process.
const std::atomic<bool> &interruptFlag();
/// Reads the flag, without catching signals from now on.
bool wasInterrupted();
void stopCatchingInterrupts();
/// For work that an interrupt ends as planned. What follows can be interrupted anew.
void forgetInterrupt();

/// Bytes that the process has allocated and not freed; 0 where that cannot be told.
std::int64_t heapInUse();
/// The most memory that the process has held, in bytes.
std::int64_t peakMemory();

/// The environment variable that names the temporary folder.
const char *temporaryFolderVariable();

/// Reads the system's font settings, which Qt would do at the first text. Any thread may call it.
void preloadFonts();

/// Call it first. From then on the standard streams carry bytes unchanged, and a terminal shows
/// UTF-8 and obeys escape sequences.
void prepareStandardStreams();
bool isTerminal(std::FILE *stream);

bool hasDisplay();
/// The Qt platform plugin that has the system's fonts, and needs no display.
const char *pluginForPictures();

} // namespace qs::platform

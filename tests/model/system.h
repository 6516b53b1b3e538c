#pragma once

#include <QProcess>

// What the tests do in another way on each system.

namespace qs::test {

/// Runs a line of the POSIX shell, in which `qs` stands for the program.
void startShell(QProcess &process, const QString &line);
/// As Ctrl-C would.
void sendInterrupt(const QProcess &process);
/// Returns whether it could.
bool shutDownSending(qintptr socket);
/// Whether `TCP_NODELAY` is set.
bool hasNoDelay(qintptr socket);

} // namespace qs::test

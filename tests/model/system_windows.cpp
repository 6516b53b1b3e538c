#include "system.h"

#include "handle_windows.h"
#include "runtime.h"

namespace qs::test {

void startShell(QProcess &process, const QString &line)
{
    process.setCreateProcessArgumentsModifier([](QProcess::CreateProcessArguments *creation) {
        creation->flags |= CREATE_NO_WINDOW; // A console of its own.
    });
    process.start(runtimeOf(Language::Python),
                  {QStringLiteral("-I"), QStringLiteral(SOURCE_DIR "/tests/model/small_shell.py"),
                   QStringLiteral(PROGRAM), line});
}

// Ctrl-C goes to all who share a console, so this process joins that of the shell, and ignores it.
void sendInterrupt(const QProcess &process)
{
    FreeConsole();
    if (AttachConsole(static_cast<DWORD>(process.processId())) == FALSE)
        return;
    SetConsoleCtrlHandler([](DWORD) -> BOOL { return TRUE; }, TRUE);
    GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0);
    FreeConsole();
}

bool shutDownSending(qintptr socket)
{
    return shutdown(static_cast<SOCKET>(socket), SD_SEND) == 0;
}

bool hasNoDelay(qintptr socket)
{
    BOOL isOn = FALSE;
    int size = sizeof isOn;
    getsockopt(static_cast<SOCKET>(socket), IPPROTO_TCP, TCP_NODELAY,
               reinterpret_cast<char *>(&isOn), &size);
    return isOn != FALSE;
}

} // namespace qs::test

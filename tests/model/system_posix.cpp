#include "system.h"

#include <csignal>

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

namespace qs::test {

void startShell(QProcess &process, const QString &line)
{
    process.start(QStringLiteral("/bin/sh"),
                  {QStringLiteral("-c"), QLatin1String(R"(qs() { exec "$0" "$@"; }; )") + line,
                   QStringLiteral(PROGRAM)});
}

void sendInterrupt(const QProcess &process)
{
    if (process.processId() > 0)
        kill(static_cast<pid_t>(process.processId()), SIGINT);
}

bool shutDownSending(qintptr socket)
{
    return shutdown(static_cast<int>(socket), SHUT_WR) == 0;
}

bool hasNoDelay(qintptr socket)
{
    int isOn = 0;
    socklen_t size = sizeof isOn;
    getsockopt(static_cast<int>(socket), IPPROTO_TCP, TCP_NODELAY, &isOn, &size);
    return isOn != 0;
}

} // namespace qs::test

#include "interpreters.h"

#include <QStandardPaths>

namespace qs::platform {

Interpreter findNode()
{
    const QString command = QStringLiteral("node.exe");
    return {command, QStandardPaths::findExecutable(command), QStringLiteral("Windows"),
            QStringLiteral("winget install OpenJS.NodeJS.LTS"), true};
}

// `python` comes first, since it is that of an active environment. But Windows has one of its own
// in WindowsApps, which may only lead to the Store.
Interpreter findPython()
{
    const QString python = QStandardPaths::findExecutable(QStringLiteral("python.exe"));
    const QString launcher = QStandardPaths::findExecutable(QStringLiteral("py.exe"));
    const bool isSure =
        !python.isEmpty() && !python.contains(u"/WindowsApps/", Qt::CaseInsensitive);
    return {QStringLiteral("py"), isSure || launcher.isEmpty() ? python : launcher,
            QStringLiteral("Windows"), QStringLiteral("winget install Python.Python.3.14"), true};
}

} // namespace qs::platform

#include "interpreters.h"

#include <QStandardPaths>

namespace qs::platform {
namespace {

Interpreter findInterpreter(const QString &command, QLatin1String package)
{
    return {command, QStandardPaths::findExecutable(command), QStringLiteral("Debian"),
            QLatin1String("sudo apt install ") + package};
}

} // namespace

Interpreter findNode()
{
    return findInterpreter(QStringLiteral("node"), QLatin1String("nodejs"));
}

Interpreter findPython()
{
    return findInterpreter(QStringLiteral("python3"), QLatin1String("python3"));
}

} // namespace qs::platform

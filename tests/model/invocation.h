#pragma once

#include "runs.h"

#include <QFile>
#include <QProcess>
#include <QTemporaryDir>

#include <csignal>

namespace qs::test {

inline constexpr int kPatienceMs = 300'000;

/// The program, started by a shell line in which `qs` stands for it, in a folder of its own.
class Invocation : public QProcess
{
public:
    explicit Invocation(const QString &line, const QString &scenario = {})
    {
        setWorkingDirectory(m_folder.path());
        start(QStringLiteral("/bin/sh"),
              {QStringLiteral("-c"), QLatin1String(R"(qs() { exec "$0" "$@"; }; )") + line,
               QStringLiteral(PROGRAM)});
        write(QByteArray::fromStdString(scenarioJsonOf(scenario).dump()));
        closeWriteChannel();
    }

    /// The exit code, or -1 after a crash.
    int finish()
    {
        waitForFinished(kPatienceMs);
        return state() == NotRunning && exitStatus() == NormalExit ? exitCode() : -1;
    }

    /// Sends Ctrl-C, and gives the exit code.
    int interrupt()
    {
        ::kill(static_cast<pid_t>(processId()), SIGINT);
        return finish();
    }

    Json json() { return parseJson(readAllStandardOutput().toStdString()); }

    QString path(const char *name) const { return m_folder.filePath(QLatin1String(name)); }

    QByteArray file(const char *name) const
    {
        QFile written(path(name));
        return written.open(QIODevice::ReadOnly) ? written.readAll() : QByteArray();
    }

private:
    QTemporaryDir m_folder;
};

} // namespace qs::test

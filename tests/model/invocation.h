#pragma once

#include "runs.h"
#include "system.h"

#include <QFile>
#include <QProcess>
#include <QRegularExpression>
#include <QTemporaryDir>

namespace qs::test {

inline constexpr int kPatienceMs = 300'000;

/// Whether a line needs more of a POSIX system than `small_shell.py` stands in for.
inline bool needsPosix(const QString &line)
{
    static const QRegularExpression posix(QStringLiteral(
        R"(/dev/|\b(ulimit|chmod|sh|env|sleep|python3|link\.\w+|ahead\.csv)\b|-- true|--csv \*)"));
    return line.contains(posix);
}

/// The program, started by a shell line in which `qs` stands for it, in a folder of its own.
class Invocation : public QProcess
{
public:
    explicit Invocation(const QString &line, const QString &scenario = {})
    {
        setWorkingDirectory(m_folder.path());
        startShell(*this, line);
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
        sendInterrupt(*this);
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

#define QS_SKIP_IF_IT_NEEDS_POSIX(line)                                                            \
    if (qs::test::needsPosix(line))                                                                \
    QS_SKIP_ON_WINDOWS("the line needs a POSIX system")

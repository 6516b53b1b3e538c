#pragma once

#include <QProcess>

#include <chrono>
#include <memory>
#include <optional>

namespace qs::platform {

struct ProcessActivity
{
    std::chrono::microseconds cpuTime{}; ///< Since it began.
    bool isBlocked = false; ///< Its main thread waits, and not for a processor or a disk.
};

/// A child process that leads a group of its own, which holds all that it starts in turn. The whole
/// group ends with this object.
class ChildProcess final : public QObject
{
    Q_OBJECT

public:
    enum class Channels : std::uint8_t {
        /// We read its standard output. Its standard error is ours, and its input is empty.
        StandardOutput,
        Shared,              ///< Its standard input, output and error are ours.
        SharedWithoutOutput, ///< The same, but its output goes to our standard error.
        /// It gets two more arguments: the names of a pipe to read and of one to write, where
        /// nothing that it prints can interfere. Its standard output and error both go to
        /// `readErrors`, and its input is empty.
        PrivatePipes,
    };

    struct Options
    {
        QString program;
        QStringList arguments;
        QProcessEnvironment environment;
        Channels channels = Channels::StandardOutput;
        QString workingFolder = {}; ///< Empty for ours.
        /// Bounds its data. With a bound, it also leaves no core dump.
        std::optional<std::int64_t> maxMemoryBytes = {};
        /// Without it, neither the child nor its children can open an IP socket. Only on Linux.
        bool hasNetwork = true;
    };

    ChildProcess();
    ~ChildProcess() override;
    Q_DISABLE_COPY_MOVE(ChildProcess)

    /// Blocks until the child runs. If it cannot, `startError` says why.
    [[nodiscard]] bool start(const Options &options);
    QString startError() const { return m_process.errorString(); }

    void write(std::string_view bytes) { m_toChild->write(bytes.data(), std::ssize(bytes)); }
    qint64 bytesAvailable() const { return m_fromChild->bytesAvailable(); }
    bool canReadLine() const { return m_fromChild->canReadLine(); }
    QByteArray readLine() { return m_fromChild->readLine(); }
    QByteArray readAll() { return m_fromChild->readAll(); }
    QByteArray readErrors();

    // These two need no event loop.
    void waitForOutput(std::chrono::milliseconds timeout);
    void waitForEnd(std::chrono::milliseconds timeout);

    bool isRunning() const { return m_process.state() != QProcess::NotRunning; }
    /// Once it has ended: whether it crashed or was killed.
    bool hasCrashed() const { return m_process.exitStatus() == QProcess::CrashExit; }
    int exitCode() const { return m_process.exitCode(); }
    /// The time is its main thread's, unless `ofAllThreads`. Unset if the child has gone, or
    /// the system does not tell.
    std::optional<ProcessActivity> activity(bool ofAllThreads = false);

    /// Signals the group as Ctrl-C would, or on Windows as Ctrl-Break.
    void interrupt() const;
    /// Ends every process of the group at once, and waits for the child.
    void kill();

signals:
    void outputReady();
    void ended();

private:
    struct Group; ///< Each system has its own.

    static std::shared_ptr<Group> makeGroup();
    /// The part of `start` that differs between systems.
    bool startInGroup(const Options &options);

    QProcess m_process;
    std::shared_ptr<Group> m_group = makeGroup();
    QIODevice *m_toChild = &m_process;
    QIODevice *m_fromChild = &m_process;
};

} // namespace qs::platform

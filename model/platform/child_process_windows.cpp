#include "child_process.h"

#include "handle_windows.h"

#include <QDeadlineTimer>
#include <QLocalServer>
#include <QLocalSocket>
#include <QStandardPaths>
#include <QUuid>

#include <map>
#include <mutex>

#include <tlhelp32.h>

namespace qs::platform {
namespace {

/// Held while this process may have joined a child's console.
std::mutex consoleMutex;

bool hasConsole()
{
    DWORD id = 0;
    return GetConsoleProcessList(&id, 1) > 0;
}

/// Its processes end when its handle closes, even if we are killed ourselves.
Handle makeJob(std::optional<std::int64_t> maxMemoryBytes)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    if (maxMemoryBytes) {
        limits.BasicLimitInformation.LimitFlags |= JOB_OBJECT_LIMIT_PROCESS_MEMORY;
        limits.ProcessMemoryLimit = static_cast<SIZE_T>(*maxMemoryBytes);
    }
    Handle job(CreateJobObjectW(nullptr, nullptr));
    SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
    return job;
}

/// The first is its main thread.
std::vector<DWORD> threadsOf(DWORD process)
{
    const Handle snapshot = ownHandle(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0));
    std::vector<DWORD> threads;
    THREADENTRY32 entry{.dwSize = sizeof entry};
    for (BOOL more = Thread32First(snapshot.get(), &entry); more != FALSE;
         more = Thread32Next(snapshot.get(), &entry)) {
        if (entry.th32OwnerProcessID == process)
            threads.push_back(entry.th32ThreadID);
    }
    return threads;
}

std::chrono::microseconds cpuTimeOf(DWORD threadId)
{
    const Handle thread(OpenThread(THREAD_QUERY_LIMITED_INFORMATION, FALSE, threadId));
    FILETIME unused{};
    FILETIME system{};
    FILETIME user{};
    GetThreadTimes(thread.get(), &unused, &unused, &system, &user);
    const auto ticks = [](const FILETIME &time) {
        return (std::int64_t{time.dwHighDateTime} << 32) + time.dwLowDateTime;
    };
    return std::chrono::microseconds((ticks(system) + ticks(user)) / 10);
}

} // namespace

/// A named pipe that only this user can open.
class PrivatePipe
{
public:
    QString listen()
    {
        m_server.setSocketOptions(QLocalServer::UserAccessOption);
        m_server.setListenBacklogSize(1);
        m_server.listen(QLatin1String("queuescope-") + QUuid::createUuid().toString(QUuid::Id128));
        return m_server.fullServerName();
    }

    /// Null if `child` ends, or takes too long, before it opens the pipe.
    QLocalSocket *accept(QProcess &child)
    {
        constexpr int kLookMs = 20;
        const QDeadlineTimer deadline(std::chrono::seconds(60));
        while (!m_server.waitForNewConnection(kLookMs)) {
            child.waitForFinished(0);
            if (child.state() == QProcess::NotRunning || deadline.hasExpired())
                return nullptr;
        }
        return m_server.nextPendingConnection();
    }

private:
    QLocalServer m_server;
};

struct ChildProcess::Group
{
    Handle job;
    DWORD leader = 0;
    bool sharesTerminal = false; ///< Then the user's Ctrl-C reaches it as it does us.
    /// The process that has opened the pipes. `py.exe`, and a virtual environment's `python.exe`,
    /// only start it.
    ULONG worker = 0;
    PrivatePipe toChild;
    PrivatePipe fromChild;
    std::map<DWORD, std::chrono::microseconds> cpuTimes; ///< Of its threads, and of ended ones.
};

std::shared_ptr<ChildProcess::Group> ChildProcess::makeGroup()
{
    return std::make_shared<Group>();
}

bool ChildProcess::startInGroup(const Options &options)
{
    QStringList arguments = options.arguments;
    const bool hasPipes = options.channels == Channels::PrivatePipes;
    if (hasPipes) {
        arguments << m_group->toChild.listen() << m_group->fromChild.listen();
        m_process.setProcessChannelMode(QProcess::MergedChannels);
        m_process.setStandardInputFile(QProcess::nullDevice());
    }
    m_group->sharesTerminal = !hasPipes && options.channels != Channels::StandardOutput;
    const PROCESS_INFORMATION *child = nullptr;
    m_process.setCreateProcessArgumentsModifier([&](QProcess::CreateProcessArguments *creation) {
        // It is held until it is in the job, so that nothing that it starts is left outside.
        creation->flags = CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT;
        if (!m_group->sharesTerminal)
            creation->flags |= CREATE_NEW_PROCESS_GROUP;
        if (!hasConsole())
            creation->flags |= CREATE_NO_WINDOW;
        if (options.channels == Channels::SharedWithoutOutput)
            creation->startupInfo->hStdOutput = creation->startupInfo->hStdError;
        child = creation->processInformation;
    });
    {
        // Windows itself would look only for an .exe, and npm is a .cmd.
        const QString found = QStandardPaths::findExecutable(options.program);
        const std::scoped_lock lock(consoleMutex);
        m_process.start(found.isEmpty() ? options.program : found, arguments);
    }
    m_process.setCreateProcessArgumentsModifier({});
    if (!m_process.waitForStarted(-1))
        return false;
    m_group->job = makeJob(options.maxMemoryBytes);
    m_group->worker = m_group->leader = child->dwProcessId;
    AssignProcessToJobObject(m_group->job.get(), child->hProcess);
    ResumeThread(child->hThread);
    if (!hasPipes)
        return true;

    QLocalSocket *toChild = m_group->toChild.accept(m_process);
    QLocalSocket *fromChild = toChild != nullptr ? m_group->fromChild.accept(m_process) : nullptr;
    if (fromChild == nullptr) {
        kill();
        return true; // It has run, and what it has printed says why it got no further.
    }
    m_toChild = toChild;
    m_fromChild = fromChild;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    GetNamedPipeClientProcessId(reinterpret_cast<HANDLE>(fromChild->socketDescriptor()),
                                &m_group->worker);
    return true;
}

QByteArray ChildProcess::readErrors()
{
    m_process.waitForReadyRead(0);
    return m_process.readAll();
}

void ChildProcess::waitForOutput(std::chrono::milliseconds timeout)
{
    if (m_fromChild->waitForReadyRead(static_cast<int>(timeout.count())))
        return;
    const auto *pipe = qobject_cast<QLocalSocket *>(m_fromChild);
    const bool isOpen = pipe == nullptr || pipe->state() == QLocalSocket::ConnectedState;
    waitForEnd(isOpen ? std::chrono::milliseconds() : timeout);
}

// Windows does not say why a thread stands still, so one that has used no time counts as blocked.
std::optional<ProcessActivity> ChildProcess::activity(bool ofAllThreads)
{
    std::vector<DWORD> threads = threadsOf(m_group->worker);
    if (threads.empty())
        return std::nullopt;
    if (!ofAllThreads)
        threads.resize(1);
    ProcessActivity activity{.isBlocked = true};
    for (const DWORD thread : threads) {
        std::chrono::microseconds &known = m_group->cpuTimes[thread];
        if (const auto time = cpuTimeOf(thread); time > known) {
            known = time;
            activity.isBlocked = false;
        }
    }
    for (const auto &[thread, time] : m_group->cpuTimes)
        activity.cpuTime += time;
    return activity;
}

// The event reaches only those who share a console, and Ctrl-C cannot be sent to one group.
void ChildProcess::interrupt() const
{
    if (!m_group->job || m_group->sharesTerminal)
        return;
    const std::scoped_lock lock(consoleMutex);
    const bool joins = !hasConsole() && AttachConsole(m_group->leader) != FALSE;
    GenerateConsoleCtrlEvent(CTRL_BREAK_EVENT, m_group->leader);
    if (joins)
        FreeConsole();
}

void ChildProcess::kill()
{
    if (const Handle job = std::move(m_group->job))
        TerminateJobObject(job.get(), CONTROL_C_EXIT);
    m_process.kill(); // In case it could not be put in the job.
    m_process.waitForFinished();
}

} // namespace qs::platform

#include "child_process.h"

#include <QFile>

#include <algorithm>
#include <array>
#include <bit>
#include <csignal>
#include <utility>

#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>
#ifdef Q_OS_LINUX
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#endif

namespace qs::platform {
namespace {

constexpr int kFromParent = 3;
constexpr int kToParent = 4;

// The next four run in the child between `fork` and `exec`, and so make only system calls.

void leadNewGroup()
{
    setsid();
#ifdef Q_OS_LINUX
    prctl(PR_SET_PDEATHSIG, SIGKILL); // Even if we are killed ourselves.
#endif
}

void limitMemory(std::int64_t bytes)
{
    const rlimit noCoreDump{0, 0};
    setrlimit(RLIMIT_CORE, &noCoreDump);
    rlimit data{};
    getrlimit(RLIMIT_DATA, &data);
    data.rlim_cur = data.rlim_max = std::min(data.rlim_max, static_cast<rlim_t>(bytes));
    setrlimit(RLIMIT_DATA, &data);
}

/// This stops a request that is made by mistake, such as through curl. It is no sandbox.
void refuseIpSockets()
{
#ifdef Q_OS_LINUX
    constexpr std::uint32_t kFamily =
        offsetof(seccomp_data, args) + (std::endian::native == std::endian::big ? 4 : 0);
    constexpr std::uint16_t kLoad = BPF_LD | BPF_W | BPF_ABS;
    constexpr std::uint16_t kIfEqual = BPF_JMP | BPF_JEQ | BPF_K;
    constexpr std::uint16_t kReturn = BPF_RET | BPF_K;
    // Each is an operation, how many to skip if it holds and if it does not, and its operand.
    std::array<sock_filter, 7> steps{{{kLoad, 0, 0, offsetof(seccomp_data, nr)},
                                      {kIfEqual, 0, 4, SYS_socket},
                                      {kLoad, 0, 0, kFamily},
                                      {kIfEqual, 1, 0, AF_INET},
                                      {kIfEqual, 0, 1, AF_INET6},
                                      {kReturn, 0, 0, SECCOMP_RET_ERRNO | EACCES},
                                      {kReturn, 0, 0, SECCOMP_RET_ALLOW}}};
    const sock_fprog filter{steps.size(), steps.data()};
    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
#endif
}

/// `QProcess` has put its pipes at standard input and output.
void moveToPrivatePipes()
{
    dup2(STDIN_FILENO, kFromParent);
    dup2(STDOUT_FILENO, kToParent);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
}

void signalGroup(qint64 leader, int number)
{
    if (leader > 1)
        kill(-static_cast<pid_t>(leader), number);
}

} // namespace

struct ChildProcess::Group
{
    qint64 leader = 0; ///< The group can outlive the child, whose id `QProcess` then forgets.
};

std::shared_ptr<ChildProcess::Group> ChildProcess::makeGroup()
{
    return std::make_shared<Group>();
}

bool ChildProcess::startInGroup(const Options &options)
{
    m_process.setChildProcessModifier([channels = options.channels,
                                       maxMemoryBytes = options.maxMemoryBytes,
                                       hasNetwork = options.hasNetwork] {
        leadNewGroup();
        if (maxMemoryBytes)
            limitMemory(*maxMemoryBytes);
        if (!hasNetwork)
            refuseIpSockets();
        if (channels == Channels::PrivatePipes)
            moveToPrivatePipes();
        if (channels == Channels::SharedWithoutOutput)
            dup2(STDERR_FILENO, STDOUT_FILENO);
    });
    QStringList arguments = options.arguments;
    if (options.channels == Channels::PrivatePipes) {
        for (const int descriptor : {kFromParent, kToParent})
            arguments << QStringLiteral("/dev/fd/%1").arg(descriptor);
    }
    m_process.start(options.program, arguments);
    if (!m_process.waitForStarted(-1))
        return false;
    m_group->leader = m_process.processId();
    return true;
}

QByteArray ChildProcess::readErrors()
{
    return m_process.readAllStandardError();
}

void ChildProcess::waitForOutput(std::chrono::milliseconds timeout)
{
    m_process.waitForReadyRead(static_cast<int>(timeout.count()));
}

std::optional<ProcessActivity> ChildProcess::activity([[maybe_unused]] bool ofAllThreads)
{
#ifdef Q_OS_LINUX
    QFile file(
        (ofAllThreads ? QStringLiteral("/proc/%1/stat") : QStringLiteral("/proc/%1/task/%1/stat"))
            .arg(m_group->leader));
    const QByteArray line = file.open(QFile::ReadOnly) ? file.readAll() : QByteArray();
    // The process's name, in brackets, may hold anything. These count from the field after it.
    constexpr int kState = 0;
    constexpr int kUserTicks = 11;
    constexpr int kSystemTicks = 12;
    const QByteArrayList fields = line.mid(line.lastIndexOf(')') + 2).split(' ');
    if (fields.size() > kSystemTicks) {
        const qint64 ticks = fields[kUserTicks].toLongLong() + fields[kSystemTicks].toLongLong();
        return ProcessActivity{std::chrono::microseconds(ticks * 1'000'000 / sysconf(_SC_CLK_TCK)),
                               fields[kState] == "S"};
    }
#endif
    return std::nullopt;
}

void ChildProcess::interrupt() const
{
    signalGroup(m_group->leader, SIGINT);
}

void ChildProcess::kill()
{
    signalGroup(std::exchange(m_group->leader, 0), SIGKILL);
    m_process.waitForFinished();
}

} // namespace qs::platform

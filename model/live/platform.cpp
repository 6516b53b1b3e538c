#include "platform.h"

#include <QProcess>

#include <algorithm>
#include <csignal>

#include <sys/resource.h>
#include <unistd.h>
#ifdef Q_OS_LINUX
#include <malloc.h>
#include <sys/syscall.h>
#endif

namespace qs::platform {
namespace {

std::atomic<bool> interrupted{false};

extern "C" void onInterrupt(int signal)
{
    interrupted = true;
    static_cast<void>(std::signal(signal, SIG_DFL));
}

} // namespace

int raiseOpenFileLimit()
{
    constexpr rlim_t kEnough = 16'384;
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    const rlimit raised{std::max(limit.rlim_cur, std::min(limit.rlim_max, kEnough)),
                        limit.rlim_max};
    if (setrlimit(RLIMIT_NOFILE, &raised) == 0)
        limit = raised;
    return static_cast<int>(std::min(limit.rlim_cur, kEnough));
}

const std::atomic<bool> &interruptFlag()
{
    static_cast<void>(std::signal(SIGINT, onInterrupt));
    static_cast<void>(std::signal(SIGTERM, onInterrupt));
    return interrupted;
}

void leadOwnGroup(QProcess &process)
{
    process.setChildProcessModifier([] { setsid(); });
}

void killGroup(long long leader)
{
    if (leader > 1)
        kill(-static_cast<pid_t>(leader), SIGKILL);
}

// From Linux 6.12, the thread with the shorter time slice goes first. Older ones ignore this.
void preferPromptWaking()
{
#ifdef Q_OS_LINUX
    // The first version of `sched_attr`, which glibc declares only from 2.41.
    struct
    {
        std::uint32_t size, policy;
        std::uint64_t flags;
        std::int32_t nice;
        std::uint32_t priority;
        std::uint64_t sliceNs, deadlineNs, periodNs;
    } attributes{};
    if (syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) != 0)
        return;
    attributes.sliceNs = 100'000;
    syscall(SYS_sched_setattr, 0, &attributes, 0);
#endif
}

std::int64_t heapInUse()
{
#if defined(__GLIBC__) && __GLIBC_MINOR__ >= 33
    return static_cast<std::int64_t>(mallinfo2().uordblks + mallinfo2().hblkhd);
#else
    return 0;
#endif
}

std::int64_t peakMemory()
{
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
#ifdef Q_OS_MACOS
    return usage.ru_maxrss;
#else
    return std::int64_t{usage.ru_maxrss} * 1024;
#endif
}

bool isTerminal(std::FILE *stream)
{
    return isatty(fileno(stream)) != 0;
}

bool hasDisplay()
{
#ifdef Q_OS_MACOS
    return true;
#else
    return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                               [](const char *name) { return !qEnvironmentVariableIsEmpty(name); });
#endif
}

} // namespace qs::platform

#include "platform.h"

#include <QtGlobal>

#include <algorithm>
#include <array>
#include <csignal>

#include <sys/resource.h>
#include <unistd.h>
#ifdef Q_OS_LINUX
#include <dlfcn.h>
#include <malloc.h>
#endif

namespace qs::platform {
namespace {

std::atomic<bool> interrupted{false};

extern "C" void onInterrupt(int /*signal*/)
{
    interrupted = true;
    stopCatchingInterrupts();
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
    if (!interrupted) {
        static_cast<void>(std::signal(SIGINT, onInterrupt));
        static_cast<void>(std::signal(SIGTERM, onInterrupt));
        // A closed terminal, unless nohup has said to ignore that.
        if (std::signal(SIGHUP, onInterrupt) == SIG_IGN)
            static_cast<void>(std::signal(SIGHUP, SIG_IGN));
    }
    return interrupted;
}

void stopCatchingInterrupts()
{
    static_cast<void>(std::signal(SIGINT, SIG_DFL));
    static_cast<void>(std::signal(SIGTERM, SIG_DFL));
}

void forgetInterrupt()
{
    interrupted = false;
}

bool wasInterrupted()
{
    return interrupted;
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

const char *temporaryFolderVariable()
{
    return "TMPDIR";
}

void preloadFonts()
{
#ifdef Q_OS_LINUX
    // Qt has loaded fontconfig already, if it uses it.
    if (void *init = dlsym(RTLD_DEFAULT, "FcInit"))
        reinterpret_cast<int (*)()>(init)();
#endif
}

void prepareStandardStreams() {}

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

const char *pluginForPictures()
{
    return "offscreen";
}

} // namespace qs::platform

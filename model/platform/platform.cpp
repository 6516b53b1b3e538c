#include "platform.h"

#include <QtGlobal>

#include <algorithm>
#include <array>
#include <csignal>
#include <filesystem>
#include <optional>
#include <vector>

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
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

#ifdef Q_OS_LINUX
/// 0 for anything but a connected internet socket.
std::uint16_t peerPortOf(int descriptor)
{
    sockaddr_in6 peer{}; // An IPv4 address has its port in the same place.
    socklen_t size = sizeof peer;
    const bool isKnown = getpeername(descriptor, reinterpret_cast<sockaddr *>(&peer), &size) == 0;
    return isKnown && (peer.sin6_family == AF_INET || peer.sin6_family == AF_INET6)
               ? ntohs(peer.sin6_port)
               : 0;
}

std::vector<int> socketsTo(const std::function<bool(std::uint16_t port)> &isWanted)
{
    std::error_code error;
    std::vector<int> descriptors;
    for (std::filesystem::directory_iterator entry("/proc/self/fd", error), end; entry != end;
         entry.increment(error)) {
        if (const int descriptor = std::stoi(entry->path().filename());
            isWanted(peerPortOf(descriptor)))
            descriptors.push_back(descriptor);
    }
    return descriptors;
}

std::optional<SocketCounts> countsOf(int descriptor)
{
    // The kernel's `tcp_info`, as far as two members that the C library's leaves out.
    struct
    {
        std::array<std::uint8_t, 120> earlierMembers;
        std::int64_t bytesAcked;
        std::int64_t bytesReceived;
    } info{};
    socklen_t size = sizeof info;
    struct stat file = {};
    int unacknowledged = 0;
    int unread = 0;
    if (getsockopt(descriptor, IPPROTO_TCP, TCP_INFO, &info, &size) != 0 || size < sizeof info
        || ioctl(descriptor, TIOCOUTQ, &unacknowledged) != 0
        || ioctl(descriptor, FIONREAD, &unread) != 0 || fstat(descriptor, &file) != 0) {
        return std::nullopt;
    }
    return SocketCounts{file.st_ino, info.bytesAcked + unacknowledged, info.bytesAcked,
                        info.bytesReceived - unread};
}
#endif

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

SocketHandle::SocketHandle(std::intptr_t descriptor)
    : m_descriptor(fcntl(static_cast<int>(descriptor), F_DUPFD_CLOEXEC, 0))
{}

SocketHandle::~SocketHandle()
{
    if (m_descriptor >= 0)
        close(m_descriptor);
}

bool SocketHandle::send(std::string_view bytes) const
{
    return ::send(m_descriptor, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT)
           == std::ssize(bytes);
}

bool SocketHandle::isReset() const
{
    pollfd state{m_descriptor, 0, 0};
    return poll(&state, 1, 0) > 0;
}

// To connect to no address is how a connection is reset. `shutdown` would keep what is buffered.
void SocketHandle::cut() const
{
    sockaddr nowhere{};
    nowhere.sa_family = AF_UNSPEC;
    if (connect(m_descriptor, &nowhere, sizeof nowhere) != 0)
        shutdown(m_descriptor, SHUT_RDWR);
}

void visitConnections(
    [[maybe_unused]] const std::function<bool(std::uint16_t port)> &isWanted,
    [[maybe_unused]] const std::function<void(const SocketCounts &, const SocketHandle &)> &visit)
{
#ifdef Q_OS_LINUX
    for (const int descriptor : socketsTo(isWanted)) {
        // Another thread may close it and open something else in its place, but not our own handle.
        const SocketHandle handle(descriptor);
        const auto counts = countsOf(handle.descriptor());
        if (counts && isWanted(peerPortOf(handle.descriptor())))
            visit(*counts, handle);
    }
#endif
}

bool mayHaveConnection([[maybe_unused]] std::uint16_t port, [[maybe_unused]] std::int64_t bytesRead,
                       [[maybe_unused]] std::chrono::milliseconds least,
                       [[maybe_unused]] std::chrono::milliseconds most)
{
#ifdef Q_OS_LINUX
    const auto mayFit = [&](int descriptor) {
        const std::optional<SocketCounts> counts = countsOf(descriptor);
        tcp_info info{};
        socklen_t size = sizeof info;
        if (!counts || counts->read == 0
            || getsockopt(descriptor, IPPROTO_TCP, TCP_INFO, &info, &size) != 0)
            return true;
        const std::chrono::milliseconds sinceSent(info.tcpi_last_data_sent);
        return counts->read >= bytesRead && sinceSent >= least && sinceSent <= most;
    };
    std::error_code error;
    return !std::filesystem::exists("/proc/self/fd", error)
           || std::ranges::any_of(socketsTo([&](std::uint16_t peer) { return peer == port; }),
                                  mayFit);
#else
    return true;
#endif
}

void disableNagle([[maybe_unused]] const std::function<bool(std::uint16_t port)> &isWanted)
{
#ifdef Q_OS_LINUX
    const int on = 1;
    for (const int descriptor : socketsTo(isWanted))
        setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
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

void preloadFonts()
{
#ifdef Q_OS_LINUX
    // Qt has loaded fontconfig already, if it uses it.
    if (void *init = dlsym(RTLD_DEFAULT, "FcInit"))
        reinterpret_cast<int (*)()>(init)();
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

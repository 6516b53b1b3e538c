#include "sockets.h"

#include <QtGlobal>

#include <algorithm>
#include <array>
#include <filesystem>
#include <optional>
#include <vector>

#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

namespace qs::platform {
namespace {

int descriptorOf(const SocketHandle &socket)
{
    return static_cast<int>(socket.descriptor());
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

SocketHandle::SocketHandle(std::intptr_t descriptor)
    : m_descriptor(fcntl(static_cast<int>(descriptor), F_DUPFD_CLOEXEC, 0))
{}

SocketHandle::~SocketHandle()
{
    if (m_descriptor >= 0)
        close(descriptorOf(*this));
}

bool SocketHandle::send(std::string_view bytes) const
{
    return ::send(descriptorOf(*this), bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT)
           == std::ssize(bytes);
}

bool SocketHandle::isReset() const
{
    pollfd state{descriptorOf(*this), 0, 0};
    return poll(&state, 1, 0) > 0;
}

// To connect to no address is how a connection is reset. `shutdown` would keep what is buffered.
void SocketHandle::cut() const
{
    sockaddr nowhere{};
    nowhere.sa_family = AF_UNSPEC;
    if (connect(descriptorOf(*this), &nowhere, sizeof nowhere) != 0)
        shutdown(descriptorOf(*this), SHUT_RDWR);
}

void visitConnections(
    [[maybe_unused]] const std::function<bool(std::uint16_t port)> &isWanted,
    [[maybe_unused]] const std::function<void(const SocketCounts &, const SocketHandle &)> &visit)
{
#ifdef Q_OS_LINUX
    for (const int descriptor : socketsTo(isWanted)) {
        // Another thread may close it and open something else in its place, but not our own handle.
        const SocketHandle handle(descriptor);
        const auto counts = countsOf(descriptorOf(handle));
        if (counts && isWanted(peerPortOf(descriptorOf(handle))))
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

} // namespace qs::platform

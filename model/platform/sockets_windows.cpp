#include "sockets.h"

#include "handle_windows.h"

#include <ws2tcpip.h>

namespace qs::platform {
namespace {

SOCKET socketOf(const SocketHandle &socket)
{
    return static_cast<SOCKET>(socket.descriptor());
}

SOCKET duplicateSocket(SOCKET socket)
{
    WSAPROTOCOL_INFOW shared{};
    if (WSADuplicateSocketW(socket, GetCurrentProcessId(), &shared) != 0)
        return INVALID_SOCKET;
    return WSASocketW(FROM_PROTOCOL_INFO, FROM_PROTOCOL_INFO, FROM_PROTOCOL_INFO, &shared, 0,
                      WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT);
}

/// 0 for anything but a connected internet socket.
std::uint16_t peerPortOf(SOCKET socket)
{
    sockaddr_in6 peer{}; // An IPv4 address has its port in the same place.
    int size = sizeof peer;
    const bool isKnown = getpeername(socket, reinterpret_cast<sockaddr *>(&peer), &size) == 0;
    return isKnown && (peer.sin6_family == AF_INET || peer.sin6_family == AF_INET6)
               ? ntohs(peer.sin6_port)
               : 0;
}

// Windows has no public list of a process's handles, but they are small multiples of four.
void visitSocketsTo(const std::function<bool(std::uint16_t port)> &isWanted,
                    const std::function<void(SOCKET)> &visit)
{
    constexpr SOCKET kStep = 4;
    constexpr int kLeastGapAtEnd = 64;
    constexpr int kWidestGap = 16'384;
    DWORD count = 0;
    GetProcessHandleCount(GetCurrentProcess(), &count);
    DWORD seen = 0;
    int gap = 0;
    for (SOCKET value = kStep; gap < (seen < count ? kWidestGap : kLeastGapAtEnd); value += kStep) {
        DWORD flags = 0;
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        if (GetHandleInformation(reinterpret_cast<HANDLE>(value), &flags) == FALSE) {
            ++gap;
            continue;
        }
        gap = 0;
        ++seen;
        if (const std::uint16_t port = peerPortOf(value); port != 0 && isWanted(port))
            visit(value);
    }
}

} // namespace

SocketHandle::SocketHandle(std::intptr_t descriptor)
    : m_descriptor(static_cast<std::intptr_t>(duplicateSocket(static_cast<SOCKET>(descriptor))))
{}

SocketHandle::~SocketHandle()
{
    if (socketOf(*this) != INVALID_SOCKET)
        closesocket(socketOf(*this));
}

// It shares the mode of Qt's socket, which does not block.
bool SocketHandle::send(std::string_view bytes) const
{
    return ::send(socketOf(*this), bytes.data(), static_cast<int>(bytes.size()), 0)
           == std::ssize(bytes);
}

// `WSAPoll` reports a closed sending half just as it does a reset.
bool SocketHandle::isReset() const
{
    return !send("") && WSAGetLastError() != WSAEWOULDBLOCK;
}

void SocketHandle::cut() const
{
    shutdown(socketOf(*this), SD_BOTH);
}

void visitConnections(const std::function<bool(std::uint16_t port)> &isWanted,
                      const std::function<void(const SocketCounts &, const SocketHandle &)> &visit)
{
    visitSocketsTo(isWanted, [&](SOCKET socket) {
        // Another thread may close it and open something else in its place, but not our own handle.
        const SocketHandle handle(static_cast<std::intptr_t>(socket));
        u_long unread = 0;
        if (isWanted(peerPortOf(socketOf(handle)))
            && ioctlsocket(socketOf(handle), FIONREAD, &unread) == 0)
            visit({.id = socket, .hasUnreadInput = unread > 0}, handle);
    });
}

// Without counts, any connection to the port may be the one.
bool mayHaveConnection(std::uint16_t port, std::int64_t /*bytesRead*/,
                       std::chrono::milliseconds /*least*/, std::chrono::milliseconds /*most*/)
{
    bool isAny = false;
    visitSocketsTo([&](std::uint16_t peer) { return peer == port; }, [&](SOCKET) { isAny = true; });
    return isAny;
}

void disableNagle(const std::function<bool(std::uint16_t port)> &isWanted)
{
    visitSocketsTo(isWanted, [](SOCKET socket) {
        const BOOL on = TRUE;
        setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, reinterpret_cast<const char *>(&on),
                   sizeof on);
    });
}

} // namespace qs::platform

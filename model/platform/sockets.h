#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

// What Qt does not show of its sockets.

namespace qs::platform {

/// A second handle on a socket, which keeps the connection open when Qt closes its own.
class SocketHandle
{
public:
    explicit SocketHandle(std::intptr_t descriptor);
    ~SocketHandle();
    SocketHandle(const SocketHandle &) = delete;
    SocketHandle(SocketHandle &&) = delete;
    SocketHandle &operator=(const SocketHandle &) = delete;
    SocketHandle &operator=(SocketHandle &&) = delete;

    std::intptr_t descriptor() const { return m_descriptor; }
    /// Returns whether all of it could be sent without waiting.
    bool send(std::string_view bytes) const;
    /// Whether the other end has said that it takes nothing more.
    bool isReset() const;
    /// Ends the connection for every handle, and drops what it holds in either direction.
    void cut() const;

private:
    std::intptr_t m_descriptor;
};

/// The bytes of a TCP connection since it was opened.
struct SocketCounts
{
    std::uint64_t id = 0;
    std::int64_t written = 0;   ///< By this process.
    std::int64_t delivered = 0; ///< Of those, the ones that the other machine has acknowledged.
    std::int64_t read = 0;      ///< By this process.
    /// Windows does not tell the counts, but only whether any input waits to be read.
    std::optional<bool> hasUnreadInput = {};
};

/// Shows `visit` each open TCP connection of this process to a port that `isWanted`. Only Linux and
/// Windows tell; elsewhere there are none.
void visitConnections(const std::function<bool(std::uint16_t port)> &isWanted,
                      const std::function<void(const SocketCounts &, const SocketHandle &)> &visit);
/// Whether this process may have a connection to `port` that has read so many bytes, and that last
/// sent data within this range of time ago. It is false only if the system says so.
bool mayHaveConnection(std::uint16_t port, std::int64_t bytesRead, std::chrono::milliseconds least,
                       std::chrono::milliseconds most);
/// Sets `TCP_NODELAY` on the connections to such ports, which also sends what they have held back.
void disableNagle(const std::function<bool(std::uint16_t port)> &isWanted);

} // namespace qs::platform

#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <functional>
#include <optional>
#include <string_view>

// Everything that depends on the operating system is in this folder.

namespace qs::platform {

/// Raises the limit on open files as far as the user may, and returns it.
int raiseOpenFileLimit();

/// From the first call on, Ctrl-C, SIGTERM or a closed terminal sets the flag; a second Ctrl-C or
/// SIGTERM ends the process.
const std::atomic<bool> &interruptFlag();
/// Reads the flag, without catching signals from now on.
bool wasInterrupted();
void stopCatchingInterrupts();
/// For work that an interrupt ends as planned. What follows can be interrupted anew.
void forgetInterrupt();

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

    int descriptor() const { return m_descriptor; }
    /// Returns whether all of it could be sent without waiting.
    bool send(std::string_view bytes) const;
    /// Whether the other end has said that it takes nothing more.
    bool isReset() const;
    /// Ends the connection for every handle, and drops what it holds in either direction.
    void cut() const;

private:
    int m_descriptor;
};

/// The bytes of a TCP connection since it was opened.
struct SocketCounts
{
    std::uint64_t id = 0;
    std::int64_t written = 0;   ///< By this process.
    std::int64_t delivered = 0; ///< Of those, the ones that the other machine has acknowledged.
    std::int64_t read = 0;      ///< By this process.
};

/// Shows `visit` each open TCP connection of this process to a port that `isWanted`. Only Linux
/// tells; elsewhere there are none.
void visitConnections(const std::function<bool(std::uint16_t port)> &isWanted,
                      const std::function<void(const SocketCounts &, const SocketHandle &)> &visit);
/// Whether this process may have a connection to `port` that has read so many bytes, and that last
/// sent data within this range of time ago. It is false only if the system says so.
bool mayHaveConnection(std::uint16_t port, std::int64_t bytesRead, std::chrono::milliseconds least,
                       std::chrono::milliseconds most);
/// Sets `TCP_NODELAY` on the connections to such ports, which also sends what they have held back.
void disableNagle(const std::function<bool(std::uint16_t port)> &isWanted);

/// Bytes that the process has allocated and not freed; 0 where that cannot be told.
std::int64_t heapInUse();
/// The most memory that the process has held, in bytes.
std::int64_t peakMemory();

/// Reads the system's font settings, which Qt would do at the first text. Any thread may call it.
void preloadFonts();

bool isTerminal(std::FILE *stream);
bool hasDisplay();

} // namespace qs::platform

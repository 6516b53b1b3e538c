#pragma once

#include "sockets.h"

#include <QTimer>

namespace qs {

/// The way back to a client that has closed its sending half, at which Qt closes the whole socket.
///
/// Such a client looks just like one that has left, until it is sent something: then the other's
/// system resets the connection. So it is sent the first letter of its response ahead of the rest.
class HalfClosedClient
{
public:
    /// Make it while Qt still has the socket. `left` is called if the client has gone after all.
    HalfClosedClient(qintptr socket, std::function<void()> left);

    void awaitResponse();
    /// Returns whether it could be sent.
    bool respond(const QByteArray &response);

private:
    void check();

    platform::SocketHandle m_socket;
    std::function<void()> m_left;
    QTimer m_checks;
    bool m_sentAhead = false;
};

} // namespace qs

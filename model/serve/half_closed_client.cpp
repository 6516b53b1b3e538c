#include "half_closed_client.h"

#include <utility>

namespace qs {

HalfClosedClient::HalfClosedClient(qintptr socket, std::function<void()> left)
    : m_socket(socket), m_left(std::move(left))
{
    m_checks.setInterval(std::chrono::milliseconds(50));
    m_checks.callOnTimeout([this] { check(); });
}

void HalfClosedClient::awaitResponse()
{
    if (!std::exchange(m_sentAhead, true) && !m_socket.send("H")) {
        m_left();
        return;
    }
    m_checks.start();
    check();
}

bool HalfClosedClient::respond(const QByteArray &response)
{
    m_checks.stop();
    return m_socket.send(response.mid(std::exchange(m_sentAhead, false) ? 1 : 0).toStdString());
}

void HalfClosedClient::check()
{
    if (!m_socket.isReset())
        return;
    m_checks.stop();
    m_left();
}

} // namespace qs

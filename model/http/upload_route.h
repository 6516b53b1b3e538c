#pragma once

#include "destination.h"
#include "manager_pool.h"
#include "socket_watch.h"

#include <QNetworkProxy>
#include <QNetworkRequest>

namespace qs {

/// What the requests of an upload or a probe share: the connections, and what each request must
/// carry.
class UploadRoute
{
public:
    /// How many files can be in flight.
    static int capacityFor(const Destination &destination);

    /// An upload reads little of an answer, so a long one is a flood. A probe reads it all.
    enum class Answers : std::uint8_t { Short, OfAnyLength };

    explicit UploadRoute(const Destination &destination, Answers answers = Answers::Short);

    const Destination &destination() const { return m_destination; }
    ManagerPool &managers() { return m_managers; }
    const ManagerPool &managers() const { return m_managers; }
    /// Null toward the embedded server.
    const SocketWatch *watch() const { return m_watch.get(); }
    /// What every request starts from. It holds nothing secret.
    const QNetworkRequest &prototype() const { return m_prototype; }

    /// Adds the user's credentials and headers if `request` goes to the destination's own origin,
    /// and points `manager` at the proxy. Returns false if there is a proxy that cannot be used.
    bool prepare(QNetworkRequest &request, QNetworkAccessManager &manager);

private:
    std::optional<QNetworkProxy> proxyTo(const QUrl &url);
    void addUserHeaders(QNetworkRequest &request) const;

    Destination m_destination;
    QUrl m_url; ///< With its credentials.
    QNetworkRequest m_prototype;
    QHash<QUrl, std::optional<QNetworkProxy>> m_proxies; ///< By origin.
    std::unique_ptr<SocketWatch> m_watch; ///< It outlives the managers, whose threads it may free.
    ManagerPool m_managers;
};

} // namespace qs

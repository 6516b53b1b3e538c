#pragma once

#include "endpoint.h"
#include "http_exchange.h"
#include "manager_pool.h"
#include "socket_watch.h"

#include <QNetworkProxy>

namespace qs {

/// Sends every request of a live run, an upload or a probe. Each request in flight has a connection
/// to itself, so none waits unseen inside Qt. It follows no redirect and keeps no cookie.
class HttpClient final : public QObject
{
    Q_OBJECT

public:
    struct Options
    {
        /// Ends a request that makes no progress for so long. Unset, it may wait for ever.
        std::optional<Time> stallTimeout = {};
        /// Otherwise the status is all that counts, and a long or slow answer is cut off.
        bool readsWholeAnswers = true;
        /// Each end of a request's connection that is in this process, and any file that it sends.
        int descriptorsPerRequest = 2;
        /// Saves threads, but Qt then does not say which connection a request is on. That is good
        /// enough only for the embedded server, which tells what it has received.
        bool sharesManagers = false;
    };

    /// How many requests can be in flight, given the files that the process may open.
    static int capacityFor(const Options &options);

    HttpClient(const Endpoint &endpoint, const Options &options);
    /// Aborts what is in flight.
    ~HttpClient() override;

    /// The exchange deletes itself once it has ended or is aborted.
    HttpExchange &send(OutgoingRequest request);

    int capacity() const { return m_managers.capacity(); }
    int inFlight() const { return m_managers.inUse(); }
    /// All that have left, with those that Qt has sent again by itself.
    std::int64_t requestsSent() const { return m_requestsSent; }

private:
    friend class HttpExchange;

    QNetworkRequest qtRequestFor(const OutgoingRequest &request) const;
    void addUserHeaders(QNetworkRequest &request) const;
    std::optional<QNetworkProxy> proxyTo(const QUrl &url);
    void useProxy(QNetworkProxy proxy, QNetworkRequest &request, QNetworkAccessManager &manager);
    void disableNagleSoon();

    Endpoint m_endpoint;
    Options m_options;
    QUrl m_url; ///< With its credentials.
    QStringList m_secrets;
    QNetworkRequest m_prototype;
    QHash<QUrl, std::optional<QNetworkProxy>> m_proxies; ///< By origin.
    std::set<std::uint16_t> m_ports;                     ///< To which it has connected.
    std::unique_ptr<SocketWatch> m_watch; ///< It outlives the managers, whose threads it may free.
    ManagerPool m_managers;
    QTimer m_nagleTimer;
    std::int64_t m_requestsSent = 0;
    bool m_hasNewConnection = false; ///< On which Nagle's algorithm is still on.
};

/// `HTTP/2` or `HTTP/1.1`.
QString httpVersionName(HttpVersion version);
/// The same; and where HTTP/2 could have been expected, why it was not used.
QString describeHttpVersion(HttpVersion version, const Endpoint &endpoint);

} // namespace qs

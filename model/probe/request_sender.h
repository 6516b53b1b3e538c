#pragma once

#include "http_client.h"
#include "request_plan.h"

#include <map>

namespace qs {

/// Sends the requests of a plan to a real server, and never more than it may.
///
/// Qt sends a request without a body up to twice more if its connection closes. So there must be
/// room for three, and a request that went again counts as dropped. After the first such, requests
/// get an empty body, with which Qt does not resend them.
class RequestSender final : public QObject
{
    Q_OBJECT

public:
    static constexpr std::int64_t kNoBound = std::numeric_limits<std::int64_t>::max();

    explicit RequestSender(RequestPlan plan, std::int64_t maxRequests = kNoBound,
                           std::optional<Time> stallTimeout = {});

    /// How many more can be sent for certain.
    std::int64_t requestsLeft() const;
    /// Returns its serial, which counts from 0. A plan without a body of its own, but with a method
    /// that takes one, sends `zeroBytes`.
    std::size_t send(std::int64_t number, std::int64_t zeroBytes = 0);
    void abort(std::size_t serial);

    int capacity() const { return m_client.capacity(); }
    std::int64_t requestsSent() const { return m_client.requestsSent(); }

signals:
    void started();
    /// Each time that it leaves.
    void sent(std::size_t serial);
    void ended(std::size_t serial, const qs::HttpAnswer &answer);
    void aborted(std::size_t serial);

private:
    struct InFlight
    {
        std::int64_t number = 0;
        std::int64_t zeroBytes = 0;
        HttpExchange *exchange = nullptr;
        int sends = 0;
        int mostSends = 1;
        int tries = 0;
        QByteArray startOfBody = {};
    };

    void post(std::size_t serial);
    void finish(std::size_t serial, HttpAnswer answer);

    RequestPlan m_plan;
    QStringList m_secrets;
    HttpClient m_client;
    std::int64_t m_maxRequests;
    std::int64_t m_committed = 0; ///< What has left, and the most that still may.
    std::size_t m_serials = 0;
    bool m_hasSeenResend = false;
    std::map<std::size_t, InFlight> m_inFlight;
};

} // namespace qs

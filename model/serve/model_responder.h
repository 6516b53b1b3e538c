#pragma once

#include "http_connection.h"
#include "live_link.h"

namespace qs {

/// Allows all that a browser asks for.
HttpResponse responseToPreflight(const HttpRequest &request);
/// Sends what the server model has decided, which may be to drop the connection.
void sendReply(HttpConnection &connection, const Reply &reply, const HttpHeaders &headers = {});

/// Answers each request as the server model says, once its body has arrived.
class ModelResponder final : public QObject, public Responder
{
public:
    /// Says which attempt a request is. One that it does not know is dropped.
    using Identify = std::function<std::optional<Request>(const HttpRequest &)>;

    ModelResponder(LiveLink &link, Identify identify);

    void requestEnded(HttpConnection &connection) override;
    void clientLeft(HttpConnection &connection) override;

private:
    void answer(const Reply &reply);

    LiveLink &m_link;
    Identify m_identify;
    std::unordered_map<std::uint64_t, HttpConnection *> m_connections; ///< By attempt.
    std::unordered_map<const HttpConnection *, AttemptId> m_attempts;
};

} // namespace qs

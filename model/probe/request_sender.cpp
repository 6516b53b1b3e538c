#include "request_sender.h"

#include "failure_in_success.h"

namespace qs {

namespace {

constexpr int kMostSendsByQt = 3;
constexpr int kMaxTriesToSend = 3;

} // namespace

RequestSender::RequestSender(RequestPlan plan, std::int64_t maxRequests,
                             std::optional<Time> stallTimeout)
    : m_plan(std::move(plan)), m_secrets(secretsOf(m_plan.endpoint)),
      m_client(m_plan.sharedEndpoint(), {stallTimeout}), m_maxRequests(maxRequests)
{}

// HEAD can have no body.
std::int64_t RequestSender::requestsLeft() const
{
    return m_maxRequests - m_committed
           - (m_plan.endpoint.method == "HEAD" ? kMostSendsByQt - 1 : 0);
}

std::size_t RequestSender::send(std::int64_t number, std::int64_t zeroBytes)
{
    m_inFlight[m_serials] = {number, zeroBytes};
    emit started();
    post(m_serials);
    return m_serials++;
}

void RequestSender::post(std::size_t serial)
{
    InFlight &flight = m_inFlight.at(serial);
    OutgoingRequest request = m_plan.requestFor(flight.number);
    const bool mustGoOnce =
        m_hasSeenResend || requestsLeft() < kMostSendsByQt * (std::ssize(m_inFlight) + 1);
    if (request.body ? !m_plan.hasBody() : mustGoOnce && request.method != "HEAD")
        request.body = std::make_unique<Body>(request.body ? flight.zeroBytes : 0);
    if (flight.tries++ > 0)
        request.connection = OutgoingRequest::Connection::New;
    flight.mostSends = request.body ? 1 : kMostSendsByQt;
    m_committed += flight.mostSends;
    flight.exchange = &m_client.send(std::move(request));
    connect(flight.exchange, &HttpExchange::sent, this, [this, serial] {
        m_hasSeenResend = ++m_inFlight.at(serial).sends > 1 || m_hasSeenResend;
        emit sent(serial);
    });
    connect(flight.exchange, &HttpExchange::received, this,
            [this, serial](const QByteArray &piece) {
                QByteArray &body = m_inFlight.at(serial).startOfBody;
                body += piece.left(kMaxDisguisedErrorBytes + 1 - body.size());
            });
    connect(flight.exchange, &HttpExchange::ended, this,
            [this, serial](const HttpAnswer &answer) { finish(serial, answer); });
}

void RequestSender::finish(std::size_t serial, HttpAnswer answer)
{
    const InFlight flight = m_inFlight.at(serial);
    m_committed -= std::max(0, flight.mostSends - flight.sends);
    // A server may close an idle connection at any time.
    if (answer.lostReusedConnection && !answer.wasSent && flight.tries < kMaxTriesToSend) {
        post(serial);
        return;
    }
    m_inFlight.erase(serial);
    findFailureInSuccess(answer, flight.startOfBody, m_secrets);
    if (flight.sends > 1)
        answer = {Status::Dropped};
    emit ended(serial, answer);
}

void RequestSender::abort(std::size_t serial)
{
    if (const auto flight = m_inFlight.extract(serial)) {
        flight.mapped().exchange->abort();
        emit aborted(serial);
    }
}

} // namespace qs

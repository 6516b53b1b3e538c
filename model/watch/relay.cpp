#include "relay.h"

#include "explain.h"
#include "http_rules.h"

namespace qs {

Relay::Relay(HttpConnection &connection, Upstream &upstream, Receivers receivers)
    : m_connection(connection), m_upstream(upstream), m_receivers(std::move(receivers)),
      m_knowsLength(connection.request().length.has_value())
{
    if (const std::optional<qint64> length = connection.request().length; length != 0) {
        m_unsentBody = std::make_unique<RelayedBody>(length);
        m_body = m_unsentBody.get();
        connect(m_body, &RelayedBody::hasRoom, this, [this] { m_connection.setPaused(false); });
    }
    m_slowdown.setSingleShot(true);
    m_slowdown.setTimerType(Qt::PreciseTimer);
    m_slowdown.callOnTimeout(this, &Relay::passAnswerOn);
}

Relay::~Relay()
{
    if (m_exchange)
        m_exchange->abort();
}

void Relay::addToBody(QByteArrayView piece)
{
    if (!m_body)
        return;
    if (!m_body->append(piece)) {
        refuse(507, Tr::tr("a body in chunks, for lack of a temporary file: %1")
                        .arg(m_body->errorString()));
    } else if (m_body->isFull()) {
        m_connection.setPaused(true);
    }
}

void Relay::endBody()
{
    if (!std::exchange(m_knowsLength, true))
        sendIfReady();
}

void Relay::start()
{
    m_mayStart = true;
    sendIfReady();
}

void Relay::sendIfReady()
{
    if (!m_mayStart || !m_knowsLength)
        return;
    if (m_upstream.isFull()) {
        refuse(503, Tr::tr("more requests at once"));
        return;
    }
    m_sinceSent.start();
    m_exchange = &m_upstream.send(m_connection, std::move(m_unsentBody));
    connect(m_exchange, &HttpExchange::answerBegan, this, &Relay::noteHead);
    connect(m_exchange, &HttpExchange::received, this, [this](const QByteArray &piece) {
        m_arrived += piece;
        passAnswerOn();
    });
    connect(m_exchange, &HttpExchange::ended, this, &Relay::noteEnd);
}

void Relay::noteHead(const AnswerHead &head)
{
    m_head = head;
    // Chunks overrule a length. Qt has joined one that is given twice.
    if (const std::optional<QByteArray> length = valueOfHeader(head.headers, "Content-Length");
        length && !valueOfHeader(head.headers, "Transfer-Encoding")) {
        bool isNumber = false;
        const qint64 bytes = length->split(',').first().toLongLong(&isNumber);
        m_bytesToCome = isNumber && bytes >= 0 ? std::optional(bytes) : std::nullopt;
    }
    if (const double pace = m_receivers.pace(); pace < 1) {
        const double extraMs =
            static_cast<double>(m_sinceSent.nsecsElapsed()) / 1e6 * (1 / pace - 1);
        m_slowdown.start(qRound(std::min<double>(extraMs, std::numeric_limits<int>::max())));
        m_exchange->setPaused(true);
    }
    passAnswerOn();
}

void Relay::noteEnd(const HttpAnswer &answer)
{
    m_exchange = nullptr;
    m_end = answer;
    if (m_head.status != 0)
        passAnswerOn();
    else if (answer.status == Status::Unconfirmed)
        refuse(502, Tr::tr("an answer that begins with 102 or 103"));
    else
        fail(answer);
}

void Relay::fail(const HttpAnswer &answer)
{
    const auto failed = std::exchange(m_receivers.failed, {});
    if (answer.hasBegunSending && m_body
        && (answer.status == Status::NetworkFailed || !m_body->atEnd())) {
        failed(Status::Dropped,
               Tr::tr("The upstream closed a connection before it had the whole body. If it had "
                      "answered, such as with 413, that answer was not passed on."));
    } else if (answer.status == Status::Dropped || answer.lostReusedConnection) {
        failed(Status::Dropped, {});
    } else {
        failed(
            answer.status,
            Tr::tr("The upstream did not answer a request: %1.").arg(explainStatus(answer.status)));
    }
}

void Relay::passAnswerOn()
{
    if (m_head.status == 0 || m_slowdown.isActive())
        return;
    if (!std::exchange(m_hasSentHead, true)) {
        m_connection.sendHead({m_head.status, m_head.reason,
                               m_upstream.headersForClient(m_connection.request(), m_head.headers)},
                              m_bytesToCome);
    }
    if (m_bytesToCome) {
        m_arrived.truncate(*m_bytesToCome);
        *m_bytesToCome -= m_arrived.size();
    }
    m_connection.sendBody(std::exchange(m_arrived, {}));

    // With the last byte the client may send its next request, before Qt says that this has ended.
    if (m_bytesToCome == 0 || !m_connection.responseHasBody())
        finish(true);
    else if (m_end)
        finish(!m_end->isCutShort && !m_bytesToCome);
    else
        m_exchange->setPaused(m_connection.isCongested());
}

void Relay::finish(bool isWhole)
{
    // It is left to end by itself, so that its connection can be used again.
    if (HttpExchange *exchange = std::exchange(m_exchange, nullptr))
        exchange->setPaused(false);
    isWhole ? m_connection.endResponse() : m_connection.drop();
    const auto status = static_cast<Status>(m_head.status);
    const std::optional<QByteArray> wait = valueOfHeader(m_head.headers, "Retry-After");
    std::exchange(m_receivers.answered, {})(
        isWhole || isFailure(status) ? status : Status::Dropped,
        wait ? parseRetryAfter(*wait, QDateTime::currentDateTimeUtc()) : std::nullopt);
}

void Relay::refuse(int status, const QString &cause)
{
    std::exchange(m_receivers.refused, {})(cannotPassOn(status, cause));
}

std::optional<Status> Relay::statusSent() const
{
    return m_hasSentHead ? std::optional(static_cast<Status>(m_head.status)) : std::nullopt;
}

} // namespace qs

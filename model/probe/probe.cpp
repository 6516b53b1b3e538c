#include "probe.h"

#include "format.h"
#include "http_client.h"

#include <QEventLoop>
#include <QRegularExpression>

namespace qs {

namespace {

OutgoingRequest requestOf(const ProbeOrder &order, const QUrl &url)
{
    const QByteArray &method = order.endpoint.method;
    OutgoingRequest request{method, url};
    if (order.bodyBytes > 0 || method == "POST" || method == "PUT" || method == "PATCH")
        request.body = std::make_unique<Body>(order.bodyBytes);
    if (order.bodyBytes > 0 && method != "PUT")
        request.headers = {{"Content-Type", "application/octet-stream"}};
    return request;
}

/// Carries the requests of a `LoadRamp`, in real time.
class ProbeDriver final : public QObject
{
public:
    ProbeDriver(const ProbeOrder &order, const ProbeWatcher &watcher)
        : m_order(order), m_watcher(watcher), m_url(urlFor(order.endpoint, "probe")),
          // The probe gives up a request first. This only cuts one that Qt does not let go of.
          m_client(order.endpoint,
                   {.stallTimeout = order.bounds.requestTimeout() + std::chrono::seconds(1)}),
          m_ramp(order.bounds)
    {
        m_wake.setSingleShot(true);
        m_wake.setTimerType(Qt::PreciseTimer);
        connect(&m_wake, &QTimer::timeout, this, &ProbeDriver::advance);
        connect(&m_poll, &QTimer::timeout, this, &ProbeDriver::poll);
    }

    ProbeReport run()
    {
        m_clock.start();
        m_wake.start(0);
        QTimer::singleShot(0, this, &ProbeDriver::poll);
        m_poll.start(50);
        m_loop.exec();
        while (!m_exchanges.empty())
            abort(m_exchanges.begin()->first);
        m_traffic.requestsSent = m_client.requestsSent();
        return reportOnRamp(m_ramp, m_order, m_traffic);
    }

private:
    Time now() const { return Time(m_clock.nsecsElapsed() / 1000); }

    void poll()
    {
        if (m_watcher.progress && !m_watcher.progress(toMs(now()) / toMs(m_order.bounds.maxTime))) {
            m_ramp.interrupt(now());
            m_loop.quit();
        }
    }

    void advance()
    {
        const int limit = m_ramp.limit();
        for (const std::size_t request : m_ramp.advance(now()))
            abort(request);
        if (m_ramp.end() != RampEnd::None) {
            m_loop.quit();
            return;
        }
        if (m_ramp.limit() != limit && m_watcher.stepEnded)
            m_watcher.stepEnded(m_ramp);
        const Time before = now();
        while (const std::optional<std::size_t> request = m_ramp.take(now()))
            send(*request, false);
        const Time wait =
            std::clamp<Time>(m_ramp.nextWake(before) - now(), {}, std::chrono::milliseconds(100));
        m_wake.start(std::chrono::ceil<std::chrono::milliseconds>(wait));
    }

    void send(std::size_t number, bool isResend)
    {
        OutgoingRequest request = requestOf(m_order, m_url);
        if (isResend)
            request.connection = OutgoingRequest::Connection::New;
        HttpExchange &exchange = m_client.send(std::move(request));
        m_exchanges[number] = &exchange;
        connect(&exchange, &HttpExchange::sent, this, [this, isRepeat = false]() mutable {
            if (std::exchange(isRepeat, true))
                noteResend();
        });
        connect(&exchange, &HttpExchange::ended, this,
                [this, number](const HttpAnswer &answer) { receive(number, answer); });
    }

    void receive(std::size_t number, const HttpAnswer &answer)
    {
        m_exchanges.erase(number);
        if (m_ramp.end() != RampEnd::None)
            return;
        // A server may close an idle connection at any time, unaware of a request on its way.
        if (answer.lostReusedConnection && (!answer.wasSent || m_ramp.hasRequestsLeft())) {
            if (answer.wasSent)
                noteResend();
            send(number, true);
            return;
        }
        if (answer.version != HttpVersion::Unknown)
            m_traffic.version = answer.version;
        if (!answer.message.isEmpty())
            m_traffic.lastError = answer;
        m_ramp.receive(now(), number, answer.status, answer.retryAfter);
        advance();
    }

    void noteResend()
    {
        ++m_traffic.resent;
        m_ramp.spendRequest();
    }

    void abort(std::size_t number) { m_exchanges.extract(number).mapped()->abort(); }

    const ProbeOrder &m_order;
    const ProbeWatcher &m_watcher;
    QUrl m_url;
    HttpClient m_client;
    LoadRamp m_ramp;
    ProbeTraffic m_traffic;
    std::map<std::size_t, HttpExchange *> m_exchanges;
    QElapsedTimer m_clock;
    QEventLoop m_loop;
    QTimer m_wake;
    QTimer m_poll;
};

} // namespace

void checkProbeOrder(const ProbeOrder &order)
{
    static const QRegularExpression word(QStringLiteral(R"(\A[A-Z]{1,20}\z)"));
    if (order.endpoint.url.trimmed().isEmpty())
        throw InputError(Tr::tr("the URL is empty"));
    const QByteArray &method = order.endpoint.method;
    if (!QString::fromLatin1(method).contains(word) || method == "CONNECT")
        throw InputError(Tr::tr("the method must be one such as GET, HEAD, POST or PUT"));
    if (method == "HEAD" && order.bodyBytes > 0)
        throw InputError(Tr::tr("a HEAD request cannot have a body"));
    checkEndpoint(order.endpoint);
}

QString announceProbe(const ProbeOrder &order)
{
    const QString method = QString::fromLatin1(order.endpoint.method);
    const QString what = order.bodyBytes > 0
                             ? Tr::tr("%1 requests with a body of %2")
                                   .arg(method, formatBytes(static_cast<double>(order.bodyBytes)))
                             : Tr::tr("%1 requests").arg(method);
    return Tr::
        tr("The probe sends %1 to %2: from 1 up to %3 at once, at most %4 of them, for at most %5.")
            .arg(what, shownHost(order.endpoint), formatCount(order.bounds.maxLimit),
                 formatCount(order.bounds.maxRequests), formatTime(order.bounds.maxTime));
}

ProbeReport runProbe(const ProbeOrder &order, const ProbeWatcher &watcher)
{
    return ProbeDriver(order, watcher).run();
}

} // namespace qs

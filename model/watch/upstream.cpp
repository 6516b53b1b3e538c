#include "upstream.h"

#include "http_rules.h"

#include <QHostAddress>
#include <QRegularExpression>

namespace qs {
namespace {

/// The lower-case words of all headers with this name.
QByteArrayList wordsOfHeader(const HttpHeaders &headers, QByteArrayView name)
{
    QByteArrayList words;
    for (const auto &[given, value] : headers) {
        if (given.compare(name, Qt::CaseInsensitive) != 0)
            continue;
        for (const QByteArray &word : value.toLower().split(','))
            words << word.trimmed();
    }
    return words;
}

/// Without those that are about one connection (RFC 9110, section 7.6.1) or the body's framing.
HttpHeaders endToEndHeaders(HttpHeaders headers)
{
    static const QByteArrayList always{
        "connection", "keep-alive",        "proxy-connection",    "te",     "trailer",
        "upgrade",    "transfer-encoding", "proxy-authorization", "expect", "content-length"};
    const QByteArrayList named = wordsOfHeader(headers, "Connection");
    headers.removeIf([&](const auto &header) {
        const QByteArray name = header.first.toLower();
        return always.contains(name) || named.contains(name);
    });
    return headers;
}

/// What follows `base` in `address`, if that is `base` itself or lies below it.
std::optional<QByteArray> restAfter(const QByteArray &base, const QByteArray &address)
{
    const QByteArray rest = address.mid(base.size());
    const bool isBelow = address.left(base.size()).compare(base, Qt::CaseInsensitive) == 0
                         && (rest.isEmpty() || QByteArray("/?#").contains(rest.front()));
    return isBelow ? std::optional(rest) : std::nullopt;
}

/// Qt has joined them with commas, and some clients read only one from a line. A challenge begins
/// with a word that no `=` follows.
QByteArrayList challengesIn(const QByteArray &joined)
{
    static const QRegularExpression between(
        QStringLiteral(R"re("(?:[^"\\]|\\.)*"(*SKIP)(*FAIL)|,\s*(?=[\w-]++(?!\s*=)))re"));
    QByteArrayList challenges;
    for (const QString &challenge : QString::fromLatin1(joined).split(between))
        challenges << challenge.toLatin1();
    return challenges;
}

QByteArray originCalledBy(const HttpRequest &request)
{
    return "http://" + request.header("Host").value_or(QByteArray());
}

/// AWS's Signature Version 4 covers the Host header.
bool signsItsHost(const HttpRequest &request)
{
    return request.header("Authorization").value_or(QByteArray()).startsWith("AWS4-")
           || request.target.contains("X-Amz-Signature=");
}

/// The client has chosen a virtual host; or a web page has pointed its own name at this machine,
/// which the upstream must be able to see in order to refuse it.
bool namesPublicHost(const HttpRequest &request)
{
    static const QRegularExpression notPublic(
        QStringLiteral(R"(\A[^.]*\z|\.(localhost|local|internal|test)\z)"));
    const QString host = QUrl::fromEncoded(originCalledBy(request)).host();
    return QHostAddress(host).isNull() && !host.contains(notPublic);
}

// On meeting one % that begins no escape, QUrl would encode all the others too.
QByteArray withoutStrayPercentSigns(const QByteArray &target)
{
    static const QRegularExpression stray(QStringLiteral("%(?![0-9A-Fa-f]{2})"));
    return QString::fromLatin1(target).replace(stray, QStringLiteral("%25")).toLatin1();
}

Endpoint overHttp1(Endpoint endpoint)
{
    // In HTTP/2, Qt takes in an answer as fast as it comes, however slowly it is read.
    endpoint.allowsHttp2 = false;
    return endpoint;
}

} // namespace

void checkUpstream(const Endpoint &endpoint, quint16 ourPort)
{
    if (!endpoint.url.contains(u"://"))
        throw InputError(Tr::tr("the URL must begin with http:// or https://"));
    checkEndpoint(endpoint);
    const QUrl url = urlFor(endpoint, {});
    if (!url.userInfo().isEmpty() || url.hasQuery()) {
        throw InputError(Tr::tr("the URL can have a path, but no query and no password. Your "
                                "program's own are passed on."));
    }
    if ((isLoopback(url) || url.host() == u"0.0.0.0") && portOf(url) == ourPort) {
        throw InputError(Tr::tr("Queuescope would listen on port %1 too. Choose another port for "
                                "it, and send your program there.")
                             .arg(ourPort));
    }
}

HttpResponse cannotPassOn(int status, const QString &what)
{
    return {status, Tr::tr("Queuescope cannot pass on %1.\n").arg(what).toUtf8()};
}

std::optional<HttpResponse> refusalToPassOn(const HttpRequest &request)
{
    // An offer of HTTP/2 may be ignored, and some clients make it with every request.
    QByteArrayList upgrades = wordsOfHeader(request.headers, "Upgrade");
    upgrades.removeAll("h2c");
    QByteArrayList codings = wordsOfHeader(request.headers, "Transfer-Encoding");
    codings.removeAll("chunked");
    if (request.method == "CONNECT")
        return cannotPassOn(501,
                            Tr::tr("CONNECT. Use its address as the server's, not as a proxy's"));
    if (!request.target.startsWith('/')) {
        return cannotPassOn(400, Tr::tr("a request whose target is no path. Use its address as the "
                                        "server's, not as a proxy's"));
    }
    if (!upgrades.isEmpty()) {
        return cannotPassOn(501, upgrades.contains("websocket")
                                     ? Tr::tr("an upgrade to WebSocket")
                                     : Tr::tr("an upgrade to another protocol"));
    }
    if (!codings.isEmpty())
        return cannotPassOn(501, Tr::tr("a Transfer-Encoding other than chunked"));
    // Qt would tidy the path, and so ask about another resource.
    static const QRegularExpression untidy(QStringLiteral(R"(\A//|/(\.|%2[eE]){1,2}(/|\z))"));
    if (request.method == "HEAD" && QString::fromLatin1(request.path()).contains(untidy))
        return cannotPassOn(501,
                            Tr::tr("HEAD for a path that has . or .. in it, or begins with //"));
    if (request.header("Trailer"))
        return cannotPassOn(501, Tr::tr("a request with trailers"));
    return std::nullopt;
}

Upstream::Upstream(const Endpoint &endpoint)
    : m_client(overHttp1(endpoint), {.descriptorsPerRequest = 4})
{
    QUrl url = urlFor(endpoint, {}).adjusted(QUrl::StripTrailingSlash);
    if (url.port() == portOf(url.adjusted(QUrl::RemovePort)))
        url.setPort(-1);
    m_origin = url.toEncoded(QUrl::RemovePath);
    if (url.path() != u"/")
        m_path = url.path(QUrl::FullyEncoded).toLatin1();
}

HttpExchange &Upstream::send(const HttpConnection &client, std::unique_ptr<Body> body)
{
    const HttpRequest &request = client.request();
    const QByteArray target = m_path + request.target;
    OutgoingRequest outgoing{request.method,
                             QUrl::fromEncoded(m_origin + withoutStrayPercentSigns(target)),
                             headersForServer(request)};
    // A request is lost if the server closes an idle connection just then. We take that risk no
    // further than the client has, and not near the second that servers wait at the least.
    using namespace std::chrono_literals;
    outgoing.maxIdleTime = std::min<Time>(client.idleTime() + 50ms, 900ms);
    if (request.method != "HEAD") {
        outgoing.exactTarget = target;
        // Qt would send a request without a body again, if the server closed without answering.
        outgoing.body = body ? std::move(body) : std::make_unique<Body>(0);
    }
    return m_client.send(std::move(outgoing));
}

// The server is told its own address wherever the client has given ours.
HttpHeaders Upstream::headersForServer(const HttpRequest &request) const
{
    HttpHeaders headers = endToEndHeaders(request.headers);
    // Qt would make up values for these.
    headers.removeIf([](const auto &header) {
        return header.second.isEmpty() && header.first.toLower().startsWith("accept-");
    });
    if (!valueOfHeader(headers, "Accept-Language"))
        headers.emplace_back("Accept-Language", "*");
    if (signsItsHost(request) || namesPublicHost(request))
        return headers;

    headers.removeIf([](const auto &header) { return header.first.toLower() == "host"; });
    const QByteArray ours = originCalledBy(request);
    for (auto &[name, value] : headers) {
        const QByteArray lower = name.toLower();
        if (lower == "origin" && value == ours) {
            value = m_origin;
        } else if (lower == "referer" || lower == "destination") {
            if (const std::optional<QByteArray> rest = restAfter(ours, value))
                value = m_origin + m_path + *rest;
            else if (value.startsWith('/'))
                value.prepend(m_path);
        }
    }
    return headers;
}

// The client is told our address wherever the server has given its own, or it would go past us.
HttpHeaders Upstream::headersForClient(const HttpRequest &request, const HttpHeaders &headers) const
{
    const QByteArray ours = originCalledBy(request);
    HttpHeaders result;
    for (const auto &[name, value] : endToEndHeaders(headers)) {
        const QByteArray lower = name.toLower();
        if (lower == "location" || lower == "content-location") {
            result.emplace_back(name, addressForClient(value, ours));
        } else if (lower == "link") {
            QByteArrayList links = value.split('<');
            for (QByteArray &link : links) {
                if (const qsizetype end = link.indexOf('>'); end > 0)
                    link = addressForClient(link.left(end), ours) + link.mid(end);
            }
            result.emplace_back(name, links.join('<'));
        } else {
            for (const QByteArray &line :
                 lower == "www-authenticate" ? challengesIn(value) : value.split('\n'))
                result.emplace_back(name, line);
        }
    }
    // It keeps a client from using a connection that the server is about to close.
    static const QRegularExpression underAMinute(QStringLiteral(R"(\btimeout=[1-5]?\d\b)"));
    const QString keepAlive =
        QString::fromLatin1(valueOfHeader(headers, "Keep-Alive").value_or(""));
    if (const auto timeout = underAMinute.match(keepAlive); timeout.hasMatch())
        result.emplace_back("Keep-Alive", timeout.captured().toLatin1());
    return result;
}

QByteArray Upstream::addressForClient(const QByteArray &address, const QByteArray &ourOrigin) const
{
    if (const std::optional<QByteArray> rest = restAfter(m_origin + m_path, address))
        return ourOrigin + *rest;
    if (m_path.isEmpty() || !address.startsWith('/') || address.startsWith("//"))
        return address;
    const std::optional<QByteArray> rest = restAfter(m_path, address);
    return rest ? ourOrigin + *rest : m_origin + address;
}

} // namespace qs

#include "request_plan.h"

#include "files.h"
#include "format.h"

#include <QRegularExpression>

namespace qs {

namespace {

constexpr auto kNumberMark = "{n}";

bool opensJson(const QByteArray &body)
{
    const QByteArray start = body.left(100).trimmed();
    return start.startsWith('{') || start.startsWith('[');
}

bool hasNumberInValue(const std::pair<QByteArray, QByteArray> &header)
{
    return header.second.contains(kNumberMark);
}

} // namespace

bool RequestPlan::changesData() const
{
    return !QByteArrayList{"GET", "HEAD", "OPTIONS", "TRACE", "QUERY"}.contains(endpoint.method);
}

bool RequestPlan::varies() const
{
    return bodies.size() > 1 || bodies.value(0).contains(kNumberMark)
           || endpoint.url.contains(QLatin1String(kNumberMark))
           || std::ranges::any_of(endpoint.headers, hasNumberInValue);
}

std::int64_t RequestPlan::meanBodyBytes() const
{
    std::int64_t sum = 0;
    for (const QByteArray &body : bodies)
        sum += body.size();
    return bodies.isEmpty() ? zeroBytes : sum / bodies.size();
}

Endpoint RequestPlan::sharedEndpoint() const
{
    Endpoint shared = endpoint;
    shared.headers.removeIf(hasNumberInValue);
    return shared;
}

OutgoingRequest RequestPlan::requestFor(std::int64_t number) const
{
    const auto numbered = [digits = QByteArray::number(number)](QByteArray text) {
        return text.replace(kNumberMark, digits);
    };
    const QByteArray &method = endpoint.method;
    OutgoingRequest request{method,
                            urlFor({QString::fromUtf8(numbered(endpoint.url.toUtf8()))}, "probe")};
    if (!bodies.isEmpty()) {
        const QByteArray &body = bodies[(number - 1) % bodies.size()];
        request.body = std::make_unique<BodyOfBytes>(numbered(body));
        request.headers = {{"Content-Type", opensJson(body) ? "application/json"
                                                            : "application/x-www-form-urlencoded"}};
    } else if (zeroBytes > 0 || method == "POST" || method == "PUT" || method == "PATCH") {
        request.body = std::make_unique<Body>(zeroBytes);
        if (zeroBytes > 0 && method != "PUT")
            request.headers = {{"Content-Type", "application/octet-stream"}};
    }
    for (const auto &header : endpoint.headers) {
        if (hasNumberInValue(header))
            request.headers.emplace_back(header.first, numbered(header.second));
    }
    return request;
}

void checkRequestPlan(const RequestPlan &plan)
{
    static const QRegularExpression word(QStringLiteral(R"(\A[A-Z]{1,20}\z)"));
    if (plan.endpoint.url.trimmed().isEmpty())
        throw InputError(Tr::tr("the URL is empty"));
    const QByteArray &method = plan.endpoint.method;
    if (!QString::fromLatin1(method).contains(word) || method == "CONNECT")
        throw InputError(Tr::tr("the method must be one such as GET, HEAD, POST or PUT"));
    if (method == "HEAD" && plan.hasBody())
        throw InputError(Tr::tr("a HEAD request cannot have a body"));
    static const QRegularExpression variable(QStringLiteral(R"(\{\{[\w.$-]{1,40}\}\})"));
    QString text = plan.endpoint.url;
    for (const auto &[name, value] : plan.endpoint.headers)
        text += QString::fromUtf8(value);
    if (const auto match = variable.match(text); match.hasMatch())
        throw InputError(
            Tr::tr("the request has %1, which is not filled in; put its value in its place")
                .arg(match.captured()));
    checkEndpoint(plan.endpoint);
}

QString describeRequests(const RequestPlan &plan)
{
    const QString method = QString::fromLatin1(plan.endpoint.method);
    if (plan.bodies.size() > 1)
        return Tr::tr("%1 requests with %2 bodies in turn")
            .arg(method, formatCount(plan.bodies.size()));
    return plan.hasBody() ? Tr::tr("%1 requests with a body of %2")
                                .arg(method, formatBytes(static_cast<double>(plan.meanBodyBytes())))
                          : Tr::tr("%1 requests").arg(method);
}

QByteArray bodyFrom(const QString &text)
{
    if (!text.startsWith(u'@'))
        return text.toUtf8();
    return within(text.mid(1), [&] {
        QFile file;
        openForReading(file, text.mid(1));
        QByteArray body;
        for (QByteArray piece; !(piece = file.read(1 << 20)).isEmpty();) {
            if (body.append(piece).size() > kMaxDataBytes)
                throw InputError(
                    Tr::tr("is larger than the limit of %1 MiB").arg(kMaxDataBytes >> 20));
        }
        return body;
    });
}

QByteArrayList bodiesInLinesOf(const QString &path)
{
    return within(path, [&] {
        QFile file;
        openForReading(file, path);
        QByteArray text = QByteArray::fromStdString(readText(file, kMaxDataBytes));
        QByteArrayList bodies;
        qsizetype number = 0;
        for (const QByteArray &line : text.replace("\r\n", "\n").replace('\r', '\n').split('\n')) {
            ++number;
            const QByteArray body = line.trimmed();
            if (bodies.isEmpty() && opensJson(body) && !body.endsWith('}') && !body.endsWith(']')) {
                throw InputError(
                    Tr::tr("line %1 is only part of a JSON document. Put each record on one "
                           "line; for a list, \"jq -c '.[]'\" does that")
                        .arg(number));
            }
            if (!body.isEmpty())
                bodies << body;
        }
        if (bodies.isEmpty())
            throw InputError(Tr::tr("has no lines to send"));
        return bodies;
    });
}

} // namespace qs

#include "har_entry.h"

#include "bounds.h"
#include "cell_text.h"

#include <QRegularExpression>

#include <set>

namespace qs {

bool HarEntry::needs(const std::string &name)
{
    static const std::set<std::string> names{"startedDateTime",
                                             "time",
                                             "_fromCache",
                                             "_fetchType",
                                             "_resourceType",
                                             "request.method",
                                             "request.url",
                                             "request.httpVersion",
                                             "request.bodySize",
                                             "response.status",
                                             "response.httpVersion",
                                             "response.bodySize",
                                             "response._error",
                                             "response._fetchType",
                                             "response._transferSize",
                                             "response._fetchedViaServiceWorker",
                                             "response._serviceWorkerResponseSource",
                                             "timings.blocked",
                                             "timings.dns",
                                             "timings.connect",
                                             "timings.send",
                                             "timings.wait",
                                             "timings.receive"};
    return names.contains(name);
}

void HarEntry::addRequestHeader(const std::string &name, const std::string &value)
{
    if (qstricmp(name.c_str(), "content-length") == 0)
        m_contentLength = QByteArray::fromStdString(value).toDouble();
    else if (qstricmp(name.c_str(), "access-control-request-method") == 0)
        m_hasPreflightHeader = true;
}

QString HarEntry::textOf(const char *name) const
{
    const auto found = m_values.find(name);
    return found != m_values.end() && found->second.is_string()
               ? QString::fromStdString(found->second.get<std::string>())
               : QString();
}

double HarEntry::amountOf(const char *name) const
{
    const auto found = m_values.find(name);
    const bool isNumber = found != m_values.end() && found->second.is_number();
    const double amount = isNumber ? found->second.get<double>() : textOf(name).toDouble();
    return amount > 0 ? std::min(amount, kMaxMs) : 0;
}

bool HarEntry::isTrue(const char *name) const
{
    const auto found = m_values.find(name);
    return found != m_values.end() && found->second == true;
}

Time HarEntry::start() const
{
    const std::optional<Time> moment = readIsoDateTime(textOf("startedDateTime"));
    if (!moment)
        throw InputError(
            Tr::tr("startedDateTime must be a date and a time, such as 2024-03-01T12:00:00.000Z"));
    return *moment;
}

int HarEntry::status() const
{
    return static_cast<int>(std::min(amountOf("response.status"), 999.0));
}

// Browsers give no size for a body that they did not keep, such as a file's.
double HarEntry::bodyBytes() const
{
    const double kept = amountOf("request.bodySize");
    return m_contentLength > kept ? std::min(m_contentLength, kMaxBodyBytes) : kept;
}

std::optional<bool> HarEntry::isHttp1() const
{
    static const QRegularExpression version(
        QStringLiteral(R"(^\s*(?:(?:http/|h)?([0-3])|spdy|quic))"),
        QRegularExpression::CaseInsensitiveOption);
    for (const char *name : {"response.httpVersion", "request.httpVersion"}) {
        if (const auto match = version.match(textOf(name)); match.hasMatch())
            return match.captured(1) == u"1";
    }
    return std::nullopt;
}

// Chrome knows no phases of a request that got no answer, and books all of its time as blocked.
bool HarEntry::isAllBlocked() const
{
    return status() == 0 && amountOf("timings.blocked") > 0
           && amountOf("timings.blocked") >= amountOf("time") - 0.01
           && amountOf("timings.wait") == 0;
}

bool HarEntry::isAborted() const
{
    return isAllBlocked() || (status() == 0 && !textOf("response._error").isEmpty());
}

double HarEntry::blockedMs() const
{
    return isAllBlocked() ? 0 : amountOf("timings.blocked");
}

// `time` is preferred to the sum of the phases, since tools disagree on where `ssl` counts.
double HarEntry::serviceMs() const
{
    if (isAllBlocked())
        return amountOf("timings.blocked");
    if (amountOf("time") > 0)
        return std::max(0.0, amountOf("time") - blockedMs());
    double sum = 0;
    for (const char *phase :
         {"timings.dns", "timings.connect", "timings.send", "timings.wait", "timings.receive"})
        sum += amountOf(phase);
    return std::min(sum, kMaxMs);
}

double HarEntry::sendingMs() const
{
    return std::min(amountOf("timings.send"), serviceMs());
}

bool HarEntry::isFromCache() const
{
    if (!textOf("_fromCache").isEmpty() || isTrue("_fromCache")
        || (textOf("_fetchType") + textOf("response._fetchType"))
               .contains(QLatin1String("cache"), Qt::CaseInsensitive))
        return true;
    // Some hits show only as an answer for which not a byte crossed the network.
    const auto transferred = m_values.find("response._transferSize");
    return transferred != m_values.end() && transferred->second == 0 && !isFromWorker()
           && amountOf("response.bodySize") == 0 && textOf("response._error").isEmpty()
           && textOf("request.method") == u"GET" && status() >= 200 && status() < 400
           && status() != 304;
}

bool HarEntry::isPreflight() const
{
    return textOf("_resourceType") == u"preflight"
           || (textOf("request.method") == u"OPTIONS" && m_hasPreflightHeader);
}

} // namespace qs

#include "probe_log.h"

namespace qs {

namespace {

/// `Age: 3`, `X-Cache: HIT`, `CF-Cache-Status: HIT`, `Cache-Status: cdn; hit`.
bool tellsOfCacheHit(const std::pair<QByteArray, QByteArray> &header)
{
    const QByteArray name = header.first.toLower();
    return name == "age" ? header.second.toInt() > 0
                         : name.contains("cache") && header.second.toLower().contains("hit");
}

} // namespace

void ProbeLog::noteEnd(Time now, std::size_t request, const HttpAnswer &answer)
{
    SentRequest &sent = requests[request];
    sent.end = now;
    sent.status = answer.status;
    sent.openedConnection = answer.openedConnection;
    sent.cameFromCache = std::ranges::any_of(answer.headers, tellsOfCacheHit);
    sent.retryAfter = sent.hasFailed() ? answer.retryAfter : std::nullopt;
    quotas.note(static_cast<std::int64_t>(request), sent.start, now,
                readQuotas(answer.headers, QDateTime::currentDateTimeUtc()));
    m_rejectedInARow = rejectsItsContent(sent.status) ? m_rejectedInARow + 1
                       : isSuccess(sent.status)       ? 0
                                                      : m_rejectedInARow;
    hidesFailures = hidesFailures || answer.sentAs;
    if (answer.version != HttpVersion::Unknown)
        version = answer.version;
    if (!answer.message.isEmpty())
        lastError = answer;
}

std::optional<Time> ProbeLog::retryAfter() const
{
    return requests.empty() ? std::nullopt
                            : std::ranges::max(requests, {}, &SentRequest::retryAfter).retryAfter;
}

} // namespace qs

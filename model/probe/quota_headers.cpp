#include "quota_headers.h"

#include "bounds.h"
#include "http_rules.h"

#include <QRegularExpression>

#include <map>

namespace qs {

namespace {

using namespace std::chrono_literals;
using ReadingsByName = std::map<QString, QuotaReading>;

std::optional<int> leadingCount(const QString &text)
{
    static const QRegularExpression digits(QStringLiteral(R"(\A\s*(\d{1,9})(?!\d))"));
    const QRegularExpressionMatch match = digits.match(text);
    return match.hasMatch() ? std::optional(match.captured(1).toInt()) : std::nullopt;
}

/// The server's clock is used only if it is plainly another, since `Date` has whole seconds.
QDateTime timeAtServer(const HttpHeaders &headers, const QDateTime &now)
{
    const QDateTime longAgo = now.addYears(-1);
    const std::optional<Time> since =
        parseRetryAfter(valueOfHeader(headers, "Date").value_or(""), longAgo);
    const QDateTime stated = longAgo.addMSecs(std::llround(toMs(since.value_or(Time()))) + 500);
    return since > Time() && std::abs(stated.msecsTo(now)) > 2000 ? stated : now;
}

/// Seconds from now, a Unix time in seconds or milliseconds, or a date.
void readReset(QuotaReading &reading, const QString &text, const QDateTime &now)
{
    bool isNumber = false;
    const double number = text.toDouble(&isNumber);
    const QDateTime date = QDateTime::fromString(text, Qt::ISODateWithMs);
    const auto wait = [](double ms) {
        return fromMs(std::isnan(ms) ? 0 : std::clamp(ms, 0.0, kMaxMs));
    };
    reading.resetIsAMoment = !isNumber || number > 1e9;
    if (!reading.resetIsAMoment)
        reading.resetIn = wait(number * 1e3);
    else if (isNumber)
        reading.resetIn = wait((number > 1e12 ? number : number * 1e3)
                               - static_cast<double>(now.toMSecsSinceEpoch()));
    else if (date.isValid())
        reading.resetIn = wait(static_cast<double>(now.msecsTo(date)));
    else
        reading.resetIn = parseRetryAfter(text.toLatin1(), now);
}

/// `100;w=60`, `"day";q=100;w=86400`, `"day";r=5;t=30` or `limit=100, remaining=5, reset=30`.
void readItems(ReadingsByName &readings, const QString &value, const QDateTime &now)
{
    for (const QString &item : value.split(u',')) {
        const QString first = item.section(u';', 0, 0).trimmed();
        if (item.contains(QLatin1String("qu=")) && !item.contains(QLatin1String("qu=\"requests")))
            continue;
        QuotaReading &reading = readings[first.contains(u'=') ? QString() : first];
        reading.limit = leadingCount(first).value_or(reading.limit);
        for (const QString &parameter : item.split(u';')) {
            const QString key = parameter.section(u'=', 0, 0).trimmed();
            const QString given = parameter.section(u'=', 1);
            if (key == u"q" || key == u"limit")
                reading.limit = leadingCount(given).value_or(0);
            else if (key == u"r" || key == u"remaining")
                reading.remaining = leadingCount(given);
            else if (key == u"t" || key == u"reset")
                readReset(reading, given, now);
            else if (const auto seconds = leadingCount(given);
                     seconds > 0 && (key == u"w" || key == u"window"))
                reading.window = std::chrono::seconds(seconds.value_or(0));
        }
    }
}

/// Headers that differ in their names may speak of one quota.
std::vector<QuotaReading> mergedByLimit(const ReadingsByName &readings)
{
    std::vector<QuotaReading> merged;
    for (const auto &[name, reading] : readings) {
        const auto same = std::ranges::find(merged, reading.limit, &QuotaReading::limit);
        if (same == merged.end()) {
            if (reading.limit > 0)
                merged.push_back(reading);
            continue;
        }
        same->window = std::max(same->window, reading.window);
        same->remaining = same->remaining ? same->remaining : reading.remaining;
        if (reading.resetIn && (!same->resetIn || !reading.resetIsAMoment)) {
            same->resetIn = reading.resetIn;
            same->resetIsAMoment = reading.resetIsAMoment;
        }
    }
    return merged;
}

} // namespace

std::vector<QuotaReading> readQuotas(const HttpHeaders &headers, const QDateTime &now)
{
    static const QRegularExpression single(QStringLiteral(
        R"(\A(.*)rate-?limit-(requests-)?(limit|remaining|reset(?:-after)?)(?:-(requests|second|minute|hour|day))?\z)"));
    // The APIs that count requests apart from tokens do so by the minute.
    static const QHash<QString, Time> spans{{QStringLiteral("requests"), 1min},
                                            {QStringLiteral("second"), 1s},
                                            {QStringLiteral("minute"), 1min},
                                            {QStringLiteral("hour"), 1h},
                                            {QStringLiteral("day"), 24h}};
    ReadingsByName readings;
    for (const auto &[rawName, rawValue] : headers) {
        const QString name = QString::fromLatin1(rawName).toLower();
        if (!name.contains(QLatin1String("limit")))
            continue;
        const QString value = QString::fromLatin1(rawValue).trimmed();
        const QDateTime there = timeAtServer(headers, now);
        const QRegularExpressionMatch match = single.match(name);
        if (name == u"ratelimit" || name.endsWith(QLatin1String("ratelimit-policy"))
            || match.captured(3) == u"limit")
            readItems(readings, value, there);
        if (!match.hasMatch())
            continue;
        const QString span = match.hasCaptured(2) ? QStringLiteral("requests") : match.captured(4);
        QuotaReading &reading = readings[match.captured(1) + u':' + span];
        if (spans.contains(span))
            reading.window = spans.value(span);
        if (match.captured(3) == u"limit")
            reading.limit = leadingCount(value).value_or(0);
        else if (match.captured(3) == u"remaining")
            reading.remaining = leadingCount(value);
        else if (!reading.resetIn || reading.resetIsAMoment)
            readReset(reading, value, there);
    }
    return mergedByLimit(readings);
}

} // namespace qs

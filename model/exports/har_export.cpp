#include "har_export.h"

#include "files.h"
#include "json.h"

#include <QDateTime>
#include <QTimeZone>
#include <QUrl>

#include <numeric>

namespace qs {
namespace {

/// All that HAR requires of an entry, with what is the same for every attempt filled in.
constexpr std::string_view kBlankHarEntry = R"({
    "pageref": "run", "startedDateTime": "", "time": 0,
    "request": {"method": "POST", "url": "", "httpVersion": "HTTP/1.1", "cookies": [], "headers": [],
                "queryString": [], "headersSize": -1, "bodySize": 0},
    "response": {"status": 0, "statusText": "", "httpVersion": "HTTP/1.1", "cookies": [],
                 "headers": [], "content": {"size": 0, "mimeType": "text/plain"},
                 "redirectURL": "", "headersSize": -1, "bodySize": -1},
    "cache": {},
    "timings": {"blocked": 0, "dns": -1, "connect": -1, "ssl": -1, "send": 0, "wait": 0,
                "receive": 0}
})";

// A run has no date, and the same run should give the same file.
std::string harDate(Time moment)
{
    static const QDateTime zero = QDate(2000, 1, 1).startOfDay(QTimeZone::utc()).toUTC();
    return zero.addMSecs(moment.count() / 1000).toString(Qt::ISODateWithMs).toStdString();
}

// A scenario's host is any text, which need not fit into a URL.
std::string harOrigin(const std::string &host)
{
    QUrl url(QStringLiteral("http://"));
    url.setAuthority(QString::fromStdString(host), QUrl::StrictMode);
    const bool fits = url.isValid() && !url.host().isEmpty() && url.userInfo().isEmpty();
    return fits ? url.toEncoded().toStdString() : "http://server.invalid";
}

// Each job has a URL of its own, by which its retries are known.
std::string harTarget(const Ledger &ledger, const Roster &roster, JobId job)
{
    const std::string id = std::to_string(number(job));
    if (!ledger.isOfWatch())
        return '/' + id;
    const std::string &name = roster.groupOf(job).name;
    QUrl url;
    url.setPath(QString::fromStdString(name.starts_with('/') ? name : '/' + name),
                QUrl::TolerantMode);
    return url.path(QUrl::FullyEncoded).toStdString() + "?job=" + id;
}

void setHarTimings(Json &entry, const AttemptRow &row, Time endOfRun)
{
    const Time known = row.end != kNever ? row.end : std::max(row.start, endOfRun);
    const Time sent = std::min(row.sent, known);
    entry["startedDateTime"] = harDate(row.ready);
    entry["time"] = jsonMs(known - row.ready);
    Json &timings = entry["timings"];
    timings["blocked"] = jsonMs(row.start - row.ready);
    timings["send"] = jsonMs(sent - row.start);
    timings["wait"] = jsonMs(known - sent);
}

// As browsers do it: status 0 and `_error` where no reply came.
void setHarResponse(Json &response, const AttemptRow &row)
{
    response["status"] = isHttp(row.status) ? code(row.status) : 0;
    if (isHttp(row.status))
        response.erase("_error");
    else
        response["_error"] = row.end == kNever ? "unfinished" : name(row.status);
}

} // namespace

void writeHar(QIODevice &device, const Ledger &ledger, const Roster &roster, Time end)
{
    const std::vector<AttemptRow> &attempts = ledger.attempts();
    std::vector<std::uint32_t> order(attempts.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::uint32_t index) { return attempts[index].ready; });

    const Json creator{{"name", "Queuescope"},
                       {"version", QCoreApplication::applicationVersion().toStdString()}};
    // Viewers draw entries under their page, and some draw none without one.
    const Json page{{"startedDateTime", harDate(Time())},
                    {"id", "run"},
                    {"title", "Queuescope run"},
                    {"pageTimings", {{"onContentLoad", -1}, {"onLoad", -1}}}};
    put(device, R"({"log":{"version":"1.2","creator":)" + dumpJson(creator) + R"(,"pages":[)"
                    + dumpJson(page) + R"(],"entries":[)");

    Json entry = parseJson(kBlankHarEntry);
    std::map<std::string_view, std::string> origins;
    const char *separator = "\n";
    for (const std::uint32_t index : order) {
        const AttemptRow &row = attempts[index];
        const std::string &host = roster.groupOf(row.id.job).host;
        std::string &origin = origins[host];
        if (origin.empty())
            origin = harOrigin(host);

        Json &request = entry["request"];
        const PartNumber part = ledger.partOf(index);
        request["url"] = origin + harTarget(ledger, roster, row.id.job)
                         + (part > 0 ? "?part=" + std::to_string(part) : std::string());
        if (ledger.isOfWatch())
            request["method"] = ledger.methodOf(row.id.job);
        request["bodySize"] = row.bytesSent;
        setHarResponse(entry["response"], row);
        setHarTimings(entry, row, end);
        entry["comment"] = roster.label(row.id.job);
        entry["_job"] = number(row.id.job);
        entry["_attempt"] = row.id.attempt;
        if (ledger.hasParts())
            entry["_part"] = part > 0 ? Json(part) : Json();
        if (ledger.hasUpstream())
            entry["_injected"] = row.isInjected;
        put(device, std::exchange(separator, ",\n") + dumpJson(entry));
    }
    put(device, "\n]}}\n");
}

} // namespace qs

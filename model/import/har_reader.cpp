#include "capture.h"
#include "format.h"
#include "har_entry.h"

#include <QRegularExpression>

#include <istream>

namespace qs {
namespace {

/// Keeps a few values of one entry at a time, so headers and bodies are never stored.
class HarReader final : public nlohmann::json_sax<Json>
{
public:
    bool null() override { return true; }
    bool boolean(bool value) override { return keep(value); }
    bool number_integer(number_integer_t value) override { return keep(value); }
    bool number_unsigned(number_unsigned_t value) override { return keep(value); }
    bool number_float(number_float_t value, const string_t & /*text*/) override
    {
        return keep(value);
    }
    bool string(string_t &value) override { return keep(value); }
    bool binary(binary_t & /*value*/) override { return false; }
    bool start_object(std::size_t /*size*/) override { return descend(); }
    bool start_array(std::size_t /*size*/) override
    {
        m_sawEntries = m_sawEntries || (m_path.size() == 2 && inEntries());
        return descend();
    }
    bool end_array() override
    {
        m_path.pop_back();
        return true;
    }

    bool key(string_t &name) override
    {
        m_path.back() = name;
        return true;
    }

    bool end_object() override
    {
        if (m_path.size() == kEntryDepth && inEntries()) {
            within(Tr::tr("log.entries.%1").arg(m_entries++), [this] { takeEntry(); });
            m_entry = {};
        } else if (inRequestHeader()) {
            m_entry.addRequestHeader(std::exchange(m_headerName, {}),
                                     std::exchange(m_headerValue, {}));
        }
        m_path.pop_back();
        return true;
    }

    bool parse_error(std::size_t /*offset*/, const std::string & /*token*/,
                     const Json::exception &error) override
    {
        // The library's message quotes the text nearby, which may be a cookie.
        static const QRegularExpression place(QStringLiteral(R"(line \d+, column \d+)"));
        throw InputError(place.match(QString::fromUtf8(error.what()).left(200)).captured(),
                         Tr::tr("this is not valid JSON; the file may be cut short"));
    }

    Capture finish()
    {
        if (!m_sawEntries)
            throw InputError(Tr::tr(
                "is JSON, but not a HAR file: it has no list log.entries. Other JSON must have one "
                "request on each line, as an access log or \"k6 --out json=FILE\" has"));
        takeWorkerAnswers();
        if (m_capture.size() > 0) {
            m_capture.note(Tr::tr(
                "Service times exclude the time that requests were blocked in the browser."));
            chooseConnections();
        }
        if (m_aborted > 0) {
            m_capture.note(
                Tr::tr("Requests that the browser aborted, whose service times are estimated: %1.")
                    .arg(formatCount(m_aborted)));
        }
        return std::move(m_capture);
    }

private:
    struct Sent
    {
        Capture::Request request;
        QString url;
        std::optional<bool> isHttp1;
    };

    static constexpr std::size_t kEntryDepth = 4;
    static constexpr std::size_t kMaxDepth = 1000;

    bool inEntries() const { return m_path[0] == "log" && m_path[1] == "entries"; }

    bool inRequestHeader() const
    {
        return m_path.size() == kEntryDepth + 3 && inEntries() && m_path[3] == "request"
               && m_path[4] == "headers";
    }

    bool descend()
    {
        if (m_path.size() == kMaxDepth)
            throw InputError(Tr::tr("nests deeper than the limit of %1 levels").arg(kMaxDepth));
        m_path.emplace_back();
        return true;
    }

    template <typename Value>
    bool keep(const Value &value)
    {
        if constexpr (std::is_same_v<Value, std::string>) {
            constexpr std::size_t kMaxHeaderLength = 32;
            if (inRequestHeader() && m_path.back() == "name")
                m_headerName = value.substr(0, kMaxHeaderLength);
            else if (inRequestHeader() && m_path.back() == "value")
                m_headerValue = value.substr(0, kMaxHeaderLength);
            else if (m_path.size() == 3 && m_path[1] == "creator" && m_path[2] == "name")
                m_isOfPlaywright = value == "Playwright";
        }
        if (m_path.size() < kEntryDepth || m_path.size() > kEntryDepth + 1 || !inEntries())
            return true;
        const std::string name =
            m_path.size() == kEntryDepth ? m_path[3] : m_path[3] + '.' + m_path[4];
        if (HarEntry::needs(name))
            m_entry.set(name, value);
        return true;
    }

    void takeEntry()
    {
        const QString url = m_entry.url();
        if (!url.startsWith(QLatin1String("http"), Qt::CaseInsensitive)) {
            m_capture.skip(Tr::tr("Skipped as not HTTP (data: URLs, for example): %1."));
        } else if (m_entry.isFromCache()) {
            m_capture.skip(Tr::tr("Skipped as served from the cache: %1."));
        } else if (m_entry.isPreflight()) {
            m_capture.skip(Tr::tr("Skipped as CORS preflights, which the browser adds: %1."));
        } else if (!m_entry.isFromWorker()) {
            m_starts.emplace_back(qHash(url), m_entry.start());
            add(takeRequest());
        } else if (m_entry.workerUsedNetwork()
                   && std::ssize(m_workerAnswers) < kMaxWorkloadRequests) {
            m_workerAnswers.push_back(takeRequest());
        } else {
            skipWorkerAnswer();
        }
    }

    Sent takeRequest() const
    {
        Capture::Request request{m_entry.start(), fromMs(m_entry.serviceMs()), m_entry.bodyBytes()};
        request.status = m_entry.status();
        request.failed = isFailedStatus(request.status);
        request.blocked = fromMs(m_entry.blockedMs());
        request.sending = fromMs(m_entry.sendingMs());
        request.aborted = m_entry.isAborted();
        request.identity = qHashMulti(0, m_entry.method(), m_entry.url(), m_entry.bodyBytes());
        return {request, m_entry.url(), m_entry.isHttp1()};
    }

    void add(const Sent &sent)
    {
        m_capture.add(sent.request, sent.url, sent.url);
        m_aborted += sent.request.aborted ? 1 : 0;
        m_withoutTls += sent.url.startsWith(QLatin1String("http:"), Qt::CaseInsensitive) ? 1 : 0;
        if (sent.isHttp1)
            ++(*sent.isHttp1 ? m_onHttp1 : m_onLaterHttp);
    }

    void skipWorkerAnswer()
    {
        m_capture.skip(Tr::tr("Skipped as responses from a service worker: %1."));
    }

    // What a worker passed on to the network counts once, whether or not its own request is listed.
    void takeWorkerAnswers()
    {
        if (!m_workerAnswers.empty())
            std::ranges::sort(m_starts);
        for (const Sent &answer : m_workerAnswers) {
            const Capture::Request &request = answer.request;
            const std::size_t url = qHash(answer.url);
            const auto repeat = std::ranges::lower_bound(m_starts, std::pair(url, request.start));
            if (repeat != m_starts.end()
                && *repeat <= std::pair(url, request.start + request.blocked + request.service))
                skipWorkerAnswer();
            else
                add(answer);
        }
    }

    // A request that got no answer has no version, and is not counted.
    void chooseConnections()
    {
        const bool anySays = m_onHttp1 + m_onLaterHttp > 0;
        // No browser speaks a later version without TLS.
        const bool old = anySays ? m_onHttp1 > m_onLaterHttp : m_withoutTls * 2 > m_capture.size();
        m_capture.facts.connections = old ? 6 : kUnlimited;
        m_capture.facts.leavesOutWaits = old && m_isOfPlaywright;
        m_capture.note(
            old ? Tr::tr("Most requests were HTTP/1.x, so each host is limited to 6 connections.")
            : anySays ? Tr::tr("Most requests were not HTTP/1.x, so connections are unlimited.")
                      : Tr::tr("The file names no HTTP version, so connections are unlimited; on "
                               "HTTP/1.x a browser has 6."));
    }

    Capture m_capture;
    std::vector<std::string> m_path;
    HarEntry m_entry;
    std::string m_headerName;
    std::string m_headerValue;
    std::vector<std::pair<std::size_t, Time>> m_starts; ///< Each with the hash of its URL.
    std::vector<Sent> m_workerAnswers;
    std::int64_t m_entries = 0;
    std::int64_t m_aborted = 0;
    std::int64_t m_onHttp1 = 0;
    std::int64_t m_onLaterHttp = 0;
    std::int64_t m_withoutTls = 0;
    bool m_sawEntries = false;
    bool m_isOfPlaywright = false;
};

} // namespace

Capture readHar(CaptureText &text)
{
    HarReader reader;
    std::istream stream(&text);
    Json::sax_parse(stream, &reader);
    return reader.finish();
}

} // namespace qs

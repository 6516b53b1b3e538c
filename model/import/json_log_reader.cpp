#include "cell_text.h"
#include "json.h"
#include "log_entry.h"

#include <unordered_map>

namespace qs {

namespace {

enum class LogField : std::uint8_t {
    Duration,
    Stamp,
    Status,
    Target,
    Method,
    Client,
    Size,
    Id,
    Count
};

constexpr auto kLogFields = static_cast<std::size_t>(LogField::Count);

/// For each field, the names that it may have, the likeliest first. They are in lower case, with
/// only their letters.
constexpr std::array<const char *, kLogFields> kLogFieldNames{
    "requesttime duration requestduration responsetime latencyhuman latency elapsedtime elapsed "
    "timetaken took rt",
    "starttime startutc start msec timeiso timestamp ts time timelocal datetime date",
    "downstreamstatus statuscode responsecode responsestatus httpstatus status code",
    "requesturi requesturl requestpath originalurl uri url path request",
    "requestmethod httpmethod method",
    "clientip remoteaddr remoteip remoteaddress clienthost ip",
    "requestlength bytesreceived bytesread requestsize requestcontentsize",
    "reqid requestid"};

struct KeyMeaning
{
    LogField field = LogField::Count;
    qsizetype rank = 0;
    std::optional<double> unitMs = {};
    QString key = {};
};

KeyMeaning meaningOf(const std::string &key)
{
    static const QRegularExpression decoration(QStringLiteral("[^a-z]+"));
    const QString spelt = QString::fromStdString(key);
    const QString name = spelt.section(u'.', -1).toLower().remove(decoration);
    for (std::size_t field = 0; field < kLogFields; ++field) {
        const QStringList words = QString::fromLatin1(kLogFieldNames.at(field)).split(u' ');
        for (qsizetype rank = 0; rank < words.size(); ++rank) {
            const QString rest = name.mid(words[rank].size());
            const std::optional<double> unit = field == 0 ? unitSize(rest, Unit::Ms) : std::nullopt;
            if (name.startsWith(words[rank]) && (rest.isEmpty() || unit))
                return {static_cast<LogField>(field), rank, unit, spelt};
        }
    }
    return {};
}

/// Picks the values that matter out of each line, at any depth.
class JsonLogReader final : public nlohmann::json_sax<Json>
{
public:
    void readLine(std::string_view line)
    {
        m_values = {};
        m_meaning = nullptr;
        // A container's runtime may put a prefix before each line.
        const bool isJson =
            Json::sax_parse(line.substr(std::min(line.find('{'), line.size())), this);
        const std::optional<double> duration = isJson ? durationInLine() : std::nullopt;
        if (isJson && joinsLines(duration.has_value()))
            return;
        if (!duration
            || (textOf(LogField::Status).isEmpty() && textOf(LogField::Target).isEmpty())) {
            m_entries.skipLine();
            return;
        }
        const Value &stamp = valueOf(LogField::Stamp);
        const std::optional<Time> moment = readLogStamp(stamp.text);
        if (!moment || stamp.meaning == nullptr)
            throw InputError(Tr::tr(
                "it needs a date and a time, or a Unix timestamp, in a field such as \"time\""));
        m_stampsAreEnds = !stamp.meaning->key.startsWith(u"start", Qt::CaseInsensitive);
        const QString target = textOf(LogField::Target);
        const QString status = textOf(LogField::Status);
        m_entries.add(
            {*moment, *duration, status.isEmpty() ? code(Status::Ok) : status.toInt(),
             textOf(LogField::Size).toDouble(), textOf(LogField::Client), textOf(LogField::Method),
             target.contains(QLatin1String(" HTTP/")) ? target.section(u' ', 1, 1) : target});
    }

    Capture finish(std::optional<double> givenUnitMs)
    {
        if (m_entries.isEmpty()) {
            throw InputError(Tr::tr(
                "is a log of JSON lines, but no line has a request with its duration. That needs a "
                "\"status\" or a \"uri\", and a field such as \"request_time\" or "
                "\"duration_ms\""));
        }
        const QString note = Tr::tr("Read as a log of JSON lines: \"%1\" is taken as the duration")
                                 .arg(printable(m_durationKey));
        if (m_namesUnit)
            return m_entries.finish(note + u'.', m_stampsAreEnds, 1);
        if (const std::optional<double> unit = givenUnitMs ? givenUnitMs : m_usualUnitMs)
            return m_entries.finish(Tr::tr("%1, in %2.").arg(note, nameOfUnit(*unit)),
                                    m_stampsAreEnds, *unit);
        const double median = m_entries.medianDuration();
        return m_entries.finishWithGuess(note + u'.', m_stampsAreEnds,
                                         median >= 3e6              ? 1e-6
                                         : median >= 3e4            ? 1e-3
                                         : median > 0 && median < 1 ? 1e3
                                                                    : 1);
    }

    bool key(string_t &name) override
    {
        constexpr std::size_t kMaxKeys = 10'000;
        auto found = m_meanings.find(name);
        if (found == m_meanings.end() && m_meanings.size() < kMaxKeys)
            found = m_meanings.emplace(name, meaningOf(name)).first;
        m_meaning = found != m_meanings.end() ? &found->second : nullptr;
        return true;
    }

    bool string(string_t &value) override { return keep(value); }
    bool number_integer(number_integer_t value) override { return keep(std::to_string(value)); }
    bool number_unsigned(number_unsigned_t value) override { return keep(std::to_string(value)); }
    bool number_float(number_float_t /*value*/, const string_t &text) override
    {
        return keep(text);
    }
    bool null() override { return true; }
    bool boolean(bool /*value*/) override { return true; }
    bool binary(binary_t & /*value*/) override { return false; }
    bool start_object(std::size_t /*size*/) override { return true; }
    bool end_object() override { return true; }
    bool end_array() override { return true; }
    // Lists hold the values of headers, whose names can be anything.
    bool start_array(std::size_t /*size*/) override
    {
        m_meaning = nullptr;
        return true;
    }
    bool parse_error(std::size_t /*offset*/, const std::string & /*token*/,
                     const Json::exception & /*error*/) override
    {
        return false;
    }

private:
    struct Value
    {
        const KeyMeaning *meaning = nullptr;
        QString text;
    };

    using Values = std::array<Value, kLogFields>;

    const Value &valueOf(LogField field) const
    {
        return m_values.at(static_cast<std::size_t>(field));
    }
    const QString &textOf(LogField field) const { return valueOf(field).text; }

    bool keep(const std::string &text)
    {
        if (m_meaning == nullptr || m_meaning->field == LogField::Count || text.empty()
            || (m_meaning->field == LogField::Status && (text.front() < '0' || text.front() > '9')))
            return true;
        Value &value = m_values.at(static_cast<std::size_t>(m_meaning->field));
        if (value.meaning == nullptr || m_meaning->rank < value.meaning->rank)
            value = {m_meaning, QString::fromStdString(text)};
        return true;
    }

    /// Some servers log a request's URL as it comes, and its duration as it ends. Returns whether
    /// this line is the first of two.
    bool joinsLines(bool hasDuration)
    {
        constexpr qsizetype kMaxOpen = 100'000;
        const QString id = textOf(LogField::Id);
        if (id.isEmpty() || hasDuration != textOf(LogField::Target).isEmpty())
            return false;
        if (!hasDuration && m_begun.size() < kMaxOpen)
            m_begun.insert(id, m_values);
        const Values begun = hasDuration ? m_begun.take(id) : Values();
        for (std::size_t field = 0; field < kLogFields; ++field) {
            if (m_values.at(field).meaning == nullptr)
                m_values.at(field) = begun.at(field);
        }
        return !hasDuration;
    }

    /// In milliseconds if the line names the unit, and otherwise as it stands.
    std::optional<double> durationInLine()
    {
        const Value &value = valueOf(LogField::Duration);
        if (value.meaning == nullptr)
            return std::nullopt;
        bool isBare = false;
        const double number = value.text.toDouble(&isBare);
        if (m_entries.isEmpty()) {
            m_durationKey = value.meaning->key;
            m_namesUnit = !isBare || value.meaning->unitMs;
            m_usualUnitMs = usualUnitOf(m_durationKey);
        }
        if (value.meaning->key != m_durationKey)
            return std::nullopt;
        return isBare ? number * value.meaning->unitMs.value_or(1) : readMsWithUnit(value.text);
    }

    /// As nginx, Caddy and zap, Traefik, pino and Envoy have it.
    std::optional<double> usualUnitOf(const QString &key) const
    {
        const auto is = [this](LogField field, QStringView name) {
            return valueOf(field).meaning != nullptr && valueOf(field).meaning->key == name;
        };
        if (key == u"request_time"
            || (is(LogField::Stamp, u"ts") && textOf(LogField::Duration).contains(u'.')))
            return 1e3;
        if (is(LogField::Status, u"DownstreamStatus"))
            return 1e-6;
        return key == u"responseTime" || is(LogField::Status, u"response_code") ? std::optional(1.0)
                                                                                : std::nullopt;
    }

    LogEntries m_entries;
    std::unordered_map<std::string, KeyMeaning> m_meanings;
    const KeyMeaning *m_meaning = nullptr; ///< Of the key that was read last.
    Values m_values;
    QHash<QString, Values> m_begun; ///< By id.
    bool m_stampsAreEnds = true;
    // As the first request has them.
    QString m_durationKey;
    bool m_namesUnit = false;
    std::optional<double> m_usualUnitMs;
};

} // namespace

// Two lines that are objects, or one alone that tells of a status.
bool isJsonLog(const QString &head)
{
    static const QRegularExpression line(
        QStringLiteral(R"re((?m)^(?:[^\s{"[][^{\n]{0,80}\s)?\{\s*".*\}\s*$)re"));
    static const QRegularExpression alone(
        QStringLiteral(R"re(\A\s*\{(?=.*"status)(?!.*"(jobs|entries)").*\}\s*\z)re"));
    return head.count(line) >= 2 || head.contains(alone);
}

Capture readJsonLog(CaptureText &text, std::optional<double> unitMs)
{
    JsonLogReader reader;
    text.forEachLine([&](std::string_view line) { reader.readLine(line); });
    return reader.finish(unitMs);
}

} // namespace qs

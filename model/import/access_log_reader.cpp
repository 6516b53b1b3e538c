#include "cell_text.h"
#include "input_error.h"
#include "log_entry.h"

#include <QRegularExpression>

namespace qs {

namespace {

/// The Common Log Format, and what follows it.
const QRegularExpression &commonLogLine()
{
    static const QRegularExpression line(QStringLiteral(
        R"re((?m)(\S++) (?:\S++ ){2}\[([^\]\n]{10,40})\] (?:[^\s"]++ )?"(?:([A-Z]++) (\S++))?(?:[^"\\\n]++|\\.)*+" (\d{3}) \S++(.*)$)re"));
    return line;
}

/// How a line gives its duration. The first line that has one decides for the file.
enum class DurationForm : std::uint8_t { Named, WithUnit, Seconds, WholeNumber };

class AccessLogReader
{
public:
    void readLine(std::string_view text)
    {
        const QRegularExpressionMatch match =
            commonLogLine().match(QString::fromUtf8(text.data(), std::ssize(text)));
        const std::optional<double> duration =
            match.hasMatch() ? durationIn(match.captured(6)) : std::nullopt;
        if (!duration) {
            m_entries.skipLine();
            return;
        }
        const std::optional<Time> stamp = readLogStamp(match.captured(2));
        if (!stamp)
            throw InputError(
                Tr::tr("\"%1\" is not a date and a time").arg(printable(match.captured(2))));

        m_entries.add({*stamp, *duration, match.capturedView(5).toInt(), 0, match.captured(1),
                       match.captured(3), match.captured(4)});
    }

    Capture finish(std::optional<double> unitMs)
    {
        if (m_entries.isEmpty()) {
            throw InputError(Tr::tr(
                "is a web server's access log, but does not say how long each request took. Add "
                "$request_time to the end of nginx's log_format, or %D to Apache's LogFormat"));
        }
        const QString note =
            Tr::tr("Read as an access log, with the duration that follows the usual fields.");
        if (m_form == DurationForm::Seconds && unitMs)
            return m_entries.finish(note, true, *unitMs / 1e3);
        if (m_form != DurationForm::WholeNumber)
            return m_entries.finish(note, !m_hasTraefiksFields, 1);
        // No request takes only a few microseconds, and few servers take a second for most.
        const double median = m_entries.medianDuration();
        if (unitMs || median >= 1000) {
            return m_entries.finish(
                Tr::tr(
                    "Read as Apache's access log: the last number is taken as the duration, in %1.")
                    .arg(nameOfUnit(unitMs.value_or(1e-3))),
                false, unitMs.value_or(1e-3));
        }
        if (m_entries.leastDuration() < 20 && median >= 20)
            return m_entries.finishWithGuess(note, false, 1);
        throw InputError(Tr::tr("is an access log whose lines end in a whole number, such as %1, "
                                "but its unit is unknown. "
                                "Import it with --duration-unit us for Apache's %D, or ms or s")
                             .arg(formatNumber(median)));
    }

private:
    /// In milliseconds, unless it is a whole number.
    std::optional<double> durationIn(const QString &rest)
    {
        for (const DurationForm form : {DurationForm::Named, DurationForm::WithUnit,
                                        DurationForm::Seconds, DurationForm::WholeNumber}) {
            if (const std::optional<double> duration =
                    m_form.value_or(form) == form ? durationAs(form, rest) : std::nullopt) {
                m_hasTraefiksFields =
                    m_hasTraefiksFields
                    || (!m_form && rest.contains(u'@') && form == DurationForm::WithUnit);
                m_form = form;
                return duration;
            }
        }
        return std::nullopt;
    }

    // A referrer or a user agent can look like anything, so a quoted text is passed over whole.
    static std::optional<double> durationAs(DurationForm form, const QString &rest)
    {
        const auto outsideQuotes = [](const char *pattern) {
            return QRegularExpression(QLatin1String(R"re((?<!\S)(?:)re")
                                      + QString::fromUtf8(pattern)
                                      + QLatin1String(R"re()|"(?:[^"\\]++|\\.)*+"(*SKIP)(*F))re"));
        };
        static const std::array patterns{
            outsideQuotes(
                R"re((?:rt|request_time|req_time|duration|response_time|time|took)[=:]"?(\d+\.\d+\D{0,2}?|\d+[mµun]?s)(?![^\s",]))re"),
            outsideQuotes(R"re("?(\d+(?:\.\d+)? ?[mµun]?s)(?![^\s"]))re"),
            outsideQuotes(R"re(["[(]?(\d+\.\d{3,})(?![^\s")\]]))re"),
            // After two numbers, as of Apache's combinedio, only a third is a duration.
            QRegularExpression(
                QStringLiteral(R"re((?:\A|"|[^\d\s]\S*+| \d+ \d+) \**(?:\d+/)?(\d+)\**\s*\z)re"))};
        const QRegularExpressionMatch match =
            patterns.at(static_cast<std::size_t>(form)).match(rest);
        if (!match.hasMatch())
            return std::nullopt;
        bool isBare = false;
        const double number = match.capturedView(1).toDouble(&isBare);
        return isBare ? number * (form == DurationForm::WholeNumber ? 1 : 1e3)
                      : readMsWithUnit(match.captured(1));
    }

    LogEntries m_entries;
    std::optional<DurationForm> m_form;

    bool m_hasTraefiksFields = false; ///< It stamps the start.
};

} // namespace

bool isAccessLog(const QString &head)
{
    return head.contains(commonLogLine());
}

Capture readAccessLog(CaptureText &text, std::optional<double> unitMs)
{
    AccessLogReader reader;
    text.forEachLine([&](std::string_view line) { reader.readLine(line); });
    return reader.finish(unitMs);
}

} // namespace qs

#include "log_entry.h"

#include "cell_text.h"
#include "input_error.h"

#include <QRegularExpression>
#include <QThreadStorage>

namespace qs {

void LogEntries::add(const LogEntry &entry)
{
    if (!(entry.duration >= 0 && entry.duration <= 1e18))
        throw InputError(Tr::tr("its duration is negative, or too large"));
    m_stampsAreSeconds = m_stampsAreSeconds && entry.stamp % std::chrono::seconds(1) == Time();
    m_durations.push_back(entry.duration);
    const int status = std::clamp(entry.status, 0, 999);
    m_capture.add({.start = entry.stamp,
                   .bytes = std::clamp(entry.bytes, 0.0, kMaxBodyBytes),
                   .failed = isFailedStatus(status),
                   .status = status,
                   .identity = entry.target.isEmpty()
                                   ? 0
                                   : qHashMulti(0, entry.client, entry.method, entry.target)},
                  entry.target, {});
}

void LogEntries::skipLine()
{
    m_capture.skip(Tr::tr("Skipped as lines without a request and its duration: %1."));
}

Capture LogEntries::finish(const QString &note, bool stampsAreEnds, double unitMs)
{
    for (auto duration = m_durations.begin(); Capture::Row & row : m_capture.rows()) {
        row.service = fromMs(std::min(*duration++ * unitMs, kMaxMs));
        row.start -= stampsAreEnds ? row.service : Time();
    }
    m_capture.facts.timestampsAreEnds = stampsAreEnds;
    if (m_stampsAreSeconds)
        m_capture.facts.timestampResolution = std::chrono::seconds(1);
    m_capture.note(note
                   + (stampsAreEnds ? Tr::tr(" The timestamp is taken as the end time.")
                                    : Tr::tr(" The timestamp is taken as the start time.")));
    return std::move(m_capture);
}

Capture LogEntries::finishWithGuess(const QString &note, bool stampsAreEnds, double unitMs)
{
    m_capture.facts.doubt =
        Tr::tr("The log does not give the unit of its durations. They are taken as %1, so the "
               "median is %2; "
               "if that is wrong, import it with --duration-unit.")
            .arg(nameOfUnit(unitMs),
                 formatTime(fromMs(std::min(medianDuration() * unitMs, kMaxMs))));
    return finish(note, stampsAreEnds, unitMs);
}

double LogEntries::medianDuration() const
{
    std::vector<double> durations = m_durations;
    const auto middle = durations.begin() + std::ssize(durations) / 2;
    std::nth_element(durations.begin(), middle, durations.end());
    return *middle;
}

QString nameOfUnit(double unitMs)
{
    return unitMs > 1       ? Tr::tr("seconds")
           : unitMs == 1    ? Tr::tr("milliseconds")
           : unitMs == 1e-3 ? Tr::tr("microseconds")
                            : Tr::tr("nanoseconds");
}

std::optional<Time> readLogStamp(const QString &text)
{
    // Most lines have the stamp of the one before.
    static QThreadStorage<std::pair<QString, std::optional<Time>>> perThread;
    auto &last = perThread.localData();
    if (text != last.first) {
        bool isNumber = false;
        const double number = text.toDouble(&isNumber);
        QString date = text;
        if (constexpr qsizetype kAfterYear = 11;
            date.size() > kAfterYear && date[2] == u'/' && date[kAfterYear] == u':')
            date[kAfterYear] = u' ';
        last = {text, !isNumber ? readIsoDateTime(date)
                      : number >= 0 && number < 1e19
                          ? std::optional(fromMs(number * epochUnit(number)))
                          : std::nullopt};
    }
    return last.second;
}

std::optional<double> readMsWithUnit(const QString &text)
{
    static const QRegularExpression amount(QStringLiteral(R"(\A(\d+(?:\.\d+)?) ?(\D{1,3})\z)"));
    const QRegularExpressionMatch match = amount.match(text);
    const std::optional<double> unit = unitSize(match.captured(2), Unit::Ms);
    return unit ? std::optional(match.captured(1).toDouble() * *unit) : std::nullopt;
}

} // namespace qs

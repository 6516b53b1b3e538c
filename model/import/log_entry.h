#pragma once

#include "capture.h"

namespace qs {

/// One line of a server's access log.
struct LogEntry
{
    Time stamp{};
    double duration = 0; ///< In the unit that `LogEntries::finish` is told.
    int status = 0;
    double bytes = 0; ///< Of the request.
    QString client = {};
    QString method = {};
    QString target = {};
};

/// Gathers the requests of an access log, in either of its spellings.
class LogEntries
{
public:
    void add(const LogEntry &entry);
    /// A log may also hold lines that are no requests.
    void skipLine();
    bool isEmpty() const { return m_capture.size() == 0; }

    /// Of the durations as they were added, of which there is at least one.
    double medianDuration() const;
    double leastDuration() const { return std::ranges::min(m_durations); }

    /// `unitMs` is how many milliseconds a duration of 1 lasts.
    Capture finish(const QString &note, bool stampsAreEnds, double unitMs);
    /// The same for a unit that nothing but the size of the numbers speaks for.
    Capture finishWithGuess(const QString &note, bool stampsAreEnds, double unitMs);

private:
    Capture m_capture;
    std::vector<double> m_durations;
    bool m_stampsAreSeconds = true;
};

/// `05/Jan/2026:10:00:00 +0000`, a date and time as ISO 8601 has it, or a Unix timestamp.
std::optional<Time> readLogStamp(const QString &text);
/// `seconds` for 1,000.
QString nameOfUnit(double unitMs);
/// `0.25s`, `250 ms`. Unset without a unit.
std::optional<double> readMsWithUnit(const QString &text);

} // namespace qs

#pragma once

#include "capture.h"

namespace qs {

/// One line of a server's access log.
struct LogEntry
{
    Time stamp{};
    double ms = 0;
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

    /// `unitMs` is what the durations of all entries are still to be multiplied by.
    Capture finish(const QString &note, bool stampsAreEnds, double unitMs = 1);

private:
    Capture m_capture;
    bool m_stampsAreSeconds = true;
};

/// `05/Jan/2026:10:00:00 +0000`, a date and time as ISO 8601 has it, or a Unix timestamp.
std::optional<Time> readLogStamp(const QString &text);
/// `0.25s`, `250 ms`. Unset without a unit.
std::optional<double> readMsWithUnit(const QString &text);

} // namespace qs

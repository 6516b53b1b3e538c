#pragma once

#include "event.h"

#include <QString>

#include <map>

namespace qs {

/// The files of an upload that have ended without being confirmed, and are not being retried.
class UnsentFiles
{
public:
    struct Entry
    {
        JobId file = JobId::None;
        Status status = Status::None;
        QString message = {}; ///< The server's own.

        bool operator==(const Entry &) const = default;
    };

    explicit UnsentFiles(std::size_t files) : m_places(files, kNowhere) {}

    /// What the server said of the file's latest attempt, before the events that end it.
    void noteMessage(JobId file, const QString &message);
    void record(const Event &event);

    /// In the order in which they ended.
    std::vector<Entry> entries() const;
    /// Those that were not cancelled.
    std::vector<JobId> failedFiles() const;
    std::int64_t count() const { return std::ssize(m_entries); }
    std::int64_t failedCount() const;
    /// What the server said, if the file has failed with this status.
    QString messageOf(JobId file, Status status) const;
    /// It differs whenever the entries do.
    std::int64_t revision() const { return m_revision; }
    /// `3 files failed: the connection was refused`. Empty if there are none.
    QString text() const;

private:
    static constexpr std::int64_t kNowhere = -1;

    std::int64_t statusCount() const;

    std::map<std::int64_t, Entry> m_entries; ///< By the revision that added each.
    std::vector<std::int64_t> m_places;      ///< Each file's key in that.
    /// How many failed with each status and message.
    std::map<std::pair<Status, QString>, std::int64_t> m_failures;
    std::map<JobId, QString> m_messages; ///< Of files that have yet to end.
    std::int64_t m_revision = 0;
};

} // namespace qs

#pragma once

#include "capture_text.h"
#include "import.h"

#include <QHash>

#include <deque>
#include <map>

namespace qs {

/// The requests of a file, with nothing but what a job may keep of them.
class Capture
{
public:
    struct Request
    {
        Time start{};   ///< From any origin.
        Time service{}; ///< From leaving the client to the end of the answer, `sending` included.
        double bytes = 0;
        int priority = 0;
        bool failed = false;
        int status = 0;       ///< The HTTP code; 0 if there was none, or the file does not say.
        Time blocked{};       ///< Spent inside the client, between `start` and `service`.
        Time sending{};       ///< The part of `service` in which the body went out.
        bool aborted = false; ///< The client gave up, so `service` is only how long it had waited.
        bool retried = false; ///< A later request did its job: it was load, but makes no job.
    };

    /// What a file tells of all its requests.
    struct Facts
    {
        int connections = kUnlimited; ///< For each host.
        bool hasStarts = true;
        Time timestampResolution{};     ///< The resolution of the timestamps, if it is coarse.
        bool timestampsAreEnds = false; ///< Each `start` is then a timestamp minus the `service`.
        int users = 0; ///< The most threads or users that the tool ran; 0 if not said.
    };

    struct Row : Request
    {
        std::uint32_t nameAt = 0; ///< In `m_names`, which ends each with a zero.
        std::uint32_t host = 0;

        Time end() const { return start + blocked + service; }
    };

    using Rows = std::deque<Row>;

    /// When each job arrives.
    enum class Arrival : std::uint8_t { AtStart, OnLeaving, AtZero };

    Facts facts;

    /// `name` may be a URL or a path: only the path is kept, without its query.
    void add(const Request &request, const QString &name, const QString &url);
    /// Counts one more entry that is left out; `form` has `%1` for the count.
    void skip(const QString &form) { ++m_skipped[form]; }
    void note(const QString &text) { m_notes << text; }
    std::int64_t size() const { return std::ssize(m_rows); }

    Rows &rows() { return m_rows; }
    const Rows &rows() const { return m_rows; }
    std::string_view nameOf(const Row &row) const { return &m_names[row.nameAt]; }
    /// What was read, assumed and skipped.
    QStringList notes() const;

    void sortByStart();
    /// Whether, before that, the rows stood in the order of their starts and not of their ends.
    bool wasInOrderOfSending() const { return m_wasInOrderOfSending; }
    /// Of rows that are sorted. `workMs` has a service time for each.
    JobGroups jobs(Arrival arrival, const std::vector<double> &workMs) const;

private:
    bool alike(const Row &a, const Row &b) const;

    Rows m_rows;
    std::string m_names;
    QHash<QString, std::uint32_t> m_hostIndexes;
    std::vector<std::string> m_hosts;
    std::map<QString, std::int64_t> m_skipped;
    QStringList m_notes;
    bool m_wasInOrderOfSending = true;
};

/// 5xx, 429 or none.
constexpr bool isFailedStatus(int status)
{
    return status <= 0 || status == 429 || status >= 500;
}

} // namespace qs

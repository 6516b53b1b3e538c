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
        bool retried = false; ///< Another row stands for its job: it was load, but makes none.
        /// The same for requests that one could be a retry of the other; 0 if that is not known.
        std::size_t identity = 0;
    };

    /// What a file tells of all its requests.
    struct Facts
    {
        int connections = kUnlimited; ///< For each host.
        bool leavesOutWaits = false;  ///< No row's time holds its wait for a connection.
        QString doubt;                ///< About how it was read, if there is one.
        bool hasStarts = true;
        bool isOfWatchedClient = false; ///< Its own limit has shaped the start times.
        Time timestampResolution{};     ///< The resolution of the timestamps, if it is coarse.
        bool timestampsAreEnds = false; ///< Each `start` is then a timestamp minus the `service`.
        int users = 0;              ///< The most threads or users that the tool ran; 0 if not said.
        bool isLoopOfUsers = false; ///< Coarse timestamps fit that many users who never pause.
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
    /// Nothing but coarse timestamps says when the requests began.
    bool hasGuessedStarts() const
    {
        return facts.timestampResolution > Time() && !facts.isLoopOfUsers;
    }
    /// Of rows that are sorted. The lists have a service time, and a count of attempts that fail,
    /// for each.
    JobGroups jobs(Arrival arrival, const std::vector<double> &workMs,
                   const std::vector<int> &failures) const;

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

/// The client gave up before the answer, as nginx and Amazon's load balancer log it.
constexpr bool isGivenUp(int status)
{
    return status == 499 || status == 460;
}

/// 5xx, 408, 429 or no answer.
constexpr bool isFailedStatus(int status)
{
    return status <= 0 || status == 408 || status == 429 || status == 444 || status >= 500
           || isGivenUp(status);
}

} // namespace qs

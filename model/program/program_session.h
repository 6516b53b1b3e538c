#pragma once

#include "caller.h"
#include "messages.h"
#include "runtime.h"

namespace qs {

/// What a program has done that the events do not tell.
struct ProgramReport
{
    std::optional<int> exitCode;  ///< Unset if it was still waiting when the run ended.
    std::string firstUnknownPath; ///< The first path that it requested and that is no job's.
    std::int64_t turns = 0;       ///< How often it was woken, which is what a run costs.
    bool hitBound = false;        ///< It failed, and not by an error that its runtime could name.
};

/// What one client's copy of the program keeps from run to run.
struct ProgramCopy
{
    std::unique_ptr<Runtime> runtime; ///< Null while there is none that can be used.
    ProgramReport report;             ///< In the last run.
};

struct RequestOpened
{
    std::int64_t request = 0;
    JobId job = JobId::None;
};

/// The program has made a request, or given one up.
using RequestChange = std::variant<RequestOpened, protocol::Abort>;

/// One run's conversation with a program: its messages, and the bounds on them.
class ProgramSession
{
public:
    struct Options
    {
        bool marksLines = false;
        std::function<bool()> isInterrupted = {};
        /// All copies in a run number their waits from this one count.
        std::shared_ptr<std::uint32_t> waitsBegun = std::make_shared<std::uint32_t>();
    };

    /// Starts the program, in the runtime of `copy` if it has one. Throws an `InputError`.
    ProgramSession(const CallerContext &context, ProgramCopy &copy, Options options);
    ~ProgramSession();
    Q_DISABLE_COPY_MOVE(ProgramSession)

    void noteArrival(JobId job);
    /// `took` is for the body, which says how long the server worked.
    void noteReply(std::int64_t request, const Reply &reply, Time took);

    /// Lets the program do all that it has to do at this instant.
    std::vector<RequestChange> takeTurn(Time now, std::size_t requestsOpen);

    /// As in Node, a timer that is not referenced counts only while something else is awaited.
    Time nextWake(bool awaitsMore) const;
    bool mayRequestMore() const { return !hasEnded() && (m_hasTimer || !m_inputs.empty()); }
    bool hasEnded() const { return m_halt || m_report.exitCode; }
    const std::optional<RuntimeLost> &halt() const { return m_halt; }

private:
    /// Sends the message, and handles the answers until the program is idle.
    void exchange(const protocol::ToRuntime &message);
    void handle(const protocol::Fetch &fetch);
    void handle(const protocol::Abort &abort);
    void handle(const protocol::Print &print);
    void handle(const protocol::WaitBegin &begin);
    void handle(const protocol::WaitEnd &end);
    void handle(const protocol::WaitJob &named);
    void handle(const protocol::Exit &exit);
    void handle(const protocol::Error &error);
    void handle(const protocol::Unsupported &unsupported);
    void handle(const protocol::Endless &endless);
    void handle(const protocol::NoReuse &noReuse);
    void handle(const protocol::Idle &idle);
    Event withSharedNumber(const Event &own);
    void fail(int line, const QString &words);
    JobId jobNumbered(std::int64_t number) const;
    std::int64_t numberOf(JobId job) const;

    EventSink &m_events;
    std::uint64_t m_seed;
    std::unique_ptr<Runtime> &m_runtime;
    ProgramReport &m_report;
    Options m_options;
    std::vector<JobId> m_jobs; ///< Its own, but no bystanders. The program counts them from 1.

    std::vector<protocol::Input> m_inputs; ///< For the next turn.
    std::vector<RequestChange> m_changes;
    std::vector<Event> m_turnEvents;
    std::vector<bool> m_waitIsOpen;
    std::vector<std::uint32_t> m_waitNumbers; ///< Among the waits of all copies.
    Time m_now{};
    Time m_timerAt = kNever;
    bool m_hasTimer = false; ///< One that keeps the program alive.
    bool m_needsNewProcess = false;
    bool m_hasOwnError = false;
    std::int64_t m_requestsLeft = 0;
    std::int64_t m_roomForRequests = 0;
    std::int64_t m_printedBytes = 0;
    std::optional<RuntimeLost> m_halt;
};

} // namespace qs

#pragma once

#include "program_report.h"
#include "runtime.h"

#include <deque>

namespace qs {

/// What one client's copy of the program keeps from run to run.
struct ProgramCopy
{
    std::unique_ptr<Runtime> runtime; ///< Null while there is none that can be used.
    ProgramReport report;             ///< In the last run.
};

struct TimedMessage
{
    Time at{};
    protocol::FromRuntime message;
};

/// One run's conversation with a program, and the bounds on it. The program may be ahead of the
/// run, and its messages are then held until their time.
class ProgramSession
{
public:
    /// Starts the program, in the runtime of `copy` if it has one. The session fills in the parts
    /// of `start` that are about the program's file and its bounds. Throws an `InputError`.
    ProgramSession(const Program &program, protocol::Start start, ProgramCopy &copy,
                   std::function<bool()> isInterrupted);
    ~ProgramSession();
    Q_DISABLE_COPY_MOVE(ProgramSession)

    /// Nothing that a run does can reach the program before that, or before it asks for arrivals.
    void runToFirstRequest(Time stop);
    const std::deque<TimedMessage> &heldMessages() const { return m_held; }
    ProgramReport &report() { return m_report; }
    /// Even if that is not due yet.
    const std::optional<RuntimeLost> &loss() const { return m_loss; }

    void noteArrival(std::int64_t number);
    void noteReply(protocol::Reply reply) { m_inputs.emplace_back(std::move(reply)); }

    struct Outside
    {
        Time quietUntil{}; ///< No input comes before this.
        bool hasInputToCome = false;
        std::size_t requestsOpen = 0;
    };
    /// Lets the program do all that it has to do at this instant, and gives the messages of it.
    std::vector<protocol::FromRuntime> takeTurn(Time now, const Outside &outside);
    /// Ends the run now, for a cause that lies outside the conversation.
    void refuse(const QString &words);

    /// As in Node, a timer that is not referenced counts only while something else is awaited.
    Time nextWake(bool awaitsMore) const;
    bool mayRequestMore() const;
    bool hasEnded() const { return isOver() && m_clock <= m_now; }
    bool hasHalted() const { return m_loss && hasEnded(); }

private:
    bool isOver() const { return m_loss || m_report.exit; }
    void giveTurn(Time now, const Outside &outside);
    /// Sends the message, and handles the answers until the program is idle.
    void exchange(const protocol::ToRuntime &message);
    void takeDue(std::vector<protocol::FromRuntime> &messages);
    void handle(const protocol::Clock &clock);
    void handle(const protocol::Fetch &fetch);
    void handle(const protocol::Abort &abort);
    void handle(const protocol::UsesArrivals &uses);
    void handle(const protocol::UsesThreads &uses);
    void handle(const protocol::Print &print);
    void handle(const protocol::Note &note);
    void handle(const protocol::Exit &exit);
    void handle(const protocol::Error &error);
    void handle(const protocol::Unsupported &unsupported);
    void handle(const protocol::WrongResult &wrong);
    void handle(const protocol::Stopped &stopped);
    void handle(const protocol::NoReuse &noReuse);
    void handle(const protocol::Idle &idle);
    template <typename Message>
    void handle(const Message &message)
    {
        m_held.push_back({m_clock, message});
    }
    void fail(int line, const QString &words);

    std::unique_ptr<Runtime> &m_runtime;
    ProgramReport &m_report;
    std::function<bool()> m_isInterrupted;
    std::int64_t m_jobs;

    std::vector<protocol::Input> m_inputs; ///< For the next turn.
    std::deque<TimedMessage> m_held;
    Time m_now{};
    Time m_clock{}; ///< The program's.
    Time m_timerAt = kNever;
    bool m_hasTimer = false; ///< One that keeps the program alive.
    bool m_needsNewProcess = false;
    std::optional<RuntimeLost> m_loss;

    bool m_hasOwnAddress = false;
    std::int64_t m_requests = 0;
    std::int64_t m_requestsOpen = 0;
    std::int64_t m_printedBytes = 0;
    std::int64_t m_quietTimers = 0; ///< Fired since the last request or input.
    int m_timerLine = 0;
};

} // namespace qs

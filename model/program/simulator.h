#pragma once

#include "program_caller.h"
#include "simulate.h"
#include "trace.h"

namespace qs {

/// Whether a program's run tells at which line each task waits. That takes time.
enum class LineMarks : std::uint8_t { Off, On };

/// A program can change the scenario that it runs: it may bring its own jobs, or get a caller. This
/// is told the scenario as it then is, before any event that depends on the change.
using ScenarioFollower = std::function<void(const std::shared_ptr<const Scenario> &)>;

/// From this seed on, Queuescope's own caller also tries a hard case.
inline constexpr std::uint64_t kFirstHardSeed = 1000;
/// As in `protocol::Start`.
std::string hardCaseOf(std::uint64_t seed, const protocol::Caller &caller);

/// Runs scenarios whose client may be a program, on one thread. Each must be `asItRuns`. Runs of
/// one program share a process where they can, since starting one takes longer than a short run.
/// All of it throws an `InputError` if the program's runtime is missing.
class Simulator
{
public:
    explicit Simulator(LineMarks marks = LineMarks::Off) : m_marks(marks) {}

    RunEnd run(const Scenario &scenario, std::vector<EventSink *> sinks, RunBounds bounds = {},
               const ScenarioFollower &follower = {});
    RunEnd run(Trace &trace, const RunBounds &bounds = {});

    struct Start
    {
        Scenario scenario;
        CallerMaker makeCaller;
    };
    /// For a live run, which the simulator must outlive.
    Start startLive(const Scenario &scenario, const RunBounds &bounds,
                    const ScenarioFollower &follower);

    struct CallerSearch
    {
        std::optional<protocol::Caller> caller;
        ProgramFailure failure; ///< Why there is none.
    };
    /// Looks for a limiter in the program, which it loads for that.
    const CallerSearch &findCaller(const Program &program, const RunBounds &bounds);
    /// The one that the last run had, or null.
    const protocol::Caller *caller() const;

    /// The first client gets a new process for its next run.
    void dropProcess() { m_copies.front().runtime.reset(); }

    /// The first client's, in the last run of a program.
    const ProgramReport &report() const { return m_copies.front().report; }

private:
    using Sessions = std::vector<std::shared_ptr<ProgramSession>>;

    void follow(const Program &program);
    Start start(Scenario scenario, const RunBounds &bounds,
                std::function<void(const JobGroup &)> noteJob);
    std::shared_ptr<ProgramSession> startSession(const Scenario &scenario, std::uint32_t client,
                                                 const RunBounds &bounds);

    LineMarks m_marks;
    std::optional<Program> m_program; ///< That of the copies.
    std::optional<CallerSearch> m_search;
    bool m_usesCaller = false;
    std::array<ProgramCopy, kMaxProgramClients> m_copies;
};

} // namespace qs

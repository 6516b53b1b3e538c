#pragma once

#include "program_session.h"
#include "simulate.h"

namespace qs {

/// Whether a program's run tells at which line each task waits. That takes time.
enum class LineMarks : std::uint8_t { Off, On };

/// Runs scenarios whose client may be a program, on one thread. Each must be `asItRuns`. Runs of
/// one program share a process where they can, since starting one takes longer than a short run.
class Simulator
{
public:
    explicit Simulator(LineMarks marks = LineMarks::Off) : m_marks(marks) {}

    /// Throws an `InputError` if the program's runtime is missing.
    RunEnd run(const Scenario &scenario, std::vector<EventSink *> sinks, RunBounds bounds = {});

    /// For a live run, which the simulator must outlive.
    CallerMaker callerFor(const Scenario &scenario, const RunBounds &bounds);

    /// The first client gets a new process for its next run.
    void dropProcess() { m_copies.front().runtime.reset(); }

    /// The first client's, in the last run of a program.
    const ProgramReport &report() const { return m_copies.front().report; }

private:
    LineMarks m_marks;
    std::optional<Program> m_program; ///< That of the copies.
    std::array<ProgramCopy, kMaxProgramClients> m_copies;
};

/// With a permit to run. Throws an `InputError`.
Program loadProgram(const QString &path);

} // namespace qs

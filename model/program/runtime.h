#pragma once

#include "child_process.h"
#include "program.h"
#include "protocol.h"
#include "run_end.h"
#include "turn_timer.h"

#include <QElapsedTimer>
#include <QTemporaryDir>

#include <functional>

namespace qs {

/// The runtime cannot go on. Its process has been ended.
struct RuntimeLost
{
    std::optional<ProgramFailure> failure; ///< Unset if the user has interrupted it.
    bool ranTooLong = false;               ///< It has not ended its turn in time.
};

/// Node or Python, as the environment names it. Throws an `InputError` that says how to get it.
QString runtimeOf(Language language);

/// A child process that runs programs under our prelude. It, and all that it has started, ends with
/// this object. It blocks, and needs no event loop.
class Runtime
{
public:
    static constexpr int kMaxMemoryMiB = 2048;

    /// Throws an `InputError` if it cannot be started.
    explicit Runtime(const Program &program);

    static QString outOfMemoryText();

    /// The name by which the program knows its own file.
    const std::string &file() const { return m_file; }

    /// The program then has `allowance` of processor time to become idle.
    void send(const protocol::ToRuntime &message, Time allowance);
    /// The next list of messages. Throws `RuntimeLost`, as it does if they are malformed.
    std::vector<protocol::FromRuntime> receive(const std::function<bool()> &isInterrupted);

private:
    void beginTurn(Time allowance);
    void keepLastErrors();
    ProgramFailure explainDeath();
    ProgramFailure explainSilence();

    std::string m_file;
    QTemporaryDir m_prelude;
    bool m_runsInThreads; ///< Node's other threads only collect garbage and compile.
    platform::ChildProcess m_process;
    QByteArray m_errors; ///< The end of what the process has printed past the prelude.
    TurnTimer m_turn;
    QElapsedTimer m_sinceSample;
};

} // namespace qs

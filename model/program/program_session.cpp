#include "program_session.h"

#include "format.h"
#include "input_error.h"

namespace qs {

namespace {

// Nothing listens here: no name in this domain can be found.
constexpr auto kVirtualUrl = "http://queuescope.invalid";

constexpr qsizetype kMaxFailureLength = 1000;
constexpr std::size_t kMaxNotes = 20;
constexpr std::size_t kMaxRequestStacks = 300;

/// What a program with so many jobs may do. docs/programs.md lists the same.
struct ProgramBounds
{
    std::int64_t jobs;
    bool hasOwnAddress = false;

    Time turn() const { return std::chrono::seconds(3) + Time(250) * jobs; }
    std::int64_t requests() const { return (hasOwnAddress ? 100'000 : 10'000) + 100 * jobs; }
    std::int64_t openRequests() const { return (hasOwnAddress ? 10'000 : 1000) + 10 * jobs; }
    std::int64_t printedBytes(std::int64_t requestsMade) const
    {
        return (1 << 20) + 200 * (hasOwnAddress ? jobs + requestsMade : jobs);
    }
    std::int64_t zeroWaits() const { return 10'000 + 10 * jobs; }
    std::int64_t quietTimers(bool hasInputToCome) const
    {
        return (250'000 + 10 * jobs) * (hasInputToCome ? 8 : 1);
    }
};

std::string shortened(const std::string &text)
{
    return QString::fromStdString(text).left(kMaxFailureLength).toStdString();
}

RequestStack requestStackIn(const std::string &text)
{
    QStringList numbers = QString::fromStdString(text).split(u' ');
    RequestStack stack{numbers.takeFirst().toLongLong(), {}};
    for (const QString &number : numbers) {
        if (const int line = number.toInt(); line > 0)
            stack.lines.push_back(line);
    }
    return stack;
}

} // namespace

ProgramSession::ProgramSession(const Program &program, protocol::Start start, ProgramCopy &copy,
                               std::function<bool()> isInterrupted)
    : m_runtime(copy.runtime), m_report(copy.report), m_isInterrupted(std::move(isInterrupted)),
      m_jobs(start.jobs)
{
    assert(program.permit != 0);
    m_report = {};
    if (!m_runtime)
        m_runtime = std::make_unique<Runtime>(program);
    start.file = m_runtime->file();
    start.source = program.source;
    start.runsAlone = program.runsAlone;
    start.url = kVirtualUrl;
    if (start.maxZeroWaits == 0)
        start.maxZeroWaits = ProgramBounds{m_jobs}.zeroWaits();
    exchange(start);
}

ProgramSession::~ProgramSession()
{
    if (m_needsNewProcess)
        m_runtime.reset();
}

void ProgramSession::runToFirstRequest(Time stop)
{
    while (!isOver() && !m_report.hasRequested && !m_report.usesArrivals && m_hasTimer
           && m_timerAt <= stop) {
        if (m_isInterrupted && m_isInterrupted()) {
            m_loss = RuntimeLost();
            return;
        }
        giveTurn(m_timerAt, {.quietUntil = stop + Time(1)});
    }
}

void ProgramSession::noteArrival(std::int64_t number)
{
    if (m_inputs.empty() || !std::holds_alternative<protocol::Arrive>(m_inputs.back()))
        m_inputs.emplace_back(protocol::Arrive());
    std::get<protocol::Arrive>(m_inputs.back()).jobs.push_back(number);
}

std::vector<protocol::FromRuntime> ProgramSession::takeTurn(Time now, const Outside &outside)
{
    m_now = now;
    std::vector<protocol::FromRuntime> messages;
    takeDue(messages);
    if (!isOver() && m_clock <= now && (!m_inputs.empty() || m_timerAt <= now)) {
        // A request that the run has not seen yet may be answered at any time.
        giveTurn(now, messages.empty() ? outside : Outside{now, true, outside.requestsOpen});
        takeDue(messages);
    }
    return messages;
}

void ProgramSession::takeDue(std::vector<protocol::FromRuntime> &messages)
{
    for (; !m_held.empty() && m_held.front().at <= m_now; m_held.pop_front())
        messages.push_back(std::move(m_held.front().message));
}

void ProgramSession::giveTurn(Time now, const Outside &outside)
{
    // Finding a line takes time, so it is done only for a timer that may be the endless one.
    constexpr std::int64_t kTimersWithLines = 5000;
    const std::int64_t mostTimers = ProgramBounds{m_jobs}.quietTimers(outside.hasInputToCome);
    if (!m_inputs.empty())
        m_quietTimers = 0;
    m_clock = now;
    m_requestsOpen = static_cast<std::int64_t>(outside.requestsOpen);
    exchange(protocol::Turn{now, outside.quietUntil, std::exchange(m_inputs, {}),
                            m_quietTimers > mostTimers - kTimersWithLines});
    if (isOver() || m_quietTimers <= mostTimers)
        return;
    m_report.polledTooLong = outside.hasInputToCome;
    fail(m_timerLine,
         outside.hasInputToCome
             ? Tr::tr("%1 timers have fired while it waits for one answer. Poll less often, or "
                      "better, wait for a request to end.")
                   .arg(formatCount(mostTimers))
             : Tr::tr("Timers keep firing without a request, so the program would never end."));
}

void ProgramSession::refuse(const QString &words)
{
    m_held.clear();
    m_clock = m_now;
    fail(0, words);
}

Time ProgramSession::nextWake(bool awaitsMore) const
{
    if (!m_held.empty())
        return m_held.front().at;
    if (isOver())
        return hasEnded() ? kNever : m_clock;
    if (!m_inputs.empty())
        return std::max(m_now, m_clock);
    return m_hasTimer || awaitsMore ? m_timerAt : m_clock > m_now ? m_clock : kNever;
}

bool ProgramSession::mayRequestMore() const
{
    return m_clock > m_now || (!isOver() && (m_hasTimer || !m_inputs.empty()));
}

void ProgramSession::exchange(const protocol::ToRuntime &message)
{
    ++m_report.turns;
    try {
        m_runtime->send(message, ProgramBounds{m_jobs}.turn());
        // After an error of its own the runtime still ends its turn, and so can be used again.
        for (bool isIdle = false; !isIdle && !m_report.hitBound;) {
            for (const protocol::FromRuntime &answer : m_runtime->receive(m_isInterrupted)) {
                isIdle = std::holds_alternative<protocol::Idle>(answer);
                if (!m_loss || std::holds_alternative<protocol::NoReuse>(answer))
                    std::visit([this](const auto &each) { handle(each); }, answer);
            }
        }
    } catch (const RuntimeLost &loss) {
        m_needsNewProcess = true;
        m_report.hitBound = !m_loss;
        m_loss = m_loss.value_or(loss);
    }
    if (m_loss) {
        m_report.ranTooLong = m_loss->ranTooLong;
        m_report.failure = m_loss->failure.value_or(ProgramFailure());
    }
}

void ProgramSession::handle(const protocol::Clock &clock)
{
    m_clock = std::clamp(clock.now, m_clock, std::max(m_clock, kMaxRunTime));
}

void ProgramSession::handle(const protocol::Fetch &fetch)
{
    m_hasOwnAddress = m_hasOwnAddress || !fetch.digest.empty();
    if (!std::exchange(m_report.hasRequested, true) && m_hasOwnAddress && !m_report.usesArrivals)
        m_report.jobSource = JobSource::Requests;
    m_quietTimers = 0;
    m_report.longestPause = std::max(m_report.longestPause, fetch.afterTimer);
    const ProgramBounds bounds{m_jobs, m_hasOwnAddress};
    if (++m_requests > bounds.requests() || ++m_requestsOpen > bounds.openRequests()) {
        fail(0, Tr::tr("The program floods the server. It may make %1 requests, and %2 at once.")
                    .arg(formatCount(bounds.requests()), formatCount(bounds.openRequests())));
        return;
    }
    m_held.push_back({m_clock, fetch});
}

void ProgramSession::handle(const protocol::Abort &abort)
{
    --m_requestsOpen;
    m_held.push_back({m_clock, abort});
}

void ProgramSession::handle(const protocol::UsesArrivals & /*uses*/)
{
    m_report.usesArrivals = true;
}

void ProgramSession::handle(const protocol::UsesThreads & /*uses*/)
{
    m_report.usesThreads = true;
}

void ProgramSession::handle(const protocol::Print &print)
{
    const std::int64_t most = ProgramBounds{m_jobs, m_hasOwnAddress}.printedBytes(m_requests);
    if ((m_printedBytes += std::ssize(print.text)) > most) {
        fail(0, Tr::tr("The program floods its output. It may print %1.")
                    .arg(formatBytes(static_cast<double>(most))));
        return;
    }
    m_held.push_back({m_clock, print});
}

void ProgramSession::handle(const protocol::Note &note)
{
    ProgramEvidence &evidence = m_report.evidence;
    if (note.kind == "evidence:request") {
        if (evidence.requests.size() < kMaxRequestStacks)
            evidence.requests.push_back(requestStackIn(shortened(note.text)));
        return;
    }
    std::vector<protocol::Note> &notes = note.kind == "evidence:blocked"     ? evidence.blocked
                                         : note.kind == "evidence:unawaited" ? evidence.unawaited
                                         : note.kind == "evidence:died"      ? evidence.deaths
                                                                             : m_report.notes;
    if (notes.size() < kMaxNotes)
        notes.push_back({shortened(note.kind), note.line, shortened(note.text)});
}

void ProgramSession::handle(const protocol::Exit &exit)
{
    m_report.exit = exit;
}

void ProgramSession::handle(const protocol::Error &error)
{
    if (error.text == "MemoryError" || error.text == "RangeError: Array buffer allocation failed") {
        fail(error.line, Runtime::outOfMemoryText());
        return;
    }
    m_report.error = error.kind;
    m_loss = {
        ProgramFailure{std::clamp<int>(error.line, 0, kMaxProgramBytes), shortened(error.text)}};
}

void ProgramSession::handle(const protocol::Unsupported &unsupported)
{
    m_needsNewProcess = true;
    const QString words = Tr::tr("Virtual time cannot wait for something real, such as %1. Run the "
                                 "program as a command, with \"queuescope grade\" or \"serve\".")
                              .arg(QString::fromStdString(unsupported.what));
    handle(
        protocol::Error{unsupported.line, words.toStdString(), protocol::Error::Kind::CannotRun});
}

void ProgramSession::handle(const protocol::WrongResult &wrong)
{
    if (m_report.wrongResult.empty())
        m_report.wrongResult = shortened(wrong.text);
}

void ProgramSession::handle(const protocol::Stopped & /*stopped*/)
{
    m_report.stoppedAt = m_clock;
    const QString note = Tr::tr(
        "Queuescope: the limiter has ended with a task's error, so some jobs may stay unsent.\n");
    m_held.push_back({m_clock, protocol::Print{note.toStdString(), true}});
}

void ProgramSession::handle(const protocol::NoReuse & /*noReuse*/)
{
    m_needsNewProcess = true;
}

void ProgramSession::handle(const protocol::Idle &idle)
{
    m_timerAt = std::max(m_clock + Time(1), idle.nextTimer);
    m_hasTimer = idle.keepsAlive;
    m_quietTimers += idle.timersFired;
    m_timerLine = idle.timerLine > 0 ? idle.timerLine : m_timerLine;
    m_report.timersFired += idle.timersFired;
    m_report.longestTimer = std::max(m_report.longestTimer, idle.longestTimer);
}

void ProgramSession::fail(int line, const QString &words)
{
    m_needsNewProcess = m_report.hitBound = true;
    m_loss = {ProgramFailure{std::clamp<int>(line, 0, kMaxProgramBytes), words.toStdString()}};
    m_report.failure = m_loss->failure.value_or(ProgramFailure());
}

} // namespace qs

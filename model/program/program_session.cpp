#include "program_session.h"

#include "format.h"
#include "input_error.h"
#include "reply_body.h"
#include "roster.h"

namespace qs {

namespace {

// Nothing listens here: no name in this domain can be found.
constexpr auto kVirtualUrl = "http://queuescope.invalid";

constexpr std::size_t kMaxWaits = 1'000'000;
constexpr qsizetype kMaxFailureLength = 500;

/// What a program with so many jobs may do. docs/programs.md lists the same.
struct ProgramBounds
{
    std::int64_t jobs;

    Time turn() const { return std::chrono::seconds(3) + Time(60) * jobs; }
    std::int64_t requests() const { return 10'000 + 100 * jobs; }
    std::int64_t openRequests() const { return 1000 + 10 * jobs; }
    std::int64_t printedBytes() const { return (1 << 20) + 200 * jobs; }
    std::int64_t quietTimers() const { return 10'000 + 10 * jobs; }
};

std::vector<JobId> jobsOfProgram(const Scenario &scenario, std::uint32_t client)
{
    if (scenario.jobCount() > kMaxProgramJobs) {
        throw InputError(Tr::tr("%1 jobs are more than a program's limit of %2.")
                             .arg(formatCount(scenario.jobCount()), formatCount(kMaxProgramJobs)));
    }
    if (scenario.clients > kMaxProgramClients) {
        throw InputError(
            Tr::tr("%1 clients are more than a program's limit of %2, since each is a process.")
                .arg(formatCount(scenario.clients), formatCount(kMaxProgramClients)));
    }
    std::vector<JobId> jobs;
    std::size_t index = 0;
    const Roster roster(scenario);
    for (const JobGroup &group : roster.groups()) {
        for (int rank = 0; rank < group.count; ++rank, ++index) {
            if (!group.bypass && group.clientOf(jobAt(index), roster.clients()) == client)
                jobs.push_back(jobAt(index));
        }
    }
    return jobs;
}

} // namespace

ProgramSession::ProgramSession(const CallerContext &context, ProgramCopy &copy, Options options)
    : m_events(context.events), m_seed(context.scenario.seed), m_runtime(copy.runtime),
      m_report(copy.report), m_options(std::move(options)),
      m_jobs(jobsOfProgram(context.scenario, context.client))
{
    const Program &program = context.scenario.program.value();
    assert(program.permit != 0);
    m_report = {};
    if (!m_runtime)
        m_runtime = std::make_unique<Runtime>(program);
    const ProgramBounds bounds{std::ssize(m_jobs)};
    m_requestsLeft = bounds.requests();
    m_roomForRequests = bounds.openRequests();
    const int limit = context.scenario.client.limit;
    // Before time 0, so that a live run does not wait while the program's libraries load.
    exchange(protocol::Start{
        .file = m_runtime->file(),
        .source = program.source,
        .runsAlone = program.runsAlone,
        .url = kVirtualUrl,
        .jobs = bounds.jobs,
        .limit = limit == kUnlimited ? bounds.jobs : limit,
        .seed = static_cast<std::uint32_t>(
            Draw(m_seed, 0, context.client, Purpose::Jitter).uniform(0, 0x1p31)),
        .marksLines =
            m_options.marksLines && m_jobs.size() * context.scenario.clients <= kMaxJobsWithMarks,
        .maxQuietTimers = bounds.quietTimers()});
}

ProgramSession::~ProgramSession()
{
    if (m_needsNewProcess)
        m_runtime.reset();
}

JobId ProgramSession::jobNumbered(std::int64_t number) const
{
    return number >= 1 && number <= std::ssize(m_jobs) ? m_jobs[number - 1] : JobId::None;
}

std::int64_t ProgramSession::numberOf(JobId job) const
{
    return std::ranges::lower_bound(m_jobs, job) - m_jobs.begin() + 1;
}

void ProgramSession::noteArrival(JobId job)
{
    if (m_inputs.empty() || !std::holds_alternative<protocol::Arrive>(m_inputs.back()))
        m_inputs.emplace_back(protocol::Arrive());
    std::get<protocol::Arrive>(m_inputs.back()).jobs.push_back(numberOf(job));
}

void ProgramSession::noteReply(std::int64_t request, const Reply &reply, Time took)
{
    const QByteArray path = '/' + QByteArray::number(qint64{numberOf(reply.id.job)});
    protocol::Reply message{request, isHttp(reply.status) ? code(reply.status) : 0,
                            replyBody(path, reply.status, took).toStdString()};
    if (reply.retryAfter)
        message.retryAfterSeconds = qRound64(toSeconds(*reply.retryAfter));
    // The program's next random number is the one that a built-in backoff would draw.
    if (!isSuccess(reply.status))
        message.nextRandom =
            Draw(m_seed, number(reply.id.job), reply.id.attempt, Purpose::Jitter).unit();
    m_inputs.emplace_back(std::move(message));
}

std::vector<RequestChange> ProgramSession::takeTurn(Time now, std::size_t requestsOpen)
{
    m_now = now;
    m_roomForRequests = ProgramBounds{std::ssize(m_jobs)}.openRequests()
                        - static_cast<std::int64_t>(requestsOpen + m_changes.size());
    if (!hasEnded() && (!m_inputs.empty() || m_timerAt <= now))
        exchange(protocol::Turn{now, std::exchange(m_inputs, {})});
    for (const Event &event : m_turnEvents)
        m_events.record({now, withSharedNumber(event).packed()});
    m_turnEvents.clear();
    return std::exchange(m_changes, {});
}

Event ProgramSession::withSharedNumber(const Event &own)
{
    Event event = own;
    own.visit([&](const WaitBegan &) { m_waitNumbers.push_back((*m_options.waitsBegun)++); },
              [&](const WaitEnded &end) {
                  event = {own.at, WaitEnded{m_waitNumbers[end.wait]}};
              },
              [&](const WaitNamed &name) {
                  event = {own.at, WaitNamed{m_waitNumbers[name.wait], name.job}};
              });
    return event;
}

Time ProgramSession::nextWake(bool awaitsMore) const
{
    if (hasEnded())
        return kNever;
    return !m_inputs.empty() ? m_now : m_hasTimer || awaitsMore ? m_timerAt : kNever;
}

void ProgramSession::exchange(const protocol::ToRuntime &message)
{
    ++m_report.turns;
    try {
        m_runtime->send(message, ProgramBounds{std::ssize(m_jobs)}.turn());
        for (bool isIdle = false; !isIdle && !m_halt;) {
            for (const protocol::FromRuntime &answer :
                 m_runtime->receive(m_options.isInterrupted)) {
                if (!m_halt)
                    std::visit([this](const auto &each) { handle(each); }, answer);
                isIdle = std::holds_alternative<protocol::Idle>(answer);
            }
        }
    } catch (const RuntimeLost &loss) {
        m_halt = loss;
    }
    m_needsNewProcess = m_needsNewProcess || m_halt;
    m_report.hitBound = m_halt && !m_hasOwnError;
}

void ProgramSession::handle(const protocol::Fetch &fetch)
{
    const ProgramBounds bounds{std::ssize(m_jobs)};
    if (--m_requestsLeft < 0 || --m_roomForRequests < 0) {
        fail(
            0,
            Tr::tr("The program floods the server. For %1 it may make %2 requests, and %3 at once.")
                .arg(plural(bounds.jobs, Tr::tr("1 job"), Tr::tr("%1 jobs")),
                     formatCount(bounds.requests()), formatCount(bounds.openRequests())));
    } else if (const JobId job = jobNumbered(fetch.job); job != JobId::None) {
        m_changes.emplace_back(RequestOpened{fetch.request, job});
    } else {
        m_inputs.emplace_back(protocol::Reply{fetch.request, 404, "no such job"});
        if (m_report.firstUnknownPath.empty()) {
            m_report.firstUnknownPath = fetch.path;
            const QString note =
                Tr::tr("Queuescope: %1 is no job, and gets 404. The jobs are /1 to /%2.\n")
                    .arg(QString::fromStdString(fetch.path), QString::number(bounds.jobs));
            handle(protocol::Print{note.toStdString(), true});
        }
    }
}

void ProgramSession::handle(const protocol::Abort &abort)
{
    m_changes.emplace_back(abort);
    ++m_roomForRequests;
}

void ProgramSession::handle(const protocol::Print &print)
{
    const std::string_view text = print.text;
    const std::int64_t most = ProgramBounds{std::ssize(m_jobs)}.printedBytes();
    if ((m_printedBytes += std::ssize(text)) > most) {
        fail(0, Tr::tr("The program floods its output. It may print %1.")
                    .arg(formatBytes(static_cast<double>(most))));
        return;
    }
    for (std::size_t from = 0; from < text.size(); from += Printed::kMaxBytes) {
        Printed piece{.isError = print.isError};
        for (const unsigned char byte : text.substr(from, Printed::kMaxBytes))
            piece.bytes |= std::int64_t{byte} << 8 * piece.size++;
        m_turnEvents.emplace_back(m_now, piece);
    }
}

void ProgramSession::handle(const protocol::WaitBegin &begin)
{
    if (m_waitIsOpen.size() >= kMaxWaits)
        return;
    m_waitIsOpen.push_back(true);
    m_turnEvents.emplace_back(
        m_now, WaitBegan{std::min<std::uint32_t>(begin.line, kMaxProgramBytes), begin.isRequest});
}

void ProgramSession::handle(const protocol::WaitEnd &end)
{
    if (end.wait >= m_waitIsOpen.size() || !m_waitIsOpen[end.wait])
        return;
    m_waitIsOpen[end.wait] = false;
    m_turnEvents.emplace_back(m_now, WaitEnded{end.wait});
}

void ProgramSession::handle(const protocol::WaitJob &named)
{
    if (named.wait < m_waitIsOpen.size())
        m_turnEvents.emplace_back(m_now, WaitNamed{named.wait, jobNumbered(named.job)});
}

void ProgramSession::handle(const protocol::Exit &exit)
{
    m_report.exitCode = exit.code;
}

void ProgramSession::handle(const protocol::Error &error)
{
    const bool isOfMemory =
        error.text == "MemoryError" || error.text == "RangeError: Array buffer allocation failed";
    m_hasOwnError = !isOfMemory;
    fail(error.line, isOfMemory ? Runtime::outOfMemoryText() : QString::fromStdString(error.text));
}

void ProgramSession::handle(const protocol::Unsupported &unsupported)
{
    fail(unsupported.line,
         Tr::tr("Virtual time cannot wait for something real, such as %1. Use fetch with "
                "QUEUESCOPE_URL, or run it as a command with \"queuescope grade\" or \"serve\".")
             .arg(QString::fromStdString(unsupported.what)));
}

void ProgramSession::handle(const protocol::Endless &endless)
{
    fail(endless.line,
         endless.timeMoves
             ? Tr::tr("Timers keep firing without a request, so the program would never end.")
             : Tr::tr("Waits of 0 ms keep coming, so time can never move on. Wait for at least "
                      "1 ms, or better, for a request to end."));
}

void ProgramSession::handle(const protocol::NoReuse & /*noReuse*/)
{
    m_needsNewProcess = true;
}

void ProgramSession::handle(const protocol::Idle &idle)
{
    m_timerAt = std::max(m_now + Time(1), idle.nextTimer);
    m_hasTimer = idle.keepsAlive;
}

void ProgramSession::fail(int line, const QString &words)
{
    m_halt = {ProgramFailure{std::clamp<int>(line, 0, kMaxProgramBytes),
                             words.left(kMaxFailureLength).toStdString()}};
}

} // namespace qs

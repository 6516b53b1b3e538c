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
constexpr qsizetype kLongestFailure = 500;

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
      m_conduct(copy.conduct), m_options(std::move(options)),
      m_jobs(jobsOfProgram(context.scenario, context.client))
{
    const Program &program = context.scenario.program.value();
    assert(program.permit != 0);
    m_conduct = {};
    if (!m_runtime)
        m_runtime = std::make_unique<Runtime>(program);
    const ProgramBounds bounds{std::ssize(m_jobs)};
    m_requestsLeft = bounds.requests();
    m_roomForRequests = bounds.openRequests();
    const int limit = context.scenario.client.limit;
    // Before time 0, so that a live run does not wait while the program's libraries load.
    converse({{"file", m_runtime->file()},
              {"source", program.source},
              {"alone", program.runsAlone},
              {"url", kVirtualUrl},
              {"jobs", bounds.jobs},
              {"limit", limit == kUnlimited ? bounds.jobs : limit},
              {"seed", static_cast<std::uint32_t>(
                           Draw(m_seed, 0, context.client, Purpose::Jitter).uniform(0, 0x1p31))},
              {"marks", m_options.marksLines
                            && m_jobs.size() * context.scenario.clients <= kMaxJobsWithMarks},
              {"most_quiet_timers", bounds.quietTimers()}},
             Time());
}

ProgramSession::~ProgramSession()
{
    if (m_isSpent)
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
    if (m_news.empty() || m_news.back()[0] != "arrive")
        m_news.push_back(Json::array({"arrive", Json::array()}));
    m_news.back()[1].push_back(numberOf(job));
}

void ProgramSession::noteReply(std::int64_t request, const Reply &reply, Time took)
{
    const QByteArray path = '/' + QByteArray::number(qint64{numberOf(reply.id.job)});
    // The program's next random number is the one that a built-in backoff would draw.
    const Draw luck(m_seed, number(reply.id.job), reply.id.attempt, Purpose::Jitter);
    m_news.push_back(
        Json::array({"reply", request, isHttp(reply.status) ? code(reply.status) : 0,
                     replyBody(path, reply.status, took).toStdString(),
                     reply.retryAfter ? Json(qRound64(toSeconds(*reply.retryAfter))) : Json(),
                     isSuccess(reply.status) ? Json() : Json(luck.unit())}));
}

std::vector<ProgramWish> ProgramSession::takeTurn(Time now, std::size_t requestsOpen)
{
    m_now = now;
    m_roomForRequests = ProgramBounds{std::ssize(m_jobs)}.openRequests()
                        - static_cast<std::int64_t>(requestsOpen + m_wishes.size());
    if (!hasEnded() && (!m_news.empty() || m_timerAt <= now))
        converse(Json::array({now.count(), std::exchange(m_news, Json::array())}), now);
    for (const Event &event : m_said)
        m_events.record({now, withSharedNumber(event).packed()});
    m_said.clear();
    return std::exchange(m_wishes, {});
}

Event ProgramSession::withSharedNumber(const Event &said)
{
    Event event = said;
    said.visit([&](const WaitBegan &) { m_waitNumbers.push_back((*m_options.waitsBegun)++); },
               [&](const WaitEnded &end) {
                   event = {said.at, WaitEnded{m_waitNumbers[end.wait]}};
               },
               [&](const WaitNamed &name) {
                   event = {said.at, WaitNamed{m_waitNumbers[name.wait], name.job}};
               });
    return event;
}

Time ProgramSession::nextWake(bool awaitsMore) const
{
    if (hasEnded())
        return kNever;
    return !m_news.empty() ? m_now : m_hasTimer || awaitsMore ? m_timerAt : kNever;
}

void ProgramSession::converse(const Json &message, Time now)
{
    ++m_conduct.turns;
    try {
        m_runtime->send(message, ProgramBounds{std::ssize(m_jobs)}.turn());
        for (bool isBusy = true; isBusy && !m_halt;) {
            for (const Json &said : m_runtime->receive(m_options.isInterrupted))
                isBusy = !m_halt && hear(said, now);
        }
    } catch (const RuntimeLost &loss) {
        m_halt = loss;
    } catch (const Json::exception &) {
        fail(0, Tr::tr("The program has written to the pipe that Queuescope keeps for itself."));
    }
    m_isSpent = m_isSpent || m_halt;
    m_conduct.hitBound = m_halt && !m_hasOwnError;
}

bool ProgramSession::hear(const Json &message, Time now)
{
    const auto &kind = message.at(0).get_ref<const std::string &>();
    const auto text = [&](int index) { return message.at(index).get<std::string>(); };
    if (kind == "idle") {
        const Json &at = message.at(1);
        m_timerAt = at.is_null() ? kNever : std::max(now + Time(1), fromMs(at.get<double>() / 1e3));
        m_hasTimer = message.at(2).get<bool>();
        return false;
    }
    if (kind == "fetch") {
        hearRequest(message.at(1), message.at(2), text(3));
    } else if (kind == "abort") {
        m_wishes.push_back({message.at(1), JobId::None, message.at(2)});
        ++m_roomForRequests;
    } else if (kind == "print") {
        hearPrint(now, text(1), message.at(2));
    } else if (kind == "exit") {
        m_conduct.exitCode = message.at(1).get<int>();
    } else if (kind == "spent") {
        m_isSpent = true;
    } else if (kind == "error") {
        const bool isOfMemory =
            text(2) == "MemoryError" || text(2) == "RangeError: Array buffer allocation failed";
        m_hasOwnError = !isOfMemory;
        fail(message.at(1), isOfMemory
                                ? Tr::tr("The program ran out of memory. It may have %1 GiB.")
                                      .arg(Runtime::kMaxMemoryMiB / 1024)
                                : QString::fromStdString(text(2)));
    } else if (kind == "real") {
        fail(
            message.at(1),
            Tr::tr("Virtual time cannot wait for something real, such as %1. Use fetch with "
                   "QUEUESCOPE_URL, or run it as a command with \"queuescope grade\" or \"serve\".")
                .arg(QString::fromStdString(text(2))));
    } else if (kind == "endless") {
        fail(
            message.at(1),
            message.at(2) == true
                ? Tr::tr("Timers keep firing without a request, so the program would never end.")
                : Tr::tr(
                    "Waits of 0 ms keep coming, so time can never move on. Wait for at least 1 ms, "
                    "or better, for a request to end."));
    } else {
        hearOfWait(message, now);
    }
    return true;
}

void ProgramSession::hearRequest(std::int64_t request, std::int64_t number, const std::string &path)
{
    const ProgramBounds bounds{std::ssize(m_jobs)};
    if (--m_requestsLeft < 0 || --m_roomForRequests < 0) {
        fail(
            0,
            Tr::tr("The program floods the server. For %1 it may make %2 requests, and %3 at once.")
                .arg(plural(bounds.jobs, Tr::tr("1 job"), Tr::tr("%1 jobs")),
                     formatCount(bounds.requests()), formatCount(bounds.openRequests())));
    } else if (const JobId job = jobNumbered(number); job != JobId::None) {
        m_wishes.push_back({request, job});
    } else {
        m_news.push_back(Json::array({"reply", request, 404, "no such job", nullptr, nullptr}));
        if (m_conduct.firstStray.empty()) {
            m_conduct.firstStray = path;
            hearPrint({},
                      Tr::tr("Queuescope: %1 is no job, and gets 404. The jobs are /1 to /%2.\n")
                          .arg(QString::fromStdString(path), QString::number(bounds.jobs))
                          .toStdString(),
                      true);
        }
    }
}

void ProgramSession::hearPrint(Time now, const std::string &text, bool isError)
{
    const std::int64_t most = ProgramBounds{std::ssize(m_jobs)}.printedBytes();
    if ((m_printedBytes += std::ssize(text)) > most) {
        fail(0, Tr::tr("The program floods its output. It may print %1.")
                    .arg(formatBytes(static_cast<double>(most))));
        return;
    }
    for (std::size_t from = 0; from < text.size(); from += Printed::kMaxBytes) {
        Printed piece{.isError = isError};
        for (const unsigned char byte : std::string_view(text).substr(from, Printed::kMaxBytes))
            piece.bytes |= std::int64_t{byte} << 8 * piece.size++;
        m_said.emplace_back(now, piece);
    }
}

void ProgramSession::hearOfWait(const Json &message, Time now)
{
    const auto subject = message.at(1).get<std::uint32_t>();
    if (message.at(0) == "wait") {
        if (m_waitIsOpen.size() < kMaxWaits) {
            m_waitIsOpen.push_back(true);
            m_said.emplace_back(
                now, WaitBegan{std::min<std::uint32_t>(subject, kMaxProgramBytes), message.at(2)});
        }
    } else if (subject >= m_waitIsOpen.size()) {
        return;
    } else if (message.at(0) == "name") {
        m_said.emplace_back(now, WaitNamed{subject, jobNumbered(message.at(2))});
    } else if (m_waitIsOpen[subject]) {
        m_waitIsOpen[subject] = false;
        m_said.emplace_back(now, WaitEnded{subject});
    }
}

void ProgramSession::fail(int line, const QString &words)
{
    m_halt = {ProgramFailure{std::clamp<int>(line, 0, kMaxProgramBytes),
                             words.left(kLongestFailure).toStdString()}};
}

} // namespace qs

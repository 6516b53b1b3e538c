#include "simulator.h"

#include "by_hand.h"
#include "format.h"
#include "input_error.h"
#include "retry_relabeller.h"
#include "summary_text.h"

namespace qs {

namespace {

/// Without its jobs, and without a limit that the program knows nothing of.
void makeRoomForOwnJobs(Scenario &scenario, const QString &description)
{
    scenario.jobs = {};
    std::erase_if(scenario.commands,
                  [](const Command &command) { return command.as<AddJobs>() != nullptr; });
    const Program &program = scenario.program.value();
    if (program.isBeingChecked)
        return;
    scenario.description = description.toStdString();
    if (!program.mentions("QUEUESCOPE_LIMIT"))
        scenario.client.limit = kUnlimited;
}

/// A sleep takes its own time, whatever the scenario says of servers and networks.
Scenario scenarioOfSleeps(Scenario scenario, const std::vector<std::vector<Sleep>> &ofClients)
{
    makeRoomForOwnJobs(scenario,
                       Tr::tr("The program makes no request, so each of its sleeps is a job. Until "
                              "it begins, a job waits in the code, and not in the queue."));
    Scenario plain;
    plain.description = scenario.description;
    plain.name = scenario.name;
    plain.seed = scenario.seed;
    plain.stop = scenario.stop;
    plain.client = scenario.client;
    plain.program = scenario.program;
    plain.clients = scenario.clients;
    JobGroups::Builder groups;
    for (std::size_t client = 0; client < ofClients.size(); ++client) {
        for (const Sleep &sleep : ofClients[client]) {
            groups.add(
                {.at = sleep.start,
                 .serviceMs = Distribution{Distribution::Kind::Fixed, toMs(sleep.length)},
                 .client = plain.clients > 1 ? std::optional<int>(client + 1) : std::nullopt});
        }
    }
    plain.jobs = groups.finish();
    return plain;
}

} // namespace

std::string hardCaseOf(std::uint64_t seed, const protocol::Caller &caller)
{
    const std::size_t index = seed % (caller.hardCases.size() + 1);
    return seed < kFirstHardSeed || index == 0 ? std::string() : caller.hardCases[index - 1];
}

void Simulator::follow(const Program &program)
{
    if (std::exchange(m_program, program) == program)
        return;
    m_copies = {};
    m_search.reset();
    m_usesCaller = false;
}

const Simulator::CallerSearch &Simulator::findCaller(const Program &program,
                                                     const RunBounds &bounds)
{
    follow(program);
    if (m_search)
        return *m_search;
    CallerSearch &search = m_search.emplace();
    const ProgramReport before = report();
    {
        const ProgramSession session(program, {.findsCaller = true, .call = program.call},
                                     m_copies.front(), bounds.isInterrupted);
        for (const TimedMessage &held : session.heldMessages()) {
            if (const auto *caller = std::get_if<protocol::Caller>(&held.message))
                search.caller = *caller;
        }
        search.failure = session.loss().value_or(RuntimeLost()).failure.value_or(ProgramFailure());
    }
    m_copies.front().report = before;
    return search;
}

const protocol::Caller *Simulator::caller() const
{
    return m_usesCaller && m_search && m_search->caller ? &*m_search->caller : nullptr;
}

std::shared_ptr<ProgramSession>
Simulator::startSession(const Scenario &scenario, std::uint32_t client, const RunBounds &bounds)
{
    // A check is about what happens after polling has begun, and needs many runs.
    constexpr std::int64_t kZeroWaitsInACheck = 1000;
    const Program &program = scenario.program.value();
    const std::int64_t jobs = std::ssize(jobsOfProgram(scenario, client));
    protocol::Start start{
        .jobs = jobs,
        .limit = scenario.client.limit == kUnlimited ? jobs : scenario.client.limit,
        .seed = static_cast<std::uint32_t>(
            Draw(scenario.seed, 0, client, Purpose::Jitter).uniform(0, 0x1p31)),
        .marksLines = m_marks == LineMarks::On
                      && std::cmp_less_equal(jobs * scenario.clients, kMaxJobsWithMarks),
        .maxZeroWaits = program.isBeingChecked ? kZeroWaitsInACheck + 10 * jobs : 0,
        .choices = program.choices};
    if (const protocol::Caller *own = caller()) {
        start.caller = own->source;
        start.hardCase = hardCaseOf(scenario.seed, *own);
    } else if (!program.lessonCaller.empty()) {
        start.caller = program.lessonCaller;
        start.hardCase = "lesson"; // This tells it from a caller that the runtime has written.
    }
    auto session = std::make_shared<ProgramSession>(program, std::move(start), m_copies.at(client),
                                                    bounds.isInterrupted);
    session->runToFirstRequest(std::min(scenario.stop, kMaxRunTime));
    return session;
}

// What the jobs are is known only once the program has made its first request, or has ended.
Simulator::Start Simulator::start(Scenario scenario, const RunBounds &bounds,
                                  std::function<void(const JobGroup &)> noteJob)
{
    if (scenario.program.value().choices)
        scenario = scenarioByHand(scenario);
    Program &program = scenario.program.value();
    follow(program);
    if (!program.call.empty()) {
        if (const CallerSearch &search = findCaller(program, bounds); !search.caller) {
            throw InputError(Tr::tr("%1 cannot be called. %2")
                                 .arg(printable(QString::fromStdString(program.call)),
                                      failureText(search.failure)));
        }
        m_usesCaller = true;
    }
    Sessions sessions{startSession(scenario, 0, bounds)};
    const auto hasStartedNoWork = [&] {
        return !report().hasRequested && !report().usesArrivals && !report().hitBound;
    };
    // An answer to an exercise has to request the exercise's jobs itself.
    const bool isAnswer = program.runsAlone || !program.lessonCaller.empty();
    // One that waits for the user's next choice may yet make a request.
    const bool maySleep =
        !isAnswer && !program.mentions("QUEUESCOPE_URL") && (!program.choices || report().exit);
    std::vector<std::vector<Sleep>> sleeps;
    if (maySleep && hasStartedNoWork())
        sleeps.push_back(sleepsOf(*sessions.front()));
    const bool hasSleeps = !sleeps.empty() && !sleeps.front().empty();
    if (!isAnswer && !m_usesCaller && !hasSleeps && hasStartedNoWork() && report().exit) {
        // The first session has ended, so it needs its process no more.
        if (findCaller(program, bounds).caller) {
            m_usesCaller = true;
            sessions.clear();
            sessions.push_back(startSession(scenario, 0, bounds));
        }
    }
    while (std::ssize(sessions) < scenario.clients)
        sessions.push_back(startSession(scenario, sessions.size(), bounds));

    JobSource &source = m_copies.front().report.jobSource;
    source = hasSleeps ? JobSource::Sleeps : isAnswer ? JobSource::Scenario : source;
    if (const protocol::Caller *own = caller()) {
        program.call = own->call;
        program.caller = own->source;
    }
    sleeps.resize(hasSleeps ? 1 : 0);
    while (hasSleeps && sleeps.size() < sessions.size())
        sleeps.push_back(sleepsOf(*sessions[sleeps.size()]));
    if (source == JobSource::Sleeps)
        scenario = scenarioOfSleeps(std::move(scenario), sleeps);
    else if (source == JobSource::Requests)
        makeRoomForOwnJobs(
            scenario,
            Tr::tr("The scenario's server answers the program's requests; none reaches the "
                   "network. Until it is sent, a job waits in the code, and not in the queue."));
    sleeps.resize(sessions.size());

    const ProgramCaller::Options options{source, std::move(noteJob)};
    return {std::move(scenario), [sessions, sleeps, options](const CallerContext &context) {
                return std::make_unique<ProgramCaller>(context, sessions[context.client],
                                                       sleeps[context.client], options);
            }};
}

Simulator::Start Simulator::startLive(const Scenario &scenario, const RunBounds &bounds,
                                      const ScenarioFollower &follower)
{
    if (!scenario.program)
        return {scenario, {}};
    const auto grown = std::make_shared<Scenario>();
    Start started = start(scenario, bounds, [grown, follower](const JobGroup &job) {
        grown->jobs.append(job);
        follower(std::make_shared<Scenario>(*grown));
    });
    if (report().jobSource == JobSource::Sleeps)
        throw InputError(Tr::tr("The program makes no request, so there is nothing to send."));
    *grown = started.scenario;
    follower(std::make_shared<Scenario>(*grown));
    return started;
}

RunEnd Simulator::run(const Scenario &scenario, std::vector<EventSink *> sinks, RunBounds bounds,
                      const ScenarioFollower &follower)
{
    if (!scenario.program)
        return simulate(scenario, std::move(sinks), bounds);
    bounds.maxEvents = std::min(bounds.maxEvents, kMaxTraceEvents);
    std::optional<JobGroups::Builder> allJobs;
    Start started = start(scenario, bounds, [&](const JobGroup &job) { allJobs->add(job); });
    allJobs.emplace(started.scenario.jobs);
    RetryRelabeller relabeller;
    RunEnd end = simulate(started.scenario, {&relabeller}, bounds, started.makeCaller);
    // No job is left to show that such a program never ends.
    if (end.reason == EndReason::Complete && report().jobSource != JobSource::Scenario
        && (!report().exit || report().exit->isStuck))
        end.reason = EndReason::Stalled;

    started.scenario.jobs = allJobs->finish();
    if (follower)
        follower(std::make_shared<Scenario>(std::move(started.scenario)));
    EventFan fan(std::move(sinks));
    relabeller.passOn(fan);
    return end;
}

RunEnd Simulator::run(Trace &trace, const RunBounds &bounds)
{
    return run(Scenario(trace.scenario()), {&trace}, bounds,
               [&](const std::shared_ptr<const Scenario> &changed) { trace.setScenario(changed); });
}

} // namespace qs

#pragma once

#include "fresh_folder.h"
#include "program_checks.h"
#include "schedules.h"
#include "simulator.h"
#include "verdict.h"

namespace qs {

/// One run of a check.
struct TrialRun
{
    Schedule schedule;
    GradedTask task; ///< With the number of jobs that this run had.
    Timeline timeline;
    ProgramFacts facts; ///< The timeline's.
    std::vector<Check> checks = {};
    int peak = 0; ///< In flight.
    std::string hardCase = {};
};

/// Runs a program on one schedule after another, and judges each run by what all have shown of it.
class ScheduleRunner
{
public:
    /// With a `folder`, its copy of the program runs.
    ScheduleRunner(const FreshFolder *folder, std::function<bool()> isStopped)
        : m_folder(folder), m_bounds{kMaxTraceEvents, std::move(isStopped)}
    {}

    /// Forgets what is known, and runs the program on the calm schedule.
    TrialRun begin(Program program, const GradedTask &task);
    TrialRun run(Schedule schedule);
    /// The next run gets a new process.
    void dropProcess() { m_simulator.dropProcess(); }
    /// Each run from now on does.
    void isolateRuns() { m_isolatesRuns = true; }
    bool isolatesRuns() const { return m_isolatesRuns; }

    Simulator::CallerSearch findCaller(Program program);
    const GradedTask &task() const { return m_task; }
    const ProgramTraits &traits() const { return m_traits; }
    const std::optional<protocol::Caller> &caller() const { return m_caller; }
    /// With the user's own program, and not the folder's copy.
    Scenario scenarioOf(const Schedule &schedule) const;
    /// The lines of the program at which tasks still wait at the end.
    std::set<int> linesLeftWaiting(const Schedule &schedule) const;

    /// What the runs so far have cost, in turns of the program. A verdict depends on this and not
    /// on time, so that it is the same everywhere.
    std::int64_t work() const { return m_work; }
    /// The part of it that a plain limiter would not need: that of timers, and of jobs of its own.
    std::int64_t extraWork() const { return m_extraWork; }

private:
    Scenario scenarioToRun(const Schedule &schedule) const;
    TrialRun observe(Schedule schedule);
    void learnFrom(const TrialRun &run);
    bool mayHoldJobsBack(const TrialRun &run) const;
    bool findFollowUps(const TrialRun &calm);
    int findFixedLimit(const TrialRun &calm);
    void judgeRun(TrialRun &run) const;

    const FreshFolder *m_folder;
    RunBounds m_bounds;
    Simulator m_simulator;
    Program m_program;
    GradedTask m_task;
    std::optional<protocol::Caller> m_caller;
    ProgramTraits m_traits;
    std::set<TimedStart> m_timedStarts;
    bool m_isolatesRuns = false;
    std::int64_t m_work = 0;
    std::int64_t m_extraWork = 0;
};

} // namespace qs

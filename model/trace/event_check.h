#pragma once

#include "part_states.h"
#include "scenario.h"

#include <map>
#include <set>

namespace qs {

/// Stands between events from outside and the sinks and painters, which trust what they are given.
/// It checks what those rely on, not that the scheduler would have decided the same.
class EventCheck
{
public:
    explicit EventCheck(const Scenario &scenario);

    /// Whether the event can follow those before it. After a refusal, ask no more.
    bool admits(const Event &event);

private:
    struct Job
    {
        std::uint32_t attempts = 0;
        Phase phase = Phase::Pending;
        bool attemptOpen = false;
    };

    bool admitsAboutJob(const Event &event);
    bool admitsAboutRun(const Event &event);
    bool admitsAboutProgram(const Event &event);
    bool admitsAboutSteps(const Event &event);
    bool admitsMove(Job &job, const JobMoved &move) const;
    bool admitsAboutParts(Job &job, const Event &event);
    bool admitsPartMove(Job &job, const PartStates &parts, const PartMoved &move);
    bool isJob(std::int64_t id) const { return id >= 1 && id <= std::ssize(m_jobs); }

    std::int64_t m_maxJobs;
    bool m_hasPool;
    bool m_hasProgram;
    bool m_hasHedges;
    int m_partsAtOnce; ///< 0 if no job goes in parts.
    std::uint32_t m_clients;
    std::uint32_t m_servers;
    Time m_now{};
    std::vector<Job> m_jobs;
    std::set<AttemptId> m_extras;        ///< Hedged requests and parts that are in flight.
    std::map<JobId, PartStates> m_parts; ///< From their plan to their job's end.
    std::vector<bool> m_waitIsOpen;
    std::size_t m_tasks = 0;
    std::size_t m_variables = 0;
};

} // namespace qs

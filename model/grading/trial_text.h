#pragma once

#include "schedule_runner.h"

namespace qs {

/// `With 4 jobs, of which jobs 1 and 2 fail: DETAIL.`, and the usual cause if the run shows one.
QString describeFault(const TrialRun &run, std::size_t check, QString detail,
                      bool dependsOnSwitches);

/// What the runs of a check have really put a program through.
class TriedCases
{
public:
    void add(const TrialRun &run);
    bool hasSuccess() const { return m_hasSuccess; }
    /// In sentences.
    QString describe(int runs, const GradedTask &task,
                     const std::optional<protocol::Caller> &caller) const;

private:
    JobSource m_jobSource = JobSource::Scenario;
    bool m_hasSuccess = false;
    bool m_hasError = false;
    bool m_hasDrop = false;
    bool m_hasLaterArrival = false;
    bool m_hasThreads = false;
    Time m_slowestAnswer{};
    std::set<std::string> m_hardCases;
};

} // namespace qs

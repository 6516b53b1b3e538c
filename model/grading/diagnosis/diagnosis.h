#pragma once

#include "ledger.h"
#include "mistake.h"
#include "program_report.h"
#include "scenario.h"

namespace qs {

struct TrialRun;

/// The cause of a run that has failed a check, if its evidence fits one. `calm` is the same
/// program's run with all the jobs and no errors.
std::optional<Mistake> diagnoseFailure(const Program &program, const TrialRun &failed,
                                       const TrialRun &calm, bool isExercise);

/// Follows a simulation whose client is a program, to name its mistake if it goes wrong.
class RunDiagnoser final : public EventSink
{
public:
    void record(const Event &event) override;
    /// `scenario` is the one that the program has made of it.
    std::optional<Mistake> diagnose(const Scenario &scenario, const ProgramReport &report,
                                    const RunEnd &end) const;

private:
    Ledger m_ledger;
    std::string m_output;
    std::int64_t m_events = 0;
};

} // namespace qs

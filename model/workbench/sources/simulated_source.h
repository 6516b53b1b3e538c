#pragma once

#include "source.h"
#include "task.h"

namespace qs {

/// A run that is computed in virtual time, on a worker.
class SimulatedSource final : public Source
{
public:
    /// Until it is done it shows `standIn`, a run with the same past, or else nothing.
    explicit SimulatedSource(Scenario scenario, std::optional<TracedRun> standIn = {});

    Capabilities capabilities() const override { return {.isDeterministic = true}; }
    void start() override;
    bool isBusy() const override { return m_simulator.isBusy(); }

private:
    Task m_simulator;
};

} // namespace qs

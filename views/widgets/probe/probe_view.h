#pragma once

#include "probe.h"
#include "probe_plot.h"

#include <QWidget>

namespace qs {

/// The curves of a probe.
class ProbeView final : public QWidget
{
    Q_OBJECT

public:
    ProbeView();

    /// `currentLimit` is the concurrency that is being measured, or 0.
    void setSteps(const std::vector<ProbeStep> &steps, int maxLimit, int currentLimit);
    void setCurrentLimit(int limit);
    /// With the curves of the fitted server.
    void setResult(const std::vector<ProbeStep> &steps, const ProbedServer &server);
    const ProbeCurves &curves() const { return m_curves; }

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    ProbeCurves m_curves;
};

} // namespace qs

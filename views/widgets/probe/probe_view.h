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
    void setReport(const ProbeReport &report, int maxLimit, int currentLimit);
    const ProbeCurves &curves() const { return m_curves; }

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    ProbeCurves m_curves;
};

} // namespace qs

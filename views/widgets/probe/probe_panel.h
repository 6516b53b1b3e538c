#pragma once

#include "controls.h"
#include "navigator.h"
#include "probe.h"
#include "task.h"

#include <QTimer>

namespace qs {

class ProbeForm;
class ProbeVerdict;
class ProbeView;

/// Probes a real server, draws its curves as they come, and offers its advice.
class ProbePanel final : public Card
{
    Q_OBJECT

public:
    explicit ProbePanel(Navigator &navigator);

protected:
    /// No traffic goes on out of sight.
    void hideEvent(QHideEvent *event) override;

private:
    class Updates;

    void describeOrder();
    void start();
    void showSteps(const std::vector<ProbeStep> &steps, int currentLimit);
    void finish(const ProbeReport &report);

    void offer(std::optional<Scenario> scenario);
    void copyAdvice(Language language) const;
    void setRunning(bool running);

    Navigator &m_navigator;
    QPushButton *m_go;
    QPushButton *m_play;
    QPushButton *m_copy;
    ProbeForm *m_form;
    ProbeVerdict *m_verdict;
    ProbeView *m_view;
    ProbeOrder m_order; ///< The last that was started.
    Task m_task;
    std::shared_ptr<Updates> m_updates; ///< Shared with the probe, which may outlive the panel.
    QTimer m_updateTimer;
};

} // namespace qs

#pragma once

#include "controls.h"
#include "navigator.h"
#include "probe.h"
#include "task.h"

namespace qs {

class ProbeForm;
class ProbeView;

/// Probes a real server, draws its curves as they come, and offers the scenario that it ends with.
class ProbePanel final : public Card
{
    Q_OBJECT

public:
    explicit ProbePanel(Navigator &navigator);

protected:
    /// No traffic goes on out of sight.
    void hideEvent(QHideEvent *event) override;

private:
    void describeOrder();
    void start();
    void showSoFar(const ProbeReport &report, int currentLimit);
    void finish(ProbeReport report);

    void offer(std::optional<Scenario> scenario);
    void setRunning(bool running);
    void say(const QString &heading, const QString &detail, bool isProblem = false);

    Navigator &m_navigator;
    QPushButton *m_go;
    QPushButton *m_play;
    ProbeForm *m_form;
    WrappedLabel *m_heading;
    WrappedLabel *m_detail;
    ProbeView *m_view;
    ProbeOrder m_order; ///< The last that was started.
    Task m_task;
};

} // namespace qs

#pragma once

#include "live_thread.h"
#include "source.h"

#include <QTimer>

namespace qs {

/// A run of real requests. By itself it sends the scenario's jobs to the embedded server. The
/// traffic has a thread of its own, and this takes its events into the trace.
class TrafficSource : public Source
{
public:
    explicit TrafficSource(Scenario scenario, LiveThread::Traffic traffic = {});

    Capabilities capabilities() const override { return {.isReal = true, .grows = true}; }
    QString failureText(const QString &cause) const override;
    void start() override { m_thread.start(); }
    bool isBusy() const override { return !m_isReady || m_commandsOnTheirWay > 0; }
    std::shared_ptr<const Trace> lendTrace() const override;

    /// False once it has stopped for good, as at its stop time.
    bool canObey() const override;
    void obey(const Command &command) override { obeyAll({command}); }

protected:
    void obeyAll(const std::vector<Command> &commands);
    virtual void record(const Event &event);
    /// Before the events that came with it.
    virtual void noteFileAnswer(const FileAnswer & /*answer*/) {}
    /// After the events that came with it.
    virtual void noteObeyed(const Command & /*command*/) {}
    virtual void noteListening(quint16 /*port*/) {}
    virtual void noteDoubt(const QString & /*doubt*/) {}
    /// Once it has its summary.
    virtual void noteEnded() {}
    void stopThread() { m_thread.quit(); }
    Summary summarySoFar() { return m_tally.summary(endSoFar({})); }

private:
    void takeUpdates();

    Tally m_tally;
    bool m_isReady = false;
    bool m_hasClock = false;
    int m_commandsOnTheirWay = 0;
    std::shared_ptr<std::atomic<int>> m_loans = std::make_shared<std::atomic<int>>(0);
    QTimer m_afterLoans;
    LiveThread m_thread;
};

} // namespace qs

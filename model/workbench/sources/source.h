#pragma once

#include "capabilities.h"
#include "run_clock.h"
#include "traced_run.h"

#include <QObject>

namespace qs {

class SentFiles;

/// One run, and where its events come from. There is a class for each kind.
class Source : public QObject
{
    Q_OBJECT

public:
    virtual Capabilities capabilities() const = 0;
    virtual SourceTexts texts() const { return {}; }
    /// Unset unless the user should be kept aware of its traffic.
    virtual std::optional<TrafficStatus> status(Time /*now*/) const { return {}; }
    /// `cause` as a sentence that says what has not happened.
    virtual QString failureText(const QString &cause) const { return cause; }
    /// What the server said when the job ended with this status. The trace does not have it.
    virtual QString serverMessage(JobId /*job*/, Status /*status*/) const { return {}; }
    /// Null unless it sends files.
    virtual SentFiles *files() { return nullptr; }

    /// Called once, when the run before it has gone.
    virtual void start() {}
    /// It is being computed, is opening its connections, or has a command on its way.
    virtual bool isBusy() const { return false; }
    /// Whether `obey` would reach traffic that is going on. If not, a command needs another run.
    virtual bool canObey() const { return false; }
    /// Returns at once. The traffic obeys as soon as it can, which while it connects is at time 0.
    virtual void obey(const Command & /*command*/) {}
    /// Ends the traffic, and keeps the run on screen. Returns false if there is none to keep.
    virtual bool stop() { return false; }
    /// For `Restart::Repeat`: the same traffic with other settings, not yet started.
    virtual std::unique_ptr<Source> repeat(const Scenario & /*settings*/) const { return nullptr; }

    /// With every command that it has been given. The trace's own may lag behind.
    const Scenario &scenario() const { return *m_scenario; }
    const Trace &trace() const { return *m_run.trace; }
    /// The trace, for another thread to read. It does not change while this is held.
    virtual std::shared_ptr<const Trace> lendTrace() const { return m_run.trace; }
    /// For this thread only, since it may grow.
    const TracedRun &traced() const { return m_run; }
    /// Unset while the run goes on.
    const std::optional<Summary> &summary() const { return m_run.summary; }
    /// The end of the run; or, while it goes on, as if it were interrupted at `now`.
    RunEnd endSoFar(Time now) const;

signals:
    /// The trace has been replaced, or the run is ready or has ended. Not emitted for new events.
    void changed();
    /// `status` has news that the playhead does not bring.
    void statusChanged();
    /// Real traffic has begun, or its clock has been set back.
    void clockSet(qs::RunClock clock);
    /// Real traffic has obeyed a command, and goes on.
    void obeyed();
    /// There will be no run. The receiver may delete the source.
    void failed(const QString &message);

protected:
    explicit Source(Scenario scenario);

    std::shared_ptr<const Scenario> m_scenario;
    TracedRun m_run;
};

} // namespace qs

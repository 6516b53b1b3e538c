#pragma once

#include "live_thread.h"
#include "trace.h"
#include "upload_progress.h"
#include "watch_figures.h"

namespace qs {

/// Feeds one run's real traffic into its trace, on the thread that paints it.
class LiveFeed final : public QObject
{
    Q_OBJECT

public:
    /// `trace` is of `scenario`, empty, and outlives the feed.
    LiveFeed(Trace &trace, const std::shared_ptr<const Scenario> &scenario,
             const LiveThread::Traffic &traffic);
    ~LiveFeed() override;

    /// The connections are open, or the port is.
    bool isReady() const { return m_ready; }
    /// Each is null unless the traffic is of that kind.
    const UploadProgress *uploadProgress() const { return m_upload ? &*m_upload : nullptr; }
    const WatchFigures *watchFigures() const { return m_watch ? &*m_watch : nullptr; }

    /// Returns the time that the run gave the command; unset if it is not under way.
    std::optional<Time> obey(const Command &command) { return m_thread.obey(command); }
    /// Brings the trace up to a command that has been obeyed. `scenario` has it already.
    void follow(const Command &command, std::shared_ptr<const Scenario> scenario);

signals:
    void listening(quint16 port);
    void clockSet(qs::RunClock clock);
    void rested(const qs::RunEnd &end);
    /// The receiver may delete the feed.
    void failed(const QString &message);

private:
    void takeNews();
    void record(const Event &event);

    Trace &m_trace;
    std::optional<UploadProgress> m_upload;
    std::optional<WatchFigures> m_watch;
    Time m_lastCommand{};
    bool m_ready = false;
    LiveThread m_thread;
};

} // namespace qs

#pragma once

#include "event.h"
#include "run_clock.h"
#include "run_end.h"
#include "scenario.h"

#include <QThread>

#include <mutex>

namespace qs {

class LiveRun;

/// A live run on a thread of its own, so that painting never delays a request.
class LiveThread final : public QThread, private EventSink
{
    Q_OBJECT

public:
    /// What has happened since it was last asked.
    struct News
    {
        std::optional<RunClock> clock;
        std::vector<Event> events;
        std::optional<RunEnd> end;
        QString failure;
    };

    explicit LiveThread(std::shared_ptr<const Scenario> scenario);
    ~LiveThread() override;

    News takeNews();
    /// Returns the time that the run gave the command; unset if it is not under way.
    std::optional<Time> obey(const Command &command);

signals:
    void hasNews();

private:
    void run() override;
    void record(const Event &event) override;
    void report(const std::function<void(News &)> &add);

    std::shared_ptr<const Scenario> m_scenario;
    std::atomic<bool> m_closing{false};
    std::atomic<LiveRun *> m_run{nullptr};
    std::mutex m_mutex;
    News m_news;
    bool m_announced = false;
};

} // namespace qs

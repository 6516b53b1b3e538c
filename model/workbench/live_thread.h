#pragma once

#include "event.h"
#include "run_clock.h"
#include "run_end.h"
#include "scenario.h"

#include <QThread>

#include <mutex>

namespace qs {

struct Upload;

/// Real traffic on a thread of its own, so that painting never delays a request.
class LiveThread final : public QThread, private EventSink
{
    Q_OBJECT

public:
    /// Where the requests come from. With neither, they are the scenario's own jobs.
    struct Traffic
    {
        std::shared_ptr<const Upload> upload = {};
        std::optional<quint16> watchPort = {}; ///< An outside client sends them to this port.
        bool hasOwnCore = false;
    };

    /// What has happened since it was last asked.
    struct News
    {
        std::optional<quint16> port;
        std::optional<RunClock> clock;
        std::vector<JobGroup> jobs; ///< An outside client's requests.
        std::vector<Event> events;
        std::optional<RunEnd> end;
        QString failure;
    };

    LiveThread(std::shared_ptr<const Scenario> scenario, Traffic traffic);
    ~LiveThread() override;

    bool hasOwnCore() const { return m_traffic.hasOwnCore; }
    News takeNews();
    /// Returns the time that the run gave the command; unset if it is not under way.
    std::optional<Time> obey(const Command &command);

signals:
    void hasNews();

private:
    void run() override;
    void runOwnClient();
    void watchOutsideClient(quint16 port);
    void record(const Event &event) override;
    void report(const std::function<void(News &)> &add);

    std::shared_ptr<const Scenario> m_scenario;
    Traffic m_traffic;
    std::atomic<bool> m_closing{false};
    /// Set once commands can be given: an object of the thread, and what to call there.
    std::atomic<QObject *> m_host{nullptr};
    std::function<std::optional<Time>(const Command &)> m_obey;
    std::mutex m_mutex;
    News m_news;
    bool m_announced = false;
};

} // namespace qs

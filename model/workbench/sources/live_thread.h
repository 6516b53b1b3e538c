#pragma once

#include "event.h"
#include "file_answer.h"
#include "run_clock.h"
#include "run_end.h"
#include "scenario.h"
#include "watch_order.h"

#include <QThread>

#include <atomic>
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
        std::optional<WatchOrder> watch = {}; ///< An outside client sends them, until `quit`.
    };

    /// What has happened since it was last asked.
    struct Updates
    {
        std::optional<quint16> port;
        std::optional<RunClock> clock;
        std::shared_ptr<const Scenario> scenario; ///< As a program has changed it.
        std::vector<JobGroup> jobs;               ///< An outside client's requests.
        int commandsTaken = 0;
        std::vector<Command>
            obeyed; ///< Those of them that came in time, each with the run's own time.
        std::vector<FileAnswer> fileAnswers;
        std::vector<Event> events;
        QStringList doubts;
        std::optional<RunEnd> end;
        QString failure;
    };

    LiveThread(std::shared_ptr<const Scenario> scenario, Traffic traffic);
    ~LiveThread() override;

    Updates takeUpdates();
    /// At any time, even before the thread has started. It does not wait.
    void send(const std::vector<Command> &commands);

signals:
    void hasUpdates();
    void hasCommand(QPrivateSignal);

private:
    /// Returns the time that the run gave the command; unset if it has stopped for good.
    using Obey = std::function<std::optional<Time>(const Command &)>;

    void run() override;
    /// Those that wait, and from now on for as long as `host` lives.
    void takeCommands(const QObject &host, const Obey &obey);
    void runOwnClient();
    void watchOutsideClient(const WatchOrder &order);
    void record(const Event &event) override;
    void report(const std::function<void(Updates &)> &add);

    std::shared_ptr<const Scenario> m_scenario;
    Traffic m_traffic;
    std::atomic<bool> m_closing{false};

    std::mutex m_running;
    std::mutex m_mutex;
    std::vector<Command> m_commands;
    Updates m_updates;
    bool m_announced = false;
};

} // namespace qs

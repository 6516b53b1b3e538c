#include "live_thread.h"

#include "input_error.h"
#include "live_run.h"
#include "scenario_transport.h"
#include "simulator.h"
#include "upload_transport.h"
#include "watched_server.h"

namespace qs {

LiveThread::LiveThread(std::shared_ptr<const Scenario> scenario, Traffic traffic)
    : m_scenario(std::move(scenario)), m_traffic(std::move(traffic))
{}

LiveThread::~LiveThread()
{
    m_closing = true;
    quit();
    wait();
    // QThread's own joining is hidden from ThreadSanitizer.
    const std::scoped_lock lock(m_running);
}

void LiveThread::run()
{
    const std::scoped_lock lock(m_running);

    try {
        m_traffic.watch ? watchOutsideClient(*m_traffic.watch) : runOwnClient();
    } catch (const InputError &error) {
        report([&](Updates &updates) { updates.failure = error.message(); });
    }
}

void LiveThread::runOwnClient()
{
    const RunBounds bounds{kMaxTraceEvents, [this] { return m_closing.load(); }};
    Simulator host(LineMarks::On);
    const auto noteAnswer = [this](const FileAnswer &answer) {
        report([&](Updates &updates) { updates.fileAnswers.push_back(answer); });
    };
    const Simulator::Start start = host.startLive(*m_scenario, bounds, [this](const auto &changed) {
        report([&](Updates &updates) { updates.scenario = changed; });
    });
    LiveRun live(start.scenario, {this}, bounds,
                 m_traffic.upload ? UploadTransport::maker(m_traffic.upload, noteAnswer, true)
                                  : ScenarioTransport::maker(),
                 std::make_unique<RealTimekeeper>(), start.makeCaller);
    takeCommands(live, [&live](const Command &command) { return live.obey(command.action); });
    connect(&live, &LiveRun::started, &live,
            [&](RunClock clock) { report([&](Updates &updates) { updates.clock = clock; }); });
    connect(&live, &LiveRun::rested, &live,
            [this](const RunEnd &end) { report([&](Updates &updates) { updates.end = end; }); });
    live.start();
    exec();
    if (m_traffic.upload)
        live.windDown();
}

void LiveThread::watchOutsideClient(const WatchOrder &order)
{
    WatchedServer server(*m_scenario, *this, {order.upstream});
    takeCommands(server, [&server](const Command &command) { return server.obey(command); });
    connect(&server, &WatchedServer::doubted, &server, [this](const QString &doubt) {
        report([&](Updates &updates) { updates.doubts << doubt; });
    });
    connect(&server, &WatchedServer::started, &server,
            [this](RunClock clock) { report([&](Updates &updates) { updates.clock = clock; }); });
    connect(&server, &WatchedServer::requested, &server, [this](const JobGroup &job) {
        report([&](Updates &updates) { updates.jobs.push_back(job); });
    });
    server.listen(QHostAddress::LocalHost, order.port);

    report([&](Updates &updates) { updates.port = server.port(); });
    exec();
    const RunEnd end = server.finish();
    report([&](Updates &updates) { updates.end = end; });
}

void LiveThread::send(const std::vector<Command> &commands)
{
    std::unique_lock lock(m_mutex);
    m_commands.insert(m_commands.end(), commands.begin(), commands.end());
    lock.unlock();
    emit hasCommand(QPrivateSignal());
}

void LiveThread::takeCommands(const QObject &host, const Obey &obey)
{
    const auto obeyAll = [this, obey] {
        std::unique_lock lock(m_mutex);
        const std::vector<Command> commands = std::exchange(m_commands, {});
        lock.unlock();
        for (const Command &command : commands) {
            const std::optional<Time> at = obey(command);
            report([&](Updates &updates) {
                ++updates.commandsTaken;
                if (at) {
                    updates.obeyed.push_back({*at, command.action});
                    updates.end.reset(); // The run goes on.
                }
            });
        }
    };
    connect(this, &LiveThread::hasCommand, &host, obeyAll);
    obeyAll();
}

void LiveThread::record(const Event &event)
{
    report([&](Updates &updates) { updates.events.push_back(event); });
}

void LiveThread::report(const std::function<void(Updates &)> &add)
{
    std::unique_lock lock(m_mutex);
    add(m_updates);
    const bool announced = std::exchange(m_announced, true);
    lock.unlock();
    if (!announced)
        emit hasUpdates();
}

LiveThread::Updates LiveThread::takeUpdates()
{
    const std::scoped_lock lock(m_mutex);
    m_announced = false;
    return std::exchange(m_updates, {});
}

} // namespace qs

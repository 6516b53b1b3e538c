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
        m_traffic.watchPort ? watchOutsideClient(*m_traffic.watchPort) : runOwnClient();
    } catch (const InputError &error) {
        report([&](News &news) { news.failure = error.message(); });
    }
}

void LiveThread::runOwnClient()
{
    const RunBounds bounds{kMaxTraceEvents, [this] { return m_closing.load(); }};
    Simulator host(LineMarks::On);
    const auto noteAnswer = [this](const FileAnswer &answer) {
        report([&](News &news) { news.fileAnswers.push_back(answer); });
    };
    LiveRun live(*m_scenario, {this}, bounds,
                 m_traffic.upload ? UploadTransport::maker(m_traffic.upload, noteAnswer)
                                  : ScenarioTransport::maker(),
                 std::make_unique<RealTimekeeper>(), host.callerFor(*m_scenario, bounds));
    takeOrders(live, [&live](const Action &action) { return live.obey(action); });
    connect(&live, &LiveRun::started, &live,
            [&](RunClock clock) { report([&](News &news) { news.clock = clock; }); });
    connect(&live, &LiveRun::rested, &live,
            [this](const RunEnd &end) { report([&](News &news) { news.end = end; }); });
    live.start();
    exec();
}

void LiveThread::watchOutsideClient(quint16 port)
{
    WatchedServer server(*m_scenario, this);
    takeOrders(server, [&server](const Action &action) {
        const auto *set = std::get_if<SetServer>(&action);
        return server.change(set != nullptr ? set->change : ServerChange());
    });
    connect(&server, &WatchedServer::started, &server,
            [this](RunClock clock) { report([&](News &news) { news.clock = clock; }); });
    connect(&server, &WatchedServer::requested, &server,
            [this](const JobGroup &job) { report([&](News &news) { news.jobs.push_back(job); }); });
    server.listen(QHostAddress::LocalHost, port);

    report([&](News &news) { news.port = server.port(); });
    exec();
}

void LiveThread::send(const std::vector<Command> &commands)
{
    std::unique_lock lock(m_mutex);
    for (const Command &command : commands)
        m_orders.push_back(command.action);
    lock.unlock();
    emit hasOrder(QPrivateSignal());
}

void LiveThread::takeOrders(const QObject &host, const Obey &obey)
{
    const auto obeyAll = [this, obey] {
        std::unique_lock lock(m_mutex);
        const std::vector<Action> orders = std::exchange(m_orders, {});
        lock.unlock();
        for (const Action &action : orders) {
            const std::optional<Time> at = obey(action);
            report([&](News &news) {
                ++news.commandsTaken;
                if (at) {
                    news.obeyed.push_back({*at, action});
                    news.end.reset(); // The run goes on.
                }
            });
        }
    };
    connect(this, &LiveThread::hasOrder, &host, obeyAll);
    obeyAll();
}

void LiveThread::record(const Event &event)
{
    report([&](News &news) { news.events.push_back(event); });
}

void LiveThread::report(const std::function<void(News &)> &add)
{
    std::unique_lock lock(m_mutex);
    add(m_news);
    const bool announced = std::exchange(m_announced, true);
    lock.unlock();
    if (!announced)
        emit hasNews();
}

LiveThread::News LiveThread::takeNews()
{
    const std::scoped_lock lock(m_mutex);
    m_announced = false;
    return std::exchange(m_news, {});
}

} // namespace qs

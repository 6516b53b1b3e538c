#include "live_thread.h"

#include "input_error.h"
#include "live_run.h"

namespace qs {

LiveThread::LiveThread(std::shared_ptr<const Scenario> scenario) : m_scenario(std::move(scenario))
{}

LiveThread::~LiveThread()
{
    m_closing = true;
    quit();
    wait();
}

void LiveThread::run()
{
    LiveRun live(*m_scenario, {this}, {kMaxTraceEvents, &m_closing});
    connect(&live, &LiveRun::started, &live, [&](RunClock clock) {
        m_run = &live;
        report([&](News &news) { news.clock = clock; });
    });
    connect(&live, &LiveRun::rested, &live,
            [this](const RunEnd &end) { report([&](News &news) { news.end = end; }); });
    try {
        live.start();
    } catch (const InputError &error) {
        report([&](News &news) { news.failure = error.message(); });
        return;
    }
    exec();
}

std::optional<Time> LiveThread::obey(const Command &command)
{
    std::optional<Time> at;
    if (LiveRun *live = m_run) {
        const auto tell = [&] {
            if (live->isRunning())
                at = live->obey(command);
        };
        QMetaObject::invokeMethod(live, tell, Qt::BlockingQueuedConnection);
    }
    return at;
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

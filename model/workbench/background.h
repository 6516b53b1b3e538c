#pragma once

#include <QObject>

#include <atomic>
#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

namespace qs {

/// Does one piece of work at a time off the calling thread. New work makes the old stale: it is
/// told to stop, and its result is dropped.
class Background final : public QObject
{
    Q_OBJECT

public:
    using Stale = std::atomic<bool>;

    Background();
    ~Background() override;

    /// `work(stale)` runs on a worker; `done(result)` runs on this object's thread.
    template <typename Work, typename Done>
    void start(Work work, Done done)
    {
        post([work, done](const Stale &stale) -> Delivery {
            return [done, result = work(stale)]() mutable { done(std::move(result)); };
        });
    }

    void cancel();
    bool isBusy() const { return m_stale != nullptr; }

signals:
    void worked(QPrivateSignal);

private:
    using Delivery = std::function<void()>;
    using Task = std::function<Delivery(const Stale &)>;

    void post(Task task);
    void serve(const std::stop_token &closing);
    void deliver();

    std::mutex m_mutex;
    std::condition_variable_any m_posted;
    std::shared_ptr<Stale> m_stale;
    Task m_task;
    Delivery m_delivery;
    std::jthread m_worker;
};

} // namespace qs

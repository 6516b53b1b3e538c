#include "task.h"

#include "input_error.h"
#include "logging.h"

#include <QtConcurrentRun>

#include <mutex>

namespace qs {
namespace {

/// Carries an exception to the thread that waits, which QtConcurrent does only for its own type.
class Outcome
{
public:
    void capture(const std::function<void()> &work)
    {
        std::exception_ptr thrown;
        try {
            work();
        } catch (...) {
            thrown = std::current_exception();
        }
        const std::scoped_lock lock(m_mutex);
        if (thrown)
            m_thrown = std::move(thrown);
    }

    void rethrow()
    {
        const std::scoped_lock lock(m_mutex);
        if (m_thrown)
            std::rethrow_exception(std::exchange(m_thrown, nullptr));
    }

private:
    std::mutex m_mutex;
    std::exception_ptr m_thrown;
};

// More threads than a small machine has cores, so that short work does not wait for long work.
QThreadPool *sharedPool()
{
    constexpr int kMinThreads = 8;
    QThreadPool *pool = QThreadPool::globalInstance();
    pool->setMaxThreadCount(std::max(kMinThreads, QThread::idealThreadCount()));
    return pool;
}

} // namespace

Task::~Task()
{
    abandon();
}

void Task::startWork(std::function<void(const Progress &)> work, std::function<void()> done)
{
    abandon();
    const auto outcome = std::make_shared<Outcome>();
    m_watcher = new QFutureWatcher<void>(this);
    // The promise counts from 1, so that its first report is a change.
    connect(m_watcher, &QFutureWatcherBase::progressValueChanged, this, [this](int value) {
        if (value > 0)
            emit progressed(value - 1);
    });
    connect(m_watcher, &QFutureWatcherBase::finished, this,
            [this, outcome, done = std::move(done)] {
                std::exchange(m_watcher, nullptr)->deleteLater();
                try {
                    outcome->rethrow();
                } catch (const InputError &error) {
                    emit failed(error.message());
                    return;
                } catch (const std::bad_alloc &) {
                    emit failed(Tr::tr("There is not enough memory for this."));
                    return;
                }
                done();
            });
    m_watcher->setFuture(
        QtConcurrent::run(sharedPool(), [outcome, work = std::move(work)](QPromise<void> &promise) {
            outcome->capture([&] {
                work([&promise](double fraction) {
                    promise.setProgressValue(1 + static_cast<int>(100 * std::max(fraction, 0.0)));
                    return !promise.isCanceled();
                });
            });
        }));
}

// Work that has not begun has nothing to deliver, and a cancelled future would never begin it.
void Task::stop()
{
    if (canStop())
        m_watcher->cancel();
}

void Task::abandon()
{
    if (QFutureWatcher<void> *watcher = std::exchange(m_watcher, nullptr)) {
        qCDebug(logTasks) << "stale work is dropped";
        watcher->disconnect(this);
        watcher->cancel();
        watcher->deleteLater();
    }
}

void runDetached(std::function<void()> work)
{
    static_cast<void>(QtConcurrent::run(sharedPool(), std::move(work)));
}

void runOnThreads(int threads, const std::function<void()> &work,
                  const std::function<void()> &meanwhile)
{
    constexpr int kWaitMs = 50;
    Outcome outcome;
    QThreadPool pool;
    pool.setMaxThreadCount(threads);
    for (int thread = 0; thread < threads; ++thread)
        static_cast<void>(QtConcurrent::run(&pool, [&] { outcome.capture(work); }));
    while (!pool.waitForDone(kWaitMs))
        meanwhile();
    outcome.rethrow();
}

} // namespace qs

#pragma once

#include <QObject>
#include <QThreadPool>

#include <atomic>
#include <functional>
#include <memory>

namespace qs {

/// Does one piece of work at a time off the calling thread. New work makes the old stale: it is
/// told to stop, and its result is dropped.
class Background final : public QObject
{
    Q_OBJECT

public:
    using Stale = std::atomic<bool>;

    Background() { m_pool.setMaxThreadCount(1); }
    ~Background() override { cancel(); }

    /// `work(stale)` runs on a worker; `done(result)` runs on this object's thread.
    template <typename Work, typename Done>
    void start(Work work, Done done)
    {
        cancel();
        m_stale = std::make_shared<Stale>(false);
        m_pool.start([this, work, done, stale = m_stale] {
            auto deliver = [this, done, stale, result = work(*stale)]() mutable {
                if (*stale)
                    return;
                m_stale.reset();
                done(std::move(result));
            };
            if (!*stale)
                QMetaObject::invokeMethod(this, std::move(deliver), Qt::QueuedConnection);
        });
    }

    void cancel()
    {
        if (const auto stale = std::exchange(m_stale, nullptr))
            *stale = true;
    }

    bool isBusy() const { return m_stale != nullptr; }

private:
    std::shared_ptr<Stale> m_stale;
    QThreadPool m_pool;
};

} // namespace qs

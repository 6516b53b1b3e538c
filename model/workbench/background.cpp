#include "background.h"

#include "platform.h"

#include <utility>

namespace qs {

Background::Background()
{
    connect(this, &Background::worked, this, &Background::deliver, Qt::QueuedConnection);
}

Background::~Background()
{
    cancel();
}

void Background::post(Task task)
{
    cancel();
    const std::scoped_lock lock(m_mutex);
    m_stale = std::make_shared<Stale>(false);
    m_task = std::move(task);
    m_posted.notify_one();
    if (!m_worker.joinable())
        m_worker = std::jthread([this](const std::stop_token &closing) { serve(closing); });
}

void Background::cancel()
{
    const std::scoped_lock lock(m_mutex);
    if (const auto stale = std::exchange(m_stale, nullptr))
        *stale = true;
    m_task = nullptr;
    m_delivery = nullptr;
}

void Background::serve(const std::stop_token &closing)
{
    platform::runOn(platform::Cores::Both); // The window may have kept to one when it started us.
    for (;;) {
        std::unique_lock lock(m_mutex);
        if (!m_posted.wait(lock, closing, [this] { return m_task != nullptr; }))
            return;
        const Task task = std::exchange(m_task, nullptr);
        const std::shared_ptr<Stale> stale = m_stale;
        lock.unlock();

        // A stale result may be large, and is freed outside the lock.
        Delivery delivery = task(*stale);
        const std::scoped_lock again(m_mutex);
        if (!*stale) {
            m_delivery = std::move(delivery);
            emit worked(QPrivateSignal());
        }
    }
}

void Background::deliver()
{
    std::unique_lock lock(m_mutex);
    if (const Delivery delivery = std::exchange(m_delivery, nullptr)) {
        m_stale.reset();
        lock.unlock();
        delivery();
    }
}

} // namespace qs

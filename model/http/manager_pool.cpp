#include "manager_pool.h"

#include "bounds.h"
#include "platform.h"

#include <QNetworkProxy>

namespace qs {

namespace {

constexpr int kQtConnectionsPerHost = 6;

int connectionsThatFit(int filesPerConnection, int connectionsPerManager)
{
    // Its connections, its thread, and one for a socket that is closing.
    const int filesPerManager = filesPerConnection * connectionsPerManager + 2;
    constexpr int kOtherFiles = 64;
    const int managers = (platform::raiseOpenFileLimit() - kOtherFiles) / filesPerManager;
    return std::clamp(managers * connectionsPerManager, 1, kMaxLiveConnections);
}

std::unique_ptr<QNetworkAccessManager> directManager()
{
    auto manager = std::make_unique<QNetworkAccessManager>();
    manager->setProxy(QNetworkProxy::NoProxy);
    return manager;
}

} // namespace

ManagerPool::ManagerPool(int filesPerConnection, bool oneConnectionEach)
    : m_connectionsPerManager(oneConnectionEach ? 1 : kQtConnectionsPerHost),
      m_capacity(connectionsThatFit(filesPerConnection, m_connectionsPerManager))
{}

QNetworkAccessManager &ManagerPool::take()
{
    auto free = std::ranges::find_if(
        m_groups, [this](const Group &group) { return group.inUse < m_connectionsPerManager; });
    if (free == m_groups.end())
        free = m_groups.insert(free, {directManager()});
    ++free->inUse;
    ++m_inUse;
    return *free->manager;
}

void ManagerPool::release(const QNetworkAccessManager &manager)
{
    Group &group = groupOf(manager);
    --group.inUse;
    group.sinceUse.start();
    --m_inUse;
}

Time ManagerPool::idleTimeOf(const QNetworkAccessManager &manager)
{
    const QElapsedTimer &sinceUse = groupOf(manager).sinceUse;
    return std::chrono::milliseconds(sinceUse.isValid() ? sinceUse.elapsed() : 0);
}

// Deleted later, since one of its replies may be emitting a signal.
QNetworkAccessManager &ManagerPool::renew(const QNetworkAccessManager &manager)
{
    Group &group = groupOf(manager);
    QNetworkAccessManager *old = std::exchange(group.manager, directManager()).release();
    old->setParent(&m_retired);
    old->deleteLater();
    return *group.manager;
}

ManagerPool::Group &ManagerPool::groupOf(const QNetworkAccessManager &manager)
{
    return *std::ranges::find(m_groups, &manager,
                              [](const Group &group) { return group.manager.get(); });
}

} // namespace qs

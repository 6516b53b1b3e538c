#include "lanes.h"

#include "bounds.h"
#include "platform.h"

#include <QNetworkProxy>

namespace qs {
namespace {

constexpr int kLanesPerManager = 6;

int lanesThatFit(int filesPerLane)
{
    // Six lanes, the manager's thread, and one for a socket that is closing.
    const int filesPerManager = filesPerLane * kLanesPerManager + 2;
    constexpr int kOtherFiles = 64;
    const int managers = (platform::raiseOpenFileLimit() - kOtherFiles) / filesPerManager;
    return std::clamp(managers * kLanesPerManager, 1, kMaxLiveConnections);
}

} // namespace

Lanes::Lanes(int filesPerLane, bool usesSystemProxy)
    : m_capacity(lanesThatFit(filesPerLane)), m_usesSystemProxy(usesSystemProxy)
{
    if (usesSystemProxy)
        QNetworkProxyFactory::setUseSystemConfiguration(true);
}

QNetworkAccessManager &Lanes::take()
{
    auto free = std::ranges::find_if(
        m_groups, [](const Group &group) { return group.inUse < kLanesPerManager; });
    if (free == m_groups.end()) {
        free = m_groups.insert(free, {std::make_unique<QNetworkAccessManager>()});
        if (!m_usesSystemProxy)
            free->manager->setProxy(QNetworkProxy::NoProxy);
    }
    ++free->inUse;
    ++m_inUse;
    return *free->manager;
}

void Lanes::release(const QNetworkAccessManager &manager)
{
    --std::ranges::find(m_groups, &manager, [](const Group &group) {
          return group.manager.get();
      })->inUse;
    --m_inUse;
}

} // namespace qs

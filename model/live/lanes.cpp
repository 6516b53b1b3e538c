#include "lanes.h"

#include "bounds.h"
#include "platform.h"

#include <QNetworkProxy>

namespace qs {
namespace {

constexpr int kLanesPerManager = 6;

int lanesThatFit()
{
    // Both ends of six connections, the manager's thread, and one for a socket that is closing.
    constexpr int kFilesPerManager = 2 * kLanesPerManager + 2;
    constexpr int kOtherFiles = 64;
    const int managers = (platform::raiseOpenFileLimit() - kOtherFiles) / kFilesPerManager;
    return std::clamp(managers * kLanesPerManager, 1, kMaxLiveConnections);
}

} // namespace

Lanes::Lanes() : m_capacity(lanesThatFit()) {}

QNetworkAccessManager &Lanes::take()
{
    auto free = std::ranges::find_if(
        m_groups, [](const Group &group) { return group.inUse < kLanesPerManager; });
    if (free == m_groups.end()) {
        free = m_groups.insert(free, {std::make_unique<QNetworkAccessManager>()});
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

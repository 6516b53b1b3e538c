#pragma once

#include "timebase.h"

#include <QElapsedTimer>
#include <QNetworkAccessManager>

#include <memory>

namespace qs {

/// A `QNetworkAccessManager` opens at most six connections to a host and queues the rest unseen.
/// So there is one for every six connections, and a request takes one of those for as long as it is
/// in flight.
class ManagerPool
{
public:
    /// A request holds `filesPerConnection` descriptors: each end of its connection that is in this
    /// process, and any file that it sends. Qt does not say which of a manager's connections a
    /// request is on; `oneConnectionEach` leaves no doubt, at the cost of a thread for each.
    ManagerPool(int filesPerConnection, bool oneConnectionEach);

    /// How many requests can be in flight, given the files that the process may open.
    int capacity() const { return m_capacity; }
    int inUse() const { return m_inUse; }

    /// The manager of a free connection. The first ones are preferred, since their connections are
    /// open.
    QNetworkAccessManager &take();
    void release(const QNetworkAccessManager &manager);
    /// Since the manager last carried a request; 0 if it never has.
    Time idleTimeOf(const QNetworkAccessManager &manager);
    /// Closes the connections of a manager that carries no request, and gives its successor.
    QNetworkAccessManager &renew(const QNetworkAccessManager &manager);

private:
    struct Group
    {
        std::unique_ptr<QNetworkAccessManager> manager;
        int inUse = 0;
        QElapsedTimer sinceUse = {};
    };

    Group &groupOf(const QNetworkAccessManager &manager);

    std::vector<Group> m_groups;
    QObject m_retired; ///< The parent of managers that wait to be deleted.
    int m_connectionsPerManager;
    int m_capacity;
    int m_inUse = 0;
};

} // namespace qs

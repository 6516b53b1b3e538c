#pragma once

#include "controls.h"
#include "race.h"
#include "run_actions.h"

namespace qs {

/// The comparison's runs as the painter takes them. It has no lanes until all are done.
Race raceOf(const Comparison &comparison, bool bySlot);

/// The variants of a comparison, side by side, under the buttons that choose and add them.
class ComparePanel final : public Card
{
    Q_OBJECT

public:
    ComparePanel(Workbench &bench, const RunActions &runActions, QAction *bySlot, QMenu *races);

    /// For the Compare menu.
    QList<QAction *> variantActions() const
    {
        return m_choose + QList<QAction *>{m_add, m_remove, m_ownServers};
    }

private:
    void build(const RunActions &runActions, QAction *bySlot, QMenu *races);
    void refresh();

    Workbench &m_bench;
    QList<QAction *> m_choose;
    QAction *m_add;
    QAction *m_remove;
    QAction *m_ownServers;
};

} // namespace qs

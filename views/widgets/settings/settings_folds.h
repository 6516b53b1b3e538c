#pragma once

#include "controller.h"
#include "topics.h"

#include <QWidget>

class QSpinBox;
class QVBoxLayout;

namespace qs {

class EachServerFold;
class FieldRow;
class Fold;

/// A control for every field of one side of the scenario, folded away by topic.
class SettingsFolds final : public QWidget
{
    Q_OBJECT

public:
    SettingsFolds(Controller &controller, Side side);

    void refresh();

private:
    void addFolds(QVBoxLayout &column);
    void addScenarioRows(QVBoxLayout &rows, const Topic &topic);
    void addGroupRows(QVBoxLayout &rows);
    std::size_t group() const;

    Controller &m_controller;
    Side m_side;
    Fold *m_more = nullptr; ///< Holds all the others, but for the run's own.
    EachServerFold *m_eachServer = nullptr;
    std::vector<std::pair<const Topic *, Fold *>> m_folds;
    QSpinBox *m_group = nullptr;
    std::vector<std::pair<const Field<Scenario> *, FieldRow *>> m_rows;
    std::vector<std::pair<const Field<JobGroup> *, FieldRow *>> m_groupRows;
};

} // namespace qs

#pragma once

#include "controller.h"

#include <QWidget>

class QSpinBox;
class QVBoxLayout;

namespace qs {

class FieldRow;
class Fold;

/// The settings of one server among several. It shows only where there are several.
class EachServerFold final : public QWidget
{
    Q_OBJECT

public:
    explicit EachServerFold(Controller &controller);

    void refresh();

private:
    void addRows(QVBoxLayout &rows);

    Controller &m_controller;
    Fold *m_fold;
    QSpinBox *m_server = nullptr;
    std::vector<std::pair<const Field<ServerSettings> *, FieldRow *>> m_rows;
};

} // namespace qs

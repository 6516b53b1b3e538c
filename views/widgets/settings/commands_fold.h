#pragma once

#include "controller.h"

#include <QWidget>

namespace qs {

class Fold;

/// Lists the document's timed commands, and lets the user remove them. Hidden while there are none.
class CommandsFold final : public QWidget
{
    Q_OBJECT

public:
    explicit CommandsFold(Controller &controller);

    void refresh();

private:
    void fillRows();

    Controller &m_controller;
    Fold *m_fold;
    QWidget *m_holder = nullptr;
    QWidget *m_rows = nullptr;
    std::vector<Command> m_listed;
    std::size_t m_count = 0;
};

} // namespace qs

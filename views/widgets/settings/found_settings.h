#pragma once

#include "controller.h"

#include <QWidget>

namespace qs {

/// The controls of the fields that a search finds, by their name, topic, help or path.
class FoundSettings final : public QWidget
{
    Q_OBJECT

public:
    explicit FoundSettings(Controller &controller);

    void search(const QString &words);
    void refresh();

private:
    Controller &m_controller;
    QWidget *m_rows = nullptr;
    std::vector<std::function<void()>> m_refreshers;
};

} // namespace qs

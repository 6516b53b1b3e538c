#pragma once

#include "hand_scheduler.h"

#include <QWidget>

class QCheckBox;
class QLabel;
class QPlainTextEdit;
class QTabBar;

namespace qs {

class WrappedLabel;

/// Under the program: what it has printed by the playhead, how it did in its checks, its tasks, or
/// Queuescope's own caller of it.
class CodeResults final : public QWidget
{
    Q_OBJECT

public:
    explicit CodeResults(HandScheduler &scheduler);

    bool checksOrder() const;
    void showOutput();
    void showChecks();
    void showCaller();
    bool isShowingChecks() const;
    /// In a panel of that height. There is room for every check.
    int heightWithin(int panelHeight) const;

signals:
    void pageChanged();

private:
    struct CheckRow
    {
        QLabel *sign;
        WrappedLabel *rule;
        QLabel *count;
    };

    QWidget *makeChecks();
    void refreshOutput();
    void refreshChecks();
    void refreshCaller();

    CodeSession &m_session;
    QTabBar *m_tabs;
    QCheckBox *m_ordered;
    QPlainTextEdit *m_output;
    QWidget *m_caller;
    std::array<CheckRow, 10> m_rows{};
    WrappedLabel *m_notes;
    bool m_runHasCaller = false;
    std::optional<std::size_t> m_linesShown;
};

} // namespace qs

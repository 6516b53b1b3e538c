#pragma once

#include "code_session.h"

#include <QWidget>

class QCheckBox;
class QLabel;
class QPlainTextEdit;
class QTabBar;

namespace qs {

class WrappedLabel;

/// Under the program: what it has printed by the playhead, or how it did in its checks.
class CodeResults final : public QWidget
{
    Q_OBJECT

public:
    explicit CodeResults(CodeSession &session);

    bool checksOrder() const;
    void showOutput();
    void showChecks();
    bool isShowingChecks() const;
    /// With room for every check.
    int leastHeight() const;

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

    CodeSession &m_session;
    QTabBar *m_tabs;
    QCheckBox *m_ordered;
    QPlainTextEdit *m_output;
    std::array<CheckRow, 5> m_rows{};
    std::optional<std::size_t> m_linesShown;
};

} // namespace qs

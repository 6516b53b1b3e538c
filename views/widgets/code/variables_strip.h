#pragma once

#include "code_session.h"

#include <QWidget>

namespace qs {

/// The program's variables at the playhead, with a mark on those that have just changed. It is
/// hidden for a run that has none.
class VariablesStrip final : public QWidget
{
    Q_OBJECT

public:
    explicit VariablesStrip(CodeSession &session);

    /// `busy = 3 (was 2)` for each that exists.
    QStringList inWords() const;

protected:
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;

private:
    void refresh();
    /// A place for each that fits. They stay where they are for the whole run.
    std::vector<QRectF> places() const;
    QFont type() const;

    CodeSession &m_session;
    std::vector<StepLog::Variable> m_variables;
};

} // namespace qs

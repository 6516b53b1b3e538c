#pragma once

#include "run_actions.h"
#include "view_state.h"

#include <QWidget>

class QScrollArea;

namespace qs {

class WrappedLabel;

/// One sentence under the stage: why the selected job waits, how the run ended, or what to watch.
/// It grows to hold the whole text, and what is longer than a few lines scrolls.
class SentenceBar final : public QWidget
{
    Q_OBJECT

public:
    SentenceBar(ViewState &state, const RunActions &actions);

protected:
    void resizeEvent(QResizeEvent *event) override;

private:
    void fitType();
    void fitHeight();
    void refresh();

    ViewState &m_state;
    WrappedLabel *m_text;
    QScrollArea *m_scroller;
    QWidget *m_cancel;
    QWidget *m_retry;
    int m_textHeight = 0; ///< The most that a text of this run has needed at this width.
};

} // namespace qs

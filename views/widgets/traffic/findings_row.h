#pragma once

#include "controls.h"
#include "view_state.h"

namespace qs {

/// What was found in a watched client, one sentence at a time, with a way to its moment.
class FindingsRow final : public QWidget
{
public:
    explicit FindingsRow(ViewState &view);

    /// With none, it hides.
    void setFindings(const std::vector<ClientFinding> &findings);

private:
    void refresh();
    void goToMoment();

    ViewState &m_view;
    std::vector<ClientFinding> m_findings;
    std::size_t m_shown = 0;
    WrappedLabel *m_text;
    QPushButton *m_goTo;
    QPushButton *m_next;
};

} // namespace qs

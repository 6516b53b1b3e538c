#pragma once

#include "code_session.h"

#include <QWidget>

class QLineEdit;

namespace qs {

/// Queuescope's own caller of the user's limiter: the call, which the user may change, and the text
/// that makes it, with its marks.
class CallerView final : public QWidget
{
    Q_OBJECT

public:
    explicit CallerView(CodeSession &session);

private:
    void refresh();

    CodeSession &m_session;
    QLineEdit *m_call;
};

} // namespace qs

#include "caller_view.h"

#include "appearance.h"
#include "controls.h"
#include "marked_code.h"

#include <QLineEdit>
#include <QPushButton>

namespace qs {

CallerView::CallerView(CodeSession &session) : m_session(session), m_call(new QLineEdit)
{
    m_call->setObjectName(QStringLiteral("codeCall"));
    m_call->setAccessibleName(Tr::tr("The call of your limiter"));
    m_call->setToolTip(Tr::tr("If Queuescope's guess is wrong, write the call here, with the names "
                              "limit, items, task or tasks"));
    m_call->setFont(codeFont(13));
    m_call->setClearButtonEnabled(true);
    auto *play = new QPushButton(Tr::tr("Play"));
    play->setObjectName(QStringLiteral("playCaller"));
    play->setToolTip(Tr::tr("Run your limiter with this caller, on the scenario's jobs"));
    play->setFocusPolicy(Qt::TabFocus);

    auto *head = new QHBoxLayout;
    head->setContentsMargins(8, 2, 0, 0);
    head->addWidget(plainLabel(Tr::tr("Call"), {13}));
    head->addWidget(m_call, 1);
    head->addWidget(play);
    auto *column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(4);
    column->addLayout(head);
    column->addWidget(new MarkedCode(session, MarkedCode::Part::Caller), 1);
    setFocusProxy(m_call);

    connect(m_call, &QLineEdit::textEdited, &session, &CodeSession::setCall);
    connect(m_call, &QLineEdit::returnPressed, &session, &CodeSession::runWithCaller);
    connect(play, &QPushButton::clicked, &session, &CodeSession::runWithCaller);
    connect(&session, &CodeSession::changed, this, &CallerView::refresh);
    refresh();
}

void CallerView::refresh()
{
    const QString own = QString::fromStdString(m_session.draft().call);
    if (own != m_call->text().trimmed())
        m_call->setText(own);
    const std::optional<CodeSession::OwnCaller> caller = m_session.caller();
    m_call->setPlaceholderText(caller ? QString::fromStdString(caller->call)
                                      : Tr::tr("such as pool(limit, items, task)"));
}

} // namespace qs

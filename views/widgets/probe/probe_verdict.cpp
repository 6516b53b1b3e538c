#include "probe_verdict.h"

#include "format.h"

namespace qs {

ProbeVerdict::ProbeVerdict()
    : m_heading(new WrappedLabel({}, kStrongType)), m_detail(new WrappedLabel({}, {13})),
      m_doubts(new WrappedLabel({}, {13}, QPalette::BrightText)),
      m_basis(new WrappedLabel({}, {13}, QPalette::PlaceholderText))
{
    m_heading->setObjectName(QStringLiteral("probeVerdict"));
    m_detail->setObjectName(QStringLiteral("probeBasis"));
    m_doubts->setObjectName(QStringLiteral("probeDoubts"));
    auto *words = packed<QVBoxLayout>({m_heading, m_detail, m_doubts, m_basis});
    words->layout()->setSpacing(3);
    words->layout()->setAlignment(Qt::AlignTop);
    for (QLabel *label : {m_heading, m_detail, m_doubts, m_basis}) {
        label->setMinimumWidth(1);
        label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    }
    setAccessibleName(Tr::tr("The probe's verdict"));
    setFrameShape(QFrame::NoFrame);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Maximum);
    setWidget(words);
    words->setAutoFillBackground(false);
    viewport()->setAutoFillBackground(false);
}

void ProbeVerdict::say(const QString &heading, const QStringList &details,
                       const QStringList &doubts, const QString &basis)
{
    m_heading->setText(heading);
    m_heading->setForegroundRole(QPalette::WindowText);
    m_detail->setText(details.join(u'\n'));
    m_doubts->setText(plural(doubts.size(), Tr::tr("One doubt: "), Tr::tr("%1 doubts: "))
                      + doubts.join(u' '));
    m_doubts->setVisible(!doubts.isEmpty());
    m_basis->setText(basis);
    m_basis->setVisible(!basis.isEmpty());
    updateGeometry();
}

void ProbeVerdict::complain(const QString &heading, const QString &detail)
{
    say(heading, {detail});
    m_heading->setForegroundRole(QPalette::BrightText);
}

QSize ProbeVerdict::sizeHint() const
{
    return {100, widget()->heightForWidth(width()) + 2};
}

void ProbeVerdict::resizeEvent(QResizeEvent *event)
{
    QScrollArea::resizeEvent(event);
    updateGeometry();
}

} // namespace qs

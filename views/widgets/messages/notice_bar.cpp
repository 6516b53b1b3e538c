#include "notice_bar.h"

#include "appearance.h"
#include "controls.h"
#include "tr.h"

#include <QAccessible>
#include <QBoxLayout>

namespace qs {

NoticeBar::NoticeBar() : m_text(new WrappedLabel({}, kBodyType))
{
    m_text->setObjectName(QStringLiteral("notice"));

    m_text->setMinimumWidth(1);
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto *close = new GlyphButton(Glyph::Cross, Tr::tr("Dismiss"));
    connect(close, &QPushButton::clicked, this, &QWidget::hide);
    auto *row = new QHBoxLayout(this);
    row->setContentsMargins(16, 6, 6, 6);
    row->addWidget(m_text, 1);
    row->addWidget(close);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
    m_fade.setSingleShot(true);
    connect(&m_fade, &QTimer::timeout, this, &QWidget::hide);
    hide();
}

void NoticeBar::flash(const QString &message)
{
    showNote(message);
    m_fade.start(std::chrono::seconds(6));
}

void NoticeBar::present(const QString &message, bool isProblem)
{
    m_isProblem = isProblem;
    m_text->setText(message);
    m_fade.stop();
    show();
    update();
    QAccessibleEvent alert(m_text, QAccessible::Alert);
    QAccessible::updateAccessibility(&alert);
    if (isProblem)
        emit problemShown();
}

void NoticeBar::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(this);
    Canvas canvas(painter, themeOf(palette()));
    const Hue &hue = m_isProblem ? canvas.theme.failed : canvas.theme.flight;
    canvas.box(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 10, hue.wash, QPen(hue.strong, 1));
}

} // namespace qs

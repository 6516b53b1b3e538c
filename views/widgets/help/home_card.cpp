#include "home_card.h"

#include "appearance.h"

namespace qs {

HomeCard::HomeCard(const char *name, HomeIcon icon, const QString &title, const QString &text)
    : m_emblem(icon), m_picture(new QWidget), m_text(new WrappedLabel({}, {13}))
{
    setObjectName(QLatin1String(name));
    setAccessibleName(title);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Minimum);
    setMaximumHeight(130);
    m_picture->setFixedSize(104, 66);
    m_text->setMinimumWidth(1);
    QWidget *words = packed<QVBoxLayout>({plainLabel(title, kHeadingType, QPalette::Link), m_text});
    auto *column = static_cast<QBoxLayout *>(words->layout());
    column->setSpacing(2);
    column->insertStretch(0);
    column->addStretch();
    auto *row = new QHBoxLayout(this);
    row->setContentsMargins(10, 6, 8, 6);
    row->setSpacing(12);
    for (QWidget *part : {m_picture, words}) {
        part->setAttribute(Qt::WA_TransparentForMouseEvents);
        row->addWidget(part);
    }
    describe(icon, text);
}

void HomeCard::describe(HomeIcon icon, const QString &text)
{
    m_emblem = icon;
    m_text->setText(text);
    setAccessibleDescription(text);
    update();
}

void HomeCard::paintEvent(QPaintEvent *event)
{
    QPushButton::paintEvent(event);
    QPainter painter(this);
    Canvas canvas(painter, themeOf(palette()));
    paintHomeIcon(canvas, m_picture->geometry(), m_emblem);
}

} // namespace qs

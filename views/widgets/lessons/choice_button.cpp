#include "choice_button.h"

#include "appearance.h"

#include <QPainter>

namespace qs {

ChoiceButton::ChoiceButton(const QString &text, int padding, const QString &remark)
{
    QLabel *label = new WrappedLabel(text, {15});
    QLabel *aside = plainLabel(remark, {12}, QPalette::PlaceholderText);
    auto *row = new QHBoxLayout(this);
    row->setContentsMargins(32, padding, 8, padding);
    row->setSpacing(remark.isEmpty() ? 0 : 4);
    for (QLabel *part : {label, aside}) {
        part->setAttribute(Qt::WA_TransparentForMouseEvents);
        row->addWidget(part, part == label ? 1 : 0);
    }
    setAccessibleName(text);
    setAccessibleDescription(remark);
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Minimum); // As high as the text wraps.
}

void ChoiceButton::setMark(std::optional<Glyph> mark)
{
    m_mark = mark;
    update();
}

void ChoiceButton::paintEvent(QPaintEvent *event)
{
    QPushButton::paintEvent(event);
    QPainter painter(this);
    Canvas canvas(painter, themeOf(palette()));
    const Theme &theme = canvas.theme;
    const double radius = 5 * typeZoom(*this);
    const QPointF centre(17, height() / 2.0);
    if (m_mark)
        canvas.glyph(*m_mark, centre, radius,
                     m_mark == Glyph::Tick    ? theme.ok.strong
                     : m_mark == Glyph::Cross ? theme.failed.strong
                                              : theme.flight.strong);
    else
        canvas.box({centre - QPointF(radius, radius), QSizeF(2, 2) * radius}, radius, {},
                   QPen(theme.muted(), 1));
}

} // namespace qs

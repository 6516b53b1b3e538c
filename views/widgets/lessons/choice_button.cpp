#include "choice_button.h"

#include "appearance.h"
#include "lesson_text.h"
#include "tr.h"

#include <QPainter>

namespace qs {

ChoiceButton::ChoiceButton(const QString &text, int padding, const QString &remark, Type type)
{
    QWidget *label = nullptr;
    if (text.contains(u'`'))
        label = new LessonText(text, type);
    else
        label = new WrappedLabel(text, type);
    QLabel *aside = plainLabel(remark, {12}, QPalette::PlaceholderText);
    auto *row = new QHBoxLayout(this);
    row->setContentsMargins(32, padding, 8, padding);
    row->setSpacing(remark.isEmpty() ? 0 : 4);
    for (QWidget *part : std::initializer_list<QWidget *>{label, aside}) {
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

void ChoiceButton::setNumber(int number)
{
    QLabel *label = plainLabel(QString::number(number), {13}, QPalette::PlaceholderText);
    label->setAttribute(Qt::WA_TransparentForMouseEvents);
    label->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    label->setContentsMargins(0, 0, 8, 0);
    followTypeSize(label, [label] { label->setFixedWidth(qRound(17 * typeZoom(*label)) + 8); });
    auto *row = static_cast<QBoxLayout *>(layout());
    row->insertWidget(0, label);
    row->setContentsMargins(row->contentsMargins() - QMargins(4, 0, 0, 0));
    row->setSpacing(0);
    setAccessibleName(Tr::tr("%1. %2").arg(QString::number(number), accessibleName()));
}

QSize ChoiceButton::sizeHint() const
{
    return isFlat() ? layout()->minimumSize() : QPushButton::sizeHint();
}

QSize ChoiceButton::minimumSizeHint() const
{
    return sizeHint();
}

void ChoiceButton::paintEvent(QPaintEvent *event)
{
    if (!isFlat() || underMouse() || hasFocus())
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

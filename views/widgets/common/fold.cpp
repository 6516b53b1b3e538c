#include "fold.h"

#include "appearance.h"
#include "controls.h"

#include <QBoxLayout>

namespace qs {
namespace {

constexpr const char *kChangedProperty = "isChanged";

class FoldHeading final : public QAbstractButton
{
public:
    QSize sizeHint() const override { return {100, 28}; }

protected:
    void paintEvent(QPaintEvent * /*event*/) override
    {
        QPainter painter(this);
        Canvas canvas(painter, themeOf(palette()));
        const Theme &theme = canvas.theme;
        const QColor ink = hasFocus() || underMouse() ? theme.flight.strong : theme.text;
        if (hasFocus())
            canvas.box(QRectF(rect()).adjusted(0, 3, 0, -3), 6, theme.flight.wash);
        canvas.glyph(isChecked() ? Glyph::ChevronDown : Glyph::ChevronRight, {5, height() / 2.0},
                     3.5, ink);
        QRectF row = QRectF(rect()).adjusted(16, 0, 0, 0);
        row.setLeft(row.left() + canvas.text(row, text(), {13, QFont::Medium}, ink) + 5);
        if (property(kChangedProperty).toBool())
            row.setLeft(row.left() + canvas.text(row, QStringLiteral("•"), {}, theme.flight.strong)
                        + 5);
        canvas.text(row, accessibleDescription(), kSmallType, theme.muted(), Qt::AlignRight);
    }
};

} // namespace

Fold::Fold(const QString &title, std::function<void(QVBoxLayout &)> fill)
    : m_heading(new FoldHeading)
{
    m_heading->setText(title);
    m_heading->setCheckable(true);
    m_heading->setFocusPolicy(Qt::TabFocus);
    m_heading->setAttribute(Qt::WA_Hover);
    auto *column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(0);

    column->addWidget(m_heading);

    connect(m_heading, &QAbstractButton::toggled, this,
            [this, column, fill = std::move(fill)](bool open) {
                if (m_contents == nullptr) {
                    m_contents = new QWidget;
                    auto *rows = new QVBoxLayout(m_contents);
                    rows->setContentsMargins(0, 2, 0, 12);
                    rows->setSpacing(12);
                    fill(*rows);
                    column->addWidget(m_contents);
                    // Made late, the contents would come last in the order of Tab.
                    QWidget *previous = m_heading;
                    for (QWidget *widget : m_contents->findChildren<QWidget *>()) {
                        if ((widget->focusPolicy() & Qt::TabFocus) != 0)
                            setTabOrder(std::exchange(previous, widget), widget);
                    }
                }
                m_contents->setVisible(open);
            });
}

bool Fold::isChanged() const
{
    return m_heading->property(kChangedProperty).toBool();
}

void Fold::setSummary(const QString &summary, bool isChanged)
{
    if (summary == m_heading->accessibleDescription() && isChanged == this->isChanged())
        return;
    m_heading->setProperty(kChangedProperty, isChanged);
    m_heading->setAccessibleDescription(summary);
    m_heading->setToolTip(isChanged ? plainTip(summary) : QString()); // A long list is elided.
    m_heading->update();
}

} // namespace qs

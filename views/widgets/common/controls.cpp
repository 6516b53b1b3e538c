#include "controls.h"

#include "appearance.h"
#include "format.h"
#include "tr.h"

#include <QAction>
#include <QEvent>
#include <QKeyEvent>
#include <QMenu>

namespace qs {
namespace {

class WheelGuard final : public QObject
{
public:
    using QObject::QObject;

    bool eventFilter(QObject * /*watched*/, QEvent *event) override
    {
        if (event->type() != QEvent::Wheel)
            return false;
        event->ignore();
        return true;
    }
};

class FirstShow final : public QObject
{
public:
    FirstShow(QWidget *widget, std::function<void()> fill)
        : QObject(widget), m_fill(std::move(fill))
    {}

    bool eventFilter(QObject *watched, QEvent *event) override
    {
        if (event->type() == QEvent::Show && m_fill) {
            std::exchange(m_fill, {})();
            for (QWidget *child : watched->findChildren<QWidget *>(Qt::FindDirectChildrenOnly)) {
                if (!child->testAttribute(Qt::WA_WState_ExplicitShowHide))
                    child->show();
            }
        }
        return false;
    }

private:
    std::function<void()> m_fill;
};

void makePlain(QLabel &label, Type type, QPalette::ColorRole role)
{
    label.setTextFormat(Qt::PlainText);
    label.setFont(themeFont(type.pixels, type.weight));
    label.setForegroundRole(role);
}

} // namespace

void fillWhenShown(QWidget *widget, std::function<void()> fill)
{
    widget->installEventFilter(new FirstShow(widget, std::move(fill)));
}

void showOnly(std::initializer_list<std::pair<QWidget *, bool>> widgets)
{
    for (const bool shows : {false, true}) {
        for (const auto &[widget, isWanted] : widgets) {
            const bool isAsWanted = widget->testAttribute(Qt::WA_WState_ExplicitShowHide)
                                    && widget->isHidden() != shows;
            if (isWanted == shows && !isAsWanted) {
                widget->setVisible(shows);
                widget->parentWidget()->updateGeometry(); // A splitter would tell its layout later.
            }
        }
    }
}

void hideWhenPresenting(QWidget *widget)
{
    followTypeSize(widget, [widget] {
        // Showing a widget that has no parent yet would make a window of it.
        if (isTypeLarge() || widget->testAttribute(Qt::WA_WState_ExplicitShowHide))
            widget->setHidden(isTypeLarge());
    });
}

void keepRoomWhenHidden(QWidget &widget)
{
    QSizePolicy policy = widget.sizePolicy();
    policy.setRetainSizeWhenHidden(true);
    widget.setSizePolicy(policy);
}

void addGroups(QMenu &menu, std::initializer_list<QList<QAction *>> groups)
{
    for (const QList<QAction *> &group : groups) {
        menu.addSeparator();
        menu.addActions(group);
    }
}

QLabel *plainLabel(const QString &text, Type type, QPalette::ColorRole role)
{
    auto *label = new QLabel;
    makePlain(*label, type, role);
    label->setText(text);
    return label;
}

WrappedLabel::WrappedLabel(const QString &text, Type type, QPalette::ColorRole role)
{
    makePlain(*this, type, role);
    setWordWrap(true);
    setText(text);
}

void WrappedLabel::setText(const QString &text)
{
    QLabel::setText(keepUnitsWithNumbers(text));
}

QString plainTip(const QString &text)
{
    return text.isEmpty() ? text
                          : QLatin1String("<qt>") + keepUnitsWithNumbers(text).toHtmlEscaped()
                                + QLatin1String("</qt>");
}

QString plainCaption(const QString &text)
{
    return QString(text).replace(u'&', QLatin1String("&&"));
}

QPushButton *actionButton(QAction *action, std::optional<Glyph> glyph)
{
    QPushButton *button = glyph ? new GlyphButton(*glyph, action->iconText()) : new QPushButton;
    button->setObjectName(action->objectName());
    button->setFont(themeFont(13, QFont::Medium));
    button->setFocusPolicy(Qt::TabFocus);
    const auto mirror = [button, action, glyph] {
        if (!glyph)
            button->setText(action->iconText());
        button->setEnabled(action->isEnabled());
        button->setCheckable(action->isCheckable());
        button->setChecked(action->isChecked());
        const QString keys = action->shortcut().toString(QKeySequence::NativeText);
        button->setToolTip(keys.isEmpty() ? action->toolTip()
                                          : QStringLiteral("%1 (%2)").arg(action->toolTip(), keys));
    };
    mirror();
    QObject::connect(action, &QAction::changed, button, mirror);
    QObject::connect(action, &QAction::visibleChanged, button,
                     [=] { button->setVisible(action->isVisible()); });
    if (!action->isVisible())
        button->hide();
    QObject::connect(button, &QPushButton::clicked, action, [=] {
        action->trigger();
        mirror();
    });
    return button;
}

void ignoreWheel(QWidget *widget)
{
    widget->setFocusPolicy(Qt::StrongFocus);
    widget->installEventFilter(new WheelGuard(widget));
}

bool needsKey(const QWidget *focused, const QKeyEvent &key)
{
    if (focused == nullptr || key.modifiers() != Qt::NoModifier)
        return false;
    if (key.key() == Qt::Key_Space)
        return focused->inherits("QAbstractButton") || focused->inherits("QComboBox");
    const bool moves = key.key() >= Qt::Key_Home && key.key() <= Qt::Key_Down;
    return moves
           && (focused->inherits("QSlider") || focused->inherits("QTabBar")
               || focused->inherits("QListView"));
}

bool isPlainKey(const QKeyEvent &key)
{
    return !key.modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier | Qt::MetaModifier)
           && (key.key() < Qt::Key_F1 || key.key() > Qt::Key_F35);
}

bool hasAllWords(const QString &text, const QString &words)
{
    return std::ranges::all_of(words.split(u' ', Qt::SkipEmptyParts), [&](const QString &word) {
        return text.contains(word, Qt::CaseInsensitive);
    });
}

QLabel *changeMark()
{
    QLabel *mark = plainLabel(QStringLiteral("•"), {}, QPalette::Link);
    mark->setObjectName(QStringLiteral("changeMark"));
    mark->setAccessibleName(Tr::tr("Differs from its default"));
    mark->setToolTip(mark->accessibleName());
    keepRoomWhenHidden(*mark);
    mark->hide();
    return mark;
}

QWidget *divider(Qt::Orientation orientation)
{
    auto *line = new QWidget;
    line->setAutoFillBackground(true);
    line->setBackgroundRole(QPalette::Mid);
    orientation == Qt::Horizontal ? line->setFixedHeight(1) : line->setFixedWidth(1);
    return line;
}

QScrollArea *verticalScroller(QWidget *contents)
{
    auto *scroller = new QScrollArea;
    scroller->setWidget(contents);
    scroller->setWidgetResizable(true);
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    return scroller;
}

GlyphButton::GlyphButton(Glyph glyph, const QString &name) : m_glyph(glyph)
{
    setAccessibleName(name);
    setToolTip(name);
    setFixedSize(32, 32);
    setFocusPolicy(Qt::TabFocus);
}

void GlyphButton::paintEvent(QPaintEvent *event)
{
    QPushButton::paintEvent(event);
    QPainter painter(this);
    Canvas(painter, themeOf(palette()))
        .glyph(m_glyph, QRectF(rect()).center(), 4.5, palette().color(QPalette::ButtonText));
}

Card::Card()
{
    setBackgroundRole(QPalette::Window);
    setContentsMargins(1, 6, 1, 6);
}

void Card::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(this);
    Canvas canvas(painter, themeOf(palette()));
    canvas.box(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 10, canvas.theme.card,
               QPen(canvas.theme.line, 1));
}

} // namespace qs

#pragma once

#include "canvas.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QScrollArea>

// Small widgets that several panels are built from.

namespace qs {

/// The widgets in a row or a column, with no gaps.
template <typename Layout>
QWidget *packed(std::initializer_list<QWidget *> widgets, QWidget *holder = new QWidget)
{
    auto *layout = new Layout(holder);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    for (QWidget *widget : widgets)
        layout->addWidget(widget);
    return holder;
}

/// Calls `fill` just before `widget` is first shown. What is out of sight need not slow the start.
void fillWhenShown(QWidget *widget, std::function<void()> fill);

/// Shows those that are marked, and hides the others first, since the window would grow to hold
/// both.
void showOnly(std::initializer_list<std::pair<QWidget *, bool>> widgets);
void hideWhenPresenting(QWidget *widget);
void keepRoomWhenHidden(QWidget &widget);

/// Adds the actions to a menu, with a line between groups.
void addGroups(QMenu &menu, std::initializer_list<QList<QAction *>> groups);

/// A label that never reads its text as markup.
QLabel *plainLabel(const QString &text = {}, Type type = {},
                   QPalette::ColorRole role = QPalette::WindowText);

/// A label for sentences. It wraps them, but never between a number and its unit.
class WrappedLabel final : public QLabel
{
public:
    explicit WrappedLabel(const QString &text = {}, Type type = {},
                          QPalette::ColorRole role = QPalette::WindowText);

    /// Hides `QLabel::setText`, which is not virtual.
    void setText(const QString &text);
};

/// Users' text for a tooltip, which Qt would otherwise read as markup.
QString plainTip(const QString &text);
/// Users' text for a button or a menu, where `&` would mark a shortcut.
QString plainCaption(const QString &text);

/// A button that stands for `action`: its short text, its state and its shortcut.
QPushButton *actionButton(QAction *action, std::optional<Glyph> glyph = {});

/// Keeps the mouse wheel from changing `widget` when the user only means to scroll past it.
void ignoreWheel(QWidget *widget);

/// Whether the focused control is worked with this key, which must then be no shortcut.
bool needsKey(const QWidget *focused, const QKeyEvent &key);
/// Pressed alone or with Shift, and no function key.
bool isPlainKey(const QKeyEvent &key);

/// For a search: whether `text` has each of the words, in any letter case.
bool hasAllWords(const QString &text, const QString &words);

/// A dot that says of a setting that it differs from its default. It is hidden at first, and keeps
/// its room, so that no control moves when it appears.
QLabel *changeMark();

QWidget *divider(Qt::Orientation orientation);

/// A frameless area in which `contents` fill the width, and scroll if they are too high.
QScrollArea *verticalScroller(QWidget *contents = nullptr);

class GlyphButton final : public QPushButton
{
    Q_OBJECT

public:
    GlyphButton(Glyph glyph, const QString &name);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    Glyph m_glyph;
};

/// A rounded sheet on the window's ground.
class Card : public QWidget
{
    Q_OBJECT

public:
    Card();

protected:
    void paintEvent(QPaintEvent *event) override;
};

} // namespace qs

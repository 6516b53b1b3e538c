#include "term_lookup.h"

#include "controls.h"
#include "glossary.h"
#include "run_view.h"
#include "tr.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QContextMenuEvent>
#include <QMenu>
#include <QTabBar>
#include <QTextBlock>
#include <QTextDocumentFragment>
#include <QTextEdit>
#include <QToolTip>

namespace qs {
namespace {

/// Events for a text go to its viewport.
QTextEdit *textAround(const QWidget *viewport)
{
    auto *text = qobject_cast<QTextEdit *>(viewport->parentWidget());
    return text != nullptr && text->isReadOnly() ? text : nullptr;
}

QString wordsOfWidget(QWidget *widget, QPoint pixel)
{
    if (const QTextEdit *text = textAround(widget))
        return text->cursorForPosition(pixel).block().text();
    if (auto *view = qobject_cast<RunView *>(widget))
        return view->wordsAt(pixel);
    if (const auto *label = qobject_cast<QLabel *>(widget))
        return label->textFormat() == Qt::PlainText
                   ? label->text()
                   : QTextDocumentFragment::fromHtml(label->text()).toPlainText();
    if (const auto *button = qobject_cast<QAbstractButton *>(widget))
        return button->text();
    if (const auto *tabs = qobject_cast<QTabBar *>(widget))
        return tabs->tabText(tabs->tabAt(pixel));
    const auto *choice = qobject_cast<QComboBox *>(widget);
    return choice != nullptr ? choice->currentText() : QString();
}

bool inheritsTip(const QWidget *widget)
{
    return widget != nullptr
           && (!widget->toolTip().isEmpty() || inheritsTip(widget->parentWidget()));
}

} // namespace

QString meaningsTip(const QString &text)
{
    constexpr std::size_t kMaxTerms = 3;
    std::vector<const Term *> terms = termsIn(text);
    std::ranges::stable_sort(terms, {}, &Term::isCommon);
    QString html;
    for (const Term *term : std::span(terms).first(std::min(terms.size(), kMaxTerms)))
        html += QStringLiteral("<p><b>%1</b>: %2</p>")
                    .arg(term->name.toHtmlEscaped(), term->meaning.toHtmlEscaped());
    return html.isEmpty() ? html : html + Tr::tr("<p><i>Right-click for the glossary.</i></p>");
}

TermLookup::TermLookup(QWidget &window) : m_window(window)
{
    QCoreApplication::instance()->installEventFilter(this);
}

bool TermLookup::eventFilter(QObject *watched, QEvent *event)
{
    if (event->type() != QEvent::ToolTip && event->type() != QEvent::ContextMenu)
        return false;
    auto *widget = qobject_cast<QWidget *>(watched);
    if (widget == nullptr || widget->window() != &m_window)
        return false;
    if (event->type() == QEvent::ToolTip) {
        const auto *help = static_cast<QHelpEvent *>(event);
        const QString tip = inheritsTip(widget) || qobject_cast<RunView *>(widget) != nullptr
                                ? QString()
                                : meaningsTip(wordsOfWidget(widget, help->pos()));
        if (!tip.isEmpty())
            QToolTip::showText(help->globalPos(), tip, widget);
        return !tip.isEmpty();
    }
    const auto *click = static_cast<QContextMenuEvent *>(event);
    const std::vector<const Term *> terms = termsIn(wordsOfWidget(widget, click->pos()));
    if (terms.empty())
        return false;
    auto *menu = new QMenu(&m_window);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (widget->contextMenuPolicy() == Qt::ActionsContextMenu)
        menu->addActions(widget->actions());
    if (const auto *label = qobject_cast<QLabel *>(widget);
        label != nullptr && label->hasSelectedText())
        menu->addAction(Tr::tr("&Copy"), this, [text = label->selectedText()] {
            QApplication::clipboard()->setText(text);
        });
    if (QTextEdit *text = textAround(widget); text != nullptr && text->textCursor().hasSelection())
        menu->addAction(Tr::tr("&Copy"), text, &QTextEdit::copy);
    menu->addSeparator();
    for (const Term *term : terms)
        menu->addAction(Tr::tr("What does “%1” mean?").arg(term->name), this,
                        [this, term] { emit asked(term->name); });
    menu->popup(click->globalPos());
    event->accept();
    return true;
}

} // namespace qs

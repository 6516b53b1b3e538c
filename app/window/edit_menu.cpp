#include "edit_menu.h"

#include "controls.h"
#include "scenario_edits.h"

#include <QAbstractSpinBox>
#include <QApplication>
#include <QKeyEvent>
#include <QLineEdit>

namespace qs {

EditMenu::EditMenu(Controller &controller, QWidget &window)
    : QMenu(Tr::tr("&Edit"), &window), m_bench(controller.bench()),
      m_undo(addAction(QString(), QKeySequence::Undo, &m_bench, &Workbench::undo)),
      m_redo(addAction(QString(), &m_bench, &Workbench::redo)),
      m_keepSettings(addAction(Tr::tr("&Start with the last limit and server"), this,
                               [&controller] { controller.keepFinalSettings(); })),
      m_clearCommands(addAction(Tr::tr("&Clear the timed commands"), this,
                                [&controller] { controller.clearCommands(); }))
{
    insertSeparator(m_keepSettings);
    m_redo->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
    m_undo->setObjectName(QStringLiteral("undo"));
    m_redo->setObjectName(QStringLiteral("redo"));
    m_keepSettings->setObjectName(QStringLiteral("keepSettings"));
    m_clearCommands->setObjectName(QStringLiteral("clearCommands"));
    connect(&m_bench, &Workbench::changed, this, &EditMenu::refresh);
    connect(qApp, &QApplication::focusChanged, this,
            [this, &window](QWidget * /*old*/, QWidget *now) {
                if (now != nullptr && now->window() == &window)
                    now->installEventFilter(this);
            });
    refresh();
}

// A text box would keep these keys for itself. It needs them only while something is being typed.
bool EditMenu::eventFilter(QObject *watched, QEvent *event)
{
    if (event->type() != QEvent::ShortcutOverride)
        return false;
    const QKeySequence keys(static_cast<QKeyEvent *>(event)->keyCombination());
    const auto *entry = qobject_cast<QLineEdit *>(watched);
    const bool isSettled = entry != nullptr ? !entry->isModified()
                                            : qobject_cast<QAbstractSpinBox *>(watched) != nullptr;
    return isSettled && (m_undo->shortcuts() + m_redo->shortcuts()).contains(keys);
}

void EditMenu::refresh()
{
    const auto caption = [this](const QString &form, const QString &step) {
        constexpr int kWidest = 420;
        return form.arg(plainCaption(fontMetrics().elidedText(step, Qt::ElideRight, kWidest)))
            .trimmed();
    };
    const QUndoStack &history = m_bench.document().history();
    m_undo->setText(caption(Tr::tr("&Undo %1"), history.undoText()));
    m_redo->setText(caption(Tr::tr("&Redo %1"), history.redoText()));
    // During an upload or a watch, all of these would change a document that is out of sight.
    const bool isShown = m_bench.showsDocument();
    m_undo->setEnabled(isShown && history.canUndo());
    m_redo->setEnabled(isShown && history.canRedo());
    const std::vector<Command> &commands = m_bench.document().scenario().commands;
    m_clearCommands->setEnabled(isShown && !commands.empty());
    m_keepSettings->setEnabled(isShown
                               && std::ranges::any_of(commands, isSetting, &Command::action));
}

} // namespace qs

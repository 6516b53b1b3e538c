#include "course_window.h"

#include "code_edit.h"
#include "controls.h"
#include "lesson_editor.h"
#include "lesson_panel.h"
#include "lines_to_change.h"

#include <QKeyEvent>

namespace qs {
namespace {

QString captionOfFold(const Boilerplate &boilerplate)
{
    QStringList contents = boilerplate.names;
    if (boilerplate.hasImports)
        contents.prepend(Tr::tr("imports"));
    return Tr::tr("Lines 1 to %1 are folded: %2")
        .arg(QString::number(boilerplate.lines), contents.join(Tr::tr(", ")));
}

} // namespace

CourseWindow::CourseWindow(Tutor &tutor, Navigator &navigator, RunActions &runActions,
                           QWidget &window)
    : m_tutor(tutor), m_navigator(navigator), m_runActions(runActions), m_window(window),
      m_write(new QAction(Tr::tr("Write a lesson…"), &window)), m_clickOn(new QAction(&window)),
      m_clickBack(new QAction(&window)), m_side(packed<QHBoxLayout>({divider(Qt::Vertical)})),
      m_underStage(packed<QHBoxLayout>({}, new Card))
{
    m_underStage->layout()->setContentsMargins(2, 2, 2, 2);
    m_write->setObjectName(QStringLiteral("writeLesson"));
    m_clickOn->setShortcut(Qt::Key_PageDown);
    m_clickBack->setShortcut(Qt::Key_PageUp);
    window.addActions({m_clickOn, m_clickBack});

    connect(m_write, &QAction::triggered, this, &CourseWindow::showEditor);
    connect(m_clickOn, &QAction::triggered, &tutor, &Tutor::clickOn);
    connect(m_clickBack, &QAction::triggered, &tutor, &Tutor::clickBack);
    connect(&tutor, &Tutor::editorAsked, this, &CourseWindow::showEditor);
    navigator.follow(this, [this](const Workspace &now) {
        placePanel(now);
        lendClicker(now);
    });
}

void CourseWindow::focusPanel()
{
    m_panel->focusFirstControl();
}

void CourseWindow::useEditor(CodeEdit &editor)
{
    const auto show = [this, &editor] { showLinesToChange(editor); };
    connect(&m_tutor.code(), &CodePageController::programShown, &editor, show);
    connect(&m_tutor, &Tutor::turned, &editor, [this, &editor] {
        if (!m_tutor.code().isActive())
            editor.unfold();
    });
    if (m_tutor.code().isActive())
        show();
}

void CourseWindow::showLinesToChange(CodeEdit &editor)
{
    const LessonProgram &program = m_tutor.code().program();
    const QString text = editor.toPlainText();
    const Boilerplate boilerplate = boilerplateOf(text, program);
    const LineRange lines = linesToChange(text, program).value_or(LineRange());
    editor.fold(boilerplate.lines, captionOfFold(boilerplate));
    editor.keepInView(lines.first, lines.last);
}

bool CourseWindow::eventFilter(QObject *watched, QEvent *event)
{
    if (event->type() == QEvent::MouseButtonPress && qobject_cast<QPushButton *>(watched) != nullptr
        && qobject_cast<QPushButton *>(m_window.focusWidget()) != nullptr
        && m_panel->isAncestorOf(m_window.focusWidget()))
        emit focusReleased();
    // The editor would keep the clicker's keys for itself.
    if (event->type() != QEvent::ShortcutOverride || !m_clickOn->isEnabled())
        return false;
    const int key = static_cast<QKeyEvent *>(event)->key();
    return key == Qt::Key_PageDown || key == Qt::Key_PageUp;
}

void CourseWindow::placePanel(const Workspace &now)
{
    if (m_panel == nullptr && now.side() == Workspace::Side::Lessons) {
        m_panel = new LessonPanel(m_tutor);
        QCoreApplication::instance()->installEventFilter(this);
    }
    QWidget *holder = now.lesson() == Workspace::OpenLesson::CodePage ? m_underStage : m_side;
    if (m_panel != nullptr && m_panel->parentWidget() != holder)
        static_cast<QBoxLayout *>(holder->layout())->insertWidget(0, m_panel);
}

void CourseWindow::lendClicker(const Workspace &now)
{
    const bool turnsPages = now.isPresenting() && now.lesson() != Workspace::OpenLesson::None;
    m_runActions.setStepsByPageKeys(!turnsPages);
    m_clickOn->setEnabled(turnsPages);
    m_clickBack->setEnabled(turnsPages);
}

void CourseWindow::showEditor()
{
    if (m_editor == nullptr) {
        m_editor = new LessonEditor(m_tutor, &m_window);
        connect(m_editor, &LessonEditor::previewing, this,
                [this] { m_navigator.go(&Workspace::showSide, Workspace::Side::Lessons); });
    }
    if (m_navigator.workspace().side()
        == Workspace::Side::Lessons) // Runs are set up in the settings.
        m_navigator.go(&Workspace::showSide, Workspace::Side::Settings);
    m_editor->show();
    m_editor->raise();
    m_editor->activateWindow();
}

bool CourseWindow::confirmClose()
{
    return m_tutor.code().mayReplaceDraft() && (m_editor == nullptr || m_editor->confirmDiscard());
}

void CourseWindow::closeEditor()
{
    delete m_editor;
}

} // namespace qs

#pragma once

#include "navigator.h"
#include "run_actions.h"

#include <QPointer>

class QWidget;

namespace qs {

class CodeEdit;
class LessonEditor;
class LessonPanel;

/// The course's part of the window: where its panel stands, a clicker's keys, and the lesson
/// editor.
class CourseWindow final : public QObject
{
    Q_OBJECT

public:
    CourseWindow(Tutor &tutor, Navigator &navigator, RunActions &runActions, QWidget &window);

    QAction *editorAction() const { return m_write; }
    /// The panel stands in one of these two, and on a code page in the second.
    QWidget *side() const { return m_side; }
    QWidget *underStage() const { return m_underStage; }
    void focusPanel();
    /// From now on, a code page opens with the lines to change in view there.
    void useEditor(CodeEdit &editor);

    /// Saves the student's program, and asks about a lesson that is being written.
    bool confirmClose();
    /// Before the tutor goes.
    void closeEditor();

signals:
    /// The user has gone over to the mouse, so the keys should work the run again.
    void focusReleased();

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    void placePanel(const Workspace &now);
    void lendClicker(const Workspace &now);
    void showEditor();
    void showLinesToChange(CodeEdit &editor);

    Tutor &m_tutor;
    Navigator &m_navigator;
    RunActions &m_runActions;
    QWidget &m_window;
    QAction *m_write;
    QAction *m_clickOn;
    QAction *m_clickBack;
    QWidget *m_side;
    QWidget *m_underStage;
    LessonPanel *m_panel = nullptr;
    QPointer<LessonEditor> m_editor;
};

} // namespace qs

#pragma once

#include "navigator.h"

#include <QWidget>

class QSplitter;

namespace qs {

class CodeFiles;
class CourseWindow;
class Documents;
class StartPage;

/// All that is under the top bar: a side panel beside the work area, or Home in their place. It
/// shows what the workspace says, and moves the focus with it.
class WindowBody final : public QWidget
{
    Q_OBJECT

public:
    WindowBody(Navigator &navigator, QWidget *settings, CourseWindow &course, CodeFiles &code,
               Documents &documents, QWidget *area);

    /// Opens Home, with the focus on its search.
    void findPreset();
    /// After a lesson's page is turned.
    void focusLessonPage();

private:
    QWidget *makeCodeSide(CodeFiles &code);
    QWidget *makeHome(Documents &documents);
    void showWorkspace(const Workspace &now);
    void moveFocus(const Workspace &before, const Workspace &now);

    Navigator &m_navigator;
    CourseWindow &m_course;
    QWidget *m_area;
    QWidget *m_settingsSide;
    QWidget *m_codeSide;
    QSplitter *m_splitter;
    QWidget *m_work = nullptr;
    QWidget *m_home;
    StartPage *m_startPage = nullptr; ///< Made when Home is first shown.
    Workspace m_shown;
};

} // namespace qs

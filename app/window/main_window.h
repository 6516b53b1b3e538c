#pragma once

#include "code_files.h"
#include "course_window.h"
#include "crash_recovery.h"
#include "documents.h"
#include "help_menu.h"
#include "real_traffic.h"
#include "tour_guide.h"
#include "view_settings.h"
#include "workspace_actions.h"

#include <QMainWindow>

namespace qs {

class SidePanel;
class TopBar;
class WindowBody;
class WorkArea;

/// Assembles the parts of the window, and decides nothing.
class MainWindow final : public QMainWindow
{
    Q_OBJECT

public:
    MainWindow();
    ~MainWindow() override;

    /// Maximised, on a screen that is too low for the window and its title bar.
    void showToFit();
    /// In place of what could not be opened, whose message stays.
    void openDemo();

    Workbench &bench() { return m_bench; }
    Controller &controller() { return m_controller; }
    CrashRecovery &recovery() { return m_recovery; }
    Documents &documents() { return m_documents; }
    CodeFiles &code() { return m_codeFiles; }
    Tutor &tutor() { return m_tutor; }
    Navigator &navigator() { return m_navigator; }
    TourGuide &tour() { return m_tour; }

protected:
    bool event(QEvent *event) override;
    void closeEvent(QCloseEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void dragEnterEvent(QDragEnterEvent *event) override;
    void dropEvent(QDropEvent *event) override;

private:
    void makeMenus(QMenu *presets);
    QMenu *makePresetMenu();
    void addTour(const TopBar &top, const SidePanel &settings);
    void connectParts();
    void connectMessages();

    ViewSettings m_viewSettings;
    Workbench m_bench;
    Controller m_controller;
    RunActions m_actions;
    Documents m_documents;
    CrashRecovery m_recovery;
    RealTraffic m_traffic;
    CodeSession m_session;
    CodeFiles m_codeFiles;
    Tutor m_tutor;
    Navigator m_navigator;
    WorkspaceActions m_places;
    TourGuide m_tour;
    CourseWindow m_course;
    HelpMenu m_help;
    WorkArea *m_area;
    WindowBody *m_body = nullptr;
};

} // namespace qs

#pragma once

#include "documents.h"
#include "run_actions.h"
#include "view_settings.h"

#include <QMainWindow>

namespace qs {

class NoticeBar;

/// Assembles the parts of the window, and decides nothing.
class MainWindow final : public QMainWindow
{
    Q_OBJECT

public:
    MainWindow();
    ~MainWindow() override;

    OpenRun &run() { return m_run; }
    Documents &documents() { return m_documents; }

protected:
    bool event(QEvent *event) override;

private:
    QWidget *makeWorkArea();
    void makeMenus(QMenu *presets);

    ViewSettings m_viewSettings;
    OpenRun m_run;
    RunActions m_actions;
    Documents m_documents;
    NoticeBar *m_notice;
};

/// Opens the window on the file or preset that the arguments name, or else on the classic demo.
int runWindow(int &argc, char **argv);

} // namespace qs

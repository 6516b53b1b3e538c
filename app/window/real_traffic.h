#pragma once

#include "open_run.h"

class QAction;
class QWidget;

namespace qs {

class UploadDialog;

/// The ways into a run that is more than a scenario: uploading files, and watching a client.
class RealTraffic final : public QObject
{
    Q_OBJECT

public:
    RealTraffic(OpenRun &run, QWidget &window);

    /// Nothing is sent until the user has seen where it would go.
    void offerUpload(const QStringList &paths = {});

    QAction *addFiles;
    QAction *watch;

signals:
    void failed(const QString &message);

private:
    void upload();
    void askForPort();

    OpenRun &m_run;
    QWidget &m_window;
    UploadDialog *m_dialog = nullptr;
};

} // namespace qs

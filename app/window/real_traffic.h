#pragma once

#include "workbench.h"

class QAction;
class QWidget;

namespace qs {

class UploadDialog;
class WatchDialog;

/// Starts the runs that are not made from a scenario: uploading files, and watching a client.
class RealTraffic final : public QObject
{
    Q_OBJECT

public:
    RealTraffic(Workbench &bench, QWidget &window);

    /// Nothing is sent until the user has seen where it would go.
    void offerUpload(const QStringList &paths = {});

    QAction *uploadFiles;
    QAction *watch;

signals:
    void failed(const QString &message);

private:
    void upload();
    void offerWatch();

    Workbench &m_bench;
    QWidget &m_window;
    UploadDialog *m_dialog = nullptr;
    QStringList m_forgottenPaths; ///< Of the latest upload, if it has no log.
    WatchDialog *m_watchDialog = nullptr;
};

} // namespace qs

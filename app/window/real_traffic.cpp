#include "real_traffic.h"

#include "file_prompts.h"
#include "report_failure.h"
#include "resume_log.h"
#include "sent_files.h"
#include "upload_dialog.h"
#include "waiting_dialog.h"
#include "watch_dialog.h"

#include <QAction>

namespace qs {

RealTraffic::RealTraffic(Workbench &bench, QWidget &window)
    : QObject(&window), uploadFiles(new QAction(Tr::tr("Upload &files…"), this)),
      watch(new QAction(Tr::tr("&Watch my client…"), this)), m_bench(bench), m_window(window)
{
    uploadFiles->setObjectName(QStringLiteral("uploadFiles"));
    uploadFiles->setIconText(Tr::tr("Upload…"));
    uploadFiles->setShortcut(Qt::CTRL | Qt::Key_U);
    uploadFiles->setToolTip(
        Tr::tr("Upload real files or folders; you can also drop them on the window"));
    connect(uploadFiles, &QAction::triggered, this, [this] { offerUpload(); });
    watch->setObjectName(QStringLiteral("watch"));
    connect(watch, &QAction::triggered, this, &RealTraffic::offerWatch);
}

void RealTraffic::offerUpload(const QStringList &paths)
{
    if (m_dialog == nullptr) {
        m_dialog = new UploadDialog(&m_window);
        connect(m_dialog, &QDialog::accepted, this, &RealTraffic::upload);
    }
    m_dialog->setClient(m_bench.settingsShown().client);
    const SentFiles *shown = m_bench.source().files();
    const bool noneArrived =
        shown != nullptr && shown->unsent().count() == m_bench.source().scenario().jobCount();
    m_dialog->setPaths(paths.isEmpty() && noneArrived ? std::exchange(m_forgottenPaths, {})
                                                      : paths);
    m_dialog->open();
}

void RealTraffic::upload()
{
    runOrReportFailure(this, [this] {
        // The log is read only once the upload on screen can no longer add to it.
        if (m_dialog->order().logPath) {
            m_bench.endOutsideTraffic();
            if (!m_bench.showsDocument())
                return;
        }
        const auto upload = std::make_shared<Upload>();
        const auto prepare = [&upload, order = m_dialog->order()](const Progress &progress) {
            *upload = prepareUpload(order, progress);
        };
        if (!runBehindDialog(&m_window, Tr::tr("Looking for files"), prepare))
            return;
        if (upload->log) {
            if (const QString doubt = upload->log->doubt();
                !doubt.isEmpty() && !askToAdopt(&m_window, doubt)) {
                offerUpload();
                return;
            }
            upload->log->begin();
        }
        // Without a log, sending the same files again would send them all twice.
        m_forgottenPaths = upload->log ? QStringList() : m_dialog->takePaths();
        m_bench.upload(upload);
    });
}

void RealTraffic::offerWatch()
{
    if (m_watchDialog == nullptr) {
        m_watchDialog = new WatchDialog(&m_window);
        connect(m_watchDialog, &QDialog::accepted, this, [this] {
            runOrReportFailure(this, [this] { m_bench.watch(m_watchDialog->order()); });
        });
    }
    m_watchDialog->open();
}

} // namespace qs

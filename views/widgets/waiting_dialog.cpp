#include "waiting_dialog.h"

#include "controls.h"
#include "tr.h"

#include <QEventLoop>
#include <QProgressDialog>
#include <QThread>
#include <QTimer>

#include <atomic>

namespace qs {

bool runBehindDialog(QWidget *parent, const QString &title,
                     const std::function<void(const Progress &)> &work)
{
    constexpr int kSteps = 1000;
    std::atomic<int> done{0};
    std::atomic<bool> cancelled{false};
    bool told = false;
    std::exception_ptr failure;
    const std::unique_ptr<QThread> worker(QThread::create([&] {
        try {
            work([&](double fraction) {
                done = static_cast<int>(fraction * kSteps);
                told = cancelled;
                return !told;
            });
        } catch (...) {
            failure = std::current_exception();
        }
    }));
    worker->start();

    // Most work is over before a dialog could be read.
    if (!worker->wait(150)) {
        QProgressDialog dialog({}, Tr::tr("Cancel"), 0, 0, parent);
        dialog.setWindowTitle(Tr::tr("Queuescope"));
        dialog.setLabel(plainLabel(title));
        dialog.setWindowModality(Qt::WindowModal);
        dialog.setAutoReset(false);
        dialog.setMinimumWidth(380);
        QObject::disconnect(&dialog, SIGNAL(canceled()), &dialog, SLOT(cancel()));
        QObject::connect(&dialog, &QProgressDialog::canceled, &dialog, [&] { cancelled = true; });
        dialog.show();

        QEventLoop loop;
        QTimer poll;
        QObject::connect(&poll, &QTimer::timeout, &loop, [&] {
            if (worker->isFinished()) {
                loop.quit();
            } else if (done > 0) {
                dialog.setMaximum(kSteps);
                dialog.setValue(done);
            }
        });
        poll.start(40);
        loop.exec();
        worker->wait();
    }
    if (failure)
        std::rethrow_exception(failure);
    return !told;
}

} // namespace qs

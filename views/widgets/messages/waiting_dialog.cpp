#include "waiting_dialog.h"

#include "controls.h"
#include "input_error.h"
#include "task.h"

#include <QDialog>
#include <QEventLoop>
#include <QProgressBar>
#include <QTimer>

namespace qs {

namespace {

/// Stays until the worker has finished, since the work uses what lies behind it.
class WaitingDialog final : public QDialog
{
public:
    WaitingDialog(QWidget *parent, const QString &title, Task &task) : QDialog(parent), m_task(task)
    {
        setWindowTitle(Tr::tr("Queuescope"));
        setMinimumWidth(380);
        auto *bar = new QProgressBar;
        bar->setRange(0, 0);
        auto *cancel = new QPushButton(Tr::tr("Cancel"));
        cancel->setEnabled(task.canStop());
        connect(cancel, &QPushButton::clicked, this, &WaitingDialog::reject);
        auto *column = new QVBoxLayout(this);
        column->addWidget(plainLabel(title));
        column->addWidget(bar);
        column->addWidget(cancel, 0, Qt::AlignRight);
        connect(&task, &Task::progressed, this, [bar, cancel](int percent) {
            bar->setMaximum(percent > 0 ? 100 : 0);
            bar->setValue(percent);
            cancel->setEnabled(true);
        });
    }

    void reject() override { m_task.stop(); }

private:
    Task &m_task;
};

} // namespace

bool runBehindDialog(QWidget *parent, const QString &title,
                     const std::function<void(const Progress &)> &work)
{
    Task task;
    QEventLoop loop;
    bool wasFinished = false;
    std::optional<QString> failure;
    QObject::connect(&task, &Task::failed, &loop, [&](const QString &message) {
        failure = message;
        loop.quit();
    });
    // The worker must not keep a copy of `work`, which may hold a borrowed trace that is released
    // when this returns.
    const auto run = [&work](const Progress &progress) {
        bool goesOn = true;
        work([&](double fraction) { return goesOn = progress(fraction); });
        return goesOn;
    };
    task.start(run, [&](bool finished) {
        wasFinished = finished;
        loop.quit();
    });

    // Most work is over before a dialog could be read.
    QTimer patience;
    QObject::connect(&patience, &QTimer::timeout, &loop, &QEventLoop::quit);
    patience.start(std::chrono::milliseconds(70));
    loop.exec(QEventLoop::ExcludeUserInputEvents);
    patience.stop();
    if (task.isBusy()) {
        WaitingDialog dialog(parent, title, task);
        dialog.setWindowModality(Qt::ApplicationModal);
        dialog.show();
        loop.exec();
    }
    // Only if the application is quitting, which ends every event loop.
    while (task.isBusy())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
    if (failure)
        throw InputError(*failure);
    return wasFinished;
}

} // namespace qs

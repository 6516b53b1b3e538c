#include "waiting_dialog.h"

#include "controls.h"
#include "platform.h"
#include "tr.h"

#include <QDialog>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QThread>
#include <QTimer>

namespace qs {
namespace {

/// What the worker and the dialog tell each other.
struct WorkState
{
    std::atomic<double> done{-1}; ///< Negative until the work reports.
    std::atomic<bool> cancelled{false};
};

/// Stays until the worker has finished, since the work uses what lies behind it.
class WaitingDialog final : public QDialog
{
public:
    WaitingDialog(QWidget *parent, const QString &title, const QThread &worker, WorkState &state)
        : QDialog(parent), m_state(state)
    {
        setWindowTitle(Tr::tr("Queuescope"));
        setMinimumWidth(380);
        auto *bar = new QProgressBar;
        bar->setRange(0, 0);
        auto *cancel = new QPushButton(Tr::tr("Cancel"));
        cancel->setEnabled(false); // Work that never reports cannot be told to stop.
        connect(cancel, &QPushButton::clicked, this, &WaitingDialog::reject);
        auto *column = new QVBoxLayout(this);
        column->addWidget(plainLabel(title));
        column->addWidget(bar);
        column->addWidget(cancel, 0, Qt::AlignRight);

        connect(&m_poll, &QTimer::timeout, this, [this, bar, cancel, &worker] {
            if (worker.isFinished()) {
                accept();
            } else if (m_state.done >= 0) {
                bar->setMaximum(100);
                bar->setValue(static_cast<int>(m_state.done * 100));
                cancel->setEnabled(!m_state.cancelled);
            }
        });
        m_poll.start(40);
    }

    void reject() override { m_state.cancelled = true; }

private:
    WorkState &m_state;
    QTimer m_poll;
};

} // namespace

bool runBehindDialog(QWidget *parent, const QString &title,
                     const std::function<void(const Progress &)> &work)
{
    WorkState state;
    bool told = false;
    std::exception_ptr failure;
    const std::unique_ptr<QThread> worker(QThread::create([&] {
        platform::runOn(platform::Cores::Both);
        try {
            work([&](double fraction) {
                state.done = fraction;
                told = state.cancelled;
                return !told;
            });
        } catch (...) {
            failure = std::current_exception();
        }
    }));
    worker->start();
    // Most work is over before a dialog could be read.
    if (!worker->wait(150))
        WaitingDialog(parent, title, *worker, state).exec();
    worker->wait();
    if (failure)
        std::rethrow_exception(failure);
    return !told;
}

} // namespace qs

#include "traffic_bar.h"

#include "appearance.h"
#include "findings_row.h"
#include "sent_files.h"
#include "tr.h"
#include "unsent_files_dialog.h"

namespace qs {

TrafficBar::TrafficBar(Workbench &bench, const RunActions &actions)
    : m_bench(bench), m_where(new WrappedLabel({}, {14, QFont::DemiBold})),
      m_figures(new WrappedLabel({}, {13})), m_remark(new WrappedLabel({}, {13})),
      m_progress(new QWidget), m_trouble(new WrappedLabel({}, kBodyType, QPalette::BrightText)),
      m_showUnsent(new QPushButton(Tr::tr("List them…"))),
      m_retryFailed(new QPushButton(Tr::tr("Retry all failed"))),
      m_troubleRow(packed<QHBoxLayout>({m_trouble, m_showUnsent, m_retryFailed})),
      m_findings(new FindingsRow(bench.view()))
{
    setObjectName(QStringLiteral("traffic"));
    m_showUnsent->setObjectName(QStringLiteral("showUnsent"));
    m_retryFailed->setObjectName(QStringLiteral("retryFailed"));
    m_progress->setFixedSize(120, 8);
    QWidget *statusRow = packed<QHBoxLayout>(
        {packed<QVBoxLayout>({m_where, m_figures}), m_progress, actionButton(actions.endTraffic)});
    for (const QWidget *row : {statusRow, m_troubleRow}) {
        row->layout()->setSpacing(8);
        static_cast<QBoxLayout *>(row->layout())->setStretch(0, 1);
    }
    packed<QVBoxLayout>({statusRow, m_remark, m_troubleRow, m_findings}, this);
    layout()->setContentsMargins(18, 6, 8, 6);
    layout()->setSpacing(4);

    connect(m_showUnsent, &QPushButton::clicked, this, &TrafficBar::showUnsent);
    connect(m_retryFailed, &QPushButton::clicked, this, [this] {
        if (SentFiles *files = m_bench.source().files())
            files->retry(files->unsent().failedFiles(), m_bench.view().commandTime());
    });
    connect(&bench.view(), &ViewState::changed, this, &TrafficBar::refresh);
    connect(&bench.view().playhead(), &Playhead::moved, this, &TrafficBar::refresh);
    connect(&bench.runs(), &Comparison::statusChanged, this, &TrafficBar::refresh);
    hide();
}

void TrafficBar::showUnsent()
{
    if (m_unsentDialog == nullptr)
        m_unsentDialog = new UnsentFilesDialog(m_bench, this);
    m_unsentDialog->show();
    m_unsentDialog->raise();
    m_unsentDialog->activateWindow();
}

void TrafficBar::refresh()
{
    const auto status = m_bench.source().status(m_bench.view().playhead().horizon());
    m_status = status.value_or(TrafficStatus());
    const SentFiles *files = m_bench.source().files();
    m_showUnsent->setVisible(files != nullptr);
    m_retryFailed->setVisible(files != nullptr);
    m_showUnsent->setEnabled(files != nullptr && files->unsent().count() > 0);
    m_retryFailed->setEnabled(files != nullptr && files->canRetry(files->unsent().failedCount()));
    setAccessibleName(m_status.where);
    setAccessibleDescription(m_status.figures);
    m_where->setText(m_status.where);
    m_where->setForegroundRole(m_status.leavesMachine ? QPalette::BrightText
                                                      : QPalette::WindowText);
    m_figures->setText(m_status.figures);
    m_remark->setText(m_status.remark);
    m_remark->setVisible(!m_status.remark.isEmpty());
    m_progress->setVisible(m_status.progress.has_value());
    m_trouble->setText(m_status.trouble);
    m_troubleRow->setAccessibleName(m_status.trouble);
    m_troubleRow->setVisible(!m_status.trouble.isEmpty());
    m_findings->setFindings(m_status.findings);
    setVisible(status.has_value());
    update();
}

void TrafficBar::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(this);
    Canvas canvas(painter, themeOf(palette()));
    const Hue &hue = m_status.leavesMachine ? canvas.theme.failed : canvas.theme.bystander;
    canvas.box(QRectF(rect()).adjusted(1, 1, -1, -1), 9, hue.wash,
               QPen(hue.strong, m_status.leavesMachine ? 2 : 1));
    if (m_status.progress)
        canvas.bar(QRect(m_progress->mapTo(this, QPoint()), m_progress->size()), *m_status.progress,
                   hue);
}

} // namespace qs

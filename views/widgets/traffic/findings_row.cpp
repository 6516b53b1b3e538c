#include "findings_row.h"

#include "format.h"

namespace qs {

FindingsRow::FindingsRow(ViewState &view)
    : m_view(view), m_text(new WrappedLabel({}, {13, QFont::Medium})), m_goTo(new QPushButton),
      m_next(new QPushButton(Tr::tr("Next")))
{
    m_text->setObjectName(QStringLiteral("finding"));
    m_goTo->setObjectName(QStringLiteral("goToFinding"));
    m_goTo->setToolTip(Tr::tr("Pause at this moment, and select the job. The traffic goes on."));
    m_next->setAccessibleName(Tr::tr("Next finding"));
    m_next->setObjectName(QStringLiteral("nextFinding"));
    packed<QHBoxLayout>({m_text, m_goTo, m_next}, this);
    layout()->setSpacing(8);
    static_cast<QBoxLayout *>(layout())->setStretch(0, 1);
    connect(m_goTo, &QPushButton::clicked, this, &FindingsRow::goToMoment);
    connect(m_next, &QPushButton::clicked, this, [this] {
        m_shown = (m_shown + 1) % m_findings.size();
        refresh();
    });
    hide();
}

// The one that is being read stays, as others come and go.
void FindingsRow::setFindings(const std::vector<ClientFinding> &findings)
{
    if (findings == m_findings)
        return;
    const auto same = m_findings.empty() ? findings.end()
                                         : std::ranges::find(findings, m_findings[m_shown].kind,
                                                             &ClientFinding::kind);
    m_shown = same == findings.end() ? 0 : same - findings.begin();
    m_findings = findings;
    setVisible(!m_findings.empty());
    if (!m_findings.empty())
        refresh();
}

void FindingsRow::refresh()
{
    const ClientFinding &finding = m_findings[m_shown];
    m_text->setText(m_findings.size() == 1
                        ? finding.text
                        : Tr::tr("%1 of %2: %3")
                              .arg(QString::number(m_shown + 1), QString::number(m_findings.size()),
                                   finding.text));
    m_goTo->setText(Tr::tr("Go to %1").arg(formatTime(finding.at)));
    m_next->setVisible(m_findings.size() > 1);
}

void FindingsRow::goToMoment()
{
    const ClientFinding finding = m_findings[m_shown];
    m_view.playhead().pause();
    // Just after it, when a refusal or the server's own end has shown too.
    m_view.playhead().seek(finding.at + std::chrono::milliseconds(2));
    m_view.select(finding.job);
}

} // namespace qs

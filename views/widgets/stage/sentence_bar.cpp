#include "sentence_bar.h"

#include "appearance.h"
#include "controls.h"
#include "doubts.h"
#include "explain.h"
#include "fleet_text.h"
#include "run_view.h"
#include "summary_text.h"

#include <QBoxLayout>
#include <QResizeEvent>

namespace qs {

SentenceBar::SentenceBar(ViewState &state, const RunActions &actions)
    : m_state(state), m_text(new WrappedLabel), m_scroller(verticalScroller(m_text)),
      m_cancel(actionButton(actions.cancelJob)), m_retry(actionButton(actions.retryJob))
{
    m_text->setObjectName(QStringLiteral("sentence"));
    m_text->setMinimumWidth(1);
    m_scroller->setAccessibleName(Tr::tr("What is happening"));
    m_scroller->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    auto *row = new QHBoxLayout(this);
    row->setContentsMargins(20, 4, 14, 0);
    row->addWidget(m_scroller, 1);
    row->addWidget(m_cancel);
    row->addWidget(m_retry);
    followTypeSize(this, [this] { fitType(); });

    connect(&state, &ViewState::started, this, [this] {
        refresh();
        fitType();
    });
    connect(&state, &ViewState::changed, this, &SentenceBar::refresh);
    connect(&state, &ViewState::selectionChanged, this, &SentenceBar::refresh);
    connect(&state.playhead(), &Playhead::moved, this, &SentenceBar::refresh);
    refresh();
}

// The type grows with the stage above it.
void SentenceBar::fitType()
{
    constexpr int kNarrow = 620;
    const int least = width() < kNarrow && !isTypeLarge() ? 13 : 15;
    const int pixels = std::clamp(width() / (isTypeLarge() ? 56 : 75), least, 34);
    m_text->setFont(themeFont(pixels));
    m_textHeight = 0;
    fitHeight();
}

// Within a run it never shrinks, or the stage would jump with every change of the sentence.
void SentenceBar::fitHeight()
{
    constexpr int kMaxLines = 5;
    constexpr int kPadding = 4;
    const QMargins margins = layout()->contentsMargins();
    int room = width() - margins.left() - margins.right();
    for (const QWidget *button : {m_cancel, m_retry})
        room -= button->isHidden() ? 0 : button->sizeHint().width() + layout()->spacing();
    const int line = m_text->fontMetrics().lineSpacing() + 1;
    const int needed = m_text->heightForWidth(room);
    m_textHeight = std::clamp(std::max(m_textHeight, needed), 2 * line, kMaxLines * line);
    m_scroller->setFocusPolicy(needed > m_textHeight ? Qt::TabFocus : Qt::NoFocus);
    m_scroller->setVerticalScrollBarPolicy(needed > m_textHeight ? Qt::ScrollBarAlwaysOn
                                                                 : Qt::ScrollBarAlwaysOff);
    setFixedHeight(margins.top() + m_textHeight + kPadding);
    // Qt drops a resize that is made within the one that it sends on showing a widget.
    layout()->invalidate();
}

void SentenceBar::resizeEvent(QResizeEvent *event)
{
    if (event->size().width() != event->oldSize().width())
        fitType();
}

void SentenceBar::refresh()
{
    const Trace &trace = m_state.trace();
    const JobId job = m_state.selected();
    QString lead;
    QString rest;
    if (job != JobId::None) {
        lead = jobLabel(trace.roster(), job);
        if (trace.roster().clients() > 1)
            lead = Tr::tr("%1 of %2").arg(lead, clientName(trace.roster().clientOf(job)));
        rest = explainShownJob(m_state, trace, job, m_state.playhead().time());
        const JobState state = jobState(trace, job, m_state.playhead().time());
        if (state.method)
            lead = Tr::tr("%1 %2", "a method and a path")
                       .arg(QString::fromStdString(state.method->name()), lead);
        if (const QString said = m_state.source().serverMessage(job, state.status);
            state.phase == Phase::Failed && !said.isEmpty())
            rest = Tr::tr("%1 The server said: %2").arg(rest, said);
    } else if (m_state.opened() != Opened()) {
        std::tie(lead, rest) = explainOpened(trace, m_state.opened(), m_state.playhead().time());
    } else if (const Summary *summary = m_state.runs().size() > 1 ? nullptr : m_state.summary()) {
        lead =
            summary->end.reason == EndReason::Complete ? Tr::tr("Finished.") : Tr::tr("Stopped.");
        rest = (QStringList(summarySentence(*summary)) + doubtsAbout(trace.scenario())).join(u' ');
    } else if (m_state.runs().isBusy() && trace.size() == 0) {
        rest = Tr::tr("Getting ready…");
    } else {
        // This runs at every frame, and a file's description may be of any length.
        constexpr qsizetype kMaxLength = 3000;
        // A program may have changed what the run is about.
        const Scenario &scenario =
            trace.scenario().program ? trace.scenario() : m_state.source().scenario();
        const std::string_view description =
            std::string_view(scenario.description).substr(0, 4 * (kMaxLength + 1));
        rest = printable(firstSentences(
            QString::fromUtf8(description.data(), std::ssize(description)), kMaxLength));
        if (scenario.program && scenario.program->isBeingChecked)
            rest.remove(u'`'); // A check sets code in them.
        if (rest.isEmpty())
            rest = Tr::tr("Select a job to see why it waits.");
    }
    const QString before = m_text->text();
    // Rich text only where it is needed, since its first use would slow the start.
    m_text->setTextFormat(lead.isEmpty() ? Qt::PlainText : Qt::RichText);
    m_text->setText(
        lead.isEmpty()
            ? rest
            : QStringLiteral("<b>%1</b> %2").arg(lead.toHtmlEscaped(), rest.toHtmlEscaped()));
    m_cancel->setVisible(m_cancel->isEnabled());
    m_retry->setVisible(m_retry->isEnabled());
    if (m_text->text() != before)
        fitHeight();
}

} // namespace qs

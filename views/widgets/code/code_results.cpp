#include "code_results.h"

#include "appearance.h"
#include "code_edit.h"
#include "controls.h"
#include "format.h"

#include <QCheckBox>
#include <QScrollBar>
#include <QStackedWidget>
#include <QTabBar>

namespace qs {

CodeResults::CodeResults(CodeSession &session)
    : m_session(session), m_tabs(new QTabBar),
      m_ordered(new QCheckBox(Tr::tr("Check the output's order"))), m_output(new QPlainTextEdit)
{
    m_tabs->setObjectName(QStringLiteral("codeTabs"));
    m_tabs->addTab(Tr::tr("Output"));
    m_tabs->addTab(Tr::tr("Checks"));
    m_tabs->setAccessibleName(Tr::tr("The program's output or its checks"));
    m_tabs->setDrawBase(false);
    m_tabs->setExpanding(false);
    m_tabs->setFont(themeFont(13, QFont::Medium));
    m_tabs->setFocusPolicy(Qt::TabFocus);
    m_ordered->setToolTip(Tr::tr("The program must also print the body of each answer, one per "
                                 "line, in the order of the jobs"));
    m_ordered->setFocusPolicy(Qt::TabFocus);
    m_ordered->hide();
    m_output->setObjectName(QStringLiteral("codeOutput"));
    m_output->setAccessibleName(Tr::tr("What the program has printed so far"));
    m_output->setPlaceholderText(Tr::tr("Nothing is printed yet."));
    m_output->setReadOnly(true);
    m_output->setFrameShape(QFrame::NoFrame);
    m_output->setFocusPolicy(Qt::TabFocus);
    m_output->setFont(codeFont(13));

    auto *pages = new QStackedWidget;
    pages->addWidget(m_output);
    QScrollArea *checks = verticalScroller(makeChecks());
    checks->setAccessibleName(Tr::tr("Checks"));
    checks->setFocusPolicy(Qt::TabFocus);
    pages->addWidget(checks);
    auto *head = new QHBoxLayout;
    head->addWidget(m_tabs, 1);
    head->addWidget(m_ordered);
    auto *column = new QVBoxLayout(this);
    column->setContentsMargins(10, 0, 12, 6);
    column->setSpacing(2);
    column->addLayout(head);
    column->addWidget(pages, 1);
    followTypeSize(this, [this] { zoomType(*this); });

    connect(m_tabs, &QTabBar::currentChanged, this, [this, pages](int page) {
        pages->setCurrentIndex(page);
        refreshChecks();
        emit pageChanged();
    });
    connect(m_ordered, &QCheckBox::toggled, this, &CodeResults::refreshChecks);
    connect(&session, &CodeSession::changed, this, &CodeResults::refreshChecks);
    connect(&session.bench().view(), &ViewState::changed, this, [this] {
        m_linesShown.reset();
        refreshOutput();
    });
    connect(&session.bench().view().playhead(), &Playhead::moved, this,
            &CodeResults::refreshOutput);
    refreshOutput();
    refreshChecks();
}

QWidget *CodeResults::makeChecks()
{
    auto *page = new QWidget;
    auto *grid = new QGridLayout(page);
    grid->setContentsMargins(8, 4, 4, 0);
    grid->setVerticalSpacing(3);
    int index = 0;
    for (CheckRow &row : m_rows) {
        row = {plainLabel({}, {13, QFont::DemiBold}), new WrappedLabel({}, {13}),
               plainLabel({}, {13})};
        row.count->setObjectName(QStringLiteral("checkCount%1").arg(index));
        row.rule->setMinimumWidth(1);
        grid->addWidget(row.sign, index, 0);
        grid->addWidget(row.rule, index, 1);
        grid->addWidget(row.count, index++, 2, Qt::AlignRight);
    }
    grid->setColumnMinimumWidth(0, 14);
    grid->setColumnStretch(1, 1);
    grid->setRowStretch(index, 1);
    return page;
}

bool CodeResults::checksOrder() const
{
    return m_ordered->isChecked();
}

void CodeResults::showOutput()
{
    m_tabs->setCurrentIndex(0);
}

void CodeResults::showChecks()
{
    m_tabs->setCurrentIndex(1);
}

bool CodeResults::isShowingChecks() const
{
    return m_tabs->currentIndex() == 1;
}

int CodeResults::leastHeight() const
{
    const int rows = std::max(4, static_cast<int>(rulesOf(m_session.task(false)).size()));
    return qRound((44 + 20 * rows) * typeZoom(*this));
}

void CodeResults::refreshOutput()
{
    constexpr std::size_t kMaxLines = 200;
    constexpr std::size_t kMaxLineLength = 300;
    const ViewState &state = m_session.bench().view();
    const ProgramLog &log = state.trace().program();
    const std::size_t count = log.linesBefore(state.position());
    if (std::exchange(m_linesShown, count) == count)
        return;
    const std::size_t first = count - std::min(count, kMaxLines);
    QStringList lines;
    if (first > 0)
        lines << Tr::tr("%1 earlier lines; go back in time to see them.")
                     .arg(formatCount(static_cast<std::int64_t>(first)));
    for (std::size_t line = first; line < count; ++line) {
        const std::string_view text = log.textOf(line).substr(0, kMaxLineLength);
        lines << QStringLiteral("%1  %2")
                     .arg(formatClock(log.lines()[line].at, state.extent()), 6)
                     .arg(printable(QString::fromUtf8(text.data(), std::ssize(text))));
    }
    m_output->setPlainText(lines.join(u'\n'));
    m_output->verticalScrollBar()->setValue(m_output->verticalScrollBar()->maximum());
}

void CodeResults::refreshChecks()
{
    const std::optional<CodeSession::Checked> &checked = m_session.checked();
    const bool holds = checked && checked->source == m_session.draft().source;
    const GradedTask task = holds ? checked->task : m_session.task(checksOrder());
    const std::vector<Rule> rules = rulesOf(task);
    m_tabs->setTabVisible(1, m_session.offersCheck());
    m_ordered->setVisible(isShowingChecks() && !m_session.isInLesson());
    for (std::size_t index = 0; index < m_rows.size(); ++index) {
        const CheckRow &row = m_rows.at(index);
        const bool isKnown = holds && index < checked->verdict.checks.size();
        const int failures = isKnown ? checked->verdict.failures[index] : 0;
        const int runs = isKnown ? checked->verdict.runs : 0;
        row.sign->setText(!isKnown       ? QStringLiteral("·")
                          : failures > 0 ? QStringLiteral("✕")
                                         : QStringLiteral("✓"));
        row.sign->setForegroundRole(!isKnown       ? QPalette::PlaceholderText
                                    : failures > 0 ? QPalette::BrightText
                                                   : QPalette::LinkVisited);
        row.rule->setText(index < rules.size() ? rules[index].text : QString());
        row.rule->setToolTip(
            plainTip(isKnown ? checked->verdict.checks[index].detail : row.rule->text()));
        row.count->setText(!isKnown       ? Tr::tr("not checked")
                           : failures > 0 ? Tr::tr("fails in %1 of %2").arg(failures).arg(runs)
                                          : Tr::tr("%1 of %1").arg(runs));
        row.count->setForegroundRole(failures > 0 ? QPalette::BrightText
                                                  : QPalette::PlaceholderText);
        for (QLabel *label : std::initializer_list<QLabel *>{row.sign, row.rule, row.count})
            label->setVisible(index < rules.size());
    }
}

} // namespace qs

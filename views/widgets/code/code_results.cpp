#include "code_results.h"

#include "appearance.h"
#include "caller_view.h"
#include "code_edit.h"
#include "controls.h"
#include "format.h"
#include "tasks_view.h"

#include <QCheckBox>
#include <QScrollBar>
#include <QStackedWidget>
#include <QTabBar>

namespace qs {

namespace {

constexpr int kOutputTab = 0;
constexpr int kChecksTab = 1;
constexpr int kCallerTab = 2;
constexpr int kTasksTab = 3;

// In Qt 6.4, a call that changes nothing cancels the layout that an earlier one has asked for.
void showTab(QTabBar &tabs, int tab, bool isVisible)
{
    if (tabs.isTabVisible(tab) != isVisible)
        tabs.setTabVisible(tab, isVisible);
}

} // namespace

CodeResults::CodeResults(HandScheduler &scheduler)
    : m_session(scheduler.session()), m_tabs(new QTabBar),
      m_ordered(new QCheckBox(Tr::tr("Check the output's order"))), m_output(new QPlainTextEdit),
      m_caller(new CallerView(m_session)), m_notes(new WrappedLabel({}, {13}))
{
    m_tabs->setObjectName(QStringLiteral("codeTabs"));
    m_tabs->addTab(Tr::tr("Output"));
    m_tabs->addTab(Tr::tr("Checks"));
    m_tabs->addTab(Tr::tr("Caller"));
    m_tabs->addTab(Tr::tr("Tasks"));
    m_tabs->setAccessibleName(Tr::tr("The program's output, its checks, its caller or its tasks"));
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
    pages->addWidget(m_caller);
    auto *tasks = new TasksView(scheduler);
    pages->addWidget(tasks);
    // Their keys work from the other tabs too.
    addActions(tasks->actions());
    connect(tasks, &TasksView::stepped, this, [this] { m_tabs->setCurrentIndex(kTasksTab); });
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
    connect(&m_session, &CodeSession::changed, this, &CodeResults::refreshChecks);
    connect(&m_session, &CodeSession::changed, this, &CodeResults::refreshCaller);
    connect(&m_session.bench().view(), &ViewState::changed, this, [this] {
        m_linesShown.reset();
        refreshOutput();
    });
    connect(&m_session.bench().view().playhead(), &Playhead::moved, this,
            &CodeResults::refreshOutput);
    refreshOutput();
    refreshChecks();
    refreshCaller();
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
    m_notes->setObjectName(QStringLiteral("checkNotes"));
    m_notes->setMinimumWidth(1);
    m_notes->setContentsMargins(0, 6, 0, 0);
    m_notes->setForegroundRole(QPalette::PlaceholderText);
    m_notes->setTextInteractionFlags(Qt::TextSelectableByMouse);
    grid->addWidget(m_notes, index++, 0, 1, 3);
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
    if (m_tabs->currentIndex() == kChecksTab)
        m_tabs->setCurrentIndex(kOutputTab);
}

void CodeResults::showChecks()
{
    m_tabs->setCurrentIndex(kChecksTab);
}

bool CodeResults::isShowingChecks() const
{
    return m_tabs->currentIndex() == kChecksTab;
}

void CodeResults::showCaller()
{
    m_tabs->setCurrentIndex(kCallerTab);
    m_caller->setFocus();
}

int CodeResults::heightWithin(int panelHeight) const
{
    const ProgramVerdict *verdict = m_session.verdict();
    const auto rows = std::max<std::size_t>(
        4, rulesOf(verdict != nullptr ? verdict->task : m_session.task(false)).size());
    const int least = qRound((44 + 20 * static_cast<int>(rows)) * typeZoom(*this));
    const int most = std::max(least, panelHeight * 2 / 5);
    if (m_tabs->currentIndex() == kCallerTab)
        return most;
    if (m_tabs->currentIndex() == kTasksTab)
        return std::clamp(panelHeight / 3, least, std::max(least, qRound(280 * typeZoom(*this))));
    const int usual = std::max(least, panelHeight / 5);
    if (!isShowingChecks() || verdict == nullptr)
        return std::min(most, usual);
    const int pageWidth = width() - 36; // Beside a scroll bar.
    const int whole =
        m_notes->parentWidget()->heightForWidth(pageWidth) + m_tabs->sizeHint().height() + 10;
    // After a failure, its explanation needs the room more than the notes do.
    const bool showsNotes = whole <= most || verdict->passed() || m_notes->isHidden();
    return std::min(most, showsNotes ? std::max(usual, whole)
                                     : whole - m_notes->heightForWidth(pageWidth - 12));
}

// A run that has a caller shows it, since the program alone does not say what happens.
void CodeResults::refreshCaller()
{
    if (!m_session.offersCall() && m_tabs->currentIndex() == kCallerTab)
        m_tabs->setCurrentIndex(kOutputTab);
    showTab(*m_tabs, kCallerTab, m_session.offersCall());
    const bool hasCaller = m_session.isShownRunning() && m_session.caller();
    if (!std::exchange(m_runHasCaller, hasCaller) && hasCaller
        && m_tabs->currentIndex() == kOutputTab)
        m_tabs->setCurrentIndex(kCallerTab);
}

void CodeResults::refreshOutput()
{
    constexpr std::size_t kMaxLines = 200;
    constexpr std::size_t kMaxLineLength = 300;
    const ViewState &state = m_session.bench().view();
    const ProgramLog &log = state.trace().program();
    const std::size_t count = log.linesBefore(
        state.isAtProgramStep() ? log.steps().steps()[state.programStep().value()].end
                                : state.position());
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
    const ProgramVerdict *verdict = m_session.verdict();
    const std::vector<Rule> rules =
        rulesOf(verdict != nullptr ? verdict->task : m_session.task(checksOrder()));
    showTab(*m_tabs, kChecksTab, m_session.offersCheck());
    m_ordered->setVisible(isShowingChecks() && !m_session.isInLesson());
    QStringList notes;
    if (verdict != nullptr) {
        std::ranges::transform(verdict->notes, std::back_inserter(notes), noteText);
        if (!verdict->tried.isEmpty())
            notes << verdict->tried;
    }
    m_notes->setText(notes.join(u'\n'));
    m_notes->setVisible(!notes.isEmpty());
    for (std::size_t index = 0; index < m_rows.size(); ++index) {
        const CheckRow &row = m_rows.at(index);
        const bool isKnown = verdict != nullptr && index < verdict->checks.size()
                             && verdict->checks[index].wasTested;
        const int failures = isKnown ? verdict->failures[index] : 0;
        const int runs = isKnown ? verdict->runs : 0;
        row.sign->setText(!isKnown       ? QStringLiteral("·")
                          : failures > 0 ? QStringLiteral("✕")
                                         : QStringLiteral("✓"));
        row.sign->setForegroundRole(!isKnown       ? QPalette::PlaceholderText
                                    : failures > 0 ? QPalette::BrightText
                                                   : QPalette::LinkVisited);
        row.rule->setText(index < rules.size() ? rules[index].text : QString());
        row.rule->setToolTip(plainTip(isKnown ? verdict->checks[index].detail : row.rule->text()));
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

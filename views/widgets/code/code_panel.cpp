#include "code_panel.h"

#include "appearance.h"
#include "code_results.h"
#include "code_text.h"
#include "find_bar.h"
#include "flat_style.h"
#include "format.h"
#include "marked_code.h"
#include "summary_text.h"
#include "variables_strip.h"

#include <QMenu>

namespace qs {

CodePanel::CodePanel(CodeFiles &files)
    : m_files(files), m_session(files.session()), m_scheduler(m_session),
      m_text(new MarkedCode(m_session)), m_results(new CodeResults(m_scheduler)),
      m_name(new QPushButton), m_examples(new QPushButton(Tr::tr("Examples"))),
      m_run(new QAction(Tr::tr("Run"), this)), m_check(new QAction(this)),
      m_message(new WrappedLabel({}, {13})), m_offer(new QPushButton)
{
    setMinimumWidth(400);
    m_run->setObjectName(QStringLiteral("runCode"));
    m_run->setShortcuts({Qt::CTRL | Qt::Key_Return, Qt::CTRL | Qt::Key_Enter});
    m_run->setToolTip(Tr::tr("Run the program as this scenario's client. It runs with your "
                             "permissions, and is not sandboxed"));
    m_check->setObjectName(QStringLiteral("checkCode"));
    m_check->setShortcut(Qt::CTRL | Qt::SHIFT | Qt::Key_Return);
    m_check->setToolTip(
        Tr::tr("Run the program %1 times, with different delays and errors").arg(kUsualTrialRuns));
    addActions({m_run, m_check});
    connect(m_run, &QAction::triggered, this, [this] {
        m_results->showOutput();
        m_session.run();
    });
    connect(m_check, &QAction::triggered, this, [this] {
        m_percentChecked = 0;
        m_results->showChecks();
        m_session.isChecking() ? m_session.stopChecking()
                               : m_session.check(m_results->checksOrder());
    });

    auto *find = new FindBar(*m_text);
    auto *column = new QVBoxLayout(this);
    column->setContentsMargins(2, 2, 2, 2);
    column->setSpacing(0);
    for (QWidget *part : std::initializer_list<QWidget *>{
             makeTools(), find, divider(Qt::Horizontal), m_text, new VariablesStrip(m_session),
             divider(Qt::Horizontal), makeMessageRow(), divider(Qt::Horizontal), m_results})
        column->addWidget(part, part == m_text ? 1 : 0);
    setFocusProxy(m_text);

    connect(m_text, &CodeEdit::saveAsked, &files, &CodeFiles::save);
    connect(m_text, &CodeEdit::openAsked, &files, &CodeFiles::askAndOpen);
    connect(m_text, &CodeEdit::findAsked, find, &FindBar::begin);
    connect(m_text, &CodeEdit::leaveAsked, this, &CodePanel::leaveAsked);
    connect(m_results, &CodeResults::pageChanged, this, &CodePanel::refresh);
    connect(&m_session, &CodeSession::changed, this, &CodePanel::refresh);
    connect(&m_session, &CodeSession::checkProgressed, this, [this](int percent) {
        m_percentChecked = percent;
        refresh();
    });
    refresh();
}

QWidget *CodePanel::makeTools()
{
    auto *file = new QMenu(this);
    file->addAction(Tr::tr("New &JavaScript program"), this,
                    [this] { m_files.startNew(Language::JavaScript); });
    file->addAction(Tr::tr("New &Python program"), this,
                    [this] { m_files.startNew(Language::Python); });
    file->addAction(Tr::tr("&Open a program…\tCtrl+O"), &m_files, &CodeFiles::askAndOpen);
    file->addAction(Tr::tr("&Save\tCtrl+S"), &m_files, &CodeFiles::save);
    file->addAction(Tr::tr("Save &as…"), &m_files, &CodeFiles::saveAs);
    file->addSeparator();
    file->addAction(Tr::tr("&Find\tCtrl+F"), m_text, &CodeEdit::findAsked);
    m_name->setMenu(file);
    m_name->setObjectName(QStringLiteral("codeName"));
    m_name->setAccessibleName(Tr::tr("The program's file"));
    m_examples->setMenu(new QMenu(m_examples));
    m_files.fillExamplesMenu(*m_examples->menu());
    for (QPushButton *button : {m_name, m_examples}) {
        button->setFont(themeFont(13, QFont::Medium));
        button->setFocusPolicy(Qt::TabFocus);
    }
    QPushButton *run = actionButton(m_run);
    run->setProperty(FlatStyle::kPrimary, true);
    QPushButton *check = actionButton(m_check);
    run->setFixedWidth(62);
    check->setFixedWidth(68);

    auto *tools = new QWidget;
    auto *row = new QHBoxLayout(tools);
    row->setContentsMargins(12, 8, 12, 8);
    row->setSpacing(4);
    row->addWidget(m_name);
    row->addWidget(m_examples);
    row->addStretch();
    row->addWidget(run);
    row->addWidget(check);
    return tools;
}

QWidget *CodePanel::makeMessageRow()
{
    m_message->setObjectName(QStringLiteral("codeMessage"));

    m_message->setMinimumWidth(1);
    m_message->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_offer->setObjectName(QStringLiteral("codeOffer"));
    m_offer->setFocusPolicy(Qt::TabFocus);
    connect(m_offer, &QPushButton::clicked, this, [this] {
        if (const std::function<void()> accept = message().accept)
            accept();
    });
    auto *holder = new QWidget;
    auto *row = new QHBoxLayout(holder);
    row->setContentsMargins(16, 7, 12, 7);
    row->addWidget(m_message, 1);
    row->addWidget(m_offer);
    followTypeSize(this, [holder] { zoomType(*holder); });
    return holder;
}

void CodePanel::resizeEvent(QResizeEvent * /*event*/)
{
    refresh();
}

CodePanel::Message CodePanel::message() const
{
    const Program &draft = m_session.draft();
    if (m_session.isChecking())
        return {Tr::tr("Checking… %1%").arg(m_percentChecked)};
    if (m_session.isBehindItsFile()) {
        return {Tr::tr("The file was changed elsewhere, and you have changes here."),
                QPalette::BrightText, Tr::tr("Reload"),
                [this, path = QString::fromStdString(draft.path)] { m_files.open(path); }};
    }
    if (m_scheduler.isActive() && !m_results->isShowingChecks()) {
        const HandScheduler::Outcome outcome = m_scheduler.outcome();
        return {.text = outcome.text,
                .role = outcome.isFault ? QPalette::BrightText : QPalette::WindowText,
                .hasCode = true};
    }
    if (std::optional<Message> said = messageAboutCheck())
        return *said;
    if (const QString left = m_session.fileLeftByPaste();
        !left.isEmpty() && !m_session.isShownRunning()) {
        return {Tr::tr("This is %1, so it is a new program, not saved yet. %2 stays as it was.")
                    .arg(draft.language() == Language::Python ? Tr::tr("Python")
                         : draft.isTypeScript()               ? Tr::tr("TypeScript")
                                                              : Tr::tr("JavaScript"),
                         printable(left)),
                QPalette::WindowText};
    }
    if (const std::optional<Program> other = m_session.otherProgram()) {
        return {Tr::tr("The scenario has another program: %1. Run puts this one in its place.")
                    .arg(printable(QString::fromStdString(other->name))),
                QPalette::PlaceholderText, Tr::tr("Show that"),
                [this, program = *other] { m_files.startFrom(program); }};
    }
    Message said = messageAboutRun();
    if (said.offer.isEmpty() && m_session.showsCounterexample()) {
        said.offer = Tr::tr("Go back");
        said.accept = [this] { m_session.leaveCounterexample(); };
    }
    return said;
}

std::optional<CodePanel::Message> CodePanel::messageAboutCheck() const
{
    const ProgramVerdict *verdict = m_session.verdict();
    if (verdict == nullptr)
        return std::nullopt;
    const Scenario &shown = m_session.bench().view().source().scenario();
    const std::optional<Counterexample> &example = verdict->counterexample;
    const std::optional<Mistake> &mistake = verdict->mistake;
    if (example && shown == example->scenario) {
        return Message{
            mistake
                ? Tr::tr("%1 A small run that shows it is on the stage.").arg(mistakeText(*mistake))
                : Tr::tr("A small run that fails is on the stage. %1")
                      .arg(printable(QString::fromStdString(shown.description))),
            QPalette::BrightText, Tr::tr("Go back"), [this] { m_session.leaveCounterexample(); },
            true};
    }
    if (!m_results->isShowingChecks())
        return std::nullopt;
    if (example && !m_session.showsCounterexample()) {
        return Message{mistake ? mistakeText(*mistake)
                               : Tr::tr("The check found a small run that fails."),
                       QPalette::BrightText, Tr::tr("Show it"),
                       [this, found = *example] { m_session.showCounterexample(found); }, true};
    }
    if (mistake)
        return Message{
            .text = mistakeText(*mistake), .role = QPalette::BrightText, .hasCode = true};
    if (verdict->result == ProgramVerdict::Result::NoVerdict) {
        return Message{Tr::tr("There is no verdict. %1").arg(verdict->obstacle),
                       QPalette::WindowText,
                       verdict->needsCall ? Tr::tr("Name the call") : QString(),
                       [this] { m_results->showCaller(); }};
    }
    if (verdict->passed()) {
        return Message{
            Tr::tr("It passed all %1 runs.").arg(verdict->runs)
                + (m_session.isShownRunning() ? QString() : Tr::tr(" Run puts it on the stage.")),
            QPalette::LinkVisited};
    }
    return std::nullopt;
}

CodePanel::Message CodePanel::messageAboutRun() const
{
    const Source &run = m_session.bench().view().source();
    if (!m_session.isShownRunning()) {
        const std::optional<Program> &held = m_session.bench().document().scenario().program;
        if (m_session.bench().runs().size() > 1)
            return {Tr::tr("Ctrl+Enter gives this program to the variant whose letter is chosen.")};
        if (m_session.isInLesson() && !run.scenario().program)
            return {Tr::tr("Run, or Ctrl+Enter, plays this program on the stage.")};
        return {run.scenario().program
                    ? Tr::tr("The stage shows an earlier version. Ctrl+Enter runs this one.")
                : held ? Tr::tr("This program came with the file, and has not run. Read it first: "
                                "it will run with your permissions.")
                       : Tr::tr("The stage shows the built-in client. Ctrl+Enter runs this program "
                                "in its place.")};
    }
    if (const std::optional<Mistake> mistake = m_session.mistake())
        return {.text = mistakeText(*mistake), .role = QPalette::BrightText, .hasCode = true};
    const std::optional<Summary> &summary = run.summary();
    if (summary && summary->end.reason == EndReason::ProgramFailed) {
        const QString text = failureText(summary->end.failure);
        return {text.left(1).toUpper() + text.mid(1), QPalette::BrightText};
    }
    if (summary && summary->end.reason == EndReason::Stalled) {
        const Time at = summary->end.at;
        const QString jobs = plural(summary->unfinished(), Tr::tr("1 job"), Tr::tr("%1 jobs"));
        if (summary->unfinished() == 0) {
            return {
                Tr::tr("Its jobs are done at %1, but the program never ends.").arg(formatTime(at)),
                QPalette::BrightText, Tr::tr("Show where"),
                [this, at] { m_session.bench().view().pauseWhenReady(at); }};
        }
        if (run.trace().program().waitsAt(run.trace().size()).empty()) {
            return {Tr::tr("The program ends at %1, and leaves %2 of the scenario unsent.")
                        .arg(formatTime(at), jobs),
                    QPalette::BrightText};
        }
        return {Tr::tr("The run stalls at %1, with %2 unfinished.").arg(formatTime(at), jobs),
                QPalette::BrightText, Tr::tr("Show where"),
                [this, at] { m_session.bench().view().pauseWhenReady(at); }};
    }
    if (run.isBusy())
        return {Tr::tr("Running…")};
    if (summary && summary->attempts > 0 && summary->end.at == Time()) {
        return {Tr::tr("This scenario's server answers at once, so there is nothing to watch. Give "
                       "it a delay, or open another preset.")};
    }
    if (const int peak = run.trace().series(Gauge::InSlot).peak();
        peak > run.trace().scenario().client.limit) {
        return {Tr::tr("It has up to %1 jobs open at once, over the limit of %2.")
                    .arg(formatCount(peak), formatCount(run.scenario().client.limit)),
                QPalette::BrightText};
    }
    if (const std::optional<Program> &program = run.trace().scenario().program;
        program && !program->caller.empty()) {
        return {Tr::tr("Queuescope calls %1 for the scenario's jobs. Each mark is a job that waits "
                       "at that line.")
                    .arg(printable(QString::fromStdString(program->call)))};
    }
    return {
        run.trace().log<WaitBegan>().empty() && run.trace().roster().size() > kMaxJobsWithMarks
            ? Tr::tr("With over %1 jobs, lines have no marks.").arg(formatCount(kMaxJobsWithMarks))
            : Tr::tr("Marks are jobs that wait there; filled ones are in flight.")};
}

void CodePanel::refresh()
{
    const QString name = printable(QString::fromStdString(m_session.draft().name));
    m_name->setText(plainCaption(m_name->fontMetrics().elidedText(
                        name, Qt::ElideMiddle, width() - (m_session.isInLesson() ? 210 : 315)))
                    + (m_session.isModified() ? QStringLiteral(" •") : QString()));
    m_name->setToolTip(plainTip(m_session.draft().path.empty()
                                    ? Tr::tr("Not saved in a file yet")
                                    : QString::fromStdString(m_session.draft().path)));
    m_check->setText(m_session.isChecking() ? Tr::tr("Stop") : Tr::tr("Check"));
    m_check->setVisible(m_session.offersCheck());
    m_examples->setVisible(!m_session.isInLesson());
    m_results->setFixedHeight(m_results->heightWithin(height()));
    const Message said = message();
    const bool setsCode = said.hasCode && said.text.contains(u'`');
    m_message->setTextFormat(setsCode ? Qt::RichText : Qt::PlainText);
    m_message->setText(setsCode ? textWithCode(said.text) : said.text);
    m_message->setForegroundRole(said.role);
    m_offer->setText(said.offer);
    m_offer->setVisible(!said.offer.isEmpty());
}

} // namespace qs

#include "marked_code.h"

#include "appearance.h"
#include "canvas.h"
#include "format.h"
#include "names.h"

#include <QMouseEvent>

namespace qs {

MarkedCode::MarkedCode(CodeSession &session, Part part)
    : m_session(session), m_state(session.bench().view())
{
    if (part == Part::Caller) {
        setObjectName(QStringLiteral("callerText"));
        setAccessibleName(Tr::tr("Queuescope's caller of your limiter"));
        setAccessibleDescription({});
        setReadOnly(true);
        setFocusPolicy(Qt::ClickFocus);
        connect(&session, &CodeSession::changed, this, &MarkedCode::showCaller);
    } else {
        showDraft();
        connect(&session, &CodeSession::replaced, this, &MarkedCode::showDraft);
        connect(this, &QPlainTextEdit::textChanged, this, [this] {
            // New colours count as a change too.
            if (const QString text = toPlainText(); text.toStdString() != m_session.draft().source)
                m_session.type(text);
        });
    }
    connect(&session, &CodeSession::changed, this, [this] {
        setLanguage(m_session.draft().language());
        m_position = kNoPosition;
        refresh();
    });
    connect(&m_state.playhead(), &Playhead::moved, this, &MarkedCode::refresh);
    connect(&m_state, &ViewState::selectionChanged, this, &MarkedCode::revealSelected);
    refresh();
}

void MarkedCode::showDraft()
{
    const Program &draft = m_session.draft();
    const QString text = QString::fromStdString(draft.source);
    const QSignalBlocker quiet(this);
    setLanguage(draft.language());
    std::exchange(m_shownName, draft.name) == draft.name ? replaceText(text) : setPlainText(text);
}

void MarkedCode::showCaller()
{
    const std::optional<CodeSession::OwnCaller> caller = m_session.caller();
    setLinesBefore(m_session.draft().lineCount());
    if (const QString text = caller ? QString::fromStdString(caller->source) : QString();
        text != toPlainText()) {
        setPlainText(text);
        m_hasRevealedMark = false;
    }
}

QString MarkedCode::nameOf(const ProgramLog::Wait &wait, Naming naming) const
{
    const QString thread =
        wait.thread == 1 ? Tr::tr("main thread") : Tr::tr("thread %1").arg(wait.thread);
    if (wait.job == JobId::None)
        return naming != Naming::Number ? thread
               : wait.thread == 1       ? Tr::tr("main")
                                        : Tr::tr("T%1").arg(wait.thread);
    if (naming == Naming::Number)
        return QString::number(number(wait.job));
    const QString job = jobLabel(m_state.trace().roster(), wait.job);
    return naming == Naming::Full && wait.thread > 0 ? Tr::tr("%1: %2").arg(thread, job) : job;
}

// The waits are known only for the end of each instant, and a step or an error may come in the
// middle of one.
std::vector<ProgramLog::Wait> MarkedCode::waitsShown() const
{
    const ProgramLog &log = m_state.trace().program();
    const std::optional<Summary> &summary = m_state.source().summary();
    const bool endsInError = summary && summary->end.reason == EndReason::ProgramFailed;
    if (!m_step || (log.steps().stepAt(m_state.playhead().time()) == m_step && !endsInError))
        return log.waitsAt(m_position);
    const std::vector<StepLog::Task> tasks = log.steps().tasksAfter(*m_step);
    const bool hasThreads =
        std::ranges::any_of(tasks, [](const StepLog::Task &task) { return task.thread > 1; });
    std::vector<ProgramLog::Wait> waits;
    for (const StepLog::Task &task : tasks) {
        const bool hasJob =
            task.job != JobId::None && number(task.job) <= m_state.trace().roster().size();
        if (task.line > 0)
            waits.push_back(
                {task.line, hasJob, hasThreads ? task.thread : 0, hasJob ? task.job : JobId::None});
    }
    return waits;
}

int MarkedCode::lineOfStep() const
{
    if (!m_step || !m_session.isShownRunning())
        return 0;
    const StepLog &log = m_state.trace().program().steps();
    const StepLog::Step &step = log.steps()[*m_step];
    const std::vector<StepLog::Task> tasks = log.tasksAfter(*m_step);
    const auto own = std::ranges::find(tasks, step.task, &StepLog::Task::index);
    return own != tasks.end() && own->line > 0 ? own->line : step.line;
}

void MarkedCode::refresh()
{
    const std::optional<Program> &program = m_state.trace().scenario().program;
    const std::optional<std::size_t> step =
        m_state.isAtProgramStep() || (program && program->choices) ? m_state.programStep()
                                                                   : std::nullopt;
    if (m_position == m_state.position() && m_step == step)
        return;
    m_position = m_state.position();
    m_step = step;
    if (const int line = lineOfStep(); std::exchange(m_stepLine, line) != line && line > 0)
        revealLine(line);
    std::map<int, LineMark> marks;
    int failedLine = 0;
    if (m_session.isShownRunning()) {
        for (const ProgramLog::Wait &wait : waitsShown()) {
            LineMark &mark = marks[wait.line];
            mark.requests += int{wait.isRequest};
            if (wait.job == JobId::None && wait.thread == 0)
                ++mark.others;
            else
                mark.named.push_back(wait);
        }
        for (auto &[line, mark] : marks)
            std::ranges::stable_sort(mark.named, std::greater(), &ProgramLog::Wait::isRequest);
        if (const std::optional<Summary> &summary = m_state.source().summary())
            failedLine = summary->end.failure.line;
    }
    if (const std::optional<Mistake> mistake = m_session.mistake(); mistake && mistake->line > 0)
        failedLine = mistake->line;
    if (std::exchange(m_failedLine, failedLine) != failedLine && failedLine > 0)
        revealLine(failedLine);
    // The caller has little room, and its first lines only set it up.
    if (const auto first = marks.upper_bound(m_session.draft().lineCount());
        isReadOnly() && first != marks.end() && !std::exchange(m_hasRevealedMark, true))
        revealLine(first->first);
    m_marks = std::move(marks);
    viewport()->update();
    gutter().update();
}

void MarkedCode::revealSelected()
{
    for (const auto &[line, mark] : m_marks) {
        if (mark.has(m_state.selected()))
            revealLine(line);
    }
    viewport()->update();
}

QStringList MarkedCode::marksInWords() const
{
    QStringList lines;
    for (const auto &[line, mark] : m_marks) {
        QStringList words;
        for (const ProgramLog::Wait &wait : mark.named)
            words << nameOf(wait, Naming::Full);
        if (mark.others > 0)
            words << Tr::tr("%1 waiting").arg(formatCount(mark.others));
        lines << Tr::tr("%1: %2").arg(QString::number(line), words.join(Tr::tr(", ")));
    }
    return lines;
}

void MarkedCode::paintEvent(QPaintEvent *event)
{
    const Theme &theme = themeOf(palette());
    {
        QPainter painter(viewport());
        Canvas canvas(painter, theme);
        visitLines([&](int line, const QRectF &area, double /*end*/) {
            const auto mark = m_marks.find(line);
            if (line == m_stepLine && line != m_failedLine) {
                canvas.box(area.adjusted(1, 0, -6, 0), 4, theme.flight.wash,
                           QPen(theme.flight.strong, 1.5));
                return;
            }
            if (line != m_failedLine && mark == m_marks.end())
                return;
            const bool isSelected = line != m_failedLine && mark->second.has(m_state.selected());
            const Hue &hue = line == m_failedLine        ? theme.failed
                             : mark->second.requests > 0 ? theme.flight
                                                         : theme.waiting;
            canvas.box(area.adjusted(1, 0, -6, 0), 4, hue.wash,
                       line == m_failedLine ? QPen(hue.strong, 1)
                       : isSelected         ? QPen(theme.text, 1)
                                            : QPen(Qt::NoPen));
        });
    }
    CodeEdit::paintEvent(event);
    QPainter painter(viewport());
    Canvas canvas(painter, theme);
    m_pills.clear();
    visitLines([&](int line, const QRectF &area, double end) {
        if (const auto mark = m_marks.find(line);
            mark != m_marks.end() && hasRoomForMark(area.right() - end))
            paintMark(canvas, mark->second, area, end);
    });
}

// A mark never covers the text.
bool MarkedCode::paintInGutter(QPainter &painter, int line, const QRectF &cell, double room)
{
    const auto found = m_marks.find(line);
    if (found == m_marks.end() || hasRoomForMark(room))
        return false;
    const LineMark &mark = found->second;
    const std::int64_t count =
        mark.requests > 0 ? mark.requests : std::ssize(mark.named) + mark.others;
    Canvas canvas(painter, themeOf(palette()));
    paintPill(canvas, cell.adjusted(2, 0.5, -2, -0.5),
              count > 99 ? QStringLiteral("99+") : Tr::tr("×%1").arg(count), mark.requests > 0,
              false);
    return true;
}

void MarkedCode::paintPill(Canvas &canvas, const QRectF &pill, const QString &text, bool isRequest,
                           bool isSelected) const
{
    const Theme &theme = canvas.theme;
    canvas.box(pill, pill.height() / 2, isRequest ? theme.flight.strong : theme.card,
               isSelected  ? QPen(theme.text, 2)
               : isRequest ? QPen(Qt::NoPen)
                           : QPen(theme.muted(), 1));
    canvas.text(pill, text, {qRound(11 * zoom()), QFont::DemiBold},
                isRequest ? theme.onStrong : theme.text, Qt::AlignHCenter);
}

// Names while they fit beside the text, then bare numbers, and a count for the rest.
void MarkedCode::paintMark(Canvas &canvas, const LineMark &mark, const QRectF &line, double textEnd)
{
    const Type type{qRound(11 * zoom()), QFont::DemiBold};
    const double gap = 3 * zoom();
    const auto widthOf = [&](const QString &text) {
        return Canvas::widthOf(text, type) + 12 * zoom();
    };
    const int all = static_cast<int>(mark.named.size()) + mark.others;
    const double room = line.right() - 8 - textEnd - 8;
    std::vector<std::tuple<QString, JobId, bool>> pills; // With whether it is a request.
    double width = 0;
    for (const Naming naming : {Naming::Full, Naming::WithoutThread, Naming::Number}) {
        pills.clear();
        width = 0;
        for (const ProgramLog::Wait &wait : mark.named) {
            const QString text = nameOf(wait, naming);
            const double rest = std::ssize(pills) + 1 < all ? widthOf(Tr::tr("+%1").arg(all)) : 0;
            if (width + widthOf(text) + gap + rest > room)
                break;
            pills.emplace_back(text, wait.job, wait.isRequest);
            width += widthOf(text) + gap;
        }
        if (pills.size() == mark.named.size())
            break;
    }
    if (const std::int64_t rest = all - std::ssize(pills); rest > 0) {
        const auto shown =
            std::ranges::count(pills, true, [](const auto &pill) { return std::get<bool>(pill); });
        const bool areRequests = mark.requests - shown == rest;
        const QString wordy =
            (areRequests ? Tr::tr("%1 in flight") : Tr::tr("%1 waiting")).arg(formatCount(rest));
        pills.emplace_back(!pills.empty()           ? Tr::tr("+%1").arg(formatCount(rest))
                           : widthOf(wordy) <= room ? wordy
                                                    : Tr::tr("×%1").arg(formatCount(rest)),
                           JobId::None, areRequests);
        width += widthOf(std::get<QString>(pills.back())) + gap;
    }
    double left = line.right() - 6 - width;
    for (const auto &[text, job, isRequest] : pills) {
        const QRectF pill(left, line.top() + 0.5, widthOf(text), line.height() - 1);
        paintPill(canvas, pill, text, isRequest, job != JobId::None && job == m_state.selected());
        m_pills.emplace_back(pill, job);
        left = pill.right() + gap;
    }
}

void MarkedCode::mousePressEvent(QMouseEvent *event)
{
    const auto pill = std::ranges::find_if(m_pills, [&](const auto &each) {
        return each.second != JobId::None && each.first.contains(event->position());
    });
    pill != m_pills.end() ? m_state.select(pill->second) : CodeEdit::mousePressEvent(event);
}

} // namespace qs

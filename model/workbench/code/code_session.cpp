#include "code_session.h"

#include "examples.h"
#include "files.h"
#include "input_error.h"
#include "own_imports.h"
#include "program_file.h"
#include "program_language.h"
#include "scenario_edits.h"

#include <QFileInfo>
#include <QGuiApplication>
#include <QThread>

namespace qs {

namespace {

bool hasText(const std::optional<Program> &program, const Program &other)
{
    return program && program->source == other.source && program->language() == other.language();
}

Program firstExample()
{
    return examplesIn(Language::JavaScript).front().program;
}

} // namespace

CodeSession::CodeSession(Controller &controller) : m_controller(controller)
{
    // An editor may write its file in several steps.
    m_reload.setSingleShot(true);
    m_reload.setInterval(std::chrono::milliseconds(100));
    connect(&m_reload, &QTimer::timeout, this, &CodeSession::followFile);
    connect(&bench(), &Workbench::changed, this, &CodeSession::followDocument);
    connect(&bench().document(), &Document::changed, this, &CodeSession::noteUserMovedOn);
    connect(&bench().view(), &ViewState::started, this, &CodeSession::noteUserMovedOn);
    connect(&m_checker, &Task::progressed, this, &CodeSession::checkProgressed);
    connect(&m_checker, &Task::failed, this, &CodeSession::failed);
    connect(&m_checker, &Task::failed, this, &CodeSession::changed);
}

bool CodeSession::isModified() const
{
    const auto saved = m_savedTexts.find(keyOfDraft());
    return saved != m_savedTexts.end() && saved->second != m_draft.source;
}

bool CodeSession::isShownRunning() const
{
    return hasText(bench().view().trace().scenario().program, m_draft);
}

std::optional<Program> CodeSession::otherProgram() const
{
    const bool isOwnEarlierRun = m_followed && m_followed->permit != 0
                                 && m_followed->name == m_draft.name && bench().runs().size() == 1;
    if (!m_followed || hasText(m_followed, m_draft) || isOwnEarlierRun)
        return std::nullopt;
    return withoutAnswerFile(*m_followed);
}

// The document outlives a lesson, and its program can become the draft again.
Program CodeSession::withoutAnswerFile(Program program) const
{
    if (m_answerPaths.contains(program.path))
        program.path.clear();
    return program;
}

const ProgramVerdict *CodeSession::verdict() const
{
    return m_checked && m_checked->source == m_draft.source && m_checked->call == m_draft.call
               ? &m_checked->verdict
               : nullptr;
}

std::optional<Mistake> CodeSession::mistake() const
{
    // A check knows more of its failing run than that run shows by itself.
    const std::optional<Program> &shown = bench().view().trace().scenario().program;
    if (const ProgramVerdict *last = verdict();
        last != nullptr && (last->mistake || last->passed() || (shown && shown->isBeingChecked)))
        return last->mistake;
    return isShownRunning() ? bench().view().source().traced().mistake : std::nullopt;
}

std::optional<CodeSession::OwnCaller> CodeSession::caller() const
{
    const std::optional<Program> &shown = bench().view().trace().scenario().program;
    if (shown && isShownRunning() && !shown->caller.empty())
        return OwnCaller{shown->call, shown->caller};
    if (const ProgramVerdict *last = verdict(); last != nullptr && last->caller)
        return OwnCaller{last->caller->call, last->caller->source};
    return std::nullopt;
}

bool CodeSession::offersCall() const
{
    return caller() || !m_draft.call.empty() || (m_checked && m_checked->verdict.needsCall);
}

void CodeSession::setCall(const QString &call)
{
    m_draft.call = call.trimmed().toStdString();
    emit changed();
}

void CodeSession::type(const QString &text)
{
    m_draft.source = text.toStdString();
    // Its verdict would not be shown. A lesson counts a pass even then.
    if (!m_isInLesson)
        m_checker.abandon();
    followLanguageOfText();
    dropNameOfExample();
    emit changed();
}

// Code that is pasted in the other language is another program, and is not saved over this one's
// file. Undoing the paste brings the file back.
void CodeSession::followLanguageOfText()
{
    const std::string name = nameForText(m_draft.name, m_draft.source);
    const bool isUndone =
        m_beforePaste && languageOfText(m_draft.source)
        && nameForText(m_beforePaste->name, m_draft.source) == m_beforePaste->name;
    if (isUndone) {
        m_draft.name = m_beforePaste->name;
        m_draft.path = m_beforePaste->path;
        m_beforePaste.reset();
    } else {
        if (name == m_draft.name)
            return;
        const std::string saved = m_savedTexts[keyOfDraft()];
        if (!m_beforePaste && nameForText(m_draft.name, saved) == name)
            return; // The file itself reads so, and nothing was pasted.
        if (!m_beforePaste)
            m_beforePaste = Program{m_draft.name, {}, std::exchange(m_draft.path, {})};
        m_draft.name = name;
        m_savedTexts[keyOfDraft()] = saved;
        m_isBehindItsFile = false;
    }
    watchFile();
    if (!m_draft.path.empty())
        m_reload.start(); // It may have changed while it was not watched.
}

void CodeSession::dropNameOfExample()
{
    const Program origin = m_beforePaste.value_or(m_draft);
    if (m_isInLesson || !origin.path.empty())
        return;
    const std::vector<Example> examples = examplesIn(origin.language());
    const auto example = std::ranges::find(examples, origin.name,
                                           [](const Example &each) { return each.program.name; });
    if (example == examples.end())
        return;
    const auto linesOf = [](const std::string &source) {
        constexpr qsizetype kLeastTelling = 20;
        QSet<QString> lines;
        for (const QString &line : QString::fromStdString(source).split(u'\n')) {
            if (line.trimmed().size() >= kLeastTelling)
                lines << line.trimmed();
        }
        return lines;
    };
    if (const QSet<QString> lines = linesOf(m_draft.source);
        lines.isEmpty() || lines.intersects(linesOf(example->program.source)))
        return;
    const Program blank = blankProgram(m_draft.language());
    m_draft.name = nameForText(blank.name, m_draft.source);
    m_savedTexts[keyOfDraft()] = blank.source;
    m_beforePaste.reset();
}

QString CodeSession::fileLeftByPaste() const
{
    return m_beforePaste && !m_beforePaste->path.empty()
               ? QString::fromStdString(m_beforePaste->name)
               : QString();
}

void CodeSession::startFrom(Program program)
{
    std::erase(program.source, '\r');
    m_savedTexts[program.path.empty() ? program.name : program.path] = program.source;
    adopt(std::move(program));
}

void CodeSession::open(const QString &path)
{
    startFrom(loadProgram(path));
}

void CodeSession::ensureDraft()
{
    if (m_draft.name.empty())
        startFrom(firstExample());
}

void CodeSession::adopt(Program program)
{
    m_checker.abandon();
    m_draft = std::move(program);
    m_draft.permit = 0;
    m_draft.isBeingChecked = false;
    m_draft.choices.reset();
    m_draft.lessonCaller.clear();
    m_beforePaste.reset();
    m_savedTexts.try_emplace(keyOfDraft(), m_draft.source);
    m_isBehindItsFile = false;
    watchFile();
    emit replaced();
    emit changed();
}

void CodeSession::saveTo(const QString &path)
{
    const QFileInfo file(path);
    Program saved{file.fileName().toStdString(), m_draft.source,
                  file.absoluteFilePath().toStdString()};
    if (saved.path == m_draft.path)
        saved.name = m_draft.name; // Its file may have no ending.
    if (!saved.hasKnownEnding())
        throw InputError(path,
                         Tr::tr("a program's name must end in .js, .mjs, .cjs, .ts, .mts or .py"));
    saveFile(path, [&](QIODevice &device) { put(device, saved.source); });
    saved.call = m_draft.call;
    m_draft = saved;
    m_beforePaste.reset();
    m_savedTexts[keyOfDraft()] = m_draft.source;
    m_isBehindItsFile = false;
    watchFile();
    emit changed();
}

// The folder too, since many editors put a new file in the place of the old.
void CodeSession::watchFile()
{
    if (m_watcher != nullptr)
        std::exchange(m_watcher, nullptr)->deleteLater();
    if (m_draft.path.empty())
        return;
    const QFileInfo file(QString::fromStdString(m_draft.path));
    m_watcher = new QFileSystemWatcher({file.filePath(), file.path()}, this);
    connect(m_watcher, &QFileSystemWatcher::fileChanged, &m_reload, qOverload<>(&QTimer::start));
    connect(m_watcher, &QFileSystemWatcher::directoryChanged, &m_reload,
            qOverload<>(&QTimer::start));
}

void CodeSession::followFile()
{
    try {
        Program onDisk = loadProgram(QString::fromStdString(m_draft.path));
        std::erase(onDisk.source, '\r');
        watchFile();
        if (onDisk.source == m_savedTexts[keyOfDraft()])
            return;
        if (isModified() && onDisk.source != m_draft.source) {
            m_isBehindItsFile = true;
            emit changed();
        } else {
            startFrom(std::move(onDisk));
        }
    } catch (const InputError &) {
        // It has gone, or is half written. The text stays.
    }
}

void CodeSession::followDocument()
{
    const std::optional<Program> &program = bench().document().scenario().program;
    if (program != m_followed) {
        m_followed = program;
        const auto holdsDraft = [this](const Scenario &variant) {
            return hasText(variant.program, m_draft);
        };
        const bool losesNothing =
            !isModified() || std::ranges::any_of(bench().document().variants().all(), holdsDraft);
        if (program && !hasText(program, m_draft) && losesNothing && !m_isInLesson)
            adopt(withoutAnswerFile(*program));
        if (program && program->permit == 0)
            emit needsAttention();
    }
    const Source &run = bench().view().source();
    const bool hasFailed = run.summary() && run.summary()->end.reason == EndReason::ProgramFailed;
    if (std::exchange(m_failedRun, hasFailed ? &run.trace() : nullptr) != m_failedRun && hasFailed)
        emit needsAttention();
    emit changed();
}

Program CodeSession::draftToRun()
{
    Program program = m_draft;
    program.permit = ++m_permits;
    return program;
}

void CodeSession::run()
{
    runProgram(draftToRun());
}

void CodeSession::runByHand()
{
    Program program = draftToRun();
    program.choices.emplace();
    runProgram(program);
}

void CodeSession::stopScheduling()
{
    const std::optional<Program> &program = bench().document().scenario().program;
    if (program && program->choices && bench().showsDocument()) {
        m_controller.edit(Tr::tr("leaving the scheduler"),
                          [](Scenario &scenario) { scenario.program.value().choices.reset(); });
    }
}

void CodeSession::runWithCaller()
{
    Program program = draftToRun();
    if (const std::optional<OwnCaller> guessed = caller(); guessed && program.call.empty())
        program.call = guessed->call;
    runProgram(program);
}

void CodeSession::runProgram(const Program &program)
{
    if (isCounterexampleUntouched())
        restoreDocument({});
    // Only a simulation knows in advance which job a task will request.
    const std::optional<Mode> mode = m_controller.runsProgram() && !program.choices
                                         ? std::nullopt
                                         : std::optional(Mode::Simulated);
    m_controller.edit(
        Tr::tr("running %1").arg(QString::fromStdString(program.name)),
        [&](Scenario &scenario) {
            scenario.program = program;
            if (showsCounterexample()) { // The user has changed it, and it is theirs now.
                scenario.name = Tr::tr("The failing run").toStdString();
                scenario.description =
                    Tr::tr("These are the jobs on which a check failed. Check tries many more.")
                        .toStdString();
            }
        },
        Playback::FromStart, mode);
}

GradedTask CodeSession::task(bool ordered) const
{
    if (isChecking())
        return m_taskOfChecker;
    if (m_lessonTask)
        return *m_lessonTask;
    constexpr int kMaxCheckedLimit = 30;
    constexpr int kMinJobs = 12;
    const int wanted =
        showsCounterexample() ? m_displaced->limit : bench().document().scenario().client.limit;
    const int limit = wanted == kUnlimited ? kUsualLimit : std::min(wanted, kMaxCheckedLimit);
    return {limit, std::max(kMinJobs, 3 * limit), ordered};
}

void CodeSession::lendToLesson(std::optional<GradedTask> task)
{
    if (!std::exchange(m_isInLesson, true)) {
        m_putAside = m_draft;
        m_putAside.source = m_savedTexts[keyOfDraft()];
    }
    m_lessonTask = std::move(task);
    m_checked.reset();
    stopChecking();
}

void CodeSession::openAnswer(const QString &path)
{
    m_answerPaths.insert(QFileInfo(path).absoluteFilePath().toStdString());
    open(path);
}

void CodeSession::takeBackFromLesson()
{
    if (std::exchange(m_isInLesson, false)) {
        m_lessonTask.reset();
        m_checked.reset();
        restoreOwnProgram();
        stopChecking();
    }
}

// Changes that are in no file stay in the editor, as an unsaved program that is tied to no answer.
void CodeSession::restoreOwnProgram()
{
    if (!isModified()) {
        startFrom(m_putAside.name.empty() ? firstExample() : m_putAside);
        if (!m_draft.path.empty())
            followFile();
    } else if (m_answerPaths.contains(m_draft.path)) {
        m_savedTexts[m_draft.name] = m_savedTexts[m_draft.path];
        adopt(withoutAnswerFile(m_draft));
    } else if (m_beforePaste) {
        m_beforePaste = withoutAnswerFile(*m_beforePaste);
    }
}

bool CodeSession::mayReplaceDocument() const
{
    return (m_isInLesson && showsCounterexample()) || bench().confirmReplace();
}

void CodeSession::check(bool ordered)
{
    m_checked.reset();
    m_checker.abandon();
    m_taskOfChecker = task(ordered);
    m_awaitsCheck = true;
    const Program program = draftToRun();
    m_checker.start(
        [program, task = m_taskOfChecker, isAnswer = m_isInLesson](const Progress &progress) {
            return Checked{program.source, program.call, task,
                           isAnswer ? tryAnswer(program, ownImportsOf(program), task, progress)
                                    : tryProgram(program, task, {.takesOwnLimit = true}, progress)};
        },
        [this, program, loopLevel = thread()->loopLevel()](Checked checked) {
            m_checked = std::move(checked);
            emit changed();
            // A dialog, or a save that is being waited for, counts on the document staying.
            if (!m_awaitsCheck || QGuiApplication::modalWindow() != nullptr
                || thread()->loopLevel() > loopLevel)
                return;
            if (const std::optional<Counterexample> example = m_checked->verdict.counterexample)
                showCounterexample(*example);
            else if (isCounterexampleUntouched())
                restoreDocument(program);
            else if (m_isInLesson && verdict() != nullptr && verdict()->passed()
                     && !isShownRunning())
                run(); // The stage may still show an earlier version's failure.
        });
    emit changed();
}

void CodeSession::stopChecking()
{
    m_checker.abandon();
    emit changed();
}

void CodeSession::showCounterexample(const Counterexample &example)
{
    // Opened as a document of its own, so that Save cannot put it in the place of the user's file.
    if (!mayReplaceDocument())
        return;
    const Document &document = bench().document();
    if (!showsCounterexample())
        m_displaced = Displaced{
            document.variants().all(), document.origin(), document.scenario().client.limit, {}};
    m_displaced->byName = example.scenario.name;
    bench().open({example.scenario}, {}, Mode::Simulated);
    bench().view().pauseWhenReady(example.at);
}

bool CodeSession::showsCounterexample() const
{
    const Document &document = bench().document();
    return m_displaced && document.path().isEmpty()
           && document.scenario().name == m_displaced->byName;
}

bool CodeSession::isCounterexampleUntouched() const
{
    return showsCounterexample() && bench().showsDocument()
           && (m_isInLesson || !bench().document().isModified());
}

void CodeSession::leaveCounterexample()
{
    if (showsCounterexample() && mayReplaceDocument())
        restoreDocument(bench().document().scenario().program);
}

void CodeSession::dismissCounterexample()
{
    if (isCounterexampleUntouched())
        leaveCounterexample();
}

// The user's own document comes back exactly as it was. A lesson's has no client but a program.
void CodeSession::restoreDocument(const std::optional<Program> &forLesson)
{
    Variants variants = m_displaced.value().variants;
    if (m_isInLesson && variants.size() == 1)
        variants.front().program = forLesson;
    m_followed = variants.front().program; // An earlier text must not take the draft's place.
    bench().open(std::move(variants), m_displaced->origin, Mode::Simulated);
}

} // namespace qs

#pragma once

#include "controller.h"
#include "program_trials.h"
#include "task.h"

#include <QFileSystemWatcher>
#include <QTimer>

#include <map>
#include <set>

namespace qs {

/// The program that is being written: its text, its file and its checks. It enters the document
/// only when the user says Run.
class CodeSession final : public QObject
{
    Q_OBJECT

public:
    explicit CodeSession(Controller &controller);

    Workbench &bench() const { return m_controller.bench(); }
    /// It never has permission to run. Its name is empty until there is one.
    const Program &draft() const { return m_draft; }
    bool isModified() const;
    /// Its file has changed elsewhere, while it had changes here.
    bool isBehindItsFile() const { return m_isBehindItsFile; }
    /// The name of the file that the draft had until code of the other language was pasted in, if
    /// any.
    QString fileLeftByPaste() const;
    /// The run on screen is of this very text, so its lines are the editor's.
    bool isShownRunning() const;
    /// The chosen variant's, if that is not the draft and could not simply take its place.
    std::optional<Program> otherProgram() const;

    /// Queuescope's own caller of the draft's limiter.
    struct OwnCaller
    {
        std::string call;
        std::string source;
    };
    /// That of the run on screen, or else of the check, if they are of the draft.
    std::optional<OwnCaller> caller() const;
    /// There is a caller, or the user has named a call or needs to.
    bool offersCall() const;

    void type(const QString &text);
    /// Empty to let Queuescope guess.
    void setCall(const QString &call);
    /// These replace the draft. Ask about its changes first.
    void startFrom(Program program);
    void open(const QString &path);
    /// Begins with an example if there is no draft, so that the editor is never empty.
    void ensureDraft();
    /// Throws an `InputError`, as `open` does.
    void saveTo(const QString &path);

    /// On the user's scenario, also while a counterexample has its place.
    void run();
    /// The same, with the user as its scheduler.
    void runByHand();
    /// The scenario's server answers that program again, if the user was its scheduler.
    void stopScheduling();
    /// The same, with `caller` in the place of any work that the draft has of its own.
    void runWithCaller();
    /// A failure that it finds takes the stage, paused where it goes wrong. A pass ends that.
    /// Neither happens if the user has gone on to something else by then.
    void check(bool ordered);
    void noteUserMovedOn() { m_awaitsCheck = false; }
    void stopChecking();
    bool isChecking() const { return m_checker.isBusy(); }
    GradedTask task(bool ordered) const;
    /// While a lesson uses the editor, its task is the one that is checked, and its scenario may be
    /// replaced without a question. The user's own program is put aside, and comes back afterwards.
    void lendToLesson(std::optional<GradedTask> task);
    /// Opens the file in which the lesson keeps the student's answer. Nothing but this draft is
    /// ever tied to that file. Throws an `InputError`.
    void openAnswer(const QString &path);
    bool holdsAnswer() const { return m_isInLesson && m_answerPaths.contains(m_draft.path); }
    void takeBackFromLesson();
    bool isInLesson() const { return m_isInLesson; }
    bool offersCheck() const { return !m_isInLesson || m_lessonTask; }
    void showCounterexample(const Counterexample &example);
    bool showsCounterexample() const;
    /// Back to the scenario whose place it took.
    void leaveCounterexample();
    /// The same, unless the user has changed it and so made it their own.
    void dismissCounterexample();

    struct Checked
    {
        std::string source;
        std::string call;
        GradedTask task; ///< As it was asked for.
        ProgramVerdict verdict;
    };
    /// Null unless the last check was of the draft as it is now.
    const ProgramVerdict *verdict() const;
    const std::optional<Checked> &checked() const { return m_checked; }
    /// That of the draft as it is now: from its failed check, or else from the run on screen.
    std::optional<Mistake> mistake() const;

signals:
    /// The text has been replaced, other than by typing.
    void replaced();
    void changed();
    /// A program has been opened with a document, or has failed.
    void needsAttention();
    void checkProgressed(int percent);
    void failed(const QString &message);

private:
    /// The document whose place a counterexample has taken.
    struct Displaced
    {
        Variants variants;
        Document::Origin origin;
        int limit = 0;
        std::string byName; ///< Of the counterexample, which Undo may bring back at any time.
    };

    void adopt(Program program);
    Program draftToRun();
    void runProgram(const Program &program);
    Program withoutAnswerFile(Program program) const;
    void followLanguageOfText();
    /// Once nothing of the example is left in the text.
    void dropNameOfExample();
    void restoreOwnProgram();
    void followDocument();
    void followFile();
    void watchFile();
    bool mayReplaceDocument() const;
    void restoreDocument(const std::optional<Program> &forLesson);
    bool isCounterexampleUntouched() const;
    std::string keyOfDraft() const { return m_draft.path.empty() ? m_draft.name : m_draft.path; }

    Controller &m_controller;
    Program m_draft;
    /// By path or name: the text as it was opened or saved.
    std::map<std::string, std::string> m_savedTexts;
    std::optional<Program> m_followed;  ///< The document's, when it was last looked at.
    const Trace *m_failedRun = nullptr; ///< Only compared, so that a failure is pointed out once.
    int m_permits = 0;
    bool m_isInLesson = false;
    std::optional<GradedTask> m_lessonTask;
    std::set<std::string> m_answerPaths;  ///< Of every answer that has been open.
    std::optional<Program> m_beforePaste; ///< Only its name and path.
    Program m_putAside; ///< The draft before the lesson, as it was last opened or saved.
    bool m_isBehindItsFile = false;
    QFileSystemWatcher *m_watcher = nullptr;
    QTimer m_reload;
    Task m_checker;
    GradedTask m_taskOfChecker;
    bool m_awaitsCheck = false; ///< The user has opened, run and changed nothing since it began.
    std::optional<Checked> m_checked;
    std::optional<Displaced> m_displaced;
};

} // namespace qs

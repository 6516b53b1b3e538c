#pragma once

#include "code_session.h"
#include "course_progress.h"
#include "lesson.h"

namespace qs {

/// A lesson's code page in the editor: its language, its hints and its solution. What the student
/// writes for an exercise is saved as they go, in a file of its own.
class CodePageController final : public QObject
{
    Q_OBJECT

public:
    explicit CodePageController(CodeSession &session);

    static QString folderOfAnswers();
    /// Is asked before the editor's text is replaced. Where it is unset, the user agrees.
    void setQuestion(std::function<bool()> confirmDiscard)
    {
        m_confirmDiscard = std::move(confirmDiscard);
    }
    /// Saves an answer, and asks about any other text that has changes.
    bool mayReplaceDraft();

    void begin(const CodePage &page, bool hasPassed);
    void end();
    bool isActive() const { return m_page.has_value(); }
    const CodePage &page() const { return m_page.value(); }
    const LessonProgram &program() const { return page().programs.at(language()); }

    /// The one that the user chose last, if the page has it.
    Language language() const;
    Language chosenLanguage() const { return m_language; }
    void setLanguage(Language language);

    int hintsShown() const { return m_hints; }
    void showHint();
    bool showsSolution() const { return m_showsSolution; }
    /// The student's own text is kept, and comes back with false.
    void showSolution(bool shown);
    /// The starter replaces the student's text.
    void startAgain();
    bool hasPassed() const { return m_hasPassed; }

signals:
    void changed();
    /// The editor has been given the starter, the answer or the solution.
    void programShown();
    void helped(qs::Help help);
    void passed();
    void failed(const QString &message);

private:
    QString pathOfAnswer() const;
    void showProgram();
    void saveAnswer();
    void followSession();

    CodeSession &m_session;
    std::function<bool()> m_confirmDiscard;
    std::optional<CodePage> m_page;
    Language m_language;
    int m_hints = 0;
    bool m_showsSolution = false;
    bool m_hasPassed = false;
    QTimer m_autosave;
};

} // namespace qs

#pragma once

#include "course_progress.h"
#include "marking.h"
#include "task.h"

namespace qs {

/// A lesson's settings exercise: the answer so far, the help that was taken, and the verdict.
class ExerciseController final : public QObject
{
    Q_OBJECT

public:
    /// Settings that were run, and what came of them.
    struct Try
    {
        Scenario answer;
        Json summary;
    };

    ExerciseController();

    /// Is asked before the answer changes, since that starts another run.
    void setQuestion(std::function<bool()> mayRun) { m_mayRun = std::move(mayRun); }
    /// With the settings that passed, if `saved` has any that still fit the exercise.
    void begin(const Exercise &exercise, const CourseProgress::Mark &saved = {});
    void stopChecking() { m_checker.abandon(); }

    const Exercise &exercise() const { return m_exercise; }
    const Scenario &answer() const { return m_answer; }
    /// The values of the controls, by their paths.
    Json answerAsJson() const;
    void setControl(std::size_t control, const FieldValue &value);
    int hintsShown() const { return m_hints; }
    void showHint();
    void showSolution();

    void check();
    bool isChecking() const { return m_checker.isBusy(); }
    /// Unset since the answer last changed.
    const std::optional<Marking> &marking() const { return m_marking; }

    /// At any time, with this answer or another.
    bool hasPassed() const { return m_hasPassed; }
    bool hasPassedWithAnswer() const { return m_passedWith == m_answer; }

    void noteResult(Json summary);
    /// The latest few, oldest first.
    const std::vector<Try> &tries() const { return m_tries; }

signals:
    void changed();
    void answerChanged();
    void helped(qs::Help help);
    void checked(bool passed);
    void failed(const QString &message);

private:
    bool setAnswer(Scenario answer);

    std::function<bool()> m_mayRun;
    Exercise m_exercise;
    Scenario m_answer;
    bool m_hasPassed = false;
    std::optional<Scenario> m_passedWith;
    int m_hints = 0;
    std::optional<Marking> m_marking;
    std::vector<Try> m_tries;
    Task m_checker;
};

} // namespace qs

#pragma once

#include "goal.h"
#include "setting.h"
#include "timeline.h"

#include <map>

// A lesson as it is shown. Its texts have had their figures filled in from a simulation.

namespace qs {

/// Asks for a prediction, plays up to the telling moment, and explains it.
struct LessonStep
{
    Scenario scenario;
    QString intro;
    QString question; ///< Empty in a step that only shows and explains.
    QStringList options;
    int answer = 0; ///< An index of `options`.
    Time pause{};
    double speed = 1;
    std::vector<JobId> highlight;
    QString text;
};

/// What a lesson's code page has in one language.
struct LessonProgram
{
    Program start; ///< The example, or the exercise's starter. It has no permit to run.
    std::optional<Program> solution;
    QStringList hints;
};

/// A program that the student runs on the stage and, if there is a task, writes.
struct CodePage
{
    QString text;
    Scenario scene;
    std::map<Language, LessonProgram> programs;
    std::optional<GradedTask> task;
};

/// Code that is only read.
struct Listing
{
    QString language;
    QString code;
};

struct Exercise
{
    QString text;
    Scenario start;
    std::vector<Setting> controls; ///< Every other field is locked.
    std::vector<Goal> goals;
    QStringList hints;
    std::optional<Scenario> solution; ///< A handout has none.
    bool hidesServer = false;
    QString student; ///< Whose own numbers these are, if anyone's.
};

struct Lesson
{
    QString id;
    QString title;
    std::vector<LessonStep> steps;
    std::optional<CodePage> code;
    std::vector<Listing> listings;
    std::optional<Exercise> exercise;
    QString recap; ///< What to remember, shown last. It may be empty.

    bool hasCodingExercise() const { return code && code->task; }
};

/// Simulates every scenario of the lesson, and runs no program. Throws an `InputError` that names
/// the place of any mistake: a claim that is not so, a start that already passes, a solution that
/// does not.
Lesson readLesson(const Json &json);
/// The settings exercise alone, with that student's own numbers unless the name is empty.
Exercise readExercise(const Json &lesson, const QString &student = {});

} // namespace qs

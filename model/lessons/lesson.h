#pragma once

#include "goal.h"
#include "setting.h"

namespace qs {

/// Asks for a prediction, plays up to the telling moment, and explains it. Its texts have had
/// their figures filled in from a simulation.
struct LessonStep
{
    Scenario scenario;
    QString question;
    QStringList options;
    int answer = 0; ///< An index of `options`.
    Time pause{};
    double speed = 1;
    std::vector<JobId> highlight;
    QString text;
};

struct Exercise
{
    QString text;
    Scenario start;
    std::vector<Setting> controls; ///< Every other field is locked.
    std::vector<Goal> goals;
    QStringList hints;
    Scenario solution;
};

struct Lesson
{
    QString id;
    QString title;
    std::vector<LessonStep> steps;
    QString javascript;
    QString go;
    Exercise exercise;
};

/// Simulates every scenario of the lesson. Throws an `InputError` that names the place of any
/// mistake: a claim that is not so, a start that already passes, a solution that does not.
Lesson readLesson(const Json &json);

struct LessonEntry
{
    QString id;
    QString title;
    QString path;
};

/// The built-in course, in order.
const std::vector<LessonEntry> &course();
/// By its id, or from a file.
Lesson loadLesson(const QString &source);

} // namespace qs

#include "lesson.h"
#include "lesson_node.h"
#include "marking.h"
#include "scenario_reader.h"
#include "student_numbers.h"

namespace qs {
namespace {

/// The exercise, with the fields of one of its variants in place of its own.
struct ExerciseNode
{
    LessonNode exercise;
    std::optional<LessonNode> variant;

    const LessonNode &ownerOf(const char *key) const
    {
        return variant && variant->has(key) ? *variant : exercise;
    }
};

void checkIsSolvable(const Exercise &exercise, const ExerciseNode &node)
{
    if (markAnswer(exercise, exercise.start).passed())
        throw InputError(node.exercise.place, Tr::tr("its start already meets every goal"));
    if (!exercise.solution)
        return;
    if (const Marking marking = markAnswer(exercise, *exercise.solution); !marking.passed()) {
        throw InputError(node.ownerOf("solution")["solution"].place,
                         (exercise.student.isEmpty()
                              ? Tr::tr("it does not pass: %1")
                              : Tr::tr("it does not pass with this student's numbers: %1. If the "
                                       "exercise cannot be slowed, set scale_time to false"))
                             .arg(marking.shortfalls().join(QLatin1String("; "))));
    }
}

Exercise readVariant(const LessonNode &root, const ExerciseNode &node,
                     const StudentNumbers &numbers)
{
    Json start = scenarioOfPage(root, node.exercise);
    if (node.variant) {
        node.variant->allow({"set", "goals", "solution"});
        start = withChanges(std::move(start), *node.variant, "set");
    }
    Exercise exercise{.start = numbers.scenarioOf(start),
                      .hidesServer = node.exercise.flag("hide_server", false),
                      .student = numbers.student()};
    exercise.start.hidesServer |= exercise.hidesServer;
    const Facts facts = within(node.exercise.place, [&] { return Facts(exercise.start, kNever); });
    exercise.text = node.exercise["text"].text(facts);
    for (const LessonNode &control : node.exercise["controls"].list(1)) {
        exercise.controls.push_back(within(control.place, [&exercise, path = control.text()] {
            return requireSetting(exercise.start, path.toStdString());
        }));
    }
    for (const LessonNode &goal : node.ownerOf("goals")["goals"].list(1))
        exercise.goals.push_back(
            numbers.goalOf(within(goal.place, [text = goal.text()] { return Goal::parse(text); })));
    for (const LessonNode &hint : node.exercise.optionalList("hints"))
        exercise.hints << hint.text(facts);
    if (node.ownerOf("solution").has("solution")) {
        exercise.solution =
            numbers.scenarioOf(withChanges(start, node.ownerOf("solution"), "solution"));
        exercise.solution->hidesServer = exercise.start.hidesServer;
    }
    checkIsSolvable(exercise, node);
    return exercise;
}

} // namespace

Exercise readExercise(const Json &lesson, const QString &student)
{
    const LessonNode root{lesson, {}};
    if (!root.has("exercise"))
        throw InputError(Tr::tr("this lesson has no settings exercise"));
    const LessonNode node = root["exercise"];
    node.allow({"text", "scenario", "set", "controls", "goals", "hints", "solution", "hide_server",
                "variants", "scale_time"});
    const std::vector<LessonNode> variants = node.optionalList("variants");
    const StudentNumbers numbers(student, root["id"].text(), node.flag("scale_time", true));
    if (!student.isEmpty() && !variants.empty())
        return readVariant(root, {node, variants[numbers.pick(variants.size())]}, numbers);
    // A mistake in a variant is the teacher's to find, not the student's who draws it.
    for (const LessonNode &variant : variants)
        readVariant(root, {node, variant}, numbers);
    return readVariant(root, {node, {}}, numbers);
}

} // namespace qs

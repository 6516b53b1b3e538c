#include "exercise_controller.h"

#include "field_json.h"
#include "report_failure.h"
#include "scenario_reader.h"

namespace qs {
namespace {

std::optional<Scenario> savedAnswerTo(const Exercise &exercise, const Json &saved)
{
    if (saved.empty() || saved.size() != exercise.controls.size())
        return std::nullopt;
    try {
        Scenario answer = exercise.start;
        for (const Setting &control : exercise.controls) {
            const Json &value = requiredMember(saved, {}, control.path);
            if (value != writeValue(control.get(answer)))
                control.set(answer, readValue(value, control.field->range));
        }
        checkScenario(answer);
        return answer;
    } catch (const InputError &) {
        return std::nullopt; // The lesson has been changed since.
    }
}

} // namespace

ExerciseController::ExerciseController()
{
    connect(&m_checker, &Task::failed, this, &ExerciseController::failed);
    connect(&m_checker, &Task::failed, this, &ExerciseController::changed);
}

void ExerciseController::begin(const Exercise &exercise, const CourseProgress::Mark &saved)
{
    m_checker.abandon();
    m_exercise = exercise;
    m_hasPassed = saved.settings.passed;
    m_passedWith = savedAnswerTo(exercise, saved.passedWith);
    m_answer = m_passedWith.value_or(exercise.start);
    m_hints = 0;
    m_marking.reset();
    m_tries.clear();
}

Json ExerciseController::answerAsJson() const
{
    Json values = Json::object();
    for (const Setting &control : m_exercise.controls)
        values[control.path] = writeValue(control.get(m_answer));
    return values;
}

void ExerciseController::setControl(std::size_t control, const FieldValue &value)
{
    Scenario answer = m_answer;
    m_exercise.controls.at(control).set(answer, value);
    setAnswer(std::move(answer));
}

bool ExerciseController::setAnswer(Scenario answer)
{
    const bool isTaken = runOrReportFailure(this, [&] { checkScenario(answer); }) && m_mayRun();
    if (isTaken) {
        m_checker.abandon();
        m_answer = std::move(answer);
        m_marking.reset();
        emit answerChanged();
    }
    emit changed();
    return isTaken;
}

void ExerciseController::showHint()
{
    m_hints = std::min(m_hints + 1, static_cast<int>(m_exercise.hints.size()));
    emit helped(Help::Hints);
    emit changed();
}

void ExerciseController::showSolution()
{
    if (m_exercise.solution && setAnswer(*m_exercise.solution))
        emit helped(Help::Solution);
}

void ExerciseController::check()
{
    m_checker.start([exercise = m_exercise,
                     answer = m_answer](const Progress &) { return markAnswer(exercise, answer); },
                    [this](Marking marking) {
                        const bool passed = marking.passed();
                        m_marking = std::move(marking);
                        if (passed) {
                            m_hasPassed = true;
                            m_passedWith = m_answer;
                        }
                        emit checked(passed);
                        emit changed();
                    });
    emit changed();
}

void ExerciseController::noteResult(Json summary)
{
    constexpr std::size_t kMaxTries = 8;
    if (!m_tries.empty() && m_tries.back().answer == m_answer)
        return;
    std::erase_if(m_tries, [this](const Try &earlier) { return earlier.answer == m_answer; });
    if (m_tries.size() == kMaxTries)
        m_tries.erase(m_tries.begin());
    m_tries.push_back({m_answer, std::move(summary)});
    emit changed();
}

} // namespace qs

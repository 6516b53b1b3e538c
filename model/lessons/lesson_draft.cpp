#include "lesson_draft.h"

#include "fields.h"
#include "lesson_file.h"
#include "lesson_node.h"
#include "scenario_reader.h"
#include "scenario_writer.h"

namespace qs {
namespace {

Json sceneToJson(Scenario scenario)
{
    constexpr std::size_t kMaxGroups = 2000;
    if (scenario.program)
        throw InputError(
            Tr::tr("A page cannot play a program by itself. Choose a built-in strategy first."));
    if (scenario.jobs.size() > kMaxGroups)
        throw InputError(
            Tr::tr("This run is too large for a lesson: it has more than %1 groups of jobs.")
                .arg(formatCount(kMaxGroups)));
    scenario.description.clear(); // It stands under the stage, and would give the answer away.
    return scenarioToJson(scenario);
}

} // namespace

LessonDraft::LessonDraft()
    : m_json{{"version", kLessonVersion},
             {"id", "my-lesson"},
             {"title", "My lesson"},
             {"steps", Json::array()}}
{}

LessonDraft::LessonDraft(Json file) : m_json(std::move(file))
{
    const LessonNode root{m_json, {}};
    checkVersion(m_json, kLessonVersion);
    std::vector<LessonNode> pages = root["steps"].list();
    if (hasExercise())
        pages.push_back(root["exercise"]);
    for (const LessonNode &page : pages) {
        if (!page.json.is_object())
            throw InputError(page.place, Tr::tr("must be an object, in { }"));
    }
}

void LessonDraft::insertStep(int index, const Shot &shot)
{
    Json &steps = m_json["steps"];
    steps.insert(steps.begin() + index, Json{{"scenario", sceneToJson(shot.scenario)}});
    retakeStep(index, shot);
}

void LessonDraft::retakeStep(int index, const Shot &shot)
{
    Json &step = m_json["steps"][index];
    step["scenario"] = sceneToJson(shot.scenario);
    for (const char *key : {"set", "pause_ms", "speed", "highlight"})
        step.erase(key);
    if (shot.moment > Time())
        step["pause_ms"] = jsonNumber(std::ceil(toMs(shot.moment)));
    if (shot.speed != 1)
        step["speed"] = jsonNumber(std::clamp(shot.speed, 0.1, 100.0));
    if (shot.selected != JobId::None)
        step["highlight"] = Json::array({number(shot.selected)});
}

void LessonDraft::moveStep(int from, int to)
{
    std::swap(m_json["steps"][from], m_json["steps"][to]);
}

void LessonDraft::removeStep(int index)
{
    m_json["steps"].erase(index);
}

void LessonDraft::setExerciseStart(const Scenario &start)
{
    Json scene = sceneToJson(start);
    m_json["exercise"]["scenario"] = std::move(scene);
    m_json["exercise"].erase("set");
}

void LessonDraft::setExerciseSolution(const Scenario &solution)
{
    const LessonNode root{m_json, {}};
    const Scenario start = readScenario(scenarioOfPage(root, root["exercise"]));
    Json changes = Json::object();
    for (const Setting &setting : settingsOf(std::min(start.jobs.size(), solution.jobs.size()))) {
        if (setting.path == fields::kName->path || setting.path == fields::kDescription->path
            || setting.get(solution) == setting.get(start))
            continue;
        changes[setting.path] = writeValue(setting.get(solution));
    }
    if (changes.empty())
        throw InputError(Tr::tr("The run on screen has the settings of the exercise's start. "
                                "Change those that solve it first, before or after the run."));
    QStringList controls = text("/exercise/controls").split(u'\n');
    for (const auto &change : changes.items()) {
        controls << QString::fromStdString(change.key());
    }
    // A section, such as a rate, is read only with all the fields that it requires.
    for (const Setting &setting : settingsOf(0)) {
        const auto isInSection = [&](const QString &path) {
            return path.section(u'.', 0, -2).toStdString() == setting.field->section();
        };
        if (setting.field->range.required && std::ranges::any_of(controls, isInSection))
            changes[setting.path] = writeValue(setting.get(solution));
    }
    controls.removeDuplicates();
    m_json["exercise"]["solution"] = changes;
    setText("/exercise/controls", Form::Lines, controls.join(u'\n'));
}

QString LessonDraft::text(const std::string &pointer) const
{
    const auto plain = [](const Json &value) {
        return QString::fromStdString(value.is_string() ? value.get<std::string>()
                                                        : dumpJson(value));
    };
    const Json::json_pointer place(pointer);
    if (!m_json.contains(place))
        return {};
    if (!m_json[place].is_array())
        return plain(m_json[place]);
    QStringList lines;
    for (const Json &entry : m_json[place])
        lines << plain(entry);
    return lines.join(u'\n');
}

void LessonDraft::setText(const std::string &pointer, Form form, const QString &text)
{
    const Json::json_pointer place(pointer);
    bool isNumber = false;
    const double number = text.toDouble(&isNumber);
    if (text.trimmed().isEmpty()) {
        m_json[place.parent_pointer()].erase(place.back());
    } else if (form == Form::Lines) {
        Json &lines = m_json[place] = Json::array();
        for (const QString &line : text.split(u'\n')) {
            if (!line.trimmed().isEmpty())
                lines.push_back(line.trimmed().toStdString());
        }
    } else {
        m_json[place] = form == Form::Number && isNumber && std::isfinite(number)
                            ? jsonNumber(number)
                            : Json(text.toStdString());
    }
}

} // namespace qs

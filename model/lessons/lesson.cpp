#include "lesson.h"

#include "lesson_file.h"
#include "lesson_node.h"
#include "lesson_task.h"
#include "scenario_reader.h"

#include <QRegularExpression>

namespace qs {
namespace {

void readPrediction(const LessonNode &node, const Facts &facts, LessonStep &step)
{
    step.question = node["question"].text(facts);
    for (const LessonNode &option : node["options"].list(2))
        step.options << option.text(facts);
    step.answer =
        static_cast<int>(node["answer"].whole(1, static_cast<double>(step.options.size()))) - 1;
}

LessonStep readStep(const LessonNode &root, const LessonNode &node)
{
    node.allow({"scenario", "set", "intro", "question", "options", "answer", "pause_ms", "speed",
                "highlight", "text", "claims", "hide_server"});
    LessonStep step{readScenario(scenarioOfPage(root, node))};
    step.scenario.hidesServer |= node.flag("hide_server", false);
    const Time pause =
        node.has("pause_ms") ? fromMs(node["pause_ms"].read<double>(momentRange())) : kNever;
    const Facts facts = within(node.place, [&] { return Facts(step.scenario, pause); });
    step.pause = facts.moment();
    step.intro = node.optionalText("intro", facts);
    if (node.has("question") || node.has("options") || node.has("answer"))
        readPrediction(node, facts, step);
    if (node.has("speed"))
        step.speed = node["speed"].read<double>({FieldType::Number, Unit::None, 0.1, 100});
    for (const LessonNode &job : node.optionalList("highlight"))
        step.highlight.push_back(
            static_cast<JobId>(job.whole(1, static_cast<double>(step.scenario.jobCount()))));
    step.text = node["text"].text(facts);
    for (const LessonNode &claim : node.optionalList("claims"))
        within(claim.place, [&facts, text = claim.text()] { facts.verify(Bound::parse(text)); });
    return step;
}

CodePage readCodePage(const LessonNode &root, const LessonNode &node)
{
    const Json scene = scenarioOfPage(root, node);
    CodePage page{.scene = readScenario(scene)};
    page.scene.program.reset();
    page.scene.hidesServer |= node.flag("hide_server", false);
    const Facts facts = within(node.place, [&] { return Facts(page.scene, kNever); });
    page.text = node["text"].text(facts);
    if (node.has("check") || node.has("caller") || node.has("rules"))
        page.task = readGradedTask(node, page.scene);

    const LessonNode start = node["start"];
    start.allow({"javascript", "python"});
    if (start.json.empty())
        throw InputError(start.place, Tr::tr("needs a program in javascript or python"));
    if (node.has("solution"))
        node["solution"].allow({"javascript", "python"});
    for (const LessonLanguage &language : kLessonLanguages) {
        if (!start.has(language.key))
            continue;
        const std::string id = root["id"].text().toStdString();
        const auto programAt = [&](const LessonNode &owner, const std::string &name) {
            return Program{name + language.ending,
                           owner[language.key].lines().toStdString() + '\n'};
        };
        LessonProgram &program = page.programs[language.language];
        program.start = programAt(start, id);
        if (node.has("solution") && node["solution"].has(language.key))
            program.solution = programAt(node["solution"], "solution");
        for (const LessonNode &hint : node.optionalList("hints")) {
            // Code has braces of its own, so a hint for one language is taken as it stands.
            program.hints << (hint.json.is_object() ? hint[language.key].text() : hint.text(facts));
        }
    }
    return page;
}

void readCode(const LessonNode &root, Lesson &lesson)
{
    const LessonNode code = root["code"];
    code.allow({"javascript", "python", "go", "scenario", "set", "text", "start", "check", "forbid",
                "hints", "solution", "caller", "rules", "vary_limit", "idle_ms", "within_ms",
                "hide_server"});
    for (const auto &[key, name] :
         {std::pair("javascript", "JavaScript"), {"python", "Python"}, {"go", "Go"}}) {
        if (const QString lines = code.has(key) ? code[key].lines() : QString(); !lines.isEmpty())
            lesson.listings.push_back({QLatin1String(name), lines});
    }
    if (std::ranges::any_of(std::array{"text", "start", "check", "hints", "solution"},
                            [&](const char *key) { return code.has(key); }))
        lesson.code = readCodePage(root, code);
}

} // namespace

Lesson readLesson(const Json &json)
{
    const LessonNode root{json, {}};
    checkVersion(json, kLessonVersion);
    root.allow({"version", "id", "title", "scenario", "steps", "code", "exercise", "recap"});
    Lesson lesson{root["id"].text(), printable(root["title"].text())};
    if (static const QRegularExpression word(QStringLiteral("\\A[a-z0-9-]{1,60}\\z"));
        !word.match(lesson.id).hasMatch())
        throw InputError(root["id"].place,
                         Tr::tr("must be up to 60 small letters, digits and hyphens"));

    for (const LessonNode &step : root["steps"].list())
        lesson.steps.push_back(readStep(root, step));
    if (root.has("code"))
        readCode(root, lesson);
    if (root.has("exercise"))
        lesson.exercise = readExercise(json);
    if (root.has("recap"))
        lesson.recap = root["recap"].text();
    if (lesson.steps.empty() && !lesson.code && !lesson.exercise)
        throw InputError(Tr::tr("a lesson needs a step, a program or an exercise"));
    return lesson;
}

} // namespace qs

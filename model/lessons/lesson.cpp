#include "lesson.h"

#include "facts.h"
#include "field_json.h"
#include "files.h"
#include "marking.h"
#include "scenario_reader.h"

#include <QDir>
#include <QRegularExpression>

namespace qs {
namespace {

constexpr int kLessonVersion = 1;
constexpr std::int64_t kMaxLessonBytes = 1 << 20;
constexpr std::size_t kMostEntries = 100;

/// A value of the file, which knows its place in it.
struct Node
{
    const Json &json;
    QString place;

    bool has(const char *key) const { return json.contains(key); }
    Node operator[](const char *key) const
    {
        return {requiredMember(json, place, key), childPlace(place, key)};
    }
    void allow(const std::vector<std::string> &keys) const { checkKeys(json, place, keys); }

    template <typename T>
    T read(const FieldRange &range) const
    {
        return std::get<T>(within(place, [&] { return readValue(json, range); }));
    }

    QString text() const { return QString::fromStdString(read<std::string>({FieldType::Text})); }
    QString text(const Facts &facts) const
    {
        return within(place, [&facts, raw = text()] { return facts.fill(raw); });
    }
    double whole(double min, double max) const
    {
        return read<double>({FieldType::Count, Unit::None, min, max});
    }

    std::vector<Node> list(std::size_t least = 0) const
    {
        if (!json.is_array() || json.size() < least || json.size() > kMostEntries)
            throw InputError(
                place,
                Tr::tr("must be a list, in [ ], of %1 to %2 entries").arg(least).arg(kMostEntries));
        std::vector<Node> items;
        for (const Json &item : json)
            items.push_back({item, childPlace(place, std::to_string(items.size()))});
        return items;
    }

    std::vector<Node> optionalList(const char *key) const
    {
        return has(key) ? (*this)[key].list() : std::vector<Node>();
    }
};

Json withChanges(Json scenario, const Node &owner, const char *key)
{
    if (!owner.has(key))
        return scenario;
    const Node changes = owner[key];
    if (!changes.json.is_object())
        throw InputError(changes.place,
                         Tr::tr(R"(must be an object, such as {"client.limit": 5})"));
    for (const auto &change : changes.json.items())
        within(changes.place, [&] { applyOverride(scenario, change.key(), change.value()); });
    within(changes.place, [&] { return readScenario(scenario); });
    return scenario;
}

LessonStep readStep(const Node &node, const Json &base)
{
    node.allow({"set", "question", "options", "answer", "pause_ms", "speed", "highlight", "text",
                "claims"});
    LessonStep step{readScenario(withChanges(base, node, "set"))};
    const Time pause =
        node.has("pause_ms") ? fromMs(node["pause_ms"].read<double>(momentRange())) : kNever;
    const Facts facts = within(node.place, [&] { return Facts(step.scenario, pause); });
    step.pause = facts.moment();
    step.question = node["question"].text(facts);
    for (const Node &option : node["options"].list(2))
        step.options << option.text(facts);
    step.answer =
        static_cast<int>(node["answer"].whole(1, static_cast<double>(step.options.size()))) - 1;
    if (node.has("speed"))
        step.speed = node["speed"].read<double>({FieldType::Number, Unit::None, 0.1, 100});
    for (const Node &job : node.optionalList("highlight"))
        step.highlight.push_back(
            static_cast<JobId>(job.whole(1, static_cast<double>(step.scenario.jobCount()))));
    step.text = node["text"].text(facts);
    for (const Node &claim : node.optionalList("claims"))
        within(claim.place, [&facts, text = claim.text()] { facts.verify(Bound::parse(text)); });
    return step;
}

Exercise readExercise(const Node &node, const Json &base)
{
    node.allow({"text", "set", "controls", "goals", "hints", "solution"});
    const Json start = withChanges(base, node, "set");
    Exercise exercise{{}, readScenario(start)};
    const Facts facts = within(node.place, [&] { return Facts(exercise.start, kNever); });
    exercise.text = node["text"].text(facts);
    for (const Node &control : node["controls"].list(1)) {
        exercise.controls.push_back(within(control.place, [&exercise, path = control.text()] {
            return requireSetting(exercise.start, path.toStdString());
        }));
    }
    for (const Node &goal : node["goals"].list(1))
        exercise.goals.push_back(
            within(goal.place, [text = goal.text()] { return Goal::parse(text); }));
    for (const Node &hint : node.optionalList("hints"))
        exercise.hints << hint.text(facts);

    const QString solutionPlace = node["solution"].place;
    exercise.solution = readScenario(withChanges(start, node, "solution"));
    if (markAnswer(exercise, exercise.start).passed())
        throw InputError(node.place, Tr::tr("its start already meets every goal"));
    if (const Marking marking = markAnswer(exercise, exercise.solution); !marking.passed())
        throw InputError(
            solutionPlace,
            Tr::tr("it does not pass: %1").arg(marking.shortfalls.join(QLatin1String("; "))));
    return exercise;
}

QString readCode(const Node &code, const char *language)
{
    QStringList lines;
    for (const Node &line : code.optionalList(language))
        lines << line.text();
    return lines.join(u'\n');
}

Json loadLessonJson(const QString &path)
{
    QFile file;
    openForReading(file, path);
    return parseJson(readText(file, kMaxLessonBytes));
}

} // namespace

Lesson readLesson(const Json &json)
{
    const Node root{json, {}};
    checkVersion(json, kLessonVersion);
    root.allow({"version", "id", "title", "scenario", "steps", "code", "exercise"});
    Lesson lesson{root["id"].text(), printable(root["title"].text())};
    if (static const QRegularExpression word(QStringLiteral("\\A[a-z0-9-]{1,60}\\z"));
        !word.match(lesson.id).hasMatch())
        throw InputError(root["id"].place,
                         Tr::tr("must be up to 60 small letters, digits and hyphens"));

    Json base = root["scenario"].json;
    within(root["scenario"].place, [&] { return readScenario(base); });
    if (!base.contains("name"))
        base["name"] = lesson.title.toStdString();
    for (const Node &step : root["steps"].list())
        lesson.steps.push_back(readStep(step, base));
    if (root.has("code")) {
        root["code"].allow({"javascript", "go"});
        lesson.javascript = readCode(root["code"], "javascript");
        lesson.go = readCode(root["code"], "go");
    }
    lesson.exercise = readExercise(root["exercise"], base);
    return lesson;
}

const std::vector<LessonEntry> &course()
{
    static const std::vector<LessonEntry> entries = [] {
        std::vector<LessonEntry> found;
        for (const QFileInfo &file :
             QDir(QStringLiteral(":/lessons")).entryInfoList(QDir::Files, QDir::Name)) {
            const Json json = loadLessonJson(file.filePath());
            const Node root{json, {}};
            found.push_back({root["id"].text(), root["title"].text(), file.filePath()});
        }
        return found;
    }();
    return entries;
}

Lesson loadLesson(const QString &source)
{
    return within(source, [&] {
        const auto builtIn = std::ranges::find(course(), source.toLower(), &LessonEntry::id);
        if (builtIn == course().end() && !source.contains(u'.') && !QFileInfo::exists(source))
            throw InputError(Tr::tr(
                "there is no such lesson or file; \"queuescope lesson list\" gives the ids"));
        return readLesson(loadLessonJson(builtIn != course().end() ? builtIn->path : source));
    });
}

} // namespace qs

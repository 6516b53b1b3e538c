#include "lesson_node.h"

#include "scenario_reader.h"

namespace qs {

QString LessonNode::lines() const
{
    if (!json.is_array())
        throw InputError(place, Tr::tr("must be a list of lines, in [ ]"));
    QStringList all;
    for (const Json &line : json)
        all << LessonNode{line, childPlace(place, std::to_string(all.size()))}.text();
    return all.join(u'\n');
}

Json withChanges(Json scenario, const LessonNode &owner, const char *key)
{
    if (!owner.has(key))
        return scenario;
    const LessonNode changes = owner[key];
    if (!changes.json.is_object())
        throw InputError(changes.place,
                         Tr::tr(R"(must be an object, such as {"client.limit": 5})"));
    for (const auto &change : changes.json.items())
        within(changes.place, [&] { applyOverride(scenario, change.key(), change.value()); });
    within(changes.place, [&] { return readScenario(scenario); });
    return scenario;
}

Json scenarioOfPage(const LessonNode &root, const LessonNode &page)
{
    const LessonNode base = page.has("scenario") ? page["scenario"] : root["scenario"];
    within(base.place, [&] { return readScenario(base.json); });
    Json scenario = base.json;
    if (!scenario.contains("name"))
        scenario["name"] = printable(root["title"].text()).toStdString();
    return withChanges(std::move(scenario), page, "set");
}

} // namespace qs

#include "scenario_writer.h"

#include "encoded_json.h"
#include "field_binding.h"
#include "field_json.h"
#include "files.h"
#include "scenario_reader.h"

#include <set>

namespace qs {
namespace {

Json &memberAt(Json &json, std::string path)
{
    std::ranges::replace(path, '.', '/');
    return json[Json::json_pointer('/' + path)];
}

template <typename Owner>
void writeFields(Json &json, const FieldTable<Owner> &table, const Owner &owner)
{
    static const Owner defaults;
    std::set<std::string_view> named;
    for (const Field<Owner> &field : table) {
        if (field.get(owner) != field.get(defaults))
            named.insert(field.section());
    }
    for (const Field<Owner> &field : table) {
        const FieldValue value = field.get(owner);
        if (value != field.get(defaults)
            || (field.range.required && named.contains(field.section())))
            memberAt(json, field.path) = writeValue(value);
    }
}

Json groupToJson(const JobGroup &group)
{
    Json json = Json::object();
    writeFields(json, groupFields(), group);
    return json;
}

Json changeToJson(const ServerChange &change)
{
    Json json = Json::object();
    for (const Field<ServerSettings> &field : serverFields()) {
        if (change.sets(field.member))
            memberAt(json, field.path) = writeValue(field.get(change.values()));
    }
    return json;
}

Json commandToJson(const Command &command)
{
    const VerbInfo &verb = verbs().at(command.action.index());
    Json json{{"at_ms", jsonMs(command.at)}, {"do", verb.name}};
    if (const auto *set = command.as<SetLimit>())
        json["limit"] = writeValue(toFieldValue(set->limit, limitRange()));
    else if (command.job() != JobId::None)
        json["job"] = number(command.job());
    else if (const auto *added = command.as<AddJobs>())
        json["jobs"] = groupToJson(added->group);
    else if (const auto *server = command.as<SetServer>())
        json["server"] = changeToJson(server->change);
    if (const auto *server = command.as<SetServer>(); server != nullptr && server->change.only)
        json["index"] = *server->change.only + 1;
    return json;
}

Json programToJson(const std::optional<Program> &program)
{
    return program ? Json{{"name", program->name}, {"source", program->sourceWithCaller()}}
                   : Json();
}

Json settingsToJson(const Scenario &scenario)
{
    Json json{{"version", kScenarioVersion}};
    writeFields(json, scenarioFields(), scenario);
    if (!scenario.serverDifferences.empty()) {
        Json &list = json["servers"] =
            Json(static_cast<std::size_t>(scenario.servers), Json::object());
        for (std::size_t index = 0; index < scenario.serverDifferences.size(); ++index)
            list[index] = changeToJson(scenario.serverDifferences[index]);
    }
    if (scenario.program)
        json["program"] = programToJson(scenario.program);
    return json;
}

// Item by item, so that a million groups are never JSON all at once.
template <typename Items, typename ToJson>
void writeList(QIODevice &device, const std::string &key, const Items &items, ToJson toJson)
{
    put(device, ",\n  \"" + key + "\": [");
    for (const auto &item : items) {
        put(device, &item == &items.front() ? "\n    " : ",\n    ");
        put(device, dumpJson(toJson(item)));
    }
    put(device, items.empty() ? "]" : "\n  ]");
}

Json variantToJson(const Scenario &variant, const Scenario &first)
{
    const Json settings = settingsToJson(variant);
    Json json = Json::object();
    for (const auto &[part, differs] : {std::pair("client", variant.client != first.client),
                                        {"network", variant.network != first.network},
                                        {"server", variant.server != first.server},
                                        {"balancer", variant.balancer != first.balancer}}) {
        if (differs)
            json[part] = settings.value(part, Json::object());
    }
    if (variant.servers != first.servers || variant.serverDifferences != first.serverDifferences)
        json["servers"] = settings.value("servers", Json(1));
    if (programToJson(variant.program) != programToJson(first.program))
        json["program"] = programToJson(variant.program);
    if (variant.commands != first.commands) {
        json["commands"] = Json::array();
        for (const Command &command : variant.commands)
            json["commands"].push_back(commandToJson(command));
    }
    return json;
}

void writeVariants(QIODevice &device, std::span<const Scenario> variants)
{
    const Scenario &first = variants.front();
    if (first.hidesServer) {
        Json json = scenarioToJson(first);
        for (const Scenario &variant : variants.subspan(1))
            json["variants"].push_back(variantToJson(variant, first));
        encodeMembers(json, kHiddenServerKey, {"server", "servers", "commands", "variants"});
        put(device, dumpJson(json, 2) + '\n');
        return;
    }
    const std::string settings = dumpJson(settingsToJson(first), 2);
    put(device, std::string_view(settings).substr(0, settings.rfind('\n')));
    writeList(device, "jobs", first.jobs, groupToJson);
    if (!first.commands.empty())
        writeList(device, "commands", first.commands, commandToJson);
    if (variants.size() > 1)
        writeList(device, "variants", variants.subspan(1),
                  [&](const Scenario &variant) { return variantToJson(variant, first); });
    put(device, "\n}\n");
}

} // namespace

Json scenarioToJson(const Scenario &scenario)
{
    Json json = settingsToJson(scenario);
    Json &jobs = json["jobs"] = Json::array();
    for (const JobGroup &group : scenario.jobs)
        jobs.push_back(groupToJson(group));
    for (const Command &command : scenario.commands)
        json["commands"].push_back(commandToJson(command));
    return json;
}

void writeScenario(QIODevice &device, const Scenario &scenario)
{
    writeVariants(device, {&scenario, 1});
}

bool saveVariants(const QString &path, const Variants &variants, const Progress &progress)
{
    return saveFile(
        path, [&](QIODevice &device) { writeVariants(device, variants); }, progress);
}

} // namespace qs

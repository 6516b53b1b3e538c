#include "field_json.h"
#include "reference.h"
#include "scenario_reader.h"

namespace qs::test {
namespace {

Json closedObject()
{
    return {{"type", "object"}, {"additionalProperties", false}};
}

Json definitionOf(const std::string &name)
{
    return {{"$ref", "#/definitions/" + name}};
}

Json objectWith(const Json &properties)
{
    Json schema = closedObject();
    schema["properties"] = properties;
    for (auto member = properties.begin(); member != properties.end(); ++member)
        schema["required"].push_back(member.key());
    return schema;
}

Json numberSchema(const FieldRange &range)
{
    return {{"type", range.type == FieldType::Count ? "integer" : "number"},
            {"minimum", jsonNumber(range.min)},
            {"maximum", jsonNumber(range.max)}};
}

Json spreadSchema(const FieldRange &range)
{
    const Json each = numberSchema(range);
    const Json pair{{"type", "array"}, {"items", each}, {"minItems", 2}, {"maxItems", 2}};
    const Json list{{"type", "array"}, {"items", each}, {"minItems", 1}};
    return {
        {"anyOf",
         Json::array({each, objectWith({{"uniform", pair}}), objectWith({{"exponential", each}}),
                      objectWith({{"lognormal", objectWith({{"median", each}, {"p99", each}})}}),
                      objectWith({{"list", list}})})}};
}

class SchemaBuilder
{
public:
    Json build()
    {
        m_definitions["group"] = tableSchema(groupFields());
        m_definitions["server"] = tableSchema(serverFields());
        Json root{{"$schema", "http://json-schema.org/draft-07/schema#"},
                  {"title", "Queuescope scenario"}};
        root.update(tableSchema(scenarioFields()));
        root["required"] = Json::array({"jobs"});
        Json &fields = root["properties"];
        fields["server"] = {{"anyOf", Json::array({definitionOf("server"), {{"type", "null"}}})}};
        const Json serverList{{"type", "array"},
                              {"items", fields["server"]},
                              {"minItems", 1},
                              {"maxItems", kMaxServers}};
        fields["servers"] = {{"anyOf", Json::array({fields["servers"], serverList})}};
        fields["$schema"] = {{"type", "string"}};
        fields["version"] = {{"const", kScenarioVersion}};
        fields["jobs"] = {{"type", "array"}, {"items", definitionOf("group")}};
        fields["commands"] = {{"type", Json::array({"array", "null"})},
                              {"maxItems", kMaxCommands},
                              {"items", {{"oneOf", commandSchemas()}}}};
        const Json program = objectWith(
            {{"name", {{"type", "string"}, {"pattern", R"(^[^/]*\.(js|mjs|cjs|ts|mts|py)$)"}}},
             {"source", {{"type", "string"}}}});
        fields["program"] = {{"anyOf", Json::array({program, {{"type", "null"}}})}};
        fields["hidden_server"] = {{"type", "string"}};
        Json ownParts = Json::object();
        for (const char *part :
             {"client", "program", "network", "server", "servers", "balancer", "commands"})
            ownParts[part] = {{"$ref", std::string("#/properties/") + part}};
        fields["variants"] = {
            {"type", Json::array({"array", "null"})},
            {"maxItems", kMaxVariants - 1},
            {"items",
             {{"type", "object"}, {"properties", ownParts}, {"additionalProperties", false}}}};
        root["definitions"] = m_definitions;
        return root;
    }

private:
    Json rangeSchema(const FieldRange &range)
    {
        if (range.type == FieldType::Spread) {
            const std::string name = range.unit == Unit::Ms ? "milliseconds" : "bytes";
            m_definitions[name] = spreadSchema(range);
            if (!range.nullMeans.isEmpty())
                return {{"anyOf", Json::array({definitionOf(name), {{"type", "null"}}})}};
            // Draft 7 ignores whatever stands beside a $ref.
            return {{"allOf", Json::array({definitionOf(name)})}};
        }
        if (range.type == FieldType::Sentences)
            return {{"type", "array"}, {"items", {{"type", "string"}}}};
        if (range.type == FieldType::Curve) {
            const Json pair{{"type", "array"},
                            {"items", numberSchema(range)},
                            {"minItems", 2},
                            {"maxItems", 2}};
            return {{"type", "array"}, {"items", pair}, {"maxItems", kMaxCurvePoints}};
        }
        Json schema;
        if (range.type == FieldType::Choice) {
            for (const Choice &choice : range.choices)
                schema["enum"].push_back(choice.name.empty() ? Json() : Json(choice.name));
            return schema;
        }
        if (range.type == FieldType::Flag || range.type == FieldType::Text)
            schema["type"] = range.type == FieldType::Flag ? "boolean" : "string";
        else
            schema = numberSchema(range);
        if (!range.nullMeans.isEmpty())
            schema["type"] = Json::array({schema["type"], "null"});
        return schema;
    }

    template <typename Owner>
    Json tableSchema(const FieldTable<Owner> &table)
    {
        Json root = closedObject();
        for (const Field<Owner> &field : table) {
            QStringList keys = QString::fromStdString(field.path).split(u'.');
            const std::string name = keys.takeLast().toStdString();
            Json *section = &root;
            for (const QString &key : keys) {
                section = &(*section)["properties"][key.toStdString()];
                section->update(closedObject());
                (*section)["type"] = Json::array({"object", "null"});
            }
            Json schema{{"description", field.help.toStdString()}};
            schema.update(rangeSchema(field.range));
            if (field.range.required)
                (*section)["required"].push_back(name);
            else if (field.range.unsetMeans.isEmpty())
                schema["default"] = writeValue(field.get(Owner()));
            (*section)["properties"][name] = schema;
        }
        return root;
    }

    Json commandSchemas()
    {
        const Json arguments{{"limit", rangeSchema(limitRange())},
                             {"job", rangeSchema(jobIdRange())},
                             {"jobs", definitionOf("group")},
                             {"server", definitionOf("server")}};
        Json schemas;
        for (const VerbInfo &verb : verbs()) {
            Json fields{{"at_ms", rangeSchema(momentRange())},
                        {"do", {{"const", verb.name}, {"description", verb.help.toStdString()}}}};
            if (!verb.argument.empty())
                fields[verb.argument] = arguments.at(verb.argument);
            schemas.push_back(objectWith(fields));
            if (verb.argument == "server")
                schemas.back()["properties"]["index"] =
                    rangeSchema(serverIndexRange().orNull(QStringLiteral("all")));
        }
        return schemas;
    }

    Json m_definitions;
};

} // namespace

Json scenarioSchema()
{
    return SchemaBuilder().build();
}

} // namespace qs::test

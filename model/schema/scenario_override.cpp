#include "field_json.h"
#include "scenario_reader.h"

namespace qs {
namespace {

bool namesText(const std::string &key)
{
    const auto isText = [](const FieldInfo *field) {
        return field != nullptr && field->range.type == FieldType::Text;
    };
    return isText(findField(scenarioFields(), key)) || isText(findField(groupFields(), key));
}

// A shell strips quotes, so a bare word is text; and so is anything given for a name.
Json overrideValue(const std::string &key, const std::string &text)
{
    const bool isStructure = text.starts_with('{') || text.starts_with('[');
    if (isStructure && !namesText(key))
        return parseJson(text);
    if (isStructure || !Json::accept(text))
        return text;
    const Json value = parseJson(text);
    return namesText(key) && !value.is_string() ? Json(text) : value;
}

Json &step(Json &parent, const QString &key)
{
    bool isIndex = false;
    const std::size_t index = key.toUInt(&isIndex);
    if (isIndex && parent.is_null())
        parent = Json::array();
    if (!parent.is_array()) {
        const std::string name = key.toStdString();
        // A distribution has one form, so naming another replaces it.
        const bool isNewForm =
            std::ranges::count(distributionNames(), name) > 0 && !parent.contains(name);
        if (!parent.is_object() || isNewForm)
            parent = Json::object();
        return parent[name];
    }
    if (!isIndex || index > parent.size()) {
        throw InputError(Tr::tr("\"%1\" names no entry of that list; use a number from 0 to %2, "
                                "where %2 adds one")
                             .arg(key, QString::number(parent.size())));
    }
    return parent[index];
}

} // namespace

void applyOverride(Json &scenario, const std::string &path, const Json &value)
{
    constexpr qsizetype kDeepestPath = 8;
    const QStringList keys = QString::fromStdString(path).split(u'.');
    if (keys.contains(QString()) || keys.size() > kDeepestPath)
        throw InputError(Tr::tr("write it as PATH=VALUE, such as client.limit=5"));
    if (!scenario.is_object())
        return; // Reading it will say so.
    // To change one server, their count becomes a list.
    if (const Json count = scenario.value("servers", Json());
        keys.size() > 1 && keys.first() == u"servers" && count.is_number_unsigned()
        && count <= kMaxServers)
        scenario["servers"] = Json(count.get<std::size_t>(), Json::object());
    Json *target = &scenario;
    for (const QString &key : keys)
        target = &step(*target, key);
    *target = value;
}

void applyOverride(Json &scenario, const QString &assignment)
{
    const QString path =
        assignment.contains(u'=') ? assignment.section(u'=', 0, 0).trimmed() : QString();
    applyOverride(scenario, path.toStdString(),
                  overrideValue(path.section(u'.', -1).toStdString(),
                                assignment.section(u'=', 1).toStdString()));
}

} // namespace qs

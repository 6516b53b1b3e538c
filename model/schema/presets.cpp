#include "presets.h"

#include "field_json.h"
#include "scenario_reader.h"

namespace qs {

const std::vector<Story> &stories()
{
    static const std::vector<Story> list = [] {
        std::vector<Story> read;
        for (const Json &entry : loadScenarioJson(QStringLiteral(":/stories.json"))) {
            Story &story = read.emplace_back();
            story.title = QString::fromStdString(entry.at("title").get<std::string>());
            for (const Json &name : entry.at("presets"))
                story.presets << QString::fromStdString(name.get<std::string>());
        }
        return read;
    }();
    return list;
}

QStringList presetNames()
{
    QStringList names;
    for (const Story &story : stories())
        names << story.presets;
    return names;
}

QString presetPath(const QString &name)
{
    const QStringList names = presetNames();
    if (names.contains(name.toLower()))
        return QStringLiteral(":/presets/%1.json").arg(name.toLower());

    std::vector<std::string> known;
    for (const QString &each : names)
        known.push_back(each.toStdString());
    throw InputError(Tr::tr("there is no such file or preset; did you mean \"%1\"? "
                            "\"queuescope presets\" lists them")
                         .arg(QString::fromStdString(nearestName(name.toStdString(), known))));
}

Scenario loadPreset(const QString &name)
{
    return loadScenario(presetPath(name));
}

} // namespace qs

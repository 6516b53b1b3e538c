#include "console.h"
#include "presets.h"
#include "scenario_writer.h"
#include "subcommand.h"

namespace qs {
namespace {

Exit listPresets(const QCommandLineParser &arguments)
{
    const QStringList words = operands(arguments, 0, 1, Tr::tr("at most one preset's name"));
    if (!words.isEmpty()) {
        const Scenario preset = within(words.first(), [&] { return loadPreset(words.first()); });
        printWritten([&](QIODevice &output) { writeScenario(output, preset); });
        return Exit::Ran;
    }

    Rows rows;
    Json list = Json::array();
    for (const Story &story : stories()) {
        for (const QString &name : story.presets) {
            const Scenario preset = loadPreset(name);
            rows.append({name, QString::fromStdString(preset.name)});
            list.push_back({{"name", name.toStdString()},
                            {"title", preset.name},
                            {"story", story.title.toStdString()},
                            {"description", preset.description}});
        }
    }
    isSet(arguments, "json") ? printJson(list) : printResult(tabulate(rows));
    return Exit::Ran;
}

} // namespace

Subcommand presetsSubcommand()
{
    return {QStringLiteral("presets"),
            Tr::tr("[NAME] [options]"),
            Tr::tr("List the built-in scenarios, or print one as a file to start from."),
            {jsonOption()},
            listPresets};
}

} // namespace qs

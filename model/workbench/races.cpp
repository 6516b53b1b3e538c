#include "races.h"

#include "fields.h"
#include "presets.h"
#include "setting.h"
#include "strategies.h"
#include "tr.h"

namespace qs {

namespace {

bool isDefence(const FieldInfo &field)
{
    return sections::kBudget.contains(field.path) || sections::kBreaker.contains(field.path)
           || sections::kHedge.contains(field.path);
}

/// Whether the scenario leaves the field's defence off, so that there is nothing to say of it.
bool lacksDefence(const Field<Scenario> &field, const Scenario &scenario)
{
    return isDefence(field) && field.get(scenario) == field.get(Scenario());
}

QString settingText(const Field<Scenario> &field, const Scenario &scenario)
{
    const QString shown = field.range.display(field.get(scenario));
    if (field.path == fields::kLimit->path)
        return scenario.client.limit == kUnlimited ? shown : Tr::tr("limit %1").arg(shown);
    if (const PartSettings &parts = scenario.client.parts; field.path == fields::kPartSize->path)
        return parts.isOn() ? Tr::tr("parts of %1").arg(shown) : Tr::tr("whole files");
    if (field.path == fields::kPartsAtOnce->path)
        return plural(scenario.client.parts.atOnce, Tr::tr("1 part at a time"),
                      Tr::tr("%1 parts at once"));
    return field.path == fields::kStrategy->path
               ? shown.toLower()
               : Tr::tr("%1: %2").arg(
                   (isDefence(field) ? fullLabelOf({field.path, &field}).remove(u':') : field.label)
                       .toLower(),
                   shown.toLower());
}

QString clientText(const Variants &scenarios, std::size_t index)
{
    const std::optional<Program> &program = scenarios[index].program;
    if (!program)
        return Tr::tr("built-in %1")
            .arg(Tr::tr(strategyOf(scenarios[index].client).label).toLower());
    const bool hasNamesake =
        std::any_of(scenarios.begin(), scenarios.begin() + static_cast<std::ptrdiff_t>(index),
                    [&](const Scenario &other) {
                        return other.program && other.program->name == program->name
                               && other.program->source != program->source;
                    });
    return (hasNamesake ? Tr::tr("program %1, edited") : Tr::tr("program %1"))
        .arg(printable(QString::fromStdString(program->name)));
}

std::vector<Command> commandsBesideLimits(const Scenario &scenario)
{
    std::vector<Command> others = scenario.commands;
    std::erase_if(others, [](const Command &command) { return command.as<SetLimit>() != nullptr; });
    return others;
}

void addCommandTexts(const Variants &scenarios, QList<QStringList> &parts)
{
    const std::vector<Command> first = commandsBesideLimits(scenarios.front());
    const bool areAlike = std::ranges::all_of(scenarios, [&](const Scenario &scenario) {
        return commandsBesideLimits(scenario) == first;
    });
    for (qsizetype index = 0; index < parts.size(); ++index) {
        const Scenario &scenario = scenarios[index];
        const auto isOtherLimit = [&](const Command &command) {
            return command.as<SetLimit>() != nullptr
                   && command.as<SetLimit>()->limit != scenario.client.limit;
        };
        if (const auto last =
                std::find_if(scenario.commands.rbegin(), scenario.commands.rend(), isOtherLimit);
            last != scenario.commands.rend()) {
            const int limit = last->as<SetLimit>()->limit;
            parts[index] << (limit == kUnlimited
                                 ? Tr::tr("later no limit")
                                 : Tr::tr("later limit %1").arg(formatCount(limit)));
        }
        if (!areAlike)
            parts[index] << plural(std::ssize(scenario.commands), Tr::tr("1 timed command"),
                                   Tr::tr("%1 timed commands"));
    }
}

} // namespace

const std::vector<RacePreset> &racePresets()
{
    static const std::vector<RacePreset> races{
        {Tr::tr("A window against batches"), {QStringLiteral("window"), QStringLiteral("batches")}},
        {Tr::tr("No limit against three"),
         {QStringLiteral("videos-starve"), QStringLiteral("videos-three")}},
        {Tr::tr("Whole files against parts, on a flaky line"),
         {QStringLiteral("flaky-whole"), QStringLiteral("flaky-parts")}},
        {Tr::tr("Backoff with and without jitter"),
         {QStringLiteral("retry-lockstep"), QStringLiteral("retry-jitter")}},
        {Tr::tr("A collapse, and three defences"),
         {QStringLiteral("collapse"), QStringLiteral("collapse-budget"),
          QStringLiteral("collapse-breaker"), QStringLiteral("collapse-lifo")}},
        {Tr::tr("Round robin against least connections"),
         {QStringLiteral("slow-round-robin"), QStringLiteral("slow-least-connections")}},
        {Tr::tr("Random against two choices"),
         {QStringLiteral("balance-random"), QStringLiteral("balance-two-choices")}},
        {Tr::tr("A slow tail, with and without hedging"),
         {QStringLiteral("tail"), QStringLiteral("tail-hedged")}}};
    return races;
}

QStringList differences(const Variants &scenarios)
{
    QList<QStringList> parts(std::ssize(scenarios));
    const bool anyProgram = std::ranges::any_of(
        scenarios, [](const Scenario &scenario) { return scenario.program.has_value(); });
    for (qsizetype index = 0; anyProgram && index < parts.size(); ++index)
        parts[index] << clientText(scenarios, index);
    for (const Field<Scenario> &field : scenarioFields()) {
        const FieldValue first = field.get(scenarios.front());
        const auto same = [&](const Scenario &scenario) { return field.get(scenario) == first; };
        if (field.range.isProse() || std::ranges::all_of(scenarios, same))
            continue;
        const bool isOfBuiltIn =
            sections::kClient.contains(field.path) && field.path != fields::kLimit->path;
        for (qsizetype index = 0; index < parts.size(); ++index) {
            if (!(isOfBuiltIn && scenarios[index].program) && !lacksDefence(field, scenarios[index])
                && !(anyProgram && field.path == fields::kStrategy->path))
                parts[index] << settingText(field, scenarios[index]);
        }
    }
    for (qsizetype index = 1; index < parts.size(); ++index) {
        if (scenarios[index].serverDifferences != scenarios.front().serverDifferences)
            parts[index] << Tr::tr("other settings for single servers");
    }
    addCommandTexts(scenarios, parts);
    const bool anyDiffers = !std::ranges::all_of(parts, &QStringList::isEmpty);
    QStringList texts;
    for (const QStringList &each : parts) {
        const QString text = each.isEmpty() ? (anyDiffers ? Tr::tr("the plain settings")
                                                          : Tr::tr("the same settings"))
                                            : each.join(Tr::tr(", "));
        texts << text.left(1).toUpper() + text.mid(1);
    }
    return texts;
}

void openRace(Workbench &bench, const RacePreset &preset)
{
    if (!bench.confirmReplace())
        return;
    Scenario shared = loadPreset(preset.presets.first());
    shared.name = preset.title.toStdString();
    shared.description =
        Tr::tr("Every variant gets the same jobs, delays and random draws.").toStdString();
    Variants variants;
    for (const QString &name : preset.presets)
        variants.push_back(withOwnParts(shared, loadPreset(name)));
    bench.open(std::move(variants));
}

void addVariant(Workbench &bench)
{
    VariantSet variants = bench.document().variants();
    if (variants.isComparison() && !bench.showsDocument()) {
        bench.endOutsideTraffic(); // The comparison is there already, behind the traffic.
    } else if (variants.size() < kMaxVariants) {
        const QString step =
            variants.isComparison() ? Tr::tr("adding a variant") : Tr::tr("comparing");
        variants.addRival();
        bench.change(step, std::move(variants));
    }
}

void removeVariant(Workbench &bench)
{
    VariantSet variants = bench.document().variants();
    if (variants.size() <= 2)
        return;
    variants.removeChosen();
    bench.change(Tr::tr("removing a variant"), std::move(variants));
}

void endComparison(Workbench &bench)
{
    VariantSet variants = bench.document().variants();
    if (!variants.isComparison())
        return;
    const QChar kept(static_cast<char16_t>(u'A' + variants.keepOne()));
    if (bench.change(Tr::tr("leaving the comparison"), std::move(variants))
        && bench.document().isModified())
        emit bench.noted(Tr::tr("Only variant %1 is left, and saving now keeps no other. Undo "
                                "brings the comparison back.")
                             .arg(kept));
}

void setOwnServers(Workbench &bench, bool own)
{
    VariantSet variants = bench.document().variants();
    variants.setOwnServers(own);
    bench.change(own ? Tr::tr("separate servers") : Tr::tr("sharing the server"),
                 std::move(variants), own ? Playback::GoesOn : Playback::FromStart);
}

} // namespace qs

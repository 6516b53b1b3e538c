#include "subcommand.h"

#include "console.h"
#include "fields.h"
#include "format.h"
#include "import.h"
#include "native_paths.h"
#include "platform.h"
#include "program_file.h"
#include "scenario_reader.h"

#include <QFileInfo>

namespace qs {
namespace {

QString helpOf(const Subcommand &subcommand)
{
    Rows rows;
    for (const QCommandLineOption &option : subcommand.options) {
        rows.append({QLatin1String("  ") + flagsOf(option).join(QLatin1String(", ")) + u' '
                         + option.valueName(),
                     option.description()});
    }
    return Tr::tr("Usage: queuescope %1 %2\n\n%3\n\nOptions:\n%4")
        .arg(subcommand.name, subcommand.usage, subcommand.summary, tabulate(rows));
}

// The values are not quoted, since one may be a secret.
void refuseRepeats(const Subcommand &subcommand, const QCommandLineParser &arguments)
{
    for (const Option &option : subcommand.options) {
        if (!option.isRepeatable && !option.valueName().isEmpty()
            && arguments.values(option).size() > 1) {
            throw InputError(Tr::tr("%1 is given more than once, but takes only one value")
                                 .arg(flagsOf(option).join(u'/')));
        }
    }
}

void noteProgramIsNotRun(const QString &source)
{
    printNote(Tr::tr("%1 holds a program, which is not run; the client is the built-in one. "
                     "Only a file that --code names is run.")
                  .arg(source));
}

Variants variantsOf(const QString &source, const QStringList &overrides,
                    JobsField jobs = JobsField::Required)
{
    try {
        return loadVariants(source, overrides, jobs);
    } catch (const InputError &) {
        if (isWorkload(source))
            throw InputError(
                source,
                Tr::tr(
                    "is no scenario; if it holds requests, \"queuescope import\" makes one of it"));
        throw;
    }
}

QStringList counted(QStringList words, qsizetype least, qsizetype most, const QString &expected)
{
    if (words.size() < least)
        throw InputError(Tr::tr("expected %1").arg(expected));
    if (words.size() > most)
        throw InputError(
            Tr::tr("\"%1\" is an extra argument; expected %2").arg(words[most], expected));
    return words;
}

} // namespace

std::vector<Subcommand> subcommands()
{
    return {runSubcommand(),    renderSubcommand(), uploadSubcommand(),  serveSubcommand(),
            gradeSubcommand(),  codeSubcommand(),   presetsSubcommand(), probeSubcommand(),
            importSubcommand(), sweepSubcommand(),  lessonSubcommand()};
}

Exit execute(const Subcommand &subcommand, const QStringList &arguments)
{
    QCommandLineParser parser;
    for (const Option &option : subcommand.options)
        parser.addOption(option);
    parser.addOption(QCommandLineOption(QStringList{QStringLiteral("h"), QStringLiteral("help")}));
    if (!parser.parse(QStringList(subcommand.name) + arguments)) {
        throw InputError(
            Tr::tr("%1 See \"queuescope %2 --help\".").arg(parser.errorText(), subcommand.name));
    }
    if (!isSet(parser, "help")) {
        refuseRepeats(subcommand, parser);
        const Exit exit = subcommand.run(parser);
        return platform::wasInterrupted() ? Exit::Interrupted : exit;
    }
    printResult(helpOf(subcommand));
    return Exit::Ran;
}

QString programHelp()
{
    Rows rows;
    for (const Subcommand &subcommand : subcommands())
        rows.append({QLatin1String("  ") + subcommand.name, subcommand.summary});
    return Tr::tr("Queuescope makes concurrent request queues visible.\n\n"
                  "Usage: queuescope [FILE|PRESET]   open the window\n"
                  "       queuescope COMMAND ...     work without a display\n"
                  "       queuescope --help | --version\n\n"
                  "Commands:\n%1\n\"queuescope COMMAND --help\" gives the options of each.\n")
        .arg(tabulate(rows));
}

Option flagOption(const char *name, const QString &help)
{
    return {QLatin1String(name), help};
}

Option valueOption(const char *name, const char *value, const QString &help)
{
    return {QString::fromLatin1(name).split(u'|'), help, QLatin1String(value)};
}

Option repeatableOption(const char *name, const char *value, const QString &help)
{
    Option option = valueOption(name, value, Tr::tr("%1 Repeatable.").arg(help));
    option.isRepeatable = true;
    return option;
}

QStringList flagsOf(const QCommandLineOption &option)
{
    QStringList flags;
    for (const QString &name : option.names())
        flags << QString(name.size() == 1 ? 1 : 2, u'-') + name;
    return flags;
}

Option jsonOption()
{
    return flagOption("json", Tr::tr("Print one JSON document instead of the table."));
}

Option codeOption()
{
    return valueOption(
        "code", "FILE",
        Tr::tr("Run this JavaScript, TypeScript or Python as the client, with your permissions; "
               "it is not sandboxed."));
}

Option callOption()
{
    return valueOption("call", "EXPRESSION",
                       Tr::tr("With --code: how to call its limiter, such as \"pool(limit, items, "
                              "task)\". The program's own work is then left out."));
}

Program programToRun(const QCommandLineParser &arguments)
{
    Program program = loadProgram(valueOf(arguments, "code"));
    program.call = valueOf(arguments, "call").trimmed().toStdString();
    return program;
}

QList<Option> overrideOptions()
{
    return {repeatableOption("set", "PATH=VALUE",
                             Tr::tr("Override one field, such as client.limit=5.")),
            valueOption("seed", "N", Tr::tr("The same as --set seed=N."))};
}

InputError badOption(const QCommandLineParser &arguments, const char *option,
                     const QString &allowed)
{
    return {
        QLatin1String("--") + QLatin1String(option),
        Tr::tr("\"%1\" is not allowed; it must be %2").arg(valueOf(arguments, option), allowed)};
}

bool isSet(const QCommandLineParser &arguments, const char *option)
{
    return arguments.isSet(QLatin1String(option));
}

QString valueOf(const QCommandLineParser &arguments, const char *option)
{
    return arguments.value(QLatin1String(option));
}

std::optional<int> wholeNumberOf(const QCommandLineParser &arguments, const char *option, int least,
                                 int most)
{
    if (!isSet(arguments, option))
        return std::nullopt;
    const QString text = valueOf(arguments, option);
    bool isNumber = false;
    const int value = text.toInt(&isNumber);
    if (!isNumber || value < least || value > most) {
        throw InputError(
            Tr::tr("--%1: expected a whole number from %2 to %3, not \"%4\"")
                .arg(QLatin1String(option), formatCount(least), formatCount(most), text));
    }
    return value;
}

QStringList operands(const QCommandLineParser &arguments, qsizetype least, qsizetype most,
                     const QString &expected)
{
    return counted(arguments.positionalArguments(), least, most, expected);
}

QStringList fileOperands(const QCommandLineParser &arguments, qsizetype most,
                         const QString &expected)
{
    return counted(withWildcardsExpanded(arguments.positionalArguments()), 1, most, expected);
}

QStringList overridesOf(const QCommandLineParser &arguments, QList<Shorthand> shorthands)
{
    QStringList overrides = arguments.values(QStringLiteral("set"));
    shorthands.emplace_back("seed", fields::kSeed->pathText());
    for (const auto &[option, path] : shorthands) {
        if (!isSet(arguments, option))
            continue;
        const QString start = path + u'=';
        if (std::ranges::any_of(overrides,
                                [&](const QString &other) { return other.startsWith(start); })) {
            throw InputError(Tr::tr("--%1 and --set %2 set the same thing; give only one")
                                 .arg(QLatin1String(option), path));
        }
        overrides << start + valueOf(arguments, option);
    }
    return overrides;
}

QStringList filesAmong(QStringList words)
{
    words.removeIf([](const QString &word) { return !QFileInfo::exists(word); });
    return words;
}

std::vector<Goal> goalsOf(const QCommandLineParser &arguments)
{
    std::vector<Goal> goals;
    for (const QString &text : arguments.values(QStringLiteral("goal")))
        goals.push_back(within(QStringLiteral("--goal"), [&] { return Goal::parse(text); }));
    return goals;
}

QStringList inputsOfRun(const QString &source, const QCommandLineParser &arguments)
{
    QStringList inputs = arguments.values(QStringLiteral("code"));
    if (source == u'-' || QFileInfo::exists(source)) // Or it is a preset.
        inputs << source;
    return inputs;
}

Scenario scenarioOf(const QString &source, const QStringList &overrides, JobsField jobs)
{
    Variants variants = variantsOf(source, overrides, jobs);
    if (variants.size() > 1) {
        printNote(Tr::tr("%1 holds a comparison. This is its first variant; \"run\" and the window "
                         "show all %2.")
                      .arg(source, QString::number(variants.size())));
    }
    return std::move(variants.front());
}

Variants variantsToRun(const QString &source, const QCommandLineParser &arguments)
{
    Variants variants = variantsOf(source, overridesOf(arguments));
    if (std::ranges::any_of(variants,
                            [](const Scenario &variant) { return variant.program.has_value(); }))
        noteProgramIsNotRun(source);
    for (Scenario &variant : variants)
        variant = asItRuns(std::move(variant));
    return variants;
}

Scenario scenarioToRun(const QString &source, const QCommandLineParser &arguments)
{
    Scenario scenario = scenarioOf(source, overridesOf(arguments));
    if (isSet(arguments, "code")) {
        scenario.program = programToRun(arguments);
    } else if (isSet(arguments, "call")) {
        throw InputError(Tr::tr("--call is for --code"));
    } else if (scenario.program) {
        noteProgramIsNotRun(source);
    }
    const std::size_t commands = scenario.commands.size();
    scenario = asItRuns(std::move(scenario));
    if (scenario.commands.size() < commands)
        printNote(
            Tr::tr("The program is the client, so timed commands to the client are ignored."));
    return scenario;
}

} // namespace qs

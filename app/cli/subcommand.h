#pragma once

#include "goal.h"
#include "input_error.h"
#include "scenario_reader.h"

#include <QCommandLineParser>

namespace qs {

enum class Exit : std::uint8_t { Ran = 0, Failed = 1, BadInput = 2, Interrupted = 130 };

struct Option : QCommandLineOption
{
    using QCommandLineOption::QCommandLineOption;

    bool isRepeatable = false; ///< Any other option that takes a value may be given only once.
};

struct Subcommand
{
    QString name;
    QString usage; ///< What follows the name.
    QString summary;
    QList<Option> options;
    /// Throws an `InputError` for bad input, before it has printed a result.
    Exit (*run)(const QCommandLineParser &arguments);
    bool paints = false; ///< It needs fonts, and so an offscreen `QGuiApplication`.
};

// Each stands in a file of its own.
Subcommand runSubcommand();
Subcommand renderSubcommand();
Subcommand uploadSubcommand();
Subcommand serveSubcommand();
Subcommand gradeSubcommand();
Subcommand codeSubcommand();
Subcommand presetsSubcommand();
Subcommand lessonSubcommand();
Subcommand probeSubcommand();
Subcommand importSubcommand();
Subcommand sweepSubcommand();

std::vector<Subcommand> subcommands();

/// Parses what follows the subcommand's name, and runs it.
Exit execute(const Subcommand &subcommand, const QStringList &arguments);
QString programHelp();

Option flagOption(const char *name, const QString &help);
Option valueOption(const char *name, const char *value, const QString &help);
Option repeatableOption(const char *name, const char *value, const QString &help);
/// As they are typed: `-o`, `--output`.
QStringList flagsOf(const QCommandLineOption &option);
Option jsonOption();
Option codeOption();
Option callOption();
/// As those two name it. Throws an `InputError`.
Program programToRun(const QCommandLineParser &arguments);
/// `--set` and `--seed`.
QList<Option> overrideOptions();

/// For a value that is not among those `allowed`.
InputError badOption(const QCommandLineParser &arguments, const char *option,
                     const QString &allowed);
bool isSet(const QCommandLineParser &arguments, const char *option);
QString valueOf(const QCommandLineParser &arguments, const char *option);
/// Nothing if the option is not given. Throws unless it is a whole number from `least` to `most`.
std::optional<int> wholeNumberOf(const QCommandLineParser &arguments, const char *option, int least,
                                 int most);
/// Throws unless there are from `least` to `most` words that are no options.
QStringList operands(const QCommandLineParser &arguments, qsizetype least, qsizetype most,
                     const QString &expected);
/// At least one, with wildcards expanded where the shell has not done that.
QStringList fileOperands(const QCommandLineParser &arguments, qsizetype most,
                         const QString &expected);
/// An option that is short for `--set`, and the path that it sets.
using Shorthand = std::pair<const char *, QString>;
/// Those of `--set`, `--seed` and `shorthands`. Throws if a field is set both ways.
QStringList overridesOf(const QCommandLineParser &arguments, QList<Shorthand> shorthands = {});
/// Those of the words of a command that name files.
QStringList filesAmong(QStringList words);
std::vector<Goal> goalsOf(const QCommandLineParser &arguments);
/// The files that a run of `source` reads.
QStringList inputsOfRun(const QString &source, const QCommandLineParser &arguments);
/// With the overrides. Of a comparison it is the first variant, and a note says so.
Scenario scenarioOf(const QString &source, const QStringList &overrides,
                    JobsField jobs = JobsField::Required);
/// All its variants, with the overrides, and each with the built-in client.
Variants variantsToRun(const QString &source, const QCommandLineParser &arguments);
/// The first as it runs, with the program that `--code` names, and with no other.
Scenario scenarioToRun(const QString &source, const QCommandLineParser &arguments);

} // namespace qs

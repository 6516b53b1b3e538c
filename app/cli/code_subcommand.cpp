#include "client_code.h"
#include "console.h"
#include "input_error.h"
#include "subcommand.h"

namespace qs {

namespace {

Exit printClientAsCode(const QCommandLineParser &arguments)
{
    const QString source =
        operands(arguments, 1, 1, Tr::tr("one scenario: a file, a preset's name, or -")).first();
    const QString language = valueOf(arguments, "language").toLower();
    if (isSet(arguments, "language") && language != u"javascript" && language != u"python")
        throw InputError(
            Tr::tr("--language: expected javascript or python, not \"%1\"").arg(language));
    const Program program =
        clientAsProgram(scenarioOf(source, overridesOf(arguments)),
                        language == u"python" ? Language::Python : Language::JavaScript);
    printResult(QString::fromStdString(program.source));
    return Exit::Ran;
}

} // namespace

Subcommand codeSubcommand()
{
    const QList<Option> own{
        valueOption("language", "javascript|python", Tr::tr("Default: javascript."))};
    return {QStringLiteral("code"), Tr::tr("SCENARIO [options]"),
            Tr::tr("Print a scenario's client as a short program."), own + overrideOptions(),
            printClientAsCode};
}

} // namespace qs

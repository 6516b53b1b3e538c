#include "program_language.h"

#include <QRegularExpression>

namespace qs {
namespace {

using Patterns = std::vector<QRegularExpression>;

Patterns compilePatterns(std::initializer_list<const char *> patterns)
{
    Patterns compiled;
    for (const char *pattern : patterns)
        compiled.emplace_back(QLatin1String(pattern), QRegularExpression::MultilineOption);
    return compiled;
}

QString startOfText(std::string_view text)
{
    constexpr std::size_t kBytesToJudgeBy = 16'384;
    text = text.substr(0, kBytesToJudgeBy);
    return QString::fromUtf8(text.data(), std::ssize(text));
}

/// Whether it has syntax that JavaScript lacks.
bool hasTypes(std::string_view text)
{
    static const QRegularExpression commentOrString(
        QStringLiteral(R"(//[^\n]*|/\*[\s\S]*?\*/|'[^'\n]*'|"[^"\n]*"|`[^`]*`)"));
    static const Patterns ofTypes = compilePatterns(
        {R"(\b(const|let|var) [\w$]+ ?: ?[\w({\[])",
         R"(\) ?: ?(Promise<|(void|number|string|boolean|any) ?(\{|=>)))",
         R"(^\s*(export )?(interface \w+[^\n]{0,80}\{|type \w+[^\n]{0,80}=|enum \w+ ?\{|import type ))",
         R"(\((\.\.\.)?[\w$]+\?? ?: ?[\w({])",
         R"((^|[(,])\s*(private|public|protected|readonly) \w)",
         R"(\b(function|class) [\w$]+<|\bnew \w+<\w)"});
    const QString code = startOfText(text).remove(commentOrString);
    return std::ranges::any_of(
        ofTypes, [&](const QRegularExpression &pattern) { return code.contains(pattern); });
}

} // namespace

QString withoutAddedTxt(const QString &name)
{
    static const QRegularExpression added(
        QStringLiteral(R"((\.(?:[mc]?js|m?ts|py|json))(?:\.txt)+\z)"),
        QRegularExpression::CaseInsensitiveOption);
    return QString(name).replace(added, QStringLiteral("\\1"));
}

std::optional<Language> languageOfName(const QString &name)
{
    const Program named{withoutAddedTxt(name).toStdString(), {}};
    return named.hasKnownEnding() ? std::optional(named.language()) : std::nullopt;
}

std::optional<Language> languageOfText(std::string_view text)
{
    // JSON, HTML and RTF can hold a program without being one.
    static const QRegularExpression holder(QStringLiteral(R"(\A\s*(<|\{\s*["\\]))"));
    static const Patterns ofJavaScript = compilePatterns(
        {R"(\A#!.*\bnode\b)", R"(\b(const|let|var) ([\w$]+|[\[{][^=\n]{0,200}) ?=)",
         R"(\bfunction\b[ *\w]{0,80}\()", R"([\w)] ?=>)", R"(\bprocess\.env\b)",
         R"(\bconsole\.\w+\()", R"(\brequire\(['"])", R"(^import .* from ['"])", R"(\bPromise[.(])",
         R"(\) ?\{\s*$)", R"(\);\s*$)", R"(\bthis\.[\w#])", R"(\bsetTimeout\()"});
    static const Patterns ofPython = compilePatterns(
        {R"(\A#!.*\bpython)", R"(^[ \t]*(async )?def \w+\()", R"(^from [\w.]+ import )",
         R"(^import [\w., ]+\s*$)", R"(\bos\.(environ|getenv)\b)", R"(\basyncio\.\w)",
         R"(^[ \t]*(async )?(for|while|if|class|with) .*:\s*$)", R"(^[ \t]*print\()",
         R"(\(self[,)])", R"(^[ \t]*(try|else|finally|except.*):\s*$)"});

    const QString start = startOfText(text);
    if (start.contains(holder) || start.contains(QChar::Null))
        return std::nullopt;
    const auto isThere = [&](const QRegularExpression &pattern) { return start.contains(pattern); };
    const auto lead =
        std::ranges::count_if(ofPython, isThere) - std::ranges::count_if(ofJavaScript, isThere);
    // One pattern can stand in a comment, a string or plain prose.
    if (std::abs(lead) < 2)
        return std::nullopt;
    return lead > 0 ? Language::Python : Language::JavaScript;
}

std::string nameWithEnding(const QString &name, Language language)
{
    const QString plain = withoutAddedTxt(name);
    const std::optional<Language> named = languageOfName(plain);
    if (named == language)
        return plain.toStdString();
    return (named ? plain.section(u'.', 0, -2) : plain).toStdString()
           + (language == Language::Python ? ".py" : ".js");
}

std::string nameForText(const std::string &name, std::string_view text)
{
    const std::optional<Language> language = languageOfText(text);
    if (!language)
        return name;
    const Program named{nameWithEnding(QString::fromStdString(name), *language), {}};
    if (language == Language::Python || named.isTypeScript() || !hasTypes(text))
        return named.name;
    return named.name.substr(0, named.name.rfind('.')) + ".ts";
}

} // namespace qs

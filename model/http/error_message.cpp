#include "error_message.h"

#include "format.h"
#include "json.h"

#include <QRegularExpression>
#include <QUrl>

namespace qs {
namespace {

constexpr qsizetype kMaxMessageLength = 400;

QString messageInJson(const Json &json, int depth);

QString withoutFullStop(const QString &text)
{
    return text.endsWith(u'.') && !text.endsWith(u"..") ? text.chopped(1) : text;
}

QString joinDistinct(QStringList parts, QStringView joint)
{
    parts.removeAll(QString());
    parts.removeDuplicates();
    return parts.join(joint);
}

QString firstMember(const Json &object, std::initializer_list<const char *> names, int depth)
{
    for (const auto &member : names) {
        for (const auto &[name, value] : object.items()) {
            if (QString::fromStdString(name).compare(QLatin1String(member), Qt::CaseInsensitive)
                != 0)
                continue;
            if (QString text = messageInJson(value, depth + 1); !text.isEmpty())
                return text;
        }
    }
    return {};
}

/// `email`, or `body.id` for a path that is given as a list.
QString fieldNamedIn(const Json &object)
{
    for (const char *name : {"field", "loc", "path", "param", "instancePath"}) {
        QStringList steps;
        for (const Json &step : object.value(name, Json::array()))
            steps << QString::fromStdString(step.is_string() ? step.get<std::string>()
                                                             : dumpJson(step));
        if (QString field = steps.join(u'.'); !field.isEmpty())
            return field;
    }
    return {};
}

/// For `{"email": ["is taken"], "age": ["is missing"]}`.
QString messagesByField(const Json &object, int depth)
{
    QStringList parts;
    for (const auto &[name, value] : object.items()) {
        if (const QString text = messageInJson(value, depth + 1); !text.isEmpty())
            parts << QString::fromStdString(name) + QLatin1String(": ") + text;
    }
    return parts.join(u"; ");
}

QString messageInObject(const Json &object, int depth)
{
    const QString details = firstMember(object, {"errors", "issues", "details"}, depth);
    // A form's fields can have any name, such as "message" or "title".
    const bool listsFields = object.size() > 1 && std::ranges::all_of(object, &Json::is_array);
    QString summary = firstMember(
        object, {"message", "msg", "detail", "error_description", "errorMessage", "error"}, depth);
    if (summary.isEmpty()
        && (object.contains("status") || object.contains("code") || object.contains("type")))
        summary = firstMember(object, {"description", "title", "reason"}, depth);
    if (details.isEmpty() && (summary.isEmpty() || listsFields))
        return messagesByField(object, depth);
    if (!details.isEmpty())
        return details.contains(summary) ? details
                                         : QStringLiteral("%1 (%2)").arg(summary, details);
    // At the top, a path is that of the request.
    const QString field = depth > 0 ? fieldNamedIn(object) : QString();
    return field.isEmpty() ? summary : field + QLatin1String(": ") + summary;
}

QString messageInJson(const Json &json, int depth)
{
    if (json.is_string())
        return withoutFullStop(QString::fromStdString(json.get<std::string>()));
    if (!json.is_structured())
        return {};
    if (json.is_object())
        return messageInObject(json, depth);
    QStringList parts;
    for (const Json &item : json)
        parts << messageInJson(item, depth + 1);
    return joinDistinct(parts, u"; ");
}

QString withoutMarkup(QString text)
{
    static const QRegularExpression tag(QStringLiteral("<[^<>]*>"));
    text.replace(tag, QStringLiteral(" "));
    static const QRegularExpression numbered(QStringLiteral("&#(x?)([0-9a-fA-F]{1,6});"));
    for (auto match = numbered.match(text); match.hasMatch();
         match = numbered.match(text, match.capturedStart() + 1)) {
        const char32_t code =
            match.captured(2).toUInt(nullptr, match.capturedLength(1) > 0 ? 16 : 10);
        text.replace(match.capturedStart(), match.capturedLength(), QString::fromUcs4(&code, 1));
    }
    for (const auto &[entity, character] : {std::pair("&lt;", "<"),
                                            {"&gt;", ">"},
                                            {"&quot;", "\""},
                                            {"&apos;", "'"},
                                            {"&nbsp;", " "},
                                            {"&amp;", "&"}})
        text.replace(QLatin1String(entity), QLatin1String(character));
    return text.simplified();
}

QStringList textsOfElements(const QString &markup, const char *names)
{
    const QRegularExpression element(
        QStringLiteral(R"(<((?:\w+:)?(?:%1))(?:\s[^<>]*)?>(.*?)(?:</\1>|<br\b|\z))")
            .arg(QLatin1String(names)),
        QRegularExpression::CaseInsensitiveOption | QRegularExpression::DotMatchesEverythingOption);
    QStringList texts;
    for (const QRegularExpressionMatch &match : element.globalMatch(markup))
        texts << withoutMarkup(match.captured(2));
    return texts;
}

// A title that begins with the status is the server's stock page.
QString messageInMarkup(const QString &markup, int status)
{
    for (const char *names : {"message|faultstring", "p|pre"}) {
        if (QString text = joinDistinct(textsOfElements(markup, names), u" "); !text.isEmpty())
            return text;
    }
    const QString title = textsOfElements(markup, "title|code").value(0);
    return title.startsWith(QString::number(status)) ? QString() : title;
}

QString messageInBody(const ErrorAnswer &answer)
{
    try {
        return messageInJson(parseJson(answer.startOfBody.toStdString()), 0);
    } catch (const InputError &) {
        const QString text = QString::fromUtf8(answer.startOfBody).trimmed();
        return text.startsWith(u'<') ? messageInMarkup(text, answer.status) : text;
    }
}

// A server may quote one as it would stand in a URL, or in JSON.
QString withoutSecrets(QString text, const QStringList &secrets)
{
    const auto blank = [&](QString in) {
        for (const QString &secret : secrets)
            in.replace(withoutFullStop(secret), QStringLiteral("***"));
        return in;
    };
    text = blank(text);
    const QString decoded =
        QUrl::fromPercentEncoding(text.toUtf8()).replace(QLatin1String("\\/"), QLatin1String("/"));
    return blank(decoded) == decoded ? text : blank(decoded);
}

} // namespace

QString errorMessageOf(const ErrorAnswer &answer, const QStringList &secrets)
{
    if (answer.startOfBody.contains('\0'))
        return {};
    QString text = withoutSecrets(messageInBody(answer), secrets);
    static const QRegularExpression invisible(QStringLiteral(R"(\p{Cf})"));
    text = printable(text.remove(invisible)).simplified();
    if (const QString prefix = QString::number(answer.status) + u' '; text.startsWith(prefix))
        text.remove(0, prefix.size());
    text = withoutFullStop(text);
    if (text.compare(answer.reasonPhrase, Qt::CaseInsensitive) == 0)
        return {};
    return firstSentences(text, kMaxMessageLength);
}

} // namespace qs

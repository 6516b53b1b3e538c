#include "error_message.h"

#include "format.h"
#include "json.h"

#include <QRegularExpression>

namespace qs {
namespace {

constexpr qsizetype kMaxMessageLength = 200;

QString messageInJson(const Json &json, int depth);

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
    const QString summary = firstMember(object,
                                        {"message", "msg", "detail", "error_description",
                                         "errorMessage", "error", "description", "title", "reason"},
                                        depth);
    const QString details = firstMember(object, {"errors", "issues", "details"}, depth);
    if (summary.isEmpty() && details.isEmpty())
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
        return QString::fromStdString(json.get<std::string>());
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
    for (const auto &[entity, character] : {std::pair("&lt;", "<"),
                                            {"&gt;", ">"},
                                            {"&quot;", "\""},
                                            {"&#34;", "\""},
                                            {"&apos;", "'"},
                                            {"&#39;", "'"},
                                            {"&#x27;", "'"},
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

} // namespace

QString errorMessageOf(const ErrorAnswer &answer, const QStringList &secrets)
{
    if (answer.startOfBody.contains('\0'))
        return {};
    QString text = messageInBody(answer);

    for (const QString &secret : secrets)
        text.replace(secret, QStringLiteral("***"));
    static const QRegularExpression invisible(QStringLiteral(R"(\p{Cf})"));
    text = printable(text.remove(invisible)).simplified();
    if (const QString prefix = QString::number(answer.status) + u' '; text.startsWith(prefix))
        text.remove(0, prefix.size());
    if (text.endsWith(u'.') && !text.endsWith(u".."))
        text.chop(1);
    if (text.compare(answer.reasonPhrase, Qt::CaseInsensitive) == 0)
        return {};
    return firstSentences(text, kMaxMessageLength);
}

} // namespace qs

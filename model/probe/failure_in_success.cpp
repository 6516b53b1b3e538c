#include "failure_in_success.h"

#include "error_message.h"
#include "json.h"

#include <QRegularExpression>

namespace qs {

namespace {

constexpr int kUnprocessable = 422;

/// The members in which an answer speaks of itself, rather than of its data.
QString remarksIn(const Json &json)
{
    Json remarks = Json::array();
    for (const char *key : {"status", "code", "error", "errors", "error_message", "error_code",
                            "message", "Note", "Information"}) {
        if (json.contains(key))
            remarks.push_back(json[key]);
    }
    return QString::fromStdString(dumpJson(remarks));
}

bool deniesSuccess(const Json &json)
{
    const bool hasOnlyErrors = json.value("errors", Json()).is_array() && !json["errors"].empty()
                               && json.value("data", Json()).is_null();
    return hasOnlyErrors || json.value("ok", Json()) == false
           || json.value("success", Json()) == false;
}

} // namespace

void findFailureInSuccess(HttpAnswer &answer, const QByteArray &body, const QStringList &secrets)
{
    static const QRegularExpression throttled(
        QStringLiteral("over_(query|daily)_limit|rate.?limited|throttled|too.many.requests|(rate|"
                       "limit|quota).(exceeded|reached)"),
        QRegularExpression::CaseInsensitiveOption);
    if (!isSuccess(answer.status) || body.size() > kMaxDisguisedErrorBytes
        || !body.trimmed().startsWith('{'))
        return;
    const Json json = Json::parse(body.toStdString(), nullptr, false);
    if (!json.is_object())
        return;
    const QRegularExpressionMatch refusal = throttled.match(remarksIn(json));
    if (!refusal.hasMatch() && !deniesSuccess(json))
        return;
    answer.sentAs =
        std::exchange(answer.status, refusal.hasMatch() ? Status::TooManyRequests
                                                        : static_cast<Status>(kUnprocessable));
    answer.message = errorMessageOf({code(answer.status), {}, body}, secrets);
    if (answer.message.isEmpty())
        answer.message = refusal.hasMatch() ? refusal.captured() : Tr::tr("that it failed");
}

} // namespace qs

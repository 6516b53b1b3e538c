#include "asked_answer.h"

#include <QUrlQuery>

namespace qs {

AskedAnswer askedAnswerOf(const QByteArray &target)
{
    constexpr double kMaxAskedDelayMs = 3'600'000;
    const qsizetype mark = target.indexOf('?');
    if (mark < 0)
        return {};
    const QUrlQuery query(QString::fromUtf8(target.mid(mark + 1)));
    AskedAnswer asked;
    bool isNumber = false;
    if (const auto key = QStringLiteral("delay_ms"); query.hasQueryItem(key)) {
        const double ms = query.queryItemValue(key).toDouble(&isNumber);
        if (isNumber && ms >= 0 && ms <= kMaxAskedDelayMs)
            asked.delay = fromMs(ms);
        else
            asked.complaint = "delay_ms must be a number from 0 to 3600000";
    }
    if (const auto key = QStringLiteral("status"); query.hasQueryItem(key)) {
        const int status = query.queryItemValue(key).toInt(&isNumber);
        if (isNumber && status >= 200 && status <= 599)
            asked.status = static_cast<Status>(status);
        else
            asked.complaint = "status must be a whole number from 200 to 599";
    }
    return asked;
}

} // namespace qs

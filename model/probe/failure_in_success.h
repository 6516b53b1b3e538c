#pragma once

#include "http_answer.h"

#include <QStringList>

namespace qs {

/// No longer body is taken for an error.
inline constexpr qsizetype kMaxDisguisedErrorBytes = 4096;

/// Some APIs answer 200 whatever happens. If the body says that the request was throttled, the
/// answer becomes a 429; if it says that it failed, a 422.
void findFailureInSuccess(HttpAnswer &answer, const QByteArray &body, const QStringList &secrets);

} // namespace qs

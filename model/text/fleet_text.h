#pragma once

#include "format.h"
#include "trace.h"

// What one client or one server is doing, in words.

namespace qs {

/// A short status, and whether to show it as a warning.
struct Remark
{
    QString text;
    bool isAlarming = false;
};

/// `open for 6 s more`.
Remark breakerRemark(const Trace &trace, std::uint32_t client, Time moment);
double budgetTokens(const Trace &trace, std::uint32_t client, Position position);
/// `4.2 of 10 tokens: no retries`.
Remark budgetRemark(const Trace &trace, std::uint32_t client, Position position);
/// `3 of 3 in flight, 12 queued`.
Remark clientRemark(const Trace &trace, std::uint32_t client, Position position);

/// Until when the balancer leaves the server out; unset if it does not.
std::optional<Time> ejectedUntil(const Trace &trace, std::uint32_t server, Time moment,
                                 Position position);
/// `31 requests on 4 cores: 7.8 times slower`.
Remark serverRemark(const Trace &trace, std::uint32_t server, Time moment);

/// Its name, and the rest of a sentence that begins with that. Both are empty if nothing is opened.
std::pair<QString, QString> explainOpened(const Trace &trace, const Opened &opened, Time moment);

} // namespace qs

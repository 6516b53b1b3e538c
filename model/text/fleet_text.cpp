#include "fleet_text.h"

#include "names.h"

namespace qs {
namespace {

Remark loadRemark(const TracePart &part, const ServerSettings &server, Position position)
{
    const int working = part.count(Gauge::Working, position);
    const int queued = part.count(Gauge::ServerQueued, position);
    const double slower = server.stretch(working) / server.speed;
    QString text =
        working == 0 ? Tr::tr("idle")
        : server.capacity != kUnlimited
            ? Tr::tr("%1 of %2 working").arg(formatCount(working), formatCount(server.capacity))
            : plural(working, Tr::tr("1 request"), Tr::tr("%1 requests"));
    if (server.cores && working > *server.cores)
        text = (*server.cores == 1 ? Tr::tr("%1 on %2 core") : Tr::tr("%1 on %2 cores"))
                   .arg(text, formatNumber(*server.cores, 1));
    if (queued > 0)
        text = Tr::tr("%1, %2 queued").arg(text, formatCount(queued));
    if (slower >= 1.05)
        text = Tr::tr("%2× slower: %1").arg(text, formatNumber(slower, slower < 10 ? 1 : 0));
    return {text, slower >= 2 || (queued > 0 && queued >= working)};
}

} // namespace

Remark breakerRemark(const Trace &trace, std::uint32_t client, Time moment)
{
    const BreakerChanged breaker =
        trace.latest<BreakerChanged>(trace.client(client), trace.positionAt(moment))
            .value_or(BreakerChanged());
    if (breaker.state == BreakerState::Closed)
        return {Tr::tr("closed")};
    if (breaker.state == BreakerState::Trial)
        return {Tr::tr("half-open"), true};
    return {breaker.until > moment
                ? Tr::tr("open for %1 more").arg(formatClock(breaker.until - moment))
                : Tr::tr("ready for a trial"),
            true};
}

double budgetTokens(const Trace &trace, std::uint32_t client, Position position)
{
    const auto change = trace.latest<BudgetChanged>(trace.client(client), position);
    return change ? change->tokens : trace.scenario().client.retry.budget.tokens;
}

Remark budgetRemark(const Trace &trace, std::uint32_t client, Position position)
{
    const double left = budgetTokens(trace, client, position);
    const int most = trace.scenario().client.retry.budget.tokens;
    const QString text = Tr::tr("%1 of %2 tokens").arg(formatNumber(left, 1), formatCount(most));
    // A failure first takes its own token.
    const bool isSpent = left - 1 <= most / 2.0;
    return {isSpent ? Tr::tr("%1: no retries").arg(text) : text, isSpent};
}

Remark clientRemark(const Trace &trace, std::uint32_t client, Position position)
{
    const TracePart &part = trace.client(client);
    const auto count = [&](Gauge gauge) { return part.count(gauge, position); };
    const int limit = count(Gauge::Limit);
    const int taken = count(Gauge::InSlot) + (trace.scenario().program ? count(Gauge::Hedges) : 0);
    const int hedges = trace.scenario().program ? 0 : count(Gauge::Hedges);
    QStringList parts{
        limit == kUnlimited
            ? Tr::tr("%1 in flight").arg(formatCount(taken))
            : Tr::tr("%1 of %2 in flight").arg(formatCount(taken), formatCount(limit))};
    for (const auto &[number, form] : {std::pair(hedges, Tr::tr("%1 hedged")),
                                       {count(Gauge::Queued), Tr::tr("%1 queued")},
                                       {count(Gauge::BackingOff), Tr::tr("%1 backing off")},
                                       {count(Gauge::Leaked), Tr::tr("%1 leaked")}}) {
        if (number > 0)
            parts << form.arg(formatCount(number));
    }
    return {parts.join(Tr::tr(", ")), taken > limit || count(Gauge::Leaked) > 0};
}

std::optional<Time> ejectedUntil(const Trace &trace, std::uint32_t server, Time moment,
                                 Position position)
{
    const auto ejection = trace.latest<ServerEjected>(trace.server(server), position);
    return ejection && ejection->until > moment ? std::optional(ejection->until) : std::nullopt;
}

Remark serverRemark(const Trace &trace, std::uint32_t server, Time moment)
{
    const Position position = trace.positionAt(moment);
    if (const auto until = ejectedUntil(trace, server, moment, position)) {
        return {
            Tr::tr("ejected for %1 more: %2")
                .arg(formatClock(*until - moment), plural(trace.scenario().balancer.ejectAfter,
                                                          Tr::tr("1 error"), Tr::tr("%1 errors"))),
            true};
    }
    const ServerSettings settings = trace.scenario().serverAt(moment, server);
    if (settings.down)
        return {Tr::tr("down: it answers 503 at once"), true};
    return loadRemark(trace.server(server), settings, position);
}

namespace {

QString explainClient(const Trace &trace, std::uint32_t client, Time moment)
{
    const Position position = trace.positionAt(moment);
    const TracePart &part = trace.client(client);
    const auto count = [&](Gauge gauge) { return formatCount(part.count(gauge, position)); };
    QStringList sentences{Tr::tr("has %1. So far: %2 ok, %3 failed, %4 rejected.")
                              .arg(clientRemark(trace, client, position).text, count(Gauge::Ok),
                                   count(Gauge::Failed), count(Gauge::Rejected))};
    if (trace.scenario().client.breaker.isOn())
        sentences << Tr::tr("Its breaker is %1.").arg(breakerRemark(trace, client, moment).text);
    if (trace.scenario().client.retry.budget.isOn())
        sentences
            << Tr::tr("Its retry budget has %1.").arg(budgetRemark(trace, client, position).text);
    return sentences.join(u' ');
}

QString explainServer(const Trace &trace, std::uint32_t server, Time moment)
{
    const Position position = trace.positionAt(moment);
    const TracePart &part = trace.server(server);
    QString text = Tr::tr("has been sent %1 of all %2 requests. Now: %3.")
                       .arg(formatCount(part.count(Gauge::Requests, position)),
                            formatCount(trace.count(Gauge::Requests, position)),
                            serverRemark(trace, server, moment).text);
    if (const int abandoned = part.count(Gauge::Abandoned, position); abandoned > 0)
        text += u' '
                + plural(abandoned, Tr::tr("1 of those is for a client that has given up."),
                         Tr::tr("%1 of those are for clients that have given up."));
    return text;
}

} // namespace

std::pair<QString, QString> explainOpened(const Trace &trace, const Opened &opened, Time moment)
{
    if (opened.client)
        return {clientName(*opened.client), explainClient(trace, *opened.client, moment)};
    if (opened.server)
        return {serverName(*opened.server), explainServer(trace, *opened.server, moment)};
    return {};
}

} // namespace qs

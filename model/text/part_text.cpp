#include "part_text.h"

#include "explain.h"

namespace qs {
namespace {

QString explainPart(const Trace &trace, const PartStates &parts, const PartState &part, Time moment)
{
    const QString name = part.tries > 1 && hasConnection(part.phase)
                             ? Tr::tr("Part %1, on try %2,").arg(part.number).arg(part.tries)
                             : Tr::tr("Part %1").arg(part.number);
    switch (part.phase) {
    case Phase::Sending:
        return Tr::tr("%1 is being sent: %2 of %3.")
            .arg(name, formatBytes(static_cast<double>(part.bytesSent)),
                 formatBytes(static_cast<double>(parts.layout().bytesOf(part.number))));
    case Phase::AwaitingReply:
        return Tr::tr("%1 has waited %2 for its reply.").arg(name, formatTime(moment - part.since));
    case Phase::AwaitingConnection:
        return Tr::tr("%1 has waited %2 for a connection: the limit on those is %3.")
            .arg(name, formatTime(moment - part.since),
                 formatLimit(trace.scenario().network.connections));
    case Phase::AwaitingRate:
        return Tr::tr("%1 has waited %2 for the rate limit.")
            .arg(name, formatTime(moment - part.since));
    default:
        return (std::ranges::count(parts.active(), part.phase, &PartState::phase) == 1
                    ? Tr::tr("%1 alone tries again in %2: %3.")
                    : Tr::tr("%1 is among those that try again, in %2: %3."))
            .arg(name, formatTime(std::max(Time(), part.until - moment)),
                 explainStatus(part.status));
    }
}

// A backoff says more than a wait, and a wait more than an attempt.
int interestOf(const PartState &part)
{
    return part.phase == Phase::BackingOffInSlot ? 3
           : !hasConnection(part.phase)          ? 2
                                                 : int{part.tries > 1};
}

} // namespace

QString explainParts(const Trace &trace, const PartStates &parts, Time moment)
{
    QString text = Tr::tr("has %1 of %2 parts confirmed")
                       .arg(formatCount(parts.storedCount()), formatCount(parts.layout().count()));
    if (parts.active().size() > 1)
        text = Tr::tr("%1, and %2 in flight").arg(text, formatCount(parts.inFlight()));
    if (parts.active().empty())
        return text + u'.';
    const PartState &part = *std::ranges::max_element(parts.active(), {}, interestOf);
    return Tr::tr("%1. %2").arg(text, explainPart(trace, parts, part, moment));
}

QString countOfParts(const PartStates &parts)
{
    const QString count = Tr::tr("%1 parts").arg(formatCount(parts.layout().count()));
    const int retries = parts.failedAttempts() - int{parts.failed().has_value()};
    return retries <= 0 ? count
                        : Tr::tr("%1 and %2")
                              .arg(count, plural(retries, Tr::tr("1 retry"), Tr::tr("%1 retries")));
}

} // namespace qs

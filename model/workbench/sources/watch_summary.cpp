#include "watch_summary.h"

#include "format.h"
#include "summary_text.h"

namespace qs {

QString watchFigures(const Trace &trace, const Summary &summary)
{
    QString attempts = plural(summary.attempts, Tr::tr("1 attempt"), Tr::tr("%1 attempts"));
    if (summary.injected > 0)
        attempts = Tr::tr("%1 (%2 injected)").arg(attempts, formatCount(*summary.injected));
    const int peak = trace.series(Gauge::InFlight).peak();
    const int limit = trace.series(Gauge::Limit).latest();
    // While it goes on, what is open is on the stage.
    Summary ended = summary;
    if (summary.end.reason == EndReason::Interrupted)
        ended.jobs -= summary.unfinished();
    QStringList parts{outcomesText(ended), attempts,
                      peak > limit ? Tr::tr("peak %1 at once, over your limit of %2")
                                         .arg(formatCount(peak), formatCount(limit))
                                   : Tr::tr("peak %1 at once").arg(formatCount(peak))};
    if (summary.reply)
        parts << Tr::tr("p95 reply %1").arg(formatTime(summary.reply->p95));
    return parts.join(QStringLiteral(" · "));
}

} // namespace qs

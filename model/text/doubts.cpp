#include "doubts.h"

#include "format.h"

namespace qs {

QStringList doubtsAbout(const Scenario &scenario)
{
    const Measured &measured = scenario.measured;
    QStringList doubts = printable(measured.doubts);
    if (measured.requests > 0 && scenario.jobCount() > measured.requests)
        doubts << doubtAboutSize(measured);
    doubts.removeDuplicates();
    return doubts;
}

QString doubtAboutSize(const Measured &measured)
{
    return Tr::tr("The probe tried only %1 in %2, so a quota beyond that would not have shown.")
        .arg(plural(measured.requests, Tr::tr("1 request"), Tr::tr("%1 requests")),
             formatTime(measured.time));
}

} // namespace qs

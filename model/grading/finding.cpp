#include "finding.h"

#include "format.h"

#include <QStringList>

namespace qs {

QString quoteBytes(const QByteArray &bytes)
{
    constexpr qsizetype kMax = 60;
    return printable(QString::fromUtf8(bytes.size() > kMax ? bytes.left(kMax) + "..." : bytes));
}

QString listJobs(const std::vector<int> &jobs)
{
    constexpr qsizetype kMaxListed = 12;
    if (jobs.size() == 1)
        return Tr::tr("job %1").arg(jobs.front());
    QStringList numbers;
    for (auto job = jobs.begin(); job != jobs.end() && numbers.size() < kMaxListed; ++job)
        numbers << QString::number(*job);
    const auto more = std::ssize(jobs) - numbers.size();
    const QString last = more > 0 ? Tr::tr("%1 more").arg(formatCount(more)) : numbers.takeLast();
    return Tr::tr("jobs %1 and %2").arg(numbers.join(Tr::tr(", ")), last);
}

} // namespace qs

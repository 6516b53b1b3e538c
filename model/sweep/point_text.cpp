#include "point_text.h"

#include "fields.h"

namespace qs {
namespace {

/// Empty unless the field is a count with a noun of its own.
QString countPhrase(const std::string &path, const Json &value)
{
    if (path == fields::kLimit->path && value.is_null())
        return Tr::tr("no limit");
    if (path == fields::kPartSize->path)
        return value.is_number() ? Tr::tr("parts of %1").arg(formatBytes(value.get<double>()))
                                 : Tr::tr("whole files");
    if (!value.is_number())
        return {};
    const auto count = value.get<std::int64_t>();
    if (path == fields::kLimit->path)
        return Tr::tr("%1 at once").arg(formatCount(count));
    if (path == fields::kRetries->path)
        return count == 0 ? Tr::tr("no retries")
                          : plural(count, Tr::tr("1 retry"), Tr::tr("%1 retries"));
    if (path == fields::kPartsAtOnce->path)
        return plural(count, Tr::tr("1 part at a time"), Tr::tr("%1 parts at once"));
    if (path == fields::kClients->path)
        return plural(count, Tr::tr("1 client"), Tr::tr("%1 clients"));
    if (path == fields::kServers->path)
        return plural(count, Tr::tr("1 server"), Tr::tr("%1 servers"));
    return {};
}

} // namespace

QStringList describeValues(const Sweep &sweep, const SweepTable &table, std::size_t point)
{
    QStringList phrases;
    for (const QString &shown : table.valuesAt(point)) {
        const std::size_t axis = phrases.size();
        const std::string &path = sweep.axes()[axis].path;
        const QString count = countPhrase(path, sweep.points()[point].values.at(path));
        phrases << (count.isEmpty() ? Tr::tr("“%1” set to %2").arg(table.axes[axis].title, shown)
                                    : count);
    }
    return phrases;
}

} // namespace qs

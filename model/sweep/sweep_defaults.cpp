#include "sweep_defaults.h"

#include "fields.h"
#include "format.h"
#include "strategies.h"

#include <cmath>
#include <set>

namespace qs {

namespace {

// One by one where each step matters, then in strides, to twice the load that is in sight.
QString limitsToTry(const Scenario &scenario)
{
    constexpr std::int64_t kAlwaysTried = 12;
    const auto known = [](int count) { return count == kUnlimited ? 0 : std::int64_t{count}; };
    const ServerSettings &server = scenario.server;
    const std::int64_t least =
        strategyOf(scenario.client).lendsObjects ? std::max(1, scenario.client.pool.min) : 1;
    std::set<std::int64_t> marks{known(scenario.client.limit), known(server.capacity),
                                 std::llround(server.cores.value_or(0)),
                                 scenario.measured.mostAtOnce};
    const std::int64_t highest =
        std::max(least, std::min(std::max(kAlwaysTried, 2 * *marks.rbegin()), scenario.jobCount()));
    const std::int64_t lastSingle = std::max(least, std::min(highest, kAlwaysTried));
    for (std::int64_t limit = 16; limit <= highest; limit *= 2)
        marks.insert({limit, limit * 3 / 2});

    QStringList values{least == lastSingle ? QString::number(least)
                                           : QStringLiteral("%1..%2").arg(least).arg(lastSingle)};
    for (const std::int64_t limit : marks) {
        if (limit > lastSingle && limit <= highest)
            values << QString::number(limit);
    }
    return values.join(QLatin1String(", "));
}

// From about a thousand parts for the largest body, to none.
QString partSizesToTry(const Scenario &scenario)
{
    const double largest = scenario.jobs.largest().sizeBytes * scenario.scale.size;
    QStringList values;
    for (int exponent = 0; std::pow(10, exponent) < largest; ++exponent) {
        for (const int digit : {1, 3}) {
            if (const double size = digit * std::pow(10, exponent);
                size < largest && largest / size <= 1000)
                values << formatBytes(size).remove(u' ');
        }
    }
    return (values << fields::kPartSize->range.nullMeans).join(QLatin1String(", "));
}

} // namespace

QString valuesToTry(const Setting &setting, const Scenario &scenario)
{
    if (setting.path == fields::kLimit->path)
        return limitsToTry(scenario);
    if (setting.path == fields::kPartSize->path)
        return partSizesToTry(scenario);
    if (setting.path == fields::kPartsAtOnce->path)
        return QStringLiteral("1, 2, 3, 4, 6");
    const FieldRange &range = setting.field->range;
    QStringList names;
    for (const Choice &choice : range.choices)
        names << (choice.name.empty() ? QStringLiteral("null")
                                      : QString::fromStdString(choice.name));
    if (!names.isEmpty())
        return names.join(QLatin1String(", "));
    if (range.type == FieldType::Flag)
        return QStringLiteral("false, true");
    if (range.unit != Unit::None) {
        return range.unit == Unit::Chance ? QStringLiteral("0..0.5:0.1")
               : range.unit == Unit::Ms   ? QStringLiteral("100, 300, 1000, 3000")
                                          : QStringLiteral("1e5, 1e6, 1e7");
    }
    if (range.max == 1)
        return QStringLiteral("0.1..0.9:0.2");
    if (setting.path == fields::kContention->path)
        return QStringLiteral("0, 0.02, 0.05, 0.1, 0.2");
    const bool isFactor = range.type == FieldType::Number && range.min < 1;
    return isFactor ? QStringLiteral("0.5, 1, 2, 4")
                    : QStringLiteral("%1..12").arg(std::max(0.0, range.min));
}

int seedsToTry(const Scenario &scenario)
{
    const std::int64_t jobsForEachPoint = scenario.program ? 5000 : 1'000'000;
    return static_cast<int>(std::clamp<std::int64_t>(
        jobsForEachPoint / std::max<std::int64_t>(1, scenario.jobCount()), 1, 20));
}

} // namespace qs

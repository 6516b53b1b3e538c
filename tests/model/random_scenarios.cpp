#include "random_scenarios.h"

#include "field.h"
#include "strategies.h"

// Values come from the field tables, so a new field is tested with no change here. They are few
// and round, so that things often happen at the same instant.

namespace qs::test {
namespace {

QStringList strategyNames()
{
    QStringList names;
    for (const Strategy *strategy : strategies())
        names << QLatin1String(strategy->name);
    return names;
}

template <typename List>
auto pickFrom(const List &list)
{
    return *(list.begin() + pickBetween(0, static_cast<int>(list.size()) - 1));
}

QString pickNumber(const FieldRange &range)
{
    std::vector<double> values{0, 0.5, 1, 2, 3};
    if (range.type == FieldType::Count)
        values = {0, 1, 2, 3, 5};
    else if (range.unit == Unit::Ms)
        values = {0, 10, 20, 50, 100, 250};
    else if (range.unit == Unit::Chance)
        values = {0, 0.2, 0.5, 1};
    else if (range.unit != Unit::None)
        values = {0, 1000, 7000, 30'000};
    std::erase_if(values, [&](double value) { return !range.holds(value); });
    return QString::number(values.empty() ? range.min : pickFrom(values));
}

QString pickValue(const FieldRange &range)
{
    switch (range.type) {
    case FieldType::Flag:
        return pickBetween(0, 1) == 1 ? QStringLiteral("true") : QStringLiteral("false");
    case FieldType::Text:
        return pickFrom(QStringLiteral("a é").split(u' '));
    case FieldType::Choice: {
        const std::string name = pickFrom(range.choices).name;
        return name.empty() ? QStringLiteral("null") : QString::fromStdString(name);
    }
    case FieldType::Sentences:
        return QStringLiteral(R"(["a","é"])");
    case FieldType::Curve:
        return pickFrom(QStringLiteral("[] [[2,3]] [[1,1],[2,0.5],[4,3]]").split(u' '));
    case FieldType::Spread:
        return pickFrom(QStringLiteral(R"(N {"list":[N,20,0]} {"uniform":[0,N]} )"
                                       R"({"exponential":N} {"lognormal":{"median":9,"p99":50}})")
                            .split(u' '))
            .replace(u'N', pickNumber(range));
    default:
        return !range.nullMeans.isEmpty() && pickBetween(0, 9) == 9 ? QStringLiteral("null")
                                                                    : pickNumber(range);
    }
}

/// These must fit others, so they are picked apart.
bool isPickedApart(const FieldInfo &field)
{
    constexpr std::array kPaths{"clients",
                                "servers",
                                "client",
                                "think_ms",
                                "client.breaker.window",
                                "client.parts.size_bytes",
                                "network.drop_every_ms"};
    return std::ranges::count(kPaths, field.path) > 0;
}

/// Sets about a fifth of the fields, and with each the fields that its section needs.
template <typename Owner>
QString pickFields(const FieldTable<Owner> &table, const QString &prefix)
{
    QString words;
    const auto set = [&](const FieldInfo &field) {
        words += prefix + QString::fromStdString(field.path) + u'=' + pickValue(field.range) + u' ';
    };
    for (const FieldInfo &field : table) {
        if (isPickedApart(field) || pickBetween(0, 4) < 4)
            continue;
        for (const FieldInfo &other : table) {
            if (&other == &field || (other.range.required && other.section() == field.section()))
                set(other);
        }
    }
    return words;
}

QString pickClient()
{
    const QString strategy =
        pickFrom(strategyNames() << QStringLiteral("window") << QStringLiteral("pool"));
    const int limit = pickBetween(1, 4);
    QString words = QStringLiteral("client.strategy=%1 client.limit=%2 client.pool.min=%3 "
                                   "client.adaptive.max=6 ")
                        .arg(strategy)
                        .arg(limit)
                        .arg(pickBetween(0, limit));
    if (strategy != u"window")
        words += QLatin1String("client.fault=null ");
    return words;
}

QString pickFleet(int clients, int servers)
{
    QString words = QStringLiteral("clients=%1 servers=%2 ").arg(clients).arg(servers);
    for (int server = 0; server < servers; ++server) {
        if (pickBetween(0, 2) == 2)
            words += pickFields(serverFields(), QStringLiteral("servers.%1.").arg(server));
    }
    if (pickBetween(0, 5) == 5)
        words += QLatin1String(
            "client.breaker.failures=2 client.breaker.window=4 client.breaker.open_ms=20 ");
    return words;
}

QString pickParts()
{
    QString words;
    if (pickBetween(0, 2) == 2) {
        words =
            QStringLiteral("client.hedge=null client.parts.size_bytes=%1 client.parts.at_once=%2 "
                           "jobs.0.size_bytes=7000 ")
                .arg(pickFrom(std::array{1000, 3000, 7000}))
                .arg(pickBetween(1, 3));
    }
    if (pickBetween(0, 5) == 5)
        words += QLatin1String("network.uplink_bytes_per_s=100000 network.drop_every_ms=100 ");
    return words;
}

QString pickScenario()
{
    const int clients = pickFrom(std::array{1, 1, 2, 3});
    const int servers = pickFrom(std::array{1, 1, 2, 3});
    QString words =
        QStringLiteral("server.service_ms=50 client.retry.max=%1 ").arg(pickBetween(0, 2));
    words += pickFields(scenarioFields(), {});
    words += pickClient() + pickFleet(clients, servers);
    words += QStringLiteral("stop_ms=%1 seed=%2 ").arg(2 * kQuietMs).arg(pickBetween(1, 1000));

    int jobs = 0;
    for (int group = 0, groups = pickBetween(1, 3); group < groups; ++group) {
        const QString prefix = QStringLiteral("jobs.%1.").arg(group);
        const int count = pickBetween(1, 8);
        words +=
            pickFields(groupFields(), prefix) + prefix + QStringLiteral("count=%1 ").arg(count);
        if (pickBetween(0, 4) == 4)
            words += prefix + QStringLiteral("client=%1 ").arg(pickBetween(1, clients));
        if (pickBetween(0, 4) == 4)
            words += prefix + QLatin1String("every_ms=0 ") + prefix
                     + QStringLiteral("think_ms=%1 ").arg(10 * pickBetween(0, 2));
        jobs += count;
    }
    words += pickParts();
    for (int commands = pickBetween(0, 6); commands > 0; --commands) {
        const QString command = pickCommand(10 * pickBetween(0, 40), jobs);
        words += command;
        if (command.contains(u":set_server") && pickBetween(0, 1) == 1)
            words += QStringLiteral(".index=%1 ").arg(pickBetween(1, servers));
    }
    return words;
}

} // namespace

QString pickCommand(int atMs, int jobs)
{
    const VerbInfo verb = pickFrom(verbs());
    const QString words =
        QStringLiteral("@%1:%2 ").arg(atMs).arg(QString::fromStdString(verb.name));
    if (verb.argument == "limit")
        return words + QStringLiteral(".limit=%1 ").arg(pickBetween(1, 5));
    if (verb.argument == "job")
        return words + QStringLiteral(".job=%1 ").arg(pickBetween(1, jobs));
    if (verb.argument == "jobs")
        return words + QLatin1String(".jobs={} ")
               + pickFields(groupFields(), QStringLiteral(".jobs."));
    if (verb.argument == "server")
        return words + QLatin1String(".server={} ")
               + pickFields(serverFields(), QStringLiteral(".server."));
    return words;
}

bool holdsForAnyScenario(const std::function<void(const QString &)> &property)
{
    return holdsForAny(pickScenario, property);
}

} // namespace qs::test

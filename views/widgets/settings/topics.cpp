#include "topics.h"

#include "fields.h"
#include "strategies.h"

namespace qs {
namespace {

std::vector<Topic> makeTopics()
{
    std::vector<Topic> all;
    for (const Strategy *strategy : strategies()) {
        const std::string section = sections::kClient.pathOf(strategy->name);
        for (const Field<Scenario> &field : scenarioFields()) {
            if (field.section() == section) {
                all.push_back(
                    {Side::Client, Tr::tr(strategy->label), {field.section()}, {}, strategy});
                break;
            }
        }
    }
    const QString off = Tr::tr("off");
    all.insert(
        all.end(),
        {{Side::Client, Tr::tr("Retries"), {sections::kRetry.path}, off},
         {Side::Client, Tr::tr("Timeout"), {fields::kTimeout->path}, off},
         {Side::Client, Tr::tr("Rate limit"), {sections::kClientRate.path}, off},
         {Side::Client, Tr::tr("Queue"), {sections::kQueue.path}, Tr::tr("first in, first out")},
         {Side::Client, Tr::tr("Retry budget"), {sections::kBudget.path}, off},
         {Side::Client, Tr::tr("Circuit breaker"), {sections::kBreaker.path}, off},
         {Side::Client, Tr::tr("Hedging"), {sections::kHedge.path}, off},
         {Side::Client, Tr::tr("Files in parts"), {sections::kParts.path}, off},
         {Side::Client, Tr::tr("Starting and stopping"), {sections::kClient.path}},
         {Side::Client, Tr::tr("Many clients"), {fields::kClients->path}, Tr::tr("one")},
         {Side::Jobs, Tr::tr("Scale all jobs"), {sections::kScale.path}, off},
         {Side::Server, Tr::tr("Work and failures"), {sections::kServer.path}},
         {Side::Server,
          Tr::tr("Its queue"),
          {fields::kServerQueue->path, fields::kServerQueueOrder->path,
           fields::kServerQueueTimeout->path, sections::kCodel.path},
          Tr::tr("none")},
         {Side::Server, Tr::tr("Its rate limit"), {sections::kServerRate.path}, off},
         {Side::Server,
          Tr::tr("Many servers"),
          {fields::kServers->path, sections::kBalancer.path},
          Tr::tr("one")},
         {Side::Server, Tr::tr("What was measured"), {sections::kMeasured.path}, {}, nullptr, true},
         {Side::Run, Tr::tr("Network"), {sections::kNetwork.path}},
         {Side::Run, Tr::tr("Scenario"), {""}}});
    for (const Field<Scenario> &field : scenarioFields()) {
        const auto best = std::ranges::max_element(all, {}, [&](const Topic &each) {
            std::size_t longest = 0;
            for (const std::string_view path : each.paths)
                longest = std::max(longest, isPathWithin(field.path, path) ? path.size() + 1 : 0);
            return longest;
        });
        best->fields.push_back(&field);
    }
    return all;
}

} // namespace

const std::vector<Topic> &topics()
{
    static const std::vector<Topic> table = makeTopics();
    return table;
}

} // namespace qs

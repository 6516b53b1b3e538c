#include "by_hand.h"

#include "tr.h"

namespace qs {

Scenario scenarioByHand(const Scenario &scenario)
{
    const std::vector<SchedulerChoice> &choices = scenario.program.value().choices.value();
    Scenario plain;
    plain.name = scenario.name;
    plain.description =
        Tr::tr("You are the scheduler: nothing happens until you choose it.").toStdString();
    plain.seed = scenario.seed;
    plain.client = scenario.client;
    plain.program = scenario.program;
    plain.stop = choices.empty() ? Time() : choices.back().at;
    JobGroups::Builder groups;
    for (const JobGroup &group : scenario.jobs) {
        if (!group.bypass && group.client.value_or(1) == 1)
            groups.add({.count = group.count, .name = group.name});
    }
    plain.jobs = groups.finish();
    return plain;
}

Request answeredByHand(Request request, Time now, const std::vector<SchedulerChoice> &choices)
{
    const auto choice = std::ranges::find_if(choices, [&](const SchedulerChoice &each) {
        return each.job == request.id.job && each.attempt == request.id.attempt;
    });
    const bool isChosen = choice != choices.end();
    request.service = isChosen ? std::max(choice->at - now, Time()) : kMaxRunTime;
    request.status =
        isChosen && choice->kind == SchedulerChoice::Kind::Error ? Status::ServerError : Status::Ok;
    return request;
}

} // namespace qs

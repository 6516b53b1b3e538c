#pragma once

#include "timeline.h"

#include <QString>

namespace qs {

struct Check
{
    const char *name;
    bool passed;
    QString detail;
    Time at{};             ///< When a fault shows.
    bool wasTested = true; ///< Otherwise there was nothing to check, and it has not failed.
};

/// What a check asks for.
struct Rule
{
    const char *name;
    QString text;
};

/// `all_requested`, `limit_kept`, `slots_busy` and, for an ordered task, `order_kept`. With
/// Queuescope's own caller there may be `results_kept`. A lesson's demand adds to these, or takes
/// the place of some.
std::vector<Rule> rulesOf(const GradedTask &task);
/// One check for each of those rules, in their order.
std::vector<Check> judge(const GradedTask &task, const Timeline &timeline);
bool allPassed(const std::vector<Check> &checks);

} // namespace qs

#include "answer_plan.h"

#include <algorithm>
#include <array>

namespace qs {

PlannedAnswer planAnswer(const GradedTask &task, int rank)
{
    using std::chrono::milliseconds;
    if (rank == 0)
        return {milliseconds(300), Status::ServerError};
    if (rank < task.limit)
        return {2 * kIdleAllowance + milliseconds(490 - (rank - 1) * 170 % 490), Status::Ok};

    constexpr std::array kDelaysMs{640, 410, 870, 350, 530, 1650, 460, 720};
    // Beyond this many jobs for each slot the delays shrink, so that a long task ends soon too.
    constexpr double kJobsAtFullLength = 16;
    const double scale = std::clamp(kJobsAtFullLength * task.limit / task.jobs, 0.01, 1.0);
    const int later = rank - task.limit;
    return {milliseconds(qRound(kDelaysMs.at(later % kDelaysMs.size()) * scale)),
            later % 5 == 4 ? Status::ServerError : Status::Ok};
}

} // namespace qs

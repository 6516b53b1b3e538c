#pragma once

#include "caller.h"
#include "min_tree.h"

namespace qs {

/// Several clients, as one caller. A round involves only those to whom something has happened, in
/// the order of their numbers.
class ManyCallers final : public Caller
{
public:
    ManyCallers(const CallerContext &context, const CallerMaker &makeCaller);

    void bodySent(Time now, AttemptId id) override;
    void attemptEnded(Time now, const Reply &reply, const AttemptStart &start) override;
    void beginRound(Time now) override;
    void obey(Time now, const Action &action) override;
    Outlook finishRound(Time now) override;
    Totals totals(Time now) const override;
    EndReason causeOfTooManyEvents() const override;
    void explainHalt(RunEnd &end) const override;

private:
    struct Client
    {
        std::unique_ptr<Caller> caller;
        Outlook outlook = {.isIdle = true};
        bool isInRound = false;
    };

    Caller &involve(std::uint32_t client);
    void setWake(std::uint32_t client, Time wake);
    void count(const Outlook &outlook, int sign);

    Workload &m_workload;
    std::vector<Client> m_clients;
    std::vector<std::uint32_t> m_inRound;
    MinTree<Time> m_wakes;
    // Sums of their outlooks.
    int m_busy = 0;
    int m_tryingAgain = 0;
    int m_halted = 0;
    int m_queued = 0;
    std::int64_t m_tasks = 0;
    Totals m_totals;
};

} // namespace qs

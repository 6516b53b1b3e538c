#pragma once

#include "goal.h"
#include "ledger.h"
#include "trace.h"

namespace qs {

/// What a lesson may say about a scenario: its fields, the figures of its simulation, and the
/// counts at one moment.
class Facts
{
public:
    /// A lesson's run is small, so that it opens at once.
    static constexpr std::int64_t kMaxLessonEvents = 2'000'000;

    Facts(const Scenario &scenario, Time moment);

    Time moment() const { return m_moment; }
    /// Replaces each `{name}` with its value.
    QString fill(const QString &text) const;
    /// Throws if the claim is not so.
    void verify(const Bound &claim) const;

private:
    struct Fact
    {
        std::optional<double> value;
        Unit unit = Unit::None;
    };

    Fact lookUp(const std::string &name) const;
    Fact countNow(const std::string &name) const;
    Fact timeOfJob(const QStringList &parts) const;

    Trace m_trace;
    Ledger m_ledger;
    Json m_summary;
    Time m_moment;
};

} // namespace qs

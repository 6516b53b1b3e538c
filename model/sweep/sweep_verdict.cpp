#include "sweep_verdict.h"

#include "fields.h"

namespace qs {

namespace {

class VerdictWriter
{
public:
    VerdictWriter(const SweepTable &table, const QString &subject, const Sweep &sweep,
                  const Ranking &ranking)
        : m_table(table), m_subject(subject), m_sweep(sweep), m_ranking(ranking),
          m_aim(sweep.aim()), m_measured(sweep.measured()), m_chosen(table.chosen.value_or(0))
    {}

    QString question() const
    {
        const QString aim = !m_aim.maximizes ? Tr::tr("Which %1 gives the lowest %2")
                                             : Tr::tr("Which %1 gives the highest %2");
        QStringList goals;
        for (const Goal &goal : m_sweep.goals())
            goals << goal.text();
        const QString asked = aim.arg(m_subject, m_aim.figure.unit == Unit::None
                                                     ? Tr::tr("count of %1").arg(m_aim.figure.label)
                                                     : m_aim.figure.label);
        return goals.isEmpty()
                   ? Tr::tr("%1?").arg(asked)
                   : Tr::tr("%1, and meets the goals (%2)?").arg(asked, goals.join(Tr::tr("; ")));
    }

    QString headline() const
    {
        const QString name = m_table.pointName(m_chosen);
        if (!at(m_chosen).meetsGoals)
            return Tr::tr("No %1 meets the goals. The nearest is %2 (%3).")
                .arg(m_subject, name, shortfalls(m_chosen));
        const QString proviso = m_measured.basis == Basis::Assumed
                                    ? Tr::tr(", if load does not slow the server")
                                : at(m_chosen).extrapolated ? Tr::tr(", by extrapolation")
                                                            : QString();
        QString result = Tr::tr("it takes %1").arg(totalTime(m_chosen));
        if (m_aim != Aim())
            result = Tr::tr("%1 (%2)").arg(result, aimText(m_chosen));
        if (!m_sweep.goals().empty())
            result = Tr::tr("%1 and meets every goal").arg(result);
        return Tr::tr("The best %1 is %2%3: %4.").arg(m_subject, name, proviso, result);
    }

    QStringList reasons() const
    {
        QStringList sentences;
        if (!m_sweep.isComplete())
            sentences << Tr::tr("The sweep was stopped, so later values were not tried.");
        sentences << overrulings();
        if (!at(m_chosen).meetsGoals)
            return sentences;
        if (!m_aim.figure.in(at(m_chosen).mean))
            sentences << Tr::tr("There is no %1 to compare, so the run time has decided.")
                             .arg(m_aim.figure.label);
        sentences << caveats();
        const std::size_t stride = m_table.axes.size() == 2 ? m_table.axes[1].values.size() : 1;
        for (const std::size_t other : {m_chosen + stride, m_chosen - stride}) {
            if (other < m_sweep.points().size())
                sentences << against(other);
        }
        return sentences;
    }

    QString basis() const
    {
        if (m_sweep.isFitSpoiled())
            return Tr::tr("The server has been changed since it was fitted, so no measurement "
                          "backs this answer.");
        if (m_measured.basis == Basis::None)
            return Tr::tr("The server is as the scenario describes it; no real one was measured.");
        QStringList sentences;
        if (m_measured.basis == Basis::Fitted) {
            sentences << (m_measured.mostAtOnce > 0
                              ? Tr::tr("The server was fitted to measurements at %1.")
                                    .arg(measuredRange())
                              : Tr::tr("The server was fitted to measurements."));
        } else {
            sentences << Tr::tr(
                "Nothing that was recorded shows how the server behaves under load, so each "
                "request is assumed to take as long as it did, and this answer may be wrong.");
            sentences << (m_measured.mostAtOnce >= 4
                              ? Tr::tr("A second capture at 1 at once, imported with this one, or "
                                       "\"queuescope probe URL\" would settle it.")
                              : Tr::tr("A second capture at 16 at once, imported with this "
                                       "one, or \"queuescope probe URL\" would settle it."));
        }
        const auto isOfServer = [](const SweepAxis &axis) {
            return sections::kServer.contains(axis.path)
                   || isPathWithin(axis.path, fields::kServers->path);
        };
        if (std::ranges::any_of(m_sweep.axes(), isOfServer))
            sentences << Tr::tr(
                "The sweep varies the server itself, and only one such server was measured.");
        return (sentences << extrapolation()).join(u' ');
    }

private:
    const SweepPoint &at(std::size_t point) const { return m_sweep.points()[point]; }
    QString totalTime(std::size_t point) const
    {
        return formatTime(fromMs(at(point).mean["makespan_ms"].get<double>()));
    }

    QString aimText(std::size_t point) const
    {
        const std::optional<double> figure = m_aim.figure.in(at(point).mean);
        return Tr::tr("%1: %2").arg(
            m_aim.figure.label, figure ? formatValue(*figure, m_aim.figure.unit) : Tr::tr("none"));
    }

    QString shortfalls(std::size_t point) const
    {
        QStringList misses;
        for (const Goal &goal : m_sweep.goals()) {
            if (!goal.isMetBy(at(point).mean))
                misses << goal.shortfall(at(point).mean);
        }
        return misses.join(QLatin1String("; "));
    }

    QString comparison(std::size_t other) const
    {
        const QString name = m_table.pointName(other);
        const bool worse = m_ranking.beats(m_chosen, other);
        const bool better = m_ranking.beats(other, m_chosen);
        if (m_aim == Aim()) {
            return worse ? Tr::tr("%1 takes %2").arg(name, totalTime(other))
                         : (better ? Tr::tr("%1 is faster") : Tr::tr("%1 is no faster")).arg(name);
        }
        return worse || better
                   ? (worse ? Tr::tr("%1 does worse (%2)") : Tr::tr("%1 does better (%2)"))
                         .arg(name, aimText(other))
                   : Tr::tr("%1 does no better, and takes %2").arg(name, totalTime(other));
    }

    /// Why a neighbour of the best point is not the best.
    QString against(std::size_t other) const
    {
        if (!at(other).meetsGoals)
            return Tr::tr("%1, and misses a goal (%2).").arg(comparison(other), shortfalls(other));
        if (!m_ranking.losesJobs(other))
            return Tr::tr("%1.").arg(comparison(other));
        const QString name = m_table.pointName(other);
        if (at(other).mean["unfinished"] > at(m_chosen).mean["unfinished"])
            return Tr::tr("%1 leaves jobs unfinished.").arg(name);
        return Tr::tr("At %1, more jobs do not succeed: %2 a run, against %3.")
            .arg(name, formatNumber(m_ranking.jobsLost(other), 2),
                 formatNumber(m_ranking.jobsLost(m_chosen), 2));
    }

    /// What the best point's figure hides, unless a goal has had its say on that.
    QStringList caveats() const
    {
        QStringList sentences;
        for (const auto &[outcome, form] :
             {std::pair("failed", Tr::tr("But jobs fail (%1 a run).")),
              {"rejected", Tr::tr("But jobs are turned away (%1 a run).")},
              {"cancelled", Tr::tr("But jobs are cancelled (%1 a run).")},
              {"unfinished", Tr::tr("But some jobs never end (%1 a run).")}}) {
            const double jobs = at(m_chosen).mean[outcome].get<double>();
            if (jobs > 0 && std::ranges::count(m_sweep.goals(), outcome, &Goal::path) == 0)
                sentences << form.arg(formatNumber(jobs, 2));
        }
        return sentences;
    }

    QStringList overrulings() const
    {
        QStringList sentences;
        for (std::size_t axis = 0; axis < m_table.axes.size(); ++axis) {
            const std::string &path = m_sweep.axes()[axis].path;
            const Field<ServerSettings> *field = findServerField(path);
            const std::vector<Command> &commands = m_sweep.base().commands;
            const auto first = std::ranges::find_if(commands, [&](const Command &command) {
                const auto *set = command.as<SetServer>();
                return set != nullptr
                           ? field != nullptr && set->change.sets(field->member)
                           : path == fields::kLimit->path && command.as<SetLimit>() != nullptr;
            });
            if (first != commands.end())
                sentences
                    << Tr::tr(
                           "But a timed command sets %1 at %2, so the values hold only until then.")
                           .arg(m_table.axes[axis].title, formatTime(first->at));
        }
        return sentences;
    }

    QString measuredRange() const
    {
        const QString most = formatCount(m_measured.mostAtOnce);
        return m_measured.leastAtOnce > 0 && m_measured.leastAtOnce < m_measured.mostAtOnce
                   ? Tr::tr("%1 to %2 at once").arg(formatCount(m_measured.leastAtOnce), most)
                   : Tr::tr("%1 at once").arg(most);
    }

    QStringList extrapolation() const
    {
        const SweepPoint &chosen = at(m_chosen);
        const QString name = m_table.pointName(m_chosen);
        const QString most = formatCount(m_measured.mostAtOnce);
        QStringList sentences;
        if (chosen.extrapolated) {
            sentences << Tr::tr("%1 is extrapolated: it sends %2 at once, and no more than %3 were "
                                "measured.")
                             .arg(name, formatCount(chosen.mostInFlight), most);
            if (const std::optional<std::size_t> safe = m_ranking.bestMeasured())
                sentences << Tr::tr("Within that, the best is %1, which takes %2.")
                                 .arg(m_table.pointName(*safe), totalTime(*safe));
        } else if (std::ranges::any_of(m_sweep.points(), &SweepPoint::extrapolated)) {
            sentences
                << Tr::tr("Points that send more than %1 at once are extrapolated.").arg(most);
        }
        if (m_measured.basis == Basis::Fitted && chosen.mostInFlight < m_measured.leastAtOnce)
            sentences << Tr::tr("%1 sends fewer at once than were measured.").arg(name);
        return sentences;
    }

    const SweepTable &m_table;
    const QString &m_subject;
    const Sweep &m_sweep;
    const Ranking &m_ranking;
    const Aim &m_aim;
    Measured m_measured;
    std::size_t m_chosen;
};

} // namespace

void addVerdict(SweepTable &table, const QString &subject, const Sweep &sweep,
                const Ranking &ranking)
{
    const VerdictWriter writer(table, subject, sweep, ranking);
    table.question = writer.question();
    if (!table.chosen)
        return;
    table.headline = writer.headline();
    table.reasons = writer.reasons().join(u' ');
    table.basisText = writer.basis();
    table.needsBasis = table.basis != Basis::None || sweep.isFitSpoiled();
}

} // namespace qs

#include "sweep_verdict.h"

#include "doubts.h"
#include "fields.h"
#include "point_text.h"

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
        const QString name = describeValues(m_sweep, m_table, m_chosen).join(Tr::tr(", with "));
        if (!at(m_chosen).meetsGoals)
            return Tr::tr("Nothing that was tried meets the goals. Nearest: %1 (%2).")
                .arg(name, shortfalls(m_chosen));
        const QString proviso = isUnconfirmed() ? Tr::tr(", on an unconfirmed model")
                                : m_measured.basis == Basis::Assumed
                                    ? Tr::tr(", if load does not slow the server")
                                : at(m_chosen).extrapolated ? Tr::tr(", by extrapolation")
                                                            : QString();
        QString result = Tr::tr("It takes %1").arg(totalTime(m_chosen));
        if (m_aim != Aim())
            result = Tr::tr("%1 (%2)").arg(result, aimText(m_chosen));
        if (!m_sweep.goals().empty())
            result = Tr::tr("%1 and meets every goal").arg(result);
        return Tr::tr("Best: %1%2. %3.").arg(name, proviso, result);
    }

    QStringList reasons() const
    {
        QStringList sentences;
        if (!m_sweep.isComplete())
            sentences << Tr::tr("The sweep was stopped, so later values were not tried.");
        sentences << overridingCommands();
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
        if (m_sweep.isFitOutdated())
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
        } else if (isUnconfirmed()) {
            sentences << Tr::tr("The measurements do not confirm the model of the server, so this "
                                "answer may be wrong.");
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
    bool isUnconfirmed() const
    {
        return m_measured.basis == Basis::Assumed
               && (m_measured.requests > 0 || m_sweep.base().server.dependsOnLoad());
    }

    /// `10 at once and 1 retry`
    QString nameOf(std::size_t point) const
    {
        return describeValues(m_sweep, m_table, point).join(Tr::tr(" and "));
    }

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
        const bool worse = m_ranking.beats(m_chosen, other);
        const bool better = m_ranking.beats(other, m_chosen);
        if (m_aim == Aim()) {
            if (!worse && !better && totalTime(other) != totalTime(m_chosen))
                return Tr::tr("it takes %1, which counts as a tie (within %2)")
                    .arg(totalTime(other), formatValue(Ranking::kTieTolerance, Unit::Chance));
            return worse    ? Tr::tr("it takes %1").arg(totalTime(other))
                   : better ? Tr::tr("it is faster")
                            : Tr::tr("it is no faster");
        }
        return worse || better
                   ? (worse ? Tr::tr("it does worse (%1)") : Tr::tr("it does better (%1)"))
                         .arg(aimText(other))
                   : Tr::tr("it does no better, and takes %1").arg(totalTime(other));
    }

    /// Why a neighbour of the best point is not the best.
    QString against(std::size_t other) const
    {
        const QString name = nameOf(other);
        if (!at(other).meetsGoals)
            return Tr::tr("With %1, %2, and misses a goal (%3).")
                .arg(name, comparison(other), shortfalls(other));
        if (!m_ranking.losesJobs(other))
            return Tr::tr("With %1, %2.").arg(name, comparison(other));
        if (at(other).mean["unfinished"] > at(m_chosen).mean["unfinished"])
            return Tr::tr("With %1, some jobs never end.").arg(name);
        return Tr::tr("With %1, more jobs do not succeed: %2 per run, against %3.")
            .arg(name, formatNumber(m_ranking.jobsLost(other), 2),
                 formatNumber(m_ranking.jobsLost(m_chosen), 2));
    }

    /// What the best point's figure hides, unless a goal covers it.
    QStringList caveats() const
    {
        QStringList sentences;
        for (const auto &[outcome, form] :
             {std::pair("failed", Tr::tr("But jobs fail (%1 per run).")),
              {"rejected", Tr::tr("But jobs are rejected (%1 per run).")},
              {"cancelled", Tr::tr("But jobs are cancelled (%1 per run).")},
              {"unfinished", Tr::tr("But some jobs never end (%1 per run).")}}) {
            const double jobs = at(m_chosen).mean[outcome].get<double>();
            if (jobs > 0 && std::ranges::count(m_sweep.goals(), outcome, &Goal::path) == 0)
                sentences << form.arg(formatNumber(jobs, 2));
        }
        return sentences;
    }

    QStringList overridingCommands() const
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
        const QString most = formatCount(m_measured.mostAtOnce);
        QStringList sentences;
        if (chosen.extrapolated) {
            sentences << Tr::tr("The best result is extrapolated: it has %1 requests in flight, "
                                "and no more than %2 were measured.")
                             .arg(formatCount(chosen.mostInFlight), most);
            if (const std::optional<std::size_t> safe = m_ranking.bestMeasured())
                sentences << Tr::tr("Within the measured range, the best is %1, which takes %2.")
                                 .arg(nameOf(*safe), totalTime(*safe));
        } else if (std::ranges::any_of(m_sweep.points(), &SweepPoint::extrapolated)) {
            sentences
                << Tr::tr("Points that send more than %1 at once are extrapolated.").arg(most);
        }
        if (m_measured.basis == Basis::Fitted && chosen.mostInFlight < m_measured.leastAtOnce)
            sentences << Tr::tr("The best result has fewer requests in flight than were measured.");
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
    table.doubts = doubtsAbout(sweep.base());
    if (!table.chosen)
        return;
    table.headline = writer.headline();
    table.reasons = writer.reasons().join(u' ');
    table.basisText = (QStringList(writer.basis()) + table.doubts).join(u' ');
    table.needsBasis =
        table.basis != Basis::None || sweep.isFitOutdated() || !table.doubts.isEmpty();
}

} // namespace qs

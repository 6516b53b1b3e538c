#include "facts.h"

#include "field_json.h"
#include "ledger.h"
#include "setting.h"
#include "simulate.h"
#include "summary_json.h"

#include <QRegularExpression>

namespace qs {

Facts::Facts(const Scenario &scenario, Time moment) : m_trace(std::make_shared<Scenario>(scenario))
{
    Tally tally(m_trace.roster());
    const bool tooMany = scenario.jobCount() > kMaxLessonEvents;
    const RunEnd end =
        tooMany ? RunEnd() : simulate(scenario, {&m_trace, &m_ledger, &tally}, {kMaxLessonEvents});
    if (tooMany || end.hitBound())
        throw InputError(Tr::tr("its run has more than a lesson's limit of %1 events")
                             .arg(formatCount(kMaxLessonEvents)));
    m_summary = summaryToJson(tally.summary(end));
    m_moment = std::min(moment, end.at);
}

QString Facts::fill(const QString &text) const
{
    static const QRegularExpression placeholder(QStringLiteral(R"(\{([\w.]+)\})"));
    const auto unbroken = [](QString figure) { return figure.replace(u' ', QChar::Nbsp); };
    QString filled;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch &match : placeholder.globalMatch(text)) {
        filled += text.mid(copied, match.capturedStart() - copied);
        copied = match.capturedEnd();
        const std::string name = match.captured(1).toStdString();
        if (const auto setting = findSetting(m_trace.scenario(), name)) {
            filled += unbroken(setting->field->range.display(setting->get(m_trace.scenario())));
            continue;
        }
        const Fact fact = lookUp(name);
        if (!fact.value)
            throw InputError(Tr::tr("this run has no %1").arg(match.captured(1)));
        filled += unbroken(formatValue(*fact.value, fact.unit));
    }
    return filled + text.mid(copied);
}

void Facts::verify(const Bound &claim) const
{
    if (const std::optional<double> value = lookUp(claim.path).value; !claim.allows(value)) {
        throw InputError(Tr::tr("this is not so: the run gives %1 for %2")
                             .arg(value ? formatNumber(*value) : Tr::tr("nothing"),
                                  QString::fromStdString(claim.path)));
    }
}

Facts::Fact Facts::lookUp(const std::string &name) const
{
    const QStringList parts = QString::fromStdString(name).split(u'.');
    if (parts.first() == u"now")
        return countNow(parts.mid(1).join(u'.').toStdString());
    if (parts.first() == u"job")
        return timeOfJob(parts);
    if (findSetting(m_trace.scenario(), name) || sections::kClient.contains(name)
        || sections::kNetwork.contains(name) || sections::kServer.contains(name)) {
        const Setting setting = requireSetting(m_trace.scenario(), name);
        const FieldValue value = setting.get(m_trace.scenario());
        return std::holds_alternative<double>(value) ? Fact{std::get<double>(value)} : Fact{};
    }
    const Figure figure = requireFigure(name);
    return {figure.in(m_summary), figure.unit};
}

Facts::Fact Facts::countNow(const std::string &name) const
{
    const Position position = m_trace.positionAt(m_moment);
    const std::vector<AttemptRow> &attempts = m_ledger.attempts();
    const auto begun =
        std::upper_bound(attempts.begin(), attempts.end(), m_moment,
                         [](Time moment, const AttemptRow &row) { return moment < row.start; });
    const auto count = [&](Gauge gauge) { return m_trace.count(gauge, position); };
    const Json counts{
        {"queued", count(Gauge::Queued)},       {"in_slot", count(Gauge::InSlot)},
        {"in_flight", count(Gauge::InFlight)},  {"backing_off", count(Gauge::BackingOff)},
        {"working", count(Gauge::Working)},     {"in_line", count(Gauge::ServerQueued)},
        {"abandoned", count(Gauge::Abandoned)}, {"ok", count(Gauge::Ok)},
        {"failed", count(Gauge::Failed)},       {"tasks", m_trace.tasksAlive(position)},
        {"attempts", begun - attempts.begin()}};
    if (counts.contains(name))
        return {counts[name].get<double>()};
    std::vector<std::string> known;
    for (const auto &entry : counts.items())
        known.push_back(entry.key());
    throw InputError(childPlace(QStringLiteral("now"), name), unknownFieldText(name, known));
}

Facts::Fact Facts::timeOfJob(const QStringList &parts) const
{
    const std::size_t id = parts.value(1).toUInt();
    if (parts.size() != 3 || id < 1 || id > m_ledger.jobs().size()
        || (parts[2] != u"start_ms" && parts[2] != u"end_ms")) {
        throw InputError(Tr::tr("write job.ID.start_ms or job.ID.end_ms, with an ID from 1 to %1")
                             .arg(m_ledger.jobs().size()));
    }
    const JobRow &job = m_ledger.jobs()[id - 1];
    const Time time = parts[2] == u"start_ms" ? job.start : job.end;
    return time == kNever ? Fact{} : Fact{toMs(time), Unit::Ms};
}

} // namespace qs

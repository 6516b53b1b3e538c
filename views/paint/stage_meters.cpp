#include "stage_meters.h"

#include "explain.h"
#include "fleet_text.h"

namespace qs {
namespace {

struct Meter
{
    QString label;
    QString note;
    double filled = 0; ///< A fraction is one that is filling.
    int total = 0;
    bool alarming = false;
};

class MeterReader
{
public:
    MeterReader(const Trace &trace, Time moment)
        : m_trace(trace), m_scenario(trace.scenario()), m_moment(moment),
          m_position(trace.positionAt(moment))
    {}

    Meter read(StagePart part) const
    {
        switch (part) {
        case StagePart::Connections:
            return connections();
        case StagePart::Uplink:
            return uplink();
        case StagePart::Rate:
            return rate(Tr::tr("Rate tokens"), m_scenario.client.rate,
                        m_trace.clientTokens(m_moment));
        case StagePart::ServerRate:
            return rate(Tr::tr("Server's rate"), m_scenario.serverAt(m_moment).rate,
                        m_trace.serverTokens(m_moment));
        case StagePart::ServerPace:
            return pace();
        case StagePart::Tasks:
            return tasks();
        case StagePart::Batch:
            return batch();
        case StagePart::Pool:
            return pool();
        case StagePart::MovingLimit:
            return {Tr::tr("Adaptive limit"),
                    Tr::tr("now %1, highest %2")
                        .arg(formatLimit(count(Gauge::Limit)),
                             formatLimit(m_trace.series(Gauge::Limit).peak(0, m_position)))};
        case StagePart::Breaker: {
            const Remark state = breakerRemark(m_trace, 0, m_moment);
            return {Tr::tr("Breaker"), state.text, 0, 0, state.isAlarming};
        }
        case StagePart::Budget: {
            const Remark state = budgetRemark(m_trace, 0, m_position);
            return {Tr::tr("Retry budget"), state.text, budgetTokens(m_trace, 0, m_position),
                    m_scenario.client.retry.budget.tokens, state.isAlarming};
        }
        case StagePart::Hedge:
            return {Tr::tr("Hedging"), Tr::tr("another request after %1; %2 in flight")
                                           .arg(formatTime(m_scenario.client.hedge.after),
                                                formatCount(count(Gauge::Hedges)))};
        case StagePart::Shedding:
            return {Tr::tr("Server's queue"), lineRules()};
        case StagePart::Fault:
            break;
        }
        // Before the run has begun, a lesson may be asking whether the limiter is right.
        return {m_moment > Time() ? Tr::tr("Faulty on purpose") : Tr::tr("This limiter"),
                m_scenario.client.fault == Fault::LateClaim
                    ? Tr::tr("claims a slot %1 after it checks").arg(formatTime(kLateClaimDelay))
                    : Tr::tr("a failed job never frees its slot"),
                0, 0, m_moment > Time()};
    }

private:
    int count(Gauge gauge) const { return m_trace.count(gauge, m_position); }

    Meter connections() const
    {
        constexpr int kMaxHosts = 1000;
        int busiest = 0;
        int hosts = 0;
        QString name;
        for (auto host = m_trace.hosts().begin();
             host != m_trace.hosts().end() && hosts < kMaxHosts; ++host, ++hosts) {
            if (const int used = host->second.at(m_position); used > busiest) {
                busiest = used;
                name = printable(QString::fromStdString(host->first));
            }
        }
        const int total = m_scenario.network.connections;
        const int waiting = count(Gauge::AwaitingConnection);
        QString note = waiting > 0
                           ? plural(waiting, Tr::tr("none free, 1 call waits"),
                                    Tr::tr("none free, %1 calls wait"))
                           : Tr::tr("%1 free for other calls").arg(formatCount(total - busiest));
        if (hosts > 1 && !name.isEmpty())
            note = Tr::tr("%1: %2").arg(name, note);
        return {Tr::tr("Connections"), note, static_cast<double>(busiest), total, waiting > 0};
    }

    QString lineRules() const
    {
        const ServerSettings server = m_scenario.serverAt(m_moment);
        QStringList rules{server.queueOrder == Order::Lifo ? Tr::tr("newest first")
                                                           : Tr::tr("oldest first")};
        if (server.queueTimeout != kNever)
            rules << Tr::tr("503 after %1").arg(formatTime(server.queueTimeout));
        if (server.codel.isOn())
            rules << Tr::tr("CoDel: 503 after %1, or %2 if backlogged")
                         .arg(formatTime(server.codel.interval), formatTime(server.codel.target));
        return rules.join(Tr::tr("; "));
    }

    Meter uplink() const
    {
        const double speed = m_scenario.network.uplinkBytesPerSecond.value_or(0);
        const int senders = m_trace.uplinkSenders(m_moment);
        const QString whole = formatValue(speed, Unit::BytesPerSecond);
        const Time drops = m_scenario.network.dropEvery;
        const QString label = drops == kNever
                                  ? Tr::tr("Uplink")
                                  : Tr::tr("Uplink, drops every %1").arg(formatTime(drops));
        if (senders == 0)
            return {label, Tr::tr("%1, idle").arg(whole)};
        return {label, Tr::tr("%1 shared by %2: %3 each")
                           .arg(whole, formatCount(senders),
                                formatValue(speed / senders, Unit::BytesPerSecond))};
    }

    Meter rate(const QString &label, const RateSettings &settings, const Tokens &tokens) const
    {
        if (!settings.isOn())
            return {label, Tr::tr("no limit")};

        const int left = std::max(0, settings.count - tokens.spent);
        if (tokens.spent == 0)
            return {label, Tr::tr("all %1 left").arg(formatCount(left)), static_cast<double>(left),
                    settings.count};
        const Time refillBegan = settings.algorithm == RateAlgorithm::Bucket
                                     ? tokens.nextReturn - settings.per / settings.count
                                     : tokens.nextSpentAt;
        return {label,
                Tr::tr("%1 left, more in %2")
                    .arg(formatCount(left), formatClock(tokens.nextReturn - m_moment)),
                left + 0.99 * fractionOf(refillBegan, tokens.nextReturn, m_moment), settings.count,
                left == 0};
    }

    // The pips are the cores. Without cores, a bar shows the speed that is left to each request.
    Meter pace() const
    {
        const ServerSettings server = m_scenario.serverAt(m_moment);
        const int working = count(Gauge::Working);
        const double stretch = server.stretch(working);
        const QString speed = paceText(server.speed / stretch);
        QString note = working == 0 ? Tr::tr("idle")
                       : stretch > 1
                           ? Tr::tr("shared by %1, each at %2").arg(formatCount(working), speed)
                           : Tr::tr("%1 at %2").arg(formatCount(working), speed);

        const double wasted =
            server.cores && working > *server.cores ? 1 - working / stretch / *server.cores : 0;
        if (wasted >= 0.005)
            note = Tr::tr("%1; %2% is lost to contention").arg(note, formatNumber(100 * wasted, 0));
        if (!server.cores) {
            constexpr int kPercent = 100;
            return {Tr::tr("Server's speed"), note, kPercent / stretch, kPercent, stretch > 1};
        }
        return {Tr::tr("Server's cores"), note, std::min<double>(working, *server.cores),
                static_cast<int>(std::ceil(*server.cores)), stretch > 1};
    }

    Meter tasks() const
    {
        const int alive = m_trace.tasksAlive(m_position);
        const int waiting = alive - count(Gauge::InSlot);
        const Spawn spawn = m_scenario.client.spawn;
        const bool blocked = spawn != Spawn::Eager && count(Gauge::Queued) > 0;
        QString note = formatCount(alive);
        if (blocked)
            note = Tr::tr("%1; the producer is blocked").arg(note);
        else if (waiting > 0)
            note = Tr::tr("%1, of which %2 waiting").arg(note, formatCount(waiting));
        return {Tr::tr("Active tasks"), note, static_cast<double>(alive),
                std::max({alive, count(Gauge::Jobs), 1}), blocked};
    }

    Meter batch() const
    {
        const int running = count(Gauge::InSlot);
        const int limit = count(Gauge::Limit);
        const bool waits = count(Gauge::Queued) > 0;
        const auto change = m_trace.latest<GateChanged>(m_position);
        QString note = Tr::tr("%1 running, %2 idle")
                           .arg(formatCount(running), formatCount(std::max(0, limit - running)));
        if (waits && change && change->gate == Gate::BatchPause)
            note = Tr::tr("the next leaves in %1")
                       .arg(formatClock(std::max(Time(), change->opensAt - m_moment)));
        return {Tr::tr("Batch"), note, static_cast<double>(running), limit,
                waits && running < limit};
    }

    Meter pool() const
    {
        const PoolState state =
            m_trace.latest<PoolChanged>(m_position).value_or(PoolChanged()).state;
        QStringList counts;
        for (int index = 0; index < static_cast<int>(ObjectState::Gone); ++index) {
            counts << Tr::tr("%1 %2", "a count, and a state of pool objects")
                          .arg(formatCount(count(
                                   static_cast<Gauge>(static_cast<int>(Gauge::Creating) + index))),
                               objectStateName(static_cast<ObjectState>(index)));
        }
        counts << Tr::tr("%1 waiting").arg(formatCount(count(Gauge::Queued)));
        return {Tr::tr("Pool %1").arg(poolStateName(state)), counts.join(QStringLiteral(" · ")), 0,
                0, state >= PoolState::Stopping};
    }

    const Trace &m_trace;
    const Scenario &m_scenario;
    Time m_moment;
    Position m_position;
};

/// It gives way to the words in a narrow place.
double pictureWidth(const QRectF &area)
{
    return std::clamp(area.width() - 190, 60.0, 136.0);
}

double paintPips(Canvas &canvas, const QRectF &area, const Meter &meter)
{
    const Hue &hue = canvas.theme.flight;
    constexpr int kMaxPips = 12;
    if (meter.total > kMaxPips) {
        canvas.bar({area.left(), area.center().y() - 5, pictureWidth(area), 10},
                   meter.filled / meter.total, hue);
        return pictureWidth(area);
    }
    const double pitch = std::min(23.0, (pictureWidth(area) + 4) / meter.total);
    for (int index = 0; index < meter.total; ++index) {
        const QRectF pip(area.left() + index * pitch, area.center().y() - 7, pitch - 4, 14);
        const double fill = std::clamp(meter.filled - index, 0.0, 1.0);
        canvas.box(pip, 4, fill == 1 ? hue.strong : QColor(),
                   QPen(fill == 1 ? hue.strong : canvas.theme.muted(), 1));
        if (fill > 0 && fill < 1)
            canvas.box(pip.adjusted(0, pip.height() * (1 - fill), 0, 0), 3,
                       blend(hue.wash, hue.strong, 0.5));
    }
    return meter.total * pitch - 4;
}

double paintLimitHistory(Canvas &canvas, const QRectF &area, const Trace &trace, Time moment)
{
    constexpr int kSamples = 68;
    const Series &limit = trace.series(Gauge::Limit);
    const double highest = std::max(1, limit.peak(0, trace.positionAt(moment)));
    QPolygonF steps;
    for (int sample = 0; sample <= kSamples; ++sample) {
        const double height = limit.at(trace.positionAt(moment / kSamples * sample)) / highest;
        const QPointF point(area.left() + pictureWidth(area) * sample / kSamples,
                            area.bottom() - 3 - height * (area.height() - 6));
        if (!steps.isEmpty())
            steps << QPointF(point.x(), steps.last().y());
        steps << point;
    }
    canvas.painter.setPen(QPen(canvas.theme.flight.strong, 1.5));
    canvas.painter.drawPolyline(steps);
    return pictureWidth(area);
}

} // namespace

void paintStageMeter(Canvas &canvas, const Trace &trace, StagePart part, const QRectF &area,
                     Time moment)
{
    const Theme &theme = canvas.theme;
    const Meter meter = MeterReader(trace, moment).read(part);
    QRectF rest = area;
    const auto advance = [&](double width) { rest.setLeft(rest.left() + width + 10); };
    advance(canvas.text(rest, meter.label, {13, QFont::Medium},
                        meter.alarming && meter.total == 0 ? theme.failed.strong : theme.text));
    if (part == StagePart::MovingLimit)
        advance(paintLimitHistory(canvas, rest, trace, moment));
    else if (meter.total > 0)
        advance(paintPips(canvas, rest, meter));
    canvas.clauses(rest, meter.note, {13}, meter.alarming ? theme.failed.strong : theme.muted());
}

} // namespace qs

#include "stage_tracks.h"

namespace qs {
namespace {

/// A job's time in one place.
struct Stop
{
    Place place = Place::Nowhere;
    Position began = kNoPosition;
};

/// The path between a place and the main track.
struct Spur
{
    std::vector<QPointF> corners;
    bool meetsReturnTrack = false;    ///< Or else the track down to the slots.
    std::optional<QPointF> seat = {}; ///< Unset if a token only comes to the side of the place.
};

// A token can move into a cell only if no other lies between that and the track.
class Spurs
{
public:
    explicit Spurs(const StagePlan &plan) : m_plan(plan) {}

    Spur intoSlot(const StageGrid &grid, int seat) const
    {
        const QPointF socket = socketOf(grid, seat);
        const QPointF junction(m_plan.entryX, socket.y());
        if (grid.look() > Look::Row || seat % grid.columns() != 0)
            return {{junction + QPointF(5, 0), junction}};
        return {{socket, junction}, false, socket};
    }

    Spur outOfSlot(const StageGrid &grid, int seat, double ridden, bool bounces) const
    {
        const QPointF socket = socketOf(grid, seat, ridden);
        const QPointF junction(m_plan.exitX, socket.y());
        Spur spur{{{m_plan.sidingX, socket.y()}}, true};
        if (grid.look() == Look::Lane)
            spur = {{socket}, true, socket};
        if (bounces)
            spur.corners.emplace_back(m_plan.serverBox.left() - m_plan.token.width / 2, socket.y());
        spur.corners.insert(spur.corners.end(), {junction, {m_plan.exitX, m_plan.returnY}});
        return spur;
    }

    Spur ofBackoff(int seat) const
    {
        const StageGrid &grid = m_plan.backoff;
        const QPointF centre = grid.cell(std::min(seat, grid.capacity() - 1)).center();
        const QPointF junction(centre.x(), m_plan.returnY);
        if (grid.look() != Look::Socket || seat >= grid.columns())
            return {{junction - QPointF(0, 5), junction}, true};
        return {{centre, junction}, true, centre};
    }

    Spur ofDelay() const
    {
        const QPointF junction(m_plan.entryX, m_plan.delay.bounds().center().y());
        return {{junction - QPointF(5, 0), junction}};
    }

    Spur ofHead(bool fromItsPlace) const
    {
        const QPointF head = m_plan.queue.pointAt(0);
        const QPointF junction(m_plan.entryX, head.y());
        return {{fromItsPlace ? head : junction - QPointF(5, 0), junction}};
    }

    Spur ofTail(bool hasRoom) const
    {
        const QPointF end = m_plan.queue.pointAt(m_plan.queue.capacity() - 1);
        return {
            {end + QPointF(0, hasRoom ? 0 : m_plan.token.height + 4), {end.x(), m_plan.returnY}},
            true};
    }

    Spur ofDone() const
    {
        const QPointF socket = m_plan.doneSocket(0);
        return {{socket, {m_plan.doneX, socket.y()}, {m_plan.doneX, m_plan.returnY}}, true};
    }

    Route between(const Spur &from, const Spur &to) const
    {
        std::vector<QPointF> corners = from.corners;
        if (from.meetsReturnTrack != to.meetsReturnTrack)
            corners.emplace_back(m_plan.entryX, m_plan.returnY);
        corners.insert(corners.end(), to.corners.rbegin(), to.corners.rend());
        return Route(corners);
    }

private:
    /// Dots have one gate for all their rows.
    QPointF socketOf(const StageGrid &grid, int seat, double ridden = 0) const
    {
        if (grid.look() == Look::Dot)
            return {0, std::max(grid.cell(0).center().y(), m_plan.queue.pointAt(0).y())};
        return m_plan.socketOf(grid.cell(std::min(seat, grid.capacity() - 1)), grid.look(), ridden);
    }

    const StagePlan &m_plan;
};

class MoveFinder
{
public:
    MoveFinder(const Trace &trace, const StagePlan &plan)
        : m_trace(trace), m_plan(plan), m_spurs(plan)
    {}

    std::optional<Move> operator()(Position event, double rested) const
    {
        const auto moved = m_trace.event(event).get<JobMoved>();
        const bool isBystander = m_trace.roster().groupOf(moved.job).bypass;
        const std::vector<Stop> stops = stopsOf(moved.job, isBystander, m_trace.event(event).at);
        const auto to = std::ranges::find(stops, event, &Stop::began);
        // A job that passes through a place within one instant has one animation, which bypasses
        // it.
        const auto isPassed = [&](auto stop) {
            return (stop->place == Place::Queue || stop->place == Place::Backoff)
                   && stop + 1 != stops.end() && timeOf(*stop) == timeOf(stop[1]);
        };
        if (to == stops.end() || isPassed(to))
            return std::nullopt;
        auto from = to - 1;
        while (isPassed(from) && from[-1].place != Place::Nowhere && from[-1].place != Place::Done)
            --from;

        Move move{.style = tokenStyleOf(moved.phase, isBystander),
                  .styleBeforeBounce = tokenStyleOf(Phase::Sending, isBystander)};
        const Spur out = leave(*from, *to, from[1].began, rested, move);
        move.route = m_spurs.between(out, enter(*to, move));
        return move;
    }

private:
    Time timeOf(const Stop &stop) const { return m_trace.event(stop.began).at; }

    /// Up to the end of the instant, and beginning with `Nowhere`.
    std::vector<Stop> stopsOf(JobId job, bool isBystander, Time moment) const
    {
        std::vector<Stop> stops{{}};
        for (const Position at : m_trace.history(job, m_trace.positionAt(moment))) {
            const auto moved = m_trace.event(at).as<JobMoved>();
            if (moved && placeOfJob(moved->phase, isBystander) != stops.back().place)
                stops.push_back({placeOfJob(moved->phase, isBystander), at});
        }
        return stops;
    }

    int seatOf(const Stop &stop) const
    {
        const Stays &stays = m_trace.stays(stop.place);
        return static_cast<int>(stays[stays.begunBefore(stop.began)].seat);
    }

    const StageGrid &gridOf(const Stop &stop) const
    {
        return stop.place == Place::Slots ? m_plan.flight : m_plan.bystanders;
    }

    bool leavesByHead(const Stop &from, const Stop &to) const
    {
        const bool wasEmpty =
            m_trace.count(Gauge::Queued, m_trace.positionAt(timeOf(to) - Time(1))) == 0;
        if (from.place != Place::Queue)
            return wasEmpty && to.place == Place::Slots;
        return (wasEmpty || timeOf(from) < timeOf(to))
               && m_trace.aheadInQueue(to.began, from.began) == 0;
    }

    Spur leave(const Stop &from, const Stop &to, Position left, double rested, Move &move) const
    {
        Spur spur;
        if (from.place == Place::Slots || from.place == Place::Bystanders) {
            const JobState job = jobState(m_trace, m_trace.event(left).job(), timeOf(to), left);
            const bool isRefused = job.request == RequestState::Refused || isOverload(job.status);
            spur = m_spurs.outOfSlot(gridOf(from), seatOf(from),
                                     laneShare(job, timeOf(to)) * caughtUp(rested),
                                     isRefused && isHttp(job.status));
            const QPointF outside(m_plan.sidingX, spur.corners.front().y());
            if (spur.seat)
                move.siding = outside;
            else if (gridOf(from).look() == Look::Row && gridOf(from).columns() == 1)
                spur.seat = outside;
        } else if (from.place == Place::Backoff && m_plan.backoff.isUsed()) {
            spur = m_spurs.ofBackoff(seatOf(from));
        } else if (from.place == Place::Delay && m_plan.delay.isUsed()) {
            spur = m_spurs.ofDelay();
        } else if (leavesByHead(from, to)) {
            move.from = Move::From::Queue;
            move.stayBegan = from.place == Place::Queue ? from.began : to.began;
            return m_spurs.ofHead(true);
        } else {
            spur = m_spurs.ofHead(false);
        }
        move.from = spur.seat ? Move::From::Seat : Move::From::Gate;
        move.seat = spur.seat.value_or(QPointF());
        return spur;
    }

    Spur enter(const Stop &to, Move &move) const
    {
        if (to.place == Place::Done) {
            move.to = Move::To::List;
            return m_spurs.ofDone();
        }
        if (to.place == Place::Queue) {
            const bool hasRoom = m_trace.count(Gauge::Queued, m_trace.positionAt(timeOf(to)))
                                 <= m_plan.queue.capacity();
            move.to = hasRoom ? Move::To::Queue : Move::To::Gate;
            return m_spurs.ofTail(hasRoom);
        }
        Spur spur = to.place == Place::Backoff ? m_spurs.ofBackoff(seatOf(to))
                                               : m_spurs.intoSlot(gridOf(to), seatOf(to));
        move.to = spur.seat ? Move::To::Seat : Move::To::Gate;
        return spur;
    }

    const Trace &m_trace;
    const StagePlan &m_plan;
    Spurs m_spurs;
};

} // namespace

double laneShare(const JobState &job, Time moment)
{
    if (job.phase == Phase::BackingOffInSlot)
        return 1 - fractionOf(job.since, job.until, moment);
    return hasConnection(job.phase) ? job.progress() : 0;
}

double caughtUp(double rested)
{
    return eased(rested, 0.4);
}

Journeys journeysOnStage(const Trace &trace, const StagePlan &plan, const Frame &frame)
{
    // With more jobs a second than this, a slot would be another's before its token came.
    constexpr std::size_t kMaxForEachSlot = 3;
    std::vector<MoveLog> logs{moveLogOf(trace.stays(Place::Slots)), moveLogOf(trace.requeues())};
    logs.front().mostFollowed =
        std::min(kMaxFollowed, kMaxForEachSlot * static_cast<std::size_t>(plan.flight.capacity()));
    for (const Place place : {Place::Bystanders, Place::Backoff, Place::Done})
        logs.push_back(moveLogOf(trace.stays(place)));
    return {trace, frame, plan.token, logs, MoveFinder(trace, plan), {.window = 1, .lead = 0.7}};
}

std::vector<Route> tracksOf(const Trace &trace, const StagePlan &plan, int rows)
{
    const Spurs spurs(plan);
    std::vector<Route> tracks;
    const auto add = [&](const Spur &from, const Spur &to) {
        tracks.push_back(spurs.between(from, to));
    };
    const auto addRows = [&](const StageGrid &grid, int count) {
        for (int row = 0; row < (grid.look() == Look::Dot ? std::min(count, 1) : count); ++row) {
            Spur in = spurs.intoSlot(grid, row * grid.columns());
            Spur out = spurs.outOfSlot(grid, row * grid.columns(), 0, false);
            // They meet under the slot, so that a track has no gap where no slot is drawn.
            in.corners.front().setX(grid.bounds().center().x());
            out.corners.front().setX(grid.bounds().center().x());
            add(spurs.ofHead(true), in);
            out.corners.back().setY(std::min(plan.returnY - 12, out.corners[1].y() + 24));
            tracks.emplace_back(out.corners);
        }
    };
    addRows(plan.flight, rows);
    addRows(plan.bystanders, plan.bystanders.rows());

    const Spur exit = spurs.outOfSlot(plan.flight, 0, 0, false);
    const Spur down{{exit.corners[1] + QPointF(0, 12), exit.corners.back()}, true};
    add(down, spurs.ofDone());
    const auto ever = [&](Gauge gauge) { return trace.series(gauge).peak() > 0; };
    if (trace.stays(Place::Backoff).size() > 0)
        add(down, spurs.intoSlot(plan.flight, 0));
    if (ever(Gauge::Rejected) || ever(Gauge::Cancelled))
        add(spurs.ofHead(true), spurs.ofDone());
    for (int seat = 0; seat < plan.backoff.columns(); ++seat) {
        Spur spur = spurs.ofBackoff(seat);
        spur.corners.front().setY(plan.backoff.bounds().bottom());
        if (plan.backoff.look() != Look::Dot || seat + 1 == plan.backoff.columns())
            add(down, spur);
    }
    if (plan.delay.isUsed()) {
        Spur spur = spurs.ofDelay();
        spur.corners.front().setX(plan.delay.bounds().right());
        add(spur, spurs.intoSlot(plan.flight, 0));
    }
    if (plan.queue.isFedFromBelow())
        add(plan.backoff.isUsed() || !plan.delay.isUsed() ? down : spurs.ofDelay(),
            spurs.ofTail(true));
    return tracks;
}

} // namespace qs

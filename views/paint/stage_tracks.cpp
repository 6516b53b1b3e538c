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
struct AccessPath
{
    std::vector<QPointF> corners;
    bool meetsReturnTrack = false;    ///< Or else the track down to the slots.
    std::optional<QPointF> seat = {}; ///< Unset if a token only comes to the side of the place.
};

// A token can move into a cell only if no other lies between that and the track.
class AccessPaths
{
public:
    explicit AccessPaths(const StagePlan &plan) : m_plan(plan) {}

    AccessPath intoSlot(const StageGrid &grid, int seat) const
    {
        const QPointF anchor = anchorOf(grid, seat);
        const QPointF junction(m_plan.entryX, anchor.y());
        if (grid.look() > Look::Row || seat % grid.columns() != 0)
            return {{junction + QPointF(5, 0), junction}};
        return {{anchor, junction}, false, anchor};
    }

    AccessPath outOfSlot(const StageGrid &grid, int seat, double progress, bool bounces) const
    {
        const QPointF anchor = anchorOf(grid, seat, progress);
        const QPointF junction(m_plan.exitX, anchor.y());
        AccessPath path{{{m_plan.waitingX, anchor.y()}}, true};
        if (grid.look() == Look::Lane)
            path = {{anchor}, true, anchor};
        if (bounces)
            path.corners.emplace_back(m_plan.serverBox.left() - m_plan.token.width / 2, anchor.y());
        path.corners.insert(path.corners.end(), {junction, {m_plan.exitX, m_plan.returnY}});
        return path;
    }

    AccessPath ofBackoff(int seat) const
    {
        const StageGrid &grid = m_plan.backoff;
        const QPointF centre = grid.cell(std::min(seat, grid.capacity() - 1)).center();
        const QPointF junction(centre.x(), m_plan.returnY);
        if (grid.look() != Look::TokenOnly || seat >= grid.columns())
            return {{junction - QPointF(0, 5), junction}, true};
        return {{centre, junction}, true, centre};
    }

    AccessPath ofDelay() const
    {
        const QPointF junction(m_plan.entryX, m_plan.delay.bounds().center().y());
        return {{junction - QPointF(5, 0), junction}};
    }

    AccessPath ofHead(bool fromItsPlace) const
    {
        const QPointF head = m_plan.queue.pointAt(0);
        const QPointF junction(m_plan.entryX, head.y());
        return {{fromItsPlace ? head : junction - QPointF(5, 0), junction}};
    }

    AccessPath ofTail(bool hasRoom) const
    {
        const QPointF end = m_plan.queue.pointAt(m_plan.queue.capacity() - 1);
        return {
            {end + QPointF(0, hasRoom ? 0 : m_plan.token.height + 4), {end.x(), m_plan.returnY}},
            true};
    }

    AccessPath ofDone() const
    {
        const QPointF anchor = m_plan.doneAnchor(0);
        return {{anchor, {m_plan.doneX, anchor.y()}, {m_plan.doneX, m_plan.returnY}}, true};
    }

    Route between(const AccessPath &from, const AccessPath &to) const
    {
        std::vector<QPointF> corners = from.corners;
        if (from.meetsReturnTrack != to.meetsReturnTrack)
            corners.emplace_back(m_plan.entryX, m_plan.returnY);
        corners.insert(corners.end(), to.corners.rbegin(), to.corners.rend());
        return Route(corners);
    }

private:
    /// Dots have one gate for all their rows.
    QPointF anchorOf(const StageGrid &grid, int seat, double progress = 0) const
    {
        if (grid.look() == Look::Dot)
            return {0, std::max(grid.cell(0).center().y(), m_plan.queue.pointAt(0).y())};
        return m_plan.anchorOf(grid.cell(std::min(seat, grid.capacity() - 1)), grid.look(),
                               progress);
    }

    const StagePlan &m_plan;
};

class MoveFinder
{
public:
    MoveFinder(const Trace &trace, const StagePlan &plan)
        : m_trace(trace), m_plan(plan), m_paths(plan)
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
        const AccessPath out = leave(*from, *to, from[1].began, rested, move);
        move.route = m_paths.between(out, enter(*to, move));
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

    AccessPath leave(const Stop &from, const Stop &to, Position left, double rested,
                     Move &move) const
    {
        AccessPath path;
        if (from.place == Place::Slots || from.place == Place::Bystanders) {
            const JobState job = jobState(m_trace, m_trace.event(left).job(), timeOf(to), left);
            const bool isRefused = job.request == RequestState::Refused || isOverload(job.status);
            path = m_paths.outOfSlot(gridOf(from), seatOf(from),
                                     laneShare(job, timeOf(to)) * caughtUp(rested),
                                     isRefused && isHttp(job.status));
            const QPointF outside(m_plan.waitingX, path.corners.front().y());
            if (path.seat)
                move.waitingSpot = outside;
            else if (gridOf(from).look() == Look::Row && gridOf(from).columns() == 1)
                path.seat = outside;
        } else if (from.place == Place::Backoff && m_plan.backoff.isUsed()) {
            path = m_paths.ofBackoff(seatOf(from));
        } else if (from.place == Place::Delay && m_plan.delay.isUsed()) {
            path = m_paths.ofDelay();
        } else if (leavesByHead(from, to)) {
            move.from = Move::From::Queue;
            move.stayBegan = from.place == Place::Queue ? from.began : to.began;
            return m_paths.ofHead(true);
        } else {
            path = m_paths.ofHead(false);
        }
        move.from = path.seat ? Move::From::Seat : Move::From::Gate;
        move.seat = path.seat.value_or(QPointF());
        return path;
    }

    AccessPath enter(const Stop &to, Move &move) const
    {
        if (to.place == Place::Done) {
            move.to = Move::To::List;
            return m_paths.ofDone();
        }
        if (to.place == Place::Queue) {
            const bool hasRoom = m_trace.count(Gauge::Queued, m_trace.positionAt(timeOf(to)))
                                 <= m_plan.queue.capacity();
            move.to = hasRoom ? Move::To::Queue : Move::To::Gate;
            return m_paths.ofTail(hasRoom);
        }
        AccessPath path = to.place == Place::Backoff ? m_paths.ofBackoff(seatOf(to))
                                                     : m_paths.intoSlot(gridOf(to), seatOf(to));
        move.to = path.seat ? Move::To::Seat : Move::To::Gate;
        return path;
    }

    const Trace &m_trace;
    const StagePlan &m_plan;
    AccessPaths m_paths;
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

Animations animationsOnStage(const Trace &trace, const StagePlan &plan, const Frame &frame)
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
    const AccessPaths paths(plan);
    std::vector<Route> tracks;
    const auto add = [&](const AccessPath &from, const AccessPath &to) {
        tracks.push_back(paths.between(from, to));
    };
    const auto addRows = [&](const StageGrid &grid, int count) {
        for (int row = 0; row < (grid.look() == Look::Dot ? std::min(count, 1) : count); ++row) {
            AccessPath in = paths.intoSlot(grid, row * grid.columns());
            AccessPath out = paths.outOfSlot(grid, row * grid.columns(), 0, false);
            // They meet under the slot, so that a track has no gap where no slot is drawn.
            in.corners.front().setX(grid.bounds().center().x());
            out.corners.front().setX(grid.bounds().center().x());
            add(paths.ofHead(true), in);
            out.corners.back().setY(std::min(plan.returnY - 12, out.corners[1].y() + 24));
            tracks.emplace_back(out.corners);
        }
    };
    addRows(plan.flight, rows);
    addRows(plan.bystanders, plan.bystanders.rows());

    const AccessPath exit = paths.outOfSlot(plan.flight, 0, 0, false);
    const AccessPath down{{exit.corners[1] + QPointF(0, 12), exit.corners.back()}, true};
    add(down, paths.ofDone());
    const auto ever = [&](Gauge gauge) { return trace.series(gauge).peak() > 0; };
    if (trace.stays(Place::Backoff).size() > 0)
        add(down, paths.intoSlot(plan.flight, 0));
    if (ever(Gauge::Rejected) || ever(Gauge::Cancelled))
        add(paths.ofHead(true), paths.ofDone());
    for (int seat = 0; seat < plan.backoff.columns(); ++seat) {
        AccessPath path = paths.ofBackoff(seat);
        path.corners.front().setY(plan.backoff.bounds().bottom());
        if (plan.backoff.look() != Look::Dot || seat + 1 == plan.backoff.columns())
            add(down, path);
    }
    if (plan.delay.isUsed()) {
        AccessPath path = paths.ofDelay();
        path.corners.front().setX(plan.delay.bounds().right());
        add(path, paths.intoSlot(plan.flight, 0));
    }
    if (plan.queue.isFedFromBelow())
        add(plan.backoff.isUsed() || !plan.delay.isUsed() ? down : paths.ofDelay(),
            paths.ofTail(true));
    return tracks;
}

} // namespace qs

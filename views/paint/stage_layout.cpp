#include "stage_layout.h"

#include "format.h"
#include "stage_content.h"
#include "stage_tracks.h"
#include "strategies.h"

namespace qs {
namespace {

class StageLayouter
{
public:
    StageLayouter(const Trace &trace, const StagePlan &plan, const Frame &frame)
        : m_trace(trace), m_plan(plan), m_frame(frame), m_moment(frame.time),
          m_position(trace.positionAt(m_moment)),
          m_animations(animationsOnStage(trace, plan, frame))
    {}

    StageLayout run()
    {
        m_layout.stream = m_animations.stream();
        m_layout.bounces = m_animations.isBouncing();
        m_layout.leavesQueue =
            std::ranges::any_of(m_animations.all(), [this](const Animation &animation) {
                return animation.from == Move::From::Queue
                       && m_animations.now() < animation.leaves + animation.closingTime;
            });
        for (const Token &token : m_animations.tokens())
            m_layout.addToken(token);
        placeQueues();
        placeInSeats(m_plan.delay, Place::Delay, Gauge::Delayed, Role::Waiting);
        placeInSeats(m_plan.backoff, Place::Backoff, Gauge::BackingOff, Role::Waiting);
        placeSlots();
        placeInSeats(m_plan.bystanders, Place::Bystanders, Gauge::Bystanders, Role::Flying);
        if (m_plan.serverMirrorsSlots)
            placeWorkAcrossFromJobs();
        else
            placeWork();
        placeInSeats(m_plan.hang, Place::Hang, Gauge::Hanging, Role::Request);
        placeDone();
        return std::move(m_layout);
    }

private:
    int count(Gauge gauge) const { return m_trace.count(gauge, m_position); }

    std::vector<Stay> present(Place place, int most) const
    {
        std::vector<Stay> stays;
        m_trace.stays(place).collect(m_position, Stays::Direction::OldestFirst, most, stays);
        return stays;
    }

    void add(Role role, Look look, const QRectF &rect, const Stay &stay)
    {
        const Event &event = m_trace.event(stay.from);
        if (event.is<ObjectMoved>())
            role = Role::Object;
        else if (role == Role::Flying && hasEnded(event.get<JobMoved>().phase))
            role = Role::Leak;
        const bool hasToken = role == Role::Flying || role == Role::Waiting;
        const double rested =
            m_animations.now() - m_animations.restsFrom(m_trace.event(stay.from).job());
        m_layout.items.push_back(
            {role, look, rect, stay.from, event.job(), hasToken && rested < 0});
        if (!hasToken || look > Look::TokenOnly || rested < 0)
            return;

        const JobState job = jobState(m_trace, event.job(), m_moment, m_position);
        Token token{rect.center(), m_plan.token, job.id,
                    tokenStyleOf(job.phase, m_trace.roster().groupOf(job.id).bypass)};
        if (look == Look::TokenOnly)
            token.countdown = 1 - fractionOf(job.since, job.until, m_moment);
        else
            token.centre = m_plan.anchorOf(rect, look, progress(job, stay) * caughtUp(rested));
        m_layout.addToken(token);
    }

    /// Where a new phase would make the token jump, as when a retry begins, it slides there.
    double progress(const JobState &job, const Stay &stay) const
    {
        constexpr double kSlideTime = 0.35;
        const double share = laneShare(job, m_moment);
        const double age = m_animations.now() - m_animations.timeOf(job.moved);
        if (age >= kSlideTime || job.since == m_trace.event(stay.from).at)
            return share;
        const Time before = job.since - Time(1);
        return std::lerp(laneShare(jobState(m_trace, job.id, before), before), share,
                         eased(age, kSlideTime));
    }

    void noteOverflow(const QRectF &footer, int hidden, const QString &form = Tr::tr("+%1 more"))
    {
        if (hidden > 0)
            m_layout.overflows.emplace_back(footer, form.arg(formatCount(hidden)));
    }

    void placeQueues()
    {
        const auto ofClient = [this](Position position, std::size_t most) {
            return m_trace.queue(position, most);
        };
        const int shown = m_layout.addQueue(m_plan.queue, Role::Waiting, m_trace, m_position,
                                            ofClient, m_animations);
        noteOverflow(m_plan.queue.footer(), count(Gauge::Queued) - shown);
        if (m_plan.serverQueue.capacity() == 0)
            return;
        const auto direction = m_trace.scenario().serverAt(m_moment).queueOrder == Order::Lifo
                                   ? Stays::Direction::NewestFirst
                                   : Stays::Direction::OldestFirst;
        const auto ofServer = [&](Position position, std::size_t most) {
            std::vector<Stay> stays;
            m_trace.stays(Place::ServerQueue).collect(position, direction, most, stays);
            return stays;
        };
        m_layout.addQueue(m_plan.serverQueue, Role::Request, m_trace, m_position, ofServer,
                          Animations(m_trace, m_frame));
        noteOverflow(m_plan.serverQueue.footer(),
                     count(Gauge::ServerQueued) - m_plan.serverQueue.capacity());
    }

    /// `free` more seats may be taken.
    void seat(const StageGrid &grid, std::vector<Stay> stays, Role role, int total, int free = 0)
    {
        const auto cells = static_cast<std::size_t>(grid.capacity());
        const std::vector<bool> taken = fitIntoSeats(stays, cells);
        for (const Stay &stay : stays)
            add(role, grid.look(), grid.cell(static_cast<int>(stay.seat)), stay);
        for (int index = 0; index < grid.capacity() && free > 0; ++index) {
            if (!taken[index] && free-- > 0)
                m_layout.emptyCells.push_back(
                    {grid.cell(index), grid.look(), role == Role::Flying});
        }
        noteOverflow(grid.footer(), total - grid.capacity());
    }

    void placeInSeats(const StageGrid &grid, Place place, Gauge gauge, Role role)
    {
        if (grid.isUsed())
            seat(grid, present(place, grid.capacity()), role, count(gauge));
    }

    void placeSlots()
    {
        const int most = m_plan.flight.capacity();
        std::vector<Stay> stays = present(Place::Slots, most);
        for (const Stay &stay : present(Place::Pool, most)) {
            if (m_trace.event(stay.from).get<ObjectMoved>().state != ObjectState::Borrowed)
                stays.push_back(stay);
        }
        const int taken = count(Gauge::InSlot) + count(Gauge::Leaked) + count(Gauge::Creating)
                          + count(Gauge::Idle) + count(Gauge::Validating)
                          + count(Gauge::Destroying);
        const int limit = count(Gauge::Limit);
        seat(m_plan.flight, std::move(stays), Role::Flying, taken,
             limit == kUnlimited
                 ? 0
                 : limit - taken - (m_trace.scenario().program ? count(Gauge::Hedges) : 0));
    }

    void placeWorkAcrossFromJobs()
    {
        const int most = m_plan.flight.capacity() + m_plan.bystanders.capacity();
        for (const Stay &stay : present(Place::Work, most)) {
            const auto slot = std::ranges::find_if(m_layout.items, [&](const StageItem &item) {
                return item.role == Role::Flying && item.job == m_trace.event(stay.from).job();
            });
            if (slot == m_layout.items.end())
                continue;
            const double height = m_plan.token.height;
            add(Role::Request, Look::Row,
                {m_plan.serverBox.left() + 7,
                 m_plan.anchorOf(slot->rect, slot->look).y() - height / 2,
                 m_plan.serverBox.width() - 14, height},
                stay);
        }
    }

    void placeWork()
    {
        const Scenario &scenario = m_trace.scenario();
        const int capacity =
            scenario.hidesServer ? kUnlimited : scenario.serverAt(m_moment).capacity;
        seat(m_plan.work, present(Place::Work, m_plan.work.capacity()), Role::Request,
             count(Gauge::Working), capacity == kUnlimited ? 0 : capacity - count(Gauge::Working));
    }

    /// The share of a row that has opened for a job at the top of the list.
    double roomInList(Position event) const
    {
        const Animation *animation = m_animations.find(event);
        if (animation == nullptr)
            return 1;
        double opens = animation->arrives - 0.38;
        for (const Animation &other : m_animations.all()) {
            if (other.to == Move::To::List && other.event < event)
                opens = std::max(opens, other.arrives);
        }
        // After a row that has only just come, the token itself pushes that one down.
        const double reach = m_plan.token.height + 1;
        const double away =
            std::max(0.0, animation->route.length() - animation->distanceAt(m_animations.now())
                              - (m_plan.token.width - m_plan.token.height));
        const double pushed = std::sqrt(std::max(0.0, reach * reach - away * away));
        return std::max(
            eased(m_animations.now() - opens, std::max(0.1, animation->arrives - 0.14 - opens)),
            pushed / (m_plan.doneRow(1).top() - m_plan.doneRow(0).top()));
    }

    // A row comes when its token does, and the rows below make way just before. A row that has no
    // token to wait for still waits for the earlier ones, which would otherwise land on it.
    void placeDone()
    {
        constexpr int kMaxOnTheirWay = 40;
        constexpr double kFadeIn = 0.12;
        Position listed = m_position;
        double above = 0;
        for (const Animation &animation : m_animations.all()) {
            if (animation.to != Move::To::List || m_animations.now() >= animation.arrives + kFadeIn)
                continue;
            if (animation.event < listed)
                listed = animation.event + 1;
            else
                above += roomInList(animation.event);
        }
        const int rows = m_plan.doneRows();
        const Stays &done = m_trace.stays(Place::Done);
        std::vector<Stay> stays;
        done.collect(listed, Stays::Direction::NewestFirst, rows + kMaxOnTheirWay, stays);
        auto earlier = static_cast<int>(done.count(listed));
        earlier -= static_cast<int>(std::erase_if(stays, [this](const Stay &stay) {
            return stay.to < m_position; // It has been retried since.
        }));
        for (const Stay &stay : stays) {
            const double rested =
                m_animations.now() - m_animations.restsFrom(m_trace.event(stay.from).job());
            const double row = std::exchange(above, above + roomInList(stay.from));
            if (rested >= 0 && row > rows - 1 + 1e-6)
                break;
            --earlier;
            if (rested < 0)
                continue;
            const auto moved = m_trace.event(stay.from).get<JobMoved>();
            m_layout.items.push_back({Role::Done, Look::Row, m_plan.doneRow(row), stay.from,
                                      moved.job, false, 0.3 + 0.7 * eased(rested, kFadeIn)});
            m_layout.addToken(
                {m_plan.doneAnchor(row), m_plan.token, moved.job,
                 tokenStyleOf(moved.phase, m_trace.roster().groupOf(moved.job).bypass)});
        }
        QRectF footer = m_plan.doneRow(rows).translated(0, -3);
        footer.setHeight(StageGrid::kFooterHeight);
        noteOverflow(footer, earlier, Tr::tr("+%1 earlier"));
    }

    const Trace &m_trace;
    const StagePlan &m_plan;
    const Frame &m_frame;
    Time m_moment;
    Position m_position;
    Animations m_animations;
    StageLayout m_layout;
};

} // namespace

std::vector<bool> fitIntoSeats(std::vector<Stay> &stays, std::size_t seats)
{
    stays.resize(std::min(stays.size(), seats));
    std::vector<bool> taken(seats);
    for (const Stay &stay : stays) {
        if (stay.seat < seats)
            taken[stay.seat] = true;
    }
    std::uint32_t vacant = 0;
    for (Stay &stay : stays) {
        while (stay.seat >= seats && taken[vacant])
            ++vacant;
        if (stay.seat >= seats)
            taken[stay.seat = vacant] = true;
    }
    return taken;
}

std::vector<std::pair<JobId, QRectF>> StageLayout::targets() const
{
    std::vector<std::pair<JobId, QRectF>> found;
    for (const StageItem &item : items) {
        if (item.job != JobId::None)
            found.emplace_back(item.job, item.rect);
    }
    for (const Token &token : tokens)
        found.emplace_back(token.job, token.rect());
    return found;
}

JobId StageLayout::jobAt(QPointF point) const
{
    JobId hit = JobId::None;
    for (const auto &[job, rect] : targets()) {
        if (rect.adjusted(-1.5, -1.5, 1.5, 1.5).contains(point))
            hit = job;
    }
    return hit;
}

void StageLayout::addToken(const Token &token)
{
    constexpr double kGraze = -2;
    if (std::ranges::none_of(tokens, [&](const Token &other) {
            return token.size.collide(token.centre, other.centre, kGraze);
        }))
        tokens.push_back(token);
}

int StageLayout::addQueue(const QueuePath &line, Role role, const Trace &trace, Position position,
                          const QueueAt &queueAt, const Animations &animations)
{
    if (line.token().height <= kDotCell.minHeight) {
        int place = 0;
        for (const Stay &stay : queueAt(position, static_cast<std::size_t>(line.capacity())))
            items.push_back({role, Look::Dot, line.token().at(line.pointAt(place++)), stay.from,
                             trace.event(stay.from).job()});
        return place;
    }
    QueueTokens lined = layOutQueue(line, trace, position, queueAt, animations);
    for (std::size_t index = 0; index < lined.tokens.size(); ++index) {
        Token &token = lined.tokens[index];
        if (isInTrouble(trace, lined.events[index], position, animations.moment()))
            token.style.tone = &Theme::failed;
        addToken(token);
    }
    return lined.shown;
}

StageLayout layOutStage(const Trace &trace, const StagePlan &plan, const Frame &frame)
{
    return StageLayouter(trace, plan, frame).run();
}

} // namespace qs

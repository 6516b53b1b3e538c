#include "queue_path.h"

#include "stage_grid.h"

#include <numbers>

namespace qs {
namespace {

constexpr double kStepTime = 0.2;
constexpr double kAppearingTime = 0.12;

/// A token of the queue, or the gap that one has left.
struct Member
{
    Position event = 0;
    double joined = kLongAgo;  ///< Its place opens from then on.
    double appears = kLongAgo; ///< Later, if its token has to get there first.
    bool rollsIn = false;
    double room = 1; ///< The share of a place that it still takes.
    bool isGap = false;
    const Animation *leaving = nullptr;
};

Member memberOf(Position event, const Trace &trace, const Animations &animations)
{
    // Those who are there from the start do not fade in, so that the first frame shows them.
    const double joined = trace.event(event).at == Time() ? kLongAgo : animations.timeOf(event);
    const Animation *animation = animations.find(event);
    const bool rollsIn = animation != nullptr && animation->to == Move::To::Queue;
    double appears = joined;
    for (const Animation &other : animations.all()) {
        if (other.job == trace.event(event).job() && other.event <= event
            && other.stayBegan != event)
            appears = std::max(appears, other.arrives);
    }
    return {event, joined, appears, rollsIn};
}

std::vector<Member> membersOf(const QueuePath &line, const Trace &trace, Position position,
                              const QueueAt &queueAt, const Animations &animations)
{
    const double now = animations.now();
    const auto most = static_cast<std::size_t>(line.capacity());
    std::vector<Member> members;
    for (const Animation &animation : animations.all()) {
        if (animation.from != Move::From::Queue
            || now >= std::max(animation.arrives, animation.leaves + animation.closingTime))
            continue;
        Member &member = members.emplace_back(memberOf(animation.stayBegan, trace, animations));
        // No faster than the token gets out of the way.
        const double gone = animation.distanceAt(now) / (line.token().width + 2);
        member.room = 1 - std::min(gone, eased(now - animation.leaves, animation.closingTime));
        member.isGap = now >= animation.leaves;
        member.leaving = &animation;
    }
    const auto leavers = std::ssize(members);
    for (const Stay &stay : queueAt(position, most))
        members.push_back(memberOf(stay.from, trace, animations));

    const Position lately = animations.positionAgo(kStepTime);
    if (lately == position)
        return members;
    const std::vector<Stay> before = queueAt(lately, most);
    const auto hasLeft = [&](const Stay &stay) { return stay.to < position; };
    if (std::ranges::count_if(before, hasLeft) > std::int64_t{kMaxFollowed})
        return members;
    auto next = leavers;
    for (const Stay &stay : before) {
        const auto found = std::ranges::find(members, stay.from, &Member::event) - members.begin();
        if (found < std::ssize(members)) {
            next = std::max(next, found + 1);
        } else if (hasLeft(stay) && !animations.isStreamed(stay.to)) {
            members.insert(members.begin() + next++,
                           {.event = stay.from,
                            .room = 1 - eased(now - animations.timeOf(stay.to), kStepTime),
                            .isGap = true});
        }
    }
    return members;
}

} // namespace

QueuePath::QueuePath(const QRectF &area, const TokenSize &token, int wanted, bool isFedFromBelow)
    : m_token(token), m_isFedFromBelow(isFedFromBelow)
{
    constexpr int kMaxPlaces = 300;
    const double gap = std::min(5.0, token.height / 4);
    const double across = area.width() - token.width - gap;
    m_columns = 1 + std::max(0, static_cast<int>(across / (token.width + gap)));
    m_pitch = {m_columns > 1 ? across / (m_columns - 1) : 0, token.height + 2.6 * gap};
    m_head = {area.right() - (token.width + gap) / 2, area.top() + (token.height + gap) / 2};

    const auto rowsIn = [&](double height) {
        const int fit = static_cast<int>((height + 1.6 * gap) / m_pitch.height());
        return std::clamp(fit, 1, std::max(1, kMaxPlaces / m_columns));
    };
    m_rows = std::max(1, (wanted + m_columns - 1) / m_columns);
    if (isFedFromBelow && m_rows % 2 == 0)
        ++m_rows;
    if (m_rows > rowsIn(area.height()))
        m_rows = rowsIn(area.height() - StageGrid::kFooterHeight);
    if (isFedFromBelow && m_rows % 2 == 0)
        --m_rows;
}

QPointF QueuePath::pointAt(double place) const
{
    const int row = static_cast<int>(place / m_columns);
    const double along = place - row * m_columns;
    const double turn = std::max(0.0, along - (m_columns - 1));
    // A turn bulges out, so that two tokens pass it without touching.
    const double out =
        (along - turn) * m_pitch.width() + std::sin(turn * std::numbers::pi) * m_token.height / 8;
    return m_head
           + QPointF(row % 2 == 0 ? -out : out - (m_columns - 1) * m_pitch.width(),
                     (row + turn) * m_pitch.height());
}

QRectF QueuePath::bounds() const
{
    const double rim = std::min(3.0, m_token.height / 8);
    const double x = m_token.width / 2 + rim;
    const double y = m_token.height / 2 + rim;
    return QRectF(m_head - QPointF((m_columns - 1) * m_pitch.width(), 0),
                  m_head + QPointF(0, (m_rows - 1) * m_pitch.height()))
        .adjusted(-x, -y, x, y);
}

QRectF QueuePath::footer() const
{
    return {bounds().bottomLeft() + QPointF(m_isFedFromBelow ? m_token.width + 6 : 0, 1),
            bounds().bottomRight() + QPointF(0, StageGrid::kFooterHeight)};
}

void QueuePath::paint(Canvas &canvas) const
{
    std::vector<QPointF> corners;
    for (int row = 0; row < m_rows; ++row) {
        corners.push_back(pointAt(row * m_columns));
        corners.push_back(pointAt((row + 1) * m_columns - 1));
    }
    const QColor colour = blend(canvas.theme.waiting.wash, canvas.theme.line, 0.55);
    const double width = std::round(m_token.height * 0.4);
    Route(corners, m_pitch.height() / 2).paint(canvas, width, colour);
}

QueueTokens layOutQueue(const QueuePath &line, const Trace &trace, Position position,
                        const QueueAt &queueAt, const Animations &animations)
{
    const double now = animations.now();
    const std::vector<Member> members = membersOf(line, trace, position, queueAt, animations);
    const auto opening = [&](const Member &member) {
        return eased(now - member.joined, kStepTime);
    };
    const double last = line.capacity() - 1;

    QueueTokens lined;
    double ahead = 0;
    double nearest = 0; // That it may stand to the head, behind the last token drawn.
    for (auto member = members.begin(); member != members.end(); ++member) {
        double place = std::exchange(ahead, ahead + member->room);
        if (member->isGap)
            continue;
        for (auto other = members.begin(); other != member; ++other)
            place -= other->joined > member->joined ? other->room * (1 - opening(*other)) : 0;
        const auto anyBehind = [&](double Member::*time) {
            return std::any_of(member + 1, members.end(), [&](const Member &other) {
                return !other.isGap && other.*time < (*member).*time;
            });
        };
        double appears = member->appears;
        if (now < member->joined + kStepTime + kAppearingTime && anyBehind(&Member::joined))
            appears = std::max(appears, member->joined + kStepTime);
        const bool rolls = member->rollsIn && !anyBehind(&Member::appears);
        if (rolls && place < last)
            place = std::lerp(last, place, eased(now - appears, kRollTime));
        place = std::max(place, nearest);
        if (place > last + 1e-6)
            break;
        lined.shown += member->leaving == nullptr ? 1 : 0;
        if (now < appears)
            continue;
        nearest = place + 1;
        lined.tokens.push_back({line.pointAt(std::min(place, last)), line.token(),
                                trace.event(member->event).job(),
                                member->leaving != nullptr ? member->leaving->style : TokenStyle(),
                                rolls ? 1 : 0.3 + 0.7 * eased(now - appears, kAppearingTime)});
        lined.events.push_back(member->event);
    }
    return lined;
}

} // namespace qs

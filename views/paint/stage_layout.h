#pragma once

#include "stage_plan.h"

namespace qs {

enum class Role : std::uint8_t {
    Waiting, ///< In the queue, the start delay or a backoff.
    Flying,  ///< In a slot, or a bystander.
    Done,
    Request, ///< At the server.
    Object,  ///< Of the pool, and not borrowed.
    Leak,
};

/// A place that is taken. It is so from the instant of its event, wherever its token is.
struct StageItem
{
    Role role = Role::Waiting;
    Look look = Look::Dot;
    QRectF rect;
    Position event = 0; ///< The one that put it here.
    JobId job = JobId::None;
    bool awaitsToken = false;
    double opacity = 1;
};

struct EmptyCell
{
    QRectF rect;
    Look look = Look::Dot;
    bool isSlot = false; ///< Or else it is the server's capacity.
};

/// Where everything on the stage is in one frame.
struct StageLayout
{
    std::vector<StageItem> items;
    std::vector<EmptyCell> emptyCells;
    std::vector<std::pair<QRectF, QString>> overflows; ///< `+120 more`
    std::vector<Particle> stream;
    std::vector<Token> tokens; ///< No two touch.
    bool bounces = false;      ///< Something is bouncing off the server.
    bool leavesQueue = false;  ///< A token has yet to get past the head of the queue.

    /// Where a click selects a job, the lowest first.
    std::vector<std::pair<JobId, QRectF>> targets() const;
    JobId jobAt(QPointF point) const;

    /// Unless one that was added before is passing over that spot.
    void addToken(const Token &token);
    /// As tokens or, if the line's places are too small for numbers, as dots that stand still.
    /// Returns how many are shown.
    int addQueue(const QueuePath &line, Role role, const Trace &trace, Position position,
                 const QueueAt &queueAt, const Animations &animations);
};

/// Items beyond the first `seats` move into free seats. Returns which are taken.
std::vector<bool> fitIntoSeats(std::vector<Stay> &stays, std::size_t seats);

StageLayout layOutStage(const Trace &trace, const StagePlan &plan, const Frame &frame);

} // namespace qs

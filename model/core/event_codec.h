#pragma once

#include "event_kinds.h"

#include <bit>

// The one place that knows how each kind of event is packed, in a trace and in a recording.

namespace qs {

struct PackedEvent
{
    std::int64_t value = 0;
    std::uint32_t subject = 0;
    std::uint16_t code = 0;
    std::uint8_t kind = 0;
    std::uint8_t state = 0;

    bool operator==(const PackedEvent &) const = default;
};

inline constexpr std::size_t kEventKindCount = std::variant_size_v<EventKinds>;

template <typename Kind>
inline constexpr auto kKindNumber = static_cast<std::uint8_t>(EventKinds(Kind()).index());

namespace codec {

// Each `layOut` says which member goes where. The same lines serve to pack and to unpack.

template <typename Layout>
inline void layOut(Layout places, JobsAdded &event)
{
    places.value(event.jobsInAll);
}

template <typename Layout>
inline void layOut(Layout places, JobMoved &event)
{
    places.subject(event.job).state(event.phase);
    if (hasConnection(event.phase) || event.phase == Phase::InParts)
        places.value(event.bodyBytes).code(event.attempt);
    else if (hasEnded(event.phase))
        places.value(event.leakedSlot).code(event.status);
    else
        places.value(event.until).code(event.byRetryAfter);
}

template <typename Layout>
inline void layOut(Layout places, AttemptEnded &event)
{
    places.subject(event.job).code(event.status).value(event.extra);
}

template <typename Layout>
inline void layOut(Layout places, BodyProgress &event)
{
    places.subject(event.job).value(event.bytesSent).code(event.part);
}

template <typename Layout>
inline void layOut(Layout places, BodyCut &event)
{
    places.subject(event.job).value(event.bytesUnsent).code(event.part);
}

template <typename Layout>
inline void layOut(Layout places, RequestMoved &event)
{
    places.subject(event.job).code(event.attempt).state(event.state);
    if (event.state == RequestState::Working)
        places.value(event.work);
    else
        places.value(event.status);
}

template <typename Layout>
inline void layOut(Layout places, LimitSet &event)
{
    places.value(event.limit).subject(event.client);
}

template <typename Layout>
inline void layOut(Layout places, GateChanged &event)
{
    places.state(event.gate).value(event.opensAt).subject(event.client);
}

template <typename Layout>
inline void layOut(Layout places, TokenSpent &event)
{
    places.value(event.returnsAt).subject(event.client);
}

template <typename Layout>
inline void layOut(Layout places, ServerTokenSpent &event)
{
    places.value(event.returnsAt).subject(event.server);
}

template <typename Layout>
inline void layOut(Layout places, ObjectMoved &event)
{
    places.subject(event.object).state(event.state).code(event.cause);
    if (event.state == ObjectState::Borrowed)
        places.value(event.borrower);
    else
        places.value(event.doneAt);
}

template <typename Layout>
inline void layOut(Layout places, PoolChanged &event)
{
    places.state(event.state).subject(event.client);
}

template <typename Layout>
inline void layOut(Layout places, PaceChanged &event)
{
    places.value(event.pace).subject(event.server);
}

template <typename Layout>
inline void layOut(Layout places, HedgeStarted &event)
{
    places.subject(event.job).code(event.attempt).value(event.bodyBytes);
}

template <typename Layout>
inline void layOut(Layout places, WaitBegan &event)
{
    places.subject(event.line).state(event.isRequest).value(event.thread);
}

template <typename Layout>
inline void layOut(Layout places, WaitEnded &event)
{
    places.subject(event.wait);
}

template <typename Layout>
inline void layOut(Layout places, WaitNamed &event)
{
    places.subject(event.wait).value(event.job);
}

template <typename Layout>
inline void layOut(Layout places, Printed &event)
{
    places.value(event.bytes).state(event.size).code(event.isError);
}

template <typename Layout>
inline void layOut(Layout places, TextGiven &event)
{
    places.value(event.bytes).state(event.size);
}

template <typename Layout>
inline void layOut(Layout places, TaskBegan &event)
{
    places.subject(event.thread);
}

template <typename Layout>
inline void layOut(Layout places, TaskMoved &event)
{
    places.subject(event.task).state(event.state).value(event.line);
}

template <typename Layout>
inline void layOut(Layout places, TaskRequested &event)
{
    places.subject(event.task).value(event.job);
}

template <typename Layout>
inline void layOut(Layout places, VariableFound &event)
{
    places.subject(event.sinceStep);
}

template <typename Layout>
inline void layOut(Layout places, VariableSet &event)
{
    places.subject(event.variable).state(event.isDropped);
}

template <typename Layout>
inline void layOut(Layout /*places*/, StepsCut & /*event*/)
{}

template <typename Layout>
inline void layOut(Layout places, TimerPending &event)
{
    places.value(event.due);
}

template <typename Layout>
inline void layOut(Layout places, Routed &event)
{
    places.subject(event.job).code(event.attempt).value(event.server);
}

template <typename Layout>
inline void layOut(Layout places, ServerEjected &event)
{
    places.subject(event.server).value(event.until);
}

template <typename Layout>
inline void layOut(Layout places, BreakerChanged &event)
{
    places.subject(event.client).state(event.state).value(event.until);
}

template <typename Layout>
inline void layOut(Layout places, BudgetChanged &event)
{
    places.subject(event.client).value(event.tokens);
}

template <typename Layout>
inline void layOut(Layout places, RetryRefused &event)
{
    places.subject(event.job);
}

template <typename Layout>
inline void layOut(Layout places, RequestSent &event)
{
    places.subject(event.job);
}

template <typename Layout>
inline void layOut(Layout places, WatchBegan &event)
{
    places.state(event.hasUpstream);
}

template <typename Layout>
inline void layOut(Layout places, FaultInjected &event)
{
    places.subject(event.job).code(event.status);
}

template <typename Layout>
inline void layOut(Layout places, RetryAfterGiven &event)
{
    places.subject(event.job).value(event.wait);
}

template <typename Layout>
inline void layOut(Layout places, JobRepeated &event)
{
    places.subject(event.job).value(event.original).state(event.onlyReads);
}

template <typename Layout>
inline void layOut(Layout places, MethodSeen &event)
{
    places.subject(event.job).value(event.letters);
}

template <typename Layout>
inline void layOut(Layout places, PartsPlanned &event)
{
    places.subject(event.job).value(event.partBytes);
}

template <typename Layout>
inline void layOut(Layout places, PartMoved &event)
{
    places.subject(event.job).code(event.part).state(event.phase);
    if (event.startsAttempt())
        places.value(event.bytes);
    else
        places.value(event.until);
}

/// Copies members into the places of a packed event or, if that is const, out of them.
template <typename Packed>
struct Places
{
    Packed &packed;

    Places &value(auto &member) { return copy(packed.value, member); }
    Places &subject(auto &member) { return copy(packed.subject, member); }
    Places &code(auto &member) { return copy(packed.code, member); }
    Places &state(auto &member) { return copy(packed.state, member); }

    template <typename Number, typename Member>
    Places &copy(Number &place, Member &member)
    {
        if constexpr (std::is_same_v<Member, double> && std::is_const_v<Packed>)
            member = std::bit_cast<double>(place);
        else if constexpr (std::is_same_v<Member, double>)
            place = std::bit_cast<Number>(member);
        else if constexpr (std::is_const_v<Packed>)
            member = static_cast<Member>(place);
        else if constexpr (std::is_same_v<Member, Time>)
            place = member.count();
        else
            place = static_cast<Number>(member);
        return *this;
    }
};

} // namespace codec

template <typename Kind>
inline PackedEvent pack(Kind event)
{
    PackedEvent packed{.kind = kKindNumber<Kind>};
    codec::layOut(codec::Places<PackedEvent>{packed}, event);
    return packed;
}

template <typename Kind>
inline Kind unpack(const PackedEvent &packed)
{
    Kind event;
    codec::layOut(codec::Places<const PackedEvent>{packed}, event);
    return event;
}

/// Calls `visitor` with the event as its own kind. An unknown kind calls nothing.
template <std::size_t Index = 0, typename Visitor>
inline void unpackAs(const PackedEvent &packed, Visitor &&visitor)
{
    if constexpr (Index < kEventKindCount) {
        if (packed.kind == Index)
            visitor(unpack<std::variant_alternative_t<Index, EventKinds>>(packed));
        else
            unpackAs<Index + 1>(packed, visitor);
    }
}

/// Whether `pack` can give this: it is of a known kind, and nothing in it would be lost.
inline bool isWellFormed(const PackedEvent &packed)
{
    bool same = false;
    unpackAs(packed, [&](const auto &event) { same = pack(event) == packed; });
    return same && packed.value >= 0;
}

} // namespace qs

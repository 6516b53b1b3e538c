#pragma once

#include "event_codec.h"
#include "overloaded.h"

#include <array>
#include <cassert>
#include <optional>
#include <vector>

namespace qs {

/// One of the `EventKinds`, and when it happened. It is kept packed in 24 bytes, because a trace
/// holds about six for each job.
class Event
{
public:
    Event() = default;
    Event(Time moment, const PackedEvent &packed) : at(moment), m_packed(packed) {}
    template <typename Kind>
    Event(Time moment, const Kind &what) : at(moment), m_packed(pack(what))
    {}

    template <typename... Kinds>
    bool is() const
    {
        return ((m_packed.kind == kKindNumber<Kinds>) || ...);
    }

    /// Unset if it is of another kind.
    template <typename Kind>
    std::optional<Kind> as() const
    {
        return is<Kind>() ? std::optional(unpack<Kind>(m_packed)) : std::nullopt;
    }

    template <typename Kind>
    Kind get() const
    {
        assert(is<Kind>());
        return unpack<Kind>(m_packed);
    }

    /// Calls the one of `cases` that takes this kind, if there is one.
    template <typename... Cases>
    void visit(Cases... cases) const
    {
        unpackAs(m_packed, Overloaded{cases..., [](const auto &) {}});
    }

    bool isAboutJob() const
    {
        return is<JobMoved, AttemptEnded, BodyProgress, BodyCut, RequestMoved, HedgeStarted, Routed,
                  RetryRefused, RequestSent, FaultInjected, RetryAfterGiven, JobRepeated,
                  MethodSeen, PartsPlanned, PartMoved>();
    }
    bool isAboutSteps() const
    {
        return is<TextGiven, TaskBegan, TaskMoved, TaskRequested, VariableFound, VariableSet,
                  StepsCut, TimerPending>();
    }
    JobId job() const { return isAboutJob() ? static_cast<JobId>(m_packed.subject) : JobId::None; }
    const PackedEvent &packed() const { return m_packed; }

    bool operator==(const Event &) const = default;

    Time at{};

private:
    PackedEvent m_packed;
};

static_assert(sizeof(Event) == 24);

class EventSink
{
public:
    EventSink() = default;
    EventSink(const EventSink &) = default;
    EventSink &operator=(const EventSink &) = default;
    virtual ~EventSink() = default;

    virtual void record(const Event &event) = 0;
    /// Whether it has a use for the kind with this `kKindNumber`. An `EventFan` asks once, and
    /// spares it the others.
    virtual bool wants(std::size_t /*kind*/) const { return true; }
};

/// Passes each event on to the sinks that want its kind, and counts all of them.
class EventFan final : public EventSink
{
public:
    explicit EventFan(std::vector<EventSink *> sinks);
    EventFan(const EventFan &) = delete;
    EventFan &operator=(const EventFan &) = delete;
    ~EventFan() override = default;

    void record(const Event &event) override;

    /// The same, but it packs the event only if a sink wants it.
    template <typename Kind>
    void record(Time at, const Kind &what)
    {
        ++m_count;
        if (EventSink *receiver = m_receivers[kKindNumber<Kind>])
            receiver->record({at, what});
    }

    std::int64_t count() const { return m_count; }

private:
    struct Broadcast final : EventSink
    {
        void record(const Event &event) override;

        std::vector<EventSink *> sinks;
    };

    std::int64_t m_count = 0;
    /// For each kind: null, the one sink that wants it, or its broadcast to several.
    std::array<EventSink *, kEventKindCount> m_receivers{};
    std::array<Broadcast, kEventKindCount> m_broadcasts;
    std::vector<EventSink *> m_sinks;
};

} // namespace qs

#pragma once

#include "event_codec.h"
#include "overloaded.h"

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
                  RetryRefused, RequestSent>();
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
};

/// Passes each event on to several sinks, and counts them.
class EventFan final : public EventSink
{
public:
    explicit EventFan(std::vector<EventSink *> sinks) : m_sinks(std::move(sinks)) {}

    void record(const Event &event) override
    {
        ++m_count;
        for (EventSink *sink : m_sinks)
            sink->record(event);
    }

    std::int64_t count() const { return m_count; }

private:
    std::vector<EventSink *> m_sinks;
    std::int64_t m_count = 0;
};

} // namespace qs

#include "event.h"

namespace qs {

EventFan::EventFan(std::vector<EventSink *> sinks) : m_sinks(std::move(sinks))
{
    for (std::size_t kind = 0; kind < kEventKindCount; ++kind) {
        std::vector<EventSink *> &wanting = m_broadcasts[kind].sinks;
        for (EventSink *sink : m_sinks) {
            if (sink->wants(kind))
                wanting.push_back(sink);
        }
        if (!wanting.empty())
            m_receivers[kind] = wanting.size() == 1 ? wanting.front() : &m_broadcasts[kind];
    }
}

void EventFan::record(const Event &event)
{
    ++m_count;
    if (EventSink *receiver = m_receivers[event.packed().kind])
        receiver->record(event);
}

void EventFan::Broadcast::record(const Event &event)
{
    for (EventSink *sink : sinks)
        sink->record(event);
}

} // namespace qs

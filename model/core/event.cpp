#include "event.h"

#include <algorithm>
#include <cctype>

namespace qs {

MethodSeen MethodSeen::of(JobId job, std::string_view method)
{
    MethodSeen seen{job};
    for (std::size_t left = std::min(method.size(), kMaxLetters); left > 0; --left) {
        const int letter = std::toupper(static_cast<unsigned char>(method[left - 1]));
        seen.letters =
            seen.letters << kBitsPerLetter | (std::clamp(letter, int{'!'}, int{'_'}) - ' ');
    }
    return seen;
}

std::string MethodSeen::name() const
{
    std::string method;
    for (std::int64_t rest = letters; rest > 0; rest >>= kBitsPerLetter)
        method += static_cast<char>(' ' + rest % (1 << kBitsPerLetter));
    return method;
}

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

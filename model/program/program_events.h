#pragma once

#include "event.h"
#include "protocol.h"

#include <memory>

namespace qs {

/// Records what a program prints, and where its tasks wait, as the events of a run.
class ProgramEvents
{
public:
    /// All copies of a program in a run number their waits from the one count `waitsBegun`.
    ProgramEvents(EventSink &events, std::shared_ptr<std::uint32_t> waitsBegun)
        : m_events(events), m_waitsBegun(std::move(waitsBegun))
    {}

    void print(Time now, const protocol::Print &print);
    /// `job` is the one that it waits for, if that is known already.
    void beginWait(Time now, const protocol::WaitBegin &begin, JobId job);
    // These take the program's own number of the wait, and ignore one that it has not begun.
    void endWait(Time now, std::uint32_t wait);
    void nameWait(Time now, std::uint32_t wait, JobId job);

private:
    struct Wait
    {
        std::uint32_t number; ///< Among the waits of all copies.
        bool isOpen = true;
    };

    EventSink &m_events;
    std::shared_ptr<std::uint32_t> m_waitsBegun;
    std::vector<Wait> m_waits;
};

} // namespace qs

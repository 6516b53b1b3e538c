#pragma once

#include "event.h"
#include "protocol.h"

#include <functional>

namespace qs {

/// Records what a program tells of its tasks and its variables, as the events of a run.
class StepEvents
{
public:
    explicit StepEvents(EventSink &events) : m_events(events) {}

    /// It ignores a message of another kind, and one about a task or a variable that it has not
    /// been told of.
    void record(Time now, const protocol::FromRuntime &message,
                const std::function<JobId(std::int64_t)> &jobOfRequest);

private:
    void give(Time now, std::string_view text);

    EventSink &m_events;
    std::uint32_t m_tasks = 0;
    std::uint32_t m_variables = 0;
};

} // namespace qs

#pragma once

#include "event.h"
#include "stays.h"
#include "step_log.h"

#include <string>

namespace qs {

/// What a trace knows of the program that was its client: where tasks waited, and what it printed.
class ProgramLog
{
public:
    struct Wait
    {
        int line = 0;
        bool isRequest = false;
        std::uint32_t thread = 0;
        JobId job = JobId::None; ///< The one that the task goes on to request, if that is known.
    };

    struct Line
    {
        Position position = 0; ///< Of the event that began it.
        Time at{};
        bool isError = false;
        std::size_t offset = 0;
    };

    void record(Position position, const Event &event);

    /// Oldest first. Of a job's waits it has only one: the request, or else the latest.
    std::vector<Wait> waitsAt(Position position) const;
    /// 0 if the job is not known to wait at any.
    int lineOf(JobId job, Position position) const;

    const std::vector<Line> &lines() const { return m_lines; }
    std::size_t linesBefore(Position position) const;
    std::string_view textOf(std::size_t line) const;

    const StepLog &steps() const { return m_steps; }

private:
    void print(Position position, Time at, const Printed &piece);

    std::vector<Wait> m_waits;
    Stays m_stays; ///< One for each wait.
    std::vector<Line> m_lines;
    std::string m_output;
    bool m_isLineOpen = false;
    StepLog m_steps;
};

} // namespace qs

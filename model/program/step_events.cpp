#include "step_events.h"

#include "overloaded.h"
#include "step_log.h"

namespace qs {

void StepEvents::record(Time now, const protocol::FromRuntime &message,
                        const std::function<JobId(std::int64_t)> &jobOfRequest)
{
    std::visit(
        Overloaded{[&](const protocol::TaskBegin &begin) {
                       give(now, begin.name);
                       m_events.record({now, TaskBegan{begin.thread}});
                       ++m_tasks;
                   },
                   [&](const protocol::TaskMove &move) {
                       if (move.task >= m_tasks)
                           return;
                       give(now, move.own);
                       m_events.record(
                           {now, TaskMoved{move.task, move.state,
                                           std::min<std::uint32_t>(move.line, kMaxProgramBytes)}});
                   },
                   [&](const protocol::TaskRequest &request) {
                       if (request.task < m_tasks)
                           m_events.record(
                               {now, TaskRequested{request.task, jobOfRequest(request.request)}});
                   },
                   [&](const protocol::VariableFound &found) {
                       give(now, found.name);
                       m_events.record({now, VariableFound{found.sinceStep}});
                       give(now, found.value);
                       m_events.record({now, VariableSet{m_variables++}});
                   },
                   [&](const protocol::VariableSet &set) {
                       if (set.variable >= m_variables)
                           return;
                       give(now, set.value.value_or(std::string()));
                       m_events.record({now, VariableSet{set.variable, !set.value}});
                   },
                   [&](const protocol::StepsCut &) {
                       m_events.record({now, StepsCut()});
                   },
                   [](const auto &) {}},
        message);
}

void StepEvents::give(Time now, std::string_view text)
{
    text = text.substr(0, StepLog::kMaxTextBytes);
    for (std::size_t from = 0; from < text.size(); from += Printed::kMaxBytes) {
        const Printed piece = Printed::of(text.substr(from));
        m_events.record({now, TextGiven{piece.bytes, piece.size}});
    }
}

} // namespace qs

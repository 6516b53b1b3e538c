#include "trace_export.h"

#include "files.h"
#include "json.h"

namespace qs {
namespace {

/// The format's "processes", under which a viewer groups its tracks.
enum class TrackGroup : std::uint8_t { Counts = 1, Waits, Attempts, Server };

constexpr std::array kExportedGauges{std::pair{Gauge::Limit, "limit"},
                                     std::pair{Gauge::InFlight, "in flight"},
                                     std::pair{Gauge::Queued, "queued"},
                                     std::pair{Gauge::BackingOff, "backing off"},
                                     std::pair{Gauge::Working, "server working"},
                                     std::pair{Gauge::InLine, "server line"},
                                     std::pair{Gauge::Ok, "ok"},
                                     std::pair{Gauge::Failed, "failed"},
                                     std::pair{Gauge::Rejected, "rejected"}};

/// Null for a phase that is no wait in the client.
const char *clientWaitName(Phase phase)
{
    switch (phase) {
    case Phase::Delayed:
        return "start delay";
    case Phase::Queued:
        return "queued";
    case Phase::AwaitingConnection:
        return "awaiting a connection";
    case Phase::BackingOff:
        return "backing off";
    case Phase::BackingOffInSlot:
        return "backing off in a slot";
    case Phase::AwaitingRate:
        return "awaiting the rate";
    default:
        return nullptr;
    }
}

/// Writes each span as it ends, so it holds only those that are open.
class TraceEventWriter
{
public:
    TraceEventWriter(QIODevice &device, const Trace &trace)
        : m_device(device), m_trace(trace), m_jobs(trace.roster().size())
    {
        m_counts.fill(-1);
    }

    void write(Time end)
    {
        put(m_device, R"({"displayTimeUnit":"ms","traceEvents":[)");
        nameTrack("process_name", TrackGroup::Counts, 0, "Counts");
        nameTrack("process_name", TrackGroup::Waits, 0, "Waits in the client");
        nameTrack("process_name", TrackGroup::Attempts, 0, "Attempts");
        nameTrack("process_name", TrackGroup::Server, 0, "Server");
        for (Position position = 0; position < m_trace.size(); ++position) {
            m_now = m_trace.event(position).at;
            follow(position);
            if (position + 1 == m_trace.size() || m_trace.event(position + 1).at > m_now)
                writeCounts(position + 1);
        }

        m_now = std::max(m_now, end);
        for (Job &job : m_jobs) {
            endWait(job);
            endAttempt(job, "unfinished");
        }
        for (const auto &[key, visit] : m_visits)
            endVisit(visit);
        put(m_device, "\n]}\n");
    }

private:
    struct Span
    {
        Position began = kNoPosition;
        std::uint32_t lane = 0;
    };

    struct Job
    {
        Position wait = kNoPosition;
        Span attempt;
        std::uint32_t attempts = 0;
    };

    /// Spans on one track may not overlap, so each takes the first lane that is free.
    struct Lanes
    {
        TrackGroup group;
        const char *name;
        Seats seats = {};
        std::uint32_t named = 0;
    };

    void follow(Position position)
    {
        const Event &event = m_trace.event(position);
        if (event.kind == EventKind::JobMoved) {
            Job &job = m_jobs[indexOf(event.job())];
            endWait(job);
            if (clientWaitName(event.phase()) != nullptr)
                job.wait = position;
            if (event.startsAttempt()) {
                job.attempt = {position, takeLane(m_attemptLanes)};
                ++job.attempts;
            }
        } else if (event.kind == EventKind::AttemptEnded) {
            endAttempt(m_jobs[indexOf(event.job())], name(event.status()));
        } else if (event.kind == EventKind::RequestMoved
                   && event.requestState() != RequestState::Abandoned) {
            const std::uint64_t key = AttemptId{event.job(), event.code}.key();
            if (const auto visit = m_visits.extract(key))
                endVisit(visit.mapped());
            if (event.requestState() == RequestState::Working)
                m_visits[key] = {position, takeLane(m_workLanes)};
            else if (event.requestState() <= RequestState::Hanging)
                m_visits[key] = {position};
        }
    }

    void endWait(Job &job)
    {
        if (const Position began = std::exchange(job.wait, kNoPosition); began != kNoPosition)
            writeWait(TrackGroup::Waits, clientWaitName(m_trace.event(began).phase()), began);
    }

    void endAttempt(Job &job, const std::string &status)
    {
        if (job.attempt.began != kNoPosition) {
            writeSlice(m_attemptLanes, std::exchange(job.attempt, {}), job.attempts,
                       R"(,"status":")" + status + '"');
        }
    }

    void endVisit(Span visit)
    {
        const Event &event = m_trace.event(visit.began);
        if (event.requestState() == RequestState::Working)
            writeSlice(m_workLanes, visit, event.code, {});
        else
            writeWait(TrackGroup::Server,
                      event.requestState() == RequestState::InLine ? "in line" : "hanging",
                      visit.began);
    }

    std::uint32_t takeLane(Lanes &lanes)
    {
        const std::uint32_t lane = lanes.seats.take();
        if (lane == lanes.named) {
            nameTrack("thread_name", lanes.group, threadOf(lanes, lane),
                      lanes.name + std::to_string(++lanes.named));
        }
        return lane;
    }

    // Viewers take a thread's id to be unique among all processes.
    static std::uint32_t threadOf(const Lanes &lanes, std::uint32_t lane)
    {
        return 10 + 2 * lane + (lanes.group == TrackGroup::Server ? 1 : 0);
    }

    void writeSlice(Lanes &lanes, Span span, std::uint32_t attempt, const std::string &moreArgs)
    {
        const Event &event = m_trace.event(span.began);
        writeEvent('X', lanes.group, threadOf(lanes, span.lane), event.at,
                   R"("cat":")"
                       + std::string(lanes.group == TrackGroup::Server ? "work" : "attempt")
                       + R"(","name":)" + quotedLabel(event.job()) + R"(,"dur":)"
                       + std::to_string((m_now - event.at).count()) + R"(,"args":{"job":)"
                       + std::to_string(event.subject) + R"(,"attempt":)" + std::to_string(attempt)
                       + moreArgs + '}');
        lanes.seats.free(span.lane);
    }

    // As an asynchronous pair, since a viewer stacks those of one name on one track.
    void writeWait(TrackGroup group, const std::string &what, Position began)
    {
        const Event &event = m_trace.event(began);
        if (event.at == m_now)
            return;
        const std::string identity = R"("cat":"wait","name":")" + what + R"(","id2":{"local":")"
                                     + std::to_string(began) + "\"}";
        writeEvent('b', group, 0, event.at,
                   identity + R"(,"args":{"job":)" + std::to_string(event.subject) + R"(,"name":)"
                       + quotedLabel(event.job()) + '}');
        writeEvent('e', group, 0, m_now, identity);
    }

    void writeCounts(Position position)
    {
        for (std::size_t index = 0; index < kExportedGauges.size(); ++index) {
            const auto &[gauge, title] = kExportedGauges[index];
            const int count = m_trace.count(gauge, position);
            const int before = std::exchange(m_counts[index], count);
            // A counter cannot be infinite: without a limit it is absent, or drops to 0.
            if (count == before || (count == kUnlimited && before < 0))
                continue;
            writeEvent('C', TrackGroup::Counts, 0, m_now,
                       R"("name":")" + std::string(title) + R"(","args":{"count":)"
                           + std::to_string(count == kUnlimited ? 0 : count) + '}');
        }
    }

    void nameTrack(const std::string &kind, TrackGroup group, std::uint32_t thread,
                   const std::string &title)
    {
        writeEvent('M', group, thread, Time(),
                   R"("name":")" + kind + R"(","args":{"name":")" + title + "\"}");
    }

    /// Thread 0 stands for the group itself.
    void writeEvent(char type, TrackGroup group, std::uint32_t thread, Time at,
                    const std::string &members)
    {
        const auto process = static_cast<std::uint32_t>(group);
        put(m_device, std::string(std::exchange(m_separator, ",\n")) + R"({"ph":")" + type
                          + R"(","pid":)" + std::to_string(process) + R"(,"tid":)"
                          + std::to_string(thread == 0 ? process : thread) + R"(,"ts":)"
                          + std::to_string(at.count()) + ',' + members + '}');
    }

    std::string quotedLabel(JobId job) const { return dumpJson(m_trace.roster().label(job)); }

    QIODevice &m_device;
    const Trace &m_trace;
    Time m_now{};
    const char *m_separator = "\n";
    std::vector<Job> m_jobs;
    std::map<std::uint64_t, Span> m_visits;
    Lanes m_attemptLanes{TrackGroup::Attempts, "in flight "};
    Lanes m_workLanes{TrackGroup::Server, "work "};
    std::array<int, kExportedGauges.size()> m_counts{};
};

} // namespace

void writeTraceEvents(QIODevice &device, const Trace &trace, Time end)
{
    TraceEventWriter(device, trace).write(end);
}

} // namespace qs

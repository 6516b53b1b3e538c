#include "trace_export.h"

#include "files.h"
#include "json.h"
#include "timed_events.h"

namespace qs {
namespace {

/// The format's "processes", under which a viewer groups its tracks.
enum class TrackGroup : std::uint8_t { Counts = 1, Waits, Attempts, Server };

constexpr std::array kExportedGauges{std::pair{Gauge::Limit, "limit"},
                                     std::pair{Gauge::InFlight, "in flight"},
                                     std::pair{Gauge::Queued, "queued"},
                                     std::pair{Gauge::BackingOff, "backing off"},
                                     std::pair{Gauge::Working, "server working"},
                                     std::pair{Gauge::ServerQueued, "server line"},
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
        writeTimedEvents();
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
        for (auto &[id, extra] : m_extras)
            endAttempt(extra, "unfinished");
        for (const auto &[key, visit] : m_visits)
            endVisit(visit);
        put(m_device, "\n]}\n");
    }

private:
    struct Span
    {
        Position began = kNoPosition;
        std::uint32_t track = 0;
    };

    struct Job
    {
        Position wait = kNoPosition;
        Span attempt;
        std::uint32_t number = 0; ///< Of `attempt`.
        std::uint32_t attempts = 0;
    };

    /// Spans on one track may not overlap, so each takes the first that is free.
    struct Tracks
    {
        TrackGroup group;
        const char *name;
        Seats seats = {};
        std::uint32_t named = 0;
    };

    void follow(Position position)
    {
        const Event &event = m_trace.event(position);
        if (const auto move = event.as<JobMoved>()) {
            Job &job = m_jobs[indexOf(move->job)];
            endWait(job);
            if (clientWaitName(move->phase) != nullptr)
                job.wait = position;
            if (move->startsAttempt()) {
                job.attempt = {position, takeTrack(m_attemptTracks)};
                job.number = ++job.attempts;
            }
        } else if (event.is<HedgeStarted>()
                   || event.as<PartMoved>().value_or(PartMoved()).startsAttempt()) {
            const std::uint32_t number = ++m_jobs[indexOf(event.job())].attempts;
            m_extras[{event.job(), number}] = {.attempt = {position, takeTrack(m_attemptTracks)},
                                               .number = number};
        } else if (const auto end = event.as<AttemptEnded>()) {
            endAttempt(end->extra != 0 ? m_extras[{end->job, end->extra}]
                                       : m_jobs[indexOf(end->job)],
                       name(end->status));
        } else if (const auto request = event.as<RequestMoved>();
                   request && request->state != RequestState::Abandoned
                   && request->state != RequestState::PassedOn) {
            if (const auto visit = m_visits.extract(request->key()))
                endVisit(visit.mapped());
            if (request->state == RequestState::Working)
                m_visits[request->key()] = {position, takeTrack(m_workTracks)};
            else if (request->state <= RequestState::Hanging)
                m_visits[request->key()] = {position};
        }
    }

    void endWait(Job &job)
    {
        if (const Position began = std::exchange(job.wait, kNoPosition); began != kNoPosition)
            writeWait(TrackGroup::Waits, clientWaitName(m_trace.event(began).get<JobMoved>().phase),
                      began);
    }

    void endAttempt(Job &job, const std::string &status)
    {
        if (job.attempt.began != kNoPosition) {
            const auto part = m_trace.event(job.attempt.began).as<PartMoved>();
            writeSlice(m_attemptTracks, std::exchange(job.attempt, {}), job.number,
                       (part ? R"(,"part":)" + std::to_string(part->part) : std::string())
                           + R"(,"status":")" + status + '"');
        }
    }

    void endVisit(Span visit)
    {
        const auto request = m_trace.event(visit.began).get<RequestMoved>();
        if (request.state == RequestState::Working)
            writeSlice(m_workTracks, visit, request.attempt, {});
        else
            writeWait(TrackGroup::Server,
                      request.state == RequestState::Queued ? "in line" : "hanging", visit.began);
    }

    std::uint32_t takeTrack(Tracks &tracks)
    {
        const std::uint32_t track = tracks.seats.take();
        if (track == tracks.named) {
            nameTrack("thread_name", tracks.group, threadOf(tracks, track),
                      tracks.name + std::to_string(++tracks.named));
        }
        return track;
    }

    // Viewers take a thread's id to be unique among all processes.
    static std::uint32_t threadOf(const Tracks &tracks, std::uint32_t track)
    {
        return 10 + 2 * track + (tracks.group == TrackGroup::Server ? 1 : 0);
    }

    void writeSlice(Tracks &tracks, Span span, std::uint32_t attempt, const std::string &moreArgs)
    {
        const Event &event = m_trace.event(span.began);
        writeEvent('X', tracks.group, threadOf(tracks, span.track), event.at,
                   R"("cat":")"
                       + std::string(tracks.group == TrackGroup::Server ? "work" : "attempt")
                       + R"(","name":)" + quotedLabel(event.job()) + R"(,"dur":)"
                       + std::to_string((m_now - event.at).count()) + R"(,"args":{"job":)"
                       + std::to_string(number(event.job())) + R"(,"attempt":)"
                       + std::to_string(attempt) + moreArgs + '}');
        tracks.seats.free(span.track);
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
                   identity + R"(,"args":{"job":)" + std::to_string(number(event.job()))
                       + R"(,"name":)" + quotedLabel(event.job()) + '}');
        writeEvent('e', group, 0, m_now, identity);
    }

    // As instants, which a viewer draws across all tracks.
    void writeTimedEvents()
    {
        const auto mark = [this](Time at, const QString &text) {
            writeEvent('i', TrackGroup::Counts, 0, at,
                       R"("cat":"command","s":"g","name":)" + dumpJson(text.toStdString()));
        };
        for (const TimedEvent &event : timedEventsOf(m_trace.scenario())) {
            mark(event.from, event.label);
            if (event.to)
                mark(*event.to, Tr::tr("end of: %1").arg(event.label));
        }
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
    std::map<AttemptId, Job> m_extras; ///< Hedged requests and parts.
    std::map<std::uint64_t, Span> m_visits;
    Tracks m_attemptTracks{TrackGroup::Attempts, "in flight "};
    Tracks m_workTracks{TrackGroup::Server, "work "};
    std::array<int, kExportedGauges.size()> m_counts{};
};

} // namespace

void writeTraceEvents(QIODevice &device, const Trace &trace, Time end)
{
    TraceEventWriter(device, trace).write(end);
}

} // namespace qs

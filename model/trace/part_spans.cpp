#include "part_spans.h"

namespace qs {
namespace {

class PartLanes
{
public:
    /// What is still open lasts until `moment`.
    PartLanes(PartStates parts, int atOnce, std::vector<Span> &spans, Time moment)
        : m_parts(std::move(parts)), m_spans(spans), m_moment(moment), m_lanes(atOnce)
    {
        for (const PartState &part : m_parts.active())
            begin(part);
    }

    void record(const Event &event)
    {
        const auto move = event.as<PartMoved>();
        const bool goesOn = move && move->phase == Phase::AwaitingReply;
        if (const PartState *part = move ? m_parts.find(move->part) : nullptr) {
            close(m_lanes[part->lane].within, event.at);
            if (!goesOn)
                end(*part, event.at);
        }
        m_parts.record(event);
        if (const PartState *part = move && !goesOn ? m_parts.find(move->part) : nullptr)
            begin(*part);
        else if (const auto request = event.as<RequestMoved>())
            followRequest(*request, event.at);
    }

private:
    /// The index of a span, while that is open.
    using Open = std::optional<std::size_t>;

    struct Lane
    {
        Open whole;  ///< A wait or an attempt.
        Open within; ///< A piece of that attempt.
    };

    void begin(const PartState &part)
    {
        const bool isAttempt = hasConnection(part.phase);
        m_lanes[part.lane].whole = isAttempt ? open(part, part.attemptStart, Doing::Attempt)
                                             : open(part, part.since, doingIn(part.phase));
        if (part.phase == Phase::Sending)
            m_lanes[part.lane].within = open(part, part.since, Doing::Sends);
    }

    void end(const PartState &part, Time at)
    {
        Open &whole = m_lanes[part.lane].whole;
        if (whole && hasConnection(part.phase))
            m_spans[*whole].status = part.status;
        close(whole, at);
    }

    void followRequest(const RequestMoved &request, Time at)
    {
        if (const PartState *part = m_parts.sentBy(request.attempt)) {
            close(m_lanes[part->lane].within, at);
            if (request.state == RequestState::Queued)
                m_lanes[part->lane].within = open(*part, at, Doing::WaitsInServerQueue);
        }
    }

    std::size_t open(const PartState &part, Time at, Doing doing)
    {
        const int lanes = std::min(static_cast<int>(m_lanes.size()), m_parts.layout().count());
        m_spans.push_back(
            {.from = at, .to = m_moment, .doing = doing, .lane = part.lane, .lanes = lanes});
        return m_spans.size() - 1;
    }

    void close(Open &span, Time at)
    {
        if (span)
            m_spans[*span].to = at;
        span.reset();
    }

    PartStates m_parts;
    std::vector<Span> &m_spans;
    Time m_moment;
    std::vector<Lane> m_lanes;
};

void addPartsAsOne(std::vector<Span> &spans, const Trace &trace, const PartLog &log, Time moment,
                   const SpanView &view)
{
    const Time last = trace.event(log.positions().back()).at;
    const Time end = log.latest().active().empty() ? std::min(last, moment) : moment;
    spans.push_back({trace.event(log.positions().front()).at, end, Doing::Attempt, Status::Ok});
    const std::vector<PartLog::Failure> &failures = log.failures();
    const auto firstFrom = [&](Time from) {
        return std::ranges::lower_bound(failures, from, {}, &PartLog::Failure::at);
    };
    for (auto failure = firstFrom(view.from);
         failure != failures.end() && failure->at <= std::min(moment, view.to);
         failure = firstFrom(failure->at + view.grain + Time(1)))
        spans.push_back({failure->at, failure->at, Doing::Attempt, failure->status});
}

} // namespace

void addPartSpans(std::vector<Span> &spans, const Trace &trace, Position planned, Time moment,
                  Position position, const SpanView &view)
{
    constexpr std::ptrdiff_t kMaxAttempts = 1000;
    const PartLog &log = trace.partLog(planned);
    if (log.startsWithin(view.from, view.to) > kMaxAttempts) {
        addPartsAsOne(spans, trace, log, moment, view);
        return;
    }
    const Position first = std::min(position, trace.positionAt(view.from - Time(1)));
    PartLanes lanes(trace.partsAt(planned, first), trace.scenario().client.parts.atOnce, spans,
                    moment);
    const std::vector<Position> &positions = log.positions();
    for (auto at = std::ranges::lower_bound(positions, first);
         at != positions.end() && *at < position && trace.event(*at).at <= view.to; ++at)
        lanes.record(trace.event(*at));
}

} // namespace qs

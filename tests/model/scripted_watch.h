#pragma once

#include "client_review.h"
#include "event_check.h"
#include "summary.h"
#include "watch_log.h"
#include "watched_jobs.h"

#include <map>

namespace qs::test {

/// A client's requests in virtual time, and what a watch makes of them.
class ScriptedWatch final : private EventSink
{
public:
    struct Call
    {
        double fromMs = 0;
        double toMs = 0;
        QByteArray line; ///< `POST /a`, and perhaps a body after another space.
        int status = 200;
        std::optional<double> retryAfterMs = {};
        HttpHeaders headers = {};
        std::optional<double> bodyEndsMs = {}; ///< Its last byte. Unset: with the head.
    };

    explicit ScriptedWatch(const std::vector<Call> &calls)
    {
        std::multimap<double, std::function<void()>> steps;
        std::deque<Open> requests;
        for (const Call &call : calls) {
            Open *open = &requests.emplace_back(call);
            steps.emplace(call.fromMs, [this, open] { begin(*open); });
            if (call.bodyEndsMs.value_or(0) < call.toMs)
                steps.emplace(call.bodyEndsMs.value_or(call.fromMs),
                              [this, open] { endBody(*open); });
            steps.emplace(call.toMs, [this, open] { end(*open); });
        }
        for (const auto &[ms, step] : steps) {
            m_now = fromMs(ms);
            m_jobs.release(m_now);
            step();
        }
        m_jobs.release(kNever);
        takeSummary();
    }

    /// The kinds, with spaces between them.
    QByteArray findings() const
    {
        QByteArrayList kinds;
        for (const ClientFinding &finding : review.findings())
            kinds << finding.kindName();
        return kinds.join(' ');
    }

    ClientReview review;
    Summary summary;
    bool isValid = true; ///< A recording could hold the events, as they came and as they are kept.

private:
    struct Open
    {
        explicit Open(const Call &scripted)
            : call(scripted), body(call.line.split(' ').mid(2).join(' ')),
              digest({.method = call.line.split(' ')[0],
                      .target = call.line.split(' ')[1],
                      .headers = call.headers,
                      .length = body.size()})
        {}

        Call call;
        QByteArray body;
        RequestDigest digest;
        JobId request = JobId::None;
    };

    struct Checked final : EventSink
    {
        Checked(const Scenario &scenario, bool &valid) : check(scenario), isValid(valid) {}
        void record(const Event &event) override { isValid = check.admits(event) && isValid; }

        EventCheck check;
        bool &isValid;
    };

    void begin(Open &open)
    {
        open.request = jobAt(m_requests++);
        m_jobs.begin(open.request, {.at = m_now}, open.digest.identity());
        open.digest.add(open.body.left(open.body.size() - 1));
        m_jobs.noteBody(m_now, open.request, open.digest.identity());
    }

    void endBody(Open &open)
    {
        open.digest.add(open.body.right(1));
        open.digest.finish();
        m_jobs.noteBody(m_now, open.request, open.digest.identity());
    }

    void end(const Open &open)
    {
        const std::optional<double> wait = open.call.retryAfterMs;
        m_jobs.end(m_now, open.request,
                   {static_cast<Status>(open.call.status),
                    wait ? std::optional(fromMs(*wait)) : std::nullopt});
    }

    void record(const Event &event) override
    {
        review.record(event);
        m_log.record(event);
        m_events.push_back(event);
    }

    void takeSummary()
    {
        const Scenario scenario{.jobs = m_log.takeJobs()};
        Checked asTheyCame(scenario, isValid);
        for (const Event &event : m_events)
            asTheyCame.record(event);
        const Roster roster(scenario);
        Tally tally(roster);
        Checked asKept(scenario, isValid);
        EventFan both({&tally, &asKept});
        m_log.passOn(both);
        summary = tally.summary({m_now, EndReason::Complete, {m_jobs.peakInFlight()}});
    }

    WatchLog m_log;
    std::vector<Event> m_events;
    WatchedJobs m_jobs{*this, [this](const JobGroup &job) { m_log.addJob(job); }, true};
    Time m_now{};
    std::size_t m_requests = 0;
};

} // namespace qs::test

#include "captured_scenario.h"

#include "capture_fit.h"
#include "closed_loop.h"
#include "format.h"
#include "input_error.h"
#include "simulate.h"

namespace qs {

namespace {

/// Turns a capture into jobs, and checks the scenario's run time against the capture's.
class ScenarioMaker
{
public:
    ScenarioMaker(std::vector<Capture> captures, Progress progress, const ClientSettings &client)
        : m_captures(std::move(captures)), m_first(m_captures.front()),
          m_progress(std::move(progress))
    {
        m_scenario.client = client;
        m_scenario.network.connections = m_first.facts.connections;
    }

    Imported make(Arrivals arrivals)
    {
        for (Capture &capture : m_captures)
            prepare(capture);
        m_notes = m_first.notes();
        if (m_first.size() == 0)
            return {m_scenario, m_notes};
        const Time span = m_first.rows().back().start - m_first.rows().front().start;
        if (toMs(span) > kMaxMs)
            throw InputError(Tr::tr("its start times span %1, which is too long for a scenario")
                                 .arg(formatTime(span)));
        const Time length = lengthOf(m_first.rows());
        if (length > m_scenario.stop / 2)
            m_scenario.stop = kNever;

        report(0.1);
        const CaptureFit fit(m_captures);
        report(0.6);
        fit.applyTo(m_scenario);
        m_workMs = fit.workOfFirst();
        noteFailures(fit);
        if (const std::optional<double> uplink = m_scenario.network.uplinkBytesPerSecond) {
            m_notes << Tr::tr("The bodies were sent at %1 in total, so that is the uplink speed. "
                              "Service times exclude the time spent sending.")
                           .arg(formatValue(*uplink, Unit::BytesPerSecond));
        }
        chooseArrivals(arrivals);
        m_scenario.jobs = m_first.jobs(m_arrival, m_workMs);
        if (m_first.facts.hasStarts)
            matchLength(length);
        m_scenario.description = fit.verdict().toStdString();
        return {m_scenario, m_notes << fit.verdict()};
    }

private:
    void report(double fraction) const
    {
        if (m_progress && !m_progress(fraction))
            throw ImportCancelled();
    }

    static void prepare(Capture &capture)
    {
        if (capture.facts.timestampResolution > Time() && capture.size() > 0)
            estimateStartTimes(capture);
        capture.sortByStart();
    }

    void noteFailures(const CaptureFit &fit)
    {
        std::int64_t refused = 0;
        std::int64_t failed = 0;
        for (Capture::Row &row : m_first.rows()) {
            if (fit.explainsRefusal(row)) {
                row.failed = false;
                refused += row.retried ? 0 : 1;
            }
            failed += row.failed && !row.retried ? 1 : 0;
        }
        if (failed > 0) {
            m_notes << plural(
                failed,
                Tr::tr("1 request failed in the capture, so its job fails its first attempt."),
                Tr::tr(
                    "%1 requests failed in the capture, so their jobs fail their first attempt."));
        }
        if (refused > 0) {
            m_notes << plural(refused,
                              Tr::tr("1 request was refused because of load, so its service time "
                                     "is copied from one that was served."),
                              Tr::tr("%1 requests were refused because of load, so their service "
                                     "times are copied from those that were served."));
        }
    }

    void chooseArrivals(Arrivals arrivals)
    {
        const bool looks = arrivals != Arrivals::Recorded && m_first.facts.hasStarts;
        const std::optional<ClosedLoop> loop =
            looks ? findClosedLoop(m_first.rows()) : std::nullopt;
        if (arrivals != Arrivals::Ready && !(loop && loop->usersStayToTheEnd)) {
            if (loop) {
                m_notes << Tr::tr("Arrivals: recorded. The capture is a closed loop at a "
                                  "concurrency of %1, but some of its users stopped early, so only "
                                  "the recorded arrivals reproduce its run time. To try other "
                                  "limits, import it with --arrivals ready.")
                               .arg(formatCount(loop->users));
            } else if (looks)
                m_notes << Tr::tr("Arrivals: recorded, since the capture is not a closed loop.");
            return;
        }
        m_arrival = Capture::Arrival::AtZero;
        const int limit = loop ? loop->users : concurrencyOf(m_first.rows());
        m_scenario.client.limit = limit;
        m_notes << (loop
                        ? Tr::tr(
                            "Arrivals: ready, since the capture is a closed loop, in which a "
                            "request starts as another ends. All jobs arrive at time 0, and the "
                            "limit is %1.")
                        : Tr::tr("Arrivals: ready. All jobs arrive at time 0, and the limit is %1, "
                                 "the most that were open at once."))
                       .arg(formatCount(limit));
        if (loop && loop->turnaround > Time()) {
            m_scenario.network.rtt += loop->turnaround;
            m_notes << Tr::tr("The client took %1 ms between a response and its next request, "
                              "which is added to the round trip.")
                           .arg(formatNumber(toMs(loop->turnaround), 2));
        }
    }

    /// By what share a run of the scenario is longer than `length`.
    double excessOver(Time length) const
    {
        RunBounds bounds;
        bounds.isInterrupted = [this] { return m_progress && !m_progress(0.8); };
        const Time took = simulate(m_scenario, {}, bounds).at;
        report(0.9);
        return toMs(took - length) / std::max(toMs(length), 1e-3);
    }

    // A browser also holds requests back for other reasons than its connections, and not every
    // client that speaks HTTP/1.1 has a browser's connection limit.
    void matchLength(Time length)
    {
        constexpr double kTolerance = 0.04;
        double excess = excessOver(length);
        const auto keepIfCloser = [&](const auto &change, const QString &note) {
            const Scenario before = m_scenario;
            change();
            if (const double now = excessOver(length); std::abs(now) < std::abs(excess) - 0.01) {
                excess = now;
                m_notes << note;
            } else {
                m_scenario = before;
            }
        };
        const auto wasHeld = [](const Capture::Row &row) { return row.blocked > Time(); };
        if (excess < -kTolerance && m_arrival == Capture::Arrival::AtStart
            && m_scenario.client.limit == kUnlimited
            && std::ranges::any_of(m_first.rows(), wasHeld)) {
            keepIfCloser(
                [&] { m_scenario.jobs = m_first.jobs(Capture::Arrival::OnLeaving, m_workMs); },
                Tr::tr("The client held requests back for longer than its connection limit "
                       "explains, so each job arrives at the time its request was sent."));
        }
        if (excess > kTolerance && m_scenario.network.connections != kUnlimited) {
            keepIfCloser([&] { m_scenario.network.connections = kUnlimited; },
                         Tr::tr("However, the capture had more requests in flight than that, so "
                                "connections are unlimited."));
        }
        if (std::abs(excess) > 0.05) {
            m_notes << Tr::tr("The scenario takes %1 as imported, but the capture took %2, so "
                              "treat its times as rough.")
                           .arg(formatTime(fromMs(toMs(length) * (1 + excess))),
                                formatTime(length));
        }
    }

    std::vector<Capture> m_captures;
    Capture &m_first;
    Progress m_progress;
    Scenario m_scenario;
    QStringList m_notes;
    std::vector<double> m_workMs; ///< For each row of the first capture.
    Capture::Arrival m_arrival = Capture::Arrival::AtStart;
};

} // namespace

Imported scenarioOfCaptures(std::vector<Capture> captures, Arrivals arrivals,
                            const Progress &progress, const ClientSettings &client)
{
    return ScenarioMaker(std::move(captures), progress, client).make(arrivals);
}

} // namespace qs

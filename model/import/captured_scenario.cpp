#include "captured_scenario.h"

#include "capture_fit.h"
#include "closed_loop.h"
#include "format.h"
#include "input_error.h"
#include "retries.h"
#include "simulate.h"
#include "summary.h"
#include "traffic_text.h"

namespace qs {

namespace {

/// Turns a capture into jobs and a server, and checks that they reproduce it.
class ScenarioMaker
{
public:
    ScenarioMaker(std::vector<Capture> captures, Progress progress, const ClientSettings &client)
        : m_captures(std::move(captures)), m_first(m_captures.front()),
          m_progress(std::move(progress))
    {
        m_blank.client = client;
        m_blank.network.connections = m_first.facts.connections;
    }

    Imported make(Arrivals arrivals)
    {
        for (Capture &capture : m_captures)
            prepare(capture);
        if (m_first.size() == 0)
            return {m_blank, m_first.notes()};
        const Time span = m_first.rows().back().start - m_first.rows().front().start;
        if (toMs(span) > kMaxMs)
            throw InputError(Tr::tr("its start times span %1, which is too long for a scenario")
                                 .arg(formatTime(span)));
        m_length = lengthOf(m_first.rows());
        if (m_length > m_blank.stop / 2)
            m_blank.stop = kNever;
        takeRetries();

        report(0.1);
        CaptureFit fit(m_captures);
        report(0.6);
        if (arrivals == Arrivals::Auto && m_first.facts.isOfWatchedClient)
            arrivals = Arrivals::Ready;
        const Arrivals asMeasured = arrivals == Arrivals::Ready ? Arrivals::Auto : arrivals;
        while (!build(fit, asMeasured) && fit.isFitted())
            fit.retreat();
        if (arrivals != asMeasured)
            build(fit, arrivals);
        const QString verdict = fit.verdict();
        const QString traffic = m_first.facts.hasStarts ? describeTraffic(m_first) : QString();
        m_scenario.description = QString(verdict + u' ' + traffic).trimmed().toStdString();
        m_notes << traffic << verdict;
        m_notes.removeAll(QString());
        return {m_scenario, m_notes};
    }

private:
    struct Replay
    {
        double excess = 0; ///< By what share a run of the scenario is longer than the capture.
        double refusals = 0;
    };

    /// Returns whether the scenario reproduces the capture.
    bool build(const CaptureFit &fit, Arrivals arrivals)
    {
        m_scenario = m_blank;
        m_notes = m_first.notes();
        m_arrival = Capture::Arrival::AtStart;
        fit.applyTo(m_scenario);
        m_workMs = fit.workOfFirst();
        const std::int64_t refusals = takeFailures(fit);
        if (const std::optional<double> uplink = m_scenario.network.uplinkBytesPerSecond) {
            m_notes << Tr::tr("The bodies were sent at %1 in total, so that is the uplink speed. "
                              "Service times exclude the time spent sending.")
                           .arg(formatValue(*uplink, Unit::BytesPerSecond));
        }
        chooseArrivals(arrivals);
        m_scenario.jobs = m_first.jobs(m_arrival, m_workMs, m_failures);
        if (!m_first.facts.hasStarts)
            return true;
        const Replay replay = matchLength();
        return std::abs(replay.excess) <= kReplayTolerance
               && failuresMatch(replay.refusals, static_cast<double>(refusals));
    }

    void takeRetries()
    {
        m_retries = findRetries(m_first);
        std::int64_t count = 0;
        for (const RetryChain &chain : m_retries) {
            for (const std::uint32_t row : std::span(chain).subspan(1))
                m_first.rows()[row].retried = true;
            count += std::ssize(chain) - 1;
        }
        if (count == 0)
            return;
        m_blank.client.retry = retriesLike(m_retries, m_first.rows());
        m_first.note(
            Tr::tr("Taken as retries, since they repeat a request that had just failed: %1. "
                   "They are no new jobs, and the client retries as they did.")
                .arg(formatCount(count)));
    }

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
        if (capture.facts.leavesOutWaits)
            addWaitsForConnections(capture);
    }

    /// Returns how many the fitted server is to refuse.
    std::int64_t takeFailures(const CaptureFit &fit)
    {
        std::int64_t refused = 0;
        m_failures.clear();
        for (const Capture::Row &row : m_first.rows()) {
            refused += fit.explainsRefusal(row) ? 1 : 0;
            m_failures.push_back(row.failed && !fit.explainsRefusal(row) ? 1 : 0);
        }
        for (const RetryChain &chain : m_retries) {
            for (const std::uint32_t row : std::span(chain).subspan(1))
                m_failures[chain.front()] += m_failures[row];
            m_workMs[chain.front()] = m_workMs[chain.back()];
        }
        std::int64_t failed = 0;
        for (std::size_t row = 0; row < m_failures.size(); ++row)
            failed += m_failures[row] > 0 && !m_first.rows()[row].retried ? 1 : 0;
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
        return refused;
    }

    void chooseArrivals(Arrivals arrivals)
    {
        const bool looks = arrivals != Arrivals::Recorded && m_first.facts.hasStarts
                           && !m_first.hasGuessedStarts();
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

    Replay replay() const
    {
        RunBounds bounds;
        bounds.isInterrupted = [this] { return m_progress && !m_progress(0.8); };
        const Roster roster(m_scenario);
        Tally tally(roster);
        Summary summary = tally.summary(simulate(m_scenario, {&tally}, bounds));
        report(0.9);
        return {toMs(summary.end.at - m_length) / std::max(toMs(m_length), 1e-3),
                static_cast<double>(summary.statuses[Status::TooManyRequests]
                                    + summary.statuses[Status::Unavailable])};
    }

    // A browser also holds requests back for other reasons than its connections, and not every
    // client that speaks HTTP/1.1 has a browser's connection limit.
    Replay matchLength()
    {
        constexpr double kTolerance = 0.04;
        Replay best = replay();
        const auto keepIfCloser = [&](const auto &change, const QString &note) {
            const Scenario before = m_scenario;
            change();
            if (const Replay now = replay(); std::abs(now.excess) < std::abs(best.excess) - 0.01) {
                best = now;
                m_notes << note;
            } else {
                m_scenario = before;
            }
        };
        const auto wasHeld = [](const Capture::Row &row) { return row.blocked > Time(); };
        if (best.excess < -kTolerance && m_arrival == Capture::Arrival::AtStart
            && m_scenario.client.limit == kUnlimited
            && std::ranges::any_of(m_first.rows(), wasHeld)) {
            keepIfCloser(
                [&] {
                    m_scenario.jobs =
                        m_first.jobs(Capture::Arrival::OnLeaving, m_workMs, m_failures);
                },
                Tr::tr("The client held requests back for longer than its connection limit "
                       "explains, so each job arrives at the time its request was sent."));
        }
        if (best.excess > kTolerance && m_scenario.network.connections != kUnlimited) {
            keepIfCloser([&] { m_scenario.network.connections = kUnlimited; },
                         Tr::tr("However, the capture had more requests in flight than that, so "
                                "connections are unlimited."));
        }
        if (std::abs(best.excess) > 0.05) {
            m_notes << Tr::tr("The scenario takes %1 as imported, but the capture took %2, so "
                              "treat its times as rough.")
                           .arg(formatTime(fromMs(toMs(m_length) * (1 + best.excess))),
                                formatTime(m_length));
            m_scenario.measured.doubts.push_back(m_notes.last().toStdString());
        }
        return best;
    }

    std::vector<Capture> m_captures;
    Capture &m_first;
    Progress m_progress;
    Time m_length{};
    std::vector<RetryChain> m_retries;
    Scenario m_blank; ///< Before any fit.
    Scenario m_scenario;
    QStringList m_notes;
    // For each row of the first capture.
    std::vector<double> m_workMs;
    std::vector<int> m_failures;
    Capture::Arrival m_arrival = Capture::Arrival::AtStart;
};

} // namespace

Imported scenarioOfCaptures(std::vector<Capture> captures, Arrivals arrivals,
                            const Progress &progress, const ClientSettings &client)
{
    return ScenarioMaker(std::move(captures), progress, client).make(arrivals);
}

} // namespace qs

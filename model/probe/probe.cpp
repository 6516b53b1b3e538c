#include "probe.h"

#include "run_against.h"

#include <QEventLoop>

namespace qs {

namespace {

using namespace std::chrono_literals;

constexpr int kMaxTrials = 2;
/// With the ramp, no more than half of a quota that does not come back soon is used.
constexpr double kShareOfQuotaInAll = 0.5;

/// Carries out a probe in real time.
class ProbeDriver final : public QObject
{
public:
    ProbeDriver(const ProbeOrder &order, const ProbeWatcher &watcher)
        : m_order(order), m_watcher(watcher),
          // The probe gives up a request first. The timeout only cuts one that Qt does not let go
          // of.
          m_sender(order.requests, order.bounds.maxRequests, order.bounds.maxTime),
          m_ramp(order.bounds, m_log)
    {
        m_clock.start();
    }

    ProbeReport run()
    {
        runRamp();
        std::optional<ProbedServer> server = adviseOn(m_log, m_ramp, m_order);
        std::vector<AdviceTrial> trials;
        // A trial that misses its prediction is one more measurement.
        while (server && !server->acceptsNoMore && std::ssize(trials) < kMaxTrials) {
            const std::optional<AdviceTrial> trial = tryOut(server->scenario);
            if (!trial)
                break;
            trials.push_back(*trial);
            if (trial->holds()
                || (std::ssize(trials) == kMaxTrials && trial->measured.unfinished() == 0))
                break;
            server = adviseOn(m_log, m_ramp, m_order,
                              trial->client.rate.isOn() && trial->failedMoreThanPredicted());
            if (trial->measured.failed > 0)
                break;
        }
        ProbeReport report = reportOn(m_log, m_ramp, m_order, std::move(server), trials);
        report.requestsSent = m_sender.requestsSent();
        report.end = m_isStopped ? RampEnd::Interrupted : report.end;
        return report;
    }

private:
    Time now() const { return Time(m_clock.nsecsElapsed() / 1000); }
    /// The rest of the time is for the last fit.
    Time timeLeft() const { return m_order.bounds.maxTime * 19 / 20 - now(); }

    bool isStopped()
    {
        m_isStopped = m_isStopped
                      || (m_watcher.progress
                          && !m_watcher.progress(toMs(now()) / toMs(m_order.bounds.maxTime)));
        return m_isStopped;
    }

    void runRamp()
    {
        QEventLoop loop;
        QTimer wake;
        wake.setSingleShot(true);
        wake.setTimerType(Qt::PreciseTimer);
        const auto advance = [&] {
            const Time before = now();
            advanceRamp();
            if (m_ramp.end() != RampEnd::None)
                loop.quit();
            wake.start(std::chrono::ceil<std::chrono::milliseconds>(
                std::clamp<Time>(m_ramp.nextWake(before) - now(), {}, 50ms)));
        };
        connect(&wake, &QTimer::timeout, &loop, advance);
        connect(&m_sender, &RequestSender::ended, &loop,
                [&](std::size_t serial, const HttpAnswer &answer) {
                    m_ramp.receive(now(), serial, answer);
                    advance();
                });
        wake.start(0);
        loop.exec();
    }

    void advanceRamp()
    {
        const bool isSpent = m_sender.requestsLeft() <= 0
                             && std::ranges::count(m_log.requests, kNever, &SentRequest::end) == 0;
        const std::vector<std::size_t> givenUp =
            isStopped() ? m_ramp.stop(now(), RampEnd::Interrupted)
            : isSpent   ? m_ramp.stop(now(), RampEnd::OutOfRequests)
                        : m_ramp.advance(now());
        for (const std::size_t request : givenUp)
            m_sender.abort(request);
        const std::vector<ProbeStep> &steps = m_ramp.steps();
        if (!steps.empty()
            && std::exchange(m_lastStepTold, steps.back().firstRequest) != steps.back().firstRequest
            && m_watcher.stepEnded)
            m_watcher.stepEnded(steps, m_ramp.limit());
        while (m_sender.requestsLeft() > 0 && m_ramp.take(now()))
            m_sender.send(std::ssize(m_log.requests));
    }

    void waitUntil(Time moment)
    {
        QEventLoop loop;
        QTimer poll;
        connect(&poll, &QTimer::timeout, &loop, [&] {
            if (isStopped() || now() >= moment)
                loop.quit();
        });
        poll.start(10ms);
        loop.exec();
    }

    /// When the server's rate is whole again, and any wait that it asked for is over. A published
    /// quota that takes too long to come back is spared instead.
    Time restedAt(const ServerSettings &server) const
    {
        Time rested = now();
        for (const SentRequest &request : m_log.requests)
            rested = std::max(rested, after(request.end, request.retryAfter.value_or(Time())));
        const bool isSpared =
            !m_log.quotas.isEmpty() && server.rate.per > m_order.bounds.longestWait();
        return server.rate.isOn() && !isSpared
                   ? std::max(rested, after(m_log.requests.back().end, server.rate.per))
                   : rested;
    }

    std::optional<AdviceTrial> tryOut(const Scenario &advised)
    {
        const Time start = restedAt(advised.server);
        const std::int64_t sent = std::ssize(m_log.requests);
        const int allowed =
            m_log.quotas.allowance(sent, m_order.bounds.longestWait(), kShareOfQuotaInAll);
        const int jobs =
            isStopped()
                ? 0
                : jobsForTrial(advised, {timeLeft() - (start - now()),
                                         std::min<std::int64_t>(m_sender.requestsLeft(), allowed)});
        if (jobs == 0)
            return std::nullopt;
        if (m_watcher.trialBegan)
            m_watcher.trialBegan(advised.client);
        Scenario scenario = withJobCount(advised, jobs);
        const Prediction predicted = predict(scenario);
        waitUntil(start);
        if (isStopped())
            return std::nullopt;

        const QObject listener;
        connect(&m_sender, &RequestSender::started, &listener, [this] { m_log.noteStart(now()); });
        connect(&m_sender, &RequestSender::aborted, &listener,
                [this](std::size_t serial) { m_log.noteEnd(now(), serial, {Status::Cancelled}); });
        connect(&m_sender, &RequestSender::ended, &listener,
                [&](std::size_t serial, const HttpAnswer &answer) {
                    m_log.noteEnd(now(), serial, answer);
                    m_log.requests[serial].isTimed =
                        std::cmp_greater_equal(serial, sent + advised.client.limit);
                });
        scenario.stop = std::max(timeLeft(), Time());
        const Roster roster(scenario);
        Tally tally(roster);
        const RunEnd end =
            runAgainst(scenario, m_sender, {&tally},
                       {.isInterrupted =
                            [this] {
                                return isStopped() || m_log.rejectsEverything()
                                       || m_log.retryAfter() > m_order.bounds.maxTime;
                            }},
                       sent);
        if (m_isStopped)
            return std::nullopt;
        return AdviceTrial{advised.client, predicted, tally.summary(end)};
    }

    const ProbeOrder &m_order;
    const ProbeWatcher &m_watcher;
    RequestSender m_sender;
    ProbeLog m_log;
    LoadRamp m_ramp;
    QElapsedTimer m_clock;
    std::optional<std::size_t> m_lastStepTold;
    bool m_isStopped = false;
};

} // namespace

ProbeReport runProbe(const ProbeOrder &order, const ProbeWatcher &watcher)
{
    return ProbeDriver(order, watcher).run();
}

} // namespace qs

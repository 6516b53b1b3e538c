#include "probed_server.h"

#include "disturbances.h"
#include "fit_text.h"
#include "format.h"
#include "probed_limits.h"

#include <numeric>

namespace qs {

namespace {

double meanOf(std::span<const double> values)
{
    return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

/// One number if the work hardly varies; otherwise a short list with the same mean and spread.
Distribution distributionOfWork(std::vector<double> works, int jobs)
{
    const auto rounded = [](double ms) { return toMs(fromMs(ms)); };
    std::ranges::sort(works);
    const std::size_t size = works.size();
    const double mean = meanOf(works);
    if (works[size * 99 / 100] - works[size / 20] < mean / 8)
        return Distribution::fixed(rounded(mean));

    const std::size_t count = std::min({size, static_cast<std::size_t>(jobs), std::size_t{50}});
    std::size_t stride = count * 5 / 13 + 1; // Keeps the long ones apart.
    while (std::gcd(stride, count) > 1)
        ++stride;
    std::vector<double> list;
    for (std::size_t place = 0; place < count; ++place) {
        const std::size_t part = place * stride % count;
        list.push_back(rounded(
            meanOf({&works[size * part / count], works.data() + size * (part + 1) / count})));
    }
    return {Distribution::Kind::List, 0, 0, std::move(list)};
}

class ServerModeller
{
public:
    ServerModeller(ProbeLog log, const std::vector<ProbeStep> &steps, const JobGroup &jobs)
        : m_log(std::move(log)), m_steps(steps), m_jobs(jobs.count)
    {
        m_server.scenario.jobs.append(jobs);
    }

    ProbedServer make()
    {
        setPausesAside();
        const std::optional<std::size_t> shutOut = findShutOut(m_log);
        measure(shutOut.value_or(m_log.requests.size()));
        m_server.fit.refusals = fitRefusals({&m_measurement, 1});
        shutOut ? explainShutOut(m_log, *shutOut, m_server) : doubtPenalty(m_log, m_server);
        takePublishedQuota(m_log, m_server);
        // Of a slow server, or under a small quota, every request must count.
        const auto timed = std::ranges::count(m_measurement.requests, true, &Observation::isTimed);
        m_server.fit = fitServer({&m_measurement, 1}, m_server.fit.refusals,
                                 std::clamp(static_cast<int>(timed / 100), 1, 4));
        m_server.doubts << doubtsAboutFit(m_server.fit);
        makeScenario();
        setChances();
        replaySteps();
        doubtQuickAnswers();
        const bool isKnown = m_server.fit.isKnown();
        m_server.isSound = isKnown && m_server.isSound;
        m_server.finding =
            isKnown ? describeServer(m_server.fit, m_server.scenario.measured)
                    : Tr::tr("The probe saw too little to tell how the server behaves under "
                             "load, so the scenario assumes that it does not slow down.");
        return m_server;
    }

private:
    void setPausesAside()
    {
        constexpr std::size_t kMaxOneOffs = 2;
        const std::vector<Pause> pauses = findPauses(m_log);
        if (pauses.empty())
            return;
        const QString text =
            Tr::tr("The server paused %1, for up to %2.")
                .arg(plural(std::ssize(pauses), Tr::tr("once"), Tr::tr("%1 times")),
                     formatTime(std::ranges::max(pauses, {}, &Pause::length).length()));
        if (pauses.size() > kMaxOneOffs) {
            m_server.doubts << text + Tr::tr(" The scenario has slow requests in place of pauses.");
            return;
        }
        m_server.doubts << text + Tr::tr(" The scenario leaves that out.");
        for (SentRequest &request : m_log.requests) {
            for (const Pause &pause : pauses)
                request.isTimed = request.isTimed && !pause.overlaps(request);
        }
    }

    /// A request that hung was no load, and those from `shutOut` on that failed say nothing more.
    void measure(std::size_t shutOut)
    {
        std::vector<Time> ends;
        for (std::size_t index = 0; index < m_log.requests.size(); ++index) {
            const SentRequest &sent = m_log.requests[index];
            m_hangs += sent.status == Status::Timeout ? 1 : 0;
            if (sent.end == kNever || sent.status == Status::Timeout
                || (index >= shutOut && sent.hasFailed()))
                continue;
            m_measurement.requests.push_back({sent.start, sent.end,
                                              sent.hasFailed() ? sent.status : Status::None,
                                              sent.isTimed && isSuccess(sent.status)});
            std::erase_if(ends, [&](Time end) { return end <= sent.start; });
            ends.push_back(sent.end);
            if (isSuccess(sent.status)) {
                AdviceBounds &bounds = m_server.bounds;
                bounds.mostAtOnce = std::clamp(static_cast<int>(ends.size()), bounds.mostAtOnce,
                                               m_steps.back().limit);
                bounds.slowestReply = std::max(bounds.slowestReply, sent.end - sent.start);
            }
        }
    }

    /// Of the steps that had no more in flight than a server with a queue has workers.
    std::vector<double> timesWithoutAWait() const
    {
        const LoadModel &model = m_server.fit.load.model;
        std::vector<double> times;
        for (const ProbeStep &step : m_steps) {
            if (model.hasQueue() && step.limit <= model.workers)
                std::ranges::copy(timesOf(step), std::back_inserter(times));
        }
        return times;
    }

    std::vector<double> timesOf(const ProbeStep &step) const
    {
        std::vector<double> times;
        for (const SentRequest &request :
             std::span(m_log.requests).subspan(step.firstRequest, step.requests)) {
            if (request.isTimed && isSuccess(request.status))
                times.push_back(request.ms());
        }
        return times;
    }

    void makeScenario()
    {
        Scenario &scenario = m_server.scenario;
        const ServerFit &fit = m_server.fit;
        scenario.stop = kNever;
        fit.applyTo(scenario);
        std::vector<double> works;
        for (const bool takesAll : {false, true}) {
            const bool needsMore = works.empty();
            for (std::size_t index = 0; needsMore && index < fit.workMs.size(); ++index) {
                const Observation &request = m_measurement.requests[index];
                if (request.isTimed || (takesAll && request.failure == Status::None))
                    works.push_back(fit.workMs[index]);
            }
        }
        m_server.meanWorkMs = meanOf(works);
        // Requests that overtake each other blur the work after a queue, but not its mean.
        if (std::vector<double> exact = timesWithoutAWait(); exact.size() >= 30) {
            const double scale = m_server.meanWorkMs / meanOf(exact);
            works = std::move(exact);
            for (double &work : works)
                work *= scale;
        }
        scenario.server.serviceMs = distributionOfWork(std::move(works), m_jobs);
        // The wait for a quota is what is left of its window, which no one number gives.
        if (!fit.refusals.rate.isOn())
            scenario.server.retryAfter = m_log.retryAfter().value_or(kNever);
        scenario.measured.leastAtOnce = 1;
        scenario.measured.mostAtOnce = m_server.bounds.mostAtOnce;
        for (const auto &[status, chance] : fit.refusals.statuses) {
            if (!isRetried(status) && code(status) >= 400 && code(status) < 600)
                m_server.bounds.retriedStatus = code(status);
        }
    }

    /// For an error that comes by chance. The advice has room for one more status, which a refusal
    /// has first call on.
    void allowFor(Status error)
    {
        AdviceBounds &bounds = m_server.bounds;
        const bool mayPass = code(error) > 505 && code(error) < 600 && !isRetried(error);
        if (mayPass
            && !m_server.fit.refusals.explains(
                static_cast<Status>(bounds.retriedStatus.value_or(0))))
            bounds.retriedStatus = code(error);
        for (const SentRequest &request : m_log.requests) {
            if (request.status == error && request.retryAfter > Time())
                bounds.askedWait = std::min(bounds.askedWait.value_or(kNever),
                                            request.retryAfter.value_or(kNever));
        }
    }

    /// Of the failures that do not follow from the load.
    void setChances()
    {
        const RefusalRule &refusals = m_server.fit.refusals;
        std::map<Status, double> shares = refusals.statuses;
        const auto taken = static_cast<double>(
            std::ranges::count_if(
                m_measurement.requests,
                [&](const Observation &request) { return !refusals.explains(request.failure); })
            + m_hangs);
        for (const Observation &request : m_measurement.requests) {
            if (request.failure != Status::None && !refusals.explains(request.failure))
                shares[request.failure] += 1 / taken;
        }
        ServerSettings &server = m_server.scenario.server;
        std::erase_if(shares, [](const auto &each) { return each.second == 0; });
        for (const auto &[status, share] : shares)
            allowFor(status);
        for (const auto &[status, share] : shares) {
            const bool isCovered =
                isRetried(status) || m_server.bounds.retriedStatus == code(status);
            (isHttp(status) ? server.errorRate : server.dropRate) += isCovered ? share : 0;
            if (status == Status::TooManyRequests && share > 0.01) {
                m_server.isSound = false;
                m_server.doubts
                    << Tr::tr("%1% of the requests got 429, by no rule that the probe could find. "
                              "They are taken as chance, but the server may have a quota.")
                           .arg(formatNumber(100 * share, 0));
            } else if (!isCovered) {
                m_server.isSound = false;
                m_server.doubts << Tr::tr("%1% of the requests failed (%2) in a way that is not "
                                          "retried, so such jobs will be lost.")
                                       .arg(formatNumber(100 * share, 1), statusInWords(status));
            }
        }
        server.hangRate = m_hangs / taken;
        for (double *chance : {&server.errorRate, &server.dropRate, &server.hangRate})
            *chance = std::min(std::round(*chance * 1e4) / 1e4, 1.0);
        if (m_hangs > 0) {
            m_server.doubts << plural(
                m_hangs,
                Tr::tr("1 request was still unanswered when many later ones had ended. It is taken "
                       "to hang, but may only have been slow."),
                Tr::tr("%1 requests were still unanswered when many later ones had ended. They are "
                       "taken to hang, but may only have been slow."));
        }
    }

    void doubtQuickAnswers()
    {
        const std::vector<LoadPoint> &points = m_server.fit.load.points;
        if (points.empty() || points.back().value * 3 > points.front().value
            || std::hypot(points.front().error, points.back().error) > 0.2)
            return;
        m_server.isSound = false;
        m_server.doubts << Tr::tr("Answers came %1 times as quickly under load. They may be "
                                  "refusals that look like successes, so check what they say.")
                               .arg(formatNumber(points.front().value / points.back().value, 0));
    }

    /// Runs the scenario at each step's limit, and holds its reply times against the step's.
    void replaySteps()
    {
        Scenario scenario = m_server.scenario;
        scenario.server.rate = {};
        scenario.server.hangRate = scenario.server.errorRate = scenario.server.dropRate = 0;
        double measuredMs = 0;
        double simulatedMs = 0;
        std::pair<double, int> surelyOff{kReplayTolerance, 0};
        for (const ProbeStep &step : m_steps) {
            TimeSums times;
            for (const double ms : timesOf(step))
                times.add(ms);
            if (!step.wasSteady || times.count == 0 || m_hangs > 0)
                continue;
            scenario.client.limit = step.limit;
            const int jobs =
                step.requests <= step.limit ? step.requests : std::max(200, 30 * step.limit);
            const std::optional<TimeStatistics> reply =
                simulatedSummary(withJobCount(scenario, jobs)).reply;
            const double ms = reply ? reply->meanMs : 0;
            const double error = std::abs(ms / times.meanMs() - 1);
            m_server.worstError = std::max(m_server.worstError, error);
            if (error > 3 * times.uncertainty())
                surelyOff = std::max(surelyOff, {error, step.limit});
            measuredMs += times.sumMs / step.limit;
            simulatedMs += ms * times.count / step.limit;
        }
        if (std::abs(simulatedMs - measuredMs) > kReplayTolerance * measuredMs) {
            m_server.isSound = false;
            m_server.doubts
                << Tr::tr(
                       "The scenario does not reproduce the steps: it takes %1 for what took %2.")
                       .arg(formatTime(fromMs(simulatedMs)), formatTime(fromMs(measuredMs)));
        } else if (surelyOff.second > 0) {
            m_server.isSound = m_server.isSound && surelyOff.first < 2.5 * kReplayTolerance;
            m_server.doubts << Tr::tr("At %1 at once, the scenario is %2% off the measurement.")
                                   .arg(formatCount(surelyOff.second),
                                        formatNumber(100 * surelyOff.first, 0));
        }
    }

    ProbeLog m_log;
    const std::vector<ProbeStep> &m_steps;
    int m_jobs;
    Measurement m_measurement;
    int m_hangs = 0;
    ProbedServer m_server;
};

} // namespace

ProbedServer modelServer(ProbeLog log, const std::vector<ProbeStep> &steps, const JobGroup &jobs)
{
    return ServerModeller(std::move(log), steps, jobs).make();
}

} // namespace qs

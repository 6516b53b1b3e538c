#include "run_against.h"

#include "format.h"
#include "live_run.h"
#include "variants.h"

namespace qs {

namespace {

class SenderTransport final : public Transport
{
public:
    SenderTransport(RequestSender &sender, std::int64_t numbersUsed, bool &hasRunOut)
        : m_sender(sender), m_numbersUsed(numbersUsed), m_hasRunOut(hasRunOut)
    {
        connect(&sender, &RequestSender::sent, this, [this](std::size_t serial) {
            const Request request = m_requests.at(serial);
            emit requestSent(request.id);
            emit progressed(request.id, request.bodyBytes);
        });
        connect(&sender, &RequestSender::ended, this,
                [this](std::size_t serial, const HttpAnswer &answer) {
                    const AttemptId id = m_requests.extract(serial).mapped().id;
                    emit replied(
                        {.id = id, .status = answer.status, .retryAfter = answer.retryAfter});
                });
    }

    int capacity() const override { return m_sender.capacity(); }
    const Link *model() const override { return nullptr; }
    void open(int /*connections*/) override { QTimer::singleShot(0, this, &Transport::ready); }
    void allow(AttemptId /*id*/, qint64 /*bytes*/) override {}
    void changeServer(const ServerChange & /*change*/) override {}
    bool hasReachedServer(AttemptId /*id*/) const override { return false; }
    bool waitsForever(AttemptId /*id*/) const override { return false; }

    void send(const Request &request, bool /*paced*/) override
    {
        m_hasRunOut = m_hasRunOut || m_sender.requestsLeft() <= 0;
        if (!m_hasRunOut)
            m_requests[m_sender.send(m_numbersUsed + number(request.id.job), request.bodyBytes)] =
                request;
    }

    void abort(AttemptId id) override
    {
        const auto found =
            std::ranges::find(m_requests, id, [](const auto &each) { return each.second.id; });
        if (found != m_requests.end())
            m_sender.abort(m_requests.extract(found).key());
    }

private:
    RequestSender &m_sender;
    std::int64_t m_numbersUsed;
    bool &m_hasRunOut;
    std::map<std::size_t, Request> m_requests; ///< By serial.
};

} // namespace

Scenario withoutModel(Scenario scenario)
{
    if (scenario.client.parts.isOn()) {
        throw InputError(Tr::tr("--against sends each body whole, so it cannot run a client that "
                                "has parts. \"queuescope upload\" sends real files in parts."));
    }
    scenario.network = {.connections = scenario.network.connections};
    std::erase_if(scenario.commands,
                  [](const Command &command) { return command.as<SetServer>() != nullptr; });
    copyServers({}, scenario);
    return scenario;
}

QString announceRun(const Scenario &scenario, const RequestPlan &plan)
{
    const ClientSettings &client = scenario.client;
    const int attempts =
        (1 + client.retry.max) * (1 + (client.hedge.isOn() ? client.hedge.max : 0));
    QStringList sentences{
        Tr::tr("The run sends %1 to %2: one for each of %3.")
            .arg(describeRequests(plan), shownHost(plan.endpoint),
                 plural(scenario.jobCount(), Tr::tr("1 job"), Tr::tr("%1 jobs")))};
    if (attempts > 1)
        sentences
            << Tr::tr("A job may send its request up to %1 times.").arg(formatCount(attempts));
    if (plan.changesData())
        sentences << Tr::tr("These requests can change data.");
    if (plan.bodies.size() > 1 && plan.bodies.size() != scenario.jobCount()) {
        sentences << (plan.bodies.size() < scenario.jobCount()
                          ? Tr::tr(
                              "There are more jobs than bodies, so some bodies go more than once.")
                          : Tr::tr("There are more bodies than jobs, so the last %1 are not sent.")
                                .arg(formatCount(plan.bodies.size() - scenario.jobCount())));
    }
    return sentences.join(u' ');
}

RunEnd runAgainst(const Scenario &scenario, RequestSender &sender, std::vector<EventSink *> sinks,
                  const RunBounds &bounds, std::int64_t numbersUsed)
{
    bool hasRunOut = false;
    RunBounds own = bounds;
    own.isInterrupted = [&] {
        return hasRunOut || (bounds.isInterrupted && bounds.isInterrupted());
    };
    LiveRun run(withoutModel(scenario), std::move(sinks), own,
                [&](const Scenario &, const Timekeeper &, EventSink &) {
                    return std::make_unique<SenderTransport>(sender, numbersUsed, hasRunOut);
                });
    return runToEnd(run, own);
}

} // namespace qs

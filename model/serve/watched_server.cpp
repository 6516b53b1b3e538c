#include "watched_server.h"

#include "asked_answer.h"
#include "json.h"
#include "logging.h"
#include "platform.h"

namespace qs {
namespace {

constexpr qsizetype kMaxPathInName = 120;

/// Job numbers start again after 2^31 requests, as the next attempt.
AttemptId idOfArrival(std::int64_t index)
{
    constexpr std::int64_t kRound = std::int64_t{1} << 31;
    return {jobAt(index % kRound), static_cast<std::uint32_t>(index / kRound + 1)};
}

bool isReported(AttemptId id)
{
    return id.attempt == 1 && number(id.job) <= kMaxLiveJobs;
}

} // namespace

HttpServerOptions optionsForAnyClient()
{
    constexpr int kMaxConnections = 4096;
    constexpr int kOtherFiles = 64;
    const int room = (platform::raiseOpenFileLimit() - kOtherFiles) / 2;
    return {.maxConnections = std::min(kMaxConnections, room),
            .clientTimeout = std::chrono::seconds(60),
            .servesAnyClient = true};
}

Scenario defaultServeScenario()
{
    Scenario scenario;
    scenario.server.serviceMs = Distribution::uniform(0, 5000);
    scenario.server.errorRate = 0.2;
    return scenario;
}

WatchedServer::WatchedServer(const Scenario &settings, EventSink *events,
                             const HttpServerOptions &options)
    : m_events(events), m_responder(settings, m_clock, *this,
                                    [this](const HttpRequest &http) { return admit(http); }),
      m_http(m_responder, options)
{
    m_responder.setIntercept([this](const HttpRequest &http) { return intercept(http); });
    connect(&m_responder, &ModelResponder::ended, this, &WatchedServer::reportEnd);
}

void WatchedServer::listen(const QHostAddress &address, quint16 port)
{
    if (m_http.listen(address, port)) {
        m_port = m_http.port();
        qCDebug(logServer) << "listening on port" << m_port;
        return;
    }
    if (m_http.error() == QAbstractSocket::AddressInUseError) {
        throw InputError(
            Tr::tr(
                "Port %1 is already in use. Stop the program that has it, or choose another port.")
                .arg(port));
    }
    throw InputError(Tr::tr("The server cannot listen on port %1 of %2: %3")
                         .arg(QString::number(port), address.toString(), m_http.errorString()));
}

Time WatchedServer::change(const ServerChange &change)
{
    const Time at = now();
    m_responder.change(change);
    return at;
}

Totals WatchedServer::totals() const
{
    return {m_peakOpen, 0, m_peakOpen, m_responder.model().servers().peak()};
}

void WatchedServer::record(const Event &event)
{
    const auto request = event.as<RequestMoved>();
    const std::uint32_t attempt = request ? request->attempt : 1;
    if (m_events != nullptr
        && (event.isAboutJob() ? isReported({event.job(), attempt}) : m_requests <= kMaxLiveJobs))
        m_events->record(event);
}

std::optional<HttpResponse> WatchedServer::intercept(const HttpRequest &http) const
{
    if (http.path() == "/_queuescope/stats") {
        const Json stats{{"requests", m_requests},
                         {"active", m_responder.model().servers().working()},
                         {"server_peak", m_responder.model().servers().peak()},
                         {"bytes_received", m_bytesReceived}};
        return HttpResponse{
            200, QByteArray::fromStdString(dumpJson(stats)), {}, "application/json"};
    }
    if (const QByteArray complaint = askedAnswerOf(http.target).complaint; !complaint.isEmpty())
        return HttpResponse{400, complaint};
    return std::nullopt;
}

Request WatchedServer::admit(const HttpRequest &http)
{
    const std::int64_t index = m_requests++;
    if (index == 0) {
        m_clock = RunClock();
        emit started(m_clock);
        record({Time(), LimitSet{kUnlimited}});
    }
    m_bytesReceived += http.bodyBytes;
    m_peakOpen = std::max(m_peakOpen, ++m_open);

    const AskedAnswer options = askedAnswerOf(http.target);
    Request request{idOfArrival(index), static_cast<std::size_t>(index), http.bodyBytes,
                    options.delay, options.status};
    if (m_script)
        m_script(http, request);
    if (m_events != nullptr && isReported(request.id))
        reportArrival(http, request);
    return request;
}

void WatchedServer::reportArrival(const HttpRequest &http, const Request &request)
{
    JobGroup job;
    job.name = QString::fromUtf8(http.path().left(kMaxPathInName)).toStdString();
    job.at = m_requests == 1 ? Time() : now();
    job.sizeBytes = Distribution::fixed(static_cast<double>(http.bodyBytes));
    if (request.service)
        job.serviceMs = Distribution::fixed(toMs(*request.service));
    emit requested(job);

    record({job.at, JobsAdded{m_requests}});
    JobMoved move{
        .job = request.id.job, .phase = Phase::Sending, .attempt = 1, .bodyBytes = http.bodyBytes};
    if (http.bodyBytes > 0)
        record({job.at, move});
    move.phase = Phase::AwaitingReply;
    record({job.at, move});
}

void WatchedServer::reportEnd(AttemptId id, Status status)
{
    --m_open;
    if (!isReported(id))
        return;
    Phase phase = isSuccess(status) ? Phase::Ok : Phase::Failed;
    if (status == Status::Cancelled)
        phase = Phase::Cancelled;
    const Time at = now();
    record({at, AttemptEnded{id.job, status}});
    record({at, JobMoved{.job = id.job, .phase = phase, .status = status}});
}

} // namespace qs

#include "watched_server.h"

#include "asked_answer.h"
#include "format.h"
#include "json.h"
#include "logging.h"
#include "model_responder.h"
#include "platform.h"

namespace qs {
namespace {

/// Job numbers start again after 2^31 requests, as the next attempt.
AttemptId idOfArrival(std::int64_t index)
{
    constexpr std::int64_t kRound = std::int64_t{1} << 31;
    return {jobAt(index % kRound), static_cast<std::uint32_t>(index / kRound + 1)};
}

/// Its path, without what may hold a secret: a query, a session after a semicolon, or a password.
std::string nameOfRequest(const HttpRequest &http)
{
    constexpr qsizetype kMaxLength = 120;
    const QByteArray path =
        http.target.startsWith('/') ? http.path() : QUrl::fromEncoded(http.target).path().toUtf8();
    return QString::fromUtf8(path.left(kMaxLength))
        .section(u';', 0, 0)
        .section(u'#', 0, 0)
        .toStdString();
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

WatchedServer::WatchedServer(const Scenario &scenario, EventSink &events,
                             const WatchOptions &options)
    : m_options(options),
      m_jobs(
          events, [this](const JobGroup &job) { emit requested(job); }, options.findsRetries),
      m_link(scenario, m_clock, *this, options.upstream ? ServerRole::Gateway : ServerRole::Origin),
      m_nextCommand(m_clock), m_http(*this, options.http)
{
    if (options.upstream)
        m_upstream.emplace(*options.upstream);
    events.record({Time(), WatchBegan{m_upstream.has_value()}});
    connect(&m_link, &LiveLink::replied, this, &WatchedServer::noteReply);
    connect(&m_nextCommand, &Alarm::rang, this, &WatchedServer::obeyWhatIsDue);
    m_release.setInterval(std::chrono::milliseconds(10));
    m_release.callOnTimeout([this] {
        m_jobs.release(now());
        if (!m_jobs.holdsEvents())
            m_release.stop();
    });
    for (const Command &command : scenario.commands)
        obey(command);
}

void WatchedServer::listen(const QHostAddress &address, quint16 port)
{
    if (m_http.listen(address, port)) {
        qCDebug(logServer) << "listening on port" << m_http.port();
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

Time WatchedServer::obey(const Command &command)
{
    const auto *set = command.as<SetServer>();
    if (set == nullptr)
        return now();
    const Time at = std::max(command.at, now());
    m_commands.emplace(at, set->change);
    obeyWhatIsDue();
    return at;
}

void WatchedServer::obeyWhatIsDue()
{
    if (m_requests == 0 || m_commands.empty())
        return;
    while (!m_commands.empty() && m_commands.begin()->first <= now())
        m_link.change(m_commands.extract(m_commands.begin()).mapped());
    m_nextCommand.set(m_commands.empty() ? kNever : m_commands.begin()->first);
}

RunEnd WatchedServer::finish()
{
    m_jobs.release(kNever);
    const int peak = m_jobs.peakInFlight();
    const bool isOpen = !isIdle() && m_requests <= m_options.maxRequests;
    return {isOpen ? now() : m_lastEnd,
            EndReason::Complete,
            {peak, 0, peak, m_link.model().servers().peak()}};
}

// With an upstream a request begins at its head, since its body goes on as it comes.
void WatchedServer::headArrived(HttpConnection &connection)
{
    const HttpRequest &http = connection.request();
    if (const auto answer = m_upstream ? ownAnswerTo(http) : std::nullopt) {
        connection.respond(*answer);
        return;
    }
    Visit &visit = m_visits.emplace(&connection, Visit{RequestDigest(http)}).first->second;
    if (!m_upstream)
        return;
    visit.relay = relayFor(connection);
    http.isPreflight() ? visit.relay->start() : admit(connection);
}

void WatchedServer::bodyArrived(HttpConnection &connection, QByteArrayView piece)
{
    Visit &visit = m_visits.at(&connection);
    visit.digest.add(piece);
    m_bytesReceived += visit.id ? piece.size() : 0;
    noteBody(connection);
    visit.relay ? visit.relay->addToBody(piece) : sendFaultIfRead(connection);
}

void WatchedServer::requestEnded(HttpConnection &connection)
{
    Visit &visit = m_visits.at(&connection);
    visit.digest.finish();
    noteBody(connection);
    if (visit.relay) {
        visit.relay->endBody();
    } else if (m_upstream) {
        sendFaultIfRead(connection);
    } else if (const auto answer = ownAnswerTo(connection.request())) {
        end(connection, {});
        connection.respond(*answer);
    } else {
        admit(connection);
    }
}

void WatchedServer::drained(HttpConnection &connection)
{
    if (const Visit &visit = m_visits.at(&connection); visit.relay)
        visit.relay->passAnswerOn();
}

// One that leaves on reading an error's status has got that error.
void WatchedServer::clientLeft(HttpConnection &connection)
{
    const auto visit = m_visits.find(&connection);
    if (visit == m_visits.end())
        return;
    const Relay *relay = visit->second.relay.get();
    const std::optional<Status> sent = relay != nullptr ? relay->statusSent() : std::nullopt;
    const std::optional<AttemptId> id = visit->second.id;
    const bool wasHanging = id && m_link.model().servers().isHanging(*id);
    end(connection, {.status = sent && !isSuccess(*sent) ? *sent : Status::Cancelled,
                     .isInjected = m_upstream && wasHanging,
                     .answerHadBegun = sent.has_value()});
}

std::optional<HttpResponse> WatchedServer::ownAnswerTo(const HttpRequest &http)
{
    if (http.path() == "/_queuescope/stats" && !http.isPreflight()) {
        const Json stats{{"requests", m_requests},
                         {"active", m_link.model().servers().working()},
                         {"server_peak", m_link.model().servers().peak()},
                         {"bytes_received", m_bytesReceived}};
        return HttpResponse{
            200, QByteArray::fromStdString(dumpJson(stats)), {}, "application/json"};
    }
    if (m_upstream) {
        std::optional<HttpResponse> refusal = refusalToPassOn(http);
        if (refusal)
            doubt(QString::fromUtf8(refusal->body.trimmed()));
        return refusal;
    }
    if (http.isPreflight())
        return responseToPreflight(http);
    if (const QByteArray complaint = askedAnswerOf(http.target).complaint; !complaint.isEmpty())
        return HttpResponse{400, complaint};
    return std::nullopt;
}

std::unique_ptr<Relay> WatchedServer::relayFor(HttpConnection &connection)
{
    Relay::Receivers receivers;
    receivers.pace = [this, &connection] {
        const std::optional<AttemptId> id = m_visits.at(&connection).id;
        return id ? m_link.model().servers().paceOf(*id) : 1;
    };
    receivers.answered = [this, &connection](Status status, std::optional<Time> retryAfter) {
        end(connection, {status, retryAfter});
    };
    receivers.failed = [this, &connection](Status status, const QString &cause) {
        if (!cause.isEmpty())
            doubt(cause);
        failOnceRead(connection, {.status = status});
    };
    receivers.refused = [this, &connection](const HttpResponse &refusal) {
        doubt(QString::fromUtf8(refusal.body.trimmed()));
        end(connection, {static_cast<Status>(refusal.status)});
        connection.respond(refusal);
    };
    return std::make_unique<Relay>(connection, *m_upstream, std::move(receivers));
}

void WatchedServer::admit(HttpConnection &connection)
{
    const HttpRequest &http = connection.request();
    const std::int64_t index = m_requests++;
    if (index == 0) {
        m_clock = RunClock();
        emit started(m_clock);
    } else if (index == m_options.maxRequests) {
        doubt(
            Tr::tr("Only the first %1 requests are kept and counted. Later ones are still served.")
                .arg(formatCount(index)));
    }
    const AskedAnswer asked = m_upstream ? AskedAnswer() : askedAnswerOf(http.target);
    Request request{idOfArrival(index), static_cast<std::size_t>(index), http.bodyBytes,
                    asked.delay, asked.status};
    if (m_script)
        m_script(http, request);

    Visit &visit = m_visits.at(&connection);
    visit.id = request.id;
    visit.isInModel = true;
    m_bytesReceived += http.bodyBytes;
    m_connections.emplace(request.id.key(), &connection);
    if (isTold(request.id)) {
        JobGroup job{.name = nameOfRequest(http), .at = index == 0 ? Time() : now()};
        if (request.service)
            job.serviceMs = Distribution::fixed(toMs(*request.service));
        m_jobs.begin(request.id.job, job, visit.digest.identity());
        releaseSoon();
    }
    obeyWhatIsDue();
    m_link.send(request);
}

void WatchedServer::noteBody(HttpConnection &connection)
{
    const Visit &visit = m_visits.at(&connection);
    if (visit.id && isTold(*visit.id)) {
        m_jobs.noteBody(now(), visit.id->job, visit.digest.identity());
        releaseSoon();
    }
}

void WatchedServer::noteReply(const Reply &reply)
{
    const auto found = m_connections.find(reply.id.key());
    if (found == m_connections.end())
        return;
    Visit &visit = m_visits.at(found->second);
    if (reply.status == Status::None) {
        visit.isPassedOn = true;
        visit.relay->start();
    } else {
        visit.isInModel = false;
        failOnceRead(*found->second, reply);
    }
}

void WatchedServer::failOnceRead(HttpConnection &connection, const Reply &reply)
{
    m_visits.at(&connection).fault = reply;
    discardBody(connection);
    sendFaultIfRead(connection);
}

void WatchedServer::discardBody(HttpConnection &connection)
{
    m_visits.at(&connection).relay.reset();
    connection.setPaused(false);
}

// Many clients read no answer before they have sent their body. A drop waits only for enough of it
// to know the request again.
void WatchedServer::sendFaultIfRead(HttpConnection &connection)
{
    const Visit &visit = m_visits.at(&connection);
    const RequestIdentity &identity = visit.digest.identity();
    if (!visit.fault || !(isHttp(visit.fault->status) ? identity.whole : identity.start))
        return;
    const Reply reply = *visit.fault;
    const bool isInjected = m_upstream && !visit.isPassedOn;
    end(connection, {reply.status, reply.retryAfter, isInjected});
    sendReply(connection, reply,
              isInjected ? HttpHeaders{{"Queuescope-Injected", "true"}} : HttpHeaders());
}

void WatchedServer::end(HttpConnection &connection, const WatchedJobs::Outcome &outcome)
{
    const auto ended = m_visits.extract(&connection);
    const Visit &visit = ended.mapped();
    if (!visit.id)
        return;
    const AttemptId id = *visit.id;
    m_connections.erase(id.key());
    if (isTold(id)) {
        m_lastEnd = now();
        m_jobs.end(m_lastEnd, id.job, outcome);
        releaseSoon();
    }
    if (visit.isPassedOn && outcome.status != Status::Cancelled)
        m_link.endPassedOn(id, outcome.status);
    else if (visit.isInModel)
        m_link.hangUp(id);
}

void WatchedServer::record(const Event &event)
{
    const auto request = event.as<RequestMoved>();
    const std::uint32_t round = request ? request->attempt : 1;
    // The news that its client has left comes behind the body.
    if (request && request->state == RequestState::Hanging) {
        if (const auto found = m_connections.find(request->key()); found != m_connections.end())
            discardBody(*found->second);
    }
    if (event.isAboutJob() ? isTold({event.job(), round}) : m_requests <= m_options.maxRequests) {
        m_jobs.recordOfServer(event);
        releaseSoon();
    }
}

void WatchedServer::releaseSoon()
{
    if (!m_options.findsRetries)
        m_jobs.release(kNever);
    else if (!m_release.isActive())
        m_release.start();
}

void WatchedServer::doubt(const QString &text)
{
    if (m_doubts.contains(text))
        return;
    m_doubts << text;
    emit doubted(text);
}

bool WatchedServer::isTold(AttemptId id) const
{
    return id.attempt == 1 && std::cmp_less_equal(number(id.job), m_options.maxRequests);
}

} // namespace qs

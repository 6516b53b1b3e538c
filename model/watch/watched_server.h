#pragma once

#include "http_server.h"
#include "live_link.h"
#include "relay.h"
#include "run_end.h"
#include "watched_jobs.h"

namespace qs {

/// With as many connections as the process can have, and a minute for a client to make its move.
HttpServerOptions optionsForAnyClient();

struct WatchOptions
{
    /// The real server behind the model. Without one, the model answers.
    std::optional<Endpoint> upstream = {};
    bool findsRetries = true;
    int maxRequests =
        kMaxWatchedRequests; ///< That it tells of. Later ones are served all the same.
    HttpServerOptions http = optionsForAnyClient();
};

/// Serves a client that is not ours, and tells its requests as a run. The server model answers
/// them, or stands in front of an upstream. Make it on the thread that it is to run on.
class WatchedServer final : public QObject, private EventSink, private Responder
{
    Q_OBJECT

public:
    /// Has the last word on a request's delay and status.
    using Script = std::function<void(const HttpRequest &, Request &)>;

    /// The scenario's timed commands count from the first request.
    WatchedServer(const Scenario &scenario, EventSink &events, const WatchOptions &options = {});

    /// Throws an `InputError`.
    void listen(const QHostAddress &address, quint16 port);
    quint16 port() const { return m_http.port(); }
    /// Returns the time at which it takes effect: its own, or now if that has passed.
    Time obey(const Command &command);
    /// Tells the events that it has held back to see what follows them. The run ends with its last
    /// request, or now if any is open.
    RunEnd finish();

    void setScript(Script script) { m_script = std::move(script); }
    /// The run's time, which is 0 until the first request.
    Time now() const { return m_requests == 0 ? Time() : m_clock.now(); }
    std::int64_t requests() const { return m_requests; }
    bool isIdle() const { return m_visits.empty(); }

signals:
    /// At the first request, which is time 0.
    void started(qs::RunClock clock);
    /// One job, named by its path, before any event about it. See `Trace::addJobs`.
    void requested(const qs::JobGroup &job);
    /// Something that the events do not show, and that bears on the results. Each comes once.
    void doubted(const QString &doubt);

private:
    /// A request, from its head to the end of its answer.
    struct Visit
    {
        RequestDigest digest;
        std::unique_ptr<Relay> relay = {};
        std::optional<AttemptId> id = {}; ///< Unset until it counts, which a preflight never does.
        bool isInModel = false;
        bool isPassedOn = false;
        std::optional<Reply> fault = {}; ///< It waits for the request's body.
    };

    void headArrived(HttpConnection &connection) override;
    void bodyArrived(HttpConnection &connection, QByteArrayView piece) override;
    void requestEnded(HttpConnection &connection) override;
    void drained(HttpConnection &connection) override;
    void clientLeft(HttpConnection &connection) override;
    void record(const Event &event) override;

    std::optional<HttpResponse> ownAnswerTo(const HttpRequest &http);
    std::unique_ptr<Relay> relayFor(HttpConnection &connection);
    void admit(HttpConnection &connection);
    void noteBody(HttpConnection &connection);
    void noteReply(const Reply &reply);
    void failOnceRead(HttpConnection &connection, const Reply &reply);
    void discardBody(HttpConnection &connection);
    void sendFaultIfRead(HttpConnection &connection);
    void end(HttpConnection &connection, const WatchedJobs::Outcome &outcome);
    void obeyWhatIsDue();
    void releaseSoon();
    void doubt(const QString &text);
    bool isTold(AttemptId id) const;

    WatchOptions m_options;
    RunClock m_clock;
    WatchedJobs m_jobs;
    LiveLink m_link;
    std::multimap<Time, ServerChange> m_commands; ///< That are still to come.
    Alarm m_nextCommand;
    QTimer m_release;
    std::optional<Upstream> m_upstream;
    HttpServer m_http;
    std::unordered_map<const HttpConnection *, Visit> m_visits;
    std::unordered_map<std::uint64_t, HttpConnection *> m_connections; ///< By `Visit::id`.
    Script m_script;
    QStringList m_doubts;
    Time m_lastEnd{};
    std::int64_t m_requests = 0;
    std::int64_t m_bytesReceived = 0;
};

} // namespace qs

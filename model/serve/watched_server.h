#pragma once

#include "http_server.h"
#include "model_responder.h"
#include "run_end.h"

namespace qs {

/// The classic demo's server: 0 to 5000 ms, 20% errors, and no jobs.
Scenario defaultServeScenario();
/// With as many connections as the process can have, and a minute for a client to make its move.
HttpServerOptions optionsForAnyClient();

/// The delay/error server for a client that is not ours. It tells each request as a job with one
/// attempt, so that what reads a run can read this too. Make it on the thread that it is to run on.
class WatchedServer : public QObject, private EventSink
{
    Q_OBJECT

public:
    /// Has the last word on a request's delay and status.
    using Script = std::function<void(const HttpRequest &, Request &)>;

    /// With no `events` it keeps nothing. It tells of the first `kMaxLiveJobs` requests only.
    WatchedServer(const Scenario &settings, EventSink *events,
                  const HttpServerOptions &options = optionsForAnyClient());

    /// Throws an `InputError`.
    void listen(const QHostAddress &address, quint16 port);
    quint16 port() const { return m_port; }
    /// Returns the run's time, which is 0 until the first request.
    Time change(const ServerChange &change);

    void setScript(Script script) { m_script = std::move(script); }
    Time now() const { return m_requests == 0 ? Time() : m_clock.now(); }
    std::int64_t requests() const { return m_requests; }
    /// The peaks so far.
    Totals totals() const;

signals:
    /// At the first request, which is time 0.
    void started(qs::RunClock clock);
    /// One job, named by its path, before any event about it. See `Trace::addJobs`.
    void requested(const qs::JobGroup &job);

private:
    void record(const Event &event) override;
    std::optional<HttpResponse> intercept(const HttpRequest &http) const;
    Request admit(const HttpRequest &http);
    void reportArrival(const HttpRequest &http, const Request &request);
    void reportEnd(AttemptId id, Status status);

    EventSink *m_events;
    RunClock m_clock;
    ModelResponder m_responder;
    HttpServer m_http;
    Script m_script;
    quint16 m_port = 0;
    std::int64_t m_requests = 0;
    std::int64_t m_bytesReceived = 0;
    int m_open = 0;
    int m_peakOpen = 0;
};

} // namespace qs

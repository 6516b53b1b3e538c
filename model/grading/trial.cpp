#include "trial.h"

#include "answer_plan.h"
#include "child_process.h"
#include "client_environment.h"
#include "input_error.h"
#include "reply_body.h"
#include "run_clock.h"
#include "watched_server.h"

#include <QEventLoop>
#include <QTimer>

namespace qs {
namespace {

constexpr std::chrono::milliseconds kHeartbeat{20};
/// A heartbeat that takes longer than this was held up by the machine.
constexpr Time kLateHeartbeat = 3 * kHeartbeat;

std::shared_ptr<const Scenario> scenarioOfTrial(const GradedTask &task)
{
    auto scenario = std::make_shared<Scenario>();
    scenario->name = Tr::tr("Graded limiter").toStdString();
    scenario->client.limit = task.limit;
    scenario->server.cancelOnDisconnect = true;
    return scenario;
}

QProcessEnvironment environmentOfTrial(const GradedTask &task, quint16 port)
{
    QProcessEnvironment environment =
        environmentOfClient(QUrl(QStringLiteral("http://127.0.0.1:%1").arg(port)));
    environment.insert(QStringLiteral("QUEUESCOPE_JOBS"), QString::number(task.jobs));
    environment.insert(QStringLiteral("QUEUESCOPE_LIMIT"), QString::number(task.limit));
    return environment;
}

class Trial final : public EventSink
{
public:
    explicit Trial(const TrialSettings &settings)
        : m_settings(settings), m_task(settings.task), m_trace(scenarioOfTrial(m_task)),
          m_server(m_trace.scenario(), *this, {.findsRetries = false, .maxRequests = kMaxLiveJobs})
    {
        m_trace.record({Time(), LimitSet{m_task.limit}});
        m_server.setScript(
            [this](const HttpRequest &http, Request &request) { plan(http, request); });
        QObject::connect(&m_server, &WatchedServer::requested, &m_loop,
                         [this](const JobGroup &job) {
                             m_trace.addJobs({&job, 1});
                             m_timeline.exchanges.back().start = job.at;
                         });
        QObject::connect(&m_process, &platform::ChildProcess::outputReady, &m_loop,
                         [this] { takeOutput(); });
        QObject::connect(&m_process, &platform::ChildProcess::ended, &m_loop, [this] {
            m_timeline.exitCode = m_process.exitCode();
            finish(m_process.hasCrashed() ? Ending::Crashed : Ending::Exited);
        });
        QObject::connect(&m_heartbeat, &QTimer::timeout, &m_loop, [this] { beat(); });
    }

    TrialResult run()
    {
        m_server.listen(QHostAddress::LocalHost, 0);
        startCommand();
        m_lastBeat = m_wall.now();
        m_heartbeat.start(kHeartbeat);
        m_loop.exec();

        m_process.kill();
        takeOutput();
        m_timeline.end = m_server.now();
        RunEnd end{m_timeline.end, EndReason::Interrupted, m_server.finish().totals};
        if (m_timeline.ending == Ending::Hung)
            end.reason = EndReason::Stalled;
        else if (m_timeline.ending == Ending::Exited && m_open == 0)
            end.reason = EndReason::Complete;
        return {std::move(m_timeline), std::move(m_trace), end};
    }

    void record(const Event &event) override
    {
        m_trace.record(event);
        const auto end = event.as<AttemptEnded>();
        if (!end)
            return;
        Exchange &exchange = m_timeline.exchanges[indexOf(event.job())];
        exchange.end = event.at;
        exchange.status = end->status;
        m_open -= exchange.job != 0 ? 1 : 0;
    }

private:
    void startCommand()
    {
        if (!m_process.start({m_settings.command.first(), m_settings.command.mid(1),
                              environmentOfTrial(m_task, m_server.port())})) {
            throw InputError(Tr::tr("\"%1\" cannot be started: %2")
                                 .arg(m_settings.command.first(), m_process.startError()));
        }
    }

    void plan(const HttpRequest &http, Request &request)
    {
        Exchange exchange{http.path()};
        const int job = exchange.path.mid(1).toInt();
        PlannedAnswer answer{Time(), static_cast<Status>(404)};
        if (job >= 1 && job <= m_task.jobs && exchange.path == '/' + QByteArray::number(job)) {
            exchange.job = job;
            answer = planAnswer(m_task, m_asked++);
            ++m_open;
            m_quiet = Time();
        }
        request.service = answer.delay;
        request.status = answer.status;
        exchange.body = replyBody(exchange.path, answer.status, answer.delay);
        m_timeline.exchanges.push_back(std::move(exchange));
        if (m_server.requests() > 3 * m_task.jobs + 10)
            finish(Ending::Flooded);
    }

    // Keeps many times what a right answer needs, and no more.
    void takeOutput()
    {
        const qsizetype room =
            (qsizetype{1} << 20) + qsizetype{100} * m_task.jobs - m_timeline.output.size();
        m_timeline.output += m_process.readAll().left(room);
    }

    void beat()
    {
        const Time wall = m_wall.now();
        const Time passed = wall - std::exchange(m_lastBeat, wall);
        if (passed > kLateHeartbeat)
            m_timeline.pauses.push_back({m_server.now() - passed + kHeartbeat, m_server.now()});
        m_quiet = m_open > 0 ? Time() : m_quiet + std::min(passed, kLateHeartbeat);

        if (m_settings.onProgress)
            m_settings.onProgress(m_asked);
        if (m_settings.interrupt != nullptr && *m_settings.interrupt)
            finish(Ending::Interrupted);
        else if (m_quiet > m_settings.patience * (m_asked == 0 ? 2 : 1))
            finish(Ending::Hung);
    }

    void finish(Ending ending)
    {
        if (!std::exchange(m_finished, true))
            m_timeline.ending = ending;
        m_loop.quit();
    }

    const TrialSettings &m_settings;
    GradedTask m_task;
    Timeline m_timeline;
    Trace m_trace;
    WatchedServer m_server;
    platform::ChildProcess m_process;
    QTimer m_heartbeat;
    QEventLoop m_loop;
    RunClock m_wall;
    Time m_lastBeat{};
    Time m_quiet{}; ///< For how long the command has had nothing open.
    int m_asked = 0;
    int m_open = 0;
    bool m_finished = false;
};

} // namespace

TrialResult runTrial(const TrialSettings &settings)
{
    return Trial(settings).run();
}

} // namespace qs

// How long after the server sends a reply it has the request that takes over the slot.

#include "live_run.h"
#include "main_window.h"
#include "scenario_reader.h"

#include <QApplication>
#include <QEventLoop>

using namespace qs;

namespace {

constexpr double kTargetMs = 2;

// One slot, so that each request follows from the reply before it.
Scenario chainOfJobs()
{
    return readScenario(parseJson(R"({"jobs": [{"count": 2000}], "client": {"limit": 1},
                                      "server": {"service_ms": {"uniform": [2, 12]}}})"));
}

double report(const char *name, const Trace &trace)
{
    std::vector<Time> gaps;
    Time answered = kNever;
    for (Position position = 0; position < trace.size(); ++position) {
        const Event &event = trace.event(position);
        if (event.kind != EventKind::RequestMoved)
            continue;
        if (event.requestState() == RequestState::Answered)
            answered = event.at;
        else if (answered != kNever)
            gaps.push_back(event.at - answered);
    }
    const TimeStatistics times = statisticsOf(gaps).value();
    std::printf("reply to next request, %-17s p50 %.2f ms  p99 %.2f ms\n", name, toMs(times.p50),
                toMs(times.p99));
    return toMs(times.p99);
}

} // namespace

int main(int argc, char **argv)
{
    const QApplication application(argc, argv);
    Trace alone(std::make_shared<Scenario>(chainOfJobs()));
    runLive(alone.scenario(), {&alone});
    report("no window:", alone);

    MainWindow window;
    window.resize(1920, 1080);
    window.show();
    window.run().open(chainOfJobs(), Mode::Live);
    QEventLoop loop;
    QObject::connect(&window.run(), &OpenRun::changed, &loop, [&] {
        if (window.run().traced().summary)
            loop.quit();
    });
    loop.exec();
    const bool met = report("window animating:", window.run().trace()) < kTargetMs;
    std::printf("under %.0f ms at the 99th percentile: %s\n", kTargetMs, met ? "ok" : "MISSED");
    return met ? 0 : 1;
}

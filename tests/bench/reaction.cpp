// How long after the server sends a reply it has the request that takes over the slot.

#include "live_run.h"
#include "main_window.h"
#include "own_home.h"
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

bool report(const QString &name, const Trace &trace)
{
    std::vector<Time> gaps;
    Time answered = kNever;
    for (Position position = 0; position < trace.size(); ++position) {
        const Event &event = trace.event(position);
        const auto request = event.as<RequestMoved>();
        if (!request)
            continue;
        if (request->state == RequestState::Answered)
            answered = event.at;
        else if (answered != kNever)
            gaps.push_back(event.at - answered);
    }
    const TimeStatistics times = statisticsOf(gaps).value();
    const bool met = toMs(times.p99) < kTargetMs;
    std::printf("%-20s p50 %.2f ms, p99 %.2f ms, against %.0f: %s\n", qPrintable(name),
                toMs(times.p50), toMs(times.p99), kTargetMs, met ? "ok" : "MISSED");
    return met;
}

} // namespace

int main(int argc, char **argv)
{
    const test::OwnHome home;
    const QApplication application(argc, argv);
    Trace alone(std::make_shared<Scenario>(chainOfJobs()));
    runLive(alone.scenario(), {&alone});
    report(QStringLiteral("no window"), alone);

    bool met = true;
    for (const QSize size : {QSize(1280, 720), QSize(1920, 1080)}) {
        MainWindow window;
        window.resize(size);
        window.navigator().go(&Workspace::setAllControls, true);
        window.show();
        window.bench().open({chainOfJobs()}, {}, Mode::Live);
        QEventLoop loop;
        QObject::connect(&window.bench(), &Workbench::changed, &loop, [&] {
            if (window.bench().runs().end())
                loop.quit();
        });
        loop.exec();
        met = report(QStringLiteral("window of %1x%2").arg(size.width()).arg(size.height()),
                     window.bench().view().trace())
              && met;
    }
    return met ? 0 : 1;
}

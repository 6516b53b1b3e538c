// How long a frame of stage and waterfall takes at 1920x1080, and how much memory a trace needs.

#include "platform.h"
#include "scenario_reader.h"
#include "stage.h"
#include "traced_run.h"
#include "waterfall.h"

#include <QElapsedTimer>
#include <QGuiApplication>

#include <random>

using namespace qs;
using namespace std::chrono_literals;

namespace {

constexpr int kFrames = 1000;
constexpr double kFrameTargetMs = 8;
constexpr double kMemoryTargetMb = 400;

double peakMegabytes()
{
    return static_cast<double>(platform::peakMemory()) / 1e6;
}

// Split as in the window, but with none of the width given to a side panel.
void paintFrame(QImage &image, const Trace &trace, const Frame &frame, Time end)
{
    const QSizeF stage(1920, 580);
    const QSizeF lower(1920, 500);
    QPainter painter(&image);
    Canvas canvas(painter, Theme::light());
    painter.fillRect(image.rect(), canvas.theme.card);
    paintStage(canvas, stage, trace, frame);
    const double scale = viewScale(lower, false);
    painter.translate(0, stage.height());
    painter.scale(scale, scale);
    paintWaterfall(canvas, {QPointF(), lower / scale}, trace, {false, Time(), end}, frame);
}

bool measure(const char *name, const TracedRun &run, bool playing, double targetMs = kFrameTargetMs)
{
    const Time end = run.summary.value().end.at;
    QImage image(1920, 1080, QImage::Format_RGB32);
    std::mt19937_64 random(1);
    std::vector<Time> times;
    for (int index = 0; index < kFrames; ++index) {
        const Frame frame = playing ? Frame{end / 3 + index * 16ms, {}, {.speed = 1}}
                                    : Frame{Time(random() % end.count())};
        QElapsedTimer timer;
        timer.start();
        paintFrame(image, *run.trace, frame, end);
        times.emplace_back(timer.nsecsElapsed() / 1000);
    }
    const TimeStatistics frames = statisticsOf(times).value();
    const bool met = toMs(frames.p99) <= targetMs;
    std::printf("%-36s %-8s p50 %5.2f ms  p99 %5.2f ms  %s\n", name,
                playing ? "playing" : "seeking", toMs(frames.p50), toMs(frames.p99),
                met ? "ok" : "MISSED");
    return met;
}

} // namespace

int main(int argc, char **argv)
{
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QGuiApplication application(argc, argv);
    const std::pair<const char *, QStringList> cases[] = {
        {"100 jobs", {QStringLiteral("jobs.0.count=100")}},
        {"1,000,000 jobs, all at once", {QStringLiteral("jobs.0.count=1000000")}},
        {"1,000,000 jobs, random arrivals",
         {QStringLiteral("jobs.0.count=1000000"),
          QStringLiteral(R"(jobs.0.every_ms={"exponential": 1040})")}},
        {"1,000,000 jobs, limit 200",
         {QStringLiteral("jobs.0.count=1000000"), QStringLiteral("client.limit=200"),
          QStringLiteral("network=null")}}};

    bool met = true;
    for (const auto &[name, overrides] : cases) {
        const TracedRun run = simulateTraced(std::make_shared<Scenario>(
            loadScenario(QStringLiteral("classic"),
                         overrides + QStringList{QStringLiteral("jobs.0.size_bytes=0")})));
        met = measure(name, run, true) && met;
        met = measure(name, run, false) && met;
    }
    const bool fits = peakMegabytes() <= kMemoryTargetMb;
    std::printf("peak memory of the whole process: %.0f MB  %s\n", peakMegabytes(),
                fits ? "ok" : "MISSED");

    for (const auto &[name, size] :
         {std::pair("3 jobs of 240 parts", 50'000), {"3 jobs of 10,000 parts", 1200}}) {
        const TracedRun run = simulateTraced(std::make_shared<Scenario>(
            loadScenario(QStringLiteral("parts-too-small"),
                         {QStringLiteral("client.parts.size_bytes=%1").arg(size),
                          QStringLiteral("client.parts.at_once=4")})));
        for (const bool playing : {true, false})
            met = measure(name, run, playing) && met;
    }

    constexpr double kFleetTargetMs = 1000.0 / 60;
    const TracedRun fleet =
        simulateTraced(std::make_shared<Scenario>(loadScenario(QStringLiteral(FLEET_SCENARIO))));
    for (const bool playing : {true, false})
        met = measure("1,000 clients and 100 servers", fleet, playing, kFleetTargetMs) && met;
    std::printf("peak memory with that too: %.0f MB\n", peakMegabytes());
    return met && fits ? 0 : 1;
}

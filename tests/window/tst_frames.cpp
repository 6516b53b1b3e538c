#include "suite.h"

#include "drawing.h"
#include "files.h"
#include "fleet_plan.h"
#include "picture.h"
#include "presets.h"
#include "race.h"
#include "races.h"
#include "scenario_reader.h"
#include "stage.h"
#include "traced_run.h"

#include <set>

using namespace Qt::StringLiterals;
using namespace std::chrono_literals;

namespace qs::test {

/// What must hold in every frame of a playing run, told from what was drawn.
class FramesTest : public QObject
{
    Q_OBJECT

#ifdef __SANITIZE_ADDRESS__
    static constexpr Time kFrameTime = 930ms; // Painting is thirty times as slow there.
#else
    static constexpr Time kFrameTime = 40ms;
#endif

    /// A preset, and then settings as for `--set`.
    static TracedRun traced(const QString &words)
    {
        const QStringList parts = words.split(u' ');
        return simulateTraced(
            std::make_shared<Scenario>(loadScenario(parts.first(), parts.mid(1))));
    }

    static std::vector<Frame> framesOf(Time from, Time end, double speed, Time longest = 20s)
    {
        std::vector<Frame> frames;
        for (Time watched{}; watched <= longest; watched += kFrameTime) {
            const Time time = from + fromMs(toMs(watched) * speed);
            const Time overrun = std::max(Time(), fromMs(toMs(time - end) / speed));
            if (overrun > Motion::kMaxOverrun)
                break;
            frames.push_back({.time = std::min(time, end),
                              .motion = {.speed = speed, .overrun = overrun},
                              .isNarrow = true});
        }
        return frames;
    }

    static int leadingNumber(QString text)
    {
        static const QRegularExpression digits(u"\\d+"_s);
        return digits.match(text.remove(u',')).captured().toInt();
    }

    static bool isEmptyGround(const QColor &fill)
    {
        const Theme &theme = Theme::light();
        return !fill.isValid() || fill == theme.card || fill == theme.line
               || fill == blend(theme.card, theme.ground, 0.7);
    }

    static QString untrueSlots(const Drawing &drawing, const StagePlan &plan)
    {
        const QStringList texts = drawing.texts();
        const int counted = leadingNumber(texts.value(texts.indexOf(u"In flight"_s) + 1));
        int full = leadingNumber(drawing.textsIn(plan.flight.footer()).filter(u"+"_s).value(0));
        const QSizeF cell = plan.flight.cell(0).size();
        const QRectF area = plan.flight.bounds().adjusted(-1, -1, 1, 1);
        for (const Drawing::Drawn &mark : drawing.marks()) {
            const bool isCell = std::abs(mark.box.width() - cell.width()) < 0.1
                                && std::abs(mark.box.height() - cell.height()) < 0.1
                                && area.contains(mark.box);
            const bool isUnderlay = plan.flight.look() != Look::Dot && !mark.stroke.isValid();
            if (!isCell || mark.isText() || isUnderlay || isEmptyGround(mark.fill))
                continue;
            const bool isPoolObject = plan.flight.look() != Look::Dot
                                      && drawing.textsIn(mark.box).join(u' ').contains(u'#');
            full += isPoolObject ? 0 : 1;
        }
        return full == counted ? QString()
                               : u"%1 slots are full under a count of %2"_s.arg(full).arg(counted);
    }

    static QString untrueSlots(const Drawing &drawing, const FleetPlan &plan)
    {
        const Theme &theme = Theme::light();
        for (const auto &[client, card] : plan.clients.cards({})) {
            const QRectF area = card;
            const auto full =
                std::ranges::count_if(drawing.marks(), [&](const Drawing::Drawn &mark) {
                    const bool isDot = mark.box.height() > 7 && mark.box.height() < 14
                                       && (mark.fill == theme.flight.strong
                                           || mark.fill == theme.bystander.strong);
                    return !mark.isText() && area.contains(mark.box)
                           && (isDot || mark.fill == theme.flight.wash);
                });
            const int counted = leadingNumber(drawing.textsIn(card).value(1));
            if (full != counted)
                return u"client %1 has %2 full under a count of %3"_s.arg(client + 1)
                    .arg(full)
                    .arg(counted);
        }
        return {};
    }

    /// In a fleet the tokens are requests, of which a job may have several.
    static QString jobWithTwoTokens(const Trace &trace, const StageLayout &layout)
    {
        std::set<JobId> seen;
        for (const Token &token : layout.tokens) {
            const bool isOfServer = token.size.height < 23;
            if (!trace.isFleet() && !isOfServer && !seen.insert(token.job).second)
                return u"job %1 has two tokens"_s.arg(number(token.job));
        }
        return {};
    }

    /// `size` is one at which the stage has a scale of 1.
    static QString firstFault(const Trace &trace, QSizeF size, const std::vector<Frame> &frames)
    {
        constexpr double kDrop = 7.5;
        for (const Frame &frame : frames) {
            StageLayout layout;
            const auto drawn = [&](const Motion &motion) {
                Frame with = frame;
                with.motion = motion;
                return Drawing(
                    size, [&](Canvas &canvas) { layout = paintStage(canvas, size, trace, with); });
            };
            const Drawing settled = drawn({});
            const Drawing playing = drawn(frame.motion);
            const QString fault =
                (trace.isFleet() ? untrueSlots(playing, FleetPlan(trace, size))
                                 : untrueSlots(playing, StagePlan(trace, size, frame.time)))
                + playing.cutOrCoveredText() + playing.namelessMover(settled, kDrop)
                + jobWithTwoTokens(trace, layout);
            if (!fault.isEmpty())
                return u"at %1 + %2 ms: %3"_s.arg(toMs(frame.time))
                    .arg(toMs(frame.motion.overrun))
                    .arg(fault);
        }
        return {};
    }

    static void addPresetRows()
    {
        QTest::addColumn<QString>("scenario");
        for (const QString &name : presetNames())
            QTest::newRow(qPrintable(name)) << name;
    }

    static constexpr QSizeF kRoomy{980, 340};
    static constexpr QSizeF kSmallest{780, 235};
    static constexpr QSizeF kNarrowest{700, 530};

private slots:
    void everyFrameOfAPresetIsTrueAndLegible_data()
    {
        addPresetRows();
    }

    // At the speed of its GIF, which takes at most 20 s.
    void everyFrameOfAPresetIsTrueAndLegible()
    {
        const QFETCH(QString, scenario);
        const TracedRun run = traced(scenario);
        const Time end = run.summary->end.at;
        const std::vector<Frame> frames =
            framesOf({}, end, std::max(1.0, toSeconds(end) / 20), 23s);
        QCOMPARE(firstFault(*run.trace, kRoomy, frames), QString());
        for (const QSizeF size : {kSmallest, kNarrowest})
            QCOMPARE(
                firstFault(*run.trace, size, framesOf({}, end, std::max(1.0, toSeconds(end) / 3))),
                QString());
    }

    void soIsEveryFrameOfOtherRunsAtAnySpeed_data()
    {
        QTest::addColumn<QString>("scenario");
        for (const char *words :
             {"classic jobs.0.count=3", "classic jobs.0.count=200000 jobs.0.size_bytes=0",
              "classic jobs.0.count=2000 client.limit=400 network=null",
              "classic client.limit=10 network=null jobs.0.count=99 server.service_ms=200",
              "classic client.retry.max=3 client.retry.base_ms=700 server.error_rate=0.6",
              "classic client.retry.max=3 client.retry.base_ms=700 client.retry.hold_slot=true "
              "server.capacity=2",
              "classic client.start_delay_ms=600 client.retry.max=2 client.retry.base_ms=900 "
              "server.capacity=2",
              "classic client.queue.order=lifo client.queue.timeout_ms=2000 jobs.0.count=30 "
              "jobs.0.every_ms=300",
              "classic client.hedge.after_ms=1500 client.timeout_ms=4000 server.hang_rate=0.3",
              "classic server.capacity=1 server.queue=5 server.hang_rate=0.2 "
              "client.timeout_ms=3000",
              "flaky-parts jobs.0.count=30 client.limit=20 client.parts.at_once=3 "
              "network.connections=40",
              "classic clients=2 servers=2 jobs.0.count=16",
              "classic client.limit=8 client.rate.count=5 client.rate.per_ms=2000 jobs.0.count=30 "
              "network.rtt_ms=80",
              "classic client.retry.max=3 client.retry.base_ms=800 jobs.0.every_ms=500 "
              "server.down=true network.rtt_ms=120",
              "store-adaptive jobs.0.count=20000 server.queue=30", "retry-jitter",
              "store-adaptive"})
            QTest::newRow(words) << QString::fromLatin1(words);
    }

    void soIsEveryFrameOfOtherRunsAtAnySpeed()
    {
        const QFETCH(QString, scenario);
        const TracedRun run = traced(scenario);
        const Time end = run.summary->end.at;
        for (const double speed : {0.1, 1.0, 5.0, 100.0}) {
            for (const QSizeF size : {kRoomy, kSmallest}) {
                const QString fault = firstFault(
                    *run.trace, size,
                    framesOf(speed == 1 ? Time() : end * 2 / 3, end, speed, speed == 1 ? 6s : 2s));
                QVERIFY2(
                    fault.isEmpty(),
                    qPrintable(u"%1 times, %2 wide, %3"_s.arg(speed).arg(size.width()).arg(fault)));
            }
        }
    }

    void soAreFramesOfRandomScenarios()
    {
        QFile file;
        openForReading(file, QStringLiteral(SOURCE_DIR "/tests/data/release-385e113/runs.jsonl"));
        for (const QByteArray &line : file.readAll().trimmed().split('\n')) {
            const Json kept = parseJson(line.toStdString());
            if (!kept.contains("scenario"))
                continue;
            const TracedRun run =
                simulateTraced(std::make_shared<Scenario>(readScenario(kept["scenario"])));
            const Time end = std::max(run.trace->lastTime(), Time(1ms));
            const double speed = toSeconds(end) / 10;
            const QString fault =
                firstFault(*run.trace, kRoomy, framesOf(end / 9, end, speed, 400ms));
            QVERIFY2(fault.isEmpty(), qPrintable(fault + u' ' + QString::fromUtf8(line)));
        }
    }

    void noLabelOfTheWaterfallOrTheChartsIsCutOrCovered_data()
    {
        addPresetRows();
    }

    void noLabelOfTheWaterfallOrTheChartsIsCutOrCovered()
    {
        const QFETCH(QString, scenario);
        const TracedRun run = traced(scenario);
        const Time end = run.summary->end.at;
        const QSizeF size(960, 400);
        for (const View view : {View::Waterfall, View::Charts}) {
            for (Time time = end; time >= Time(); time -= end / (400ms / kFrameTime + 1)) {
                const Drawing drawing(size, [&](Canvas &canvas) {
                    paintPicture(canvas, size, view, {run.trace, end}, {time});
                });
                QCOMPARE(drawing.cutOrCoveredText(), QString());
            }
        }
    }

    void norIsOneOfAComparison()
    {
        const QSizeF size(960, 540);
        for (const RacePreset &preset : racePresets()) {
            Race race;
            for (const QString &name : preset.presets) {
                const TracedRun run = traced(name);
                race.lanes.push_back({name, run.trace, run.summary.value()});
            }
            for (Time time = race.end(); time >= Time();
                 time -= race.end() / (400ms / kFrameTime + 1)) {
                const Drawing drawing(size, [&](Canvas &canvas) {
                    paintRacePicture(canvas, size, race, preset.title, {time});
                });
                QCOMPARE(drawing.cutOrCoveredText(), QString());
            }
        }
    }

    void theChecksFindWhatTheyLookFor()
    {
        const auto drawn = [](double width, std::optional<QRectF> box) {
            return Drawing({200, 100}, [&](Canvas &canvas) {
                canvas.text({10, 10, width, 20}, u"upload 10"_s, kBodyType, canvas.theme.text);
                if (box)
                    canvas.box(*box, 4, canvas.theme.flight.strong);
            });
        };
        QCOMPARE(drawn(100, QRectF(10, 40, 30, 30)).cutOrCoveredText(), QString());
        QVERIFY(drawn(40, {}).cutOrCoveredText().startsWith(u"cut"));
        QVERIFY(drawn(100, QRectF(30, 15, 2, 30)).cutOrCoveredText().contains(u"is under"));
        QVERIFY(!drawn(100, QRectF(10, 40, 30, 30))
                     .namelessMover(drawn(100, QRectF(50, 40, 30, 30)), 7)
                     .isEmpty());
    }
};

QS_SUITE(FramesTest);

} // namespace qs::test

#include "tst_frames.moc"

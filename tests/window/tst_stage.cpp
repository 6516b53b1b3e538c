#include "suite.h"

#include "drawing.h"
#include "format.h"
#include "picture.h"
#include "picture_file.h"
#include "scenario_reader.h"
#include "stage.h"
#include "traced_run.h"

using namespace std::chrono_literals;

namespace qs::test {

class StageTest : public QObject
{
    Q_OBJECT

    static constexpr QSizeF kSize{980, 330};

    static TracedRun traced(const char *json)
    {
        return simulateTraced(std::make_shared<Scenario>(readScenario(parseJson(json))));
    }

    static StageLayout layoutAt(const TracedRun &run, const Frame &frame)
    {
        return layOutStage(*run.trace, StagePlan(*run.trace, kSize, frame.time), frame);
    }

    /// The tokens of one job, every 10 ms of a playing run; unset where it has none.
    static std::vector<std::optional<Token>> trailOf(const TracedRun &run, int job)
    {
        std::vector<std::optional<Token>> trail;
        const Time end = run.summary->end.at;
        for (Time time{}; time < end + Motion::kMaxOverrun; time += 10ms) {
            const StageLayout layout =
                layoutAt(run, {.time = std::min(time, end),
                               .motion = {.speed = 1, .overrun = std::max(Time(), time - end)}});
            const auto token = std::ranges::find(layout.tokens, jobAt(job - 1), &Token::job);
            trail.push_back(token == layout.tokens.end() ? std::nullopt : std::optional(*token));
        }
        return trail;
    }

private slots:
    void onlyWorkThatTheClientHasLeftIsCalledAbandoned()
    {
        const TracedRun run =
            traced(R"({"jobs": [{"service_ms": 900}], "client": {"timeout_ms": 500}})");
        const auto marksAt = [&](Time moment) {
            const QTemporaryDir folder;
            QFile file(folder.filePath(QStringLiteral("stage.svg")));
            savePicture(file.fileName(), {1280, 720}, Theme::light(), {moment},
                        [&](Canvas &canvas, QSizeF size, const Frame &frame) {
                            paintPicture(canvas, size, View::Stage, {run.trace, 1s}, frame);
                        });
            return file.open(QIODevice::ReadOnly) ? file.readAll().count(">abandoned<") : -1;
        };
        QCOMPARE(marksAt(400ms), 0);
        QCOMPARE(marksAt(600ms), 1);
    }

    void freeSlotsAreDrawn()
    {
        const TracedRun run =
            traced(R"({"jobs": [{"count": 2, "service_ms": 100}], "client": {"limit": 5}})");
        QCOMPARE(layoutAt(run, {50ms}).emptyCells.size(), 3);
    }

    void aTokenCanBeFollowedFromTheQueueToItsEnd_data()
    {
        QTest::addColumn<QByteArray>("scenario");
        QTest::newRow("a hand-over") << QByteArray(
            R"({"jobs": [{"count": 4, "service_ms": 1000}], "client": {"limit": 3}})");
        QTest::newRow("jobs that end before their token is in") << QByteArray(
            R"({"jobs": [{"count": 4, "service_ms": {"list": [900, 20, 0, 500]}}], "client": {"limit": 2}})");
        QTest::newRow("a retry that queues again") << QByteArray(
            R"({"jobs": [{"service_ms": 900, "fail_first": 1}, {"count": 3, "service_ms": 1500}],
                "client": {"limit": 1, "retry": {"max": 1, "base_ms": 1200}}})");
        QTest::newRow("a retry that keeps its slot") << QByteArray(
            R"({"jobs": [{"count": 4, "service_ms": 900, "fail_first": 1}],
                "client": {"limit": 2, "retry": {"max": 1, "hold_slot": true}}})");
    }

    void aTokenCanBeFollowedFromTheQueueToItsEnd()
    {
        const QFETCH(QByteArray, scenario);
        const TracedRun run = traced(scenario.constData());
        for (const int job : {1, 2, 3, 4}) {
            const std::vector<std::optional<Token>> trail = trailOf(run, job);
            QVERIFY(std::ranges::all_of(trail, &std::optional<Token>::has_value));
            for (std::size_t next = 1; next < trail.size(); ++next)
                QVERIFY(QLineF(trail[next - 1]->centre, trail[next]->centre).length() < 18);
            QVERIFY(StagePlan(*run.trace, kSize, {}).done.contains(trail.back()->centre));
        }
    }

    void aTokenThatHasFinishedDoesNotWaitInAnotherJobsSlot()
    {
        const TracedRun run =
            traced(R"({"jobs": [{"count": 6, "service_ms": 2000}], "client": {"limit": 3}})");
        const QRectF lanes = StagePlan(*run.trace, kSize, {}).flight.bounds();
        for (const Token &token : layoutAt(run, {.time = 2200ms, .motion = {.speed = 1}}).tokens)
            QVERIFY(number(token.job) > 3 || !lanes.intersects(token.rect()));
    }

    void aTokenLandsOnItsOwnRowWhenLaterJobsAreAStream()
    {
        Json scenario = parseJson(R"({"jobs": [{"count": 24, "every_ms": 300}],
            "client": {"limit": 8, "timeout_ms": 3000, "retry": {"max": 2, "base_ms": 1000, "jitter": "equal"}},
            "network": {"rtt_ms": 100},
            "server": {"service_ms": {"uniform": [900, 1800]}, "capacity": 2, "queue": 3}})");
        for (int seed = 0; seed < 10; ++seed) {
            scenario["seed"] = seed;
            const TracedRun run = traced(scenario.dump().c_str());
            for (Time time{}; time < run.summary->end.at; time += 40ms) {
                const StageLayout layout = layoutAt(run, {.time = time, .motion = {.speed = 1}});
                for (const StageItem &row : layout.items) {
                    const auto isOfOtherJob = [&](const Token &token) {
                        return token.job != row.job && row.rect.contains(token.centre);
                    };
                    QVERIFY2(
                        row.role != Role::Done || std::ranges::none_of(layout.tokens, isOfOtherJob),
                        qPrintable(QStringLiteral("seed %1, %2 ms").arg(seed).arg(toMs(time))));
                }
            }
        }
    }

    void noTokenVanishesFromAQueueThatLeadsToSmallCells()
    {
        const TracedRun run = traced(R"({"jobs": [{"count": 9, "service_ms": 9000}],
            "client": {"limit": 40, "rate": {"count": 5, "per_ms": 3000}}})");
        const std::vector<std::optional<Token>> trail = trailOf(run, 7);
        QVERIFY(std::all_of(trail.begin(), trail.begin() + 300,
                            std::mem_fn(&std::optional<Token>::has_value)));
        for (const int job : {2, 3, 4, 5}) {
            const std::vector<std::optional<Token>> early = trailOf(run, job);
            const auto gone = std::ranges::find(early, false, &std::optional<Token>::has_value);
            QVERIFY(gone[-1].value().centre.x()
                    > StagePlan(*run.trace, kSize, {}).queueColumn.right());
        }
    }

    void aLongNameIsShortenedInItsMiddleAndKeepsItsTotal()
    {
        const TracedRun run = traced(
            R"({"jobs": [{"name": "/css/fonts/josefinsans/a-long-name-regular.woff", "service_ms": 40}]})");
        const QString texts =
            Drawing(kSize, [&](Canvas &canvas) { paintStage(canvas, kSize, *run.trace, {1s}); })
                .texts()
                .join(u'|');
        QVERIFY2(texts.contains(QLatin1String(".woff|total 40 ms")), qPrintable(texts));
    }

    void aLongNameHasTwoLinesInATallSlotAndGivesWayToItsNumberInTheServer()
    {
        const TracedRun run = traced(R"({"client": {"limit": 1}, "jobs": [
            {"name": "Department timetable 2027.xlsx", "service_ms": 2000}]})");
        const QSizeF size(720, 330);
        const Frame frame{.time = 1s, .isNarrow = true};
        const Drawing drawing(size,
                              [&](Canvas &canvas) { paintStage(canvas, size, *run.trace, frame); });
        const QString texts = drawing.texts().join(u' ');
        QVERIFY2(texts.contains(QLatin1String("Department timetable 2027.xlsx")),
                 qPrintable(texts));
        QVERIFY2(drawing.texts().contains(QLatin1String("job 1")), qPrintable(texts));
        QCOMPARE(drawing.cutOrCoveredText(), QString());
    }

    void aRefusalBouncesOffTheServerAndOnlyThenTurnsRed()
    {
        const TracedRun run = traced(
            R"({"jobs": [{"count": 2, "service_ms": 3000}], "client": {"limit": 2}, "server": {"capacity": 1}})");
        const std::vector<std::optional<Token>> trail = trailOf(run, 2);
        const auto red = std::ranges::find(trail, &Theme::failed,
                                           [](const auto &token) { return token->style.tone; });
        const double wall = StagePlan(*run.trace, kSize, {}).serverBox.left();
        QVERIFY(std::abs(red[0]->rect().right() - wall) < 18);
        QVERIFY(red[2]->centre.x() < red[0]->centre.x());
    }

    void handOversTooFastToFollowBecomeAStreamAndSlowMotionBringsTokensBack()
    {
        const TracedRun run =
            traced(R"({"jobs": [{"count": 300, "service_ms": 20}], "client": {"limit": 1}})");
        const StagePlan plan(*run.trace, kSize, {});
        const auto travelling = [&](const StageLayout &layout) {
            return std::ranges::count_if(layout.tokens, [&](const Token &token) {
                return token.centre.x() > plan.flightColumn.right()
                       && token.centre.x() < plan.done.left();
            });
        };
        const StageLayout fast = layoutAt(run, {.time = 3010ms, .motion = {.speed = 1}});
        QVERIFY(fast.stream.size() > 20 && travelling(fast) == 0);
        const StageLayout slow = layoutAt(run, {.time = 3010ms, .motion = {.speed = 0.04}});
        QVERIFY(slow.stream.empty() && travelling(slow) > 0);
    }

    void aStreamKeepsTheShareOfRetries()
    {
        const TracedRun run = traced(
            R"({"jobs": [{"count": 20000}], "server": {"service_ms": {"uniform": [50, 250]}, "error_rate": 0.05},
            "client": {"limit": 250, "retry": {"max": 3, "base_ms": 300}}})");
        const std::vector<Particle> stream =
            layoutAt(run, {.time = 5s, .motion = {.speed = 1}}).stream;
        const auto retries = std::ranges::count(stream, &Theme::backoff, &Particle::tone);
        QVERIFY(retries > 0
                && retries * 6 < std::ranges::count(stream, &Theme::ok, &Particle::tone));
    }

    void whatWasShownInItsPlaceDoesNotTravelAgain()
    {
        const TracedRun run =
            traced(R"({"jobs": [{"count": 2, "service_ms": 1000}], "client": {"limit": 1}})");
        const auto doneAt = [&](Time since) {
            const StageLayout layout = layoutAt(run, {.time = 1100ms, .motion = {1, since}});
            return std::ranges::count(layout.items, Role::Done, &StageItem::role);
        };
        QCOMPARE(doneAt(999ms), 0);
        QCOMPARE(doneAt(1000ms), 1);
    }

    void aLongQueueIsCountedAndNotDrawn()
    {
        const TracedRun run =
            traced(R"({"jobs": [{"count": 5001, "service_ms": 10}], "client": {"limit": 1}})");
        const StageLayout layout = layoutAt(run, {});
        const auto queued = std::ssize(layout.tokens) - 1;
        QVERIFY(queued > 5 && queued < 100);
        QCOMPARE(layout.overflows.at(0).second,
                 QStringLiteral("+%1 more").arg(formatCount(5000 - queued)));
    }

    void aBurstOfRefusalsIsWideEnoughToSeeAndIsCounted()
    {
        const TracedRun run =
            traced(R"({"jobs": [{"count": 58, "service_ms": 400}], "server": {"capacity": 8}})");
        const Drawing drawing(kSize, [&](Canvas &canvas) {
            paintWaterfallWithLegend(canvas, kSize, {run.trace, 400ms}, {400ms}, false);
        });
        QVERIFY(drawing.texts().contains(QLatin1String("50 failed")));
        QCOMPARE(std::ranges::count_if(drawing.marks(),
                                       [](const Drawing::Drawn &mark) {
                                           return !mark.isText()
                                                  && mark.fill == Theme::light().failed.strong
                                                  && mark.box.width() > 6 && mark.box.top() > 30;
                                       }),
                 50);
    }

    void aFinishedJobNamesItsWaitItsReplyTimeAndItsTotal()
    {
        const TracedRun run = traced(
            R"({"jobs": [{"count": 2, "service_ms": {"list": [3000, 2000]}}], "client": {"limit": 1}})");
        const QStringList texts = Drawing(kSize, [&](Canvas &canvas) {
                                      paintStage(canvas, kSize, *run.trace, {5s});
                                  }).texts();
        QVERIFY(texts.contains(
            QStringLiteral("wait %1 · reply %2").arg(formatTime(3s), formatTime(2s))));
        QVERIFY(texts.contains(QStringLiteral("total %1").arg(formatTime(5s))));
        QCOMPARE(run.summary->reply->max, 3s);
        QCOMPARE(run.summary->latency->max, 5s);
    }
};

QS_SUITE(StageTest);

} // namespace qs::test

#include "tst_stage.moc"

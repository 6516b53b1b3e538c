#include "suite.h"

#include "answer_plan.h"
#include "reply_body.h"
#include "verdict.h"

#include <map>

namespace qs::test {
namespace {

using namespace std::chrono_literals;

/// A client that plays against the planned answers in virtual time.
struct MadeUpLimiter
{
    int width;
    bool batches = false;
    bool leaks = false;
    bool printsAsTheyCome = false;
    Time lag{}; ///< That each request takes to send; it sends one at a time.

    Timeline play(const GradedTask &task) const
    {
        Timeline timeline;
        std::multimap<Time, Status> open;
        int usable = width;
        Time now{};
        for (int job = 1; job <= task.jobs && usable > 0;) {
            if (std::ssize(open) < usable) {
                now += job == 1 ? Time() : lag;
                const PlannedAnswer answer = planAnswer(task, job - 1);
                const QByteArray path = '/' + QByteArray::number(job);
                timeline.exchanges.push_back({path, job++, now, now + answer.delay, answer.status,
                                              replyBody(path, answer.status, answer.delay)});
                open.emplace(now + answer.delay, answer.status);
                continue;
            }
            for (auto ends = batches ? open.size() : 1; ends > 0; --ends) {
                const auto ended = open.extract(open.begin());
                now = std::max(now, ended.key());
                usable -= leaks && !isSuccess(ended.mapped()) ? 1 : 0;
            }
        }
        timeline.ending = usable > 0 ? Ending::Exited : Ending::Hung;
        timeline.end = usable > 0 ? open.rbegin()->first : now + 10s;

        std::vector<Exchange> printed = timeline.exchanges;
        if (printsAsTheyCome)
            std::ranges::stable_sort(printed, {}, &Exchange::end);
        for (const Exchange &exchange : printed)
            timeline.output += exchange.body + '\n';
        return timeline;
    }
};

QByteArray failedChecks(const GradedTask &task, const Timeline &timeline)
{
    QByteArrayList names;
    for (const Check &check : judge(task, timeline)) {
        if (!check.passed)
            names << check.name;
    }
    return names.join(' ');
}

class VerdictTest : public QObject
{
    Q_OBJECT

    static inline const GradedTask kTask{3, 12, true};

    static QByteArray detail(const Timeline &timeline, std::size_t check)
    {
        return judge(kTask, timeline).at(check).detail.toUtf8();
    }

private slots:
    void eachFaultShowsAtEverySize()
    {
        for (const int limit : {2, 3, 5, 8, 50}) {
            for (const int jobs : {limit + 1, 4 * limit, 1000}) {
                const GradedTask task{limit, jobs, true};
                const auto failed = [&](const MadeUpLimiter &limiter) {
                    return failedChecks(task, limiter.play(task));
                };
                QCOMPARE(failed({limit}), "");
                QCOMPARE(failed({limit + 1}), "limit_kept");
                QCOMPARE(failed({limit - 1}), "slots_busy");
                QCOMPARE(failed({.width = limit, .batches = true}), "slots_busy");
                QVERIFY(failed({.width = limit, .leaks = true}).contains("slots_busy"));
                QCOMPARE(failed({.width = limit, .printsAsTheyCome = true}), "order_kept");
            }
        }
    }

    void aRightLimiterPassesHoweverSlowlyItKeepsSending()
    {
        for (const int limit : {1, 3, 50}) {
            const GradedTask task{limit, 200, true};
            QCOMPARE(failedChecks(task, MadeUpLimiter{.width = limit, .lag = 900ms}.play(task)),
                     "");
        }
    }

    void twelveJobsTakeAboutFiveSeconds()
    {
        const Time end = MadeUpLimiter{3}.play(kTask).end;
        QVERIFY(end > 3s && end < 6s);
    }

    void aPauseOfTheMachineIsNotHeldAgainstTheCommand()
    {
        Timeline timeline = MadeUpLimiter{3}.play(kTask);
        for (Exchange &exchange : timeline.exchanges) {
            exchange.start += exchange.start >= 300ms ? 5s : 0s;
            exchange.end += exchange.end > 300ms ? 5s : 0s;
        }
        QCOMPARE(failedChecks(kTask, timeline), "slots_busy");
        timeline.pauses.push_back({320ms, 5300ms});
        QCOMPARE(failedChecks(kTask, timeline), "");
    }

    void aFailureNamesItsMoment()
    {
        QCOMPARE(
            detail(MadeUpLimiter{.width = 4, .lag = 40ms}.play(kTask), 1),
            "4 were in flight at 120 ms (jobs 1, 2, 3 and 4); the peak was 4, with a limit of 3");
        QCOMPARE(detail(MadeUpLimiter{.width = 3, .batches = true}.play(kTask), 2),
                 "only 2 of 3 slots were in use at 300 ms, after job 1 ended with 500, and nothing "
                 "was requested until 2.5 s, with 9 still to do");
        QVERIFY(detail(MadeUpLimiter{.width = 3, .printsAsTheyCome = true}.play(kTask), 3)
                    .startsWith("line 2 is \"OK,from /4 after 640ms\", but \"OK,from /2 "));
    }

    void everyPathIsDueOnceAndAnswered()
    {
        const Timeline right = MadeUpLimiter{3}.play(kTask);
        const auto fails = [&](const char *reason, const auto &spoil) {
            Timeline timeline = right;
            spoil(timeline, timeline.exchanges.back());
            return failedChecks({3, 12}, timeline) == "all_requested"
                   && detail(timeline, 0).contains(reason);
        };
        QVERIFY(fails("never requested: job 12; /0 was",
                      [](Timeline &, Exchange &last) { last = {"/0"}; }));
        QVERIFY(
            fails("job 3 was requested again", [](Timeline &, Exchange &last) { last.job = 3; }));
        QVERIFY(fails("job 12 was given up",
                      [](Timeline &, Exchange &last) { last.status = Status::Cancelled; }));
        QVERIFY(fails("hung", [](Timeline &all, Exchange &) { all.ending = Ending::Hung; }));
    }

    void theOutputIsTheBodiesAndNothingElse()
    {
        Timeline timeline = MadeUpLimiter{3}.play(kTask);
        timeline.output.replace("\n", "\r\n\n");
        QCOMPARE(failedChecks(kTask, timeline), "");
        timeline.output += "done";
        QCOMPARE(detail(timeline, 3), "line 25 is \"done\", after the last body");
        timeline.output.clear();
        QCOMPARE(detail(timeline, 3), "only 0 of 12 bodies were printed");
    }
};

QS_SUITE(VerdictTest);

} // namespace
} // namespace qs::test

#include "tst_verdict.moc"

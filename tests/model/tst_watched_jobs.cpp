#include "suite.h"

#include "scripted_watch.h"

#include <random>

namespace qs::test {
namespace {

class WatchedJobsTest : public QObject
{
    Q_OBJECT

    using Calls = std::vector<ScriptedWatch::Call>;
    static constexpr int kLeft = code(Status::Cancelled);

    /// `jobs ok failed cancelled`
    static QString outcomesOf(const Calls &calls)
    {
        const ScriptedWatch watch(calls);
        const Summary &summary = watch.summary;
        return watch.isValid ? QStringLiteral("%1 %2 %3 %4")
                                   .arg(summary.jobs)
                                   .arg(summary.ok)
                                   .arg(summary.failed)
                                   .arg(summary.cancelled)
                             : QString();
    }

private slots:
    void sixtyRecordsInSeventyAttemptsAreSixtyJobs()
    {
        Calls calls;
        for (int record = 0; record < 60; ++record) {
            const QByteArray line = "POST /records " + QByteArray::number(record);
            calls.push_back({record * 10.0, record * 10.0 + 5, line, record % 6 == 0 ? 500 : 200});
            if (record % 6 == 0)
                calls.push_back({record * 10.0 + 300, record * 10.0 + 305, line});
        }
        QCOMPARE(outcomesOf(calls), u"60 60 0 0");
        QCOMPARE(ScriptedWatch(calls).summary.attempts, 70);
    }

    void onlyTheSameRequestAfterAFailureIsARetry()
    {
        const ScriptedWatch::Call failed{0, 5, "POST /a?b c", 503};
        QCOMPARE(outcomesOf({failed, {50, 55, "POST /a?b c"}}), u"1 1 0 0");
        for (const char *other : {"PUT /a?b c", "POST /a?B c", "POST /a?b C", "POST /a?b"})
            QCOMPARE(outcomesOf({failed, {50, 55, other}}), u"2 1 1 0");
        QCOMPARE(outcomesOf({failed, {1, 55, "POST /a?b c"}}), u"2 1 1 0");
        QCOMPARE(outcomesOf({{0, 5, "GET /a"}, {50, 55, "GET /a"}}), u"2 2 0 0");
        QCOMPARE(outcomesOf({{0, 5, "GET /a", 500, {}, {{"Range", "bytes=0-9"}}},
                             {50, 55, "GET /a", 206, {}, {{"Range", "bytes=10-19"}}}}),
                 u"2 1 1 0");
    }

    void aDownloadThatIsResumedIsOneJob()
    {
        QCOMPARE(outcomesOf({{0, 5, "GET /a", code(Status::Dropped)},
                             {50, 55, "GET /a", 206, {}, {{"Range", "bytes=700-"}}}}),
                 u"1 1 0 0");
    }

    void aLargeBodyCountsToItsLastByteUnlessThatIsSlowToCome()
    {
        const QByteArray line = "PUT /a " + QByteArray(200'000, 'x');
        const ScriptedWatch::Call failed{0, 5, line + "1", 503};
        QCOMPARE(outcomesOf({failed, {50, 900, line + "2", 200, {}, {}, 800}}), u"2 1 1 0");
        QCOMPARE(outcomesOf({failed, {50, 900, line + "1", 200, {}, {}, 800}}), u"1 1 0 0");
        QCOMPARE(outcomesOf({failed, {50, 9000, line + "1", 200, {}, {}, 8000}}), u"1 1 0 0");
        // The first was dropped before its body was through.
        QCOMPARE(outcomesOf({{0, 5, line, code(Status::Dropped), {}, {}, 99}, {50, 55, line}}),
                 u"1 1 0 0");
    }

    void aFormIsTheSameWithAnotherBoundary()
    {
        for (const int bytes : {10, 65'520, 65'530, 200'000}) {
            const auto form = [bytes](double at, const QByteArray &boundary, int status) {
                return ScriptedWatch::Call{
                    at,
                    at + 5,
                    "POST /a --" + boundary + QByteArray(bytes, 'x') + "--" + boundary + "--",
                    status,
                    {},
                    {{"Content-Type", "multipart/form-data; boundary=" + boundary}}};
            };
            QCOMPARE(outcomesOf({form(0, "first", 500), form(50, "other", 200)}), u"1 1 0 0");
        }
    }

    void aJobEndsAsItsLastAttemptDid()
    {
        QCOMPARE(outcomesOf({{0, 5, "GET /a", 302}, {0, 5, "GET /b", 304}}), u"2 2 0 0");
        QCOMPARE(outcomesOf({{0, 5, "GET /a", 404}, {0, 5, "GET /b", kLeft}}), u"2 0 2 0");
        QCOMPARE(outcomesOf({{0, 5, "PROPFIND /a", 404}, {0, 5, "MKCOL /b", 405}}), u"2 2 0 0");
        // A hedged request wins, as another job begins.
        QCOMPARE(outcomesOf({{0, 83, "GET /a", kLeft}, {50, 82, "GET /a"}, {81, 99, "GET /b"}}),
                 u"3 2 0 1");
    }

    void theNewsThatAClientHasLeftMayLagBehindItsRetry()
    {
        const Calls calls{{0, 502, "GET /a", kLeft}, {500, 600, "GET /a"}};
        QCOMPARE(outcomesOf(calls), u"1 1 0 0");
        QCOMPARE(ScriptedWatch(calls).summary.end.totals.peakInFlight, 1);
    }

    void anyTrafficMakesEventsThatARecordingCanHold()
    {
        for (unsigned seed = 0; seed < 200; ++seed) {
            std::mt19937 random(seed);
            Calls calls;
            for (int call = 0; call < 40; ++call) {
                const auto from = static_cast<double>(random() % 300);
                const double to = from + 1 + static_cast<double>(random() % 40);
                calls.push_back({from,
                                 to,
                                 "PUT /a " + QByteArray(static_cast<int>(random() % 4), 'x'),
                                 std::array{200, 503, kLeft}.at(random() % 3),
                                 {},
                                 {},
                                 from + static_cast<double>(random() % 20)});
            }
            const ScriptedWatch watch(calls);
            QVERIFY2(watch.isValid, QByteArray::number(seed).constData());
            QVERIFY(watch.summary.attempts == 40 && watch.summary.unfinished() == 0);
        }
    }
};

QS_SUITE(WatchedJobsTest);

} // namespace
} // namespace qs::test

#include "tst_watched_jobs.moc"

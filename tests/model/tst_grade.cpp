#include "suite.h"

#include "graded_commands.h"
#include "invocation.h"
#include "recording.h"

#include <map>

namespace qs::test {
namespace {

class GradeTest : public QObject
{
    Q_OBJECT

    std::map<QByteArray, Invocation> m_runs;

private slots:
    // Each takes seconds of waiting, so all run at once.
    void initTestCase()
    {
        for (const GradedCommand &command : kGradedCommands) {
            QString line = QString::fromUtf8(QByteArray(kGradePreamble) + command.line);
            if (kIsWindows)
                line.replace(QLatin1String("python3"), QLatin1String("python"));
            if (!kIsWindows || !needsPosix(line))
                m_runs.try_emplace(command.name, line);
        }
    }

    void aCommandThatHangsIsEndedWithItsChildren()
    {
        QS_SKIP_ON_WINDOWS("there is no sh; the suite system has its like");
        // `cat` ends only when the last process that holds the pipe has gone.
        Invocation program(QStringLiteral("qs grade --limit 1 --jobs 1 --timeout-ms 200 -- sh -c "
                                          "'sleep 999 & sleep 999' 2>&1 | cat"));
        QCOMPARE(program.finish(), 0);
        QVERIFY(program.readAllStandardOutput().contains("did not end, so it was stopped"));
    }

    void anInterruptGivesTheChecksSoFar()
    {
        QS_SKIP_ON_WINDOWS("there is no sh");
        Invocation program(QStringLiteral(
            "qs grade --limit 1 --jobs 1 --json -- sh -c 'kill -INT $PPID; sleep 999'"));
        QCOMPARE(program.finish(), 130);
        QVERIFY(program.json()["checks"]["all_requested"]["passed"] == false);
    }

    void badUsageIsRefused()
    {
        for (const char *words :
             {"--limit 3 -- true", "--limit 0 --jobs 1 -- true", "--limit 1 --jobs 1",
              "--limit 1 --jobs 1 -- ./absent", "--limit 1 --jobs 1 --record no/f -- true"}) {
            Invocation program(QLatin1String("qs grade ") + QLatin1String(words));
            QCOMPARE(program.finish(), 2);
            QCOMPARE(program.readAllStandardOutput(), "");
        }
    }

    void eachLimiterFailsForItsOwnReason_data()
    {
        QTest::addColumn<QByteArray>("failed");
        for (const GradedCommand &command : kGradedCommands)
            QTest::newRow(command.name) << QByteArray(command.failed);
    }

    void eachLimiterFailsForItsOwnReason()
    {
        QFETCH(const QByteArray, failed);
        if (!m_runs.contains(QTest::currentDataTag()))
            QSKIP("the line needs a POSIX system");
        Invocation &program = m_runs.at(QTest::currentDataTag());
        const int exitCode = program.finish();
        QVERIFY2(exitCode == 0 || exitCode == 1, program.readAllStandardError().constData());
        const Json report = program.json();
        QByteArrayList names;
        for (const auto &check : report["checks"].items()) {
            if (check.value()["passed"] == false)
                names << QByteArray::fromStdString(check.key());
        }
        QVERIFY2(names.join(' ') == failed, report.dump().c_str());
        QVERIFY(report["passed"] == failed.isEmpty());
        QCOMPARE(exitCode, failed.isEmpty() ? 0 : 1);

        const Recording recording = loadRecording(program.path("run.qsrec"));
        const Trace &trace = *recording.trace;
        QCOMPARE(trace.count(Gauge::Limit, trace.size()), 3);
        QCOMPARE(recording.end.totals.peakInFlight > 3, failed == "limit_kept");
        if (failed != "all_requested")
            QCOMPARE(trace.count(Gauge::Ok, trace.size())
                         + trace.count(Gauge::Failed, trace.size()),
                     12);
    }
};

QS_SUITE(GradeTest);

} // namespace
} // namespace qs::test

#include "tst_grade.moc"

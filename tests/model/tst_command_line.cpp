#include "suite.h"

#include "invocation.h"
#include "presets.h"
#include "runs.h"

namespace qs::test {
namespace {

void addLineRows(std::initializer_list<std::pair<const char *, const char *>> rows)
{
    QTest::addColumn<QString>("line");
    QTest::addColumn<QByteArray>("part");
    for (const auto &[line, part] : rows)
        QTest::newRow(line) << line << QByteArray(part);
}

} // namespace

class CommandLineTest : public QObject
{
    Q_OBJECT

private slots:
    void aResultGoesToStandardOutput_data()
    {
        addLineRows(
            {{"qs --help", "presets"},
             {"qs --version", "queuescope "},
             {"qs run --help", "--attempts-csv FILE"},
             {"qs presets", "videos-starve"},
             {"qs run classic", "Ten uploads, three at a time"},
             {"qs run store-flood --json", "\"failed\": 192"},
             {"qs run uneven --json --set client.limit=1", "\"makespan_ms\": 11000"},
             {"(qs presets uneven) > u.json; qs run u.json --json", "\"makespan_ms\": 6000"}});
    }

    void aResultGoesToStandardOutput()
    {
        QFETCH(QString, line);
        QFETCH(QByteArray, part);
        QS_SKIP_IF_IT_NEEDS_POSIX(line);
        Invocation program(line);
        QCOMPARE(program.finish(), 0);
        QCOMPARE(program.readAllStandardError(), QByteArray());
        const QByteArray output = program.readAllStandardOutput();
        QVERIFY2(output.contains(part), output.constData());
    }

    void badInputIsExit2WithNothingOnStandardOutput_data()
    {
        addLineRows(
            {{"qs run", "expected one scenario"},
             {"qs run classic uneven", "is an extra argument"},
             {"qs run clasic", "did you mean \"classic\"?"},
             {"qs presets clasic", "did you mean \"classic\"?"},
             {"qs run absent.json", "absent.json: cannot be read"},
             {"qs run ./", "is a folder"},
             {"qs run classic --jsno", "jsno"},
             {"qs run classic --seed x", "seed: \"x\" is not allowed"},
             {"qs run classic --set client.limit", "PATH=VALUE"},
             {"qs run classic --json --set client.limt=2", "client.limt: unknown field"},
             {"qs run classic --jobs-csv absent/jobs.csv", "its folder does not exist"},
             {"echo { | qs run -", "standard input: line 2, column 1"},
             {"qs run classic --live --set jobs.0.count=1000001", "limit of 1,000,000"},
             {"qs run api-burst --live --set jobs.0.count=1001", "It needs at least 1,001"},
             {"qs run classic --har a --trace ./a", "both --har and --trace"},
             {"trap '' XFSZ; ulimit -f 0; qs run classic --live --har a", "a: cannot be written"},
             {"qs run classic --set stop_ms=null --set jobs.0.size_bytes=1e10 --set "
              "network.uplink_bytes_per_s=0.001",
              "the longest that can be simulated"},
             {"ulimit -n 256; qs run api-burst --live", "ulimit -n"}});
    }

    void badInputIsExit2WithNothingOnStandardOutput()
    {
        QFETCH(QString, line);
        QFETCH(QByteArray, part);
        QS_SKIP_IF_IT_NEEDS_POSIX(line);
        Invocation program(line);
        QCOMPARE(program.finish(), 2);
        QCOMPARE(program.readAllStandardOutput(), QByteArray());
        const QByteArray errors = program.readAllStandardError();
        QVERIFY2(errors.contains(part), errors.constData());
    }

    void bothTablesAreWritten()
    {
        Invocation program(
            QStringLiteral("qs run - --jobs-csv j.csv --attempts-csv a.csv"),
            QStringLiteral("jobs.0.count=2 jobs.0.fail_first=1 server.service_ms=7.5 "
                           "client.limit=1 client.retry.max=1 @1:cancel .job=2"));
        QCOMPARE(program.finish(), 0);
        QCOMPARE(program.file("j.csv"),
                 "id,name,arrive_ms,start_ms,end_ms,attempts,outcome,status\n"
                 "1,job,0,0,15,2,ok,200\n2,job,0,,1,0,cancelled,cancelled\n");
        QCOMPARE(program.file("a.csv"),
                 "id,attempt,start_ms,end_ms,status\n1,1,0,7.5,500\n1,2,7.5,15,200\n");
    }

    void theSeedOptionSetsTheSeed()
    {
        const auto makespan = [](const char *options) {
            Invocation program(QLatin1String("qs run classic --json ") + QLatin1String(options));
            program.finish();
            return program.json().at("makespan_ms").get<double>();
        };
        QCOMPARE(makespan("--seed 7"), makespan("--set seed=7"));
        QVERIFY(makespan("--seed 7") != makespan(""));
    }

    void presetsAreListedAsJson()
    {
        Invocation program(QStringLiteral("qs presets --json"));
        QCOMPARE(program.finish(), 0);
        QStringList names;
        for (const Json &preset : program.json())
            names << QString::fromStdString(preset.at("name").get<std::string>());
        QCOMPARE(names, presetNames());
    }

    void anInterruptIsExit130WithTheResultsSoFar()
    {
        Invocation program(QStringLiteral("qs run - --live --json --replies"),
                           QStringLiteral("jobs.0.count=2 jobs.0.service_ms.list=[0,3600000]"));
        program.setReadChannel(QProcess::StandardError);
        QVERIFY(program.waitForReadyRead(kPatienceMs));
        QCOMPARE(program.interrupt(), 130);
        const Json summary = program.json();
        QCOMPARE(summary.at("ok").get<int>(), 1);
        QCOMPARE(summary.at("unfinished").get<int>(), 1);
    }

    void aSignalStopsTheExportsAndKeepsTheSummary_data()
    {
        QTest::addColumn<bool>("terminates");
        QTest::newRow("Ctrl-C") << false;
        QTest::newRow("SIGTERM") << true;
    }

    // The first export fills a pipe, and so is still being written when the signal comes.
    void aSignalStopsTheExportsAndKeepsTheSummary()
    {
        QS_SKIP_ON_WINDOWS("there is no /dev/stdout");
        const QFETCH(bool, terminates);
        Invocation program(QStringLiteral("qs run - --json --jobs-csv /dev/stdout --trace t.json"),
                           QStringLiteral("jobs.0.count=30000 client.limit=3"));
        QVERIFY(program.waitForReadyRead(kPatienceMs));
        if (terminates)
            program.terminate();
        else
            sendInterrupt(program);
        QCOMPARE(program.finish(), 130);
        const QByteArray output = program.readAllStandardOutput();
        QVERIFY(!output.contains("30000,job") && output.contains(R"("ok": 30000)"));
        QVERIFY(!QFile::exists(program.path("t.json")));
        QVERIFY(program.readAllStandardError().contains("t.json: not written"));
    }

    void aFailedExportCostsNeitherTheResultNorTheOthers_data()
    {
        addLineRows({{"qs run classic --jobs-csv /dev/full --har kept", "Run time"},
                     {"(qs lesson start slots -o kept); qs lesson check slots kept --csv /dev/full",
                      "not yet"},
                     {"echo > kept; qs grade --limit 1 --jobs 1 --record /dev/full -- true",
                      "did not pass"}});
    }

    void aFailedExportCostsNeitherTheResultNorTheOthers()
    {
        QFETCH(QString, line);
        QFETCH(QByteArray, part);
        QS_SKIP_IF_IT_NEEDS_POSIX(line);
        Invocation program(line);
        QCOMPARE(program.finish(), 2);
        QVERIFY(program.readAllStandardOutput().contains(part));
        QVERIFY(program.readAllStandardError().contains("/dev/full: cannot be written"));
        QVERIFY(!program.file("kept").isEmpty());
    }

    // A live run stalls only once the server holds every request that is in flight.
    void aThousandConnectionsFitUnderTheUsualFileLimit()
    {
        Invocation program(QLatin1String(kIsWindows ? "" : "ulimit -Sn 1024; ")
                               + QLatin1String("qs run - --live --json"),
                           QStringLiteral("jobs.0.count=1000 server.hang_rate=1"));
        QCOMPARE(program.finish(), 0);
        const Json summary = program.json();
        QCOMPARE(summary.at("ended_by").get<std::string>(), std::string("stalled"));
        QCOMPARE(summary.at("unfinished").get<int>(), 1000);
        QCOMPARE(summary.at("peak_in_flight").get<int>(), 1000);
    }
};

QS_SUITE(CommandLineTest);

} // namespace qs::test

#include "tst_command_line.moc"

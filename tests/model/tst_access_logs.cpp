#include "files.h"
#include "import.h"
#include "json.h"
#include "simulate.h"
#include "suite.h"

#include <QTemporaryDir>

#include <random>

namespace qs::test {

using namespace Qt::StringLiterals;

/// The logs that a server's owner has, and what an import tells them.
class AccessLogsTest : public QObject
{
    Q_OBJECT

    QTemporaryDir m_folder;

    QString fileWith(const QByteArray &bytes)
    {
        QString path = m_folder.filePath(u"access"_s);
        saveFile(path, [&](QIODevice &file) { file.write(bytes); });
        return path;
    }

    Imported importOf(const QByteArray &bytes) { return importWorkload(fileWith(bytes)).value(); }

    /// Two lines of that form, a second apart. `@` is the second's last digit, and `'` a quote.
    static QByteArray twice(QByteArray line)
    {
        line.replace('\'', '"');
        return QByteArray(line).replace('@', '0') + "\r\n\r\n" + QByteArray(line).replace('@', '1');
    }

    static QByteArray combined(const char *end)
    {
        return twice(
            "192.0.2.1 - - [05/Jan/2026:10:00:0@ +0100] 'GET /a/@?key=secret HTTP/1.1' 200 12 '-' 'x/1.0 (rt=9.000 9.000 9)'"_ba
            + end);
    }

    /// Arrivals at random, at eight workers of 100 ms with a queue. Every other five seconds are
    /// busy.
    static QByteArray openTraffic(bool hasWholeSeconds)
    {
        std::mt19937 draws{
            1}; // NOLINT(cert-msc32-c,cert-msc51-cpp): a test is the same every time.
        std::array<double, 8> freeAt{};
        QByteArray text = "time,request_time,status\n";
        for (double start = 0; start < 40;) {
            start -= std::log((static_cast<double>(draws() % 9999) + 1) / 1e4)
                     / (std::fmod(start, 10) < 5 ? 30 : 100);
            double &end = *std::ranges::min_element(freeAt);
            end = std::max(end, start) + 0.1;
            text += QByteArray::number(1.77e9 + (hasWholeSeconds ? std::floor(end) : end), 'f', 3)
                    + ',' + QByteArray::number(end - start, 'f', 3) + ",200\n";
        }
        return text;
    }

private slots:
    void eachSpellingGivesTheSameJobs_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        for (const char *end :
             {" 0.250", " '0.250'", " '-' 0.250 0.248 .", " rt=0.250 uct='0.001' urt='0.248'",
              " 250000", " 0/250000", " 310 520 250000", " 250ms", " - 250.000 ms",
              " 310 0.250 [shop-80] [] 10.0.0.1:80 12 0.248 200 ab12"})
            QTest::newRow(end) << combined(end);
        QTest::newRow("a host first, and other lines")
            << "starting\nshop:443 " + combined(" 0.250") + "\ncut sho";
        QTest::newRow("nginx") << twice("{'time':'2026-01-05T10:00:0@+00:00','uri':'/a/"
                                        "@','status':'200','request_time':'0.250'}");
        QTest::newRow("Caddy") << twice(
            "{'level':'info','ts':177000000@.5,'request':{'uri':'/a/"
            "@?key=secret','headers':{'Date':['x']}},'duration':0.25,'status':200}");
        QTest::newRow("Traefik") << twice(
            "{'DownstreamStatus':200,'Duration':250000000,'RequestPath':'/a/"
            "@','StartUTC':'2026-01-05T10:00:0@.1Z','time':'2026-01-05T10:00:09Z'}");
        QTest::newRow("pino") << "{\"msg\":\"listening\"}\n"
                                     + twice("{'time':177000000@500,'req':{'url':'/a/"
                                             "@'},'res':{'statusCode':200},'responseTime':250}");
        QTest::newRow("Google") << twice(
            "{'httpRequest':{'requestUrl':'https://h/a/"
            "@','status':200,'latency':'0.25s'},'timestamp':'2026-01-05T10:00:0@Z'}");
        QTest::newRow("slog") << twice(
            "{'time':'2026-01-05T10:00:0@.1Z','path':'/a/@','status':200,'duration':250000000}");
        QTest::newRow("structlog") << twice(
            "{'timestamp':'2026-01-05T10:00:0@.1Z','path':'/a/@','status':200,'duration':0.25}");
        QTest::newRow("Fastify") << twice("{'time':177000000@250,'reqId':'r@','req':{'url':'/a/"
                                          "@'}}\n{'time':177000000@500,'reqId':'r@','res':{'"
                                          "statusCode':200},'responseTime':250}");
        QTest::newRow("old line ends") << combined(" 0.250").replace("\n", "");
        QTest::newRow("a prefix") << twice(
            "web-1 | {'date':'05/Jan/2026:10:00:0@ +0000','request':'GET /a/@ "
            "HTTP/1.1','status':200,'duration_us':250000}");
    }

    void eachSpellingGivesTheSameJobs()
    {
        const QFETCH(QByteArray, bytes);
        const JobGroups jobs = importOf(bytes).scenario.jobs;
        QCOMPARE(jobs.jobCount(), 2);
        QCOMPARE(jobs[1].name, "/a/1");
        QCOMPARE(toMs(jobs[1].at), 1000);
        QCOMPARE(jobs[1].serviceMs, Distribution::fixed(250));
        QCOMPARE(jobs[1].failFirst, 0);
    }

    void whatIsNotReadIsNamed_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("says");
        QTest::newRow("no duration") << combined("") << "Add $request_time";
        QTest::newRow("only sizes") << combined(" 310 520") << "Add $request_time";
        QTest::newRow("no unit") << combined(" 12") << "its unit is unknown";
        QTest::newRow("lines without")
            << twice("{'uri':'/a','status':200}") << "is a log of JSON lines";
        QTest::newRow("a list") << twice("[\n {'duration':1}]") << "is a list in JSON";
        QTest::newRow("Docker") << twice("{'log':'a','stream':'stdout'}") << "Docker's own log";
        QTest::newRow("oha") << twice("{'summary':{'successRate':1}}") << "--output-format csv";
        QTest::newRow("IIS") << "#Software: IIS\n#Fields: date time time-taken\n"_ba
                             << "W3C log";
    }

    void whatIsNotReadIsNamed()
    {
        const QFETCH(QByteArray, bytes);
        const QFETCH(QString, says);
        QVERIFY(isWorkload(fileWith(bytes)));
        const QString refusal = refusalOf([&] { importOf(bytes); });
        QVERIFY2(refusal.contains(says), qPrintable(refusal));
    }

    void aGuessedUnitIsInDoubtAndCanBeGiven()
    {
        const QString path =
            fileWith(twice("{'time':177000000@,'uri':'/a','status':200,'took':0.25}"));
        QVERIFY(importWorkload(path).value().scenario.measured.doubts.at(0).find("--duration-unit")
                != std::string::npos);
        const Scenario given = importWorkloads({path}, Arrivals::Auto, {}, 1).value().scenario;
        QVERIFY(given.measured.doubts.empty()
                && given.jobs[0].serviceMs == Distribution::fixed(0.25));
    }

    void aVisitorWhoComesBackIsNoRetry()
    {
        QCOMPARE(importOf("start,duration,status,url\n0,10,502,/a\n5,10,200,/b\n9000,10,200,/"
                          "b\n40000,10,200,/a\n")
                     .scenario.jobCount(),
                 4);
    }

    void anOwnerIsToldTheConcurrencyAndTheKnee()
    {
        const Imported imported = importOf(openTraffic(false));
        const QString notes = imported.notes.join(u' ');
        QCOMPARE(imported.scenario.server.capacity, 8);
        QVERIFY2(notes.contains(u"knee is at about 80 requests a second")
                     && notes.contains(u"at once on average"),
                 qPrintable(notes));
    }

    void wholeSecondsMakeNoLoopAndNoFit()
    {
        const Imported imported = importOf(openTraffic(true));
        QCOMPARE(imported.scenario.client.limit, kUnlimited);
        QCOMPARE(imported.scenario.measured.basis, Basis::Assumed);
        QVERIFY2(imported.notes.last().contains(u"about 80 requests ended"),
                 qPrintable(imported.notes.last()));
    }

    void aRetryIsNoNewJobAndAClientThatGaveUpHadNoSuccess()
    {
        const Scenario retried = importOf("start,duration,status,url\n0,10,503,/a\n5,10,200,/"
                                          "b\n110,10,499,/a\n220,10,200,/a\n")
                                     .scenario;
        QCOMPARE(retried.jobCount(), 2);
        QCOMPARE(retried.jobs[0].failFirst, 2);
        QCOMPARE(toMs(simulate(retried, {}).at), 230);
        const Scenario polled =
            importOf("start,duration,status,url\n0,10,200,/a\n100,10,499,/a\n200,10,200,/a\n")
                .scenario;
        QCOMPARE(polled.jobCount(), 3);
        QCOMPARE(polled.jobs[1].failFirst, 1);
    }

    void ohasTimesAreSeconds()
    {
        const JobGroups jobs =
            importOf("request-start,DNS,DNS+dialup,Response-delay,request-duration,bytes,status\n0."
                     "001,0,0.001,0.04,0.050,10,200\n0.101,0,0,0.04,0.050,10,503\n")
                .scenario.jobs;
        QCOMPARE(jobs[1].serviceMs, Distribution::fixed(50));
        QVERIFY(toMs(jobs[1].at) == 100 && jobs[1].failFirst == 1
                && jobs[1].sizeBytes == Distribution());
    }

    void aSamplerThatSentNothingIsNoJob()
    {
        QCOMPARE(importOf("timeStamp,elapsed,label,success,sentBytes,URL\n1770000000000,1,Debug,"
                          "true,0,null\n1770000000001,9,Home,true,90,https://h/\n")
                     .scenario.jobCount(),
                 1);
    }

    void playwrightsRequestsWaitForSixConnections()
    {
        const Json entry{{"startedDateTime", "2026-01-05T10:00:00Z"},
                         {"time", 400},
                         {"request", {{"url", "http://h/a"}}},
                         {"response", {{"status", 200}}}};
        const Json har{
            {"log",
             {{"entries", std::vector<Json>(18, entry)}, {"creator", {{"name", "Playwright"}}}}}};
        const Scenario scenario = importOf(QByteArray::fromStdString(har.dump())).scenario;
        QCOMPARE(scenario.network.connections, 6);
        QCOMPARE(toMs(simulate(scenario, {}).at), 1200);
    }
};

QS_SUITE(AccessLogsTest);

} // namespace qs::test

#include "tst_access_logs.moc"

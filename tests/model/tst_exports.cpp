#include "suite.h"

#include "invocation.h"
#include "mock_server.h"

#include <QImageReader>
#include <QXmlStreamReader>

namespace qs::test {
namespace {

/// Job 1 fails at 100 ms, and is retried once job 2 has left the only slot at 200 ms.
const QString kTwoJobs = QStringLiteral(
    "jobs.0.name=\"=1+1<b>&\\\"\\u0001\\uffff\" jobs.0.fail_first=1 jobs.0.host=a/b "
    "jobs.1.host=cdn.test:81 "
    "client.limit=1 client.retry.max=1 client.retry.base_ms=30 server.service_ms=100");
const std::string kOddName = "=1+1<b>&\"\x01\xEF\xBF\xBF";

Json fileAsJson(const Invocation &program, const char *name)
{
    return parseJson(program.file(name).toStdString());
}

struct Played
{
    int ms = 0;
    int lastFrameMs = 0;
    QImage first;
    QImage last;
};

Played play(const QString &path)
{
    QImageReader gif(path);
    Played played;
    for (QImage frame = played.first = gif.read(); !frame.isNull(); frame = gif.read()) {
        played.last = frame;
        played.ms += played.lastFrameMs = gif.nextImageDelay();
    }
    return played;
}

} // namespace

class ExportsTest : public QObject
{
    Q_OBJECT

private slots:
    void harHasAnEntryForEachAttempt()
    {
        Invocation program(QStringLiteral("qs run - --har a.har"), kTwoJobs);
        QCOMPARE(program.finish(), 0);
        const Json log = fileAsJson(program, "a.har").at("log");
        QVERIFY(log.at("version") == "1.2");
        QCOMPARE(
            log.at("pages").dump().c_str(),
            R"([{"startedDateTime":"2000-01-01T00:00:00.000Z","id":"run","title":"Queuescope run",)"
            R"("pageTimings":{"onContentLoad":-1,"onLoad":-1}}])");
        Json rows;
        for (const Json &entry : log.at("entries")) {
            QVERIFY(entry.at("pageref") == "run");
            rows.push_back({entry.at("startedDateTime"), entry.at("request").at("url"),
                            entry.at("timings").at("blocked"), entry.at("timings").at("wait"),
                            entry.at("time"), entry.at("response").at("status")});
        }
        QCOMPARE(rows.dump().c_str(),
                 "[[\"2000-01-01T00:00:00.000Z\",\"http://server.invalid/1\",0,100,100,500],"
                 "[\"2000-01-01T00:00:00.000Z\",\"http://cdn.test:81/2\",100,100,200,200],"
                 "[\"2000-01-01T00:00:00.100Z\",\"http://server.invalid/1\",100,100,200,200]]");
        QVERIFY(log.at("entries").at(0).at("comment") == kOddName);
    }

    void anUnfinishedAttemptIsExportedAsSuch()
    {
        Invocation program(QStringLiteral("qs run - --har a.har --trace a.json"),
                           kTwoJobs + QLatin1String(" stop_ms=40"));
        QCOMPARE(program.finish(), 0);
        const Json entry = fileAsJson(program, "a.har").at("log").at("entries").at(0);
        QVERIFY(entry.at("response").at("status") == 0 && entry.at("time") == 40);
        QVERIFY(entry.at("response").at("_error") == "unfinished");
        QVERIFY(program.file("a.json").contains(
            "\"dur\":40000,\"args\":{\"job\":1,\"attempt\":1,\"status\":\"unfinished\"}"));
    }

    void aTraceHasWaitsAttemptsWorkAndCounts()
    {
        Invocation program(QStringLiteral("qs run - --trace a.json"), kTwoJobs);
        QCOMPARE(program.finish(), 0);
        const Json events = fileAsJson(program, "a.json").at("traceEvents");
        std::map<std::string, std::string> seen;
        for (const Json &event : events) {
            const std::string ms = std::to_string(event.at("ts").get<int>() / 1000);
            if (event.at("ph") == "X") {
                seen[event.at("cat")] += ms + '+' + event.at("dur").dump() + ' ';
                QVERIFY(event.at("name") == (event.at("args").at("job") == 1 ? kOddName : "job 2"));
            } else if (event.at("ph") == "C") {
                seen["count " + event.at("name").get<std::string>()] +=
                    ms + '=' + event.at("args").at("count").dump() + ' ';
            } else {
                seen[event.at("name")] += event.at("ph").get<std::string>() + ms + ' ';
            }
        }
        QCOMPARE(seen["attempt"].c_str(), "0+100000 100+100000 200+100000 ");
        QCOMPARE(seen["work"], seen["attempt"]);
        QCOMPARE(seen["queued"].c_str(), "b0 e100 b130 e200 ");
        QCOMPARE(seen["backing off"].c_str(), "b100 e130 ");
        QCOMPARE(seen["count queued"].c_str(), "0=1 100=0 130=1 200=0 ");
    }

    void aRecordingGivesTheSamePictureAsItsScenario()
    {
        Invocation program(QStringLiteral(
            "(qs run classic --record r) && (qs render r --size 640x360 -o a.PNG) && "
            "(qs render r --dark -o dark.png) && qs render classic --size 640x360 -o b.png"));
        QCOMPARE(program.finish(), 0);
        QCOMPARE(program.readAllStandardError(), QByteArray());
        QCOMPARE(program.file("a.PNG"), program.file("b.png"));
        const QImage light(program.path("b.png"));
        const QImage dark(program.path("dark.png"));
        QCOMPARE(light.size(), QSize(640, 360));
        QCOMPARE(dark.size(), QSize(1280, 720));
        QVERIFY(light.pixelColor(0, 0).lightness() > 200 && dark.pixelColor(0, 0).lightness() < 60);
    }

    void aRecordedUploadSaysThatItsServerIsOutOfSight()
    {
        const MockServer server;
        Invocation program(QStringLiteral("echo a > a.txt; (qs upload %1 a.txt --record r.qsrec) "
                                          ">log && qs render r.qsrec -o a.svg")
                               .arg(server.url(QStringLiteral("/{name}"))));
        QTRY_COMPARE_WITH_TIMEOUT(program.state(), QProcess::NotRunning, 60'000);
        const QByteArray svg = program.file("a.svg");
        QVERIFY(svg.contains("not visible") && svg.contains("Live, to a real server"));
    }

    void aNameStaysTextInSvg()
    {
        Invocation program(QStringLiteral("qs render - --at-ms 50 -o a.svg"), kTwoJobs);
        QCOMPARE(program.finish(), 0);
        QXmlStreamReader svg(program.file("a.svg"));
        QString text;
        while (!svg.atEnd()) {
            if (svg.readNext() == QXmlStreamReader::Characters)
                text += svg.text();
        }
        QVERIFY2(!svg.hasError(), qPrintable(svg.errorString()));
        QVERIFY(text.contains(u"=1+1<b>&\""));
    }

    void aPdfHasThePicturesSize()
    {
        Invocation program(QStringLiteral("qs render classic --size 800x450 -o a.pdf"));
        QCOMPARE(program.finish(), 0);
        QVERIFY(program.file("a.pdf").contains("/MediaBox [0 0 800.000000 450.000000]"));
    }

    void aGifPlaysInRealTimeForUpTo20Seconds_data()
    {
        QTest::addColumn<int>("runMs");
        QTest::addColumn<int>("playMs");
        QTest::newRow("short") << 1000 << 1000;
        QTest::newRow("an hour") << 3'600'000 << 20'000;
    }

    void aGifPlaysInRealTimeForUpTo20Seconds()
    {
        QFETCH(int, runMs);
        QFETCH(int, playMs);
        Invocation program(QStringLiteral("qs render - --size 320x180 -o a.gif"),
                           QStringLiteral("jobs.0.count=2 server.service_ms=%1").arg(runMs));
        QCOMPARE(program.finish(), 0);
        const Played played = play(program.path("a.gif"));
        constexpr int kLastArrivalsMs = 2800;
        QCOMPARE(played.ms, playMs + kLastArrivalsMs + 1000);
        QVERIFY(played.lastFrameMs >= 1000 && played.first != played.last);
        QCOMPARE(played.last.pixelColor(0, 0), QColor(Qt::white));
        QVERIFY(program.file("a.gif").contains(QByteArray("NETSCAPE2.0\3\1\0\0", 15)));
    }

    void badInputWritesNothing_data()
    {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QByteArray>("part");
        for (const auto &[line, part] :
             std::initializer_list<std::pair<const char *, const char *>>{
                 {"qs render classic", "expected -o FILE"},
                 {"qs render classic -o a.bmp", ".png, .svg, .pdf, .gif or .html"},
                 {"qs render classic -o no/a.png", "its folder does not exist"},
                 {"qs render classic -o a.png --view pie", "stage, waterfall or charts"},
                 {"qs render classic -o a.png --size 99999x500", "to 7680x4320"},
                 {"qs render classic -o a.png --size 500", "WIDTHxHEIGHT"},
                 {"qs render classic -o a.png --at-ms nan", "0 or more"},
                 {"qs render classic -o a.gif --at-ms 5", "a GIF shows the whole run"},
                 {"qs run classic --record no/r", "its folder does not exist"},
                 {"(qs run classic --record r) >log; qs run r", "is a recording"},
                 {"(qs run classic --record r) >log; qs render r --seed 2 -o a.png",
                  "cannot change"},
                 {"(qs run classic --record r) >log; head -c 99 r >s; qs render s -o a.png",
                  "cut short"}})
            QTest::newRow(line) << line << QByteArray(part);
    }

    void badInputWritesNothing()
    {
        QFETCH(QString, line);
        QFETCH(QByteArray, part);
        Invocation program(line);
        QCOMPARE(program.finish(), 2);
        const QByteArray error = program.readAllStandardError();
        QVERIFY2(error.contains(part), error.constData());
        QVERIFY(program.readAllStandardOutput().isEmpty());
        QVERIFY(!QFile::exists(program.path("a.png")) && !QFile::exists(program.path("a.gif")));
    }
};

QS_SUITE(ExportsTest);

} // namespace qs::test

#include "tst_exports.moc"

#include "capture.h"
#include "files.h"
#include "json.h"
#include "simulate.h"
#include "suite.h"

#include <QTemporaryDir>

#include <zlib.h>

namespace qs::test {

using namespace Qt::StringLiterals;

namespace {

/// One entry of a HAR file: a plain GET of 100 ms, with `changes` merged in.
Json harEntry(const char *changes = "{}")
{
    Json entry{
        {"startedDateTime", "2024-03-01T12:00:00Z"},
        {"time", 100},
        {"request", {{"method", "GET"}, {"url", "https://h/a"}, {"httpVersion", "HTTP/1.1"}}},
        {"response", {{"status", 200}, {"_transferSize", 50}}}};
    entry.merge_patch(Json::parse(QByteArray(changes).replace('\'', '"').toStdString()));
    return entry;
}

QByteArray harOf(const std::vector<Json> &entries)
{
    return QByteArray::fromStdString(Json{{"log", {{"entries", entries}}}}.dump());
}

QByteArray gzipped(QByteArray text)
{
    z_stream stream{};
    deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
    QByteArray packed(static_cast<qsizetype>(deflateBound(&stream, text.size())), '\0');
    stream.next_in = reinterpret_cast<Bytef *>(text.data());
    stream.avail_in = text.size();
    stream.next_out = reinterpret_cast<Bytef *>(packed.data());
    stream.avail_out = packed.size();
    deflate(&stream, Z_FINISH);
    packed.chop(stream.avail_out);
    deflateEnd(&stream);
    return packed;
}

QByteArray k6Point(const char *metric, const char *second, int value, const char *status = "200")
{
    const Json data{{"time", std::string("2024-03-01T13:00:") + second + "+01:00"},
                    {"value", value},
                    {"tags", {{"url", "https://h/a?key=1"}, {"status", status}}}};
    return QByteArray::fromStdString(
        Json{{"metric", metric}, {"type", "Point"}, {"data", data}}.dump() + '\n');
}

} // namespace

/// Each tool's files, with the quirks that real ones have.
class FormatsTest : public QObject
{
    Q_OBJECT

    QTemporaryDir m_folder;

    QString fileWith(const QByteArray &bytes, const QString &name = u"capture"_s)
    {
        QString path = m_folder.filePath(name);
        saveFile(path, [&](QIODevice &file) { file.write(bytes); });
        return path;
    }

    Capture captureOf(const QByteArray &bytes) { return readCapture(fileWith(bytes), {}); }

    /// `name@start+service` for each request, with `!status` if it failed; or the error.
    QString requestsIn(const QByteArray &bytes)
    {
        try {
            Capture capture = captureOf(bytes);
            capture.sortByStart();
            QStringList words;
            for (const Capture::Row &row : capture.rows()) {
                words << u"%1@%2+%3%4"_s.arg(QString::fromUtf8(capture.nameOf(row).data()))
                             .arg(toMs(row.start - capture.rows().front().start))
                             .arg(toMs(row.service))
                             .arg(row.failed ? u"!%1"_s.arg(row.status) : QString());
            }
            return words.join(u' ');
        } catch (const InputError &error) {
            return error.message();
        }
    }

    static void addColumns()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("gives");
    }

    static void row(const char *name, const QByteArray &bytes, const char *gives)
    {
        QTest::newRow(name) << bytes << QString::fromUtf8(gives);
    }

private slots:
    void onlyRealRequestsCount_data()
    {
        addColumns();
        row("preflight by its type",
            harOf({harEntry("{'_resourceType': 'preflight'}"), harEntry()}), "/a@0+100");
        row("preflight by its header",
            harOf({harEntry("{'request': {'method': 'OPTIONS', 'headers': [{'value': 'PUT', "
                            "'name': 'Access-Control-Request-Method'}]}}"),
                   harEntry()}),
            "/a@0+100");
        row("an OPTIONS of the page's own", harOf({harEntry("{'request': {'method': 'OPTIONS'}}")}),
            "/a@0+100");
        const Json passedOn =
            harEntry("{'time': 102, 'response': {'_transferSize': 0, '_fetchedViaServiceWorker': "
                     "true, '_serviceWorkerResponseSource': 'network'}}");
        row("by a page and by its worker",
            harOf({harEntry("{'response': {'_fetchedViaServiceWorker': true}}"), harEntry()}),
            "/a@0+100");
        row("passed on, and listed twice", harOf({passedOn, harEntry()}), "/a@0+100");
        row("passed on, and listed once", harOf({passedOn}), "/a@0+102");
        row("unmarked cache hit",
            harOf({harEntry("{'time': 1, 'response': {'_transferSize': 0}}"), harEntry()}),
            "/a@0+100");
        row("revalidated", harOf({harEntry("{'response': {'status': 304, '_transferSize': 0}}")}),
            "/a@0+100");
        row("aborted",
            harOf({harEntry(
                "{'timings': {'blocked': 100}, 'response': {'status': 0, '_transferSize': 0}}")}),
            "/a@0+100!0");

        row("sub-results among other threads",
            "timeStamp,elapsed,label,threadName\n1700000000000,400,Home,t1\n1700000000050,70,Pay,"
            "t2\n1700000000000,100,Home-0,t1\n"
            "1700000000100,300,Home-1,t1\n1700000000100,20,Home-1-0,t1\n1700000000120,280,Home-1-1,"
            "t1\n",
            "Home-0@0+100 Pay@50+70 Home-1-0@100+20 Home-1-1@120+280");
        row("a sampler that is only named so",
            "timeStamp,elapsed,label\n1700000000000,400,Step\n1700000000400,100,Step-0\n",
            "Step@0+400 Step-0@400+100");
        const QByteArray headless =
            "1700000000000,100,a,200,OK,t1,text,true,,5,6,1,1,null,9,0,0\n1700000000500,300,b,503,"
            "No,t1,text,false,,5,6,1,1,null,9,0,0\n";
        row("no header", headless, "a@0+100 b@500+300!503");
        row("no header, bars", QByteArray(headless).replace(',', '|'), "a@0+100 b@500+300!503");
        row("no header, an old version", "1700000000000,100,a,200,OK,t1,text,true,5,9\n",
            "a@0+100");
        row("gzip", gzipped(headless), "a@0+100 b@500+300!503");
        row("two gzips joined", gzipped("duration\n1\n") + gzipped("2\n"), "job@0+1 job@0+2");
        row("a packed HAR file", gzipped(harOf({harEntry()})), "/a@0+100");
        const QByteArray xml = "<?xml version='1.0' encoding='UTF-16'?>\n<testResults>\n"
                               "<httpSample t='400' ts='1700000000000' s='true' "
                               "lb='Home'><httpSample t='100' ts='1700000000000' s='true' lb='é'/>"
                               "<httpSample t='300' ts='1700000000100' s='false' rc='429' "
                               "lb='b'><responseData>x</responseData></httpSample></httpSample>\n"
                               "<sample t='9' ts='1700000000000' lb='all' rm='Number of samples in "
                               "transaction : 1'/>\n";
        row("xml", xml + "</testResults>\n", "é@0+100 b@100+300!429");
        row("xml of a test that was killed", xml, "é@0+100 b@100+300!429");
        row("k6 lines",
            k6Point("vus", "00", 2) + k6Point("http_req_duration", "00.100000001", 100)
                + k6Point("http_reqs", "00.8", 1)
                + k6Point("http_req_duration", "00.8", 300, "0").trimmed(),
            "/a@0+100 /a@500+300!0");
        row("nginx",
            "time,url,status,request_time\n1700000000.100,/a,200,0.100\n1700000000.800,/"
            "b,503,0.300\n",
            "/a@0+100 /b@500+300!503");
        row("a request time beside a duration", "Request time,Duration\n10:00:00,5\n", "job@0+5");
    }

    void onlyRealRequestsCount()
    {
        const QFETCH(QByteArray, bytes);
        QTEST(requestsIn(bytes), "gives");
    }

    void aRefusalNamesTheCause_data()
    {
        addColumns();
        row("rounded stamps", "timeStamp,elapsed\n1.70001E+12,1\n1.70001E+12,2\n",
            "column \"timeStamp\": a spreadsheet has rounded");
        row("rounded, with commas", "timeStamp;elapsed\n1,70001E+12;1\n",
            "a spreadsheet has rounded");
        row("only a stamp", "time,url\n1700000000.5,/a\n",
            "row 2, column \"time\": this says when");
        row("request_time in an unknown unit", "request_time\n120\n",
            "put the unit in the heading");
        row("cut gzip", gzipped("duration\n1\n2\n").chopped(9), "this gzip file is cut short");
        row("damaged gzip", gzipped("duration\n1\n2\n").chopped(8) + "12345678",
            "this gzip file is damaged");
        row("cut xml", "<testResults>\n<sample t='1' ts='1'>", "line 2: the file is cut short");
        row("xml without times", "<testResults>\n<sample ts='1'/></testResults>",
            "line 2: a sample needs a number of 0 or more as its \"t\"");
        row("deep xml", "<testResults>" + QByteArray("<a>").repeated(1000), "nests deeper");
        row("other xml", "<!DOCTYPE html><html></html>", "not JMeter's results");
        row("cut k6", k6Point("vus", "00", 2) + k6Point("http_req_duration", "01", 1).chopped(9),
            "line 2: this is not valid JSON");
        row("spreadsheet", "PK\x03\x04....xl/workbook.xml",
            "is a spreadsheet, which is not supported; save the sheet as CSV");
        row("zip", "PK\x03\x04....raw/1_c.txt", "is a zip archive");
        row("xz",
            "\xFD"
            "7zXZ",
            "compressed with xz");
        row("tar", gzipped(QByteArray(257, '\0') + "ustar  "), "is a tar archive");
        row("packets", "\xD4\xC3\xB2\xA1", "export the requests as HAR");
        row("hey's summary", "\nSummary:\n  Total:\t1.2 secs\n", "run hey with \"-o csv\"");
        row("k6's summary", "{\n \"metrics\": {\"http_reqs\": {}}}", "--out json=FILE");
        row("test plan", "<?xml version='1.0'?>\n<jmeterTestPlan>", "a JMeter test plan");
        row("JMeter's totals", "Label,# Samples,Average\na,5,100\n", "JMeter's report of totals");
        row("Locust", "Type,Name,Request Count,Median Response Time\nGET,/,5,100\n",
            "Locust's table");
        row("ab", "Percentage served,Time in ms\n0,1.2\n", "ApacheBench");
        row("Gatling", "RUN\tshop.Load\tload\t1700000000000\t \t3.9\n", "Gatling's log");
        row("access log", "127.0.0.1 - - [01/Mar/2024:12:00:00 +0000] \"GET / HTTP/1.1\" 200 5\n",
            "access log");
    }

    void aRefusalNamesTheCause()
    {
        const QFETCH(QByteArray, bytes);
        const QFETCH(QString, gives);
        const QString message = requestsIn(bytes);
        QVERIFY2(message.contains(gives), qPrintable(message));
    }

    void onlyRequestsThatNameTheirVersionDecideTheConnections()
    {
        const auto connections = [this](const std::vector<Json> &entries) {
            return captureOf(harOf(entries)).facts.connections;
        };
        const Json aborted = harEntry("{'request': {'httpVersion': ''}, 'response': {'status': 0, "
                                      "'_error': 'net::ERR_ABORTED'}}");
        QCOMPARE(connections({aborted, aborted, harEntry()}), 6);
        QCOMPARE(connections({harEntry("{'request': {'httpVersion': '1.1'}}")}), 6);
        QCOMPARE(connections({harEntry("{'response': {'httpVersion': 'h2'}}")}), kUnlimited);
        QCOMPARE(connections({aborted}), kUnlimited);
        QCOMPARE(
            connections({harEntry("{'request': {'httpVersion': 'unknown', 'url': 'http://h/'}}")}),
            6);
    }

    void sendingIsCountedOnceWithOrWithoutAnUplink()
    {
        const QString path = fileWith(harOf({harEntry(
            "{'time': 2100, 'timings': {'send': 2000, 'wait': 100}, 'request': {'bodySize': 0, "
            "'headers': [{'name': 'content-length', 'value': '2000000'}]}}")}));
        Scenario scenario = importWorkload(path).value().scenario;
        QCOMPARE(scenario.jobs.front().sizeBytes, Distribution::fixed(2e6));
        QCOMPARE(qRound(toSeconds(simulate(scenario, {}).at) * 10), 21);
        scenario.network.uplinkBytesPerSecond = 1e6;
        QCOMPARE(qRound(toSeconds(simulate(scenario, {}).at) * 10), 21);
    }

    void usersInALoopAreFoundBehindWholeSeconds()
    {
        QByteArray text = "metric_name,timestamp,metric_value\nvus,1700000000,3\n";
        for (int request = 0; request < 45; ++request)
            text += "http_req_duration," + QByteArray::number(1'700'000'000 + request / 15)
                    + ",199.7\n";
        const Scenario scenario = importWorkload(fileWith(text)).value().scenario;
        const RunEnd end = simulate(scenario, {});
        QCOMPARE(scenario.jobCount(), 45);
        QCOMPARE(end.totals.peakInFlight, 3);
        QCOMPARE(qRound(toSeconds(end.at) * 10), 30);
    }

    void heyIsSaidToLeaveOutErrors()
    {
        QVERIFY(captureOf("response-time,status-code,offset\n0.02,200,0.5\n")
                    .notes()
                    .join(u' ')
                    .contains(u"hey omits requests that ended in an error"));
    }

    void aLongFileIsReadAcrossItsPieces()
    {
        QCOMPARE(
            captureOf(gzipped("<testResults>"
                              + QByteArray("<sample t='1' ts='1' lb='ééé'/>\n").repeated(20'000)
                              + "</testResults>"))
                .size(),
            20'000);
        QCOMPARE(captureOf(k6Point("http_req_duration", "01", 1).repeated(4000)).size(), 4000);
    }

    void theWindowKnowsACaptureFromAScenario()
    {
        QVERIFY(isWorkload(fileWith(k6Point("vus", "00", 2), u"k6.json"_s)));
        QVERIFY(isWorkload(fileWith(gzipped("duration\n1\n"), u"a.jtl.gz"_s)));
        QVERIFY(isWorkload(fileWith("PK\x03\x04", u"a.xlsx"_s)));
        QVERIFY(!isWorkload(fileWith("{\"name\": \"metric\", \"jobs\": []}", u"a.json"_s)));
    }
};

QS_SUITE(FormatsTest);

} // namespace qs::test

#include "tst_formats.moc"

#include "suite.h"

#include "csv_rows.h"
#include "files.h"
#include "import.h"
#include "scenario_reader.h"
#include "scenario_writer.h"

#include <QStringEncoder>
#include <QTemporaryDir>

using namespace Qt::StringLiterals;

namespace qs::test {

// Defined after the class, because moc takes a URL in a raw string for a comment.
const char *smallHar();

class ImportTest : public QObject
{
    Q_OBJECT

    QTemporaryDir m_folder;

    QString fileWith(const QByteArray &bytes)
    {
        QString path = m_folder.filePath(u"workload"_s);
        saveFile(path, [&](QIODevice &file) { file.write(bytes); });
        return path;
    }

    /// The jobs and the network as one line of JSON, or the error.
    QString imported(const QByteArray &bytes)
    {
        try {
            Json json = scenarioToJson(importWorkload(fileWith(bytes)).value().scenario);
            readScenario(json);
            return QString::fromStdString(
                       dumpJson(json["jobs"])
                       + (json.contains("network") ? dumpJson(json["network"]) : ""))
                .remove(u'"');
        } catch (const InputError &error) {
            return error.message();
        }
    }

private slots:
    void workersThatTakeSomeMillisecondsOverEachAnswerAreALoop()
    {
        QByteArray table = "start_ms,duration_ms\n";
        for (int request = 0; request < 60; ++request)
            table += QByteArray::number(request / 5 * 52 + request % 5) + ",43\n";
        QCOMPARE(importWorkload(fileWith(table)).value().scenario.client.limit, 5);
    }

    void aTypedTableGivesWhatTheCleanOneDoes_data()
    {
        QTest::addColumn<QByteArray>("text");
        const auto row = [](const char *name, const char *text) {
            QTest::newRow(name) << QByteArray(text);
        };
        row("clean", "name,start_ms,duration_ms,size\na,0,1500,2000000\nb,2000,250,0\n");
        row("semicolons, commas",
            "Name;Start (s);Duration [s];Size, MB\r\na;0;1,5;2\r\nb;2;0,25;\r\n");
        row("tabs, units in cells",
            "NAME\tSTART\tDURATION\tSIZE\na\t0\t1.5 s\t2 MB\nb\t2s\t250ms\t0\n");
        row("title, gaps, mark", "\xEF\xBB\xBFUploads, "
                                 "March\n\n,,,\nname,start,duration,size\n\nb,2000,250,\n,,,\na,0,"
                                 "1500,\"2,000,000\"\nTotal,,1750,");
        row("iso dates", "name,start,duration,size\na,2024-03-01T23:59:59+01:00,1500,2e6\nb,2024-"
                         "03-01 23:00:01Z,250,0");
        row("day first", "name,start,duration,size\na,12/03/2024 23:59:59,1500,2e6\nb,13/03/2024 "
                         "00:00:01,250,0");
        row("month first", "name,start,duration,size\na,3/12/2024 11:59:59 "
                           "PM,1500,2e6\nb,3/13/2024 12:00:01 AM,250,0");
        row("month names", "name;start;duration;size\na;1 Mar 2024 10:00;0:00:01.5;2 000 "
                           "000\nb;Mar 1, 2024 10:00:02;0:00:00,25;0");
        row("epoch seconds",
            "name,timestamp,took,bytes\na,1700000000,1500,2e6\nb,1700000002,250,0");
        const QByteArray wide =
            QStringEncoder(QStringEncoder::Utf16, QStringEncoder::Flag::WriteBom)(
                u"name\tstart\tduration\tsize\na\t0\t1500\t2e6\nb\t2000\t250\t0");
        QTest::newRow("utf-16") << wide;
    }

    void aTypedTableGivesWhatTheCleanOneDoes()
    {
        const QFETCH(QByteArray, text);
        QCOMPARE(
            imported(text),
            u"[{name:a,size_bytes:2000000,service_ms:1500},{name:b,at_ms:2000,service_ms:250}]"_s);
    }

    void eachFormatAndMistakeIsReadForWhatItIs_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("gives");
        const auto row = [](const char *name, const char *text, const char *gives) {
            QTest::newRow(name) << QByteArray(text) << gives;
        };
        row("one column", "Duration, s\n1,5\n2\n", "[{count:2,service_ms:{list:[1500,2000]}}]");
        row("status, priority", "duration,status,priority\n1,404,\n2,429,3\n",
            "[{service_ms:1},{service_ms:2,priority:3,fail_first:1}]");
        row("jmeter",
            "timeStamp,elapsed,label,responseMessage,success,URL\n1700000000500,20,/"
            "b?key=1,\"x\ny\",false,null\n"
            "1700000000000,9,all,\"Number of samples in transaction : "
            "2\",true,null\n1700000000000,10,a,OK,true,http://u:p@h:81/a\n",
            "[{name:a,service_ms:10,host:h:81},{name:/b,at_ms:500,service_ms:20,fail_first:1}]");
        row("k6",
            "metric_name,timestamp,metric_value,name,status\nvus,1700000001,1,,\nhttp_req_duration,"
            "1700000001,100,a,200\n"
            "http_req_duration,1700000001,900,b,0\n",
            "[{name:b,service_ms:900,fail_first:1},{name:a,at_ms:800,service_ms:100}]");
        row("hey", "response-time,status-code,offset\n0.0200,200,0.5100\n0.0100,200,0.0100\n",
            "[{count:2,every_ms:500,service_ms:{list:[10,20]}}]");
        row("har", smallHar(),
            "[{name:/a,size_bytes:7,service_ms:60,host:h},{name:/"
            "b,at_ms:250,service_ms:35,fail_first:1,host:h}]{connections:6}");
        row("cut har", "{\"log\": {\"entries\": [\n{\"time\": 1",
            "line 2, column 11: this is not valid JSON");
        row("no har", "{\"jobs\": []}", "no list log.entries");
        row("no duration", "name,size\na,1\n", "header with a duration");
        row("thousands or decimals", "name;duration\n\na;1,500\n",
            "row 3, column \"duration\": \"1,500\" could have");
        row("day or month", "start,duration\n01/02/2024 10:00,1\n02/02/2024 10:00,1\n",
            "row 2, column \"start\": \"01/02/2024 10:00\" could have the day");
        row("half with units", "duration\n2 s\n3\n",
            "row 3, column \"duration\": some cells have a unit");
        row("unquoted comma", "name,duration\r\na,1,5\r\n", "row 2 has more cells");
        row("day serial", "start,duration\n45352.50002315,1\n",
            "a spreadsheet's number for a date");
        row("words", "duration\nabout 12\n", "\"about 12\" is not a number");
        row("negative", "duration\n-1\n", "row 2, column \"duration\": it cannot be negative");
    }

    void eachFormatAndMistakeIsReadForWhatItIs()
    {
        const QFETCH(QByteArray, text);
        const QFETCH(QString, gives);
        const QString result = imported(text);
        QVERIFY2(gives.startsWith(u'[') ? result == gives : result.contains(gives),
                 qPrintable(result));
    }

    void aQuoteThatNeverClosesIsNamed()
    {
        QVERIFY(imported("name,duration\na,1\n\"b,2\nc,3\n")
                    .endsWith("row 3 opens a quote that is never closed"_L1));
    }

    void rowsAreTheSameWhereverTheTextIsCut()
    {
        const std::string_view text = " a ,\"b,\"\"\r\n\" \r\n\r\n\"x\"y\",5\" é\rlast,";
        const std::vector<std::vector<std::string>> expected{
            {"a", "b,\"\r\n"}, {""}, {"x\"y", "5\" é"}, {"last", ""}};
        for (std::size_t size = 1; size <= text.size(); ++size) {
            std::string_view rest = text;
            const auto nextPiece = [&] {
                return std::exchange(rest, rest.substr(std::min(size, rest.size())))
                    .substr(0, size);
            };
            std::vector<std::vector<std::string>> rows;
            forEachRow(nextPiece, ',',
                       [&](std::int64_t, const auto &cells) { rows.push_back(cells); });
            QCOMPARE(rows, expected);
        }
    }

    void aTypedNameIsKeptAndAQueryIsNot_data()
    {
        QTest::addColumn<QString>("name");
        for (const char *typed :
             {"I/O #1", "I/O#2", "Q1/Q2; final", "read/write?", "what/why? now", "photos/img#1.jpg",
              "/data/take #1.mov", "/data/a#1.txt", "Ready?"})
            QTest::newRow(typed) << typed;
        QTest::newRow("https://me:pa;ss@h/a#secret") << "/a";
        QTest::newRow("GET http://h?secret") << "/";
        QTest::newRow("GET /a?secret HTTP/1.1") << "GET /a";
        QTest::newRow("/a;sid=secret") << "/a";
        QTest::newRow("/cb#token=secret") << "/cb";
        QTest::newRow("/my file?key=top secret") << "/my file";
        QTest::newRow("GET /a?key=secret (cold)") << "GET /a (cold)";
        QTest::newRow("me:secret@h/a") << "/a";
        QTest::newRow("api/get?secret") << "api/get";
        QTest::newRow("login?token=secret") << "login";
    }

    void aTypedNameIsKeptAndAQueryIsNot()
    {
        const QByteArray table = "name,duration\n\""_ba + QTest::currentDataTag() + "\",5\n";
        const Scenario scenario = importWorkload(fileWith(table)).value().scenario;
        QTEST(QString::fromStdString(scenario.jobs[0].name), "name");
    }

    void anImportCanBeCancelledAndAHugeFileIsRefusedUnread()
    {
        const QString path = fileWith("duration\n1\n");
        QVERIFY(!importWorkload(path, [](double) { return false; }));
        QVERIFY(QFile::resize(path, kMaxWorkloadBytes + 1));
        QVERIFY_THROWS_EXCEPTION(InputError, importWorkload(path));
    }
};

QS_SUITE(ImportTest);

const char *smallHar()
{
    return R"({"log": {"entries": [
            {"startedDateTime": "2024-03-01T13:00:00.250+01:00", "time": null, "timings": {"blocked": 9, "dns": -1, "wait": 30, "receive": 5},
             "request": {"url": "http://h/b;sid=secret", "httpVersion": "HTTP/1.1"}, "response": {"status": 0}},
            {"startedDateTime": "2024-03-01T12:00:00Z", "time": 100, "timings": {"blocked": 40}, "response": {"status": 304},
             "request": {"url": "http://me:secret@h/a?secret=1", "httpVersion": "HTTP/1.1", "bodySize": 7, "cookies": [{"value": "secret"}]}},
            {"_fromCache": "disk", "request": {"url": "http://h/c"}}, {"request": {"url": "data:,x"}}]}})";
}

} // namespace qs::test

#include "tst_import.moc"

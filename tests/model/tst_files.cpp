#include "suite.h"

#include "csv_export.h"
#include "files.h"
#include "presets.h"
#include "scenario_reader.h"
#include "scenario_writer.h"
#include "table.h"

#include <QDir>
#include <QStringEncoder>
#include <QTemporaryFile>

namespace qs::test {
namespace {

Scenario loadBytes(const QByteArray &bytes)
{
    QTemporaryFile file;
    if (!file.open())
        qFatal("there is no temporary file");
    file.write(bytes);
    file.close();
    return loadScenario(file.fileName());
}

} // namespace

class FilesTest : public QObject
{
    Q_OBJECT

private slots:
    void aVariantHasThePartsThatItNamesWholeAndSharesTheRest()
    {
        const Variants variants = readVariants(parseJson(R"({"jobs": [{"count": 4}],
            "client": {"limit": 3, "timeout_ms": 50}, "server": {"capacity": 2},
            "commands": [{"at_ms": 5, "do": "hold"}],
            "variants": [{"client": {"limit": 6}}, {"server": {}, "commands": []}]})"));
        QCOMPARE(variants.size(), 3U);
        Scenario second = variants[0];
        second.client = {};
        second.client.limit = 6;
        QCOMPARE(variants[1], second);
        Scenario third = variants[0];
        third.server = {};
        third.commands.clear();
        QCOMPARE(variants[2], third);

        const QTemporaryDir folder;
        const QString path = folder.filePath(QStringLiteral("race.json"));
        QVERIFY(saveVariants(path, variants));
        QCOMPARE(loadVariants(path), variants);
    }

    void aBadVariantIsRefusedByName_data()
    {
        QTest::addColumn<QByteArray>("variants");
        QTest::addColumn<QByteArray>("message");
        const auto row = [](const char *variants, const char *message) {
            QTest::newRow(variants) << QByteArray(variants) << QByteArray(message);
        };
        row("{}", "variants: ");
        row("[{}, {}, {}, {}]", "variants: has more entries than the limit of 3");
        row(R"([{"seed": 2}])", "variants.0.seed: unknown field");
        row(R"([{}, {"client": {"limit": 0}}])", "variants.1.client.limit: ");
        row(R"([{"client": {"strategy": "batch"}}])", "variants.0: client.limit: the strategy");
    }

    void aBadVariantIsRefusedByName()
    {
        const QFETCH(QByteArray, variants);
        const QFETCH(QByteArray, message);
        const QString refusal = refusalOf([&] {
            readVariants(parseJson(R"({"jobs": [], "variants": )" + variants.toStdString() + '}'));
        });
        QVERIFY2(refusal.startsWith(QLatin1String(message)), qPrintable(refusal));
    }

    void aBadFieldIsRefusedByName_data() { addTableRows({"refusals"}); }

    void aBadFieldIsRefusedByName()
    {
        QFETCH(QString, given);
        QFETCH(QStringList, expected);
        const QString message = refusalOf([&] { scenarioOf(given); });
        for (const QString &part : expected)
            QVERIFY2(message.contains(part), qPrintable(message));
    }

    void badTextIsRefusedWithItsPlace_data()
    {
        QTest::addColumn<QByteArray>("bytes");
        QTest::addColumn<QString>("part");
        const auto row = [](const char *name, const QByteArray &bytes, const char *part) {
            QTest::newRow(name) << bytes << part;
        };
        row("a trailing comma", "{\n  \"jobs\": [],\n}",
            "line 3, column 1: this is not valid JSON");
        row("after CRLF", "{\r\n\"jobs\": [}\r\n}", "line 2, column 10");
        row("columns count letters", "{\"name\": \"ééé\", x}", "line 1, column 17");
        row("cut short", "{\"jobs\": [", "line 1, column 11");
        row("a number too large", "{\"seed\": 1e999}", "line 1, column 14");
        row("only space", " \r\n", "is empty");
        row("no object", "[1]", "it must be an object");
        row("no jobs", "{}", "jobs: this field is missing");
        row("a field twice", R"({"client": {"limit": 1, "limit": 2}})",
            "client: has the field \"limit\" twice");
        row("deep nesting", QByteArray(100'000, '['), "the limit of 64 levels");
    }

    void badTextIsRefusedWithItsPlace()
    {
        QFETCH(QByteArray, bytes);
        QFETCH(QString, part);
        const QString message = refusalOf([&] { loadBytes(bytes); });
        QVERIFY2(message.contains(part), qPrintable(message));
    }

    void aFilePastTheSizeLimitIsRefusedUnread()
    {
        QTemporaryFile sparse;
        QVERIFY(sparse.open() && sparse.resize(kMaxScenarioBytes + 1));
        QVERIFY(refusalOf([&] { loadScenario(sparse.fileName()); }).contains(u"256 MiB"));
    }

    void aFileFromAWindowsEditorOpens_data()
    {
        QTest::addColumn<int>("encoding");
        QTest::newRow("UTF-8") << int{QStringEncoder::Utf8};
        QTest::newRow("UTF-16 LE") << int{QStringEncoder::Utf16LE};
        QTest::newRow("UTF-16 BE") << int{QStringEncoder::Utf16BE};
    }

    void aFileFromAWindowsEditorOpens()
    {
        QFETCH(int, encoding);
        QStringEncoder encode(static_cast<QStringEncoder::Encoding>(encoding),
                              QStringEncoder::Flag::WriteBom);
        const QString text = QStringLiteral("{\r\n\t\"jobs\": [{\"name\": \"vidéo 🎬\"}]\r\n}\r\n");
        QCOMPARE(loadBytes(encode(text)).jobs.front().name, std::string("vidéo 🎬"));
    }

    void anOverrideSetsOneField_data()
    {
        QTest::addColumn<QString>("assignment");
        QTest::addColumn<QString>("pointer");
        QTest::addColumn<QString>("json");
        const auto row = [](const char *assignment, const char *pointer, const char *json) {
            QTest::newRow(assignment) << assignment << pointer << json;
        };
        row("client.limit=5.0", "/client", R"({"limit":5})");
        row("client.retry.jitter=full", "/client", R"({"limit":3,"retry":{"jitter":"full"}})");
        row("jobs.0.count=500", "/jobs",
            R"([{"name":"upload","count":500,"size_bytes":{"uniform":[500000,3000000]}}])");
        row("jobs.1.bypass=true", "/jobs/1", R"({"bypass":true})");
        row("jobs.0.name=007", "/jobs/0/name", R"("007")");
        row("name=a=b", "/name", R"("a=b")");
        row("name=true", "/name", R"("true")");
        row("stop_ms=null", "/stop_ms", "null");
        row(R"(server.service_ms={"exponential": 9})", "/server/service_ms",
            R"({"exponential":9})");
        row("server.service_ms.exponential=9", "/server/service_ms", R"({"exponential":9})");
        row("server.service_ms.uniform.1=9", "/server/service_ms", R"({"uniform":[0,9]})");
    }

    void anOverrideSetsOneField()
    {
        QFETCH(QString, assignment);
        QFETCH(QString, pointer);
        QFETCH(QString, json);
        const Json saved = scenarioToJson(loadScenario(QStringLiteral("classic"), {assignment}));
        QCOMPARE(QString::fromStdString(saved.at(Json::json_pointer(pointer.toStdString())).dump()),
                 json);
    }

    void aNameIsOneHarmlessCsvCell_data()
    {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("cell");
        QTest::newRow("plain") << "vidéo 1"
                               << "vidéo 1";
        QTest::newRow("comma") << "a,b"
                               << "\"a,b\"";
        QTest::newRow("semicolon") << "a;b"
                                   << "\"a;b\"";
        QTest::newRow("quote") << "a\"b"
                               << "\"a\"\"b\"";
        QTest::newRow("line break") << "a\nb"
                                    << "\"a\nb\"";
        QTest::newRow("formula") << "=1+1"
                                 << "'=1+1";
        QTest::newRow("formula after space") << " @SUM(A1,A2)"
                                             << "\"' @SUM(A1,A2)\"";
    }

    void aNameIsOneHarmlessCsvCell()
    {
        QFETCH(QString, name);
        QFETCH(QString, cell);
        Scenario scenario = scenarioOf(QStringLiteral("jobs.0.service_ms=10.05"));
        JobGroup group = scenario.jobs.front();
        group.name = name.toStdString();
        scenario.jobs.replace(0, group);
        QCOMPARE(QString::fromUtf8(FinishedRun(scenario).jobsCsv()).section(u'\n', 1),
                 QStringLiteral("1,%1,0,0,10.05,1,ok,200\n").arg(cell));
    }

    void everyPresetFileIsInAStoryAndIsDescribed()
    {
        QStringList files =
            QDir(QStringLiteral(SOURCE_DIR "/resources/presets")).entryList(QDir::Files);
        QStringList names = presetNames();
        files.replaceInStrings(QStringLiteral(".json"), QString()).sort();
        names.sort();
        QCOMPARE(names, files);
        for (const QString &name : names)
            QVERIFY2(!loadPreset(name).description.empty(), qPrintable(name));
    }

    void aPresetShowsWhatItSays_data() { addTableRows({"presets"}); }

    void aPresetShowsWhatItSays()
    {
        QFETCH(QString, given);
        QFETCH(QStringList, expected);
        QCOMPARE(differences(FinishedRun(loadPreset(given.trimmed())), expected), QString());
    }
};

QS_SUITE(FilesTest);

} // namespace qs::test

#include "tst_files.moc"

#include "suite.h"

#include "files.h"
#include "presets.h"
#include "reference.h"
#include "scenario_reader.h"
#include "table.h"

#include <QProcess>
#include <QRegularExpression>

namespace qs::test {
namespace {

void compareOrRewrite(const QString &path, const QByteArray &fresh)
{
    if (qEnvironmentVariableIsSet("QUEUESCOPE_REWRITE_DOCS"))
        saveFile(QLatin1String(SOURCE_DIR "/") + path, [&](QIODevice &file) { file.write(fresh); });
    QVERIFY2(readSourceFile(path) == fresh,
             "it is out of date; run this test with QUEUESCOPE_REWRITE_DOCS=1");
}

/// The keys of the members of `scenarios` that the schema refuses, one a line.
QString refusedBySchema(const Json &scenarios)
{
    const QString script = QStringLiteral(
        "import json, sys, jsonschema\n"
        "schema, scenarios = json.load(sys.stdin)\n"
        "jsonschema.Draft7Validator.check_schema(schema)\n"
        "for name, scenario in scenarios.items():\n"
        "    if not jsonschema.Draft7Validator(schema).is_valid(scenario): print(name)\n");
    QProcess python;
    python.setProcessChannelMode(QProcess::MergedChannels);
    python.start(QStringLiteral(PYTHON), {QStringLiteral("-c"), script});
    python.write(QByteArray::fromStdString(Json::array({scenarioSchema(), scenarios}).dump()));
    python.closeWriteChannel();
    return python.waitForFinished(300'000) ? QString::fromUtf8(python.readAll())
                                           : python.errorString();
}

} // namespace

class ReferenceTest : public QObject
{
    Q_OBJECT

private slots:
    void theSchemaFollowsTheFieldTables()
    {
        compareOrRewrite(QStringLiteral("docs/scenario.schema.json"),
                         QByteArray::fromStdString(dumpJson(scenarioSchema(), 2) + '\n'));
    }

    void theReferencePageFollowsTheFieldTables()
    {
        const QString path = QStringLiteral("docs/scenario.md");
        const QString page = QString::fromUtf8(readSourceFile(path));
        for (const QString &name : tableNames())
            QVERIFY2(page.contains(QStringLiteral("<!-- table: %1 -->\n").arg(name)),
                     qPrintable(name));
        compareOrRewrite(path, withFreshTables(page).toUtf8());
    }

    void theExamplesOnTheReferencePageRunToTheirEnd()
    {
        const QRegularExpression block(QStringLiteral("```json\n([^`]*)```"));
        auto examples = block.globalMatch(
            QString::fromUtf8(readSourceFile(QStringLiteral("docs/scenario.md"))));
        QVERIFY(examples.hasNext());
        while (examples.hasNext()) {
            const Scenario scenario =
                readScenario(parseJson(examples.next().captured(1).toStdString()));
            QCOMPARE(simulate(scenario, {}).reason, EndReason::Complete);
        }
    }

    void theSchemaAcceptsThePresetsAndTheTestsOwnScenarios()
    {
        QS_SKIP_ON_WINDOWS("the tests have no jsonschema for Windows");
        Json scenarios;
        for (const QString &name : presetNames())
            scenarios[name.toStdString()] = loadScenarioJson(presetPath(name));
        for (const char *table : {"window", "strategies", "pool", "server", "draws", "fleet"}) {
            for (const TableRow &row : readTable(table))
                scenarios[row.name.toStdString()] = scenarioJsonOf(row.given);
        }
        QCOMPARE(refusedBySchema(scenarios), QString());
    }

    void theSchemaRefusesABadField()
    {
        QS_SKIP_ON_WINDOWS("the tests have no jsonschema for Windows");
        Json scenarios;
        QString all;
        for (const char *words :
             {"client.limt=3", "client.limit=0", "client.limit=1.5", "client.strategy=queue",
              "client.rate.count=5", "jobs.0.size_bytes.uniform=[1]", "server.error_rate=null",
              "version=2", "@0:cancel", "@0:hold .job=1", "@0:set_server .server.capacity=0"}) {
            scenarios[words] = scenarioJsonOf(QLatin1String(words));
            all += QString::fromLatin1(words) + u'\n';
        }
        QCOMPARE(refusedBySchema(scenarios), all);
    }
};

QS_SUITE(ReferenceTest);

} // namespace qs::test

#include "tst_reference.moc"

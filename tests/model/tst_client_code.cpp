#include "client_code.h"
#include "presets.h"
#include "programs.h"
#include "scenario_reader.h"
#include "suite.h"

namespace qs::test {

using namespace Qt::StringLiterals;

/// The program that `code` prints, held against the built-in client.
class ClientCodeTest : public QObject
{
    Q_OBJECT

    static void compareWithBuiltIn(const Scenario &scenario)
    {
        const FinishedRun builtIn(scenario);
        for (const Language language : {Language::JavaScript, Language::Python}) {
            const ProgramRun run(scenario, clientAsProgram(scenario, language));
            QCOMPARE(run.end.failure.words, std::string());
            QCOMPARE(run.attemptsCsv().split('\n'), builtIn.attemptsCsv().split('\n'));
            QCOMPARE(run.jobsCsv().split('\n'), builtIn.jobsCsv().split('\n'));
        }
    }

private slots:
    void everyPresetThatItAcceptsGivesTheSameResult_data()
    {
        QTest::addColumn<QString>("preset");
        for (const Story &story : stories()) {
            for (const QString &preset : story.presets)
                QTest::newRow(qPrintable(preset)) << preset;
        }
    }

    void everyPresetThatItAcceptsGivesTheSameResult()
    {
        QFETCH(const QString, preset);
        const Scenario scenario = loadPreset(preset);
        const QString refusal = refusalOf([&] { clientAsProgram(scenario, Language::Python); });
        if (preset.startsWith(u"pool-") || preset == u"store-adaptive" || preset == u"vegas")
            QVERIFY2(refusal.startsWith(u"client.strategy: "), qPrintable(refusal));
        else if (preset.startsWith(u"fault-"))
            QVERIFY2(refusal.startsWith(u"client.fault: "), qPrintable(refusal));
        else if (scenario.client.hasDefence() || scenario.client.parts.isOn()
                 || scenario.clients > kMaxProgramClients)
            QVERIFY2(refusal.startsWith(u"client"), qPrintable(refusal));
        else
            compareWithBuiltIn(scenario);
    }

    void settingsThatNoPresetCombinesGiveTheSameResult_data()
    {
        QTest::addColumn<QString>("given");
        for (
            const char *given :
            {R"(client={"limit":3,"timeout_ms":700,"retry":{"max":3,"base_ms":100,"factor":1.5}})",
             R"(client={"limit":3,"retry":{"max":3,"base_ms":100,"jitter":"equal","hold_slot":true}})",
             R"(client={"limit":3,"retry":{"max":3,"base_ms":100,"cap_ms":500,"jitter":"decorrelated"}})",
             R"(client={"limit":4,"rate":{"count":3,"per_ms":700,"algorithm":"fixed"},"start_delay_ms":40})",
             R"(client={"limit":2,"rate":{"count":3,"per_ms":900},"retry":{"max":2,"base_ms":50}} jobs.0.every_ms=130)",
             R"(client={"limit":4,"rate":{"count":4,"per_ms":1300,"algorithm":"bucket"}})",
             R"(client={"limit":3,"rate":{"count":2,"per_ms":900,"algorithm":"bucket"},"retry":{"max":4,"base_ms":70,"jitter":"equal","hold_slot":true,"also_on":403}} measured.requests=9 measured.doubts=["coding:x\nexit(1);\u2028exit(1);"])",
             R"(client={"limit":4,"timeout_ms":900,"rate":{"count":5,"per_ms":2100},"retry":{"max":4,"base_ms":70,"cap_ms":200,"hold_slot":true}})",
             R"(client={"limit":5,"strategy":"batch","batch":{"pause_ms":300},"retry":{"max":2,"hold_slot":true}})",
             R"(client={"retry":{"max":5,"base_ms":10}} server.capacity=4 server.retry_after_ms=2000 jobs.0.every_ms={"exponential":50})"})
            QTest::newRow(given) << given;
    }

    void settingsThatNoPresetCombinesGiveTheSameResult()
    {
        QFETCH(const QString, given);
        compareWithBuiltIn(scenarioOf(
            uR"(jobs=[{"count":30}] server={"service_ms":{"uniform":[50,1000]},"error_rate":0.3,"drop_rate":0.1} )"_s
            + given));
    }

    void whatCannotBeExpressedIsNamed()
    {
        for (const QString &given : {u"client.queue.max=3"_s, u"client.stop_on_error=true"_s,
                                     u"client.queue.order=lifo"_s}) {
            const QString refusal = refusalOf(
                [&] { clientAsProgram(scenarioOf(u"jobs=[] "_s + given), Language::JavaScript); });
            QVERIFY2(refusal.startsWith(given.section(u'=', 0, 0) + u':'), qPrintable(refusal));
        }
    }
};

QS_SUITE(ClientCodeTest);

} // namespace qs::test

#include "tst_client_code.moc"

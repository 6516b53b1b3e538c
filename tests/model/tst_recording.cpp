#include "suite.h"

#include "explain.h"
#include "files.h"
#include "har_export.h"
#include "invocation.h"
#include "live_run.h"
#include "presets.h"
#include "random_scenarios.h"
#include "recording.h"
#include "recording_blocks.h"
#include "scenario_writer.h"
#include "summary_json.h"
#include "trace_export.h"

#include <QBuffer>
#include <QTemporaryFile>
#include <QtEndian>

#include <random>

namespace qs::test {
namespace {

const QString kFirstRecording = QStringLiteral(SOURCE_DIR "/tests/data/pool-recording-v1.qsrec");

QByteArray bytesWrittenBy(const std::function<void(QIODevice &)> &write)
{
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    write(buffer);
    return buffer.data();
}

QByteArray recordingOf(const FinishedRun &run, bool live = false)
{
    return bytesWrittenBy([&](QIODevice &file) { writeRecording(file, run.trace, run.end, live); });
}

Recording openBytes(const QByteArray &bytes)
{
    QTemporaryFile file;
    if (!file.open())
        qFatal("there is no temporary file");
    file.write(bytes);
    file.flush();
    return loadRecording(file.fileName());
}

/// Empty if it opens.
QString refusalOfBytes(const QByteArray &bytes)
{
    return refusalOf([&] { openBytes(bytes); });
}

Json summaryOf(const Recording &recording)
{
    Tally tally(recording.trace->roster());
    recording.trace->replay(tally);
    return summaryToJson(tally.summary(recording.end));
}

bool replaysExactly(const FinishedRun &run, bool live = false)
{
    const Recording copy = openBytes(recordingOf(run, live));
    bool same = copy.live == live && copy.end.at == run.end.at
                && copy.trace->size() == run.trace.size()
                && scenarioToJson(copy.trace->scenario()) == scenarioToJson(run.trace.scenario())
                && summaryOf(copy) == summaryToJson(run.summary());
    for (Position at = 0; same && at < run.trace.size(); ++at)
        same = copy.trace->event(at) == run.trace.event(at);
    return same;
}

/// A recording taken apart, to be changed and then sealed with valid checksums.
struct Forgery
{
    explicit Forgery(QByteArray bytes)
    {
        QBuffer file(&bytes);
        file.open(QIODevice::ReadOnly);
        BlockReader blocks(file);
        header = parseJson(blocks.read(qFromLittleEndian<quint32>(blocks.read(4).data())));
        scenario = blocks.read(header["scenario_bytes"]);
        events = blocks.read(24 * header["events"].get<std::size_t>());
    }

    QByteArray sealed(std::uint32_t version = kRecordingVersion) const
    {
        return bytesWrittenBy([&](QIODevice &file) {
            const std::string text = header.dump();
            std::string size(4, '\0');
            qToLittleEndian<quint32>(text.size(), size.data());
            BlockWriter blocks(file, version);
            blocks.write(size + text + scenario + events);
            blocks.finish();
        });
    }

    Json header;
    std::string scenario;
    std::string events;
};

/// Puts a recording to every use that needs no fonts. Returns whether the results are sound.
bool servesEveryUse(const Recording &recording)
{
    const Trace &trace = *recording.trace;
    bool explained = true;
    for (Position at = 0; at < trace.size(); at += 7) {
        const Event &event = trace.event(at);
        if (event.isAboutJob())
            explained = explained && !explainJob(trace, event.job(), event.at).isEmpty();
        else if (event.is<ObjectMoved, PoolChanged>())
            explained = explained && !describePoolEvent(event).isEmpty();
    }
    Ledger ledger;
    trace.replay(ledger);
    const auto isJson = [](const std::function<void(QIODevice &)> &write) {
        return Json::accept(bytesWrittenBy(write).toStdString());
    };
    return explained && summaryOf(recording)["attempts"] == ledger.attemptsByJob().size()
           && isJson(
               [&](QIODevice &file) { writeHar(file, ledger, trace.roster(), recording.end.at); })
           && isJson([&](QIODevice &file) { writeTraceEvents(file, trace, recording.end.at); });
}

} // namespace

class RecordingTest : public QObject
{
    Q_OBJECT

private slots:
    void anySimulationReplaysExactly()
    {
        QVERIFY(holdsForAnyScenario([](const QString &words) {
            RC_ASSERT(replaysExactly(FinishedRun(scenarioOf(words))));
        }));
        for (const Story &story : stories()) {
            for (const QString &name : story.presets)
                QVERIFY2(replaysExactly(FinishedRun(loadPreset(name))), qPrintable(name));
        }
    }

    void aRunOfManyBlocksReplaysExactly()
    {
        QVERIFY(replaysExactly(FinishedRun(
            scenarioOf(QStringLiteral("jobs.0.count=20000 client.limit=9 server.service_ms=3")))));
    }

    void aLiveRunReplaysExactly()
    {
        const Scenario scenario = scenarioOf(QStringLiteral(
            "jobs.0.count=12 jobs.0.size_bytes=300000 client.limit=3 client.timeout_ms=60 "
            "client.retry.max=1 server.service_ms=10 server.hang_rate=0.3 @15:cancel .job=5"));
        QVERIFY(replaysExactly(FinishedRun(scenario, runLive), true));
    }

    void aRunThatHitTheBoundOnTimeReplaysExactly()
    {
        const FinishedRun run(scenarioOf(
            QStringLiteral("stop_ms=null jobs.0.count=200 jobs.0.service_ms=1e12 client.limit=1")));
        QCOMPARE(run.end.reason, EndReason::TooLong);
        QVERIFY(replaysExactly(run));
    }

    void openingCanBeCancelled()
    {
        QVERIFY(loadRecording(kFirstRecording, [](double) { return true; }));
        QVERIFY(!loadRecording(kFirstRecording, [](double) { return false; }));
    }

    void version1StillOpens()
    {
        const Recording recording = loadRecording(kFirstRecording);
        QVERIFY(!recording.live);
        QCOMPARE(recording.trace->scenario().commands.size(), 2U);
        QFile expected(kFirstRecording.chopped(5) + QLatin1String("json"));
        QVERIFY(expected.open(QIODevice::ReadOnly));
        const Json summary = summaryOf(recording);
        const Json figures = parseJson(expected.readAll().toStdString());
        for (const auto &figure : figures.items())
            QVERIFY2(summary.at(figure.key()) == figure.value(), figure.key().c_str());
    }

    void aRecordingIsKnownByItsContent()
    {
        QVERIFY(isRecording(kFirstRecording));
        for (const char *path : {"-", "missing.qsrec", SOURCE_DIR, SOURCE_DIR "/CMakeLists.txt"})
            QVERIFY2(!isRecording(QString::fromUtf8(path)), path);
    }

    void anyCutOrChangedByteIsCalledDamage()
    {
        const QByteArray whole = recordingOf(FinishedRun(loadPreset(QStringLiteral("classic"))));
        for (qsizetype at = 0; at < whole.size(); ++at) {
            QByteArray changed = whole;
            changed[at] = static_cast<char>(changed[at] ^ (1 << at % 8));
            QVERIFY(refusalOfBytes(changed).contains(u"damaged"));
            QVERIFY(refusalOfBytes(whole.left(at)).contains(u"damaged"));
        }
        QVERIFY(refusalOfBytes(whole + 'x').contains(u"after its last event"));
    }

    void aHeaderIsCheckedButMayHaveMoreKeys()
    {
        const Forgery genuine(recordingOf(FinishedRun(loadPreset(QStringLiteral("classic")))));
        const auto refusalWith = [&](const char *key, const Json &value) {
            Forgery forgery = genuine;
            forgery.header[key] = value;
            return refusalOfBytes(forgery.sealed());
        };
        QCOMPARE(refusalWith("author", {1, 2}), QString());
        QVERIFY(refusalOfBytes(genuine.sealed(2)).contains(u"version 2, from a newer Queuescope"));
        QVERIFY(refusalWith("events", 40'000'001).contains(u"limit of 40,000,000"));
        QVERIFY(refusalWith("scenario_bytes", 1 << 30).contains(u"limit of 256 MiB"));
        QVERIFY(refusalWith("end_us", INT64_MAX).contains(u"longer than"));
        QVERIFY(refusalWith("scenario_bytes", 5).contains(u"the recording's scenario"));
        for (const char *key : {"events", "live", "ended_by", "end_us", "peak_tasks"}) {
            for (const Json &value : {Json(-1), Json("x"), Json(), Json(UINT64_MAX), Json(0.5)})
                QVERIFY2(refusalWith(key, value).contains(u"has no valid"), key);
        }
    }

    void forgedEventsAreRefusedOrHarmless()
    {
        QFile file(kFirstRecording);
        QVERIFY(file.open(QIODevice::ReadOnly));
        const Forgery genuine(file.readAll());
        std::mt19937 random(1);
        int opened = 0;
        constexpr int kForgeries = 1500;
        for (int round = 0; round < kForgeries; ++round) {
            Forgery forgery = genuine;
            const std::size_t event = random() % (genuine.events.size() / 24) * 24;
            const std::size_t byte = std::array{0, 7, 8, 15, 16, 19, 20, 21, 22, 23}[round % 10];
            forgery.events[event + byte] =
                static_cast<char>(random() % (round % 3 == 0 ? 256 : 14));
            const QByteArray bytes = forgery.sealed();
            if (const QString refusal = refusalOfBytes(bytes); !refusal.isEmpty()) {
                QVERIFY2(refusal.contains(u"cannot have happened"), qPrintable(refusal));
                continue;
            }
            QVERIFY(servesEveryUse(openBytes(bytes)));
            if (++opened % 40 == 0) {
                QTemporaryFile forged;
                QVERIFY(forged.open() && forged.write(bytes) > 0 && forged.flush());
                Invocation program(QStringLiteral("qs render '%1' --size 320x180 -o a.gif")
                                       .arg(forged.fileName()));
                QCOMPARE(program.finish(), 0);
            }
        }
        QVERIFY(opened > kForgeries / 10 && opened < kForgeries * 9 / 10);
    }
};

QS_SUITE(RecordingTest);

} // namespace qs::test

#include "tst_recording.moc"

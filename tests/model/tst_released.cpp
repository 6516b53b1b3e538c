#include "suite.h"

#include "course_progress.h"
#include "field_json.h"
#include "files.h"
#include "lesson_file.h"
#include "marking.h"
#include "presets.h"
#include "recording.h"
#include "resume_log.h"
#include "runs.h"
#include "scenario_reader.h"
#include "scenario_writer.h"
#include "summary_json.h"

#include <QBuffer>
#include <QCryptographicHash>
#include <QDataStream>
#include <QTemporaryDir>

namespace qs::test {

/// What a release gave and saved, this program gives and opens. See tests/data/README.md.
class ReleasedTest : public QObject
{
    Q_OBJECT

    static QString pathOf(const char *name, const QString &release)
    {
        return QLatin1String(SOURCE_DIR "/tests/data/release-") + release + u'/'
               + QLatin1String(name);
    }

    static QByteArray contentOf(const char *name, const QString &release)
    {
        QFile file;
        openForReading(file, pathOf(name, release));
        return file.readAll();
    }

    static std::string shortSum(const QByteArray &bytes)
    {
        return QCryptographicHash::hash(bytes, QCryptographicHash::Sha1)
            .toHex()
            .left(16)
            .toStdString();
    }

    static QByteArray storedForm(const std::vector<Event> &events)
    {
        QByteArray bytes;
        QDataStream stream(&bytes, QIODevice::WriteOnly);
        stream.setByteOrder(QDataStream::LittleEndian);
        Time before{};
        for (const Event &event : events) {
            const PackedEvent &packed = event.packed();
            stream << qint64{(event.at - std::exchange(before, event.at)).count()}
                   << qint64{packed.value} << packed.subject << packed.code << packed.kind
                   << packed.state;
        }
        return bytes;
    }

    /// With the fields that the release had.
    static Json releasedPartOf(const Summary &summary)
    {
        Json json = summaryToJson(summary);
        json.erase("reply_ms");
        return json;
    }

    static std::string summaryOf(const Recording &recording)
    {
        Tally tally(recording.trace->roster());
        recording.trace->replay(tally);
        return dumpJson(releasedPartOf(tally.summary(recording.end)), 2) + '\n';
    }

    /// With the upgrade step that the changelog gives.
    static Scenario presetAsReleased(const QString &name)
    {
        return name == u"classic" ? loadScenario(name, {QStringLiteral("jobs.0.size_bytes=0")})
                                  : loadPreset(name);
    }

    static void addReleases()
    {
        QTest::addColumn<QString>("release");
        for (const char *release : {"385e113", "e48ac5c"})
            QTest::newRow(release) << release;
    }

private slots:
    void everyRunHasTheSameEventsAndSummary_data() { addReleases(); }

    void everyRunHasTheSameEventsAndSummary()
    {
        const QFETCH(QString, release);
        const QByteArrayList lines = contentOf("runs.jsonl", release).trimmed().split('\n');
        QCOMPARE(lines.size(), release == u"385e113" ? 427 : 445);
        for (const QByteArray &line : lines) {
            const Json kept = parseJson(line.toStdString());
            const FinishedRun run(kept.contains("preset")
                                      ? presetAsReleased(QString::fromStdString(kept["preset"]))
                                      : readScenario(kept["scenario"]));
            // The changelog has this one difference: a spent budget stops hedged requests.
            const ClientSettings &client = run.trace.scenario().client;
            if (client.hedge.isOn() && client.retry.budget.isOn())
                continue;
            const std::string summary = dumpJson(releasedPartOf(run.summary()));
            QVERIFY2(kept["events"] == run.trace.size(), line.constData());
            QVERIFY2(kept["events_sha1"] == shortSum(storedForm(run.eventsBefore())),
                     line.constData());
            QVERIFY2(kept["summary_sha1"] == shortSum(QByteArray::fromStdString(summary)),
                     line.constData());
        }
    }

    void theBodiesOfTheDemoChangeNoneOfItsTimes()
    {
        const QString name = QStringLiteral("classic");
        Json now = summaryToJson(FinishedRun(loadPreset(name)).summary());
        QVERIFY(std::exchange(now["bytes_sent"], 0) > 5'000'000);
        QVERIFY(now == summaryToJson(FinishedRun(presetAsReleased(name)).summary()));
    }

    void theDefaultsThatVersion1LeavesOutAreFrozen()
    {
        const Json kept =
            parseJson(contentOf("defaults.json", QStringLiteral("385e113")).toStdString());
        const auto check = [](const Json &defaults, const auto &table, const auto &owner) {
            for (const auto &entry : defaults.items()) {
                const auto *field = findField(table, entry.key());
                QVERIFY2(field != nullptr && writeValue(field->get(owner)) == entry.value(),
                         entry.key().c_str());
            }
        };
        check(kept["scenario"], scenarioFields(), Scenario());
        check(kept["group"], groupFields(), JobGroup());
    }

    void aScenarioOpensWholeAndSavesAsItWas_data() { addReleases(); }

    void aScenarioOpensWholeAndSavesAsItWas()
    {
        const QFETCH(QString, release);
        QBuffer saved;
        saved.open(QIODevice::WriteOnly);
        writeScenario(saved, loadScenario(pathOf("scenario.json", release)));
        QCOMPARE(saved.data(), contentOf("scenario.json", release));
    }

    void aRecordingOpensWhole_data() { addReleases(); }

    void aRecordingOpensWhole()
    {
        const QFETCH(QString, release);
        const Recording recording = loadRecording(pathOf("recording.qsrec", release));
        QVERIFY(recording.live);
        QCOMPARE(recording.version, 1U);
        QVERIFY(recording.trace->scenario() == loadScenario(pathOf("scenario.json", release)));
        QCOMPARE(summaryOf(recording), contentOf("recording-summary.json", release).toStdString());
    }

    void aRecordingOfAProgramOpensWhole()
    {
        const QString release = QStringLiteral("e48ac5c");
        const Recording recording = loadRecording(pathOf("program.qsrec", release));
        QVERIFY(recording.trace->scenario().program && !recording.trace->log<Printed>().empty());
        QCOMPARE(summaryOf(recording), contentOf("program-summary.json", release).toStdString());
    }

    void aHandoutWithCodeOpensWhole()
    {
        const QString release = QStringLiteral("e48ac5c");
        const Lesson lesson = loadLesson(pathOf("lesson.json", release));
        QCOMPARE(lesson.steps.size(),
                 parseJson(contentOf("lesson.json", release).toStdString())["steps"].size());
        QVERIFY(lesson.hasCodingExercise() && !lesson.exercise.value().goals.empty());
    }

    void aLessonOpensAndItsSolutionPasses()
    {
        const Lesson lesson = loadLesson(pathOf("lesson.json", QStringLiteral("385e113")));
        QCOMPARE(lesson.id, QStringLiteral("errors"));
        QCOMPARE(
            lesson.steps.size(),
            parseJson(contentOf("lesson.json", QStringLiteral("385e113")).toStdString())["steps"]
                .size());
        QCOMPARE(lesson.listings.size(), 2U);
        const Exercise &exercise = lesson.exercise.value();
        QVERIFY(markAnswer(exercise, exercise.solution.value()).passed());
    }

    void progressOpensWhole_data() { addReleases(); }

    void progressOpensWhole()
    {
        const QFETCH(QString, release);
        CourseProgress progress(pathOf("progress.json", release));
        progress.load();
        const CourseProgress::Mark first = progress.markOf(QStringLiteral("slots"));
        const CourseProgress::Mark second = progress.markOf(QStringLiteral("errors"));
        QVERIFY(first.settings.passed && first.page == 4 && !second.settings.passed
                && second.page == 1);
        QVERIFY(standingOf(first, true).isSolved);
        if (release != u"385e113")
            QVERIFY(first.code.help == Help::Hints && second.code.help == Help::Solution);
    }

    void aResumeLogStillSkipsWhatItConfirmed_data()
    {
        QTest::addColumn<QString>("release");
        QTest::addColumn<QByteArray>("token");
        QTest::addColumn<QString>("doubt");
        QTest::newRow("no destination") << "385e113" << QByteArray() << "to which server";
        QTest::newRow("a destination") << "e48ac5c" << QByteArray() << "";
        QTest::newRow("and now a token")
            << "e48ac5c" << QByteArray("x") << "with which credentials";
    }

    void aResumeLogStillSkipsWhatItConfirmed()
    {
        const QFETCH(QString, release);
        const QFETCH(QByteArray, token);
        const QFETCH(QString, doubt);
        const QTemporaryDir place;
        const QString folder = QFileInfo(place.path()).canonicalFilePath();
        for (const auto &[name, bytes] :
             {std::pair("/a.txt", "12345"), {"/b é.txt", "123"}, {"/c.txt", "1"}}) {
            QFile file(folder + QString::fromUtf8(name));
            QVERIFY(file.open(QIODevice::WriteOnly) && file.write(bytes) > 0 && file.flush());
            QVERIFY(file.setFileTime(QDateTime::fromSecsSinceEpoch(1'700'000'000),
                                     QFile::FileModificationTime));
        }
        const QString log = folder + QLatin1String("/resume.log");
        saveFile(log, [&](QIODevice &file) {
            file.write(contentOf("resume.log", release).replace("/tmp/uploads", folder.toUtf8()));
        });

        UploadOrder order{{{QStringLiteral("http://127.0.0.1:3000/{name}")}}, {folder}, log};
        if (!token.isEmpty())
            order.destination.headers = {{"Authorization", token}};
        const Upload upload = prepareUpload(order);
        QVERIFY(upload.files.size() == 1 && upload.files.front().name == u"c.txt");
        QCOMPARE(
            upload.log->doubt(),
            doubt.isEmpty()
                ? QString()
                : QStringLiteral("The log lists 2 files as sent, but does not say %1.").arg(doubt));
        upload.log->begin();
        QCOMPARE(prepareUpload(order).log->doubt(), QString());
    }
};

QS_SUITE(ReleasedTest);

} // namespace qs::test

#include "tst_released.moc"

#include "suite.h"

#include "course_progress.h"
#include "files.h"
#include "glossary.h"
#include "lesson_draft.h"
#include "lesson_file.h"
#include "marking.h"
#include "runs.h"
#include "scenario_reader.h"
#include "scenario_writer.h"

#include <QDir>
#include <QProcess>
#include <QTemporaryDir>

#include <set>

using namespace Qt::StringLiterals;

namespace qs::test {

class LessonFilesTest : public QObject
{
    Q_OBJECT

    QTemporaryDir m_folder;

    static void addLessonRows(const char *withKey = "id")
    {
        QTest::addColumn<QString>("path");
        for (const LessonEntry &entry : course()) {
            if (loadLessonJson(entry.id).contains(withKey))
                QTest::newRow(qPrintable(entry.id)) << entry.path;
        }
    }

    int runHere(const QString &line) const
    {
        QProcess program;
        program.setWorkingDirectory(m_folder.path());
        program.start(QStringLiteral(PROGRAM), line.split(u' '));
        return program.waitForFinished(-1) ? program.exitCode() : -1;
    }

    void writeHere(const QString &name, const std::string &text) const
    {
        saveFile(m_folder.filePath(name), [&](QIODevice &file) { put(file, text); });
    }

    QStringList linesHere(const QString &name) const
    {
        QFile file;
        openForReading(file, m_folder.filePath(name));
        return QString::fromUtf8(file.readAll()).split(u'\n');
    }

private slots:
    void theReleasedLessonsKeepTheirIdsAndTheirOrder()
    {
        const QStringList released =
            u"slots bystander errors check-then-act delay batches full-store backpressure rate "
            "retry-storm who-waits pools knee polite-clients collapse balancing unknown-server"_s
                .split(u' ');
        QStringList ids;
        for (const LessonEntry &entry : course()) {
            if (released.contains(entry.id))
                ids << entry.id;
        }
        QCOMPARE(ids, released);
        QCOMPARE(course().back().id, u"project"_s);
    }

    // Reading a lesson verifies its claims, and fills in its figures from a simulation.
    void everyNumberComesFromASimulation_data() { addLessonRows(); }
    void everyNumberComesFromASimulation()
    {
        const QFETCH(QString, path);
        const Json json = loadLessonJson(path);
        Lesson lesson;
        QCOMPARE(refusalOf([&] { lesson = readLesson(json); }), QString());

        Json texts = Json::array();
        if (lesson.exercise) {
            texts = json["exercise"]["hints"];
            texts.push_back(json["exercise"]["text"]);
        }
        for (const Json &step : json["steps"]) {
            QVERIFY(!step["claims"].empty());
            for (const char *key : {"intro", "question", "text"})
                texts.push_back(step.value(key, ""));
        }
        const QRegularExpression filledOrName(
            uR"(```[^`]*```|`[^`]*`|\b([Jj]ob|[Tt]hread) \d+|\{[\w.]+\}|\b(429|500|503)s?\b|HTTP/2|p95)"_s);
        const QRegularExpression number(uR"(\d[\d.]*)"_s);
        for (const Json &text : texts)
            QVERIFY2(!QString::fromStdString(text).remove(filledOrName).contains(number),
                     dumpJson(text).c_str());
        for (std::size_t index = 0; index < lesson.steps.size(); ++index) {
            const LessonStep &step = lesson.steps[index];
            if (step.options.isEmpty())
                continue;
            const QString figure = number.match(step.options[step.answer]).captured();
            QVERIFY2((step.intro + step.question + step.text
                      + QString::fromStdString(dumpJson(json["steps"][index]["claims"])))
                         .contains(figure),
                     qPrintable(figure));
        }
    }

    void aVerdictSaysWhatFallsShort_data()
    {
        QTest::addColumn<QString>("lesson");
        QTest::addColumn<QString>("change");
        QTest::addColumn<QString>("says");
        QTest::newRow("slow") << "slots"
                              << "client.limit=4"
                              << "run time: 10 s, but it must be at most 8 s";
        QTest::newRow("greedy") << "slots"
                                << "client.limit=6"
                                << "most on the server: 6, but it must be at most 5";
        QTest::newRow("locked field") << "slots"
                                      << "server.service_ms=1"
                                      << "server.service_ms is locked";
        QTest::newRow("locked jobs") << "slots"
                                     << "jobs.0.count=1"
                                     << "jobs.0.count is locked";
        QTest::newRow("locked seed") << "errors"
                                     << "seed=7"
                                     << "seed is locked";
        QTest::newRow("commands") << "slots"
                                  << R"(commands=[{"at_ms": 1, "do": "cancel_all"}])"
                                  << "commands is locked";
        QTest::newRow("a late claim") << "errors"
                                      << "client.fault=late_claim"
                                      << "still has a fault";
        QTest::newRow("a fault that must stay") << "check-then-act"
                                                << "client.fault=null"
                                                << "client.fault is locked";
        QTest::newRow("a race that only other seeds show") << "check-then-act"
                                                           << "client.limit=6"
                                                           << "runs with other seeds do not";
        QTest::newRow("99 retries") << "errors"
                                    << "client.retry.max=99"
                                    << "but it must be at most 32";
        QTest::newRow("no backoff") << "unknown-server"
                                    << "client.retry.base_ms=0"
                                    << "failed jobs: 81, but it must be 0";
        QTest::newRow("no backoff, and endless retries")
            << "unknown-server"
            << R"(client.retry={"max": 1000, "hold_slot": true, "cap_ms": 1000})"
            << "but it must be at most 270";
        QTest::newRow("a hidden server") << "unknown-server"
                                         << "server.cores=99"
                                         << "the server is locked: start again";
        QTest::newRow("other servers") << "balancing"
                                       << "servers.3.down=false"
                                       << "servers is locked";
        QTest::newRow("random draws") << "errors"
                                      << "client.retry.max=1"
                                      << "but it must be at least 7";
    }

    void aVerdictSaysWhatFallsShort()
    {
        const QFETCH(QString, lesson);
        const QFETCH(QString, change);
        const QFETCH(QString, says);
        const Exercise exercise = readExercise(loadLessonJson(lesson));
        Json answer = scenarioToJson(exercise.solution.value());
        applyOverride(answer, change);
        const QString verdict = markAnswer(exercise, readScenario(answer)).shortfalls().join(u'|');
        QVERIFY2(verdict.contains(says), qPrintable(verdict));
    }

    void aMistakeInALessonIsNamed_data()
    {
        QTest::addColumn<QString>("change");
        QTest::addColumn<QString>("says");
        QTest::newRow("key") << "steps.0.questoin=x"
                             << R"(steps.0.questoin: unknown field; did you mean "question"?)";
        QTest::newRow("claim") << "steps.1.claims.0=makespan_ms=9"
                               << "steps.1.claims.0: this is not so: the run gives 10000";
        QTest::newRow("figure") << "steps.0.text=It is {makespan}"
                                << R"(steps.0.text: "makespan" is no figure)";
        QTest::newRow("answer") << "steps.0.answer=9"
                                << "steps.0.answer: 9 is not allowed";
        QTest::newRow("job") << "steps.0.highlight.0=21"
                             << "steps.0.highlight.0: 21 is not allowed";
        QTest::newRow("set") << R"(steps.0.set={"client.limt": 2})"
                             << "steps.0.set: client.limt: unknown field";
        QTest::newRow("control") << "exercise.controls.0=limit"
                                 << "exercise.controls.0:";
        QTest::newRow("easy") << R"(exercise.goals=["failed<=0"])"
                              << "exercise: its start already meets every goal";
        QTest::newRow("hard") << "exercise.goals.0=makespan_ms<1"
                              << "exercise.solution: it does not pass";
        QTest::newRow("check") << "code.check=rate"
                               << "code.check: this check needs server.rate.count";
        QTest::newRow("hint") << R"(code.hints=[{"python": "x"}])"
                              << "code.hints.0";
        QTest::newRow("variant") << R"(exercise.variants=[{"set": {"jobs.0.count": 90}}])"
                                 << "exercise.solution: it does not pass";
        QTest::newRow("rules without a caller") << R"(code.rules={"fair": "Fair"})"
                                                << "code.caller";
        QTest::newRow("a deadline without its check") << "code.within_ms=5"
                                                      << "code.within_ms: does not go with";
        QTest::newRow("newer") << "version=2"
                               << "version: 2 is from a newer Queuescope";
    }

    void aMistakeInALessonIsNamed()
    {
        const QFETCH(QString, change);
        const QFETCH(QString, says);
        Json json = loadLessonJson(u"slots"_s);
        json["exercise"].erase("variants");
        applyOverride(json, change);
        const QString error = refusalOf([&] { readLesson(json); });
        QVERIFY2(error.startsWith(says), qPrintable(error));
    }

    void eachStudentHasNumbersThatCanBeMet_data() { addLessonRows("exercise"); }
    void eachStudentHasNumbersThatCanBeMet()
    {
        const QFETCH(QString, path);
        const Json json = loadLessonJson(path);
        Exercise ada;
        Exercise ben;
        QCOMPARE(refusalOf([&] {
                     ada = readExercise(json, u"Ada King"_s);
                     ben = readExercise(json, u"Ben"_s);
                 }),
                 QString());
        QVERIFY(!markAnswer(ben, ada.solution.value()).passed());
        QCOMPARE(readExercise(withoutSolutions(json), u"ada_king"_s).start, ada.start);
    }

    void studentsNeedDifferentAnswers()
    {
        const Json json = loadLessonJson(u"slots"_s);
        std::set<int> limits;
        for (int student = 0; student < 20; ++student)
            limits.insert(
                readExercise(json, QString::number(student)).solution.value().client.limit);
        QVERIFY(limits.size() >= 4);
    }

    void aHandoutOpensAloneAndHasNoSolution()
    {
        QCOMPARE(runHere(u"lesson handout slots -o handout.json"_s), 0);
        QVERIFY(!linesHere(u"handout.json"_s).join(u' ').contains("solution"_L1));
        const Lesson lesson = loadLesson(m_folder.filePath(u"handout.json"_s));
        QVERIFY(!lesson.exercise.value().solution && lesson.hasCodingExercise());
        QCOMPARE(runHere(u"lesson handout handout.json -o handout.json"_s), 2);
    }

    void aHandoutKeepsItsCallerAndHidesItsServer()
    {
        for (const QString &id : {u"pools"_s, u"unknown-server"_s, u"project"_s}) {
            const Json handout = handoutOf(loadLessonJson(id));
            QVERIFY(dumpJson(handout).find("hang_rate") == std::string::npos);
            writeHere(u"hidden.json"_s, dumpJson(handout));
            const Lesson own = loadLesson(id);
            const Lesson copy = loadLesson(m_folder.filePath(u"hidden.json"_s));
            QVERIFY(!own.code || copy.code.value().task == own.code->task);
            QVERIFY(!own.exercise || copy.exercise.value().start == own.exercise->start);
        }
    }

    void aHiddenServerRunsAndIsMarkedButIsNotShown()
    {
        QCOMPARE(runHere(u"lesson start unknown-server -o unknown.json"_s), 0);
        QCOMPARE(runHere(u"run unknown.json"_s), 0);
        QCOMPARE(runHere(u"run unknown.json --set server.cores=9"_s), 2);
        QCOMPARE(runHere(u"lesson check unknown-server unknown.json"_s), 1);
        Variants answer = loadVariants(m_folder.filePath(u"unknown.json"_s), {});
        answer.front().client =
            readExercise(loadLessonJson(u"unknown-server"_s)).solution.value().client;
        saveVariants(m_folder.filePath(u"solved.json"_s), answer);
        QCOMPARE(runHere(u"lesson check unknown-server solved.json"_s), 0);
        for (const QString &name : {u"unknown.json"_s, u"solved.json"_s})
            QVERIFY(
                !linesHere(name).join(u' ').contains(QRegularExpression(u"cores|set_server"_s)));
        QVERIFY(refusalOf([] {
                    readScenario(parseJson(R"({"jobs": [], "hidden_server": "?"})"));
                }).contains("is damaged"_L1));
    }

    void aLessonReadsNoFileOutsideItsFolder()
    {
        for (const char *name : {"../secret.js", "/secret.js", "notes.txt"}) {
            Json json = loadLessonJson(u"slots"_s);
            json["code"]["start"]["javascript"] = name;
            writeHere(u"nosy.json"_s, dumpJson(json));
            QVERIFY(refusalOf([&] {
                        loadLesson(m_folder.filePath(u"nosy.json"_s));
                    }).contains("in the lesson's folder"_L1));
        }
    }

    void theWordsThatLostReadersAreExplained()
    {
        QCOMPARE(termsIn(u"The seed, p95, a 429 and jitter."_s).size(), 4U);
        QVERIFY(termsIn(u"It takes 500\u00a0ms."_s).empty());
    }

    void aSolutionThatTurnsOnARateIsTakenWhole()
    {
        LessonDraft draft;
        draft.setExerciseStart(
            scenarioOf(u"jobs.0.count=9 server.rate.count=3 server.rate.per_ms=1000"_s));
        draft.setExerciseSolution(scenarioOf(
            u"jobs.0.count=9 server.rate.count=3 server.rate.per_ms=1000 client.rate.count=3 client.rate.per_ms=1000"_s));
        draft.setText("/exercise/text", LessonDraft::Form::Text, u"No refusals."_s);
        draft.setText("/exercise/goals", LessonDraft::Form::Lines, u"\nfailed jobs <= 0\n"_s);
        QCOMPARE(readLesson(draft.json()).exercise.value().solution.value().client.rate.count, 3);
    }

    void aNewerProgressFileIsLeftAlone()
    {
        const QString path = m_folder.filePath(u"newer.json"_s);
        writeHere(u"newer.json"_s, R"({"version": 2})");
        CourseProgress progress(path);
        QVERIFY(refusalOf([&] { progress.load(); }).contains("newer"_L1));
        progress.update(u"slots"_s, [](CourseProgress::Mark &mark) { mark.page = 1; });
        QCOMPARE(QFileInfo(path).size(), 14);
    }

    void twoWindowsKeepEachOthersProgress()
    {
        using Mark = CourseProgress::Mark;
        CourseProgress one(m_folder.filePath(u"progress.json"_s));
        CourseProgress other = one;
        one.update(u"slots"_s, [](Mark &mark) { mark.code.take(Help::Hints); });
        other.update(u"slots"_s,
                     [](Mark &mark) { mark.code.passed = mark.settings.passed = true; });
        one.update(u"slots"_s, [](Mark &mark) { mark.code.take(Help::Solution); });
        other.update(u"errors"_s, [](Mark &mark) { mark.settings.take(Help::Solution); });
        one.update(u"knee"_s, [](Mark &mark) { mark.settings.passed = true; });
        other.load();
        QCOMPARE(standingOf(other.markOf(u"slots"_s), true).text, u"solved with hints"_s);
        QCOMPARE(standingOf(other.markOf(u"errors"_s), true).text, u"solution shown"_s);
        QCOMPARE(standingOf(other.markOf(u"knee"_s), false).text, u"solved"_s);
        QVERIFY(!standingOf(other.markOf(u"knee"_s), true).isSolved);
    }

    void aClassIsMarkedIntoOneCsvFile()
    {
        QCOMPARE(runHere(u"lesson start slots -o start.json"_s), 0);
        saveVariants(m_folder.filePath(u"=good.json"_s),
                     loadVariants(m_folder.filePath(u"start.json"_s), {u"client.limit=5"_s}));
        QCOMPARE(runHere(u"lesson check slots =good.json"_s), 0);
        QCOMPARE(runHere(u"lesson check slots lost.json"_s), 2);
        QCOMPARE(runHere(u"lesson check slots start.json =good.json lost.json --csv marks.csv"_s),
                 1);
        const QStringList rows = linesHere(u"marks.csv"_s);
        QCOMPARE(
            rows.value(0),
            u"file,passed,detail,student,same_as,only_controls,met_makespan_ms,met_server_peak,met_failed"_s);
        QCOMPARE(
            rows.value(1),
            uR"(start.json,false,"run time: 14 s, but it must be at most 8 s",,,true,false,true,true)"_s);
        QCOMPARE(rows.value(2), u"'=good.json,true,,,,true,true,true,true"_s);
        QVERIFY(rows.value(3).startsWith("lost.json,false,"_L1));
    }
};

QS_SUITE(LessonFilesTest);

} // namespace qs::test

#include "tst_lesson_files.moc"

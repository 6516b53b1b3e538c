#include "examples.h"
#include "invocation.h"
#include "lesson_file.h"
#include "programs.h"
#include "scenario_reader.h"
#include "suite.h"
#include "traced_run.h"

#include <QDir>
#include <QRegularExpression>

namespace qs::test {

using namespace Qt::StringLiterals;

class MistakesTest : public QObject
{
    Q_OBJECT

    const GradedTask m_task{3, 12};

    static QString dataFile(const QString &name)
    {
        return QStringLiteral(SOURCE_DIR "/tests/data/") + name;
    }

    static QString textOf(const QString &name)
    {
        QFile file(dataFile(u"mistakes/"_s + name));
        return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
    }

    struct Case
    {
        Program program;
        QString expected; ///< As `placeOf` gives it.
        /// Where it shows. `run`: in a run without errors, and in a check. `errors`: in a run in
        /// which job 2 fails, and in a check. `plain` and `failing`: only in those runs. `check`
        /// and `ordered`: only in a check. `answer`: only in an exercise. `exercise`: there, and
        /// in a run.
        QString how;
    };

    /// The top of the head, and those of its functions and classes that the body names.
    static QString withHead(const QString &head, const QString &body)
    {
        static const QRegularExpression definition(
            uR"(\n(?=(?:async )?(?:function|def|class) ))"_s);
        static const QRegularExpression name(uR"((?:function|def|class) (\w+))"_s);
        QStringList parts = head.split(definition);
        parts.erase(std::remove_if(parts.begin() + 1, parts.end(),
                                   [&](const QString &part) {
                                       return !body.contains(QRegularExpression(
                                           uR"(\b%1\b)"_s.arg(name.match(part).captured(1))));
                                   }),
                    parts.end());
        return parts.join(u'\n') + body + u'\n';
    }

    static std::map<QString, Case> cases()
    {
        std::map<QString, Case> all;
        for (const auto &[file, head] : {std::pair(u"javascript.txt"_s, u"head.js.txt"_s),
                                         std::pair(u"python.txt"_s, u"head.py.txt"_s)}) {
            for (const QString &text : textOf(file).split(u"\n=== "_s).mid(1)) {
                const QStringList words = text.section(u'\n', 0, 0).split(u' ');
                const QString source = withHead(textOf(head), text.section(u'\n', 1));
                const qsizetype mark = source.indexOf(QRegularExpression(u"(//|#) here"_s));
                all[words[0]] = {
                    plainProgram(words[0], source),
                    mark < 0 ? words[1]
                             : u"%1 %2"_s.arg(words[1]).arg(source.left(mark).count(u'\n') + 1),
                    words[2]};
            }
        }
        return all;
    }

    const std::map<QString, Case> m_cases = cases();

    static QString placeOf(const std::optional<Mistake> &mistake)
    {
        return mistake ? u"%1 %2"_s.arg(QString::fromStdString(mistake->kind)).arg(mistake->line)
                       : u"none"_s;
    }

    static Scenario scenarioWith(bool hasError)
    {
        return loadScenario(
            dataFile(hasError ? u"mistakes/errors.json"_s : u"mistakes/calm.json"_s));
    }

    static std::optional<Mistake> afterRun(Program program, Scenario scenario)
    {
        program.permit = 1;
        scenario.program = std::move(program);
        return simulateTraced(std::make_shared<Scenario>(asItRuns(std::move(scenario)))).mistake;
    }

    ProgramVerdict verdictOn(const Case &wrong) const
    {
        GradedTask task = m_task;
        task.ordered = wrong.how == u"ordered";
        if (wrong.how != u"answer" && wrong.how != u"exercise")
            return tryProgram(wrong.program, task, {.runs = 12});
        task.forbidden = {LimiterPolicy::Stopping};
        task.mostRuns = 12;
        return tryAnswer(wrong.program, {}, task);
    }

private slots:
    void aRunNamesTheMistakeAndItsLine_data()
    {
        QTest::addColumn<QString>("name");
        for (const auto &[name, wrong] : m_cases) {
            if (!QStringList{u"check"_s, u"ordered"_s, u"answer"_s}.contains(wrong.how))
                QTest::newRow(qPrintable(name)) << name;
        }
    }

    void aRunNamesTheMistakeAndItsLine()
    {
        QFETCH(const QString, name);
        const Case &wrong = m_cases.at(name);
        const bool hasError = wrong.how == u"errors" || wrong.how == u"failing";
        QCOMPARE(placeOf(afterRun(wrong.program, scenarioWith(hasError))), wrong.expected);
    }

    // A check takes ten times as long as a run, so of those that a run shows it gets only some.
    void soDoesACheck_data()
    {
        const QStringList some{u"gather-not-awaited.py"_s, u"for-each.js"_s,
                               u"hard-coded.js"_s,         u"one-worker-too-many.js"_s,
                               u"joined-at-once.py"_s,     u"release-skipped.js"_s,
                               u"release-forgotten.js"_s};
        QTest::addColumn<QString>("name");
        for (const auto &[name, wrong] : m_cases) {
            if (some.contains(name)
                || QStringList{u"check"_s, u"ordered"_s, u"answer"_s, u"exercise"_s}.contains(
                    wrong.how))
                QTest::newRow(qPrintable(name)) << name;
        }
    }

    void soDoesACheck()
    {
        QFETCH(const QString, name);
        const ProgramVerdict verdict = verdictOn(m_cases.at(name));
        QCOMPARE(verdict.result, ProgramVerdict::Result::Failed);
        QCOMPARE(placeOf(verdict.mistake), m_cases.at(name).expected);
    }

    void theTextNamesTheJobAtFault()
    {
        const auto textAfter = [&](const QString &name, bool hasError) {
            return afterRun(m_cases.at(name).program, scenarioWith(hasError))
                .value_or(Mistake())
                .text;
        };
        QCOMPARE(
            textAfter(u"batches.js"_s, false),
            u"Each batch waits here for its slowest job. The slot of job 1 is free at 1 s, but "
            "job 4 cannot start until job 2 ends, at 4 s. Let each job that ends make room for "
            "the next."_s);
        QVERIFY(textAfter(u"release-skipped.py"_s, true).startsWith(u"The error of job 2 jumps"));
    }

    void outsideAnExerciseBlockingIsOnlyANote()
    {
        const ProgramVerdict verdict =
            tryProgram(m_cases.at(u"time-sleep.py"_s).program, m_task, {.runs = 12});
        QVERIFY(verdict.passed());
        QVERIFY(!verdict.mistake);
        QCOMPARE(verdict.notes.size(), 1U);
        QCOMPARE(verdict.notes.front().kind, "blocks_loop");
    }

    void aProgramThatCannotRunPassesNoRule_data()
    {
        QTest::addColumn<QString>("name");
        for (const char *name :
             {"await-in-plain-function.js", "await-in-def.py", "text-of-promise.js"})
            QTest::newRow(name) << QString::fromLatin1(name);
    }

    void aProgramThatCannotRunPassesNoRule()
    {
        QFETCH(const QString, name);
        const ProgramVerdict verdict = verdictOn(m_cases.at(name));
        QCOMPARE(placeOf(verdict.mistake), m_cases.at(name).expected);
        for (const Check &check : verdict.checks)
            QVERIFY2(!check.passed || !check.wasTested, check.name);
    }

    void aRightProgramIsNotAccused()
    {
        std::vector<Program> programs;
        for (const QFileInfo &file : QDir(dataFile(u"limiters"_s)).entryInfoList({u"right-*"_s}))
            programs.push_back(loadProgram(file.filePath()));
        for (const Language language : {Language::JavaScript, Language::Python}) {
            for (const Example &example : examplesIn(language)) {
                if (example.title.endsWith(u"(right)"))
                    programs.push_back(example.program);
            }
        }
        QVERIFY(programs.size() > 20);
        for (const Program &program : programs)
            QVERIFY2(!afterRun(program, scenarioWith(true)), program.name.c_str());
    }

    void norIsALessonsSolution()
    {
        for (const LessonEntry &entry : course()) {
            if (entry.languages.isEmpty())
                continue;
            const CodePage page = loadLesson(entry.id).code.value();
            for (const auto &[language, program] : page.programs)
                QVERIFY2(!afterRun(program.solution.value(), page.scene), qPrintable(entry.id));
        }
    }

    void aFaultThatALessonsCallerFindsGetsItsLine()
    {
        const CodePage page = loadLesson(u"await"_s).code.value();
        GradedTask task = page.task.value();
        task.mostRuns = 3;
        for (const auto &[language, program] : page.programs) {
            Program start = program.start;
            start.permit = 1;
            const Mistake mistake = tryAnswer(start, {}, task).mistake.value_or(Mistake());
            QCOMPARE(mistake.kind, "missing_await");
            QVERIFY(QString::fromStdString(start.source)
                        .section(u'\n', mistake.line - 1, mistake.line - 1)
                        .contains(u"first = get(a)"));
        }
    }

    void aRunByHandHasNoMistake()
    {
        Program program = m_cases.at(u"for-each.js"_s).program;
        program.choices.emplace();
        QVERIFY(!afterRun(program, scenarioWith(false)));
    }

    void theCommandLineNamesItToo()
    {
        const QString wrong = QStringLiteral(SOURCE_DIR "/resources/examples/3-batches.js");
        Invocation grade(u"qs grade --limit 3 --jobs 12 --runs 5 --json --code '%1'"_s.arg(wrong));
        QCOMPARE(grade.finish(), 1);
        const Json mistake = grade.json().at("mistake");
        QCOMPARE(mistake.at("kind").get<std::string>(), "batches");
        QCOMPARE(mistake.at("line").get<int>(), 17);

        Invocation run(u"qs run '%1' --code '%2'"_s.arg(dataFile(u"mistakes/calm.json"_s), wrong));
        QCOMPARE(run.finish(), 0);
        QVERIFY(run.readAllStandardError().contains("\nLine 17: Each batch waits"));
    }
};

QS_SUITE(MistakesTest);

} // namespace qs::test

#include "tst_mistakes.moc"

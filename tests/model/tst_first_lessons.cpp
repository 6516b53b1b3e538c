#include "suite.h"

#include "lesson_file.h"
#include "marking.h"
#include "program_trials.h"
#include "runs.h"
#include "scenario_reader.h"
#include "scenario_writer.h"
#include "schedule_runner.h"

using namespace Qt::StringLiterals;

namespace qs::test {

/// The lessons await, lost-update, deadlock and parts.
class FirstLessonsTest : public QObject
{
    Q_OBJECT

    /// The calm schedule, and each style of delay.
    static constexpr int kRunsToPass = 6;

    std::map<QString, CodePage> m_pages;

    const LessonProgram &programOf(const QString &lesson, const QString &ending) const
    {
        return m_pages.at(lesson).programs.at(ending == u"py" ? Language::Python
                                                              : Language::JavaScript);
    }

    /// The first check to fail and what it says, or `passes`. Unlike `tryProgram`, this stops there
    /// and shrinks nothing, which keeps so many answers quick.
    QString outcomeOf(const QString &lesson, Program program, int runs) const
    {
        program.permit = 1;
        ScheduleRunner runner(nullptr, [] { return false; });
        TrialRun run = runner.begin(program, m_pages.at(lesson).task.value());
        for (int number = 1; number < runs && allPassed(run.checks); ++number)
            run = runner.run(scheduleNumber(number, 1, runner.task(), runner.traits()));
        const auto failed = std::ranges::find(run.checks, false, &Check::passed);
        if (failed != run.checks.end())
            return QLatin1String(failed->name) + u": "_s + failed->detail;
        return std::ranges::all_of(run.checks, &Check::wasTested) ? u"passes"_s : u"untested"_s;
    }

    /// `outcome` is `passes`, or a check that fails, a colon, and words of what it says.
    void verifyOutcome(const QString &lesson, const Program &program, const QString &outcome) const
    {
        const QString found =
            outcomeOf(lesson, program, outcome == u"passes" ? kRunsToPass : kUsualTrialRuns);
        QVERIFY2(found.section(u": "_s, 0, 0) == outcome.section(u": "_s, 0, 0)
                     && found.contains(outcome.section(u": "_s, 1)),
                 qPrintable(found));
    }

    static Summary onStage(Scenario scene, Program program)
    {
        program.permit = 1;
        scene.program = program;
        scene = asItRuns(scene);
        const Roster roster(scene);
        Tally tally(roster);
        return tally.summary(Simulator().run(scene, {&tally}));
    }

    static QString shortfallsWith(const Exercise &exercise, const QString &change)
    {
        Json answer = scenarioToJson(exercise.solution.value());
        applyOverride(answer, change);
        return markAnswer(exercise, readScenario(answer)).shortfalls().join(u'|');
    }

private slots:
    void initTestCase()
    {
        for (const QString &id : {u"await"_s, u"lost-update"_s, u"deadlock"_s})
            m_pages[id] = loadLesson(id).code.value();
    }

    void theStarterFailsAndTheSolutionPasses_data()
    {
        QTest::addColumn<QString>("lesson");
        QTest::addColumn<QString>("ending");
        QTest::addColumn<QString>("outcome");
        QTest::newRow("await in JavaScript") << "await"
                                             << "js"
                                             << "in_turn: returned a promise";
        QTest::newRow("await in Python") << "await"
                                         << "py"
                                         << "in_turn: returned a coroutine";
        QTest::newRow("lost-update") << "lost-update"
                                     << "py"
                                     << "none_lost: both wrote 1";
        QTest::newRow("deadlock") << "deadlock"
                                  << "py"
                                  << "ends: Deadlock";
    }

    void theStarterFailsAndTheSolutionPasses()
    {
        const QFETCH(QString, lesson);
        const QFETCH(QString, ending);
        const QFETCH(QString, outcome);
        const LessonProgram &program = programOf(lesson, ending);
        verifyOutcome(lesson, program.start, outcome);
        verifyOutcome(lesson, program.solution.value(), u"passes"_s);
        const Summary solved = onStage(m_pages.at(lesson).scene, program.solution.value());
        QCOMPARE(solved.ok, solved.jobs);
    }

    void anOrdinaryRunOfTheDeadlockLooksRightWithAnySeed()
    {
        Scenario scene = m_pages.at(u"deadlock"_s).scene;
        for (scene.seed = 1; scene.seed <= 4; ++scene.seed)
            QCOMPARE(onStage(scene, programOf(u"deadlock"_s, u"py"_s).start).ok, 2);
    }

    void anAnswerIsJudgedByWhatItDoes_data()
    {
        QTest::addColumn<QString>("lesson");
        QTest::addColumn<QString>("ending");
        QTest::addColumn<QString>("outcome");
        QTest::addColumn<QString>("code");
        QFile table(QStringLiteral(SOURCE_DIR "/tests/model/tables/first_answers.txt"));
        QVERIFY(table.open(QIODevice::ReadOnly));
        for (const QString &entry : QString::fromUtf8(table.readAll()).split(u"\n=== "_s).mid(1)) {
            const QString heading = entry.section(u'\n', 0, 0);
            const QStringList words = heading.section(u':', 0, 0).split(u' ');
            QTest::newRow(qPrintable(heading.section(u" -> "_s, 0, 0).remove(u':')))
                << words[0] << words[1] << heading.section(u" -> "_s, 1) << entry.section(u'\n', 1);
        }
    }

    void anAnswerIsJudgedByWhatItDoes()
    {
        const QFETCH(QString, lesson);
        const QFETCH(QString, ending);
        const QFETCH(QString, outcome);
        const QFETCH(QString, code);
        const Program solution = programOf(lesson, ending).solution.value();
        verifyOutcome(lesson, {solution.name, solution.source + code.toStdString() + '\n'},
                      outcome);
    }

    void thePredictionsOnPartsHoldWithOtherSeeds()
    {
        Json lesson = loadLessonJson(u"parts"_s);
        lesson.erase("exercise");
        for (int seed = 2; seed <= 10; ++seed) {
            lesson["scenario"]["seed"] = seed;
            QCOMPARE(refusalOf([&] { readLesson(lesson); }), QString());
        }
    }

    void eachVariantOfPartsFailsPartsThatAreTooLargeTooSmallOrTooMany()
    {
        const Json lesson = loadLessonJson(u"parts"_s);
        Json variants = lesson["exercise"]["variants"];
        variants.push_back(Json::object());
        for (const Json &variant : variants) {
            Json own = lesson;
            own["exercise"]["variants"] = Json::array({variant});
            const Exercise exercise = readExercise(own, u"Ada"_s);
            const Json parts = scenarioToJson(exercise.solution.value())["client"]["parts"];
            const auto size = parts["size_bytes"].get<std::int64_t>();
            for (const std::int64_t wrong : {size / 4, size * 4}) {
                QVERIFY(shortfallsWith(exercise, u"client.parts.size_bytes=%1"_s.arg(wrong))
                            .contains(u"run time"));
            }
            QVERIFY(shortfallsWith(exercise,
                                   u"client.parts.at_once=%1"_s.arg(parts.value("at_once", 1) + 1))
                        .contains(u"bystander"));
        }
    }
};

QS_SUITE(FirstLessonsTest);

} // namespace qs::test

#include "tst_first_lessons.moc"

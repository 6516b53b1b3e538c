#include "suite.h"

#include "ledger.h"
#include "lesson_file.h"
#include "program_trials.h"
#include "simulator.h"
#include "summary.h"

#include <QRegularExpression>

using namespace Qt::StringLiterals;

namespace qs::test {

class ExercisesTest : public QObject
{
    Q_OBJECT

    /// Each style of delay with each rate of errors.
    static constexpr int kRuns = 35;

    static constexpr const char *kJavaScriptStart = R"(
const jobs = Number(process.env.QUEUESCOPE_JOBS), limit = Number(process.env.QUEUESCOPE_LIMIT);
const ids = Array.from({ length: jobs }, (_, index) => index + 1);
const get = (id) => fetch(`${process.env.QUEUESCOPE_URL}/${id}`);
const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));
const retryAll = (waitOf) => ids.forEach(async (id) => {
  for (let retry = 0; !(await get(id)).ok && retry < 4; retry++) await sleep(waitOf(retry));
});
)";
    static constexpr const char *kPythonStart = R"(
import asyncio, os, random
from queuescope import fetch
LIMIT = int(os.environ["QUEUESCOPE_LIMIT"])
IDS = range(1, int(os.environ["QUEUESCOPE_JOBS"]) + 1)
def get(job): return fetch(f"{os.environ['QUEUESCOPE_URL']}/{job}")
)";

    std::map<QString, CodePage> m_pages;

    static ProgramVerdict tried(Program program, const CodePage &page)
    {
        program.permit = 1;
        return tryProgram(program, page.task.value(), {.runs = kRuns});
    }

    static QString failuresOf(const ProgramVerdict &verdict)
    {
        QString text;
        for (const Check &check : verdict.checks)
            text +=
                check.passed ? QString() : QLatin1String(check.name) + u' ' + check.detail + u'\n';
        return text;
    }

    static Summary onStage(const CodePage &page, Program program)
    {
        program.permit = 1;
        Scenario scene = page.scene;
        scene.program = program;
        scene = asItRuns(scene);
        const Roster roster(scene);
        Tally tally(roster);
        return tally.summary(Simulator().run(scene, {&tally}));
    }

    void addPageRows(bool withTask) const
    {
        QTest::addColumn<QString>("lesson");
        QTest::addColumn<bool>("inPython");
        for (const auto &[id, page] : m_pages) {
            if (page.task.has_value() != withTask)
                continue;
            QTest::addRow("%s in JavaScript", qPrintable(id)) << id << false;
            QTest::addRow("%s in Python", qPrintable(id)) << id << true;
        }
    }

private slots:
    void initTestCase()
    {
        for (const LessonEntry &entry : course()) {
            Json json = loadLessonJson(entry.id);
            if (json.contains("code")) {
                json["steps"].clear();
                json.erase("exercise");
                m_pages[entry.id] = readLesson(json).code.value();
            }
        }
    }

    void theStarterRunsAndFailsAndTheSolutionPasses_data() { addPageRows(true); }
    void theStarterRunsAndFailsAndTheSolutionPasses()
    {
        const QFETCH(QString, lesson);
        const QFETCH(bool, inPython);
        const CodePage &page = m_pages.at(lesson);
        const LessonProgram &program =
            page.programs.at(inPython ? Language::Python : Language::JavaScript);
        QVERIFY(program.hints.size() >= 2);
        QCOMPARE(onStage(page, program.start).end.failure.words, std::string());
        QVERIFY(tried(program.start, page).counterexample);
        QCOMPARE(failuresOf(tried(program.solution.value(), page)), QString());
        const Summary solved = onStage(page, program.solution.value());
        QCOMPARE(solved.end.reason, EndReason::Complete);
        if (lesson != u"errors" && lesson != u"pools")
            QCOMPARE(solved.failed, 0);
    }

    void anExampleDoesWhatItsPageSays_data() { addPageRows(false); }
    void anExampleDoesWhatItsPageSays()
    {
        const QFETCH(QString, lesson);
        const QFETCH(bool, inPython);
        const CodePage &page = m_pages.at(lesson);
        const Summary result = onStage(
            page, page.programs.at(inPython ? Language::Python : Language::JavaScript).start);
        QCOMPARE(result.ok, result.jobs);
    }

    void anAnswerIsJudgedByWhatItDoes_data()
    {
        QTest::addColumn<QString>("lesson");
        QTest::addColumn<QString>("ending");
        QTest::addColumn<QString>("verdict");
        QTest::addColumn<QString>("code");
        QFile table(QStringLiteral(SOURCE_DIR "/tests/model/tables/answers.txt"));
        QVERIFY(table.open(QIODevice::ReadOnly));
        for (const QString &entry : QString::fromUtf8(table.readAll()).split(u"\n=== "_s).mid(1)) {
            const QString heading = entry.section(u'\n', 0, 0);
            const QStringList words = heading.section(u':', 0, 0).split(u' ');
            for (const QString &lesson : words[0].split(u','))
                QTest::newRow(qPrintable(lesson + heading.section(u':', 1)))
                    << lesson << words[1] << words[2] << entry.section(u'\n', 1);
        }
    }

    void anAnswerIsJudgedByWhatItDoes()
    {
        const QFETCH(QString, lesson);
        const QFETCH(QString, ending);
        const QFETCH(QString, verdict);
        const QFETCH(QString, code);
        const std::string source =
            ending == u"py" ? kPythonStart + code.toStdString() + "\nasyncio.run(main())\n"
                            : kJavaScriptStart + code.toStdString();
        const QString failures =
            failuresOf(tried({"answer." + ending.toStdString(), source}, m_pages.at(lesson)));
        QVERIFY2(verdict == u"passes" ? failures.isEmpty()
                                      : failures.contains(verdict + " failed in"_L1),
                 qPrintable(failures));
        QVERIFY2(!failures.contains("the program failed"_L1), qPrintable(failures));
    }
};

QS_SUITE(ExercisesTest);

} // namespace qs::test

#include "tst_exercises.moc"

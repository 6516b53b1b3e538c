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
    static constexpr int kSeeds = 2;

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
        GradedTask task = page.task.value();
        task.mostRuns = std::min(task.mostRuns, task.scene ? kSeeds : kRuns);
        return tryAnswer(program, {}, task);
    }

    static QString failuresOf(const ProgramVerdict &verdict)
    {
        QString text = verdict.obstacle;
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
            for (const LessonLanguage &language : kLessonLanguages) {
                if (page.programs.contains(language.language))
                    QTest::addRow("%s in %s", qPrintable(id), language.name)
                        << id << (language.language == Language::Python);
            }
        }
    }

    /// Empty if an edit finds nothing to replace.
    static std::string edited(const Program &solution, const QStringList &edits)
    {
        QString source = QString::fromStdString(solution.source);
        for (QString edit : edits) {
            const QStringList sides = edit.replace("\\n"_L1, "\n"_L1).split(u" => "_s);
            const qsizetype at = source.indexOf(sides.first());
            if (at < 0)
                return {};
            source.replace(at, sides.first().size(), sides.mid(1).join(u" => "_s));
        }
        return source.toStdString();
    }

    static CodePage pageOf(const char *code)
    {
        Json json = parseJson(R"({"id": "own", "title": "Own", "steps": [],
            "scenario": {"jobs": [{"count": 6}], "client": {"limit": 3}}})");
        json["code"] = parseJson(code);
        json["code"]["text"] = "Write it.";
        json["code"]["start"] = {{"javascript", Json::array()}};
        return readLesson(json).code.value();
    }

private slots:
    void initTestCase()
    {
        for (const LessonEntry &entry : course()) {
            Json json = loadLessonJson(entry.id);
            // The suite first_lessons tries those that only a caller judges.
            if (json.contains("code") && json["code"].contains("start")
                && json["code"].value("check", "") != "caller") {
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
        QTest::addColumn<bool>("isEdit");
        QTest::addColumn<QString>("code");
        QFile table(QStringLiteral(SOURCE_DIR "/tests/model/tables/answers.txt"));
        QVERIFY(table.open(QIODevice::ReadOnly));
        for (const QString &entry : QString::fromUtf8(table.readAll()).split(u"\n=== "_s).mid(1)) {
            const QString heading = entry.section(u'\n', 0, 0);
            const QStringList words = heading.section(u':', 0, 0).split(u' ');
            for (const QString &lesson : words[0].split(u','))
                QTest::newRow(qPrintable(lesson + u' ' + words[1] + heading.section(u':', 1)))
                    << lesson << words[1] << words[2] << (words.value(3) == u"edit")
                    << entry.section(u'\n', 1);
        }
    }

    void anAnswerIsJudgedByWhatItDoes()
    {
        const QFETCH(QString, lesson);
        const QFETCH(QString, ending);
        const QFETCH(QString, verdict);
        const QFETCH(bool, isEdit);
        QFETCH(QString, code);
        QString says;
        if (code.startsWith("says: "_L1)) {
            says = code.section(u'\n', 0, 0).section(u' ', 1);
            code = code.section(u'\n', 1);
        }
        const CodePage &page = m_pages.at(lesson);
        const Language language = ending == u"py" ? Language::Python : Language::JavaScript;
        const std::string source =
            isEdit            ? edited(page.programs.at(language).solution.value(),
                                       code.split(u'\n', Qt::SkipEmptyParts))
            : ending == u"py" ? kPythonStart + code.toStdString() + "\nasyncio.run(main())\n"
                              : kJavaScriptStart + code.toStdString();
        QVERIFY(!source.empty());
        const ProgramVerdict result = tried({"answer." + ending.toStdString(), source}, page);
        const QString failures = failuresOf(result);
        QVERIFY2(failures.contains(says), qPrintable(failures));
        QVERIFY2(verdict == u"passes" ? failures.isEmpty()
                                      : failures.contains(verdict + " failed in"_L1),
                 qPrintable(failures));
        QVERIFY2(!failures.contains("the program failed"_L1), qPrintable(failures));
    }

    void aMissingClassIsNamed()
    {
        for (const char *name : {"empty.js", "empty.py"}) {
            QVERIFY(tried({name, "\n"}, m_pages.at(u"full-store"_s))
                        .obstacle.contains("The check needs `Semaphore`"_L1));
        }
    }

    void aPageWithoutACallerGoesByWhatIsPrinted_data()
    {
        QTest::addColumn<QByteArray>("check");
        QTest::addColumn<QString>("prints");
        QTest::addColumn<QString>("fails");
        QTest::newRow("read") << "read_ahead"_ba
                              << "read ${next}"
                              << "";
        QTest::newRow("not read") << "read_ahead"_ba
                                  << ""
                                  << "few_held";
        QTest::newRow("lent") << "pool"_ba
                              << "use ${c} for ${next}"
                              << "";
        QTest::newRow("shared") << "pool"_ba
                                << "use 1 for ${next}"
                                << "pool_kept";
    }

    // Its limit is fixed too, as the page does not ask for others.
    void aPageWithoutACallerGoesByWhatIsPrinted()
    {
        const QFETCH(QByteArray, check);
        const QFETCH(QString, prints);
        const QFETCH(QString, fails);
        const std::string source = kJavaScriptStart
                                   + uR"(let next = 1;
for (let c = 1; c <= 3; c++) (async () => {
  console.log('open', c);
  while (next <= jobs) { console.log(`%1`); await get(next++); }
})();)"_s.arg(prints)
                                         .toStdString();
        const CodePage page = pageOf(QByteArray(R"({"check": ")" + check + R"("})").constData());
        QCOMPARE(failuresOf(tried({"answer.js", source}, page)).section(u' ', 0, 0), fails);
    }

    void aCallersFailingRunHasOnlyTheJobsThatItUses()
    {
        const CodePage page = pageOf(R"-({"check": "caller", "rules": {"own": "Own"},
            "caller": {"javascript": ["async function caller(check) {",
                "await fetch(`${check.url}/3`); check.fail('own', 'no'); }"]}})-");
        QCOMPARE(tried({"answer.js", "\n"}, page).counterexample.value().scenario.jobCount(), 3);
    }

    void aFaultUnderAnUnlistedRuleStillFails()
    {
        const CodePage page = pageOf(R"-({"check": "caller", "rules": {"listed": "Listed"},
            "caller": {"javascript": ["function caller(check) { check.fail('other', 'no: 1'); }"]}})-");
        QCOMPARE(failuresOf(tried({"answer.js", "\n"}, page)),
                 u"listed failed in 1 of 1 run; in one, no: 1\n"_s);
    }
};

QS_SUITE(ExercisesTest);

} // namespace qs::test

#include "tst_exercises.moc"

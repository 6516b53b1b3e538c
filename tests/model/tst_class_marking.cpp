#include "suite.h"

#include "invocation.h"
#include "lesson_file.h"
#include "marking.h"
#include "platform.h"
#include "program_language.h"
#include "scenario_writer.h"
#include "student_names.h"
#include "turn_timer.h"
#include "upload_folder.h"

#include <QDirIterator>

using namespace Qt::StringLiterals;

namespace qs::test {

/// A mark depends on the answer, and on nothing else.
class ClassMarkingTest : public QObject
{
    Q_OBJECT

    Json m_json = loadLessonJson(u"slots"_s);
    QByteArray m_python;
    QByteArray m_javaScript;
    std::unique_ptr<UploadFolder> m_folder;
    QByteArray m_errors;

    void handIn(const QString &name, const QByteArray &bytes) const
    {
        m_folder->write(u"class/"_s + name, bytes);
    }

    void handInSettings(const QString &name, const QString &student) const
    {
        handIn(name, {});
        saveVariants(m_folder->filePath(u"class/"_s + name),
                     {readExercise(m_json, student).solution.value()});
    }

    QString lineOf(const QString &arguments, const QString &setting = {}) const
    {
        return u"cd %1; export %2=$PWD/tmp %3; qs lesson check slots %4"_s.arg(
            m_folder->path(), QLatin1String(platform::temporaryFolderVariable()), setting,
            arguments);
    }

    int check(const QString &arguments, const QString &setting = {})
    {
        Invocation program(lineOf(arguments + u" --csv marks.csv"_s, setting));
        const int code = program.finish();
        m_errors = program.readAllStandardError();
        return code;
    }

    /// `FILE,PASSED` for each row, without the class's folder.
    QString marks(const QString &table = u"marks.csv"_s) const
    {
        QStringList rows;
        for (const QString &row : QString::fromUtf8(m_folder->read(table).trimmed()).split(u'\n'))
            rows << row.section(u',', 0, 1).remove(u"class/"_s);
        return rows.mid(1).join(u' ');
    }

    QStringList everyFile() const
    {
        QStringList files;
        for (QDirIterator found(m_folder->path(), QDir::AllEntries | QDir::NoDotAndDotDot,
                                QDirIterator::Subdirectories);
             found.hasNext();)
            files << found.next();
        files.sort();
        return files;
    }

private slots:
    void initTestCase()
    {
        const CodePage page = readLesson(m_json).code.value();
        const auto solutionIn = [&](Language language) {
            return QByteArray::fromStdString(page.programs.at(language).solution.value().source);
        };
        m_python = solutionIn(Language::Python);
        m_javaScript = solutionIn(Language::JavaScript);
    }

    void init()
    {
        m_folder = std::make_unique<UploadFolder>();
        QDir(m_folder->path()).mkdir(u"tmp"_s);
    }

    void anAnswerMeetsNoClassmateAndLeavesNothingBehind()
    {
        handIn(u"ada.py"_s, "import queue\nqueue.Queue()\n" + m_python);
        handIn(u"queue.py"_s, "import queue\nqueue.Queue()\n" + m_python);
        handIn(u"asyncio.py"_s, "raise SystemExit\n");
        const QByteArray writer =
            "import os, tempfile\nos.mkdir('out')\nopen(__file__ + '.x', 'x')\n"
            "open(tempfile.gettempdir() + '/lock', 'x')\nos.chmod('out', 0)\n";
        handIn(u"ben.py"_s, writer + m_python);
        handIn(u"cy.js"_s, "require('fs').mkdirSync('out');\n" + m_javaScript);
        handIn(u"copycat.js"_s, "require('./cy.js');\n");
        m_folder->write(u"marks.csv"_s, {});
        const QStringList before = everyFile();
        QCOMPARE(check(u"class"_s), 1);
        QCOMPARE(
            marks(),
            u"ada.py,true asyncio.py,false ben.py,true copycat.js,false cy.js,true queue.py,true"_s);
        QVERIFY(!m_folder->read(u"marks.csv"_s).contains("/tmp/"));
        QCOMPARE(check(u"class/ada.py"_s), 0);
        QCOMPARE(everyFile(), before);
    }

    void anAnswerKeepsItsOwnFilesAndItsLibraries()
    {
        handIn(u"ada/main.py"_s, "from tools.one import x\n" + m_python);
        handIn(u"ada/tools/one.py"_s, "from . import two\nx = two.y\n");
        handIn(u"ada/tools/two.py"_s, "y = 1\n");
        handIn(u"ada/report.pdf"_s, "%PDF");
        handIn(u"ben/src/main.js"_s,
               "require('../lib/pool');\nrequire('fs').readFileSync('own.json');\n" + m_javaScript);
        handIn(u"ben/src/own.json"_s, "{}");
        handIn(u"ben/lib/pool.js"_s, "require('small');\n");
        handIn(u"cy/main.mjs"_s, "import '@some/part';\nimport 'small';\n" + m_javaScript);
        handIn(u"cy/node_modules/@some/part/index.js"_s, "");
        handIn(u"node_modules/small/index.js"_s, "");
        QCOMPARE(check(u"class"_s), 0);
        QCOMPARE(marks(), u"ada/main.py,true ben/src/main.js,true cy/main.mjs,true"_s);
        QVERIFY(m_errors.contains("pool.js has no row: it is part of")
                && m_errors.contains("report.pdf has no row"));
        QVERIFY(QFile::exists(m_folder->filePath(u"class/node_modules/small/index.js"_s)));
    }

    void aClassIsMarkedWhateverItsFolderHolds()
    {
        handIn(u"a.PY"_s, m_python);
        handIn(u"b"_s, "# Mine.\n" + m_python);
        handIn(u"c.js.txt"_s, "this is no program");
        handIn(u"d.pdf"_s, "%PDF");
        handIn(u"e.m"_s, m_javaScript);
        handIn(u"f.zip"_s, "PK\3\4");
        handInSettings(u"late/g"_s, u"G"_s);
        handInSettings(u"late/h.JSON"_s, u"G"_s);
        for (const QString &name :
             {u"Thumbs.db"_s, u"node_modules/x/index.js"_s, u"__MACOSX/._a.py"_s, u".DS_Store"_s,
              u"package.json"_s, u"README.md"_s})
            handIn(name, "x");
        for (const QString &arguments : {u"class"_s, u"class/*"_s}) {
            QCOMPARE(check(arguments + u" --student-from-name"_s), 1);
            QCOMPARE(marks(), u"a.PY,true b,true c.js.txt,false d.pdf,false e.m,true f.zip,false "
                              u"late/g,true late/h.JSON,false"_s);
        }
        const QByteArrayList rows = m_folder->read(u"marks.csv"_s).split('\n');
        QVERIFY(rows[1].startsWith("class/a.PY,true,,a,,true,true,true"));
        QVERIFY(rows[2].startsWith("class/b,true,,b,class/a.PY,"));
        QVERIFY(rows[3].contains("SyntaxError"));
        QVERIFY(rows[6].contains("is a .zip archive; unpack it"));
        QVERIFY(rows[8].contains("the numbers of h;") && rows[8].contains(",h,class/late/g"));
        QVERIFY(m_errors.contains("Thumbs.db"));
    }

    void noStudentIsLeftWithoutARow()
    {
        handInSettings(u"group/ada.json"_s, {});
        for (const QString &name : {u"group/ada.pdf"_s, u"group/bo.pdf"_s, u"cy/README.md"_s,
                                    u"di/.main.py.icloud"_s, u"S_ed_attempt_2026-01-02-03.txt"_s})
            handIn(name, "x");
        handInSettings(u"S_ed_attempt_2026-01-02-03_a.json"_s, {});
        QCOMPARE(check(u"class"_s), 1);
        QCOMPARE(marks(),
                 u"S_ed_attempt_2026-01-02-03_a.json,true cy,false di/.main.py.icloud,false "
                 u"group/ada.json,true group/bo.pdf,false"_s);
    }

    void aNameThatIsNotUtf8IsMarked()
    {
        handInSettings(u"a.json"_s, {});
        std::error_code error;
        const std::filesystem::path folder = m_folder->filePath(u"class"_s).toStdString();
        if (!std::filesystem::copy_file(folder / "a.json", folder / "Jos\xE9.json", error))
            QSKIP("This file system takes only UTF-8.");
        for (const QString &arguments : {u"class"_s, u"class/*"_s}) {
            QCOMPARE(check(arguments), 0);
            QCOMPARE(marks().count(u"true"_s), 2);
        }
    }

    void aStudentIsReadFromAPath_data()
    {
        QTest::addColumn<QString>("student");
        for (const char *path :
             {"Ada King_1001_assignsubmission_file_/answer.json",
              "Ada King_7_assignsubmission_file/b/Ben.py",
              "Ada King_1001_assignsubmission_file_answer.json", "Ada King (1).json",
              "Ada King(2).JSON.txt", "Ada King - Copy (2).js", "Ada King copy 2.py",
              "Ada King.js (1).txt", "Ada King/slots.py", "late/Ada King", "Ada King.pdf"})
            QTest::newRow(path) << "Ada King";
        QTest::newRow("Jose\u0301 Garci\u0301a (1).json") << "José García";
        QTest::newRow("Ada K. King") << "Ada K. King";
    }

    void aStudentIsReadFromAPath()
    {
        const QString path = QString::fromUtf8(QTest::currentDataTag());
        QTEST(studentsNamedBy(path, path.section(u'/', -2, -2), u"slots"_s).first(), "student");
    }

    void aNameIsFoundInOtherSpellings()
    {
        for (const QString &stem : {u"King, Ada"_s, u"Copy of Ada King final"_s, u"AdaKing"_s,
                                    u"Ada%20King[1]"_s, u"kingada_101_9001_Áda_King"_s})
            QVERIFY2(studentsNamedBy(stem + u".json"_s, {}, u"slots"_s).contains(u"Ada King"),
                     qPrintable(stem));
    }

    void settingsPassOnlyUnderTheirStudentsName()
    {
        handInSettings(u"Ada King_1_assignsubmission_file_/answer.json"_s, u"Ada King"_s);
        handInSettings(u"Ben_2_assignsubmission_file_/Ada King.json"_s, u"Ada King"_s);
        handInSettings(u"Cy/Ada King.json"_s, u"Ada King"_s);
        handInSettings(u"Group (2).json"_s, u"Group (2)"_s);
        handInSettings(u"José García (1).json"_s, u"José García"_s);
        QCOMPARE(check(u"class --student-from-name"_s), 1);
        QCOMPARE(marks(),
                 u"Ada King_1_assignsubmission_file_/answer.json,true "
                 u"Ben_2_assignsubmission_file_/Ada King.json,false Cy/Ada King.json,false "
                 u"Group (2).json,true José García (1).json,true"_s);
    }

    void aFaultOfTheMachineGivesNoMarks_data()
    {
        QTest::addColumn<QByteArray>("says");
        QTest::newRow("QUEUESCOPE_NODE=absent") << "needs Node 18"_ba;
        QTest::addRow("QUEUESCOPE_NODE=%s", kIsWindows ? "python" : "false") << "did not start"_ba;
        QTest::addRow("%s=absent", platform::temporaryFolderVariable()) << "temporary folder"_ba;
    }

    void aFaultOfTheMachineGivesNoMarks()
    {
        const QFETCH(QByteArray, says);
        handIn(u"a.js"_s, m_javaScript);
        handInSettings(u"b.json"_s, {});
        m_folder->write(u"marks.csv"_s, "old");
        QCOMPARE(check(u"class"_s, QLatin1String(QTest::currentDataTag())), 2);
        QVERIFY2(m_errors.contains("no marks were given") && m_errors.contains(says), m_errors);
        QCOMPARE(m_folder->read(u"marks.csv"_s), "old");
    }

    void anInterruptFailsNobodyAndKeepsTheOldMarks()
    {
        handInSettings(u"a.json"_s, {});
        const QString sign = m_folder->filePath(u"begun"_s);
        handIn(u"b.js"_s, "require('fs').writeFileSync('" + sign.toUtf8() + "', ''); for (;;);");
        m_folder->write(u"marks.csv"_s, "old");
        Invocation program(lineOf(u"class --json --csv marks.csv"_s));
        QVERIFY(QTest::qWaitFor([&] { return QFile::exists(sign); }, kPatienceMs));
        QCOMPARE(program.interrupt(), 130);
        QCOMPARE(m_folder->read(u"marks.csv"_s), "old");
        QCOMPARE(marks(u"marks.partial.csv"_s), u"a.json,true"_s);
        QVERIFY(program.json().at("passed") == false);
        QVERIFY(QDir(m_folder->filePath(u"tmp"_s)).isEmpty());
    }

    void onlyAProgramsOwnTimeCountsAgainstIt()
    {
        using namespace std::chrono_literals;
        using Overrun = TurnTimer::Overrun;
        // After how many samples of 100 ms its turn is over, of at most 1,000.
        const auto overrunOf = [](Time usedInEach, bool isBlocked) {
            TurnTimer timer(3s);
            int samples = 0;
            while (timer.overrun() == Overrun::None && ++samples < 1000)
                timer.sample(100ms,
                             platform::ProcessActivity{1h + usedInEach * samples, isBlocked});
            return std::pair(timer.overrun(), samples);
        };
        QCOMPARE(overrunOf(100ms, false), std::pair(Overrun::Computing, 31));
        QCOMPARE(overrunOf(5ms, false), std::pair(Overrun::Computing, 601));
        QCOMPARE(overrunOf(0ms, false), std::pair(Overrun::None, 1000));
        QCOMPARE(overrunOf(0ms, true), std::pair(Overrun::Blocked, 90));
    }

    void everyProgramThatWeShipIsToldByItsText()
    {
        int count = 0;
        for (const QString &folder : {u":/examples"_s, u":/lessons/code"_s}) {
            for (const QFileInfo &info : QDir(folder).entryInfoList()) {
                QFile file(info.filePath());
                QVERIFY(file.open(QFile::ReadOnly));
                QVERIFY2(languageOfText(file.readAll().toStdString())
                             == languageOfName(info.fileName()),
                         qPrintable(info.fileName()));
                ++count;
            }
        }
        QVERIFY(count > 50);
        for (const char *text : {"", "Dear teacher, let me import my work => later.",
                                 "<script>const a = () => console.log(1);</script>"})
            QVERIFY2(!languageOfText(text), text);
    }
};

QS_SUITE(ClassMarkingTest);

} // namespace qs::test

#include "tst_class_marking.moc"

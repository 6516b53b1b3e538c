#include "suite.h"

#include "invocation.h"
#include "mock_server.h"

#include <QTimer>

using namespace Qt::StringLiterals;

namespace qs::test {

/// No output takes the place of an input, of other work, or of a whole result.
class OutputsTest : public QObject
{
    Q_OBJECT

    /// A user's files, and a copy of them in `before`.
    static QString withFiles(const QString &line)
    {
        return uR"(
            mkdir work && cd work && mkdir in class
            echo '{"jobs": [{"count": 2}]}' > s.json
            printf 'duration\n5\n' | tee y.csv > x.csv; printf '\0' > blob
            printf 'const a = 1;\nconsole.log(a);\n' | tee mine.js MINE.JS mine.js.txt mine > class/ada
            echo 'print(1)' | tee a.py > b.py
            echo words | tee notes.txt thesis.pdf in/j.csv > in/a.txt
            echo '{"confirmed":"/a","name":"a","size":1,"modified":1}' | tee z.log > sent
            ln -s s.json link.json; ln s.json hard.json; ln -s mine.js link.csv; ln -s new.csv ahead.csv
            cp -a . ../before
            ()"_s
               + line
               + u"); code=$?; diff -r --no-dereference . ../before >&2 || echo changed; exit $code"_s;
    }

private slots:
    void nothingIsDestroyed_data()
    {
        QTest::addColumn<QByteArray>("says");
        const auto rows = [](const char *says, std::initializer_list<const char *> lines) {
            for (const char *line : lines)
                QTest::newRow(line) << QByteArray(says);
        };
        rows("is an input of this command",
             {"import x.csv -o x.csv", "import x.csv -o ./in/../x.csv --force",
              "import - -o x.csv < x.csv", "run s.json --jobs-csv s.json",
              "run s.json --trace link.json", "run link.json --har hard.json --force",
              "run s.json --har /dev/stdout >> s.json",
              "run classic --code mine.js --record mine.js",
              "sweep s.json --vary client.limit=1 --report s.json",
              "grade --limit 1 --jobs 1 --code mine.js --record mine.js",
              "grade --limit 1 --jobs 1 --record notes.txt -- cat notes.txt",
              "lesson check slots s.json --csv s.json",
              "lesson check slots class --csv class/ada --force",
              "upload $URL a.py --resume z.log --jobs-csv z.log",
              "upload $URL a.py --resume new.log --jobs-csv new.log",
              "upload $URL x.csv --jobs-csv x.csv", "upload $URL in --jobs-csv in/j.csv"});
        rows("add --force",
             {"lesson start slots --language python -o a.py", "lesson start slots -o s.json",
              "lesson start slots -o notes.txt", "lesson check slots --csv *.py",
              "lesson handout slots -o s.json", "import x.csv -o mine.js",
              "run classic --har MINE.JS", "run classic --jobs-csv mine.js.txt",
              "run classic --jobs-csv mine", "run classic --jobs-csv link.csv",
              "run classic --jobs-csv s.json", "run classic --trace s.json",
              "run classic --record thesis.pdf", "run classic --jobs-csv sent",
              "sweep classic --vary client.limit=1 --report x.csv", "probe $URL -o a.py",
              "upload $URL --jobs-csv x.csv y.csv", "run classic --har blob"});
        rows("is named by both", {"run classic --jobs-csv new.csv --attempts-csv ahead.csv"});
        rows("is not a resume log",
             {"upload $URL a.py --resume s.json", "upload $URL a.py --resume b.py"});
        rows("more than once",
             {"upload $URL a.py --field a --field b", "upload $URL a.py --limit 1 --limit=2",
              "upload $URL a.py -H 'Authorization: a' -H 'authorization: b'",
              "import x.csv -o one.json --output two.json", "run classic --seed 1 --seed 2",
              "lesson start slots --student a --student b", "serve --port 0 --port 0"});
        rows("give only one", {"run classic --seed 1 --set seed=2",
                               "upload $URL a.py --limit 1 --set client.limit=2"});
        rows("needs --language python", {"lesson start slots -o new.py"});
        rows("is only for", {"lesson check slots s.json -o marks.csv"});
    }

    void nothingIsDestroyed()
    {
        const QFETCH(QByteArray, says);
        QS_SKIP_IF_IT_NEEDS_POSIX(QLatin1String(QTest::currentDataTag()));
        const MockServer server;
        Invocation program(withFiles(u"URL=%1; qs %2"_s.arg(
            server.url(u"/{name}"_s), QLatin1String(QTest::currentDataTag()))));
        QCOMPARE(program.finish(), 2);
        const QByteArray errors = program.readAllStandardError();
        QVERIFY2(errors.contains(says), errors.constData());
        QCOMPARE(program.readAllStandardOutput(), QByteArray());
    }

    void anOutputMayReplaceItsLikeOrWhatIsForced_data()
    {
        QTest::addColumn<QByteArray>("begins");
        QTest::newRow("run classic --jobs-csv x.csv") << "id,name"_ba;
        QTest::newRow("run classic --jobs-csv notes.txt") << "id,name"_ba;
        QTest::newRow("run classic --force --jobs-csv mine.js") << "id,name"_ba;
        QTest::newRow("import x.csv -o s.json") << "{\n"_ba;
        QTest::newRow("render classic -o thesis.pdf") << "%PDF"_ba;
        QTest::newRow("lesson start slots --language python --force -o a.py") << "import"_ba;
    }

    void anOutputMayReplaceItsLikeOrWhatIsForced()
    {
        const QFETCH(QByteArray, begins);
        const QString line = QLatin1String(QTest::currentDataTag());
        Invocation program(withFiles(u"(qs %1) && qs %1"_s.arg(line)));
        QCOMPARE(program.finish(), 0);
        QVERIFY(program.file(qPrintable(u"work/"_s + line.section(u' ', -1))).startsWith(begins));
    }

    void standardOutputIsAddedToWhereverItLeads()
    {
        QS_SKIP_ON_WINDOWS("there is no /dev/stdout");
        Invocation program(u"echo old > all; qs run classic --jobs-csv /dev/stdout >> all"_s);
        QCOMPARE(program.finish(), 0);
        const QByteArray all = program.file("all");
        QVERIFY(all.startsWith("old\nid,name") && all.contains("Run time"));
    }

    // Each line writes to the file `begun` once it has some results.
    void partialResultsGetANameOfTheirOwn_data()
    {
        QTest::addColumn<QString>("name");
        QTest::newRow("qs run - --live --replies --jobs-csv old.csv 2> begun") << "old.csv";
        QTest::newRow("qs sweep - --code p.js --vary client.limit=1..9000 --report old.html")
            << "old.html";
        QTest::newRow(
            "qs grade --limit 1 --jobs 1 --record old.qsrec -- sh -c 'echo > begun; sleep 300'")
            << "old.qsrec";
    }

    void partialResultsGetANameOfTheirOwn()
    {
        const QFETCH(QString, name);
        QS_SKIP_IF_IT_NEEDS_POSIX(QLatin1String(QTest::currentDataTag()));
        const QString taken = QString(name).replace(u"."_s, u".partial."_s);
        const QString signal =
            u"if (process.env.QUEUESCOPE_LIMIT > 9) require('fs').writeFileSync('begun', '.');"_s;
        Invocation program(u"echo \"%1\" > p.js; echo old | tee %2 > %3; %4"_s.arg(
                               signal, name, taken, QLatin1String(QTest::currentDataTag())),
                           u"jobs.0.count=2 jobs.0.service_ms.list=[0,3600000]"_s);
        QVERIFY(QTest::qWaitFor([&] { return !program.file("begun").isEmpty(); }, kPatienceMs));
        QCOMPARE(program.interrupt(), 130);
        const QByteArray partial = QString(name).replace(u"."_s, u".partial-2."_s).toUtf8();
        QCOMPARE(program.file(qPrintable(name)), "old\n");
        QCOMPARE(program.file(qPrintable(taken)), "old\n");
        QVERIFY(!program.file(partial).isEmpty());
        QVERIFY((program.readAllStandardError() + program.file("begun"))
                    .contains("partial results are in " + partial));
        QVERIFY(!program.readAllStandardOutput().contains("did not pass"));
    }

    void anInterruptedProbeKeepsTheOldScenario()
    {
        const MockServer server([](MockCall &call) {
            QTimer::singleShot(5, &call.socket, [call] { call.answer(200); });
        });
        Invocation program(u"echo old > s.json; qs probe %1 -o s.json"_s.arg(server.url(u"/"_s)));
        QByteArray errors;
        QVERIFY(QTest::qWaitFor(
            [&] { return (errors += program.readAllStandardError()).count('\n') >= 2; },
            kPatienceMs));
        QCOMPARE(program.interrupt(), 130);
        QCOMPARE(program.file("s.json"), "old\n");
        QVERIFY(program.file("s.partial.json").contains("\"server\""));
    }
};

QS_SUITE(OutputsTest);

} // namespace qs::test

#include "tst_outputs.moc"

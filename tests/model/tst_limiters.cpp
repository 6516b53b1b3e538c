#include "program_trials.h"
#include "programs.h"
#include "suite.h"

#include <QDir>

namespace qs::test {

using namespace Qt::StringLiterals;

/// The limiters in tests/data/limiters, whose names say what the verdict must be. The benchmark
/// `verdicts` gives them the whole check, on many seeds.
class LimitersTest : public QObject
{
    Q_OBJECT

private slots:
    void eachGetsItsVerdict_data()
    {
        QTest::addColumn<QString>("path");
        for (const QFileInfo &file :
             QDir(QStringLiteral(SOURCE_DIR "/tests/data/limiters")).entryInfoList(QDir::Files))
            QTest::newRow(qPrintable(file.fileName())) << file.filePath();
    }

    void eachGetsItsVerdict()
    {
        QFETCH(const QString, path);
        const Program program = loadProgram(path);
        const ProgramVerdict verdict = tryProgram(program, {3, 12}, {.runs = 60});
        QVERIFY2(verdict.obstacle.isEmpty(), qPrintable(verdict.obstacle));
        if (program.name.starts_with("right-")) {
            QVERIFY2(
                verdict.passed(),
                verdict.counterexample.value_or(Counterexample()).scenario.description.c_str());
            return;
        }
        QCOMPARE(verdict.result, ProgramVerdict::Result::Failed);
    }
};

QS_SUITE(LimitersTest);

} // namespace qs::test

#include "tst_limiters.moc"

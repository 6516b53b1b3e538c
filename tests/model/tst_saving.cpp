#include "suite.h"

#include "invocation.h"

#include <QDir>

using namespace Qt::StringLiterals;

namespace qs::test {

class SavingTest : public QObject
{
    Q_OBJECT

private slots:
    void aFailedSaveLeavesTheOldFileWhole_data()
    {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("cause");
        // A bound on the size of files fails a write part of the way through, as a full disk does.
        const QString full = u"trap '' XFSZ; ulimit -f 1; qs "_s;
        // Root may write anywhere, unless it gives that right up.
        const QString locked =
            u"chmod 555 .; [ $(id -u) = 0 ] && as='setpriv --bounding-set=-dac_override'; $as \"$0\" "_s;
        for (const char *command :
             {"run api-rate --jobs-csv old.csv", "run api-rate --attempts-csv old.csv",
              "run api-rate --har old.json", "run api-rate --trace old.json",
              "run api-rate --record old.qsrec", "import table.csv -o old.json",
              "render classic -o old.png", "render classic -o old.svg", "render classic -o old.pdf",
              "render classic --size 320x180 --set jobs.0.count=1 -o old.gif",
              "sweep classic --vary client.limit=1 --plot old.png"}) {
            QTest::addRow("full: %s", command)
                << full + QLatin1String(command) << u"File too large"_s;
            QTest::addRow("read-only: %s", command)
                << locked + QLatin1String(command) << u"Permission denied"_s;
        }
    }

    void aFailedSaveLeavesTheOldFileWhole()
    {
        const QFETCH(QString, line);
        const QFETCH(QString, cause);
        QS_SKIP_IF_IT_NEEDS_POSIX(line);
        const QString name = line.section(u' ', -1);
        Invocation program(
            u"(echo duration; seq 500) > table.csv; echo old > %1; export LC_ALL=C.UTF-8; (%2); "
            u"code=$?; chmod 755 .; exit $code"_s.arg(name, line));
        QCOMPARE(program.finish(), 2);
        const QString message = QString::fromUtf8(program.readAllStandardError());
        QVERIFY2(message.contains(name + ": cannot be written: "_L1 + cause), qPrintable(message));
        QCOMPARE(program.file(qPrintable(name)), "old\n");
        QCOMPARE(QDir(program.path(".")).entryList(QDir::Files),
                 QStringList({name, u"table.csv"_s}));
    }
};

QS_SUITE(SavingTest);

} // namespace qs::test

#include "tst_saving.moc"

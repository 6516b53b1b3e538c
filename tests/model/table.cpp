#include "table.h"

#include "files.h"
#include "summary_json.h"

#include <QTest>

namespace qs::test {
namespace {

using Figures = QHash<QString, QString>;

void addJsonFigures(Figures &figures, const QString &prefix, const Json &object)
{
    for (auto member = object.begin(); member != object.end(); ++member) {
        const QString path = prefix + QString::fromStdString(member.key());
        figures[path] = member->is_null() ? QStringLiteral("-")
                                          : QString::fromStdString(member->dump()).remove(u'"');
        if (member->is_object())
            addJsonFigures(figures, path + u'.', *member);
    }
}

void addCsvFigures(Figures &figures, const char *noun, const QByteArray &csv)
{
    const QStringList rows = QString::fromUtf8(csv).split(u'\n', Qt::SkipEmptyParts);
    const QStringList columns = rows.first().split(u',');
    for (qsizetype row = 1; row < rows.size(); ++row) {
        const QStringList cells = rows[row].split(u',');
        const QString prefix = QStringLiteral("%1.%2.").arg(QLatin1String(noun)).arg(row);
        for (qsizetype at = 0; at < columns.size(); ++at)
            figures[prefix + columns[at]] = cells[at].isEmpty() ? QStringLiteral("-") : cells[at];
    }
}

bool fits(const QString &actual, const QString &wanted)
{
    const QStringList ends = wanted.split(QStringLiteral(".."));
    if (ends.size() != 2)
        return actual == wanted;
    bool isNumber = false;
    const double value = actual.toDouble(&isNumber);
    return isNumber && value >= ends[0].toDouble()
           && (ends[1].isEmpty() || value <= ends[1].toDouble());
}

} // namespace

QByteArray readSourceFile(const QString &path)
{
    QFile file;
    within(path, [&] { openForReading(file, QLatin1String(SOURCE_DIR "/") + path); });
    return file.readAll();
}

std::vector<TableRow> readTable(const char *name)
{
    const QString path = QStringLiteral("tests/model/tables/%1.txt").arg(QLatin1String(name));
    std::vector<TableRow> rows;
    for (const QString &line : QString::fromUtf8(readSourceFile(path)).split(u'\n')) {
        const QString rest = line.trimmed().section(u' ', 1).trimmed();
        if (line.isEmpty() || line.startsWith(u'#'))
            continue;
        if (!line.startsWith(u' '))
            rows.push_back({line});
        else if (!rows.empty() && line.startsWith(u"  given "))
            rows.back().given += rest + u' ';
        else if (!rows.empty() && line.startsWith(u"  then "))
            rows.back().expected << rest;
        else
            throw InputError(path, line);
    }
    return rows;
}

void addTableRows(std::initializer_list<const char *> names)
{
    QTest::addColumn<QString>("given");
    QTest::addColumn<QStringList>("expected");
    for (const char *name : names) {
        for (const TableRow &row : readTable(name)) {
            QVERIFY2(!row.expected.isEmpty(), qPrintable(row.name));
            QTest::newRow(qPrintable(row.name)) << row.given << row.expected;
        }
    }
}

QString differences(const FinishedRun &run, const QStringList &expected)
{
    Figures figures;
    addJsonFigures(figures, {}, summaryToJson(run.summary()));
    addCsvFigures(figures, "job", run.jobsCsv());
    addCsvFigures(figures, "attempt", run.attemptsCsv());

    QStringList found;
    const auto compare = [&](const QString &path, const QString &wanted) {
        const QString actual = figures.value(path, QStringLiteral("missing"));
        if (!fits(actual, wanted))
            found << QStringLiteral("%1 is %2, not %3").arg(path, actual, wanted);
    };
    for (const QString &word : expected.join(u' ').split(u' ', Qt::SkipEmptyParts)) {
        const QString path = word.section(u'=', 0, 0);
        const QString wanted = word.section(u'=', 1);
        if (!path.contains(u'*')) {
            compare(path, wanted);
            continue;
        }
        int row = 0;
        for (const QString &each : wanted.split(u','))
            compare(QString(path).replace(u'*', QString::number(++row)), each);
    }
    return found.join(QLatin1String("; "));
}

} // namespace qs::test

#include "suite.h"

#include "lines_to_change.h"

using namespace Qt::StringLiterals;

namespace qs::test {

class LinesToChangeTest : public QObject
{
    Q_OBJECT

    /// Lines are parted by `|`.
    static QString textOf(QString lines) { return lines.replace(u'|', u'\n') + u'\n'; }

    static LessonProgram programOf(const QString &start, const QString &solution)
    {
        LessonProgram program;
        program.start.source = textOf(start).toStdString();
        if (!solution.isEmpty())
            program.solution.emplace().source = textOf(solution).toStdString();
        return program;
    }

private slots:
    void theyAreFoundInTheStarterAndInAnAnswer_data()
    {
        for (const char *column : {"start", "solution", "answer", "lines"})
            QTest::addColumn<QString>(column);
        QTest::newRow("replaced") << "a|b||c|d"
                                  << "a|b||C|d"
                                  << ""
                                  << "4-4";
        QTest::newRow("two places") << "a|b|c|d|e"
                                    << "a|B|c|D|e"
                                    << ""
                                    << "2-4";
        QTest::newRow("only added") << "a|b|c"
                                    << "a|b|new|c"
                                    << ""
                                    << "2-2";
        QTest::newRow("replaced before added") << "a|b|c|d"
                                               << "a|new|b|c|D"
                                               << ""
                                               << "4-4";
        QTest::newRow("added in a block") << "a| b|c|d"
                                          << "a| b| new|c|D"
                                          << ""
                                          << "2-4";
        QTest::newRow("comments and imports") << "import a|# One.|b|c"
                                              << "import z|# Two.|b|C"
                                              << ""
                                              << "4-4";
        QTest::newRow("moved down") << "a|b|c"
                                    << "a|B|c"
                                    << "x|y|a|b|c"
                                    << "4-4";
        QTest::newRow("half written") << "a|b|c"
                                      << "a|B|c"
                                      << "a|x|y|z|c"
                                      << "2-4";
        QTest::newRow("deleted") << "a|b|c"
                                 << "a|b|C"
                                 << "a"
                                 << "1-1";
        QTest::newRow("emptied") << "a|b"
                                 << "a|B"
                                 << " "
                                 << "none";
        QTest::newRow("a handout") << "a|  // Write this.|c|# TODO"
                                   << ""
                                   << ""
                                   << "2-4";
        QTest::newRow("a handout, begun") << "a|b|c"
                                          << ""
                                          << "a|b|x|y|c"
                                          << "3-4";
        QTest::newRow("a handout, bare") << "a|b|c"
                                         << ""
                                         << ""
                                         << "none";
    }
    void theyAreFoundInTheStarterAndInAnAnswer()
    {
        const QFETCH(QString, start);
        const QFETCH(QString, solution);
        const QFETCH(QString, answer);
        const std::optional<LineRange> found =
            linesToChange(textOf(answer.isEmpty() ? start : answer), programOf(start, solution));
        QTEST(found ? u"%1-%2"_s.arg(found->first).arg(found->last) : u"none"_s, "lines");
    }

    void boilerplateIsOnlyImportsAndTheEnvironment_data()
    {
        for (const char *column : {"start", "solution", "found"})
            QTest::addColumn<QString>(column);
        const QString url = u"const url = process.env.QUEUESCOPE_URL;|"_s;
        const QString limit = u"const limit = Number(process.env.QUEUESCOPE_LIMIT);|"_s;
        QTest::newRow("javascript") << QString(url + limit + u"|send();"_s) << ""
                                    << "3 url limit";
        QTest::newRow("python")
            << R"(import os||from queuescope import fetch|URL = os.environ["QUEUESCOPE_URL"]|go())"
            << ""
            << "4 URL";
        QTest::newRow("up to a comment") << QString(url + u"|// Read this.|"_s + limit) << ""
                                         << "2 url";
        QTest::newRow("up to a long import") << "import a|import b|from c import (|  d)"
                                             << ""
                                             << "2 ";
        QTest::newRow("up to a line to change")
            << QString(url + u'|' + limit + u"go();"_s)
            << QString(url + u"|const limit = 1;|go();"_s) << "2 url";
        QTest::newRow("one line") << QString(url + u"go();"_s) << ""
                                  << "0 ";
        QTest::newRow("blank lines") << "|||go();"
                                     << ""
                                     << "0 ";
    }
    void boilerplateIsOnlyImportsAndTheEnvironment()
    {
        const QFETCH(QString, start);
        const QFETCH(QString, solution);
        const Boilerplate found = boilerplateOf(textOf(start), programOf(start, solution));
        QTEST(u"%1 %2"_s.arg(found.lines).arg(found.names.join(u' ')), "found");
    }
};

QS_SUITE(LinesToChangeTest);

} // namespace qs::test

#include "tst_lines_to_change.moc"

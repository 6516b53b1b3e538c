#include "suite.h"

#include "format.h"

using namespace Qt::StringLiterals;

namespace qs::test {

class WrappingTest : public QObject
{
    Q_OBJECT

private slots:
    void aUnitIsJoinedToItsNumber()
    {
        QCOMPARE(keepUnitsWithNumbers(u"2 min 5 s, 40 ms or 1.5 MB/s; 3 slots and 2 more"_s)
                     .replace(QChar::Nbsp, u'~'),
                 u"2~min 5~s, 40~ms or 1.5~MB/s; 3 slots and 2 more"_s);
    }

    void figuresForFilesAndTheTerminalKeepPlainSpaces()
    {
        QCOMPARE(formatTime(fromMs(125'000)) + u' ' + formatBytes(2e6), u"2 min 5 s 2 MB"_s);
    }

    void aLongTextEndsWithASentenceOrElseAWord()
    {
        const QString text = u"It takes 1.5 s. Then it ends."_s;
        QCOMPARE(firstSentences(text, 29), text);
        QCOMPARE(firstSentences(text, 25), u"It takes 1.5 s. …"_s);
        QCOMPARE(firstSentences(text, 10), u"It takes …"_s);
        QCOMPARE(firstSentences(u"abcdef"_s, 3), u"abc …"_s);
    }

    void theClockOfAShortRunCountsMilliseconds()
    {
        QCOMPARE(formatClock(fromMs(28), fromMs(28)), u"28 ms"_s);
        QCOMPARE(formatClock(fromMs(1.5), fromMs(3)), u"1.5 ms"_s);
        QCOMPARE(formatClock(fromMs(28), fromMs(5000)), u"0.0 s"_s);
    }
};

QS_SUITE(WrappingTest);

} // namespace qs::test

#include "tst_wrapping.moc"

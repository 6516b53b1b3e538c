#include "suite.h"

#include "explain.h"
#include "table.h"

namespace qs::test {

class ExplainTest : public QObject
{
    Q_OBJECT

private slots:
    void aJobSaysWhyItWaitsOrHowItEnded_data() { addTableRows({"sentences"}); }

    void aJobSaysWhyItWaitsOrHowItEnded()
    {
        QFETCH(QString, given);
        QFETCH(QStringList, expected);
        const FinishedRun run(scenarioOf(given));
        for (const QString &line : expected) {
            const JobId job = jobAt(line.section(u'@', 0, 0).toUInt() - 1);
            const Time moment = fromMs(line.section(u' ', 0, 0).section(u'@', 1).toDouble());
            QCOMPARE(explainJob(run.trace, job, moment), line.section(u' ', 1));
        }
    }

    void aReplyReadsAsTheServerWroteIt()
    {
        const FinishedRun run(scenarioOf(QStringLiteral(
            "jobs.0.service_ms=1234 jobs.1.service_ms=56 jobs.1.fail_first=1 network.rtt_ms=80")));
        QCOMPARE(replyLine(run.trace.roster(), jobState(run.trace, jobAt(0), run.end.at)),
                 u"OK,from /1 after 1234ms");
        QCOMPARE(replyLine(run.trace.roster(), jobState(run.trace, jobAt(1), run.end.at)),
                 u"error,from /2 after 56ms");
    }
};

QS_SUITE(ExplainTest);

} // namespace qs::test

#include "tst_explain.moc"

#include "suite.h"

#include "command_text.h"
#include "controller.h"
#include "fields.h"
#include "runs.h"

using namespace Qt::StringLiterals;

namespace qs::test {

template <typename Value>
concept SetsTheLimit = requires(Controller &controller, Value value)
{
    controller.set(fields::kLimit, value);
};

static_assert(SetsTheLimit<int> && !SetsTheLimit<double> && !SetsTheLimit<bool>);

/// How code and people refer to the fields of a scenario.
class FieldsTest : public QObject
{
    Q_OBJECT

private slots:
    void aHandleFindsTheRowOfItsMember()
    {
        QCOMPARE(fields::kLimit->path, "client.limit");
        QCOMPARE(fields::kBudgetTokens->path, "client.retry.budget.tokens");
        QCOMPARE(fields::kServerRateCount->path, "server.rate.count");
        QCOMPARE(fields::kServers->path, "servers");
        QCOMPARE(fields::kGroupGap->path, "every_ms");
    }

    void aSectionContainsOnlyWholeNames()
    {
        QVERIFY(sections::kClient.contains("client.retry.max"));
        QVERIFY(!sections::kClient.contains("clients"));
    }

    void aCommandToTheServerIsSaidInWords_data()
    {
        QTest::addColumn<QString>("given");
        QTest::addColumn<QString>("says");
        QTest::newRow("an outage")
            << u".index=2 .server.down=true"_s << u"start an outage on server 2"_s;
        QTest::newRow("its end, and more") << u".server.down=false .server.error_rate=0.5"_s
                                           << u"end the outage and set errors to 50%"_s;
        QTest::newRow("another switch")
            << u".server.cancel_on_disconnect=true"_s << u"enable “Stop abandoned work”"_s;
    }

    void aCommandToTheServerIsSaidInWords()
    {
        const QFETCH(QString, given);
        const Scenario scenario = scenarioOf(u"jobs=[] servers=2 @10:set_server "_s + given);
        QTEST(actionText(scenario.commands.front().action), "says");
    }
};

QS_SUITE(FieldsTest);

} // namespace qs::test

#include "tst_fields.moc"

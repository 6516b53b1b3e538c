#include "suite.h"

#include "monkey.h"
#include "window_driver.h"

namespace qs::test {

class MonkeyTest : public QObject
{
    Q_OBJECT

private slots:
    // The offscreen platform says so at every dialog, thousands of times, which buries a failure.
    void initTestCase()
    {
        static const QtMessageHandler log = qInstallMessageHandler(
            [](QtMsgType type, const QMessageLogContext &context, const QString &message) {
                if (!message.startsWith(u"This plugin does not support"))
                    log(type, context, message);
            });
    }

    void theWindowStillWorksAfterRandomUse_data()
    {
        QTest::addColumn<int>("seed");
        for (const int seed : {1, 2, 3})
            QTest::addRow("seed %d", seed) << seed;
    }

    void theWindowStillWorksAfterRandomUse()
    {
        const QFETCH(int, seed);
        WindowDriver ui("classic");
        const Time makespan = ui.result().makespan;
        const QString title = ui.window.windowTitle();
        ui.answersQuestions = false;
        Monkey monkey(ui.window, seed);
        for (int act = 0; act < 1000; ++act) {
            monkey.act();
            QVERIFY(ui.view.playhead().time() <= ui.view.playhead().horizon());
            QVERIFY(number(ui.view.selected()) <= ui.view.trace().roster().size());
        }
        monkey.tidyUp();
        QVERIFY(ui.window.isVisible());
        QCOMPARE(ui.window.windowTitle(), title);
        QCOMPARE(ui.result().makespan, makespan);
    }
};

QS_SUITE(MonkeyTest);

} // namespace qs::test

#include "tst_monkey.moc"

#include "suite.h"

#include "window_driver.h"

#include <QPushButton>

using namespace Qt::StringLiterals;

namespace qs::test {

class CapabilitiesTest : public QObject
{
    Q_OBJECT

    /// A kind of source that the window has never heard of.
    class Feed final : public Source
    {
    public:
        explicit Feed(int &starts) : Source({}), m_starts(starts) {}

        void start() override { ++m_starts; }

        Capabilities capabilities() const override
        {
            return {.showsDocument = false,
                    .controlsJobs = false,
                    .seesServer = false,
                    .restart = Capabilities::Restart::Repeat};
        }

        SourceTexts texts() const override
        {
            return {.opening = u"It is on."_s,
                    .whyJobsAreFixed = u"The feed has the jobs."_s,
                    .endAction = u"Unplug"_s,
                    .questionBeforeEnding = u"Really?"_s,
                    .closing = u"It is off."_s};
        }

        std::optional<TrafficStatus> status(Time /*now*/) const override
        {
            return TrafficStatus{u"From a feed"_s, u"No jobs yet"_s};
        }

        std::unique_ptr<Source> repeat(const Scenario & /*settings*/) const override
        {
            return std::make_unique<Feed>(m_starts);
        }

    private:
        int &m_starts;
    };

private slots:
    void aNewKindOfSourceNeedsNoSpecialCaseInTheWindow()
    {
        int starts = 0;
        WindowDriver ui("uneven");
        ui.bench.showTraffic(std::make_unique<Feed>(starts));
        QCOMPARE(ui.notice(), u"It is on."_s);
        QVERIFY(ui.shows("traffic"));
        QCOMPARE(ui.find<QWidget>("traffic").accessibleName(), u"From a feed"_s);
        for (const char *button : {"hold", "addJobs", "addEvent"})
            QVERIFY2(!ui.find<QPushButton>(button).isEnabled(), button);
        QVERIFY(!ui.find<QPushButton>("live").isChecked()
                && !ui.find<QPushButton>("simulated").isChecked());

        ui.openFolds();
        ui.type("jobs.count", "9");
        QCOMPARE(ui.notice(), u"The feed has the jobs."_s);
        ui.type("server.error_rate", "50");
        QVERIFY(ui.notice().endsWith(u"goes to a real one."));

        ui.answerNextQuestion(QMessageBox::Yes);
        ui.click("restart");
        QCOMPARE(starts, 2);
        QCOMPARE(ui.find<QPushButton>("endTraffic").text(), u"Unplug"_s);
        ui.answerNextQuestion(QMessageBox::Yes);
        ui.click("endTraffic");
        QVERIFY(ui.wasAsked() && !ui.shows("traffic"));
        QCOMPARE(ui.notice(), u"It is off."_s);
        QCOMPARE(ui.result().jobs, 4);
    }
};

QS_SUITE(CapabilitiesTest);

} // namespace qs::test

#include "tst_capabilities.moc"

#include "suite.h"

#include "needed_controls.h"
#include "presets.h"
#include "runs.h"
#include "tour_guide.h"
#include "workspace.h"

#include <random>

using namespace Qt::StringLiterals;

namespace qs::test {

class WorkspaceTest : public QObject
{
    Q_OBJECT

    using Side = Workspace::Side;
    using Page = Workspace::Page;
    using OpenLesson = Workspace::OpenLesson;

    static ControlGroups shownBy(const Workspace &workspace)
    {
        ControlGroups shown;
        for (const QString &name : namesOfGroups(allControlGroups())) {
            const auto group = static_cast<ControlGroup>(groupsNamed({name}).toInt());
            shown.setFlag(group, workspace.shows(group));
        }
        return shown;
    }

    /// Returns whether it was one that may take controls away for good.
    static bool makeAnyTransition(Workspace &now, std::mt19937 &random)
    {
        const bool flag = random() % 2 == 0;
        const auto group = static_cast<ControlGroup>(1U << random() % 10);
        const std::function<void()> transitions[] = {
            [&] { now.setAllControls(flag); },
            [&] { now.setLowerPanel(flag); },
            [&] { flag ? now.goHome() : now.leaveHome(); },
            [&] { now.showSide(static_cast<Side>(random() % 3)); },
            [&] { flag ? now.showSweep() : now.showProbe(); },
            [&] { now.showRuns(); },
            [&] { now.setPresenting(flag); },
            [&] { flag ? now.startTour() : now.endTour(); },
            [&] { now.escape(); },
            [&] { now.use(group); },
            [&] { now.setComparing(flag); },
            [&] { now.setLesson(static_cast<OpenLesson>(random() % 3)); },
            [&] { now.setNeeded(group); }};
        const std::size_t chosen = random() % std::size(transitions);
        transitions[chosen]();
        return chosen < 2 && !flag;
    }

private slots:
    void itBeginsWithTheSettingsTheRunAndNoMore()
    {
        const Workspace first;
        QVERIFY(first.isAt(Side::Settings) && first.isAt(Page::Run));
        QCOMPARE(shownBy(first), ControlGroups());
    }

    void homeCoversWhatWasOpenAndGivesItBack()
    {
        Workspace now;
        now.showSide(Side::Code);
        now.showSweep();
        const Workspace before = now;
        now.goHome();
        QVERIFY(!now.isAt(Side::Code) && !now.isAt(Page::Sweep));
        now.escape();
        QVERIFY(now == before);
    }

    void aSweepOrAProbeCoversTheComparison()
    {
        Workspace now;
        now.setComparing(true);
        now.showProbe();
        now.showSweep();
        QCOMPARE(now.page(), Page::Sweep);
        now.showRuns();
        QCOMPARE(now.page(), Page::Comparison);
    }

    void aCodePageHasTheEditorAtItsSideUntilLessonsAreLeft()
    {
        Workspace now(allControlGroups());
        now.setLesson(OpenLesson::CodePage);
        QVERIFY(now.isAt(Side::Lessons) && now.sidePanel() == Side::Code);
        now.showSide(Side::Settings);
        QVERIFY(now == Workspace(allControlGroups()));
    }

    void aLessonShowsOnlyWhatIsAskedForInIt()
    {
        Workspace now(allControlGroups());
        now.setLesson(OpenLesson::TextPage);
        QCOMPARE(shownBy(now), ControlGroups());
        now.setLowerPanel(true);
        QCOMPARE(shownBy(now), ControlGroup::LowerPanel);
        now.setLowerPanel(false);
        now.setLesson(OpenLesson::None);
        QCOMPARE(shownBy(now), allControlGroups());
    }

    void presentingPutsAwayTheSettingsAndTheLowerPanelOnlyForItsWhile()
    {
        Workspace now(allControlGroups());
        now.setPresenting(true);
        QVERIFY(!now.sidePanel() && !now.shows(ControlGroup::LowerPanel));
        now.escape();
        QVERIFY(now == Workspace(allControlGroups()));
    }

    void whatARunNeedsIsShownButNotRemembered()
    {
        Workspace now;
        now.setNeeded(ControlGroup::Settings);
        now.setAllControls(false);
        QCOMPARE(shownBy(now), ControlGroup::Settings);
        QCOMPARE(now.wanted(), ControlGroups());
    }

    void noOrderOfTransitionsBreaksItsRules()
    {
        for (std::uint32_t seed = 1; seed <= 200; ++seed) {
            std::mt19937 random(seed);
            Workspace now;
            for (int step = 0; step < 100; ++step) {
                const ControlGroups wanted = now.wanted();
                const bool mayForget = makeAnyTransition(now, random);
                QVERIFY(mayForget || (now.wanted() & wanted) == wanted);
                QCOMPARE(groupsNamed(namesOfGroups(now.wanted())), now.wanted());
                QVERIFY(now.lesson() == OpenLesson::None || now.side() == Side::Lessons);
                QVERIFY(now.sidePanel() || now.isPresenting()
                        || now.page() == Workspace::Page::Probe);
                QVERIFY(now.page() != Page::Sweep || now.shows(ControlGroup::Sweep));
                QVERIFY(now.page() != Page::Comparison || now.shows(ControlGroup::Compare));
                QVERIFY(!now.isTouring() || !now.shows(ControlGroup::LowerPanel));
                // All that the tour points at is in sight.
                QVERIFY(!now.isTouring()
                        || (now.isAt(Side::Settings) && !now.isPresenting()
                            && (now.isAt(Page::Run) || now.isAt(Page::Comparison))));
                Workspace escaped = now;
                escaped.escape();
                escaped.escape();
                QVERIFY(!escaped.isTouring() && !escaped.isHome() && !escaped.isPresenting());
            }
        }
    }

    void aScenarioNeedsTheControlsForWhatShapesIt_data()
    {
        QTest::addColumn<QString>("words");
        QTest::addColumn<QString>("needed");
        const auto row = [](const char *words, const char *needed) {
            QTest::newRow(words) << QString::fromLatin1(words) << QString::fromLatin1(needed);
        };
        row("jobs.0.count=9 client.limit=2 server.service_ms=5 server.error_rate=0.5", "");
        row("jobs.0.count=9 jobs.0.name=call @5:set_limit .limit=4", "");
        row("client.retry.max=2", "settings");
        row("server.capacity=2", "settings");
        row("jobs.0.count=1 jobs.1.count=1", "settings");
        row("jobs.0.size_bytes=123", "settings");
        row("seed=7", "settings");
        row("@5:hold", "queueButtons");
        row("client.strategy=pool client.limit=2", "settings queueButtons");
    }
    void aScenarioNeedsTheControlsForWhatShapesIt()
    {
        const QFETCH(QString, words);
        const QFETCH(QString, needed);
        QCOMPARE(namesOfGroups(controlsNeededBy(scenarioOf(words))).join(u' '), needed);
    }

    void theDemoNeedsNoMoreUntilItsConnectionsHoldItBack()
    {
        Scenario demo = loadPreset(u"classic"_s);
        QCOMPARE(controlsNeededBy(demo), ControlGroups());
        demo.client.limit = demo.network.connections + 1;
        QCOMPARE(controlsNeededBy(demo), ControlGroup::Settings);
    }

    void theToursMomentComesFromTheTrace()
    {
        const auto moment = [](const QString &words) {
            return momentFor(tourCards().front(), FinishedRun(scenarioOf(words)).trace);
        };
        const QString slow = u"jobs.0.count=6 client.limit=1 jobs.0.service_ms.list="_s;
        QCOMPARE(moment(slow + u"[900,10,10,400,10,10]"_s), fromMs(1120));
        QCOMPARE(moment(slow + u"[900,10,400,10,10,10]"_s), fromMs(1110));
        QCOMPARE(moment(u"jobs.0.service_ms=100"_s), fromMs(50)); // Nothing ever waits.
        QVERIFY(!moment(u"client.limit=1"_s));
    }
};

QS_SUITE(WorkspaceTest);

} // namespace qs::test

#include "tst_workspace.moc"

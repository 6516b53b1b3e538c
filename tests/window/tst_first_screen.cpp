#include "suite.h"

#include "presets.h"
#include "runs.h"
#include "window_driver.h"

#include <QAbstractButton>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QSettings>
#include <QSlider>
#include <QSpinBox>
#include <QTabBar>

using namespace Qt::StringLiterals;

namespace qs::test {

class FirstScreenTest : public QObject
{
    Q_OBJECT

    struct Newcomer : WindowDriver
    {
        explicit Newcomer(const char *scenario = "classic")
            : WindowDriver(scenario, Mode::Simulated, Controls::AsRemembered)
        {}
    };

    /// Each button, box, slider and tab in sight, by its name. The menus are not counted.
    static QStringList controlsOf(WindowDriver &ui)
    {
        QStringList names;
        for (const QWidget *widget : ui.window.centralWidget()->findChildren<QWidget *>()) {
            const auto *button = qobject_cast<const QAbstractButton *>(widget);
            if (!widget->isVisible() || widget->parentWidget()->inherits("QSpinBox"))
                continue;
            if (const auto *tabs = qobject_cast<const QTabBar *>(widget)) {
                for (int tab = 0; tab < tabs->count(); ++tab)
                    names << tabs->tabText(tab);
            } else if (button != nullptr
                       || std::ranges::any_of(
                           std::array{"QSlider", "QSpinBox", "QComboBox", "QLineEdit"},
                           [widget](const char *kind) { return widget->inherits(kind); })) {
                names << (widget->accessibleName().isEmpty() && button != nullptr
                              ? button->text()
                              : widget->accessibleName());
            }
        }
        names.sort();
        return names;
    }

private slots:
    void init() { QSettings().remove("controls"_L1); }

    void itHasThirteenControls()
    {
        Newcomer ui;
        QCOMPARE(controlsOf(ui).join(u", "),
                 u"Choose a preset, Code, Delay, Errors, Home, How many, Lessons, Limit, "
                 "Lower the limit, Play, Playhead, Raise the limit, Show all controls"_s);
    }

    void usingThoseBringsNoMore()
    {
        Newcomer ui;
        ui.click("raiseLimit");
        ui.seek(500);
        for (QSlider *slider : ui.window.findChildren<QSlider *>()) {
            if (slider->isVisible())
                slider->triggerAction(QSlider::SliderSingleStepAdd);
            ui.settle();
        }
        QCOMPARE(controlsOf(ui).size(), 13);
    }

    void oneButtonShowsTheRestAndMovesNothingThatWasThere()
    {
        Newcomer ui;
        const auto places = [&ui] {
            QList<QPoint> points;
            for (const char *name : {"allControls", "raiseLimit", "playPause", "start"})
                points << ui.find<QWidget>(name).mapTo(&ui.window, QPoint());
            return points;
        };
        ui.layOut();
        const QList<QPoint> before = places();
        ui.click("allControls");
        ui.layOut();
        QCOMPARE(controlsOf(ui).size(), 44);
        QCOMPARE(places(), before);
        QVERIFY(Newcomer().shows("findSetting"));
        ui.click("allControls");
        QCOMPARE(controlsOf(ui).size(), 13);
    }

    void whatIsUsedByItsKeyAppearsAndStays_data()
    {
        QTest::addColumn<QKeySequence>("keys");
        QTest::addColumn<QByteArray>("control");
        const auto row = [](const char *keys, const char *control) {
            QTest::newRow(keys) << QKeySequence(QLatin1String(keys)) << QByteArray(control);
        };
        row("Right", "stepOn");
        row("Ctrl+R", "restart");
        row("]", "speed");
        row("Ctrl+2", "simulated");
        row("H", "hold");
        row("A", "addJobs");
        row("W", "tabs");
        row("Alt+2", "tabs");
        row("S", "tabs");
        row("Ctrl+0", "tabs");
        row("C", "compare");
        row("Ctrl+K", "sweep");
        row("Ctrl+U", "uploadFiles");
        row("Ctrl+M", "findSetting");
    }
    void whatIsUsedByItsKeyAppearsAndStays()
    {
        const QFETCH(QKeySequence, keys);
        const QFETCH(QByteArray, control);
        {
            Newcomer ui;
            QVERIFY(!ui.shows(control));
            ui.press(keys[0].key(), keys[0].keyboardModifiers());
            QVERIFY(ui.shows(control));
        }
        QVERIFY(Newcomer().shows(control));
    }

    void theWayOutOfASweepStaysInANarrowWindow()
    {
        WindowDriver ui("classic");
        ui.window.resize(960, 540);
        ui.trigger("sweep");
        QVERIFY(ui.shows("sweep") && !ui.shows("uploadFiles"));
    }

    void anEventFromTheMenuBringsItsButton()
    {
        Newcomer ui;
        ui.trigger("addEvent0");
        QVERIFY(ui.shows("addEvent") && ui.shows("events"));
    }

    void aPresetShowsItsSettingsAndAnEditOfThemKeepsThem()
    {
        Newcomer ui;
        const auto open = [&ui](const QString &preset) {
            ui.window.documents().open(presetPath(preset));
            ui.settle();
            return ui.shows("strategy");
        };
        QVERIFY(open(u"batches"_s));
        QVERIFY(!open(u"classic"_s));
        open(u"batches"_s);
        emit ui.find<QComboBox>("strategy").activated(0);
        ui.answerNextQuestion(QMessageBox::Discard);
        QVERIFY(open(u"classic"_s));
    }

    void aLessonShowsOnlyWhatItsPageNeeds()
    {
        WindowDriver ui("classic");
        ui.click("lessons");
        ui.click("lesson.slots");
        QStringList controls = controlsOf(ui);
        for (const QString &option : ui.window.tutor().step().options)
            QVERIFY(controls.removeOne(option));
        QCOMPARE(
            controls.join(u", "),
            u"All lessons, Back, Code, Home, Jump to the key moment, Lessons, Play, Playhead, Skip"_s);
        ui.click("lessons");
        QVERIFY(ui.shows("tabs") && ui.shows("sweep"));
    }

    void aLongDescriptionIsShownWhole_data()
    {
        QTest::addColumn<int>("sentences");
        QTest::addColumn<bool>("scrolls");
        QTest::newRow("the bar grows") << 7 << false;
        QTest::newRow("the text scrolls") << 40 << true;
    }
    void aLongDescriptionIsShownWhole()
    {
        const QFETCH(int, sentences);
        const QFETCH(bool, scrolls);
        const QByteArray about =
            QByteArray("The server takes up to 5 s over each of the uploads here. ")
                .repeated(sentences);
        Scenario scenario = scenarioOf(u"jobs.0.service_ms=28"_s);
        scenario.description = about.toStdString();
        Newcomer ui;
        ui.bench.open({scenario});
        ui.layOut();
        QCOMPARE(ui.sentence(), QString::fromLatin1(about));
        const auto &label = ui.find<QLabel>("sentence");
        QVERIFY(label.text().contains(u"5\u00a0s"));
        QVERIFY(label.height() >= label.heightForWidth(label.width()));
        QCOMPARE(label.height() > label.parentWidget()->height(), scrolls);
        ui.press(Qt::Key_End);
        QCOMPARE(ui.text("clock"), u"28 ms"_s);
    }
};

QS_SUITE(FirstScreenTest);

} // namespace qs::test

#include "tst_first_screen.moc"

#include "suite.h"

#include "code_text.h"
#include "lesson_editor.h"
#include "marked_code.h"
#include "runs.h"
#include "window_driver.h"

#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QTemporaryDir>
#include <QTextDocumentFragment>

using namespace Qt::StringLiterals;

namespace qs::test {

class LessonsTest : public QObject
{
    Q_OBJECT

    QTemporaryDir m_folder;

    static QString savedStanding(const char *id, bool hasCode)
    {
        CourseProgress saved(CourseProgress::defaultPath());
        saved.load();
        return standingOf(saved.markOf(QLatin1String(id)), hasCode).text;
    }

    static QString asRead(const QString &text)
    {
        return QTextDocumentFragment::fromHtml(textWithCode(text)).toPlainText();
    }

    static void failAndThenShowSolution(WindowDriver &ui)
    {
        const Lesson &lesson = ui.window.tutor().lesson();
        const QByteArray id = lesson.id.toUtf8();
        ui.click("check");
        QVERIFY(ui.find<QLabel>("lessonVerdict").text().startsWith("Not yet."_L1));
        for (int press = 0; press <= lesson.exercise.value().hints.size(); ++press)
            ui.click("hint");
        QVERIFY(savedStanding(id, lesson.hasCodingExercise())
                != u"solution shown"); // One too many.
        QCOMPARE(ui.window.tutor().settings().answer(), lesson.exercise.value().start);
        ui.click("solution");
        ui.click("check");
        QVERIFY(ui.find<QLabel>("lessonVerdict").text().startsWith("Passed"_L1));
        QCOMPARE(savedStanding(id, lesson.hasCodingExercise()), u"solution shown"_s);
    }

    static void typeProgram(WindowDriver &ui, const QString &text)
    {
        ui.find<MarkedCode>("codeText").setPlainText(text);
    }

    static void checkProgram(WindowDriver &ui)
    {
        ui.find<QAction>("checkCode").trigger();
        QTRY_VERIFY_WITH_TIMEOUT(!ui.window.code().session().isChecking(), 120'000);
        ui.settle();
    }

private slots:
    void init() { WindowDriver::forgetCourse(); }

    void aLessonCanBeWorkedThroughInTheWindow_data()
    {
        QTest::addColumn<QByteArray>("id");
        for (const LessonEntry &entry : course())
            QTest::newRow(qPrintable(entry.id)) << entry.id.toUtf8();
    }
    void aLessonCanBeWorkedThroughInTheWindow()
    {
        const QFETCH(QByteArray, id);
        WindowDriver ui("uneven");
        ui.click("lessons");
        ui.click(QByteArray("lesson." + id));
        const Lesson lesson = ui.window.tutor().lesson();
        for (const LessonStep &step : lesson.steps) {
            if (!step.question.isEmpty()) {
                QCOMPARE(ui.count(Gauge::InSlot), 0);
                ui.click("option0");
            }
            QVERIFY(ui.text("explanation").isEmpty());
            ui.press(Qt::Key_End);
            QCOMPARE(ui.view.playhead().time(), step.pause);
            QCOMPARE(ui.find<QLabel>("outcome").text(), step.question.isEmpty() ? QString()
                                                        : step.answer == 0      ? u"Right."_s
                                                                                : u"Not quite."_s);
            QCOMPARE(ui.text("explanation"), asRead(step.text));
            QVERIFY(ui.view.highlighted() == step.highlight);
            ui.click("next");
        }
        if (lesson.code) {
            QVERIFY(!ui.view.trace().scenario().program); // Not until the student says Run.
            QCOMPARE(ui.window.code().session().draft().source,
                     lesson.code->programs.begin()->second.start.source);
            ui.click("next");
        }
        if (lesson.exercise) {
            failAndThenShowSolution(ui);
            ui.click("next");
        }
        QCOMPARE(ui.window.tutor().page(), Tutor::Page::Recap);
        QCOMPARE(ui.text("recap"), asRead(lesson.recap));
    }

    void aProgramIsWrittenCheckedAndKept()
    {
        std::string mine;
        {
            WindowDriver ui("uneven");
            ui.openPage(u"slots"_s, 2);
            CodeSession &session = ui.window.code().session();
            checkProgram(ui);
            QVERIFY(session.showsCounterexample());
            ui.find<QAction>("runCode").trigger();
            ui.click("codeHint");
            mine = ui.window.tutor().code().program().solution.value().source + "// Mine.\n";
            typeProgram(ui, QString::fromStdString(mine));
            checkProgram(ui);
            QVERIFY(ui.find<QLabel>("codeVerdict").isVisible());
            ui.click("codeSolution"); // By now this costs nothing.
            QVERIFY(session.draft().source != mine);
            ui.click("next");
            ui.window.tutor().settings().setControl(0, 5.0);
            ui.click("check");
            QCOMPARE(savedStanding("slots", true), u"solved with hints"_s);
        }
        WindowDriver ui("uneven");
        ui.openPage(u"slots"_s, 2);
        QCOMPARE(ui.window.code().session().draft().source, mine);
        QVERIFY(ui.find<QLabel>("codeVerdict").isVisible());
        emit ui.find<QComboBox>("lessonLanguage").activated(1);
        QCOMPARE(ui.window.code().session().draft().name, "slots.py");
    }

    void afterAFailedCheckAndAFixTheLessonsOwnJobsPlay_data()
    {
        QTest::addColumn<QByteArray>("action");
        QTest::newRow("run") << QByteArray("runCode");
        QTest::newRow("check") << QByteArray("checkCode");
    }
    void afterAFailedCheckAndAFixTheLessonsOwnJobsPlay()
    {
        const QFETCH(QByteArray, action);
        WindowDriver ui("uneven");
        ui.openPage(u"slots"_s, 2);
        const CodePageController &controller = ui.window.tutor().code();
        checkProgram(ui);
        QVERIFY(ui.window.windowTitle().contains(u"goes wrong"));
        typeProgram(ui, QString::fromStdString(controller.program().solution.value().source));
        action == "checkCode" ? checkProgram(ui) : ui.trigger(action);
        QVERIFY(!ui.window.windowTitle().contains(u"goes wrong"));
        QCOMPARE(ui.result().ok, controller.page().scene.jobCount());
        QVERIFY(ui.window.code().session().isShownRunning());
        ui.click("lessons");
        QVERIFY(ui.window.close()); // A question would end the test.
    }

    void aLateClickOnJumpDoesNotTurnThePage()
    {
        WindowDriver ui("uneven");
        ui.openPage(u"slots"_s, 0);
        ui.click("option0");
        const auto &jump = ui.find<QPushButton>("jump");
        const auto looks = [&] { return std::pair(jump.text(), jump.mapTo(&ui.window, QPoint())); };
        const auto before = looks();
        ui.press(Qt::Key_End);
        QVERIFY(ui.window.tutor().isRevealed() && jump.isVisible() && looks() == before);
        ui.seek(0);
        ui.click("jump");
        QCOMPARE(ui.window.tutor().pageIndex(), 0);
        QCOMPARE(ui.view.playhead().time(), ui.window.tutor().step().pause);
    }

    void aLessonThatIsStillLoadingGivesWayToWhatIsOpenedNext()
    {
        WindowDriver ui("classic");
        ui.window.navigator().openLesson(u"slots"_s);
        QVERIFY(ui.window.documents().open(u"uneven"_s));
        const QString title = ui.window.windowTitle();
        ui.settle();
        QCOMPARE(ui.window.windowTitle(), title);
    }

    void theButtonsUnderTheListAreWholeInALowWindow()
    {
        WindowDriver ui("uneven");
        ui.window.resize(1024, 600);
        ui.click("lessons");
        for (const char *name : {"openLesson", "moreForLessons"}) {
            const auto &button = ui.find<QPushButton>(name);
            QCOMPARE(button.visibleRegion().boundingRect().height(), button.sizeHint().height());
        }
    }

    void aCodePageAsksBeforeItReplacesTheUsersOwnProgram()
    {
        WindowDriver ui("uneven");
        ui.find<QAction>("code").trigger();
        typeProgram(ui, u"// Unsaved."_s);
        ui.answerNextQuestion(QMessageBox::Cancel);
        ui.openPage(u"slots"_s, 2);
        QVERIFY(ui.wasAsked());
        QCOMPARE(ui.window.code().session().draft().source, "// Unsaved.");
    }

    void aScratchProgramIsNeverALessonsAnswer()
    {
        WindowDriver ui("uneven");
        CodeSession &session = ui.window.code().session();
        ui.openPage(u"slots"_s, 2);
        emit ui.find<QComboBox>("lessonLanguage").activated(1);
        const std::string answer = session.draft().source + "# Mine.\n";
        typeProgram(ui, QString::fromStdString(answer));
        ui.find<QAction>("runCode").trigger();
        ui.click("start");
        ui.click("wayWrite");
        QVERIFY(session.draft().path.empty() && session.draft().source != answer);
        ui.click("codeOffer"); // The scenario still has the answer as its program.
        QVERIFY(session.draft().path.empty() && session.draft().source == answer);

        typeProgram(ui, u"const url = process.env.QUEUESCOPE_URL;\nfetch(`${url}/1`);\n"_s);
        QCOMPARE(session.draft().language(), Language::JavaScript);
        ui.find<QAction>("runCode").trigger();
        ui.settle();
        QCOMPARE(ui.result().ok, 1);
        ui.answerNextQuestion(QMessageBox::Discard);
        ui.openPage(u"slots"_s, 2);
        QVERIFY(ui.wasAsked());
        QCOMPARE(session.draft().source, answer);
    }

    void codeOfTheOtherLanguageIsNotSavedOverAnAnswer()
    {
        WindowDriver ui("uneven");
        CodeSession &session = ui.window.code().session();
        ui.openPage(u"slots"_s, 2);
        const Program answer = session.draft();
        typeProgram(ui, u"import asyncio\nasyncio.run(asyncio.sleep(1))\n"_s);
        QVERIFY(session.draft().language() == Language::Python && session.draft().path.empty());
        QVERIFY(ui.find<QLabel>("codeMessage").text().endsWith("slots.js stays as it was."_L1));
        typeProgram(ui, QString::fromStdString(answer.source));
        QVERIFY(session.draft() == answer && !session.isModified());
    }

    void theUsersOwnProgramComesBackAfterALesson()
    {
        WindowDriver ui("uneven");
        CodeSession &session = ui.window.code().session();
        session.startFrom({"own.js", "// Own."});
        session.saveTo(m_folder.filePath(u"own.js"_s));
        const Program own = session.draft();
        ui.openPage(u"slots"_s, 2);
        ui.find<QAction>("code").trigger();
        QVERIFY(session.draft() == own);
    }

    void undoingARunLeavesTheAnswerAsItWasTyped()
    {
        WindowDriver ui("uneven");
        ui.openPage(u"slots"_s, 2);
        for (const QString &text : {u"// First."_s, u"// Second."_s}) {
            typeProgram(ui, text);
            ui.find<QAction>("runCode").trigger();
        }
        ui.bench.undo();
        ui.settle();
        QCOMPARE(ui.window.code().session().draft().source, "// Second.");
    }

    void neitherAKeyNorRestartDerailsAStep()
    {
        WindowDriver ui("uneven");
        ui.openPage(u"slots"_s, 0);
        ui.click("option0");
        ui.seek(1000);
        ui.press(Qt::Key_Plus);
        QVERIFY(ui.notice().contains("plays as it was written"_L1));
        ui.press(Qt::Key_R, Qt::ControlModifier);
        ui.press(Qt::Key_End);
        QCOMPARE(ui.view.playhead().time(), ui.window.tutor().step().pause);
        QCOMPARE(ui.view.trace().scenario(), ui.window.tutor().step().scenario);
        ui.click("lessons");
        ui.press(Qt::Key_Plus);
        QCOMPARE(ui.view.trace().scenario().limitAt(kNever), 4);
    }

    void theLateClaimsAreOnTheStageAtTheirStep()
    {
        WindowDriver ui("uneven");
        ui.openPage(u"check-then-act"_s, 0);
        ui.click("option0");
        ui.click("jump");
        QVERIFY(std::ssize(pendingClaims(ui.view.trace(), ui.view.playhead().time()))
                > 3 - ui.count(Gauge::InSlot));
    }

    void aClickerMovesThroughALessonWhilePresenting()
    {
        WindowDriver ui("uneven");
        ui.openPage(u"slots"_s, 0);
        const Tutor &tutor = ui.window.tutor();
        ui.press(Qt::Key_PageDown);
        QVERIFY(!tutor.prediction());
        ui.press(Qt::Key_F5);
        ui.press(Qt::Key_PageDown);
        QVERIFY(tutor.isWatching());
        ui.press(Qt::Key_PageDown);
        QVERIFY(tutor.isRevealed());
        ui.press(Qt::Key_PageUp);
        QVERIFY(!tutor.prediction() && tutor.pageIndex() == 0);
        for (int click = 0; click < 7; ++click)
            ui.press(Qt::Key_PageDown);
        QCOMPARE(tutor.page(), Tutor::Page::Exercise);
        ui.press(Qt::Key_PageUp);
        QCOMPARE(tutor.page(), Tutor::Page::Code);
    }

    void aLessonIsWrittenFromTheRunsOnScreen()
    {
        WindowDriver ui(
            R"({"jobs": [{"count": 6}], "client": {"limit": 2}, "server": {"service_ms": 1000}})");
        ui.find<QAction>("writeLesson").trigger();
        const auto fill = [&ui](const QByteArray &field, const QString &text) {
            ui.find<QPlainTextEdit>("lessonField." + field).setPlainText(text);
        };
        ui.seek(1500);
        ui.click("addStep");
        fill("question", u"How long?"_s);
        fill("options", u"2 s\n3 s"_s);
        QTest::keyClicks(&ui.find<QLineEdit>("lessonField.answer"), u"2"_s);
        fill("text", u"It takes {makespan_ms}."_s);
        ui.find<QListWidget>("lessonPages").setCurrentRow(0);
        fill("recap", u"Use `p-limit`.\nOr a semaphore."_s);
        ui.click("addExercise");
        fill("text", u"Be quicker."_s);
        fill("goals", u"total time <= 2 s"_s);
        ui.window.controller().obey(SetLimit{3});
        ui.settle();
        ui.click("takeSolution");

        const QString path = m_folder.filePath(u"mine.json"_s);
        QVERIFY(ui.find<LessonEditor>("lessonEditor").saveTo(path));
        const Lesson lesson = loadLesson(path);
        QCOMPARE(lesson.recap, u"Use `p-limit`.\nOr a semaphore."_s);
        QCOMPARE(lesson.steps.at(0).pause, fromMs(1500));
        QCOMPARE(lesson.steps.at(0).text.simplified(), u"It takes 3 s."_s);
        QCOMPARE(lesson.exercise.value().solution.value().client.limit, 3);
        ui.answerNextQuestion(QMessageBox::Discard);
        ui.click("previewLesson");
        QTRY_COMPARE(ui.window.tutor().page(), Tutor::Page::Exercise);
        QVERIFY(!QFile::exists(CourseProgress::defaultPath()));
    }

    void theQueueIsHeldOnlyForThePrediction_data()
    {
        QTest::addColumn<QByteArray>("button");
        for (const char *button : {"allLessons", "lessons", "compare"})
            QTest::newRow(button) << QByteArray(button);
    }
    void theQueueIsHeldOnlyForThePrediction()
    {
        const QFETCH(QByteArray, button);
        WindowDriver ui("uneven");
        ui.click("lessons");
        ui.click("lesson.slots");
        QCOMPARE(ui.result().ok, 0);
        ui.click(button);
        QTRY_VERIFY(!ui.bench.runs().isBusy());
        QCOMPARE(ui.result().ok, 20);
    }

    void aLessonGrowsForTheProjectorAndShrinksAgain()
    {
        WindowDriver ui("uneven");
        ui.click("lessons");
        ui.click("lesson.slots");
        const auto pixels = [&ui] { return ui.find<QWidget>("explanation").font().pixelSize(); };
        const int usual = pixels();
        ui.press(Qt::Key_F5);
        const int large = pixels();
        QVERIFY(large > usual);
        ui.click("next");
        QCOMPARE(pixels(), large);
        ui.press(Qt::Key_Escape);
        QCOMPARE(pixels(), usual);
    }
};

QS_SUITE(LessonsTest);

} // namespace qs::test

#include "tst_lessons.moc"

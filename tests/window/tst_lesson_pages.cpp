#include "suite.h"

#include "appearance.h"
#include "code_edit.h"
#include "files.h"
#include "glossary.h"
#include "lesson_editor.h"
#include "lesson_text.h"
#include "lines_to_change.h"
#include "stage.h"
#include "waterfall.h"
#include "window_driver.h"

#include <QApplication>
#include <QClipboard>
#include <QDir>
#include <QLineEdit>
#include <QMenu>
#include <QPainter>
#include <QPushButton>
#include <QTemporaryDir>

using namespace Qt::StringLiterals;

namespace qs::test {

/// How a lesson's pages look, and what they keep.
class LessonPagesTest : public QObject
{
    Q_OBJECT

    static constexpr int kCodePage = 1;
    static constexpr int kSettingsPage = 2;
    static constexpr int kRecapPage = 3;

    QTemporaryDir m_folder;

    /// A teacher's lesson, in Python only. Line 47 of its program is to be changed.
    static Json ownLesson()
    {
        Json lesson = parseJson(R"json({"version": 1, "id": "own", "title": "Own",
            "scenario": {"jobs": [{"count": 6}], "client": {"limit": 2}, "server": {"service_ms": 1000}},
            "steps": [{"question": "How long?", "options": ["2 s", "3 s"], "answer": 2,
                       "pause_ms": 1500, "text": "A `lock` is <b>no</b> help."}],
            "code": {"text": "Mend it.", "check": "limit", "hints": [{"python":
                "Try:\n```\nif a < b:\n\n    a_very_long_name_that_fits_on_no_line_of_a_narrow_page_however_small_its_type(1)\n```"}]},
            "exercise": {"text": "Faster.", "controls": ["client.limit", "client.timeout_ms"],
                         "goals": ["makespan_ms<=2000"]},
            "recap": "Use `asyncio.Semaphore`."})json");
        Json lines = {"import os", "import sys", "", R"(URL = os.environ["QUEUESCOPE_URL"])", ""};
        while (lines.size() < 60)
            lines.push_back("step = " + std::to_string(lines.size() + 1));
        lesson["code"]["start"]["python"] = lines;
        lines[46] = "step = 0";
        lesson["code"]["solution"]["python"] = lines;
        return lesson;
    }

    QString fileOf(const Json &lesson = ownLesson()) const
    {
        const QString path = m_folder.filePath(u"own.json"_s);
        saveLesson(path, lesson);
        return path;
    }

    static void saveProgress(const std::string &mark)
    {
        QDir().mkpath(QFileInfo(CourseProgress::defaultPath()).path());
        saveFile(CourseProgress::defaultPath(), [&](QIODevice &file) {
            put(file, R"({"version": 1, "lessons": {"own": )" + mark + "}}");
        });
    }

    static bool isWhole(const QWidget &widget)
    {
        return widget.visibleRegion().boundingRect() == widget.rect();
    }

private slots:
    void init() { WindowDriver::forgetCourse(); }

    void codeIsSetAsCodeAndMarkupStaysText()
    {
        const LessonText text(u"<b>Call</b> `a<b`, ``f(`x`)`` or a lone `."_s);
        QCOMPARE(text.toPlainText(), u"<b>Call</b> a<b, f(`x`) or a lone `."_s);
        const auto isCode = [&text](const char *words) {
            return text.document()->find(QLatin1String(words)).charFormat().font().family()
                   == codeFont(13).family();
        };
        QVERIFY(isCode("a<b") && isCode("f(`x`)") && !isCode("Call") && !isCode("lone"));
    }

    // Its ground is translucent, so a second coat would show.
    void aBlockOfCodeHasOneEvenGround()
    {
        LessonText text(u"```\na    b\nc\n```"_s);
        text.resize(300, text.heightForWidth(300));
        const QImage picture = text.grab().toImage();
        QCOMPARE(picture.pixelColor(25, 12), picture.pixelColor(2, 2));
        QCOMPARE(picture.pixelColor(200, 12), picture.pixelColor(2, 2));
    }

    void aBlockInAHintIsWholeAndIsCopiedAsItWasWritten()
    {
        WindowDriver ui("uneven");
        ui.window.resize(1024, 600);
        ui.openPage(fileOf(), kCodePage);
        ui.click("codeHint");
        ui.layOut();
        auto &hint = ui.find<LessonText>("hint1");
        QVERIFY(isWhole(hint));
        QVERIFY(hint.document()->size().width() <= hint.width());
        QVERIFY(hint.document()->size().height() <= hint.height());
        hint.selectAll();
        QTest::keyClick(&hint, Qt::Key_C, Qt::ControlModifier);
        QCOMPARE(QApplication::clipboard()->text().trimmed(),
                 ui.window.tutor().code().program().hints.value(0).remove(u"```\n"_s).chopped(4));
    }

    void aTermInALessonsTextLeadsToTheGlossary()
    {
        WindowDriver ui("uneven");
        ui.openPage(fileOf(), 0);
        ui.click("option0");
        ui.click("jump");
        QVERIFY(ui.text("lessonWords").startsWith("lock: "_L1));
        QContextMenuEvent click(QContextMenuEvent::Mouse, {5, 5}, {5, 5});
        QApplication::sendEvent(ui.find<LessonText>("explanation").viewport(), &click);
        auto *menu = qobject_cast<QMenu *>(QApplication::activePopupWidget());
        QVERIFY(menu != nullptr);
        QCOMPARE(menu->actions().last()->text(), u"What does “lock” mean?"_s);
        menu->close();
    }

    void theGlossaryFindsATermOnlyInItsOwnSense_data()
    {
        QTest::addColumn<QString>("terms");
        QTest::newRow("await a promise in the event loop") << "await, promise, event loop";
        QTest::newRow("a thread may hold a lock that is held") << "thread, lock";
        QTest::newRow("a race, a deadlock, a coroutine, a task")
            << "race, deadlock, coroutine, task";
        QTest::newRow("Promise.race is one part of it") << "promise";
        QTest::newRow("a file in parts") << "part";
        QTest::newRow("its last part adds four parts to total") << "";
        QTest::newRow("20 · held") << "held";
    }
    void theGlossaryFindsATermOnlyInItsOwnSense()
    {
        QStringList names;
        for (const Term *term : termsIn(QString::fromUtf8(QTest::currentDataTag())))
            names << term->name;
        QTEST(names.join(", "_L1), "terms");
    }

    void aPredictionSaysNothingOfAHeldQueue()
    {
        WindowDriver ui("uneven");
        ui.openPage(fileOf(), 0);
        const auto drawnWords = [&ui] {
            QImage nowhere(1, 1, QImage::Format_RGB32);
            QPainter painter(&nowhere);
            Canvas canvas(painter, Theme::light());
            QString words;
            canvas.noteText = [&words](const QRectF &, const QString &text) { words += text; };
            paintStage(canvas, {980, 480}, ui.view.trace(), frameOf(ui.view));
            paintWaterfall(canvas, {0, 0, 980, 300}, ui.view.trace(), {false, {}, ui.view.extent()},
                           frameOf(ui.view));
            return words;
        };
        const QRegularExpression held(u"h[eo]ld"_s, QRegularExpression::CaseInsensitiveOption);
        QVERIFY(drawnWords().contains(u"Queued") && !drawnWords().contains(held));
        ui.view.select(jobAt(0));
        QVERIFY(ui.sentence().endsWith("waits for the run to begin."_L1));

        ui.click("lessons");
        ui.window.controller().obey(HoldQueue());
        ui.settle();
        ui.seek(100);
        QVERIFY(drawnWords().contains(held));
    }

    void aWordThatOnlyTheStageUsesIsExplained()
    {
        Json lesson = ownLesson();
        lesson["steps"][0]["set"] = {
            {"client.retry.max", 2}, {"client.retry.base_ms", 2000}, {"server.error_rate", 0.5}};
        WindowDriver ui("uneven");
        ui.openPage(fileOf(lesson), 0);
        QVERIFY(ui.text("lessonWords").contains("in flight: "_L1));
        ui.click("option0");
        ui.click("jump");
        QVERIFY(ui.text("lessonWords").contains("backoff: "_L1));
    }

    void aPredictionIsStillAnsweredAfterARestart()
    {
        {
            WindowDriver ui("uneven");
            ui.openPage(fileOf(), 0);
            ui.click("option0");
        }
        WindowDriver ui("uneven");
        const Tutor &tutor = ui.window.tutor();
        ui.openPage(fileOf(), 0);
        QCOMPARE(ui.text("outcome"), u"Not quite."_s);
        QCOMPARE(ui.view.playhead().time(), fromMs(1500));

        ui.press(Qt::Key_F5); // An audience is asked afresh, and its answer is not kept.
        QVERIFY(!tutor.prediction());
        ui.click("option1");
        ui.press(Qt::Key_F5);
        ui.openPage(fileOf(), 0);
        QCOMPARE(tutor.prediction(), 0);

        Json changed = ownLesson();
        changed["steps"][0]["options"][0] = "1 s";
        ui.openPage(fileOf(changed), 0);
        QVERIFY(!tutor.prediction());
        ui.openPage(fileOf(), 0);
        ui.click("askAgain");
        QVERIFY(!tutor.prediction() && tutor.progress().markOf(u"own"_s).predictions.empty());
    }

    void passedSettingsAreStillThereAfterARestart()
    {
        {
            WindowDriver ui("uneven");
            ui.openPage(fileOf(), kSettingsPage);
            ui.window.tutor().settings().setControl(0, 3.0);
            ui.click("check");
            ui.window.tutor().settings().setControl(0, 1.0);
            ui.click("check");
        }
        WindowDriver ui("uneven");
        ui.openPage(fileOf(), kSettingsPage);
        QCOMPARE(ui.view.trace().scenario().client.limit, 3);
        QCOMPARE(ui.text("lessonVerdict"),
                 u"You have passed this exercise, with these settings."_s);
        QCOMPARE(ui.find<QPushButton>("next").text(), u"Next"_s);
    }

    void aPassWithoutUsableSettingsStillShows_data()
    {
        QTest::addColumn<QByteArray>("settings");
        QTest::newRow("none") << QByteArray();
        QTest::newRow("other controls") << QByteArray(R"(, "settings": {"a": 1, "b": 2})");
        QTest::newRow("out of range")
            << QByteArray(R"(, "settings": {"client.limit": -4, "client.timeout_ms": 5})");
    }
    void aPassWithoutUsableSettingsStillShows()
    {
        const QFETCH(QByteArray, settings);
        saveProgress(R"({"page": 0, "passed": true)" + settings.toStdString() + '}');
        WindowDriver ui("uneven");
        ui.openPage(fileOf(), kSettingsPage);
        QCOMPARE(ui.view.trace().scenario().client.limit, 2);
        QVERIFY(ui.text("lessonVerdict").startsWith("You have passed this exercise before."_L1));
    }

    void aSavedPageIsTheSameWithOrWithoutARecap()
    {
        Json bare = ownLesson();
        bare.erase("recap");
        WindowDriver ui("uneven");
        for (int page = 0; page <= kRecapPage + 1; ++page) {
            for (const Json &lesson : {bare, ownLesson()}) {
                ui.showSide(Workspace::Side::Settings);
                saveProgress(R"({"passed": false, "page": )" + std::to_string(page) + '}');
                ui.window.navigator().openLesson(fileOf(lesson));
                ui.settle();
                QCOMPARE(ui.window.tutor().pageIndex(), std::min(page, kSettingsPage));
            }
        }
    }

    void theRecapLeadsBackToWhatIsLeftAndOnToTheNextLesson()
    {
        saveProgress(R"({"page": 0, "passed": true})");
        WindowDriver ui("uneven");
        Tutor &tutor = ui.window.tutor();
        ui.openPage(fileOf(), kRecapPage);
        QCOMPARE(ui.text("recap"), u"Use asyncio.Semaphore."_s);
        QCOMPARE(ui.find<QPushButton>("recap.settings").accessibleDescription(), u"passed"_s);
        QCOMPARE(ui.find<QPushButton>("recap.code").accessibleDescription(), u"not passed yet"_s);
        ui.click("recap.code");
        QCOMPARE(tutor.page(), Tutor::Page::Code);

        ui.openPage(u"bystander"_s, 0);
        tutor.turnTo(tutor.pageCount() - 1);
        ui.layOut();
        const LessonEntry &next = std::ranges::find(course(), u"bystander"_s, &LessonEntry::id)[1];
        QVERIFY(ui.text("nextLessonTitle").endsWith(next.title));
        ui.click("next");
        QCOMPARE(tutor.lesson().id, next.id);
    }

    void theLessonEditorKeepsARecap()
    {
        WindowDriver ui("uneven");
        ui.trigger("writeLesson");
        auto &editor = ui.find<LessonEditor>("lessonEditor");
        editor.openFile(fileOf());
        QTest::keyClicks(&ui.find<QLineEdit>("lessonField.title"), u"er"_s);
        QVERIFY(editor.saveTo(m_folder.filePath(u"edited.json"_s)));
        const Lesson lesson = loadLesson(m_folder.filePath(u"edited.json"_s));
        QCOMPARE(lesson.title, u"Owner"_s);
        QCOMPARE(lesson.recap, u"Use `asyncio.Semaphore`."_s);
    }

    void aLessonWithOnlyCodeIsSolvedByItsCode()
    {
        CourseProgress::Mark mark;
        QVERIFY(!standingOf(mark, true, false).isSolved);
        mark.code.passed = true;
        QVERIFY(standingOf(mark, true, false).isSolved && !standingOf(mark, true, true).isSolved);
    }

    void theWholeCourseIsInViewInTheList()
    {
        WindowDriver ui("uneven");
        ui.click("lessons");
        ui.layOut();
        for (const LessonEntry &entry : course())
            QVERIFY2(isWhole(ui.find<QWidget>(QByteArray("lesson." + entry.id.toUtf8()))),
                     qPrintable(entry.id));
    }

    void aCodePageOpensAtTheLinesToChangeBesideTheWaterfall()
    {
        WindowDriver ui("uneven", Mode::Simulated, WindowDriver::Controls::AsRemembered);
        ui.openPage(fileOf(), kCodePage);
        const auto &editor = ui.find<CodeEdit>("codeText");
        QVERIFY(editor.isInView(47) && editor.isInView(48) && !editor.isInView(1));
        QCOMPARE(ui.text("otherLanguage"),
                 u"This lesson is in Python only. Those that have both stay in JavaScript."_s);
        QVERIFY(isWhole(ui.find<QWidget>("waterfall"))
                && ui.find<QWidget>("waterfall").height() > 200);
        ui.find<QWidget>("stage").setFocus();
        ui.press(Qt::Key_W);
        QVERIFY(!ui.shows("waterfall") && ui.shows("codeTask"));
    }

    void theFoldOpensWhenItsLinesAreNeeded_data()
    {
        QTest::addColumn<QByteArray>("cause");
        for (const char *cause :
             {"click", "error", "search", "up", "home", "backspace", "select all", "new text"})
            QTest::newRow(cause) << QByteArray(cause);
    }
    void theFoldOpensWhenItsLinesAreNeeded()
    {
        const QFETCH(QByteArray, cause);
        Json handout = withoutSolutions(ownLesson());
        if (cause == "error")
            handout["code"]["start"]["python"][1] = "import no_such_module";
        WindowDriver ui("uneven");
        ui.openPage(fileOf(handout), kCodePage);
        auto &editor = ui.find<CodeEdit>("codeText");
        QCOMPARE(ui.find<QPushButton>("codeFold").text(),
                 u"Lines 1 to 5 are folded: imports, URL"_s);
        QTest::keyClicks(&editor, u"x"_s);
        QVERIFY(ui.shows("codeFold") && editor.isInView(6) && !editor.isInView(2));
        QVERIFY(ui.window.code().session().draft().source.starts_with("import os\n"));

        if (cause == "click") {
            ui.click("codeFold");
        } else if (cause == "error") {
            ui.trigger("runCode");
        } else if (cause == "search") {
            ui.find<QLineEdit>("findText").setText(u"import sys"_s);
        } else if (cause == "backspace") {
            for (int press = 0; press < 2; ++press)
                QTest::keyClick(&editor, Qt::Key_Backspace);
        } else if (cause == "new text") {
            editor.replaceText(u"a\nb\nc\nd\ne\nf\ng\n"_s);
        } else if (cause == "up") {
            QTest::keyClick(&editor, Qt::Key_Up);
        } else {
            QTest::keyClick(&editor, cause == "home" ? Qt::Key_Home : Qt::Key_A,
                            Qt::ControlModifier);
        }
        ui.layOut();
        QVERIFY(!ui.shows("codeFold") && editor.isInView(2));
    }

    void everyStarterOpensWithItsLinesToChangeInView()
    {
        WindowDriver ui("uneven");
        Tutor &tutor = ui.window.tutor();
        QStringList outOfView;
        for (const LessonEntry &entry : course()) {
            if (entry.languages.isEmpty())
                continue;
            ui.openPage(entry.id, static_cast<int>(loadLessonJson(entry.id)["steps"].size()));
            for (const auto &[language, program] : tutor.lesson().code.value().programs) {
                tutor.code().setLanguage(language);
                ui.layOut();
                const auto &editor = ui.find<CodeEdit>("codeText");
                const LineRange lines = linesToChange(editor.toPlainText(), program).value();
                if (!editor.isInView(lines.first) || !editor.isInView(lines.last)
                    || !ui.shows("codeFold"))
                    outOfView << u"%1 %2-%3"_s.arg(QString::fromStdString(program.start.name))
                                     .arg(lines.first)
                                     .arg(lines.last);
            }
        }
        QVERIFY2(outOfView.isEmpty(), qPrintable(outOfView.join(", "_L1)));
    }
};

QS_SUITE(LessonPagesTest);

} // namespace qs::test

#include "tst_lesson_pages.moc"

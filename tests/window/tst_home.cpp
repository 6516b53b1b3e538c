#include "suite.h"

#include "files.h"
#include "preset_list.h"
#include "presets.h"
#include "scenario_writer.h"
#include "window_driver.h"

#include <QLabel>
#include <QLineEdit>
#include <QSettings>
#include <QTemporaryDir>

using namespace Qt::StringLiterals;

namespace qs::test {

class HomeTest : public QObject
{
    Q_OBJECT

    QTemporaryDir m_folder;

private slots:
    void init()
    {
        QSettings().remove("continue"_L1);
        QFile::remove(CourseProgress::defaultPath());
    }

    void aResizeAtHomeLeavesTheSentenceWhole()
    {
        WindowDriver ui("classic");
        ui.window.resize(1280, 720);
        ui.click("start");
        ui.window.resize(1920, 1080);
        QCoreApplication::processEvents();
        QVERIFY(ui.window.documents().open(u"tail-hedged"_s));
        const QLabel &sentence = ui.find<QLabel>("sentence");
        QTRY_VERIFY(sentence.isVisible());
        QTRY_VERIFY(sentence.parentWidget()->height() >= 2 * sentence.fontMetrics().lineSpacing());
    }

    void everyPresetGetsAPictureOfItsOwnOnceHomeIsOpened()
    {
        WindowDriver ui("classic");
        QVERIFY(ui.window.findChild<PresetList *>() == nullptr);
        ui.click("start");
        const auto &list = ui.find<PresetList>("presetList");
        QTRY_VERIFY_WITH_TIMEOUT(!list.isSketching(), 120'000);
        QList<QImage> pictures;
        for (int row = 0; row < list.count(); ++row) {
            QImage image(126, 72, QImage::Format_RGB32);
            image.fill(Qt::white);
            QPainter painter(&image);
            Canvas canvas(painter, Theme::light());
            canvas.noteText = [](const QRectF &, const QString &text) { QFAIL(qPrintable(text)); };
            paintThumbnail(canvas, image.rect(), list.sketchAt(row));
            painter.end();
            if (!pictures.contains(image))
                pictures << image;
        }
        QCOMPARE(pictures.size(), presetNames().size() + 1); // A heading has none.
    }

    void eachPresetsRowIsHighEnoughForItsWholeDescription()
    {
        WindowDriver ui("classic");
        ui.click("start");
        ui.window.resize(960, 540);
        ui.settle();
        auto &list = ui.find<PresetList>("presetList");
        const QRect room(0, 0, list.viewport()->width() - 162, 0);
        for (int row = 0; row < list.count(); ++row) {
            const QString about = list.item(row)->data(Qt::AccessibleDescriptionRole).toString();
            const int needed =
                QFontMetrics(themeFont(13)).boundingRect(room, Qt::TextWordWrap, about).height();
            QTRY_VERIFY(about.isEmpty()
                        || list.visualItemRect(list.item(row)).height() >= needed + 28);
        }
    }

    void keysDoNothingToARunThatIsCovered_data()
    {
        QTest::addColumn<QString>("page");
        for (const char *page : {"start", "sweep", "probe"})
            QTest::newRow(page) << QString::fromLatin1(page);
    }
    void keysDoNothingToARunThatIsCovered()
    {
        const QFETCH(QString, page);
        WindowDriver ui("classic");
        ui.trigger(qPrintable(page));
        const Workspace before = ui.window.navigator().workspace();
        for (const Qt::Key key : {Qt::Key_H, Qt::Key_A, Qt::Key_C, Qt::Key_Plus}) {
            ui.window.setFocus();
            ui.press(key);
        }
        QVERIFY(!ui.bench.document().isModified());
        QVERIFY(ui.window.navigator().workspace() == before);
    }

    void typingAtHomeFindsAPreset()
    {
        WindowDriver ui("classic");
        ui.click("start");
        for (const Qt::Key key : {Qt::Key_B, Qt::Key_A, Qt::Key_T, Qt::Key_C, Qt::Key_H})
            ui.press(key);
        QCOMPARE(ui.find<QLineEdit>("findPreset").text(), u"batch"_s);
    }

    void continueOpensTheLastLessonAtItsPage()
    {
        {
            WindowDriver ui("classic");
            ui.click("start");
            QVERIFY(!ui.shows("wayContinue"));
            ui.click("wayLearn");
            ui.click("lesson.errors");
            ui.click("next");
        }
        WindowDriver ui("classic");
        ui.press(Qt::Key_Home, Qt::AltModifier);
        ui.press(Qt::Key_Space);
        QCOMPARE(ui.window.tutor().lesson().id, u"errors"_s);
        QCOMPARE(ui.window.tutor().pageIndex(), 1);
        QVERIFY(ui.shows("allLessons"));
    }

    void continueOpensTheLastFileWithoutRunningItsProgram_data()
    {
        QTest::addColumn<QString>("name");
        QTest::newRow("a scenario") << u"last.json"_s;
        QTest::newRow("a program") << u"last.py"_s;
    }
    void continueOpensTheLastFileWithoutRunningItsProgram()
    {
        const QFETCH(QString, name);
        const QString path = m_folder.filePath(name);
        const QString proof = m_folder.filePath(u"ran"_s);
        Scenario scenario = loadPreset(u"uneven"_s);
        const Program program{"last.py", "open('" + proof.toStdString() + "', 'w')"};
        scenario.program = program;
        saveVariants(m_folder.filePath(u"last.json"_s), {scenario});
        saveFile(m_folder.filePath(u"last.py"_s),
                 [&](QIODevice &file) { put(file, program.source); });
        WindowDriver("classic").window.documents().open(path);

        WindowDriver ui("classic");
        ui.click("start");
        QVERIFY(ui.find<QWidget>("wayContinue").accessibleDescription().contains(name));
        ui.click("wayContinue");
        QVERIFY(ui.shows("codeText") && !QFile::exists(proof));
        QCOMPARE(ui.window.code().session().draft().source, program.source);

        QVERIFY(QFile::remove(path));
        ui.click("start");
        QVERIFY(!ui.shows("wayContinue"));
    }
};

QS_SUITE(HomeTest);

} // namespace qs::test

#include "tst_home.moc"

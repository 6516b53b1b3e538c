#include "suite.h"

#include "presets.h"
#include "runs.h"
#include "stage.h"
#include "window_driver.h"

#include <QAbstractButton>
#include <QColorSpace>
#include <QMenu>
#include <QPushButton>

#include <cmath>

using namespace Qt::StringLiterals;

namespace qs::test {

/// Small screens, screen readers and colour blindness.
class AccessTest : public QObject
{
    Q_OBJECT

    using Triple = std::array<double, 3>;
    using Sight = std::array<Triple, 3>;

    /// Usual sight, protanopia, deuteranopia and tritanopia, on linear RGB, from Machado, Oliveira
    /// and Fernandes, "A physiologically-based model for simulation of color vision deficiency".
    static constexpr std::array<Sight, 4> kSights{
        {{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
         {{{0.1523, 1.0526, -0.2049}, {0.1145, 0.7863, 0.0992}, {-0.0039, -0.0481, 1.0520}}},
         {{{0.3673, 0.8606, -0.2280}, {0.2801, 0.6725, 0.0474}, {-0.0118, 0.0429, 0.9689}}},
         {{{1.2555, -0.0767, -0.1788}, {-0.0784, 0.9308, 0.1476}, {0.0047, 0.6914, 0.3039}}}}};

    static Triple mapped(const Sight &matrix, const Triple &colour)
    {
        Triple result{};
        std::ranges::transform(matrix, result.begin(), [&](const Triple &row) {
            return std::clamp(row[0] * colour[0] + row[1] * colour[1] + row[2] * colour[2], 0.0,
                              1.0);
        });
        return result;
    }

    /// In CIELAB.
    static Triple asSeen(const QColor &colour, const Sight &sight)
    {
        constexpr Sight kToXyzOfWhite{
            {{0.4339, 0.3762, 0.1899}, {0.2126, 0.7152, 0.0722}, {0.0177, 0.1095, 0.8728}}};
        const QColor linear = QColorSpace(QColorSpace::SRgb)
                                  .transformationToColorSpace(QColorSpace::SRgbLinear)
                                  .map(QColor(colour.rgba64()));
        Triple xyz =
            mapped(kToXyzOfWhite, mapped(sight, {linear.redF(), linear.greenF(), linear.blueF()}));
        for (double &part : xyz)
            part = part > 0.008856 ? std::cbrt(part) : 7.787 * part + 16.0 / 116;
        return {116 * xyz[1] - 16, 500 * (xyz[0] - xyz[1]), 200 * (xyz[1] - xyz[2])};
    }

    static double leastDifference(const std::vector<Hue> &hues)
    {
        double least = 100;
        for (const Sight &sight : kSights) {
            for (std::size_t one = 0; one < hues.size(); ++one) {
                for (std::size_t other = 0; other < one; ++other) {
                    const Triple a = asSeen(hues[one].strong, sight);
                    const Triple b = asSeen(hues[other].strong, sight);
                    least = std::min(least, std::hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]));
                }
            }
        }
        return least;
    }

    static void addViewRows()
    {
        QTest::addColumn<QByteArray>("view");
        for (const char *view : {"showTour", "start", "code", "compare", "sweep", "probe",
                                 "lessons", "a code page", "an exercise"})
            QTest::newRow(view) << QByteArray(view);
    }

    static void showView(WindowDriver &ui, const QByteArray &view)
    {
        ui.find<QAction>(view.contains(' ') ? "lessons" : view.constData()).trigger();
        if (view.contains(' ')) {
            ui.openLesson("rate");
            ui.window.tutor().turnTo(view == "a code page" ? 3 : 4);
        }
        ui.settle();
        for (QAction *tab : ui.window.findChildren<QAction *>()) {
            if (tab->text() == u"Table" && view == "showTour")
                tab->trigger();
        }
        ui.openFolds();
        ui.settle();
    }

private slots:
    // That is 1920x1080 at 200%.
    void everyViewFitsASmallScreen_data() { addViewRows(); }
    void everyViewFitsASmallScreen()
    {
        const QFETCH(QByteArray, view);
        WindowDriver ui("classic");
        // Parts that were once shown stay in the layout.
        for (const char *earlier :
             {"showTour", "sweep", "probe", "compare", "addVariant", "addVariant"})
            showView(ui, earlier);
        ui.find<QAction>("compare").trigger();
        ui.answerNextQuestion(QMessageBox::Discard);
        showView(ui, view);
        const QSize least = ui.window.minimumSizeHint();
        QVERIFY2(least.width() <= 960 && least.height() <= 540,
                 qPrintable(u"%1x%2"_s.arg(least.width()).arg(least.height())));
        ui.window.resize(960, 540);
        ui.settle();
        for (const QPushButton *button : ui.window.findChildren<QPushButton *>()) {
            if (button->isVisible())
                QVERIFY2(button->fontMetrics().horizontalAdvance(button->text()) + 8
                             <= button->width(),
                         qPrintable(button->text()));
        }
    }

    void everyControlHasAName_data() { addViewRows(); }
    void everyControlHasAName()
    {
        const QFETCH(QByteArray, view);
        WindowDriver ui("slow-round-robin");
        showView(ui, view);
        QStringList nameless;
        for (QWidget *widget : ui.window.findChildren<QWidget *>()) {
            const auto *button = qobject_cast<QAbstractButton *>(widget);
            if (widget->isVisible() && (widget->focusPolicy() & Qt::TabFocus) != 0
                && widget->focusProxy() == nullptr && widget->accessibleName().isEmpty()
                && (button == nullptr || button->text().isEmpty()))
                nameless << QLatin1String(widget->metaObject()->className()) + u' '
                                + widget->objectName();
        }
        QCOMPARE(nameless.join(u','), QString());
    }

    void noTwoEntriesOfAMenuShareALetter()
    {
        WindowDriver ui("classic");
        QStringList clashes;
        for (const QMenu *menu : ui.window.findChildren<QMenu *>()) {
            QSet<QKeySequence> taken;
            for (const QAction *entry : menu->actions()) {
                const QKeySequence key = QKeySequence::mnemonic(entry->text());
                if (!key.isEmpty() && taken.contains(key))
                    clashes << menu->title() + u" > "_s + entry->text();
                taken << key;
            }
        }
        QCOMPARE(clashes.join(u','), QString());
    }

    // A difference of 2 is just seen side by side. Each state also has its own shape and word.
    void theColoursDifferUnderEachCommonColourBlindness()
    {
        for (const Theme *theme : {&Theme::light(), &Theme::dark()}) {
            QVERIFY(leastDifference({theme->flight, theme->ok, theme->failed}) >= 15);
            QVERIFY(leastDifference({theme->waiting, theme->flight, theme->ok, theme->failed,
                                     theme->backoff, theme->bystander})
                    >= 10);
        }
    }
};

QS_SUITE(AccessTest);

} // namespace qs::test

#include "tst_access.moc"

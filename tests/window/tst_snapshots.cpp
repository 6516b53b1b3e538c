#include "suite.h"

#include "drawing.h"
#include "files.h"
#include "picture.h"
#include "probe_plot.h"
#include "race.h"
#include "scenario_reader.h"
#include "sweep_plot.h"
#include "traced_run.h"

using namespace Qt::StringLiterals;
using namespace std::chrono_literals;

namespace qs::test {

/// Each painter's drawing of one input, kept as a line for each mark: its box, its colours, its
/// text.
class SnapshotsTest : public QObject
{
    Q_OBJECT

    static constexpr QSizeF kSize{960, 400};

    static TracedRun traced(const char *preset)
    {
        return simulateTraced(std::make_shared<Scenario>(loadScenario(QLatin1String(preset))));
    }

    /// A box may be a little off, since fonts are measured a little differently by each Qt.
    static bool isSame(const QString &one, const QString &other)
    {
        for (int field = 0; field < 4; ++field) {
            if (std::abs(one.section(u' ', field, field).toInt()
                         - other.section(u' ', field, field).toInt())
                > 3)
                return false;
        }
        return one.section(u' ', 4) == other.section(u' ', 4);
    }

    static void compareWithKept(const char *name, const std::function<void(Canvas &)> &paint)
    {
        const Drawing drawing(kSize, paint);
        QCOMPARE(drawing.cutOrCoveredText(), QString());
        const QStringList lines = drawing.lines();
        const QString path =
            QStringLiteral(SOURCE_DIR "/tests/data/snapshots/%1.txt").arg(QLatin1String(name));
        if (qEnvironmentVariableIsSet("QUEUESCOPE_REWRITE_SNAPSHOTS"))
            saveFile(path, [&](QIODevice &file) { file.write(lines.join(u'\n').toUtf8() + '\n'); });
        QFile file;
        openForReading(file, path);
        const QStringList kept = QString::fromUtf8(file.readAll()).split(u'\n', Qt::SkipEmptyParts);
        for (qsizetype line = 0; line < std::max(kept.size(), lines.size()); ++line) {
            QVERIFY2(isSame(lines.value(line), kept.value(line)),
                     qPrintable(
                         u"%1:%2: now %3. If that is meant, look at the picture, and run this with "
                         "QUEUESCOPE_REWRITE_SNAPSHOTS=1"_s.arg(path, QString::number(line + 1),
                                                                lines.value(line))));
        }
    }

    static void comparePicture(const char *name, const char *preset, View view, const Frame &frame,
                               bool bySlot = false)
    {
        const TracedRun run = traced(preset);
        compareWithKept(name, [&](Canvas &canvas) {
            paintPicture(canvas, kSize, view, {run.trace, run.summary->end.at}, frame, bySlot);
        });
    }

    static Frame playing(Time time) { return {.time = time, .motion = {.speed = 1}}; }

private slots:
    void theStageInAHandOver() { comparePicture("stage", "classic", View::Stage, playing(2600ms)); }
    void theStageOfAPool() { comparePicture("pool", "pool-priority", View::Stage, {3100ms}); }
    void theStageOfParts() { comparePicture("parts", "flaky-parts", View::Stage, {8200ms}); }
    void theWaterfallOfParts()
    {
        comparePicture("part-lanes", "parts-starve", View::Waterfall, {5s});
    }
    void aStream() { comparePicture("stream", "store-inside", View::Stage, playing(3100ms)); }
    void aFleet() { comparePicture("fleet", "slow-round-robin", View::Stage, playing(5s)); }
    void theWaterfall() { comparePicture("waterfall", "classic", View::Waterfall, {6s}); }
    void theWaterfallBySlot() { comparePicture("slots", "batches", View::Waterfall, {7s}, true); }
    void theCharts() { comparePicture("charts", "classic", View::Charts, {6s}); }
    void theChartsOfAFleet() { comparePicture("fleet-charts", "fail-fast", View::Charts, {2s}); }

    void aComparison()
    {
        Race race;
        for (const char *preset : {"window", "batches"}) {
            const TracedRun run = traced(preset);
            race.lanes.push_back({QLatin1String(preset), run.trace, run.summary.value()});
        }
        compareWithKept("comparison",
                        [&](Canvas &canvas) { paintRace(canvas, kSize, race, {9s}); });
    }

    void aSweep()
    {
        SweepTable table;
        table.axes = {{u"Limit"_s, {u"1"_s, u"2"_s, u"4"_s}}};
        table.measures = {{u"Run time"_s, Unit::Ms, {9000, 5000, 4800}, {400, 300, 300}},
                          {u"Jobs not ok"_s, Unit::None, {0, 0, 3}, {0, 0, 1}}};
        table.points = {{}, {}, {.losesJobs = true}};
        table.chosen = 1;
        compareWithKept("sweep", [&](Canvas &canvas) { paintSweep(canvas, {{}, kSize}, table); });
    }

    void aProbe()
    {
        const ProbeCurves curves{
            8,
            {{1, 10, 100, 120}, {2, 20, 100, 130}, {4, 25, 160, 200}, {8, 24, 330, 400, true}},
            QPolygonF({{1, 10}, {2.5, 25}, {8, 25}}),
            QPolygonF({{1, 100}, {2.5, 100}, {8, 320}})};
        compareWithKept("probe", [&](Canvas &canvas) { paintProbe(canvas, {{}, kSize}, curves); });
    }
};

QS_SUITE(SnapshotsTest);

} // namespace qs::test

#include "tst_snapshots.moc"

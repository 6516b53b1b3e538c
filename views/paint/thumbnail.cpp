#include "thumbnail.h"

#include "span_marks.h"

#include <cmath>

namespace qs {
namespace {

constexpr std::size_t kMaxThumbnailRows = 24;
constexpr int kThumbnailColumns = 56;
/// Icons are laid out in these units.
constexpr QSizeF kIconSize(96, 56);

/// Returns the room inside it.
QRectF paintThumbnailGround(Canvas &canvas, const QRectF &area)
{
    canvas.box(area.adjusted(0.5, 0.5, -0.5, -0.5), 6, canvas.theme.ground,
               QPen(canvas.theme.line, 1));
    return area.adjusted(7, 7, -7, -7);
}

std::vector<RunSketch::Column> sketchColumns(const Trace &trace, Time length)
{
    std::vector<RunSketch::Column> columns;
    Position from = 0;
    for (int column = 1; column <= kThumbnailColumns; ++column) {
        const Position to = trace.positionAt(length * column / kThumbnailColumns);
        const auto peak = [&](Gauge gauge) { return trace.series(gauge).peak(from, to); };
        const auto gain = [&](Gauge gauge) {
            return trace.count(gauge, to) - trace.count(gauge, from);
        };
        const int queued = peak(Gauge::Queued);
        const int notYetTasks = trace.scenario().client.spawn == Spawn::Eager ? 0 : queued;
        columns.push_back({.inFlight = peak(Gauge::InFlight),
                           .waiting = queued - notYetTasks + peak(Gauge::Delayed)
                                      + peak(Gauge::AwaitingConnection),
                           .notYetTasks = notYetTasks,
                           .backingOff = peak(Gauge::BackingOff),
                           .ok = gain(Gauge::Ok),
                           .failed = gain(Gauge::FailedAttempts) + gain(Gauge::Rejected)});
        from = to;
    }
    return columns;
}

/// Where all jobs end in a few instants, the columns would be one plain block.
bool isOneBurst(const std::vector<RunSketch::Column> &columns)
{
    return std::ranges::count_if(
               columns,
               [](const RunSketch::Column &column) { return column.ok + column.failed > 0; })
           <= 3;
}

void paintSketchRows(Canvas &canvas, const QRectF &plot, const RunSketch &sketch)
{
    const double pitch = std::min(12.0, plot.height() / static_cast<double>(sketch.rows.size()));
    const auto x = [&](Time moment) {
        return plot.left() + plot.width() * toMs(moment) / toMs(sketch.length);
    };
    double top = plot.center().y() - pitch * static_cast<double>(sketch.rows.size()) / 2;
    for (const std::vector<Span> &row : sketch.rows) {
        for (const Span &span : row) {
            const QRectF box(x(span.from), top, std::max(3.0, x(span.to) - x(span.from)),
                             std::max(1.5, pitch - 1));
            paintSpan(canvas, box, span.doing, span.status);
        }
        top += pitch;
    }
}

using ColumnParts = std::initializer_list<std::pair<int RunSketch::Column::*, QColor>>;

// Heights are square roots, or a long queue would flatten the few jobs in flight. The lowest
// `lanes` jobs are ruled into lanes.
void paintSketchStacks(Canvas &canvas, const QRectF &plot,
                       const std::vector<RunSketch::Column> &columns, ColumnParts parts,
                       int lanes = 0)
{
    int highest = 1;
    for (const RunSketch::Column &column : columns) {
        int sum = 0;
        for (const auto &[count, colour] : parts)
            sum += column.*count;
        highest = std::max(highest, sum);
    }
    const auto y = [&](int sum) {
        return plot.bottom() - plot.height() * std::sqrt(1.0 * sum / highest);
    };
    const double width = plot.width() / static_cast<double>(columns.size());
    double left = plot.left();
    for (const RunSketch::Column &column : columns) {
        int sum = 0;
        for (const auto &[count, colour] : parts) {
            const double bottom = y(sum);
            sum += column.*count;
            if (column.*count > 0)
                canvas.fill({left, y(sum), width, std::max(1.0, bottom - y(sum))}, colour);
        }
        left += width;
    }
    const int drawn = std::min(lanes, 3);
    for (int lane = 1; lane < drawn; ++lane)
        canvas.fill(
            {plot.left(), std::lerp(y(0), y(lanes), 1.0 * lane / drawn) - 0.5, plot.width(), 1},
            canvas.theme.ground);
}

void paintSketchColumns(Canvas &canvas, const QRectF &plot, const RunSketch &sketch)
{
    using Column = RunSketch::Column;
    const Theme &theme = canvas.theme;
    const double strip = std::round(plot.height() * 0.3);
    paintSketchStacks(canvas, plot.adjusted(0, 0, 0, -strip - 3), sketch.columns,
                      {{&Column::inFlight, theme.flight.strong},
                       {&Column::backingOff, theme.backoff.strong},
                       {&Column::waiting, blend(theme.ground, theme.muted(), 0.55)},
                       {&Column::notYetTasks, blend(theme.ground, theme.muted(), 0.18)}},
                      sketch.workers);
    paintSketchStacks(canvas, plot.adjusted(0, plot.height() - strip, 0, 0), sketch.columns,
                      {{&Column::ok, theme.ok.strong}, {&Column::failed, theme.failed.strong}});
}

void paintIconToken(Canvas &canvas, QPointF centre, const QColor &colour, double radius = 5)
{
    canvas.box({centre - QPointF(radius, radius), QSizeF(2, 2) * radius}, radius, colour);
}

void paintLessonIcon(Canvas &canvas)
{
    const Theme &theme = canvas.theme;
    for (int place = 0; place < 3; ++place) {
        const double y = 10 + 18 * place;
        canvas.line({30, 28}, {42, y}, QPen(blend(theme.ground, theme.muted(), 0.4), 1.5));
        canvas.box({42, y - 7.5, 34, 15}, 7.5, theme.flight.wash, QPen(theme.flight.strong, 1));
        paintIconToken(canvas, {49.5, y}, theme.flight.strong);
        canvas.bar({57, y - 1.5, 15, 3}, 0.85 - 0.3 * place, theme.flight);
        paintIconToken(canvas, {4.5 + 11 * place, 28}, theme.muted(), 4.5);
    }
    for (const double y : {19.0, 37.0}) {
        paintIconToken(canvas, {89, y}, theme.ok.strong, 6.5);
        canvas.glyph(Glyph::Tick, {89, y}, 3, theme.onStrong);
    }
}

void paintRunIcon(Canvas &canvas)
{
    constexpr std::tuple<double, double, Status> kAttempts[] = {{0, 30, Status::Ok},
                                                                {0, 48, Status::ServerError},
                                                                {30, 66, Status::Ok},
                                                                {48, 82, Status::Ok},
                                                                {66, 96, Status::None}};
    double top = 0.5;
    for (const auto &[from, to, status] : kAttempts) {
        if (from > 0)
            paintSpan(canvas, {0, top, from, 11}, Doing::WaitsForSlot, Status::None);
        paintSpan(canvas, {from, top, to - from, 11}, Doing::Attempt, status);
        top += 11;
    }
}

void paintCodeIcon(Canvas &canvas)
{
    const Theme &theme = canvas.theme;
    const QColor plain = blend(theme.ground, theme.muted(), 0.55);
    constexpr std::array<double, 3> kLines[] = {
        {0, 18, 34}, {8, 12, 26}, {16, 16, 22}, {8, 12, 18}, {0, 6, 0}};
    double top = 3;
    for (const auto &[indent, keyword, rest] : kLines) {
        canvas.box({24 + indent, top, keyword, 5}, 2.5, rest > 0 ? theme.flight.strong : plain);
        if (rest > 0)
            canvas.box({27 + indent + keyword, top, rest, 5}, 2.5, plain);
        top += 11;
    }
    // Jobs wait at a line, as they do in the Code view.
    for (const double x : {5.0, 15.0})
        paintIconToken(canvas, {x, 27.5}, theme.flight.strong, 4);
    paintIconToken(canvas, {15, 16.5}, theme.muted(), 4);
}

void paintCurveIcon(Canvas &canvas)
{
    const Theme &theme = canvas.theme;
    const QPointF knee(46, 12);
    canvas.line({2, 54}, {94, 54}, QPen(blend(theme.ground, theme.muted(), 0.55), 1.5));
    canvas.line(knee, {knee.x(), 54}, QPen(theme.ok.strong, 1.5, Qt::DotLine));
    const QPointF points[] = {{6, 48}, {19, 34}, {32, 21}, knee, {61, 13}, {76, 18}, {90, 27}};
    for (std::size_t point = 0; point < std::size(points); ++point) {
        if (point > 0)
            canvas.line(points[point - 1], points[point], QPen(theme.flight.strong, 2));
        paintIconToken(canvas, points[point], theme.flight.strong, 2.5);
    }
    paintIconToken(canvas, knee, theme.ok.strong, 5.5);
}

} // namespace

RunSketch sketchOf(const Trace &trace)
{
    RunSketch sketch{std::max(trace.lastTime(), Time(1)), {}, {}};
    const auto jobs = static_cast<std::size_t>(trace.roster().size());
    if (jobs > kMaxThumbnailRows) {
        const ClientSettings &client = trace.scenario().client;
        sketch.columns = sketchColumns(trace, sketch.length);
        sketch.workers =
            client.spawn == Spawn::Workers && client.limit != kUnlimited ? client.limit : 0;
        if (!isOneBurst(sketch.columns))
            return sketch;
        sketch.columns.clear();
    }
    const std::size_t rows = jobs > kMaxThumbnailRows ? kMaxThumbnailRows / 2 : jobs;
    for (std::size_t row = 0; row < rows; ++row)
        sketch.rows.push_back(
            spansOf(trace, jobAt(row * jobs / rows), sketch.length, trace.size()));
    return sketch;
}

void paintThumbnail(Canvas &canvas, const QRectF &area, const RunSketch &sketch)
{
    const QRectF plot = paintThumbnailGround(canvas, area);
    if (!sketch.rows.empty())
        paintSketchRows(canvas, plot, sketch);
    else if (!sketch.columns.empty())
        paintSketchColumns(canvas, plot, sketch);
}

void paintHomeIcon(Canvas &canvas, const QRectF &area, HomeIcon icon)
{
    constexpr std::array kPainters{paintLessonIcon, paintRunIcon, paintCodeIcon, paintCurveIcon};
    const QRectF room = paintThumbnailGround(canvas, area);
    const double scale =
        std::min(room.width() / kIconSize.width(), room.height() / kIconSize.height());
    canvas.painter.save();
    canvas.painter.translate(room.center());
    canvas.painter.scale(scale, scale);
    canvas.painter.translate(-kIconSize.width() / 2, -kIconSize.height() / 2);
    kPainters.at(static_cast<std::size_t>(icon))(canvas);
    canvas.painter.restore();
}

} // namespace qs

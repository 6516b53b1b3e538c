#include "sweep_plot.h"

#include "time_axis.h"

namespace qs {
namespace {

constexpr double kKeyHeight = 30;

struct SweepPanelArea
{
    const SweepTable::Measure *measure;
    QRectF rect;
};

/// In two rows, the first across both if their number is odd. Beyond the aim and the figure after
/// it, one that is nothing at every point gets none.
std::vector<SweepPanelArea> sweepPanels(const QRectF &area, const SweepTable &table)
{
    std::vector<SweepPanelArea> panels;
    for (const SweepTable::Measure &measure : table.measures) {
        if (panels.size() < 2 || std::ranges::max(measure.means) > 0.0)
            panels.push_back({&measure, {}});
    }
    const int count = static_cast<int>(panels.size());
    const int rows = count > 2 ? 2 : 1;
    const int spare = count % rows;
    const int columns = (count + spare) / rows;
    const QSizeF size((area.width() - 24) / columns, (area.height() - kKeyHeight) / rows);
    for (int index = 0; index < count; ++index) {
        const int cell = index == 0 ? 0 : index + spare;
        const int column = cell / rows;
        panels[index].rect = {
            area.topLeft() + QPointF(12 + column * size.width(), cell % rows * size.height()),
            size};
    }
    panels.front().rect.setHeight(size.height() * (1 + spare));
    return panels;
}

QColor extrapolatedShade(const Theme &theme)
{
    return blend(theme.card, theme.backoff.strong, 0.16);
}

/// Across a cell of a heat map, whose own colour must stay as it is.
void strikeThrough(Canvas &canvas, const QRectF &cell)
{
    canvas.line(cell.bottomLeft(), cell.topRight(), QPen(canvas.theme.backoff.strong, 1));
}

/// The room at the left of a plot, for its figures or for the values of the second field.
double labelMargin(const QRectF &panel, const SweepTable &table)
{
    // Only the longest is measured, since there may be thousands and this runs on each mouse move.
    const QString longest = table.axes.size() == 2
                                ? std::ranges::max(table.axes[1].values, {}, &QString::size)
                                : QString();
    return std::max(64.0, std::min(Canvas::widthOf(longest, {11}) + 10, panel.width() / 3));
}

/// The cells of one panel: a column for each value of the first field, and a row for the second's.
struct PointGrid
{
    PointGrid(const QRectF &panel, const SweepTable &table)
        : left(panel.left() + 2), plot(panel.adjusted(labelMargin(panel, table), 34, -14, -40)),
          columns(static_cast<int>(table.axes[0].values.size())),
          rows(table.axes.size() == 2 ? static_cast<int>(table.axes[1].values.size()) : 1)
    {}

    QRectF cell(std::size_t point) const
    {
        const QSizeF size(plot.width() / columns, plot.height() / rows);
        const int column = static_cast<int>(point) / rows;
        return {QPointF(plot.left() + column * size.width(),
                        plot.bottom() - (static_cast<int>(point) % rows + 1) * size.height()),
                size};
    }

    QRectF labelBeside(double y) const { return {left, y - 7, plot.left() - left - 5, 14}; }

    double left;
    QRectF plot;
    int columns;
    int rows;
};

void paintValueLabels(Canvas &canvas, const PointGrid &grid, const SweepTable &table)
{
    const QColor &ink = canvas.theme.muted();
    double taken = -1e9;
    for (int column = 0; column < grid.columns; ++column) {
        const QString &label = table.axes[0].values[column];
        const double width = std::min(Canvas::widthOf(label, {11}),
                                      std::max(48.0, grid.plot.width() / grid.columns - 4));
        const double left =
            grid.cell(static_cast<std::size_t>(column) * grid.rows).center().x() - width / 2;
        if (left > taken + 5)
            taken = left + canvas.text({left, grid.plot.bottom() + 7, width, 14}, label, {11}, ink);
    }
    canvas.text({grid.plot.left(), grid.plot.bottom() + 22, grid.plot.width(), 14},
                table.axes[0].title, {11}, ink, Qt::AlignHCenter);
    taken = 1e9;
    for (int row = 0; row < grid.rows && table.axes.size() == 2; ++row) {
        if (const double y = grid.cell(row).center().y(); y < taken - 13)
            canvas.text(grid.labelBeside(taken = y), table.axes[1].values[row], {11}, ink,
                        Qt::AlignRight);
    }
}

void paintPointMark(Canvas &canvas, QPointF centre, const SweepTable::Point &point, bool chosen)
{
    const Theme &theme = canvas.theme;
    if (chosen)
        canvas.box({centre - QPointF(7, 7), QSizeF(14, 14)}, 7, theme.card, QPen(theme.text, 2));
    if (!point.meetsGoals)
        canvas.glyph(Glyph::Cross, centre, 3.5, theme.failed.strong);
    else if (point.losesJobs)
        canvas.box({centre - QPointF(3.5, 3.5), QSizeF(7, 7)}, 0, theme.card,
                   QPen(theme.failed.strong, 1.5));
    else
        canvas.box({centre - QPointF(3.5, 3.5), QSizeF(7, 7)}, 3.5, theme.flight.strong);
}

void paintCurve(Canvas &canvas, const PointGrid &grid, const SweepTable &table,
                const SweepTable::Measure &measure, double most)
{
    const Theme &theme = canvas.theme;
    const QRectF &plot = grid.plot;
    for (std::size_t point = 0; point < measure.means.size(); ++point)
        most = std::max(most, measure.means[point].value_or(0) + measure.halfWidths[point]);
    const double top = axisTop(most);
    const auto y = [&](double value) {
        return plot.bottom() - plot.height() * std::clamp(value / top, 0.0, 1.0);
    };
    for (const double value : {0.0, top / 2, top}) {
        canvas.fill({plot.left(), y(value), plot.width(), 1}, theme.line);
        if (most > 0 || value == 0)
            canvas.text(grid.labelBeside(y(value)), measure.format(value), {11}, theme.muted(),
                        Qt::AlignRight);
    }
    QPolygonF line;
    QPolygonF band;
    for (std::size_t point = 0; point < measure.means.size(); ++point) {
        if (const std::optional<double> mean = measure.means[point]) {
            const double x = grid.cell(point).center().x();
            line << QPointF(x, y(*mean));
            band << QPointF(x, y(*mean + measure.halfWidths[point]));
            band.prepend({x, y(*mean - measure.halfWidths[point])});
        }
    }
    canvas.painter.setPen(Qt::NoPen);
    canvas.painter.setBrush(blend(theme.flight.wash, theme.flight.strong, 0.2));
    canvas.painter.drawPolygon(band);
    canvas.painter.setPen(QPen(theme.flight.strong, 1.5));
    canvas.painter.drawPolyline(line);
    for (std::size_t point = 0; point < measure.means.size(); ++point) {
        const std::optional<double> mean = measure.means[point];
        if (mean && (grid.cell(point).width() >= 6 || point == table.chosen))
            paintPointMark(canvas, {grid.cell(point).center().x(), y(*mean)}, table.points[point],
                           point == table.chosen);
    }
}

void paintHeatMap(Canvas &canvas, const PointGrid &grid, const SweepTable &table,
                  const SweepTable::Measure &measure, double most)
{
    const Theme &theme = canvas.theme;
    for (std::size_t point = 0; point < measure.means.size(); ++point) {
        const std::optional<double> mean = measure.means[point];
        const double gap = grid.cell(point).width() > 8 ? 1 : 0;
        const QRectF cell = grid.cell(point).adjusted(0, 0, -gap, -gap);
        const double heat = most > 0 ? mean.value_or(0) / most : 0;
        const QColor ink = heat > 0.6 ? theme.onStrong : theme.text;
        // A short time is no merit where it comes of failing.
        const Hue &hue = table.points[point].losesJobs ? theme.failed : theme.flight;
        canvas.fill(cell, mean ? blend(hue.wash, hue.strong, heat) : theme.card);
        if (table.points[point].extrapolated)
            strikeThrough(canvas, cell);
        const QString text = mean ? measure.format(*mean) : QString();
        if (cell.height() > 24 && Canvas::widthOf(text, {10}) < cell.width() - 2)
            canvas.text(cell, text, {10}, ink, Qt::AlignHCenter);
        const QColor alarm = heat > 0.4 ? theme.onStrong : theme.failed.strong;
        if (!table.points[point].meetsGoals && cell.width() >= 9)
            canvas.glyph(Glyph::Cross, cell.topLeft() + QPointF(5, 5), 2.5, alarm);
        else if (table.points[point].losesJobs && cell.width() >= 9)
            canvas.box({cell.topLeft() + QPointF(3, 3), QSizeF(5, 5)}, 0, {}, QPen(alarm, 1));
    }
    if (table.chosen)
        canvas.box(grid.cell(*table.chosen), 2, {}, QPen(theme.text, 2));
}

QString basisInShort(Basis basis)
{
    return basis == Basis::Fitted    ? Tr::tr("Basis: a server fitted to measurements")
           : basis == Basis::Assumed ? Tr::tr("Basis: an assumed server")
                                     : Tr::tr("Basis: the scenario as written");
}

// It names only what the plots have.
void paintSweepKey(Canvas &canvas, QRectF row, const SweepTable &table)
{
    const Theme &theme = canvas.theme;
    const bool heat = table.axes.size() == 2;
    const bool doubted = table.basis == Basis::Assumed || !table.doubts.isEmpty();
    const QString basis = table.doubts.isEmpty()
                              ? basisInShort(table.basis)
                              : Tr::tr("%1, with doubts").arg(basisInShort(table.basis));
    row.setLeft(row.left() + 8
                + canvas.text(row, basis, {12, doubted ? QFont::DemiBold : QFont::Normal},
                              doubted ? theme.backoff.strong : theme.muted()));
    const auto entry = [&](const QString &text) {
        const QRectF mark(row.left() + 10, row.center().y() - 6, 14, 12);
        row.setLeft(mark.right() + 6);
        row.setLeft(row.left() + 4 + canvas.text(row, text, kSmallType, theme.text));
        return mark;
    };
    const auto any = [&](const auto &test) { return std::ranges::any_of(table.points, test); };

    const QRectF chosen = entry(table.hasBest() ? Tr::tr("the best") : Tr::tr("the nearest"));
    heat ? canvas.box(chosen, 2, {}, QPen(theme.text, 2))
         : paintPointMark(canvas, chosen.center(), {table.hasBest()}, true);
    if (any(&SweepTable::Point::extrapolated)) {
        const QRectF mark = entry(Tr::tr("extrapolated"));
        canvas.fill(mark, heat ? theme.flight.wash : extrapolatedShade(theme));
        if (heat)
            strikeThrough(canvas, mark);
    }
    if (any(std::not_fn(&SweepTable::Point::meetsGoals)))
        paintPointMark(canvas, entry(Tr::tr("misses a goal")).center(), {false}, false);
    if (any(&SweepTable::Point::losesJobs))
        paintPointMark(canvas, entry(Tr::tr("more jobs not ok")).center(), {true, true}, false);
    const auto varies = [](const SweepTable::Measure &measure) {
        return std::ranges::max(measure.halfWidths) > 0;
    };
    if (heat)
        canvas.fill(entry(Tr::tr("stronger is more; rows: %1").arg(table.axes[1].title)),
                    theme.flight.strong);
    else if (std::ranges::any_of(table.measures, varies))
        canvas.fill(entry(Tr::tr("95% confidence")),
                    blend(theme.flight.wash, theme.flight.strong, 0.2));
}

// A run of points is one fill, so that no seams show between them.
void shadeExtrapolated(Canvas &canvas, const PointGrid &grid, const SweepTable &table)
{
    QRectF run;
    for (std::size_t point = 0; point <= table.points.size(); ++point) {
        if (point < table.points.size() && table.points[point].extrapolated)
            run |= grid.cell(point);
        else if (!run.isNull())
            canvas.fill(std::exchange(run, {}), extrapolatedShade(canvas.theme));
    }
}

} // namespace

void paintSweep(Canvas &canvas, const QRectF &area, const SweepTable &table,
                std::optional<std::size_t> pointed)
{
    if (table.points.empty())
        return;
    const Theme &theme = canvas.theme;
    for (const auto &[figure, panel] : sweepPanels(area, table)) {
        const SweepTable::Measure &measure = *figure;
        const PointGrid grid(panel, table);
        const std::optional<std::size_t> shown = pointed ? pointed : table.chosen;
        QRectF heading(panel.left() + 8, panel.top() + 6, panel.width() - 16, 20);
        heading.setLeft(heading.left()
                        + canvas.text(heading, measure.title, {14, QFont::DemiBold}, theme.text)
                        + 8);
        if (shown && measure.means[*shown])
            canvas.text(heading, measure.text(*shown), {13}, theme.muted());
        const std::optional<double> most = std::ranges::max(measure.means);
        if (!most) {
            canvas.text(grid.plot, Tr::tr("none in this scenario"), {13}, theme.muted(),
                        Qt::AlignHCenter);
            continue;
        }
        if (table.axes.size() == 1)
            shadeExtrapolated(canvas, grid, table);
        if (pointed && table.axes.size() == 1)
            canvas.fill(grid.cell(*pointed), theme.waiting.wash);
        (table.axes.size() == 2 ? paintHeatMap : paintCurve)(canvas, grid, table, measure, *most);
        if (pointed && table.axes.size() == 2)
            canvas.box(grid.cell(*pointed), 2, {}, QPen(theme.backoff.strong, 2));
        paintValueLabels(canvas, grid, table);
    }
    paintSweepKey(canvas,
                  {area.left() + 20, area.bottom() - kKeyHeight, area.width() - 32, kKeyHeight},
                  table);
}

std::optional<std::size_t> sweepPointAt(const QRectF &area, const SweepTable &table, QPointF point)
{
    if (table.points.empty())
        return std::nullopt;
    for (const SweepPanelArea &panel : sweepPanels(area, table)) {
        const PointGrid grid(panel.rect, table);
        for (std::size_t index = 0; index < table.points.size(); ++index) {
            if (grid.cell(index)
                    .adjusted(0, grid.rows == 1 ? -8 : 0, 0, grid.rows == 1 ? 8 : 0)
                    .contains(point))
                return index;
        }
    }
    return std::nullopt;
}

} // namespace qs

#include "sweep_plot.h"

#include "time_axis.h"

namespace qs {
namespace {

/// Three across and two down; the last is the key.
QRectF sweepPanel(const QRectF &area, std::size_t index)
{
    const QSizeF size((area.width() - 24) / 3, area.height() / 2);
    const std::size_t row = index / 3;
    return {area.topLeft()
                + QPointF(12 + static_cast<double>(index % 3) * size.width(),
                          static_cast<double>(row) * size.height()),
            size};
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

void paintPointMark(Canvas &canvas, QPointF centre, bool meets, bool chosen)
{
    const Theme &theme = canvas.theme;
    if (chosen)
        canvas.box({centre - QPointF(7, 7), QSizeF(14, 14)}, 7, theme.card, QPen(theme.text, 2));
    if (meets)
        canvas.box({centre - QPointF(3.5, 3.5), QSizeF(7, 7)}, 3.5, theme.flight.strong);
    else
        canvas.glyph(Glyph::Cross, centre, 3.5, theme.failed.strong);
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
            paintPointMark(canvas, {grid.cell(point).center().x(), y(*mean)},
                           table.meetsGoals[point], point == table.chosen);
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
        canvas.fill(cell, mean ? blend(theme.flight.wash, theme.flight.strong, heat) : theme.card);
        const QString text = mean ? measure.format(*mean) : QString();
        if (cell.height() > 24 && Canvas::widthOf(text, {10}) < cell.width() - 2)
            canvas.text(cell, text, {10}, ink, Qt::AlignHCenter);
        if (!table.meetsGoals[point] && cell.width() >= 9)
            canvas.glyph(Glyph::Cross, cell.topLeft() + QPointF(5, 5), 2.5,
                         heat > 0.4 ? theme.onStrong : theme.failed.strong);
    }
    if (table.chosen)
        canvas.box(grid.cell(*table.chosen), 2, {}, QPen(theme.text, 2));
}

void paintSweepKey(Canvas &canvas, const QRectF &panel, const SweepTable &table)
{
    const bool heat = table.axes.size() == 2;
    QRectF row(panel.left() + 44, panel.top() + 34, panel.width() - 50, 24);
    const auto entry = [&](const QString &text) {
        canvas.text(row, text, {13}, canvas.theme.text);
        row.translate(0, row.height());
        return QPointF(row.left() - 16, row.center().y() - row.height());
    };
    const bool met = table.chosen && table.meetsGoals[*table.chosen];
    const QPointF chosen = entry(met ? Tr::tr("the best") : Tr::tr("the nearest"));
    heat ? canvas.box({chosen - QPointF(7, 7), QSizeF(14, 14)}, 2, {}, QPen(canvas.theme.text, 2))
         : paintPointMark(canvas, chosen, met, true);
    paintPointMark(canvas, entry(Tr::tr("misses a goal")), false, false);
    const QPointF shade =
        entry(heat ? Tr::tr("stronger is more") : Tr::tr("95% confidence of the mean"));
    canvas.fill({shade - QPointF(8, 6), QSizeF(16, 12)},
                blend(canvas.theme.flight.wash, canvas.theme.flight.strong, heat ? 1 : 0.2));
    if (heat)
        entry(Tr::tr("Rows: %1").arg(table.axes[1].title));
}

} // namespace

void paintSweep(Canvas &canvas, const QRectF &area, const SweepTable &table,
                std::optional<std::size_t> pointed)
{
    if (table.meetsGoals.empty())
        return;
    const Theme &theme = canvas.theme;
    for (std::size_t index = 0; index < table.measures.size(); ++index) {
        const SweepTable::Measure &measure = table.measures[index];
        const QRectF panel = sweepPanel(area, index);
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
        if (pointed && table.axes.size() == 1)
            canvas.fill(grid.cell(*pointed), theme.waiting.wash);
        (table.axes.size() == 2 ? paintHeatMap : paintCurve)(canvas, grid, table, measure, *most);
        if (pointed && table.axes.size() == 2)
            canvas.box(grid.cell(*pointed), 2, {}, QPen(theme.backoff.strong, 2));
        paintValueLabels(canvas, grid, table);
    }
    paintSweepKey(canvas, sweepPanel(area, table.measures.size()), table);
}

std::optional<std::size_t> sweepPointAt(const QRectF &area, const SweepTable &table, QPointF point)
{
    for (std::size_t panel = 0; panel < table.measures.size(); ++panel) {
        const PointGrid grid(sweepPanel(area, panel), table);
        for (std::size_t index = 0; index < table.meetsGoals.size(); ++index) {
            if (grid.cell(index)
                    .adjusted(0, grid.rows == 1 ? -8 : 0, 0, grid.rows == 1 ? 8 : 0)
                    .contains(point))
                return index;
        }
    }
    return std::nullopt;
}

} // namespace qs

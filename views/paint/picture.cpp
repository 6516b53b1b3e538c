#include "picture.h"

#include "charts.h"
#include "explain.h"
#include "race.h"
#include "span_marks.h"
#include "stage.h"

namespace qs {
namespace {

constexpr double kTitleHeight = 44;

/// Paints the title and the time, and calls `paintBody` with the origin under them.
template <typename PaintBody>
void paintUnderTitle(Canvas &canvas, QSizeF size, double scale, const QString &title, Time moment,
                     PaintBody paintBody)
{
    const Theme &theme = canvas.theme;
    canvas.fill(QRectF({}, size), theme.card);
    canvas.painter.save();
    canvas.painter.scale(scale, scale);
    const QRectF row(20, 2, size.width() / scale - 40, kTitleHeight - 2);
    const double clock =
        canvas.text(row, formatClock(moment), kHeadingType, theme.muted(), Qt::AlignRight);
    canvas.text(row.adjusted(0, 0, -clock - 12, 0), title, {19, QFont::DemiBold}, theme.text);
    canvas.fill({row.left(), row.bottom() - 1, row.width(), 1}, theme.line);
    canvas.painter.translate(0, kTitleHeight);
    paintBody(size / scale - QSizeF(0, kTitleHeight));
    canvas.painter.restore();
}

double pictureScale(QSizeF size)
{
    return std::min(size.width() / 900, size.height() / 340);
}

} // namespace

void paintPicture(Canvas &canvas, QSizeF size, View view, const Trace &trace, const Frame &frame,
                  Time end, bool bySlot)
{
    paintUnderTitle(canvas, size, pictureScale(size), titleOf(trace.scenario()), frame.time,
                    [&](QSizeF body) {
                        const QRectF area({}, body);
                        if (view == View::Stage) {
                            Frame large = frame;
                            large.largeType = true;
                            paintStage(canvas, body, trace, large);
                        } else if (view == View::Charts) {
                            paintCharts(canvas, area.adjusted(0, 8, 0, -6), trace, frame, end);
                        } else {
                            paintSpanLegend(canvas, {20, 2, body.width() - 40, 26}, {&trace},
                                            bySlot, Qt::AlignRight);
                            paintWaterfall(canvas, area.adjusted(0, 28, 0, -8), trace,
                                           {bySlot, Time(), end}, frame);
                        }
                    });
}

void paintRacePicture(Canvas &canvas, QSizeF size, const Race &race, const QString &title,
                      const Frame &frame)
{
    paintUnderTitle(canvas, size, pictureScale(size) * 0.85, title, frame.time,
                    [&](QSizeF body) { paintRace(canvas, body - QSizeF(0, 6), race, frame); });
}

} // namespace qs

#include "picture.h"

#include "stage.h"

namespace qs {

void paintPicture(Canvas &canvas, QSizeF size, View /*view*/, const Trace &trace,
                  const Frame &frame, Time /*end*/)
{
    canvas.painter.fillRect(QRectF({}, size), canvas.theme.card);
    paintStage(canvas, size, trace, frame);
}

} // namespace qs

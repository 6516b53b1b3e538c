#include "picture_file.h"

#include "files.h"
#include "svg_writer.h"

#include <QBuffer>
#include <QFileInfo>
#include <QPdfWriter>

namespace qs {
namespace {

void paintOnto(QPaintDevice &device, QSize size, const Theme &theme, const Frame &frame,
               const Paint &paint)
{
    QPainter painter(&device);
    painter.fillRect(QRect({}, size), theme.card);
    Canvas canvas(painter, theme);
    paint(canvas, size, frame);
}

QByteArray pdfOf(QSize size, const Theme &theme, const Frame &frame, const Paint &paint)
{
    QBuffer bytes;
    bytes.open(QIODevice::WriteOnly);
    QPdfWriter pdf(&bytes);
    pdf.setCreator(QStringLiteral("Queuescope"));
    pdf.setResolution(72); // A pixel is a point, since Qt rounds a page to whole points.
    pdf.setPageSize(QPageSize(size, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    paintOnto(pdf, size, theme, frame, paint);
    return bytes.data();
}

QByteArray pngOf(QSize size, const Theme &theme, const Frame &frame, const Paint &paint)
{
    QBuffer bytes;
    if (!paintImage(size, theme, frame, paint).save(&bytes, "PNG"))
        throw InputError(Tr::tr("the picture cannot be encoded as PNG"));
    return bytes.data();
}

} // namespace

QByteArray paintSvg(QSize size, const Theme &theme, const Frame &frame, const Paint &paint)
{
    DrawingRecorder recorder;
    paintOnto(recorder, size, theme, frame, paint);
    return svgOf(size, recorder.takeMarks());
}

QImage paintImage(QSize size, const Theme &theme, const Frame &frame, const Paint &paint)
{
    QImage image(size, QImage::Format_RGB32);
    if (image.isNull()) {
        throw InputError(
            Tr::tr("a picture of %1x%2 cannot be made").arg(size.width()).arg(size.height()));
    }

    paintOnto(image, size, theme, frame, paint);
    return image;
}

void savePicture(const QString &path, QSize size, const Theme &theme, const Frame &frame,
                 const Paint &paint)
{
    const QString ending = QFileInfo(path).suffix().toLower();
    const auto encode = ending == u"png"   ? pngOf
                        : ending == u"svg" ? paintSvg
                        : ending == u"pdf" ? pdfOf
                                           : nullptr;
    if (encode == nullptr)
        throw InputError(path, Tr::tr("a picture's name must end in .png, .svg or .pdf"));
    saveFile(path, [&](QIODevice &file) { file.write(encode(size, theme, frame, paint)); });
}

} // namespace qs

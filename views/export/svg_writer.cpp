#include "svg_writer.h"

#include "tr.h"

#include <QFont>
#include <QLocale>
#include <QXmlStreamWriter>

#include <array>
#include <cmath>

using namespace Qt::StringLiterals;

namespace qs {
namespace {

QString svgNumber(double value)
{
    return QString::number(std::round(value * 100) / 100, 'f', QLocale::FloatingPointShortest);
}

QString svgPath(const QPainterPath &path)
{
    constexpr std::array kLetters{u'M', u'L', u'C', u' '};
    QString data;
    QPointF start;
    for (int index = 0; index < path.elementCount(); ++index) {
        const QPainterPath::Element element = path.elementAt(index);
        data += kLetters.at(element.type) + svgNumber(element.x) + u' ' + svgNumber(element.y);
        const bool isLast =
            index + 1 == path.elementCount() || path.elementAt(index + 1).isMoveTo();
        if (element.isMoveTo())
            start = element;
        else if (isLast && start == element) // Qt joins ends that meet; SVG must be told to.
            data += u'Z';
    }
    return data;
}

/// Gives sharp edges. With `crispEdges`, thin lines could vanish when the picture is scaled down.
QPainterPath onWholePixels(QPainterPath path)
{
    for (int index = 0; index < path.elementCount(); ++index) {
        const QPainterPath::Element element = path.elementAt(index);
        path.setElementPositionAt(index, std::round(element.x), std::round(element.y));
    }
    return path;
}

/// Replaces the characters that XML forbids, even when escaped.
QString xmlText(const QString &text)
{
    std::u32string allowed;
    for (const char32_t code : text.toUcs4()) // Half a surrogate pair becomes U+FFFD.
        allowed += code < U' ' || code == 0xFFFE || code == 0xFFFF ? U' ' : code;
    return QString::fromStdU32String(allowed);
}

void writeSvgColour(QXmlStreamWriter &xml, const QString &attribute, const QColor &colour)
{
    if (!colour.isValid())
        return;
    xml.writeAttribute(attribute, colour.name());
    if (colour.alpha() < 255)
        xml.writeAttribute(attribute + u"-opacity"_s, svgNumber(colour.alphaF()));
}

void writeSvgText(QXmlStreamWriter &xml, const Mark &mark)
{
    const QString text = xmlText(mark.text);
    xml.writeStartElement(u"text"_s);
    xml.writeAttribute(u"x"_s, svgNumber(mark.baseline.x()));
    xml.writeAttribute(u"y"_s, svgNumber(mark.baseline.y()));
    xml.writeAttribute(u"font-size"_s, svgNumber(mark.pixels));
    if (mark.weight != QFont::Normal)
        xml.writeAttribute(u"font-weight"_s, QString::number(mark.weight));
    writeSvgColour(xml, u"fill"_s, mark.fill);
    if (text != text.simplified())
        xml.writeAttribute(u"xml:space"_s, u"preserve"_s);
    xml.writeCharacters(text);
    xml.writeEndElement();
}

void writeSvgStroke(QXmlStreamWriter &xml, const Mark &mark)
{
    writeSvgColour(xml, u"stroke"_s, mark.stroke);
    xml.writeAttribute(u"stroke-width"_s, svgNumber(mark.strokeWidth));
    if (mark.cap != Qt::SquareCap)
        xml.writeAttribute(u"stroke-linecap"_s, mark.cap == Qt::RoundCap ? u"round"_s : u"butt"_s);
    if (mark.join != Qt::BevelJoin) {
        xml.writeAttribute(u"stroke-linejoin"_s,
                           mark.join == Qt::RoundJoin ? u"round"_s : u"miter"_s);
    }
    QStringList dashes;
    for (const double length : mark.dashes)
        dashes << svgNumber(length);
    if (!dashes.isEmpty())
        xml.writeAttribute(u"stroke-dasharray"_s, dashes.join(u' '));
}

void writeSvgShape(QXmlStreamWriter &xml, const Mark &mark)
{
    xml.writeEmptyElement(u"path"_s);
    xml.writeAttribute(u"d"_s, svgPath(mark.isAntialiased ? mark.path : onWholePixels(mark.path)));
    writeSvgColour(xml, u"fill"_s, mark.fill);
    if (mark.stroke.isValid())
        writeSvgStroke(xml, mark);
}

} // namespace

QByteArray svgOf(QSize size, const std::vector<Mark> &marks)
{
    QByteArray svg;
    QXmlStreamWriter xml(&svg);
    xml.setAutoFormatting(true);
    xml.setAutoFormattingIndent(0);
    xml.writeStartDocument();
    xml.writeStartElement(u"svg"_s);
    xml.writeDefaultNamespace(u"http://www.w3.org/2000/svg"_s);
    xml.writeAttribute(u"width"_s, QString::number(size.width()));
    xml.writeAttribute(u"height"_s, QString::number(size.height()));
    xml.writeAttribute(u"viewBox"_s, u"0 0 %1 %2"_s.arg(size.width()).arg(size.height()));
    xml.writeAttribute(u"font-family"_s, u"Inter, sans-serif"_s);
    xml.writeAttribute(u"text-rendering"_s, u"geometricPrecision"_s);

    // QPainter's defaults. A mark states only what differs from them.
    xml.writeAttribute(u"fill"_s, u"none"_s);
    xml.writeAttribute(u"fill-rule"_s, u"evenodd"_s);
    xml.writeAttribute(u"stroke-linecap"_s, u"square"_s);
    xml.writeAttribute(u"stroke-linejoin"_s, u"bevel"_s);

    xml.writeTextElement(u"title"_s, u"Queuescope"_s);
    xml.writeTextElement(u"desc"_s, Tr::tr("A picture of a run"));
    for (const Mark &mark : marks) {
        if (mark.isText())
            writeSvgText(xml, mark);
        else
            writeSvgShape(xml, mark);
    }
    xml.writeEndDocument();
    return svg;
}

} // namespace qs

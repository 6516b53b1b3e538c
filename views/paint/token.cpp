#include "token.h"

namespace qs {

TokenStyle tokenStyleOf(Phase phase, bool isBystander)
{
    using Shape = TokenStyle::Shape;
    switch (phase) {
    case Phase::Sending:
    case Phase::AwaitingReply:
    case Phase::InParts:
        return {isBystander ? &Theme::bystander : &Theme::flight, Shape::Solid};
    case Phase::BackingOff:
    case Phase::BackingOffInSlot:
        return {&Theme::backoff, Shape::Hollow};
    case Phase::Ok:
        return {isBystander ? &Theme::bystander : &Theme::ok, Shape::Solid};
    case Phase::Failed:
        return {&Theme::failed, Shape::Square};
    case Phase::Rejected:
        return {&Theme::backoff, Shape::Square};
    case Phase::Cancelled:
        return {&Theme::waiting, Shape::Square};
    default:
        return {isBystander ? &Theme::bystander : &Theme::waiting, Shape::Hollow};
    }
}

TokenSize::TokenSize(double diameter, std::size_t highestNumber) : height(std::round(diameter))
{
    const qsizetype digits = QString::number(highestNumber).size();
    type = {std::max(10, qRound(height * (digits <= 2 ? 0.48 : 0.4))), QFont::DemiBold};
    if (digits > 3)
        type.pixels = std::min(type.pixels, digits > 4 ? 10 : 12);
    const double widest = Canvas::widthOf(QString(digits, u'4'), type);
    width = digits <= 3 ? height : std::max(height, std::ceil(widest) + 9);
}

bool TokenSize::collide(QPointF one, QPointF other, double gap) const
{
    const double across = std::max(0.0, std::abs(one.x() - other.x()) - (width - height));
    const double down = one.y() - other.y();
    return across * across + down * down < (height + gap) * (height + gap);
}

void paintToken(Canvas &canvas, const Token &token)
{
    const TokenSize &size = token.size;
    // On a whole pixel, or the number would wobble in its disc.
    const QTransform &toDevice = canvas.painter.transform();
    const QRectF exact = token.rect();
    const QRectF rect(toDevice.inverted().map(QPointF(toDevice.map(exact.topLeft()).toPoint())),
                      exact.size());
    const Hue &hue = canvas.theme.*token.style.tone;
    const bool isHollow = token.style.shape == TokenStyle::Shape::Hollow;
    const double radius = size.height / (token.style.shape == TokenStyle::Shape::Square ? 4 : 2);
    if (token.opacity < 1)
        canvas.painter.setOpacity(token.opacity);
    if (!isHollow) {
        canvas.box(rect, radius, hue.strong);
    } else if (token.countdown && size.width == size.height) {
        canvas.box(rect, radius, hue.wash);
        canvas.ring(rect.center(), radius - 1.25, *token.countdown, hue, 2.5);
    } else {
        canvas.box(rect.adjusted(0.8, 0.8, -0.8, -0.8), radius, canvas.theme.card,
                   QPen(hue.strong, 1.6));
    }
    canvas.text(rect, QString::number(number(token.job)), size.type,
                isHollow ? canvas.theme.text : canvas.theme.onStrong, Qt::AlignHCenter);
    if (token.opacity < 1)
        canvas.painter.setOpacity(1);
}

} // namespace qs

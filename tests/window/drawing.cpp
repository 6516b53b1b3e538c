#include "drawing.h"

#include <QPainterPathStroker>

#include <set>

namespace qs::test {
namespace {

QRectF boxOfMark(const Mark &mark)
{
    constexpr double kCapHeight = 0.73;
    if (mark.isText())
        return {mark.baseline.x(), mark.baseline.y() - kCapHeight * mark.pixels, mark.textWidth,
                kCapHeight * mark.pixels};
    return mark.path.controlPointRect();
}

bool touches(const Drawing::Drawn &mark, const QRectF &letters)
{
    if (mark.isText())
        return mark.box.intersects(letters);
    const double reach = mark.strokeWidth / 2;
    if (!mark.box.adjusted(-reach, -reach, reach, reach).intersects(letters))
        return false;
    if (mark.fill.isValid())
        return mark.path.intersects(letters);
    QPainterPathStroker stroker;
    stroker.setWidth(mark.strokeWidth);
    return mark.stroke.isValid() && stroker.createStroke(mark.path).intersects(letters);
}

QString describe(const Drawing::Drawn &mark)
{
    const auto colour = [](const QColor &one) {
        return one.isValid() ? one.name() : QStringLiteral("-");
    };
    const QRect box = mark.box.toRect();
    return QStringLiteral("%1 %2 %3 %4 %5 %6")
        .arg(box.x())
        .arg(box.y())
        .arg(box.width())
        .arg(box.height())
        .arg(colour(mark.fill), mark.isText() ? u'"' + mark.text + u'"' : colour(mark.stroke));
}

bool hasColourOfAState(const Mark &mark)
{
    const Theme &theme = Theme::light();
    const auto isShown = [&](const QColor &colour) {
        return mark.fill.rgb() == colour.rgb()
               || (mark.stroke.isValid() && mark.stroke.rgb() == colour.rgb());
    };
    return std::ranges::any_of(
        std::array{theme.waiting, theme.flight, theme.ok, theme.failed, theme.backoff,
                   theme.bystander},
        [&](const Hue &hue) { return isShown(hue.strong) || isShown(hue.wash); });
}

} // namespace

Drawing::Drawing(QSizeF size, const std::function<void(Canvas &)> &paint) : m_bounds({}, size)
{
    DrawingRecorder recorder;
    QPainter painter(&recorder);
    Canvas canvas(painter, Theme::light());
    paint(canvas);
    for (Mark &mark : recorder.takeMarks()) {
        const QRectF box = boxOfMark(mark);
        m_marks.push_back({std::move(mark), box});
    }
}

QStringList Drawing::textsIn(const QRectF &area) const
{
    QStringList found;
    for (const Drawn &mark : m_marks) {
        if (mark.isText() && area.contains(mark.box.center()))
            found << mark.text;
    }
    return found;
}

QString Drawing::cutOrCoveredText() const
{
    for (auto text = m_marks.begin(); text != m_marks.end(); ++text) {
        if (!text->isText())
            continue;
        if (text->text.contains(u'…') || !m_bounds.contains(text->box))
            return QLatin1String("cut: ") + describe(*text);
        const QRectF letters = text->box.adjusted(0.5, 0.5, -0.5, -0.5);
        const double top = letters.top() - 4;
        const double bottom = letters.bottom() + 4;
        for (auto later = text + 1; later != m_marks.end(); ++later) {
            if (later->box.top() < bottom && later->box.bottom() > top && touches(*later, letters))
                return describe(*text) + QLatin1String(" is under ") + describe(*later);
        }
    }
    return {};
}

QString Drawing::namelessMover(const Drawing &settled, double drop) const
{
    std::multiset<std::pair<double, double>> centres;
    for (const Drawn &mark : settled.m_marks) {
        if (!mark.isText())
            centres.emplace(mark.box.center().x(), mark.box.center().y());
    }
    const auto standsStill = [&](QPointF centre) {
        return std::any_of(
            centres.lower_bound({centre.x() - 1.5, 0}), centres.lower_bound({centre.x() + 1.5, 0}),
            [&](const auto &other) { return std::abs(other.second - centre.y()) < 1.5; });
    };
    for (const Drawn &mark : m_marks) {
        if (mark.isText() || !mark.fill.isValid() || standsStill(mark.box.center()))
            continue;
        const bool needsNumber = std::min(mark.box.width(), mark.box.height()) > drop;
        const auto isNumber = [](const QString &text) { return text.toInt() > 0; };
        if (!hasColourOfAState(mark)
            || (needsNumber && std::ranges::none_of(textsIn(mark.box), isNumber)))
            return describe(mark);
    }
    return {};
}

QStringList Drawing::lines() const
{
    QStringList all;
    for (const Drawn &mark : m_marks)
        all << describe(mark);
    return all;
}

} // namespace qs::test

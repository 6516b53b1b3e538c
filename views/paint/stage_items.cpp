#include "stage_items.h"

#include "explain.h"
#include "part_bar.h"
#include "stage_content.h"

#include <QRegularExpression>

namespace qs {
namespace {

constexpr Type kNoteType{13, QFont::Medium};

/// A short name that ends in the token's number gives way to other words. Any other is shortened.
bool goesByItsNumber(const QString &name, JobId job)
{
    constexpr qsizetype kShort = 12;
    const QString ending = u' ' + QString::number(number(job));
    return name.endsWith(ending) && name.size() - ending.size() <= kShort;
}

class ItemPainter
{
public:
    ItemPainter(Canvas &canvas, const StageItem &item, ItemContent content)
        : m_canvas(canvas), m_theme(canvas.theme), m_item(item), m_rect(item.rect),
          m_content(std::move(content)), m_hue(m_theme.*m_content.tone)
    {}

    void paintLane(const StagePlan &plan)
    {
        paintGround();
        const QPointF start = plan.anchorOf(m_rect, Look::Lane);
        const double thickness = std::round(plan.token.height / 4);
        const QRectF bar(m_rect.left() + 12, start.y() - thickness / 2, m_rect.width() - 24,
                         thickness);
        // It is filled up to where the token belongs.
        const double filled =
            plan.anchorOf(m_rect, Look::Lane, m_content.progress.value_or(0)).x() - bar.left();
        if (m_content.parts) // The token stays at the start, where it hides no part.
            paintPartBar(
                m_canvas,
                {QPointF(start.x() + plan.token.width / 2 + 6, bar.top()), bar.bottomRight()},
                *m_content.parts);
        else if (m_item.role == Role::Flying)
            m_canvas.bar(bar, m_content.progress ? filled / bar.width() : 0, m_hue);
        else if (m_content.progress)
            m_canvas.bar(bar, *m_content.progress, m_hue);
        const QRectF words = plan.wordsOf(m_rect, Look::Lane);
        const QRectF foot(QPointF(words.left(), start.y() + plan.token.height / 2),
                          QPointF(words.right(), m_rect.bottom() - 2));
        // In a tall slot a long name has all the room above the bar, and the rest goes below it.
        if (foot.height() >= 17 && !isNumbered()
            && Canvas::widthOf(m_content.title, kStrongType) > words.width() * 2 / 3) {
            m_canvas.twoLines(words.translated(0, -3), std::exchange(m_content.title, {}),
                              kNoteType, m_theme.text);
            paintWords(foot, kNoteType);
        } else {
            paintWords(words, words.height() > 22 ? kStrongType : kLabelType);
        }
    }

    void paintRow(const StagePlan &plan)
    {
        paintGround();
        const QRectF anchor = plan.token.at(plan.anchorOf(m_rect, Look::Row));
        if (m_item.awaitsToken)
            paintEmptyRing(anchor);
        const QRectF rest = plan.wordsOf(m_rect, Look::Row);
        const QRectF bar(rest.left(), rest.bottom() - 6, rest.width(), 3);
        if (m_content.parts)
            paintPartBar(m_canvas, bar, *m_content.parts);
        else if (m_content.progress)
            m_canvas.bar(bar, *m_content.progress, m_hue);
        if (m_item.role == Role::Flying && !m_item.awaitsToken)
            m_content.shortTitle.clear(); // Its token says that.
        paintWords(rest.adjusted(0, 0, 0, -4), kNoteType);
    }

    void paintRequest()
    {
        const double radius = std::min(10.0, m_rect.height() * 0.32);
        if (m_content.outline != Qt::NoPen)
            paintGround();
        m_canvas.ring({m_rect.left() + radius + 5, m_rect.center().y()}, radius,
                      m_content.progress.value_or(0), m_hue, radius / 3);
        const QRectF words =
            m_rect.adjusted(2 * radius + 12, 0, m_content.note.isEmpty() ? 0 : -4, 0);
        // The slot has the name, and a stump of it here would not tell which job this is.
        if (!isNumbered() && Canvas::widthOf(m_content.title, {11, QFont::Medium}) > words.width())
            m_content.title = Tr::tr("job %1").arg(number(m_item.job));
        paintWords(words, m_rect.width() > 115 ? kLabelType : kNoteType, {11});
    }

    void paintEmptyRing(const QRectF &anchor)
    {
        m_canvas.box(anchor.adjusted(1, 1, -1, -1), anchor.height() / 2, m_hue.wash,
                     QPen(blend(m_hue.wash, m_hue.strong, 0.45), 1.5));
    }

    void paintNumber()
    {
        paintGround();
        if (m_content.progress)
            m_canvas.fill({m_rect.left() + 4, m_rect.bottom() - 4,
                           (m_rect.width() - 8) * *m_content.progress, 2},
                          m_hue.strong);
        m_canvas.firstThatFits(m_rect.adjusted(0, 0, 0, -2), {m_content.shortTitle}, kCellType,
                               m_theme.text, Qt::AlignHCenter);
    }

    // Solid for what is under way, and pale for what waits.
    void paintDot()
    {
        const bool active = m_content.outline == Qt::SolidLine
                            || (m_content.progress && m_content.outline == Qt::NoPen);
        m_canvas.fill(m_rect, m_content.isHedged ? m_theme.bystander.strong
                              : active           ? m_hue.strong
                                                 : blend(m_hue.wash, m_hue.strong, 0.45));
    }

private:
    void paintGround()
    {
        const double radius = cornerOf(m_rect, m_item.look);
        if (m_content.isHedged) // A second one lies under it.
            m_canvas.box(m_rect.translated(2, 2), radius, m_theme.bystander.strong);
        m_canvas.box(m_rect, radius, m_hue.wash, QPen(m_hue.strong, 1.3, m_content.outline));
    }

    bool isNumbered() const
    {
        return m_item.role == Role::Object || m_item.role == Role::Leak
               || goesByItsNumber(m_content.title, m_item.job);
    }

    /// The title, the size and the note, as far as they fit. A numbered job may go by its number.
    void paintWords(QRectF row, Type type, Type noteType = kNoteType)
    {
        const double least =
            isNumbered() ? Canvas::widthOf(m_content.shortTitle, type)
                         : std::min(Canvas::widthOf(m_content.title, type), row.width() / 2);
        const double noted = m_canvas.clauses(row.adjusted(least + 6, 0, 0, 0), m_content.note,
                                              noteType, m_hue.strong, Qt::AlignRight);
        row.setRight(row.right() - (noted > 0 ? noted + 6 : 0));
        type = Canvas::typeToFit(m_content.title, type, row.width());
        const double titled =
            isNumbered() ? m_canvas.firstThatFits(row, {m_content.title, m_content.shortTitle},
                                                  type, m_theme.text)
                         : m_canvas.text(row, m_content.title, type, m_theme.text);
        row.setLeft(row.left() + titled + 9);
        constexpr double kIcon = 16;
        if (!m_content.size.isEmpty()
            && m_canvas.firstThatFits(row.adjusted(kIcon, 0, 0, 0), {m_content.size}, kSmallType,
                                      m_theme.muted())
                   > 0)
            m_canvas.glyph(Glyph::Upload, {row.left() + 6, row.center().y()}, 4.5, m_theme.muted());
    }

    Canvas &m_canvas;
    const Theme &m_theme;
    const StageItem &m_item;
    QRectF m_rect;
    ItemContent m_content;
    const Hue &m_hue;
};

void paintDoneRow(Canvas &canvas, const StageItem &item, const StagePlan &plan,
                  const Roster &roster, const JobState &job)
{
    const Theme &theme = canvas.theme;
    const Hue &hue = theme.*tokenStyleOf(job.phase, roster.groupOf(job.id).bypass).tone;
    canvas.box(item.rect, cornerOf(item.rect, Look::Row), hue.wash);
    const double left = plan.anchorOf(item.rect, Look::Row).x() + plan.token.width / 2 + 6;
    const QRectF lower(left, item.rect.center().y(), item.rect.right() - 7 - left, 15);
    const QRectF upper = lower.translated(0, -15.5).adjusted(14, 0, 0, 0);
    canvas.glyph(job.phase == Phase::Ok       ? Glyph::Tick
                 : job.phase == Phase::Failed ? Glyph::Cross
                                              : Glyph::Barred,
                 {left + 5, upper.center().y()}, 4, hue.strong);
    constexpr Type kFine{11};
    const QString name = jobLabel(roster, job.id);
    const QString total = totalOfJob(job);
    QStringList clauses = endOfJob(job);
    // The same room in every row, so that all have their names or none has.
    const double forTotal =
        std::max(Canvas::widthOf(total, kFine),
                 Canvas::widthOf(Tr::tr("total %1").arg(formatTime(fromMs(100))), kFine));
    static const QRegularExpression ending(QStringLiteral(" \\d+$"));
    const QString longest =
        QString(name).replace(ending, u' ' + QString(QString::number(roster.size()).size(), u'4'));
    const QRectF room = upper.adjusted(0, 0, -forTotal - 3, 0);
    const Type type = Canvas::typeToFit(longest, kNoteType, room.width());
    const bool fits = Canvas::widthOf(longest, type) <= room.width();
    if (fits || goesByItsNumber(name, job.id)) {
        if (fits || job.phase == Phase::Ok)
            canvas.firstThatFits(room, {fits ? name : outcomeText(job.phase)}, type, theme.text);
        canvas.firstThatFits(upper, {total}, kFine, hue.strong, Qt::AlignRight);
    } else {
        canvas.text(upper, name, Canvas::typeToFit(name, kNoteType, upper.width()), theme.text);
        clauses.insert(job.phase == Phase::Ok ? 0 : 1, total);
    }
    canvas.clauses(lower, clauses.join(QStringLiteral(" · ")), kFine,
                   job.phase == Phase::Ok ? theme.muted() : hue.strong);
}

} // namespace

double cornerOf(const QRectF &place, Look look)
{
    return look == Look::Lane ? 11 : look == Look::Number ? 5 : std::min(place.height() / 2, 13.0);
}

void paintStageItems(Canvas &canvas, const Trace &trace, const StageLayout &layout, Time moment,
                     const StagePlan *plan)
{
    const Position position = trace.positionAt(moment);
    for (const StageItem &item : layout.items) {
        if (item.role == Role::Done) {
            canvas.painter.setOpacity(item.opacity);
            paintDoneRow(canvas, item, *plan, trace.roster(),
                         jobState(trace, item.job, moment, position));
            canvas.painter.setOpacity(1);
            continue;
        }
        ItemPainter painter(canvas, item, contentOf(trace, item, position, moment));
        if (item.look == Look::Dot)
            painter.paintDot();
        else if (item.look == Look::Number)
            painter.paintNumber();
        else if (item.look == Look::Lane)
            painter.paintLane(*plan);
        else if (item.role == Role::Request)
            painter.paintRequest();
        else if (item.look == Look::Row)
            painter.paintRow(*plan);
        else if (item.awaitsToken)
            painter.paintEmptyRing(plan->token.at(item.rect.center()));
    }
}

void paintStageTokens(Canvas &canvas, const StageLayout &layout, const Frame &frame)
{
    const auto mark = [&](JobId job, const QRectF &rect, double radius) {
        if (std::ranges::count(frame.highlighted, job) > 0)
            canvas.box(rect.adjusted(-2, -2, 2, 2), radius + 2, {}, QPen(canvas.theme.marker, 3));
        else if (job == frame.selected && job != JobId::None)
            canvas.box(rect.adjusted(-1.5, -1.5, 1.5, 1.5), radius + 1.5, {},
                       QPen(canvas.theme.text, 2));
    };
    for (const StageItem &item : layout.items) {
        if (item.role != Role::Request && item.look != Look::TokenOnly)
            mark(item.job, item.rect, item.look == Look::Dot ? 0 : cornerOf(item.rect, item.look));
    }
    constexpr double kDrop = 3.5;
    for (const Particle &particle : layout.stream)
        canvas.box({particle.centre - QPointF(kDrop, kDrop), QSizeF(2 * kDrop, 2 * kDrop)},
                   particle.tone == &Theme::failed ? 1.5 : kDrop,
                   (canvas.theme.*particle.tone).strong);
    for (const Token &token : layout.tokens) {
        paintToken(canvas, token);
        const bool isInMarkedPlace = std::ranges::any_of(layout.items, [&](const StageItem &item) {
            return item.job == token.job && item.look <= Look::Row
                   && item.rect.contains(token.centre);
        });
        if (!isInMarkedPlace)
            mark(token.job, token.rect(), token.size.height / 2);
    }
}

} // namespace qs

#include "variables_strip.h"

#include "appearance.h"
#include "code_edit.h"
#include "controls.h"
#include "format.h"
#include "task_list.h"

namespace qs {
namespace {

constexpr double kRoomForCount = 26;
constexpr double kStripMargin = 12;
constexpr double kChipPadding = 7;
constexpr double kChipGap = 5;

QString chipText(const std::string &text)
{
    return text.empty() ? QStringLiteral("–") : printable(QString::fromStdString(text));
}

} // namespace

VariablesStrip::VariablesStrip(CodeSession &session) : m_session(session)
{
    setObjectName(QStringLiteral("codeVariables"));
    setAccessibleName(Tr::tr("The program's variables"));
    connect(&session, &CodeSession::changed, this, &VariablesStrip::refresh);
    connect(&session.bench().view().playhead(), &Playhead::moved, this, &VariablesStrip::refresh);
    followTypeSize(this, [this] { refresh(); });
}

QStringList VariablesStrip::inWords() const
{
    QStringList words;
    for (const StepLog::Variable &variable : m_variables) {
        if (variable.value.empty())
            continue;
        words << Tr::tr("%1 = %2").arg(chipText(variable.name), chipText(variable.value));
        if (!variable.before.empty())
            words.back() += Tr::tr(" (was %1)").arg(chipText(variable.before));
    }
    return words;
}

QFont VariablesStrip::type() const
{
    return codeFont(qRound(13 * typeZoom(*this)));
}

std::vector<QRectF> VariablesStrip::places() const
{
    if (m_variables.empty())
        return {};
    const QFontMetricsF metrics(type());
    const double room = width() - 2 * kStripMargin - kRoomForCount;
    const int mostRows = window()->height() < 800 ? 2 : 4;
    std::vector<QRectF> places;
    QRectF place(kStripMargin - kChipGap, kChipGap + 1, 0, metrics.height() + 6);
    for (int row = 1; const StepLog::Variable &variable : m_variables) {
        const QString widest =
            chipText(variable.name) + QLatin1String(" = ") + chipText(variable.longest);
        place.moveLeft(place.right() + kChipGap);
        place.setWidth(std::min(room, metrics.horizontalAdvance(widest) + 2 * kChipPadding + 1));
        if (place.right() > kStripMargin + room + 1) {
            if (++row > mostRows)
                break;
            place.moveTopLeft({kStripMargin, place.bottom() + kChipGap});
        }
        places.push_back(place);
    }
    return places;
}

void VariablesStrip::refresh()
{
    const QStringList before = inWords();
    m_variables = m_session.isShownRunning() ? variablesShown(m_session.bench().view())
                                             : std::vector<StepLog::Variable>();
    const std::vector<QRectF> all = places();
    setFixedHeight(all.empty() ? 0 : qCeil(all.back().bottom() + kChipGap));
    if (const QStringList words = inWords(); words != before) {
        setToolTip(
            plainTip(Tr::tr("The program's variables now. A marked one has just changed.\n%1")
                         .arg(words.join(u'\n'))));
        setAccessibleDescription(words.join(Tr::tr(", ")));
        update();
    }
}

void VariablesStrip::resizeEvent(QResizeEvent * /*event*/)
{
    refresh();
}

void VariablesStrip::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(this);
    Canvas canvas(painter, themeOf(palette()));
    const Theme &theme = canvas.theme;
    const QFontMetricsF metrics(type());
    const std::vector<QRectF> all = places();
    canvas.fill(QRectF(0, 0, width(), 1), theme.line);
    for (std::size_t index = 0; index < all.size(); ++index) {
        const StepLog::Variable &variable = m_variables[index];
        const bool hasChanged = !variable.before.empty() && !variable.value.empty();
        canvas.box(all[index], 5, hasChanged ? theme.backoff.wash : theme.tray(),
                   hasChanged ? QPen(theme.backoff.strong, 1.5) : QPen(Qt::NoPen));
        const QRectF inside = all[index].adjusted(kChipPadding, 0, -kChipPadding, 0);
        const QString value = QLatin1String(" = ") + chipText(variable.value);
        const QString name = metrics.elidedText(chipText(variable.name), Qt::ElideMiddle,
                                                inside.width() - metrics.horizontalAdvance(value));
        painter.setFont(type());
        painter.setPen(variable.value.empty() ? theme.muted() : theme.text);
        painter.drawText(inside, Qt::AlignVCenter, name + value);
    }
    // The tooltip lists them all.
    if (const std::int64_t rest = std::ssize(m_variables) - std::ssize(all);
        rest > 0 && !all.empty()) {
        canvas.text({all.back().right() + kChipGap, all.back().top(), kRoomForCount + kChipGap,
                     all.back().height()},
                    Tr::tr("+%1").arg(rest), kSmallType, theme.muted());
    }
}

} // namespace qs

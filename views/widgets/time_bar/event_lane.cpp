#include "event_lane.h"

#include "appearance.h"
#include "controls.h"
#include "event_dialog.h"
#include "event_marks.h"

#include <QKeyEvent>
#include <QMenu>
#include <QToolTip>

namespace qs {
namespace {

constexpr int kEventRowHeight = 21;
constexpr int kMaxEventRows = 3;
constexpr double kKnobRadius = 8; ///< The scrubber's track begins and ends this far in.
constexpr double kGripWidth = 7;

bool isLaneKey(const QKeyEvent &key)
{
    return key.modifiers() == Qt::NoModifier
           && (key.key() == Qt::Key_Delete || key.key() == Qt::Key_Left
               || key.key() == Qt::Key_Right);
}

} // namespace

EventLane::EventLane(Controller &controller) : m_controller(controller)
{
    setObjectName(QStringLiteral("events"));
    setAccessibleName(
        Tr::tr("Timed events. Left and Right choose one, Enter edits it, and Delete removes it."));
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    connect(&controller.bench(), &Workbench::changed, this, &EventLane::refresh);
    connect(&controller.bench().view().playhead(), &Playhead::moved, this, [this] {
        if (!m_events.empty() && m_extent != m_controller.bench().view().extent())
            refresh();
    });
    hide();
}

void EventLane::fillAddMenu(QMenu &menu, const std::function<Time()> &moment)
{
    const QStringList names{Tr::tr("An &outage of the server"),
                            Tr::tr("A &spike of jobs"),
                            Tr::tr("A slow&down of the server"),
                            Tr::tr("A period of &errors"),
                            Tr::tr("&Hold the queue"),
                            Tr::tr("Change the &limit"),
                            Tr::tr("&Cancel all")};
    for (int kind = 0; kind < names.size(); ++kind) {
        const auto eventKind = static_cast<EventKind>(kind);
        QAction *action = menu.addAction(names[kind], this,
                                         [this, eventKind, moment] { add(eventKind, moment()); });
        action->setObjectName(QStringLiteral("addEvent%1").arg(kind));
        connect(&m_controller.bench(), &Workbench::changed, action, [this, action, eventKind] {
            action->setEnabled(m_controller.canAddEvent(eventKind));
        });
    }
}

void EventLane::add(EventKind kind, Time moment)
{
    if (m_controller.bench().source().capabilities().takesEvents) {
        m_controller.addEventToTraffic(kind);
        return;
    }
    m_extent = m_controller.bench().view().extent();
    const Time from = rounded(moment);
    const Time to = from + fromMs(roundUpNicely(std::max(1.0, toMs(m_extent) / 8)));
    edit(Tr::tr("adding an event"),
         [&](Scenario &scenario) { addEvent(scenario, kind, from, to); });
}

TimeAxis EventLane::axis() const
{
    return {QRectF(rect()).adjusted(kKnobRadius, 0, -kKnobRadius, 0), Time(), m_extent};
}

void EventLane::refresh()
{
    const Workbench &bench = m_controller.bench();
    // What real traffic has been told cannot be taken back. Its bar needs the room, too, so only
    // spans are shown.
    const bool isOfWatch = bench.view().trace().watch().has_value();
    setEnabled(!isOfWatch);
    std::vector<TimedEvent> events;
    if (isOfWatch || bench.showsDocument())
        events = timedEventsOf(isOfWatch ? bench.view().source().scenario() : bench.scenario());
    std::erase_if(events, [&](const TimedEvent &event) { return isOfWatch && !event.to; });
    if (m_drag && std::ranges::count(events, m_drag->original) > 0
        && events.size() == m_events.size())
        return;
    m_drag.reset();
    m_events = std::move(events);
    if (!bench.runs().isBusy() || m_extent == Time())
        m_extent = bench.view().extent();
    select(m_selected && *m_selected < m_events.size() ? m_selected : std::nullopt);
    arrangeRows();
    setVisible(!m_events.empty());
}

void EventLane::arrangeRows()
{
    std::array<double, kMaxEventRows> taken{};
    m_rows.assign(m_events.size(), 0);
    for (std::size_t index = 0; index < m_events.size(); ++index) {
        const QRectF place = placeOf(index);
        auto *row =
            std::ranges::find_if(taken, [&](double right) { return right <= place.left(); });
        row = row == taken.end() ? std::ranges::min_element(taken) : row;
        *row = place.right() + 2;
        m_rows[index] = static_cast<int>(row - taken.begin());
    }
    setFixedHeight(kEventRowHeight * (m_rows.empty() ? 1 : 1 + std::ranges::max(m_rows)));
    update();
}

// A span is as long as it lasts, and any other event as long as its name.
QRectF EventLane::placeOf(std::size_t index) const
{
    const TimedEvent &event = m_events.at(index);
    const double left = axis().x(event.from);
    const double length = event.to ? std::max(3 * kGripWidth, axis().x(*event.to) - left)
                                   : std::min(160.0, Canvas::widthOf(event.label, kSmallType) + 14);
    return {std::min(left, width() - length), 1.0 + kEventRowHeight * m_rows.at(index), length,
            kEventRowHeight - 3};
}

void EventLane::paintEvent(QPaintEvent * /*event*/)
{
    QPainter painter(this);
    Canvas canvas(painter, themeOf(palette()));
    for (std::size_t index = 0; index < m_events.size(); ++index) {
        const TimedEvent &event = m_events[index];
        const Hue &hue = hueOfEvent(canvas.theme, event);
        const QRectF place = placeOf(index);
        const bool isChosen = m_selected == index && hasFocus();
        canvas.box(place, 4, hue.wash,
                   QPen(isChosen ? canvas.theme.text : hue.strong, isChosen ? 2 : 1));
        for (const double x : {event.to ? place.left() + 3 : axis().x(event.from),
                               event.to ? place.right() - 5 : -9.0})
            canvas.fill({x, place.top() + 4, 2, place.height() - 8}, hue.strong);

        // A name that is too long for its span goes beside it, as far as the next event allows.
        const QString name = m_drag && m_selected == index ? event.text() : event.label;
        QRectF room = place.adjusted(8, 0, -5, 0);
        if (event.to && Canvas::widthOf(name, kSmallType) > room.width()) {
            QRectF beside(place.right() + 4, place.top(), width() - place.right() - 4,
                          place.height());
            for (std::size_t later = index + 1; later < m_events.size(); ++later) {
                if (m_rows[later] == m_rows[index])
                    beside.setRight(std::min(beside.right(), placeOf(later).left() - 4));
            }
            room = beside.width() > room.width() ? beside : room;
        }
        canvas.text(room, name, kSmallType, hue.strong);
    }
}

void EventLane::resizeEvent(QResizeEvent * /*event*/)
{
    if (!m_drag)
        arrangeRows();
}

std::optional<std::size_t> EventLane::eventAt(QPointF point) const
{
    for (std::size_t left = m_events.size(); left > 0; --left) {
        if (placeOf(left - 1).adjusted(-2, -1, 2, 1).contains(point))
            return left - 1;
    }
    return {};
}

EventLane::Grip EventLane::gripAt(std::size_t index, double x) const
{
    const QRectF place = placeOf(index);
    return !m_events[index].to              ? Grip::Whole
           : x > place.right() - kGripWidth ? Grip::End
           : x < place.left() + kGripWidth  ? Grip::Start
                                            : Grip::Whole;
}

void EventLane::select(std::optional<std::size_t> index)
{
    m_selected = index;
    setAccessibleDescription(index ? m_events[*index].text() : QString());
    update();
}

Time EventLane::rounded(Time moment) const
{
    const Time step = std::max(Time(1), fromMs(roundUpNicely(toMs(m_extent) / 400)));
    return std::max(Time(), (moment + step / 2) / step * step);
}

bool EventLane::event(QEvent *event)
{
    if (event->type() == QEvent::ShortcutOverride && isLaneKey(*static_cast<QKeyEvent *>(event))) {
        event->accept();
        return true;
    }
    if (event->type() == QEvent::FocusIn && !m_selected && !m_events.empty())
        select(0);
    if (event->type() != QEvent::ToolTip)
        return QWidget::event(event);
    const auto *help = static_cast<QHelpEvent *>(event);
    const std::optional<std::size_t> index = eventAt(help->pos());
    QToolTip::showText(
        help->globalPos(),
        index ? plainTip(
            (isEnabled() ? Tr::tr("%1. Drag it, or double-click to edit it.") : Tr::tr("%1."))
                .arg(m_events[*index].text()))
              : QString(),
        this);
    return true;
}

void EventLane::mousePressEvent(QMouseEvent *event)
{
    const std::optional<std::size_t> index = eventAt(event->position());
    select(index);
    if (index && event->button() == Qt::LeftButton)
        m_drag = {m_events[*index], gripAt(*index, event->position().x()), event->position().x()};
}

void EventLane::mouseMoveEvent(QMouseEvent *event)
{
    const double x = event->position().x();
    if (!m_drag || !m_selected) {
        const std::optional<std::size_t> index = eventAt(event->position());
        setCursor(!index                             ? Qt::ArrowCursor
                  : gripAt(*index, x) == Grip::Whole ? Qt::OpenHandCursor
                                                     : Qt::SizeHorCursor);
        return;
    }
    m_drag->hasMoved = m_drag->hasMoved || std::abs(x - m_drag->pressedAt) > 3;
    if (!m_drag->hasMoved)
        return;
    const TimedEvent &original = m_drag->original;
    const Time shift = axis().timeAt(x) - axis().timeAt(m_drag->pressedAt);
    const Time end = original.to.value_or(original.from);
    const Time shortest = std::min(axis().spanOf(2), end - original.from);
    TimedEvent &dragged = m_events[*m_selected];
    if (m_drag->grip == Grip::End) {
        dragged.to = std::max(rounded(end + shift), original.from + shortest);
    } else if (m_drag->grip == Grip::Start) {
        dragged.from = std::min(rounded(original.from + shift), end - shortest);
    } else {
        dragged.from = rounded(original.from + shift);
        dragged.to = original.to ? std::optional(end + dragged.from - original.from) : std::nullopt;
    }
    update();
}

void EventLane::mouseReleaseEvent(QMouseEvent * /*event*/)
{
    const std::optional<Drag> drag = std::exchange(m_drag, std::nullopt);
    if (!drag || !drag->hasMoved || !m_selected)
        return;
    const TimedEvent dragged = m_events[*m_selected];
    const Action action =
        m_controller.bench().document().scenario().commands.at(dragged.command).action;
    change(drag->original, action, dragged.from, dragged.to.value_or(dragged.from));
}

bool EventLane::isCurrent(const TimedEvent &event) const
{
    return std::ranges::count(timedEventsOf(m_controller.bench().document().scenario()), event) > 0;
}

void EventLane::edit(const QString &step, const std::function<void(Scenario &)> &change)
{
    if (m_controller.edit(step, change, Playback::GoesOn)
        && m_controller.bench().view().isGrowing())
        emit m_controller.bench().noted(
            Tr::tr("A live run cannot change its past, so it has started "
                   "again. A simulated one keeps its place."));
}

void EventLane::change(const TimedEvent &event, const Action &action, Time from, Time to)
{
    if (isCurrent(event))
        edit(Tr::tr("changing “%1”").arg(event.label),
             [&](Scenario &scenario) { reshapeEvent(scenario, event, action, from, to); });
    refresh();
}

void EventLane::removeSelected()
{
    if (!m_selected)
        return;
    const TimedEvent event = m_events[*m_selected];
    edit(Tr::tr("removing “%1”").arg(event.label),
         [&](Scenario &scenario) { removeEvent(scenario, event); });
}

void EventLane::editSelected()
{
    if (!m_selected)
        return;
    const TimedEvent event = m_events[*m_selected];
    auto *dialog = new EventDialog(
        event, m_controller.bench().document().scenario().commands.at(event.command).action,
        window());
    connect(dialog, &QDialog::accepted, this, [this, dialog, event] {
        change(event, dialog->action(), dialog->from(), dialog->to());
    });
    connect(dialog, &EventDialog::removalAsked, this, &EventLane::removeSelected);
    dialog->open();
}

void EventLane::mouseDoubleClickEvent(QMouseEvent *event)
{
    select(eventAt(event->position()));
    editSelected();
}

void EventLane::contextMenuEvent(QContextMenuEvent *event)
{
    if (event->reason() == QContextMenuEvent::Mouse)
        select(eventAt(event->pos()));
    auto *menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (m_selected) {
        menu->addAction(Tr::tr("&Edit…"), this, &EventLane::editSelected);
        menu->addAction(Tr::tr("&Delete"), this, &EventLane::removeSelected);
    } else {
        fillAddMenu(*menu, [moment = axis().timeAt(event->pos().x())] { return moment; });
    }
    menu->popup(event->globalPos());
}

void EventLane::keyPressEvent(QKeyEvent *event)
{
    const std::size_t count = m_events.size();
    if (count > 0 && (event->key() == Qt::Key_Left || event->key() == Qt::Key_Right))
        select((m_selected.value_or(0) + (event->key() == Qt::Key_Right ? 1 : count - 1)) % count);
    else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
        editSelected();
    else if (event->key() == Qt::Key_Delete || event->key() == Qt::Key_Backspace)
        removeSelected();
    else
        QWidget::keyPressEvent(event);
}

} // namespace qs

#pragma once

#include "controller.h"
#include "event_edits.h"
#include "time_axis.h"

#include <QWidget>

namespace qs {

/// The document's timed events, to drag, stretch, edit and delete. Hidden while there are none.
class EventLane final : public QWidget
{
    Q_OBJECT

public:
    explicit EventLane(Controller &controller);

    /// `moment` is asked when an entry is chosen.
    void fillAddMenu(QMenu &menu, const std::function<Time()> &moment);
    const std::vector<TimedEvent> &events() const { return m_events; }
    QRectF placeOf(std::size_t index) const;

protected:
    bool event(QEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void mouseMoveEvent(QMouseEvent *event) override;
    void mouseReleaseEvent(QMouseEvent *event) override;
    void mouseDoubleClickEvent(QMouseEvent *event) override;
    void contextMenuEvent(QContextMenuEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    enum class Grip : std::uint8_t { Whole, Start, End };

    struct Drag
    {
        TimedEvent original;
        Grip grip;
        double pressedAt;
        bool hasMoved = false;
    };

    TimeAxis axis() const;
    void refresh();
    void add(EventKind kind, Time moment);
    void arrangeRows();
    void select(std::optional<std::size_t> index);
    std::optional<std::size_t> eventAt(QPointF point) const;
    Grip gripAt(std::size_t index, double x) const;
    Time rounded(Time moment) const;
    void change(const TimedEvent &event, const Action &action, Time from, Time to);
    void edit(const QString &step, const std::function<void(Scenario &)> &change);
    void editSelected();
    void removeSelected();
    /// Whether the document still has it, which a dialog or a menu may have outlasted.
    bool isCurrent(const TimedEvent &event) const;

    Controller &m_controller;
    std::vector<TimedEvent> m_events;
    std::vector<int> m_rows;
    Time m_extent{};
    std::optional<std::size_t> m_selected;
    std::optional<Drag> m_drag;
};

} // namespace qs

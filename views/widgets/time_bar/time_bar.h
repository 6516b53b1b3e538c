#pragma once

#include "navigator.h"

#include <QWidget>

class QLabel;
class QSlider;

namespace qs {

class EventLane;

/// The clock, the scrubber and, under that, the scenario's timed events.
class TimeBar final : public QWidget
{
    Q_OBJECT

public:
    TimeBar(Controller &controller, Navigator &navigator);

    /// The ways to add an event at the playhead.
    QMenu *addMenu() const { return m_addMenu; }

private:
    void showTime();

    ViewState &m_state;
    QLabel *m_clock;
    QSlider *m_scrubber;
    EventLane *m_lane;
    QMenu *m_addMenu;
};

} // namespace qs

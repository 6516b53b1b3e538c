#include "time_bar.h"

#include "controls.h"
#include "event_lane.h"
#include "job_state.h"
#include "workspace_actions.h"

#include <QMenu>
#include <QSlider>

namespace qs {
namespace {

constexpr int kScrubberSteps = 2000;

} // namespace

TimeBar::TimeBar(Controller &controller, Navigator &navigator)
    : m_state(controller.bench().view()), m_clock(plainLabel({}, kHeadingType)),
      m_scrubber(new QSlider(Qt::Horizontal)), m_lane(new EventLane(controller)),
      m_addMenu(new QMenu(Tr::tr("Add an e&vent"), this))
{
    m_clock->setObjectName(QStringLiteral("clock"));
    m_clock->setFixedSize(96, 26); // So that each tick does not lay the bar out again.
    m_scrubber->setObjectName(QStringLiteral("scrubber"));
    m_scrubber->setAccessibleName(Tr::tr("Playhead"));
    m_scrubber->setRange(0, kScrubberSteps);
    m_scrubber->setFocusPolicy(Qt::NoFocus); // The arrow keys move the playhead from anywhere.
    m_lane->fillAddMenu(*m_addMenu, [this] {
        return m_state.playhead().isAtEnd() ? m_state.extent() / 3 : m_state.playhead().time();
    });
    auto *add = new QPushButton(Tr::tr("Add event"));
    add->setObjectName(QStringLiteral("addEvent"));
    add->setToolTip(Tr::tr("Make something happen at the playhead, such as an outage or a spike"));
    add->setFont(themeFont(13, QFont::Medium));
    add->setFixedHeight(26);
    add->setFocusPolicy(Qt::TabFocus);
    add->setMenu(m_addMenu);

    auto *grid = new QGridLayout(this);
    grid->setContentsMargins(8, 0, 0, 0);
    grid->setVerticalSpacing(0);
    grid->addWidget(m_clock, 0, 0);
    grid->addWidget(m_scrubber, 0, 1);
    grid->addWidget(add, 0, 2);
    grid->addWidget(m_lane, 1, 1);
    grid->setColumnStretch(1, 1);
    showWithGroup(add, ControlGroup::AddEvent, navigator);
    connect(m_addMenu, &QMenu::triggered, this,
            [&navigator] { navigator.go(&Workspace::use, ControlGroup::AddEvent); });

    connect(m_scrubber, &QSlider::valueChanged, this, [this](int step) {
        const Time moment = step == kScrubberSteps
                                ? m_state.extent()
                                : fromMs(toMs(m_state.extent()) * step / kScrubberSteps);
        m_state.playhead().pause();
        m_state.playhead().seek(moment);
    });
    connect(&m_state, &ViewState::changed, this, [this, add, &controller] {
        add->setEnabled(controller.canAddEvent(EventKind::Outage));
        m_addMenu->setEnabled(add->isEnabled());
        showTime();
    });
    connect(&m_state.playhead(), &Playhead::moved, this, &TimeBar::showTime);
    showTime();
}

void TimeBar::showTime()
{
    const Time now = m_state.playhead().time();
    m_clock->setText(formatClock(now, m_state.extent()));
    const QSignalBlocker quiet(m_scrubber);
    m_scrubber->setValue(qRound(fractionOf(Time(), m_state.extent(), now) * kScrubberSteps));
}

} // namespace qs

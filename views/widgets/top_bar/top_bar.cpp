#include "top_bar.h"

#include "controls.h"
#include "explain.h"
#include "flat_style.h"

#include <QBoxLayout>
#include <QMenu>

namespace qs {
namespace {

constexpr int kNarrowestBar = 900;
constexpr int kBarInset = 14;
constexpr int kButtonGap = 4;

/// Buttons that belong together, set a little apart from their neighbours.
QWidget *buttonRow(std::initializer_list<QWidget *> buttons)
{
    QWidget *row = packed<QHBoxLayout>(buttons);
    row->layout()->setContentsMargins(kButtonGap, 0, kButtonGap, 0);
    row->layout()->setSpacing(kButtonGap);
    return row;
}

QString speedText(double speed)
{
    return Tr::tr("%1×").arg(formatNumber(speed));
}

} // namespace

TopBar::TopBar(ViewState &state, Navigator &navigator, const RunActions &run,
               const WorkspaceActions &places, QAction *upload, QMenu *presets)
    : m_state(state), m_navigator(navigator), m_title(new QPushButton), m_speed(makeSpeedButton()),
      m_home(actionButton(places.home)), m_transport(makeTransport(run)),
      m_ways(buttonRow({m_home, actionButton(places.lessons), actionButton(places.code)})),
      m_optional{
          {ControlGroup::Modes, buttonRow({actionButton(run.live), actionButton(run.simulated)})},
          {ControlGroup::Compare, actionButton(places.compare)},
          {ControlGroup::Sweep, actionButton(places.sweep)},
          {ControlGroup::Upload, actionButton(upload)}}
{
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    m_title->setObjectName(QStringLiteral("presets"));
    m_title->setAccessibleName(Tr::tr("Choose a preset"));
    m_title->setFont(themeFont(13, QFont::Medium));
    m_title->setFocusPolicy(Qt::TabFocus);
    m_title->setMenu(presets);

    // What comes and goes stands in the middle, so that Play and the navigation buttons stay where
    // they are.
    auto *row = new QHBoxLayout(this);
    row->setContentsMargins(kBarInset, 8, kBarInset, 8);
    row->setSpacing(kButtonGap);
    row->setSizeConstraint(QLayout::SetNoConstraint);
    row->addWidget(m_title);
    row->addWidget(m_transport);
    row->addStretch();
    for (const auto &[group, part] : m_optional)
        row->addWidget(part);
    row->addWidget(m_ways);

    connect(run.goLive, &QAction::visibleChanged, this, &TopBar::arrange);
    connect(&navigator, &Navigator::changed, this, &TopBar::arrange);
    connect(&state, &ViewState::changed, this, &TopBar::refresh);
    connect(&state.playhead(), &Playhead::changed, this, &TopBar::refresh);
    arrange();
}

QWidget *TopBar::makeTransport(const RunActions &run)
{
    QPushButton *play = actionButton(run.playPause);
    play->setProperty(FlatStyle::kPrimary, true);
    play->setFixedWidth(80);
    QWidget *stepping = packed<QHBoxLayout>({actionButton(run.restart, Glyph::Restart),
                                             actionButton(run.stepBack, Glyph::StepBack),
                                             actionButton(run.stepOn, Glyph::StepOn)});
    stepping->layout()->setSpacing(kButtonGap);
    QWidget *transport = buttonRow({play, stepping, m_speed, actionButton(run.goLive)});
    showWithGroup(stepping, ControlGroup::Stepping, m_navigator);
    showWithGroup(m_speed, ControlGroup::Speed, m_navigator);
    return transport;
}

QPushButton *TopBar::makeSpeedButton()
{
    auto *button = new QPushButton;
    button->setObjectName(QStringLiteral("speed"));
    button->setAccessibleName(Tr::tr("Speed"));
    button->setToolTip(Tr::tr("Speed of the playhead ([ and ])"));
    button->setFocusPolicy(Qt::TabFocus);
    button->setFixedWidth(68);
    auto *menu = new QMenu(button);
    for (const double speed : RunActions::kSpeeds)
        menu->addAction(speedText(speed), this, [this, speed] {
            m_navigator.go(&Workspace::use, ControlGroup::Speed);
            m_state.playhead().setSpeed(speed);
        });
    button->setMenu(menu);
    return button;
}

QSize TopBar::minimumSizeHint() const
{
    return {kNarrowestBar, layout()->minimumSize().height()};
}

void TopBar::resizeEvent(QResizeEvent * /*event*/)
{
    arrange();
}

void TopBar::arrange()
{
    const Workspace &now = m_navigator.workspace();
    const bool showsTitle = !now.isHome() && now.lesson() == Workspace::OpenLesson::None;
    m_title->setFixedWidth(std::clamp(250 + (width() - 1280) / 4, 220, 380));
    m_title->setVisible(showsTitle);
    m_transport->setVisible(!now.isHome());
    int room = width() - 2 * kBarInset - (showsTitle ? m_title->width() + kButtonGap : 0)
               - m_transport->sizeHint().width() - m_ways->sizeHint().width() - kButtonGap;
    // The open page's button is the way out of it, and so is the last to give way.
    auto byNeed = m_optional;
    std::stable_partition(byNeed.begin(), byNeed.end(),
                          [&now](const auto &entry) { return now.isOfPage(entry.first); });
    for (const auto &[group, part] : byNeed) {
        const bool isWanted = !now.isHome() && now.shows(group);
        room -= isWanted ? part->sizeHint().width() + kButtonGap : 0;
        part->setVisible(isWanted && room >= 0);
    }
    refresh();
}

void TopBar::refresh()
{
    const QString title = titleOf(m_state.source().scenario());
    m_title->setText(plainCaption(
        m_title->fontMetrics().elidedText(title, Qt::ElideRight, m_title->width() - 30)));
    m_title->setToolTip(plainTip(title));
    m_speed->setText(speedText(m_state.playhead().speed()));
}

} // namespace qs

#include "navigator.h"

#include "needed_controls.h"
#include "races.h"

#include <QSettings>

namespace qs {
namespace {

constexpr QLatin1String kWantedControlsKey("controls");

} // namespace

Navigator::Navigator(CodeSession &session, Tutor &tutor)
    : m_bench(session.bench()), m_session(session), m_tutor(tutor),
      m_workspace(groupsNamed(QSettings().value(kWantedControlsKey).toStringList()))
{
    connect(&m_bench.document(), &Document::replaced, this, [this] {
        m_neededSoFar = {};
        m_advancedSettings.reset();
        go(&Workspace::showRuns);
    });
    connect(&m_bench.view(), &ViewState::started, this,
            [this] { go(m_bench.showsDocument() ? &Workspace::leaveHome : &Workspace::showRuns); });
    connect(&m_bench, &Workbench::changed, this, &Navigator::followBench);
    connect(&m_bench.view().playhead(), &Playhead::changed, this, &Navigator::followSpeed);
    connect(&tutor, &Tutor::turned, this, &Navigator::followLesson);
    connect(&session, &CodeSession::needsAttention, this, &Navigator::showCode);
}

void Navigator::follow(const QObject *owner,
                       const std::function<void(const Workspace &)> &show) const
{
    connect(this, &Navigator::changed, owner, [this, show] { show(m_workspace); });
    show(m_workspace);
}

// What follows from a transition may make further ones, so the new value is in place first.
void Navigator::moveTo(const Workspace &next)
{
    const Workspace before = std::exchange(m_workspace, next);
    if (before == next)
        return;
    if (before.wanted() != next.wanted())
        QSettings().setValue(kWantedControlsKey, namesOfGroups(next.wanted()));
    if (!next.isAt(before.side()) || !next.isAt(before.page()))
        m_session.noteUserMovedOn();
    if (before.isPresenting() != next.isPresenting())
        m_tutor.setPresenting(next.isPresenting());
    if (before.side() != next.side()) {
        if (before.side() == Side::Lessons) {
            m_tutor.showContents();
        } else if (before.side() == Side::Code && next.lesson() == Workspace::OpenLesson::None) {
            m_session.dismissCounterexample();
            m_session.stopScheduling();
        }
        if (next.side() == Side::Lessons && m_tutor.page() == Tutor::Page::Contents)
            m_tutor.begin();
    }
    emit changed();
}

void Navigator::followBench()
{
    const Document &document = m_bench.document();
    Workspace next = m_workspace;
    next.setComparing(m_bench.runs().size() > 1);

    Scenario advanced = advancedSettingsOf(document.scenario());
    if (m_advancedSettings && m_advancedSettings != advanced)
        next.use(ControlGroup::Settings);
    m_advancedSettings = std::move(advanced);

    if (!m_bench.showsDocument() && m_bench.source().capabilities().controlsJobs)
        m_neededSoFar |= ControlGroup::QueueButtons;
    if (m_bench.source().capabilities().takesEvents)
        m_neededSoFar |= ControlGroups{ControlGroup::AddEvent, ControlGroup::Sweep};
    for (const Scenario &variant : document.variants().all())
        m_neededSoFar |= controlsNeededBy(variant);
    moveTo(next);
    followSpeed();
}

void Navigator::followSpeed()
{
    ControlGroups needed = m_neededSoFar;
    needed.setFlag(ControlGroup::Speed, m_bench.view().playhead().speed() != 1);
    go(&Workspace::setNeeded, needed);
}

void Navigator::followLesson()
{
    using OpenLesson = Workspace::OpenLesson;
    go(&Workspace::setLesson, m_tutor.page() == Tutor::Page::Contents ? OpenLesson::None
                              : m_tutor.page() == Tutor::Page::Code   ? OpenLesson::CodePage
                                                                      : OpenLesson::TextPage);
}

void Navigator::toggleHome()
{
    go(m_workspace.isHome() ? &Workspace::leaveHome : &Workspace::goHome);
}

void Navigator::toggle(Side side)
{
    go(&Workspace::showSide, m_workspace.isAt(side) ? Side::Settings : side);
}

void Navigator::toggleComparison()
{
    if (m_workspace.isAt(Page::Comparison))
        endComparison(m_bench);
    else if (m_bench.runs().size() == 1)
        addVariant(m_bench);
    go(&Workspace::showRuns);
    go(&Workspace::use, ControlGroup::Compare);
}

// Straight after a probe, it is the probed server that is to be swept.
void Navigator::toggleSweep()
{
    if (m_workspace.isAt(Page::Sweep))
        go(&Workspace::showRuns);
    else if (m_workspace.page() != Page::Probe || openProbed())
        go(&Workspace::showSweep);
}

void Navigator::toggleProbe()
{
    go(m_workspace.isAt(Page::Probe) ? &Workspace::showRuns : &Workspace::showProbe);
}

bool Navigator::openProbed()
{
    if (m_probed && !m_bench.confirmReplace())
        return false;
    if (m_probed)
        m_bench.open({*m_probed}, {}, Mode::Simulated);
    return true;
}

void Navigator::startAt(Side side)
{
    Workspace next = m_workspace;
    next.showSide(side);
    next.showRuns();
    moveTo(next);
}

void Navigator::showCode()
{
    if (m_tutor.page() == Tutor::Page::Code)
        go(&Workspace::leaveHome);
    else
        go(&Workspace::showSide, Side::Code);
}

void Navigator::openLesson(const QString &source)
{
    startAt(Side::Lessons);
    m_tutor.open(source);
}

} // namespace qs

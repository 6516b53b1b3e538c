#include "workspace.h"

#include <utility>

namespace qs {

Workspace::Page Workspace::page() const
{
    return m_tool.value_or(m_isComparing ? Page::Comparison : Page::Run);
}

std::optional<Workspace::Side> Workspace::sidePanel() const
{
    if (m_lesson == OpenLesson::CodePage)
        return Side::Code;
    // Beside a probe, the settings would seem to be its own.
    const bool hidesSettings = m_isPresenting || page() == Page::Probe;
    return hidesSettings && m_side == Side::Settings ? std::nullopt : std::optional(m_side);
}

bool Workspace::isOfPage(ControlGroup group) const
{
    // A probe leads on to a sweep.
    return (group == ControlGroup::Compare && page() == Page::Comparison)
           || (group == ControlGroup::Sweep && m_tool);
}

bool Workspace::shows(ControlGroup group) const
{
    if (isOfPage(group))
        return true;
    // The tour stands where the lower panel would.
    if (group == ControlGroup::LowerPanel && m_isTouring)
        return false;
    if (group == ControlGroup::LowerPanel && m_lesson == OpenLesson::CodePage)
        return m_hasWaterfallByCode;
    if (m_isPresenting && group == ControlGroup::AddEvent)
        return false;
    if (m_isPresenting && group == ControlGroup::LowerPanel)
        return m_askedForHere.testFlag(group);
    if (m_lesson != OpenLesson::None)
        return (m_askedForHere | (m_needed & ControlGroup::Speed)).testFlag(group);
    return (m_wanted | m_needed).testFlag(group);
}

void Workspace::goHome()
{
    endTour();
    m_isHome = true;
}

void Workspace::showSide(Side side)
{
    if (side != Side::Settings)
        endTour();
    if (side != Side::Lessons)
        setLesson(OpenLesson::None);
    leaveHome();
    m_side = side;
}

void Workspace::showSweep()
{
    showTool(Page::Sweep);
}

void Workspace::showProbe()
{
    showTool(Page::Probe);
}

void Workspace::showTool(Page tool)
{
    endTour();
    leaveHome();
    m_tool = tool;
    m_wanted |= ControlGroup::Sweep;
}

void Workspace::showRuns()
{
    leaveHome();
    m_tool.reset();
}

void Workspace::setPresenting(bool presenting)
{
    if (std::exchange(m_isPresenting, presenting) == presenting)
        return;
    endTour();
    leaveHome();
    m_askedForHere = {};
}

void Workspace::startTour()
{
    setPresenting(false);
    showSide(Side::Settings);
    showRuns();
    m_isTouring = true;
}

void Workspace::escape()
{
    if (m_isTouring)
        endTour();
    else if (m_isHome)
        leaveHome();
    else
        setPresenting(false);
}

void Workspace::use(ControlGroup group)
{
    m_wanted |= group;
    if (m_isPresenting || m_lesson != OpenLesson::None)
        m_askedForHere |= group;
}

void Workspace::setLowerPanel(bool shown)
{
    leaveHome();
    if (m_lesson == OpenLesson::CodePage) {
        m_hasWaterfallByCode = shown;
    } else if (shown) {
        endTour();
        use(ControlGroup::LowerPanel);
    } else if (m_isPresenting || m_lesson != OpenLesson::None) {
        m_askedForHere.setFlag(ControlGroup::LowerPanel, false);
    } else {
        m_wanted.setFlag(ControlGroup::LowerPanel, false);
    }
}

void Workspace::setAllControls(bool all)
{
    leaveHome();
    m_wanted = all ? allControlGroups() : ControlGroups();
    if (m_isPresenting || m_lesson != OpenLesson::None)
        m_askedForHere = m_wanted;
}

void Workspace::setComparing(bool comparing)
{
    if (std::exchange(m_isComparing, comparing) != comparing)
        endTour();
}

void Workspace::setLesson(OpenLesson lesson)
{
    if ((m_lesson == OpenLesson::None) != (lesson == OpenLesson::None))
        m_askedForHere = {};
    m_lesson = lesson;
    if (lesson != OpenLesson::None) {
        endTour();
        leaveHome();
        m_side = Side::Lessons;
    }
}

} // namespace qs

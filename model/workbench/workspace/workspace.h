#pragma once

#include "control_groups.h"

#include <optional>

namespace qs {

/// What is on screen, as one value. Every action's check mark and every part's visibility follow
/// from it, and it changes only by the transitions below.
class Workspace
{
public:
    enum class Side : std::uint8_t { Settings, Lessons, Code };
    enum class Page : std::uint8_t { Run, Comparison, Sweep, Probe };
    /// A lesson's code page puts the editor at the side, and its own text under the stage, beside
    /// the waterfall.
    enum class OpenLesson : std::uint8_t { None, TextPage, CodePage };

    explicit Workspace(ControlGroups wanted = {}) : m_wanted(wanted) {}

    /// Home covers the side and the page, which are there again when it is left.
    bool isHome() const { return m_isHome; }
    Side side() const { return m_side; }
    Page page() const;
    OpenLesson lesson() const { return m_lesson; }
    bool isPresenting() const { return m_isPresenting; }
    bool isTouring() const { return m_isTouring; }

    /// The panel that stands beside the page, if any does.
    std::optional<Side> sidePanel() const;
    /// Chosen, and not covered by Home.
    bool isAt(Side side) const { return !m_isHome && m_side == side; }
    bool isAt(Page page) const { return !m_isHome && this->page() == page; }
    /// Neither Home nor a sweep or a probe covers them.
    bool showsRuns() const { return !m_isHome && !m_tool; }
    bool shows(ControlGroup group) const;
    /// Whether it is the button that leads out of the open page, or on from it.
    bool isOfPage(ControlGroup group) const;
    /// The groups that the user has asked for or used. These are remembered between starts.
    ControlGroups wanted() const { return m_wanted; }
    bool wantsAllControls() const { return m_wanted == allControlGroups(); }

    // What the user asks for.
    void goHome();
    void leaveHome() { m_isHome = false; }
    void showSide(Side side);
    void showSweep();
    void showProbe();
    /// From a sweep or a probe, back to the run or the comparison.
    void showRuns();
    void setPresenting(bool presenting);
    void startTour();
    void endTour() { m_isTouring = false; }
    /// Leaves the tour, or else Home, or else presenting.
    void escape();
    void use(ControlGroup group);
    void setLowerPanel(bool shown);
    void setAllControls(bool all);

    // What has happened elsewhere.
    void setComparing(bool comparing);
    void setLesson(OpenLesson lesson);
    /// The groups without which something that shapes the run would be hidden.
    void setNeeded(ControlGroups needed) { m_needed = needed; }

    bool operator==(const Workspace &) const = default;

private:
    void showTool(Page tool);

    bool m_isHome = false;
    Side m_side = Side::Settings;
    std::optional<Page> m_tool; ///< The sweep or the probe, which covers the runs.
    bool m_isComparing = false;
    OpenLesson m_lesson = OpenLesson::None;
    bool m_hasWaterfallByCode = true;
    bool m_isPresenting = false;
    bool m_isTouring = false;
    ControlGroups m_wanted;
    ControlGroups m_needed;
    ControlGroups m_askedForHere; ///< Since the lesson or the presentation began.
};

} // namespace qs

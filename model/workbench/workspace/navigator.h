#pragma once

#include "tutor.h"
#include "workspace.h"

namespace qs {

/// Holds the `Workspace`. It takes what the user asks for and what happens on the workbench through
/// its transitions, and does what follows from them, such as closing the lesson that is left.
class Navigator final : public QObject
{
    Q_OBJECT

public:
    using Side = Workspace::Side;
    using Page = Workspace::Page;

    Navigator(CodeSession &session, Tutor &tutor);

    const Workspace &workspace() const { return m_workspace; }

    /// Makes a transition, such as `go(&Workspace::showSide, Side::Code)`.
    template <typename... Parameters, typename... Arguments>
    void go(void (Workspace::*transition)(Parameters...), Arguments... arguments)
    {
        Workspace next = m_workspace;
        (next.*transition)(arguments...);
        moveTo(next);
    }

    // Each of these shows its part, or leaves it if it is in sight.
    void toggleHome();
    void toggle(Side side);
    void toggleComparison();
    void toggleSweep();
    void toggleProbe();

    /// From Home: that side with the run, and nothing left of what was open before.
    void startAt(Side side);
    /// Brings the program into sight, be it on a lesson's page.
    void showCode();
    void openLesson(const QString &source);
    /// What the probe on screen has found, if anything.
    void setProbed(std::optional<Scenario> scenario) { m_probed = std::move(scenario); }
    const std::optional<Scenario> &probed() const { return m_probed; }
    /// Opens that, if there is one. False if the user backs out.
    bool openProbed();

    /// Calls `show(workspace)` now and after each change, for as long as `owner` lives.
    void follow(const QObject *owner, const std::function<void(const Workspace &)> &show) const;

signals:
    void changed();

private:
    void moveTo(const Workspace &next);
    void followBench();
    void followLesson();
    void followSpeed();

    Workbench &m_bench;
    CodeSession &m_session;
    Tutor &m_tutor;
    Workspace m_workspace;
    std::optional<Scenario> m_probed;
    /// By the open document at any time, so that no control goes while it is being used.
    ControlGroups m_neededSoFar;
    /// Of the open document when it was last looked at. An edit of them counts as a use.
    std::optional<Scenario> m_advancedSettings;
};

} // namespace qs

#pragma once

#include "comparison.h"
#include "playhead.h"

namespace qs {

/// Where the user is looking in the runs: the playhead and the selection. It is all that a view
/// needs, and nothing here changes a run or the document.
class ViewState final : public QObject
{
    Q_OBJECT

public:
    explicit ViewState(const Comparison &runs);

    const Comparison &runs() const { return m_runs; }
    const Source &source() const { return m_runs.shown(); }
    const Trace &trace() const { return source().trace(); }
    Playhead &playhead() { return m_playhead; }
    const Playhead &playhead() const { return m_playhead; }
    Position position() const { return trace().positionAt(m_playhead.time()); }
    /// Null until the playhead has reached the end of the run.
    const Summary *summary() const;
    /// How far an axis of time should reach. It grows in steps while the end is not known.
    Time extent() const;
    RunEnd endSoFar() const { return source().endSoFar(m_playhead.horizon()); }
    /// Real traffic may yet add to the trace.
    bool isGrowing() const { return source().capabilities().grows; }
    /// False for a recording, which cannot change, and for a comparison, which edits initial
    /// settings.
    bool takesCommands() const
    {
        return m_runs.size() == 1 && source().capabilities().takesCommands;
    }
    /// When a command that is given now takes effect.
    Time commandTime() const;

    /// Pauses at the next instant in which a job moves, or with -1 at the one before.
    void step(int way);
    /// Of the run's program: the step that was stepped to, or else the last by the playhead.
    std::optional<std::size_t> programStep() const;
    /// That step has been stepped to, so others of its instant may be still to come.
    bool isAtProgramStep() const;
    /// Pauses after the next step of a task or a thread, or with -1 after the one before.
    void stepProgram(int way);
    void seekToEnd();
    /// Brings a paused playhead up to `moment`, once the run has been computed.
    void revealWhenReady(Time moment);
    /// Pauses, and goes to `moment` once the run has been computed.
    void pauseWhenReady(Time moment);

    JobId selected() const { return m_selected; }
    void select(JobId job);
    /// The job with the next id, or with -1 the one before; it wraps around.
    void selectNext(int way);
    /// The client or the server that is looked at closely. Selecting a job closes it.
    const Opened &opened() const { return m_opened; }
    void open(const Opened &opened);
    const std::vector<JobId> &highlighted() const { return m_highlighted; }
    /// Until another run starts.
    void highlight(std::vector<JobId> jobs);
    /// The server's settings are for the user to find out. This too holds until another run starts.
    void hideServer(bool hidden);
    bool hidesServer() const { return m_hidesServer; }

signals:
    /// Another run has begun, from time 0.
    void started();
    /// The shown run, its trace or its end has changed.
    void changed();
    void selectionChanged();

private:
    void startAgain();
    void follow();
    void dropLostSelection();
    bool awaitsUser() const;

    const Comparison &m_runs;
    Playhead m_playhead;
    std::optional<std::size_t> m_programStep;
    JobId m_selected = JobId::None;
    Opened m_opened;
    std::vector<JobId> m_highlighted;
    bool m_hidesServer = false;
    std::optional<Time> m_toReveal;
    std::optional<Time> m_toPauseAt;
};

} // namespace qs

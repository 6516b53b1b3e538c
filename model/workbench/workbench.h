#pragma once

#include "document.h"
#include "view_state.h"
#include "watch_order.h"

namespace qs {

struct Upload;

/// How the document is run.
enum class Mode : std::uint8_t { Live, Simulated };

/// Holds the document, the runs and the view of them, and decides which runs are on screen.
/// Anything that would end an upload or a watch, or lose unsaved changes, is confirmed here.
class Workbench final : public QObject
{
    Q_OBJECT

public:
    /// Each returns whether the user agrees. Where one is unset, the user does.
    struct Questions
    {
        std::function<bool()> confirmDiscard;
        std::function<bool(const QString &question)> confirmEndOfTraffic;
    };

    Workbench();

    Document &document() { return m_document; }
    const Document &document() const { return m_document; }
    const Comparison &runs() const { return m_runs; }
    ViewState &view() { return m_view; }
    const ViewState &view() const { return m_view; }
    /// The run that is shown.
    Source &source() { return m_runs.shown(); }
    const Source &source() const { return m_runs.shown(); }
    /// Unset while the run on screen is not made from the document: a recording, or outside
    /// traffic.
    std::optional<Mode> mode() const;
    /// False during outside traffic, such as an upload, which leaves the document as it is.
    bool showsDocument() const { return source().capabilities().showsDocument; }
    /// What the side panel shows: that of outside traffic, or else the document's.
    const Scenario &scenario() const;
    /// The moment of the run whose limit and server the controls show.
    Time momentOfControls() const;
    /// What an upload or a watch starts with: the settings that the controls show.
    Scenario settingsShown() const;
    /// Whether the file is the recording, a capture, a program or an uploaded file of what is
    /// shown.
    bool isMadeFrom(const QString &path);

    void setQuestions(Questions questions) { m_questions = std::move(questions); }
    bool confirmEndOfTraffic();
    /// That, and whether unsaved changes may go. To be asked before any of the next three.
    bool confirmReplace();

    /// Live or simulated as before, unless a mode is given.
    void open(Variants variants, const Document::Origin &origin = {},
              std::optional<Mode> mode = {});
    /// `fitted` is the document, where the recording's own scenario does not describe its server.
    void openRecording(TracedRun recorded, bool wasLive, const QString &path,
                       const std::optional<Scenario> &fitted);
    /// Shows the scene alone: the queue is held, and `caption` describes it. Neither is in the
    /// document, and both go with the next run.
    void preview(const Scenario &scenario, const QString &caption);

    /// One step of the history. False if the user would rather keep their traffic.
    bool change(const QString &step, VariantSet variants, Playback playback = Playback::FromStart,
                std::optional<Mode> mode = {});
    /// The same for `variants` that have gained `command`, which a live run obeys as it goes.
    void addCommand(const QString &step, VariantSet variants, const Command &command);
    void undo() { moveInHistory(&Document::undo); }
    void redo() { moveInHistory(&Document::redo); }
    void chooseVariant(std::size_t index);

    void setMode(Mode mode);
    void restart();
    void upload(const std::shared_ptr<const Upload> &upload);
    void watch(const WatchOrder &order);
    /// Takes the place of what is shown, if the user agrees, and leaves the document as it is.
    void showTraffic(std::unique_ptr<Source> traffic);
    /// Back to the document's own run.
    void endOutsideTraffic();

    /// Until another run starts, this one stays as it is: Restart only rewinds it, and a change to
    /// it is refused with `reason`. An empty reason ends that.
    void lock(const QString &reason) { m_lockReason = reason; }
    bool isLocked() const { return !m_lockReason.isEmpty(); }
    /// If it is locked, this also tells the user why.
    bool refusesChanges();

    /// Says why nothing has happened, and resets the controls to the actual state.
    void refuse(const QString &message);

signals:
    /// Anything that a control shows.
    void changed();
    void refused(const QString &message);
    void noted(const QString &message);

private:
    void runDocument(Playback playback = Playback::FromStart);
    void moveInHistory(void (Document::*move)());
    void handleFailure(const QString &cause);
    void reportBound();
    void note(const QString &message);

    Document m_document;
    Comparison m_runs;
    ViewState m_view;
    Questions m_questions;
    QString m_lockReason;
    Mode m_mode = Mode::Live; ///< In which the document runs.
};

} // namespace qs

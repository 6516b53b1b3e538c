#include "workbench.h"

#include "files.h"
#include "recorded_source.h"
#include "scenario_edits.h"
#include "summary_text.h"
#include "upload_source.h"
#include "watch_scenario.h"
#include "watched_source.h"

#include <cassert>

namespace qs {

Workbench::Workbench() : m_view(m_runs)
{
    connect(&m_view, &ViewState::changed, this, &Workbench::changed);
    connect(&m_view, &ViewState::started, this, [this] { m_lockReason.clear(); });
    connect(&m_runs, &Comparison::changed, this, &Workbench::reportBound);
    connect(&m_runs, &Comparison::failed, this, &Workbench::handleFailure);
    connect(&m_document, &Document::replaced, this, [this] { m_view.select(JobId::None); });
}

std::optional<Mode> Workbench::mode() const
{
    const bool runsDocument = source().capabilities().restart == Capabilities::Restart::RunDocument;
    return runsDocument ? std::optional(m_mode) : std::nullopt;
}

const Scenario &Workbench::scenario() const
{
    return showsDocument() ? m_document.scenario() : source().scenario();
}

// Where no command can be given, the controls show and change how the run starts.
Time Workbench::momentOfControls() const
{
    return m_view.takesCommands() ? m_view.commandTime() : Time();
}

Scenario Workbench::settingsShown() const
{
    Scenario settings = withSettingsOf(momentOfControls(), scenario());
    settings.program.reset();
    // An upload to a real server has no model of one to pass on.
    if (!source().capabilities().seesServer) {
        settings.network = m_document.scenario().network;
        copyServers(m_document.scenario(), settings);
    }
    return settings;
}

bool Workbench::isMadeFrom(const QString &path)
{
    QStringList inputs = m_document.sources();
    for (const Scenario &variant : m_document.variants().all()) {
        if (variant.program)
            inputs << QString::fromStdString(variant.program->path);
    }
    const SentFiles *sent = source().files();
    return (sent != nullptr && sent->reads(path))
           || std::ranges::any_of(inputs,
                                  [&](const QString &input) { return isSameFile(path, input); });
}

bool Workbench::confirmEndOfTraffic()
{
    const QString question = source().texts().questionBeforeEnding;
    if (question.isEmpty() || !m_questions.confirmEndOfTraffic
        || m_questions.confirmEndOfTraffic(question))
        return true;
    emit changed();
    return false;
}

bool Workbench::confirmReplace()
{
    return confirmEndOfTraffic()
           && (!m_document.isModified() || !m_questions.confirmDiscard
               || m_questions.confirmDiscard());
}

void Workbench::open(Variants variants, const Document::Origin &origin, std::optional<Mode> mode)
{
    m_mode = mode.value_or(m_mode);
    m_document.open(std::move(variants), origin);
    runDocument();
}

void Workbench::openRecording(TracedRun recorded, bool wasLive, const QString &path,
                              const std::optional<Scenario> &fitted)
{
    m_mode = Mode::Simulated;
    m_document.open({fitted.value_or(recorded.trace->scenario())}, {.sources = {path}});
    m_runs.showOnly(std::make_unique<RecordedSource>(std::move(recorded), wasLive));
}

void Workbench::preview(const Scenario &scenario, const QString &caption)
{
    m_mode = Mode::Simulated;
    m_document.open({scenario}, {});
    Scenario scene = asItRuns(scenario);
    scene.insert({{}, HoldQueue()});
    scene.description = caption.toStdString();
    m_runs.preview(scene);
    m_view.playhead().pause();
}

bool Workbench::change(const QString &step, VariantSet variants, Playback playback,
                       std::optional<Mode> mode)
{
    if (!confirmEndOfTraffic())
        return false;
    m_mode = mode.value_or(m_mode);
    m_document.change(step, std::move(variants));
    runDocument(playback);
    return true;
}

void Workbench::addCommand(const QString &step, VariantSet variants, const Command &command)
{
    assert(showsDocument());
    m_document.change(step, std::move(variants));
    if (source().canObey()) {
        source().obey(command);
        return;
    }
    runDocument(Playback::GoesOn);
    m_view.revealWhenReady(command.at);
}

void Workbench::moveInHistory(void (Document::*move)())
{
    if (!confirmEndOfTraffic())
        return;
    const Variants before = m_document.variants().all();
    (m_document.*move)();
    const bool hasSameStart =
        std::ranges::equal(before, m_document.variants().all(), differOnlyInCommands);
    runDocument(hasSameStart ? Playback::GoesOn : Playback::FromStart);
}

void Workbench::chooseVariant(std::size_t index)
{
    if (index >= m_runs.size() || m_runs.size() != m_document.variants().size())
        return;
    m_document.chooseVariant(index);
    m_runs.show(index);
}

void Workbench::setMode(Mode mode)
{
    if (mode == this->mode() || refusesChanges()) {
        emit changed();
    } else if (mode == Mode::Live && m_document.variants().isComparison()) {
        refuse(Tr::tr("A comparison is always simulated, so that its variants get the same random "
                      "draws. Leave the comparison to go live."));
    } else if (confirmEndOfTraffic()) {
        m_mode = mode;
        runDocument();
    }
}

void Workbench::restart()
{
    using Restart = Capabilities::Restart;
    switch (isLocked() ? Restart::Replay : source().capabilities().restart) {
    case Restart::Replay:
        m_view.playhead().seek(Time());
        m_view.playhead().play();
        note(source().texts().replaying);
        break;
    case Restart::Repeat:
        showTraffic(source().repeat(settingsShown()));
        break;
    case Restart::RunDocument:
        runDocument();
        if (m_document.isModified() && !m_document.scenario().commands.empty())
            note(Tr::tr("Your timed commands play again. The Edit menu can clear them, or "
                        "start with the limit and server that you set last."));
        break;
    }
}

void Workbench::upload(const std::shared_ptr<const Upload> &upload)
{
    if (upload->files.empty()) {
        const QString notes = UploadSource::notesOn(*upload);
        note(notes.isEmpty() ? Tr::tr("There are no files to upload.")
                             : notes + Tr::tr(" Nothing is sent."));
    } else {
        showTraffic(std::make_unique<UploadSource>(upload, settingsShown()));
    }
}

// A scenario with events plays them from its start, wherever the playhead is.
void Workbench::watch(const WatchOrder &order)
{
    Scenario settings = settingsShown();
    if (order.upstream && !order.injectsFaults)
        settings = {};
    else if (showsDocument() && !scenarioOfWatch(scenario()).commands.empty())
        settings = scenario();
    showTraffic(std::make_unique<WatchedSource>(order, settings));
}

void Workbench::showTraffic(std::unique_ptr<Source> traffic)
{
    if (!confirmEndOfTraffic())
        return;
    m_runs.showOnly(std::move(traffic));
    note(source().texts().opening);
}

void Workbench::endOutsideTraffic()
{
    if (!showsDocument() && confirmEndOfTraffic())
        runDocument();
}

void Workbench::note(const QString &message)
{
    if (!message.isEmpty())
        emit noted(message);
}

bool Workbench::refusesChanges()
{
    if (isLocked())
        refuse(m_lockReason);
    return isLocked();
}

void Workbench::refuse(const QString &message)
{
    emit changed();
    emit refused(message);
}

void Workbench::runDocument(Playback playback)
{
    const QString closingWords = source().texts().closing;
    const VariantSet &variants = m_document.variants();
    Variants running;
    std::ranges::transform(variants.all(), std::back_inserter(running), asItRuns);
    if (variants.isComparison())
        m_mode = Mode::Simulated;
    if (m_mode == Mode::Live)
        m_runs.showOnly(std::make_unique<TrafficSource>(running[variants.chosenIndex()]));
    else
        m_runs.simulate(running, variants.chosenIndex(), playback);
    note(closingWords);
}

void Workbench::handleFailure(const QString &cause)
{
    const QString message = source().failureText(cause);
    if (source().capabilities().grows) {
        m_mode = Mode::Simulated;
        runDocument();
    }
    refuse(message);
}

void Workbench::reportBound()
{
    const Source &run = m_runs.shown();
    // A program's failure is shown at its line.
    if (!run.isBusy() && run.summary() && run.summary()->end.hitBound()
        && run.summary()->end.reason != EndReason::ProgramFailed)
        emit refused(endReasonText(run.summary()->end.reason));
}

} // namespace qs

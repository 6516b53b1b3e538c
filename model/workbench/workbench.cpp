#include "workbench.h"

#include "files.h"
#include "recorded_source.h"
#include "scenario_edits.h"
#include "summary_text.h"
#include "upload_source.h"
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

TrafficSource *Workbench::outsideTraffic() const
{
    return mode() == Mode::Live ? nullptr : m_runs.shownAs<TrafficSource>();
}

const Scenario &Workbench::scenario() const
{
    return outsideTraffic() != nullptr ? outsideTraffic()->scenario() : m_document.scenario();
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
    if (const auto *sent = m_runs.shownAs<UploadSource>();
        sent != nullptr && !sent->goesToEmbeddedServer()) {
        settings.network = m_document.scenario().network;
        copyServers(m_document.scenario(), settings);
    }
    return settings;
}

bool Workbench::isMadeFrom(const QString &path) const
{
    QStringList inputs = m_document.sources();
    for (const Scenario &variant : m_document.variants().all()) {
        if (variant.program)
            inputs << QString::fromStdString(variant.program->path);
    }
    const auto *sent = m_runs.shownAs<UploadSource>();
    return (sent != nullptr && sent->upload()->reads(path))
           || std::ranges::any_of(inputs,
                                  [&](const QString &input) { return isSameFile(path, input); });
}

bool Workbench::confirmEndOfTraffic()
{
    const QString question =
        outsideTraffic() != nullptr ? outsideTraffic()->questionBeforeEnding() : QString();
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

void Workbench::openRecording(TracedRun recorded, bool wasLive, const QString &path)
{
    m_mode = Mode::Simulated;
    m_document.open({recorded.trace->scenario()}, {.sources = {path}});
    m_runs.showOnly(std::make_unique<RecordedSource>(std::move(recorded), wasLive));
}

void Workbench::preview(const Scenario &scenario, const QString &caption)
{
    m_mode = Mode::Simulated;
    m_document.open({scenario}, {});
    Scenario scene = asItRuns(scenario);
    scene.insert({{}, HoldQueue()});
    scene.description = caption.toStdString();
    m_runs.simulate({scene}, 0, Playback::FromStart);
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
    assert(outsideTraffic() == nullptr);
    m_document.change(step, std::move(variants));
    if (auto *live = m_runs.shownAs<TrafficSource>(); live != nullptr && live->takesCommands()) {
        live->obey(command);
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
    assert(mode == Mode::Live || mode == Mode::Simulated);
    if (mode == this->mode() || refusesChanges()) {
        emit changed();
    } else if (mode == Mode::Live && m_document.variants().isComparison()) {
        refuse(Tr::tr("A comparison is always simulated, so that its variants meet the same luck. "
                      "Leave it to go live."));
    } else if (confirmEndOfTraffic()) {
        m_mode = mode;
        runDocument();
    }
}

void Workbench::restart()
{
    const auto *sent = m_runs.shownAs<UploadSource>();
    // Files go to someone's server only when the user has just said so.
    if (!m_lockReason.isEmpty() || mode() == Mode::Recorded
        || (sent != nullptr && !sent->goesToEmbeddedServer())) {
        m_view.playhead().seek(Time());
        m_view.playhead().play();
        if (sent != nullptr)
            emit noted(Tr::tr("This replays the upload so far. No file is sent again."));
    } else if (sent != nullptr) {
        upload(std::shared_ptr(sent->upload()));
    } else if (const auto *watched = m_runs.shownAs<WatchedSource>()) {
        watch(watched->port());
    } else {
        runDocument();
        if (m_document.isModified() && !m_document.scenario().commands.empty())
            emit noted(Tr::tr("Your timed commands play again. The Edit menu can clear them, or "
                              "start with the limit and server that you set last."));
    }
}

void Workbench::upload(const std::shared_ptr<const Upload> &upload)
{
    const QString notes = (upload->notes + firstOfMany(upload->leftOut)).join(u'\n');
    if (upload->files.empty()) {
        emit noted(notes.isEmpty() ? Tr::tr("There are no files to upload.")
                                   : notes + Tr::tr(" Nothing is sent."));
    } else if (confirmEndOfTraffic()) {
        m_runs.showOnly(std::make_unique<UploadSource>(upload, settingsShown()));
        if (!notes.isEmpty())
            emit noted(notes);
    }
}

void Workbench::watch(quint16 port)
{
    if (confirmEndOfTraffic())
        m_runs.showOnly(std::make_unique<WatchedSource>(port, settingsShown()));
}

void Workbench::endOutsideTraffic()
{
    if (outsideTraffic() != nullptr && confirmEndOfTraffic())
        runDocument();
}

bool Workbench::refusesChanges()
{
    if (!m_lockReason.isEmpty())
        refuse(m_lockReason);
    return !m_lockReason.isEmpty();
}

void Workbench::refuse(const QString &message)
{
    emit changed();
    emit refused(message);
}

void Workbench::runDocument(Playback playback)
{
    const QString closingWords =
        outsideTraffic() != nullptr ? outsideTraffic()->closingWords() : QString();
    const VariantSet &variants = m_document.variants();
    Variants running;
    std::ranges::transform(variants.all(), std::back_inserter(running), asItRuns);
    if (variants.isComparison())
        m_mode = Mode::Simulated;
    if (m_mode == Mode::Live)
        m_runs.showOnly(std::make_unique<TrafficSource>(running[variants.chosenIndex()]));
    else
        m_runs.simulate(running, variants.chosenIndex(), playback);
    if (!closingWords.isEmpty())
        emit noted(closingWords);
}

void Workbench::handleFailure(const QString &cause)
{
    const auto *traffic = m_runs.shownAs<TrafficSource>();
    const QString message = traffic != nullptr ? traffic->failureText(cause) : cause;
    if (traffic != nullptr) {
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

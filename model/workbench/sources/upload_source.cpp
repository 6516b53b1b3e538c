#include "upload_source.h"

#include "format.h"
#include "resume_log.h"
#include "upload_transport.h"

namespace qs {

namespace {

Scenario namedUploadScenario(const Upload &upload, Scenario settings)
{
    settings.name =
        plural(std::ssize(upload.files), Tr::tr("Upload of 1 file"), Tr::tr("Upload of %1 files"))
            .toStdString();
    settings.description.clear();
    if (upload.destination.isResumable() && settings.client.retry.max == 0)
        settings.client.retry = retriesOfResumableUploads();
    return uploadScenario(upload, std::move(settings));
}

} // namespace

UploadSource::UploadSource(const std::shared_ptr<const Upload> &upload, const Scenario &settings)
    : TrafficSource(namedUploadScenario(*upload, settings), {upload}), m_upload(upload),
      m_notes(notesOn(*upload)), m_progress(scenario()), m_unsent(upload->files.size())
{}

void UploadSource::record(const Event &event)
{
    TrafficSource::record(event);
    m_progress.record(event);
    m_unsent.record(event);
}

void UploadSource::noteFileAnswer(const FileAnswer &answer)
{
    if (!answer.note.isEmpty()) {
        constexpr qsizetype kMaxShown = 3;
        m_latestNotes << Tr::tr("%1: %2.").arg(printable(nameOf(answer.file)), answer.note);
        m_latestNotes = m_latestNotes.last(std::min(m_latestNotes.size(), kMaxShown));
        return;
    }
    m_unsent.noteMessage(answer.file, answer.message);
    if (answer.version != HttpVersion::Unknown)
        m_version = answer.version;
}

Capabilities UploadSource::capabilities() const
{
    using Restart = Capabilities::Restart;
    return {.isReal = true,
            .grows = true,
            .showsDocument = false,
            .seesServer = goesToEmbeddedServer(),
            .needsImport = true,
            // Files go to someone's server only when the user has just said so.
            .restart = goesToEmbeddedServer() ? Restart::Repeat : Restart::Replay};
}

QString UploadSource::notesOn(const Upload &upload)
{
    return (upload.notes + firstOfMany(upload.leftOut)).join(u'\n');
}

SourceTexts UploadSource::texts() const
{
    const bool isOver = summary() && summary()->end.reason != EndReason::Stalled;
    return {.opening = m_notes,
            .replaying = Tr::tr("This replays the upload so far. No file is sent again."),
            .whyJobsAreFixed = Tr::tr("During an upload, the files are the only jobs."),
            .endAction = isOver ? Tr::tr("&Back to my scenario") : Tr::tr("&End the upload"),
            .questionBeforeEnding = questionBeforeEnding(),
            .closing = Tr::tr("The upload has ended. %1 What you see now is your scenario, and "
                              "sends no files.")
                           .arg(confirmedText())};
}

QString UploadSource::whereFilesGo() const
{
    if (goesToEmbeddedServer())
        return Tr::tr("Real files, to the embedded server");
    const Destination &to = m_upload->destination;
    QString host =
        to.bucket.isEmpty() ? shownHost(to) : Tr::tr("s3://%1 at %2").arg(to.bucket, shownHost(to));
    if (m_version != HttpVersion::Unknown)
        host = Tr::tr("%1 (%2)").arg(host, httpVersionName(m_version));
    return (leavesMachine(to) ? Tr::tr("Traffic leaves this machine: %1")
                              : Tr::tr("Real files, to %1"))
        .arg(host);
}

std::optional<TrafficStatus> UploadSource::status(Time now) const
{
    const Destination &to = m_upload->destination;
    const QString logFault = m_upload->log && m_upload->log->hasFailed()
                                 ? Tr::tr("The resume log cannot be written. ")
                                 : QString();
    return TrafficStatus{.where = whereFilesGo(),
                         .figures = m_progress.text(now),
                         .trouble = (logFault + m_unsent.text()).trimmed(),
                         .remark = m_latestNotes.join(u'\n'),
                         .leavesMachine = leavesMachine(to),
                         .progress = m_progress.fraction()};
}

std::unique_ptr<Source> UploadSource::repeat(const Scenario &settings) const
{
    return std::make_unique<UploadSource>(m_upload, settings);
}

void UploadSource::obey(const Command &command)
{
    const auto *set = command.as<SetLimit>();
    const int room =
        UploadTransport::capacityFor(m_upload->destination) / m_upload->destination.parts.atOnce;
    const bool overflows =
        set != nullptr && set->limit > room && std::ssize(m_upload->files) > room;
    obeyAll({overflows ? Command{command.at, SetLimit{room}} : command});
}

bool UploadSource::canRetry(std::int64_t files) const
{
    return files > 0 && canObey() && std::ssize(scenario().commands) + files <= kMaxCommands;
}

void UploadSource::retry(const std::vector<JobId> &files, Time now)
{
    if (!canRetry(std::ssize(files)))
        return;
    std::vector<Command> commands;
    commands.reserve(files.size());
    for (const JobId file : files)
        commands.push_back({now, RetryJob{file}});
    obeyAll(commands);
}

QString UploadSource::fateOfParts() const
{
    if (!m_upload->destination.isResumable() || confirmedFiles() == std::ssize(m_upload->files))
        return {};
    return m_upload->log
               ? Tr::tr(
                   "The parts that arrived are kept: upload with the same resume log to go on.")
               : Tr::tr("Without a resume log, the parts of unfinished files are discarded.");
}

QString UploadSource::confirmedText() const
{
    const QString count =
        Tr::tr("The server has confirmed %1 of %2.")
            .arg(formatCount(confirmedFiles()),
                 plural(std::ssize(m_upload->files), Tr::tr("1 file"), Tr::tr("%1 files")));
    return (count + u' ' + fateOfParts()).trimmed();
}

QString UploadSource::questionBeforeEnding() const
{
    if (confirmedFiles() == std::ssize(m_upload->files))
        return {};
    return (summary()
                ? Tr::tr("End the upload? %1 You will no longer see which are missing.")
                : Tr::tr("Stop sending? It goes on while you decide, and what is still unsent "
                         "then is left out. %1"))
        .arg(confirmedText());
}

QString UploadSource::failureText(const QString &cause) const
{
    return Tr::tr("The files were not sent. %1").arg(cause);
}

} // namespace qs

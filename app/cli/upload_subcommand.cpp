#include "resume_log.h"
#include "run_report.h"
#include "upload_options.h"
#include "upload_text.h"
#include "upload_transport.h"

#include <set>

namespace qs {
namespace {

/// Tells of each file that was not uploaded.
class UploadOutcomes final : public EventSink
{
public:
    UploadOutcomes(const Upload &upload, RunReport &report) : m_upload(upload), m_report(report) {}

    bool logFailed() const { return m_logFailed; }
    /// Whether a file has failed whose upload the log keeps.
    bool leavesParts() const { return m_leavesParts; }
    /// Of the latest answer.
    HttpVersion version() const { return m_version; }

    void noteAnswer(const FileAnswer &answer)
    {
        if (!answer.note.isEmpty()) {
            m_report.note(
                Tr::tr("%1: %2").arg(m_upload.files[indexOf(answer.file)].name, answer.note));
            return;
        }
        m_messages[answer.file] = answer.message;
        if (answer.version != HttpVersion::Unknown)
            m_version = answer.version;
    }

    /// After Ctrl-C: the server may have stored these, though no log has them.
    void tellOfUnanswered() const
    {
        const QString form =
            !m_upload.destination.isResumable()
                ? Tr::tr("%1: interrupted before the answer came, so the server may have it; "
                         "the next upload sends it again")
            : m_upload.log ? Tr::tr("%1: interrupted; the same command goes on from there")
                           : Tr::tr("%1: interrupted; without --resume LOG, the next upload starts "
                                    "it again");
        for (const JobId job : m_unanswered)
            m_report.note(form.arg(m_upload.files[indexOf(job)].name));
    }

    void record(const Event &event) override
    {
        if (m_upload.destination.isResumable())
            noteUnfinished(event);
        else if (event.is<RequestSent>())
            m_unanswered.insert(event.job());
        else if (event.is<AttemptEnded>())
            m_unanswered.erase(event.job());
        const auto move = event.as<JobMoved>();
        if (!move || !hasEnded(move->phase))
            return;
        const UploadFile &file = m_upload.files[indexOf(event.job())];
        if (move->phase != Phase::Ok)
            m_report.note(Tr::tr("%1: %2").arg(
                file.name, explainUploadStatus(move->status, m_messages[event.job()])));
        else if (m_upload.log && m_upload.log->hasFailed() && !std::exchange(m_logFailed, true))
            m_report.note(Tr::tr("The log cannot be written, so --resume will send files again."));
        m_messages.erase(event.job());
        if (const auto *begun = m_upload.log ? m_upload.log->unfinishedUploadOf(file) : nullptr)
            m_leavesParts =
                m_leavesParts || (isRetried(move->status) && !begun->storedParts().empty());
    }

private:
    void noteUnfinished(const Event &event)
    {
        if (const auto move = event.as<JobMoved>(); move && needsSlot(move->phase))
            m_unanswered.insert(move->job);
        else if (move && hasEnded(move->phase))
            m_unanswered.erase(move->job);
    }

    const Upload &m_upload;
    RunReport &m_report;
    std::set<JobId> m_unanswered;
    std::map<JobId, QString> m_messages; ///< The server's, of files that have yet to end.
    HttpVersion m_version = HttpVersion::Unknown;
    bool m_logFailed = false;
    bool m_leavesParts = false;
};

void beginLog(ResumeLog &log, const QCommandLineParser &arguments)
{
    if (const QString doubt = log.doubt(); !doubt.isEmpty() && !isSet(arguments, "adopt")) {
        throw InputError(valueOf(arguments, "resume"),
                         Tr::tr("%1 Nothing was sent. To send everything, use a new log. If this "
                                "server and account already have what the log lists, add --adopt.")
                             .arg(doubt));
    }
    log.begin();
}

Exit uploadFiles(const QCommandLineParser &arguments)
{
    const QStringList words = urlAndPathsOf(arguments);
    const Scenario settings = uploadSettingsOf(arguments, words.first());
    const UploadOrder order{
        destinationOf(arguments, words.first(), settings.client.parts), words.mid(1),
        isSet(arguments, "resume") ? std::optional(valueOf(arguments, "resume")) : std::nullopt,
        isSet(arguments, "follow-links") ? OutwardLinks::Followed : OutwardLinks::LeftOut};
    if (isSet(arguments, "adopt") && !order.logPath)
        throw InputError(Tr::tr("--adopt needs --resume LOG"));
    Outputs outputs = RunReport::outputsOf(arguments, order.inputs());
    const auto upload = std::make_shared<Upload>(prepareUpload(order));
    outputs.refuseInputs([&](const QString &path) { return upload->reads(path); });
    if (upload->log)
        beginLog(*upload->log, arguments);
    for (const QString &note : upload->leftOut)
        printNote(note);
    if (upload->hasOutwardLinks)
        printNote(Tr::tr("To send what lies outside the folder too, add --follow-links."));
    for (const QString &note : upload->notes)
        printNote(note);

    const auto scenario = std::make_shared<Scenario>(uploadScenario(*upload, settings));
    RunReport report(arguments, std::move(outputs), scenario, true);
    report.showBytes();
    UploadOutcomes outcomes(*upload, report);
    std::vector<EventSink *> sinks = report.sinks();
    sinks.push_back(&outcomes);
    const RunEnd end = runUpload(*scenario, sinks, report.bounds(), upload,
                                 [&](const FileAnswer &answer) { outcomes.noteAnswer(answer); });
    outcomes.tellOfUnanswered();
    if (const HttpVersion version = outcomes.version(); version != HttpVersion::Unknown)
        report.setProtocol(
            {httpVersionName(version), describeHttpVersion(version, upload->destination)});
    if (outcomes.leavesParts())
        report.note(Tr::tr(
            "The log keeps the parts that arrived, so the same command goes on from there."));
    const Summary summary = report.finish(end);
    return report.exitCode(summary.ok == summary.jobs && !outcomes.logFailed() ? Exit::Ran
                                                                               : Exit::Failed);
}

} // namespace

Subcommand uploadSubcommand()
{
    const QList<Option> own{
        valueOption("resume", "LOG",
                    Tr::tr("Log what the server confirms, and go on from what the log has.")),
        flagOption(
            "adopt",
            Tr::tr("Skip or go on with the files in the log even if they were sent with other "
                   "credentials, or the log does not say where to.")),
        flagOption("follow-links", Tr::tr("Also send what a folder's links lead to outside it."))};
    return {QStringLiteral("upload"), Tr::tr("URL PATH... [options]"),
            Tr::tr("Upload files and folders, to a URL or to s3://BUCKET/PREFIX. {name} in the URL "
                   "stands for each file's name."),
            sendingOptions() + own + overrideOptions() + RunReport::options(), uploadFiles};
}

} // namespace qs

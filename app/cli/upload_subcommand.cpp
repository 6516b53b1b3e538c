#include "endpoint_options.h"
#include "fields.h"
#include "resume_log.h"
#include "run_report.h"
#include "scenario_reader.h"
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
    /// Of the latest answer.
    HttpVersion version() const { return m_version; }

    void noteAnswer(const FileAnswer &answer)
    {
        m_messages[answer.file] = answer.message;
        if (answer.version != HttpVersion::Unknown)
            m_version = answer.version;
    }

    /// After Ctrl-C: the server may have stored these, though no log has them.
    void tellOfUnanswered() const
    {
        for (const JobId job : m_unanswered) {
            m_report.note(
                Tr::tr("%1: interrupted before the answer came, so the server may have it; "
                       "the next upload sends it again")
                    .arg(m_upload.files[indexOf(job)].name));
        }
    }

    void record(const Event &event) override
    {
        if (event.is<RequestSent>())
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
    }

private:
    const Upload &m_upload;
    RunReport &m_report;
    std::set<JobId> m_unanswered;
    std::map<JobId, QString> m_messages; ///< The server's, of files that have yet to end.
    HttpVersion m_version = HttpVersion::Unknown;
    bool m_logFailed = false;
};

Destination destinationOf(const QCommandLineParser &arguments, const QString &url)
{
    if (url.isEmpty())
        throw InputError(Tr::tr("the URL is empty"));
    Destination destination;
    destination.makesFolders = isSet(arguments, "webdav");
    destination.detectsType = isSet(arguments, "detect-type");
    if (destination.makesFolders)
        destination.method = "PUT";
    readEndpoint(arguments, url, destination);
    destination.field = valueOf(arguments, "field");
    if (isSet(arguments, "field") && destination.field.isEmpty())
        throw InputError(Tr::tr("--field needs a name"));
    if (isSet(arguments, "stall-ms")) {
        const double ms = valueOf(arguments, "stall-ms").toDouble();
        destination.stallTimeout = ms > 0 ? fromMs(ms) : Time();
    }
    checkDestination(destination);
    return destination;
}

Scenario uploadSettingsOf(const QCommandLineParser &arguments)
{
    const QStringList overrides =
        overridesOf(arguments, {{"limit", fields::kLimit->pathText()},
                                {"retries", fields::kRetries->pathText()},
                                {"timeout-ms", fields::kTimeout->pathText()}});
    Json json = parseJson(R"({"jobs": [], "client": {"limit": 3}})");
    for (const QString &assignment : overrides)
        within(assignment, [&] { applyOverride(json, assignment); });
    if (!json["jobs"].empty() || json.contains("server") || json.contains("network")
        || json.contains("commands")) {
        throw InputError(Tr::tr("--set cannot change the jobs, commands, network or server of an "
                                "upload; it can change client fields"));
    }
    const Scenario settings = readScenario(json);
    if (settings.isFleet())
        throw InputError(Tr::tr("--set: an upload has one client and one server"));
    if (settings.client.hedge.isOn())
        throw InputError(
            Tr::tr("--set: an upload cannot hedge, since the server would get a file twice"));
    return settings;
}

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
    const QStringList words = operands(arguments, 2, std::numeric_limits<qsizetype>::max(),
                                       Tr::tr("a URL, and then files or folders"));
    const UploadOrder order{
        destinationOf(arguments, words.first()), words.mid(1),
        isSet(arguments, "resume") ? std::optional(valueOf(arguments, "resume")) : std::nullopt,
        isSet(arguments, "follow-links") ? OutwardLinks::Followed : OutwardLinks::LeftOut};
    const Scenario settings = uploadSettingsOf(arguments);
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
            {httpVersionName(version), describeHttpVersion(version, order.destination)});
    const Summary summary = report.finish(end);
    return report.exitCode(summary.ok == summary.jobs && !outcomes.logFailed() ? Exit::Ran
                                                                               : Exit::Failed);
}

} // namespace

Subcommand uploadSubcommand()
{
    const QList<Option> own{
        valueOption("limit", "N", Tr::tr("Send this many files at a time. Default: 3.")),
        valueOption("method", "POST|PUT", Tr::tr("Default: POST.")),
        valueOption("field", "NAME", Tr::tr("Send a multipart form with the file in this field.")),
        flagOption("webdav", Tr::tr("Use PUT, and first make each missing folder with MKCOL.")),
        flagOption("detect-type",
                   Tr::tr("Send each file with the media type that its name implies.")),
        valueOption("retries", "N",
                    Tr::tr("Default: 0, since a server may store a repeated POST twice.")),
        valueOption("timeout-ms", "T", Tr::tr("Give up an attempt that takes this long in all.")),
        valueOption("stall-ms", "T",
                    Tr::tr("Give up an attempt after this long with no progress. Default: 60000.")),
        valueOption("resume", "LOG",
                    Tr::tr("Log each confirmed file, and skip those that this URL already has.")),
        flagOption("adopt", Tr::tr("Skip the files in the log even if they were sent with other "
                                   "credentials, or the log does not say where to.")),
        flagOption("follow-links", Tr::tr("Also send what a folder's links lead to outside it."))};
    return {QStringLiteral("upload"), Tr::tr("URL PATH... [options]"),
            Tr::tr("Upload files and folders. {name} in the URL stands for each file's name."),
            own + endpointOptions() + overrideOptions() + RunReport::options(), uploadFiles};
}

} // namespace qs

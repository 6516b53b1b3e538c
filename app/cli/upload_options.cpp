#include "upload_options.h"

#include "endpoint_options.h"
#include "fields.h"
#include "presigned_url.h"
#include "s3_destination.h"
#include "scenario_reader.h"
#include "scenario_writer.h"

namespace qs {
namespace {

double partSizeIn(const QString &text)
{
    const double bytes = parseBytes(text).value_or(0);
    if (bytes < 1 || bytes > kMaxBodyBytes)
        throw InputError(Tr::tr("--part-size must be a size such as 8MiB, 500kB or 1048576"));
    return bytes;
}

Json defaultSettingsOfUpload(const QCommandLineParser &arguments, const QString &url)
{
    Scenario settings;
    settings.client.limit = 3;
    if (isS3Url(url) || isSet(arguments, "tus")) {
        settings.client.parts = {kDefaultPartBytes, isS3Url(url) ? kDefaultS3PartsAtOnce : 1};
        settings.client.retry = retriesOfResumableUploads();
    }
    if (isSet(arguments, "part-size"))
        settings.client.parts.sizeBytes = partSizeIn(valueOf(arguments, "part-size"));
    return scenarioToJson(settings);
}

} // namespace

QList<Option> sendingOptions()
{
    const QList<Option> own{
        valueOption("limit", "N", Tr::tr("Send this many files at a time. Default: 3.")),
        valueOption("method", "POST|PUT", Tr::tr("Default: POST, or for a presigned URL PUT.")),
        valueOption("field", "NAME", Tr::tr("Send a multipart form with the file in this field.")),
        repeatableOption("F|form", "name=value",
                         Tr::tr("Add a field to the form, or to tus's metadata.")),
        flagOption("webdav", Tr::tr("Use PUT, and first make each missing folder with MKCOL.")),
        flagOption("tus", Tr::tr("Send each file in parts to a tus server.")),
        valueOption("endpoint|endpoint-url", "URL",
                    Tr::tr("The store of an s3:// URL. Default: AWS_ENDPOINT_URL, or Amazon.")),
        valueOption("part-size", "SIZE", Tr::tr("For tus and S3. Default: 8MiB.")),
        valueOption("parts", "N",
                    Tr::tr("Send this many parts of a file to S3 at a time. Default: 4.")),
        flagOption("detect-type",
                   Tr::tr("Send each file with the media type that its name implies.")),
        valueOption("retries", "N",
                    Tr::tr("Default: 0, since a server may store a repeated POST twice; with tus "
                           "and S3, 6 for each part.")),
        valueOption("timeout-ms", "T", Tr::tr("Give up an attempt that takes this long in all.")),
        valueOption(
            "stall-ms", "T",
            Tr::tr("Give up an attempt after this long with no progress. Default: 60000."))};
    return own + endpointOptions();
}

QStringList urlAndPathsOf(const QCommandLineParser &arguments)
{
    // Whoever writes -F file=@PATH gives no path, and is told what to write.
    for (const QString &line : arguments.values(QStringLiteral("form")))
        parseFormField(line);
    QStringList words = operands(arguments, 2, std::numeric_limits<qsizetype>::max(),
                                 Tr::tr("a URL, and then files or folders"));
    if (!words.first().contains(u"://") && words.last().contains(u"://"))
        throw InputError(Tr::tr("the URL comes first, and then the files or folders"));
    return words;
}

Scenario uploadSettingsOf(const QCommandLineParser &arguments, const QString &url)
{
    const QStringList overrides =
        overridesOf(arguments, {{"limit", fields::kLimit->pathText()},
                                {"parts", fields::kPartsAtOnce->pathText()},
                                {"retries", fields::kRetries->pathText()},
                                {"timeout-ms", fields::kTimeout->pathText()}});
    Json json = defaultSettingsOfUpload(arguments, url);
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

Destination destinationOf(const QCommandLineParser &arguments, const QString &url,
                          const PartSettings &parts)
{
    if (url.isEmpty())
        throw InputError(Tr::tr("the URL is empty"));
    if (isSet(arguments, "endpoint") && !isS3Url(url))
        throw InputError(Tr::tr("--endpoint goes with a URL like s3://bucket/prefix"));
    if (isSet(arguments, "tus") && isS3Url(url))
        throw InputError(Tr::tr("--tus needs the http:// or https:// URL of a tus server"));
    Destination destination;
    destination.url = url;
    destination.parts = parts;
    destination.protocol = isSet(arguments, "tus") ? Protocol::Tus : Protocol::Plain;
    destination.makesFolders = isSet(arguments, "webdav");
    destination.detectsType = isSet(arguments, "detect-type");
    destination.field = valueOf(arguments, "field");
    if (isSet(arguments, "field") && destination.field.isEmpty())
        throw InputError(Tr::tr("--field needs a name"));
    for (const QString &line : arguments.values(QStringLiteral("form")))
        destination.fields << parseFormField(line);
    if (destination.makesFolders || isS3Url(url)
        || (isPresigned(destination) && destination.field.isEmpty()))
        destination.method = "PUT";
    readEndpoint(arguments, url, destination);
    if (const auto environment = QProcessEnvironment::systemEnvironment(); isS3Url(url)) {
        if (isSet(arguments, "endpoint") && valueOf(arguments, "endpoint").isEmpty())
            throw InputError(Tr::tr("--endpoint is empty")); // And not meant to be Amazon.
        aimAtS3(destination,
                isSet(arguments, "endpoint") ? valueOf(arguments, "endpoint")
                                             : s3EndpointIn(environment),
                s3AccountIn(environment));
    }
    if (isSet(arguments, "stall-ms")) {
        const double ms = valueOf(arguments, "stall-ms").toDouble();
        destination.stallTimeout = ms > 0 ? fromMs(ms) : Time();
    }
    checkDestination(destination);
    return destination;
}

} // namespace qs

#include "console.h"
#include "endpoint_options.h"
#include "http_client.h"
#include "outputs.h"
#include "probe.h"
#include "scenario_writer.h"
#include "subcommand.h"
#include "summary_json.h"

namespace qs {

namespace {

ProbeOrder probeOrderOf(const QCommandLineParser &arguments)
{
    ProbeOrder order;
    const QStringList urls =
        operands(arguments, isSet(arguments, "curl") ? 0 : 1, 1, Tr::tr("one URL, or --curl"));
    order.requests =
        requestPlanOf(arguments, urls.isEmpty() ? std::nullopt : std::optional(urls.first()));
    if (order.requests.bodies.size() > 1)
        order.jobs = static_cast<int>(std::min<qsizetype>(order.requests.bodies.size(), kMaxJobs));
    order.jobs = wholeNumberOf(arguments, "jobs", 1, kMaxJobs).value_or(order.jobs);

    ProbeBounds &bounds = order.bounds;
    bounds.maxLimit =
        wholeNumberOf(arguments, "max-limit", 1, kMaxLiveConnections).value_or(bounds.maxLimit);
    bounds.maxRequests = wholeNumberOf(arguments, "max-requests", 1, 100'000)
                             .value_or(usualMaxRequests(order.requests));
    if (const std::optional<int> seconds = wholeNumberOf(arguments, "max-seconds", 1, 3600))
        bounds.maxTime = std::chrono::seconds(*seconds);
    return order;
}

Json probeToJson(const ProbeReport &report)
{
    const auto rounded = [](double value) { return jsonNumber(std::round(value * 1e3) / 1e3); };
    Json json{{"steps", Json::array()},
              {"server", nullptr},
              {"client", nullptr},
              {"trial", nullptr},
              {"worst_error", nullptr},
              {"requests", report.requestsSent},
              {"doubts", jsonTexts(report.doubts)},
              {"verdict", report.verdict().toStdString()}};
    for (const ProbeStep &step : report.steps) {
        const bool hasTimes = step.perSecond > 0;
        json["steps"].push_back({{"limit", step.limit},
                                 {"requests", step.requests},
                                 {"per_s", rounded(step.perSecond)},
                                 {"p50_ms", hasTimes ? rounded(step.p50Ms) : Json()},
                                 {"p95_ms", hasTimes ? rounded(step.p95Ms) : Json()},
                                 {"errors", step.errors}});
    }
    if (report.version != HttpVersion::Unknown)
        json["protocol"] = httpVersionName(report.version).toStdString();
    if (report.server) {
        const Json scenario = scenarioToJson(report.server->scenario);
        json["server"] = scenario.value("server", Json::object());
        json["client"] = scenario.at("client");
        json["basis"] = scenario.at("measured").at("basis");
        json["predicted_ms"] = jsonMs(report.prediction.mean);
        json["worst_error"] = rounded(report.server->worstError);
        json["rtt_ms"] = jsonMs(report.server->scenario.network.rtt);
    }
    if (report.trial) {
        json["trial"] = summaryToJson(report.trial->measured);
        json["trial"]["predicted_ms"] = jsonMs(report.trial->predicted.mean);
    }
    return json;
}

Exit probeServer(const QCommandLineParser &arguments)
{
    const ProbeOrder order = probeOrderOf(arguments);
    Outputs outputs(arguments, {{"output", FileFormat::Scenario}},
                    inputsOfRequests(arguments, order.requests));

    printNote(announceProbe(order));
    ProgressBar bar;
    const auto tell = [&](const QString &line) {
        bar.erase();
        printNote(line);
    };
    const ProbeReport report = runProbe(
        order, {[&](const std::vector<ProbeStep> &steps, int) {
                    if (steps.size() > 1 || steps.back().perSecond > 0)
                        tell(describeProbeStep(steps.back()));
                },
                [&](const ClientSettings &) { tell(Tr::tr("Trying the advice on the server.")); },
                bar.follower(Tr::tr("probing"))});
    for (const QString &paragraph : report.paragraphs())
        tell(paragraph);

    if (isSet(arguments, "json"))
        printJson(probeToJson(report));
    if (!report.server)
        return Exit::Failed;
    if (report.end == RampEnd::Interrupted)
        outputs.markAsPartial();
    if (outputs.writesFile("output") || !isSet(arguments, "json"))
        outputs.writeOrPrint(
            [&](QIODevice &file) { writeScenario(file, report.server->scenario); });
    return outputs.exitCode(Exit::Ran);
}

} // namespace

Subcommand probeSubcommand()
{
    const QList<Option> own{
        valueOption("max-limit", "N", Tr::tr("Send at most this many at once. Default: 32.")),
        valueOption("max-seconds", "N", Tr::tr("Take at most this long. Default: 30.")),
        valueOption("max-requests", "N", Tr::tr("Send at most this many in all. Default: 5000.")),
        valueOption("jobs", "N",
                    Tr::tr("How many requests the advice is for. Default: 200, or one for each of "
                           "--data-lines.")),
        valueOption("o|output", "FILE", Tr::tr("Write the scenario here, not to standard output.")),
        Outputs::forceOption(),
        jsonOption()};
    return {QStringLiteral("probe"), Tr::tr("URL [options]"),
            Tr::tr("Measure a real server, advise a limit, a rate, a timeout and retries, and try "
                   "them on it."),
            own + requestOptions(), probeServer};
}

} // namespace qs

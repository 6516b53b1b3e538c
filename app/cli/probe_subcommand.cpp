#include "console.h"
#include "endpoint_options.h"
#include "http_client.h"
#include "outputs.h"
#include "probe.h"
#include "scenario_writer.h"
#include "subcommand.h"

namespace qs {

namespace {

ProbeOrder probeOrderOf(const QCommandLineParser &arguments)
{
    ProbeOrder order;
    readEndpoint(arguments, operands(arguments, 1, 1, Tr::tr("one URL")).first(), order.endpoint);
    order.bodyBytes = wholeNumberOf(arguments, "body-bytes", 0, 1'000'000'000).value_or(0);
    order.jobs = wholeNumberOf(arguments, "jobs", 1, kMaxJobs).value_or(order.jobs);

    ProbeBounds &bounds = order.bounds;
    bounds.maxLimit =
        wholeNumberOf(arguments, "max-limit", 1, kMaxLiveConnections).value_or(bounds.maxLimit);
    bounds.maxRequests =
        wholeNumberOf(arguments, "max-requests", 1, 100'000).value_or(bounds.maxRequests);
    if (const std::optional<int> seconds = wholeNumberOf(arguments, "max-seconds", 1, 3600))
        bounds.maxTime = std::chrono::seconds(*seconds);
    checkProbeOrder(order);
    return order;
}

Json probeToJson(const ProbeReport &report)
{
    const auto rounded = [](double value) { return jsonNumber(std::round(value * 1e3) / 1e3); };
    Json json{{"steps", Json::array()},
              {"server", nullptr},
              {"worst_error", nullptr},
              {"requests", report.traffic.requestsSent},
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
    if (report.traffic.version != HttpVersion::Unknown)
        json["protocol"] = httpVersionName(report.traffic.version).toStdString();
    if (report.scenario) {
        json["server"] = scenarioToJson(*report.scenario).value("server", Json::object());
        json["worst_error"] = rounded(report.worstError);
        json["rtt_ms"] = jsonMs(report.scenario->network.rtt);
    }
    return json;
}

Exit probeServer(const QCommandLineParser &arguments)
{
    const ProbeOrder order = probeOrderOf(arguments);
    Outputs outputs(arguments, {{"output", FileFormat::Scenario}}, {order.endpoint.caFile});

    printNote(announceProbe(order));
    ProgressBar bar;
    std::size_t told = 0;
    const auto tellSteps = [&](const std::vector<ProbeStep> &steps) {
        bar.erase();
        for (; told < steps.size(); ++told)
            printNote(describeProbeStep(steps[told]));
    };
    const ProbeReport report =
        runProbe(order, {[&](const LoadRamp &ramp) { tellSteps(ramp.steps()); },
                         bar.follower(Tr::tr("probing"))});
    bar.erase();
    if (report.scenario)
        tellSteps(report.steps);
    printNote(report.verdict());

    if (isSet(arguments, "json"))
        printJson(probeToJson(report));
    if (!report.scenario)
        return Exit::Failed;
    if (report.end == RampEnd::Interrupted)
        outputs.markAsPartial();
    if (outputs.writesFile("output") || !isSet(arguments, "json"))
        outputs.writeOrPrint([&](QIODevice &file) { writeScenario(file, *report.scenario); });
    return outputs.exitCode(Exit::Ran);
}

} // namespace

Subcommand probeSubcommand()
{
    const QList<Option> own{
        valueOption("max-limit", "N", Tr::tr("Send at most this many at once. Default: 32.")),
        valueOption("max-seconds", "N", Tr::tr("Take at most this long. Default: 30.")),
        valueOption("max-requests", "N", Tr::tr("Send at most this many in all. Default: 5000.")),
        valueOption("method", "M", Tr::tr("Default: GET.")),
        valueOption("body-bytes", "N", Tr::tr("Send a body of so many zeros with each request.")),
        valueOption("jobs", "N", Tr::tr("How many requests the scenario has. Default: 200.")),
        valueOption("o|output", "FILE", Tr::tr("Write the scenario here, not to standard output.")),
        Outputs::forceOption(),
        jsonOption()};
    return {QStringLiteral("probe"), Tr::tr("URL [options]"),
            Tr::tr("Measure a real server at rising concurrency, and make a scenario of it."),
            own + endpointOptions(), probeServer};
}

} // namespace qs

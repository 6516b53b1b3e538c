#include "platform.h"
#include "run_report.h"
#include "scenario_reader.h"
#include "scenario_writer.h"
#include "watch_scenario.h"
#include "watch_session.h"

namespace qs {
namespace {

/// The words after `--`, which the parser does not tell from a scenario's name.
QStringList commandToServe()
{
    const QStringList words = QCoreApplication::arguments();
    const qsizetype mark = words.indexOf(u"--");
    if (mark + 1 == words.size())
        throw InputError(Tr::tr("expected a command after --"));
    return mark < 0 ? QStringList() : words.mid(mark + 1);
}

Scenario settingsToServe(const QCommandLineParser &arguments, const QString &source)
{
    if (!source.isEmpty())
        return scenarioOf(source, overridesOf(arguments), JobsField::Optional);
    Json json = scenarioToJson(isSet(arguments, "upstream") ? Scenario() : defaultServeScenario());
    for (const QString &assignment : overridesOf(arguments))
        applyOverride(json, assignment);
    return readScenario(json);
}

Scenario servedScenario(const QCommandLineParser &arguments, const QString &source)
{
    const Scenario settings = settingsToServe(arguments, source);
    Scenario served = scenarioOfWatch(settings);
    served.name = settings.name;
    if (served.commands.size() < settings.commands.size())
        printNote(Tr::tr("The client is yours, so timed commands to the client are ignored."));
    if (settings.network != served.network) {
        printNote(Tr::tr("The network is the real one, so its settings are ignored. "
                         "server.service_ms adds a delay."));
    }
    return served;
}

std::optional<Endpoint> upstreamOf(const QCommandLineParser &arguments, quint16 ourPort)
{
    if (!isSet(arguments, "upstream")) {
        if (isSet(arguments, "cacert"))
            throw InputError(Tr::tr("--cacert is for --upstream"));
        return std::nullopt;
    }
    const Endpoint upstream{.url = valueOf(arguments, "upstream"),
                            .caFile = valueOf(arguments, "cacert")};
    within(QStringLiteral("--upstream"), [&] { checkUpstream(upstream, ourPort); });
    return upstream;
}

QHostAddress servedAddress(const QCommandLineParser &arguments)
{
    const QString text = valueOf(arguments, "bind");
    if (!isSet(arguments, "bind") || text == u"localhost")
        return {QHostAddress::LocalHost};
    QHostAddress address(text);
    if (address.isNull())
        throw InputError(Tr::tr("--bind: \"%1\" is not an IP address").arg(text));
    return address;
}

QUrl urlOfServer(const QHostAddress &address, quint16 port)
{
    QUrl url(QStringLiteral("http://"));
    url.setHost(address.toString());
    url.setPort(port);
    return url;
}

// Of no requests, or of only the first ones, a bound such as failed<=0 would hold for no reason.
QStringList missedGoals(const std::vector<Goal> &goals, const Json &summary, std::int64_t requests)
{
    if (!goals.empty() && requests == 0) {
        return {
            Tr::tr("No request came, so no goal is met. The program must send its requests to "
                   "Queuescope's address, which a command gets as QUEUESCOPE_URL and for {url}.")};
    }
    if (!goals.empty() && requests > summary.at("attempts").get<std::int64_t>())
        return {Tr::tr("Not all requests were counted, so no goal is known to be met.")};
    QStringList missed;
    for (const Goal &goal : goals) {
        if (!goal.isMetBy(summary))
            missed << Tr::tr("Goal missed: %1.").arg(goal.shortfall(summary));
    }
    return missed;
}

Exit serve(const QCommandLineParser &arguments)
{
    const QStringList command = commandToServe();
    QStringList words = operands(arguments, 0, 1 + command.size(),
                                 Tr::tr("at most one scenario, and any command after --"));
    const QString source = words.size() > command.size() ? words.first() : QString();
    const QHostAddress address = servedAddress(arguments);
    const int port =
        wholeNumberOf(arguments, "port", 0, 65'535).value_or(command.isEmpty() ? 3000 : 0);
    const std::vector<Goal> goals = goalsOf(arguments);
    const Outputs outputs =
        RunReport::outputsOf(arguments, filesAmong(words << valueOf(arguments, "cacert")));
    WatchSession session(arguments, servedScenario(arguments, source),
                         {upstreamOf(arguments, port)});
    session.server().listen(address, port);

    platform::interruptFlag();
    const QUrl url = urlOfServer(address, session.server().port());
    if (!command.isEmpty())
        session.startCommand(command, url);
    const QString listening = QStringLiteral("listening on %1").arg(url.toString());
    isSet(arguments, "json") ? printNote(listening) : printResult(listening + u'\n');
    if (!address.isLoopback()) {
        printNote(isSet(arguments, "upstream")
                      ? Tr::tr("Other machines can reach this server, and through it the upstream.")
                      : Tr::tr("Other machines can reach this server."));
    }
    QStringList failures;
    if (command.isEmpty())
        session.serveUntilInterrupted();
    else if (const QString failure = session.serveCommand(); !failure.isEmpty())
        failures << failure;

    const auto [summary, ofOutputs] = session.report(outputs);
    failures << missedGoals(goals, summary, session.server().requests());
    for (const QString &failure : failures)
        printNote(failure);
    if (ofOutputs != Exit::Ran)
        return ofOutputs;
    if (command.isEmpty() && goals.empty())
        return Exit::Interrupted;
    return failures.isEmpty() ? Exit::Ran : Exit::Failed;
}

} // namespace

Subcommand serveSubcommand()
{
    const QList<Option> own{
        valueOption("upstream", "URL",
                    Tr::tr("Pass each request on to this server. The scenario's server acts in "
                           "front of it.")),
        valueOption("cacert", "FILE", Tr::tr("Trust only the certificates in this PEM file.")),
        repeatableOption("goal", "BOUND",
                         Tr::tr("Exit with 1 unless this holds, such as peak_in_flight<=5.")),
        valueOption("port", "PORT",
                    Tr::tr("Default: 3000, or with a command 0, which picks a free port.")),
        valueOption("bind", "ADDRESS", Tr::tr("The address to listen on. Default: 127.0.0.1."))};
    return {QStringLiteral("serve"), Tr::tr("[SCENARIO] [options] [-- COMMAND...]"),
            Tr::tr("Watch any client, against the delay/error server or its own, until Ctrl-C or "
                   "the command's end."),
            own + overrideOptions() + RunReport::options(), serve};
}

} // namespace qs

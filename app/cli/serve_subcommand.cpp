#include "console.h"
#include "format.h"
#include "platform.h"
#include "scenario_reader.h"
#include "scenario_writer.h"
#include "subcommand.h"
#include "watched_server.h"

#include <QEventLoop>
#include <QTimer>
#include <QUrl>

namespace qs {
namespace {

Scenario servedScenario(const QCommandLineParser &arguments)
{
    const QStringList source = operands(arguments, 0, 1, Tr::tr("at most one scenario"));
    if (!source.isEmpty())
        return scenarioOf(source.first(), overridesOf(arguments));
    Json json = scenarioToJson(defaultServeScenario());
    for (const QString &assignment : overridesOf(arguments))
        applyOverride(json, assignment);
    return readScenario(json);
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

Exit serve(const QCommandLineParser &arguments)
{
    const QHostAddress address = servedAddress(arguments);
    const int port = wholeNumberOf(arguments, "port", 0, 65'535).value_or(3000);
    Scenario scenario = servedScenario(arguments);
    scenario.network = {}; // The client brings a real one.

    WatchedServer server(scenario, nullptr);
    server.listen(address, port);
    const std::atomic<bool> &interrupted = platform::interruptFlag();
    QUrl url(QStringLiteral("http://"));
    url.setHost(address.toString());
    url.setPort(server.port());
    printResult(QStringLiteral("listening on %1\n").arg(url.toString()));
    if (!address.isLoopback())
        printNote(Tr::tr("Other machines can reach this server."));

    QEventLoop loop;
    QTimer poll;
    QObject::connect(&poll, &QTimer::timeout, &loop, [&] {
        if (interrupted)
            loop.quit();
    });
    poll.start(std::chrono::milliseconds(100));
    loop.exec();
    printNote(Tr::tr("Requests: %1. Most open at once: %2.")
                  .arg(formatCount(server.requests()), formatCount(server.totals().peakInFlight)));
    return Exit::Interrupted;
}

} // namespace

Subcommand serveSubcommand()
{
    const QList<Option> own{
        valueOption("port", "PORT", Tr::tr("Default: 3000. 0 picks a free port.")),
        valueOption("bind", "ADDRESS", Tr::tr("The address to listen on. Default: 127.0.0.1."))};
    return {QStringLiteral("serve"), Tr::tr("[SCENARIO] [options]"),
            Tr::tr("Run the delay/error server for any client, until Ctrl-C."),
            own + overrideOptions(), serve};
}

} // namespace qs

#include "watched_source.h"

#include "tr.h"
#include "variants.h"

namespace qs {

namespace {

Scenario watchedScenario(const Scenario &settings)
{
    Scenario watched{.name = Tr::tr("Watching my client").toStdString(),
                     .seed = settings.seed,
                     .balancer = settings.balancer};
    copyServers(settings, watched);
    watched.client.limit = settings.client.limit;
    return watched;
}

} // namespace

WatchedSource::WatchedSource(quint16 port, const Scenario &settings)
    : TrafficSource(watchedScenario(settings), {.watchPort = port}), m_port(port)
{
    recordLimit(settings.client.limit);
}

// The server cannot know an outside client's limit; the side panel says what it should be.
void WatchedSource::record(const Event &event)
{
    if (event.is<LimitSet>())
        return;
    TrafficSource::record(event);
    m_figures.record(event);
}

void WatchedSource::noteObeyed(const Command &command)
{
    if (const auto *set = command.as<SetLimit>())
        recordLimit(set->limit);
}

void WatchedSource::recordLimit(int limit)
{
    const Event event{trace().lastTime(), LimitSet{limit}};
    TrafficSource::record(event);
    m_figures.record(event);
}

Capabilities WatchedSource::capabilities() const
{
    return {.isReal = true,
            .grows = true,
            .showsDocument = false,
            .controlsJobs = false,
            .needsImport = true,
            .restart = Capabilities::Restart::Repeat};
}

SourceTexts WatchedSource::texts() const
{
    const QString seen = trace().roster().size() == 0 ? Tr::tr("no requests") : m_figures.text();
    return {
        .whyJobsAreFixed = Tr::tr("While a client is watched, its requests are the only jobs."),
        .endAction = Tr::tr("&End the watch"),
        .questionBeforeEnding = Tr::tr(
            "Stop watching? The port will close, and the requests seen so far will be discarded."),
        .closing = Tr::tr("Stopped watching: %1. You are back at your scenario.").arg(seen)};
}

std::optional<TrafficStatus> WatchedSource::status(Time /*now*/) const
{
    return TrafficStatus{Tr::tr("Listening on http://127.0.0.1:%1").arg(m_port), m_figures.text()};
}

std::unique_ptr<Source> WatchedSource::repeat(const Scenario &settings) const
{
    return std::make_unique<WatchedSource>(m_port, settings);
}

QString WatchedSource::failureText(const QString &cause) const
{
    return Tr::tr("Cannot watch a client: %1").arg(cause);
}

} // namespace qs

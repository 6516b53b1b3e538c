#include "open_run.h"

#include "upload.h"

// The part of the open run that deals with real traffic: its own, an upload's or an outside
// client's.

namespace qs {

void OpenRun::openUpload(std::shared_ptr<const Upload> upload)
{
    if (upload->files.empty()) {
        emit refused(Tr::tr("There are no files to send there."));
        return;
    }
    Scenario settings = m_mode == Mode::Watching ? m_beforeWatch : nextScenario();
    settings.name =
        Tr::tr("Upload of %1")
            .arg(plural(std::ssize(upload->files), Tr::tr("1 file"), Tr::tr("%1 files")))
            .toStdString();
    settings.description.clear();
    Scenario scenario = uploadScenario(*upload, std::move(settings));
    leaveAll();
    m_mode = Mode::Live;
    m_upload = std::move(upload);
    m_mayUpload = true;
    start(std::move(scenario));
}

void OpenRun::watch(quint16 port)
{
    Scenario scenario = nextScenario();
    if (m_mode != Mode::Watching)
        m_beforeWatch = scenario;
    Scenario watched{.name = Tr::tr("Watching my client").toStdString(),
                     .seed = scenario.seed,
                     .server = scenario.server};
    watched.client.limit = scenario.client.limit;
    leaveAll();
    m_mode = Mode::Watching;
    m_watchPort = port;
    start(std::move(watched));
}

// Files go to someone's server only when the user has just said so, never as a side effect of
// starting again.
bool OpenRun::withdrawUpload()
{
    if (!m_upload || m_upload->destination.url.isEmpty() || std::exchange(m_mayUpload, false))
        return false;
    m_upload.reset();
    m_mode = Mode::Simulated;
    return true;
}

void OpenRun::startTraffic()
{
    LiveThread::Traffic traffic{m_upload};
    if (m_upload)
        m_uploadProgress.emplace(*m_base);
    if (m_mode == Mode::Watching) {
        traffic.watchPort = m_watchPort;
        m_watchFigures = {};
        recordLive(Event::of(EventKind::LimitSet, Time(), m_base->client.limit));
    }
    m_live = std::make_unique<LiveThread>(m_scenario, traffic);
    connect(m_live.get(), &LiveThread::hasNews, this, &OpenRun::takeLiveNews, Qt::QueuedConnection);
    m_live->start();
}

void OpenRun::recordLive(const Event &event)
{
    m_run.trace->record(event);
    if (m_uploadProgress)
        m_uploadProgress->record(event);
    if (m_mode == Mode::Watching)
        m_watchFigures.record(event);
}

void OpenRun::takeLiveNews()
{
    if (!m_live)
        return;
    const LiveThread::News news = m_live->takeNews();
    if (!news.failure.isEmpty()) {
        const QString form = m_mode == Mode::Watching
                                 ? Tr::tr("No client can be watched: %1")
                                 : Tr::tr("This run is simulated, because it cannot go live. %1");
        setMode(Mode::Simulated);
        emit refused(form.arg(news.failure));
        return;
    }
    for (const JobGroup &job : news.jobs)
        m_run.trace->addJobs(job);
    for (const Event &event : news.events) {
        // The server cannot know an outside client's limit; the side panel says what it should be.
        if (m_mode != Mode::Watching || event.kind != EventKind::LimitSet)
            recordLive(event);
    }
    if (news.clock)
        m_playhead.setClock(*news.clock);
    if (news.clock || news.port) {
        m_watchPort = news.port.value_or(m_watchPort);
        m_liveStarted = true;
        emit changed();
    }
    // An end from before the last command is over already.
    if (news.end && (m_given.empty() || news.end->at >= m_given.back().at)) {
        m_run.summary = summarise(trace(), *news.end);
        showEnd();
    }
}

void OpenRun::showLiveCommand(const Command &command)
{
    if (m_mode == Mode::Watching) {
        auto withRequests = std::make_shared<Scenario>(trace().scenario());
        withRequests->insert(command);
        m_run.trace->setScenario(withRequests);
        takeLiveNews();
        if (command.verb == Verb::SetLimit)
            recordLive(Event::of(EventKind::LimitSet, trace().lastTime(), command.limit));
    } else {
        m_run.trace->setScenario(m_scenario);
        m_run.summary.reset();
        m_playhead.setEnd(kNever);
        takeLiveNews();
    }
    m_playhead.goLive();
}

} // namespace qs

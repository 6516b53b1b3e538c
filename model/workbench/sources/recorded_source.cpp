#include "recorded_source.h"

#include "tr.h"
#include "watch_summary.h"

namespace qs {

RecordedSource::RecordedSource(TracedRun run, bool wasLive)
    : Source(run.trace->scenario()), m_wasLive(wasLive)
{
    m_run = std::move(run);
    if (!trace().watch() || !m_run.summary)
        return;
    ClientReview review;
    trace().replay(review);
    m_status = {.where = Tr::tr("Recording of a watched client"),
                .figures = watchFigures(trace(), *m_run.summary),
                .findings = review.findings()};
}

Capabilities RecordedSource::capabilities() const
{
    const bool hadRealServer = m_wasLive && trace().lacksServerEvents();
    return {.isReal = m_wasLive,
            .takesCommands = false,
            .controlsJobs = false,
            .seesServer = !hadRealServer,
            .needsImport = hadRealServer || trace().watch(),
            .restart = Capabilities::Restart::Replay};
}

SourceTexts RecordedSource::texts() const
{
    return {.titlePrefix = Tr::tr("Recording of "),
            .closing = trace().watch() ? Tr::tr(
                           "This is a simulation, and no longer the recording of your client.")
                                       : QString()};
}

} // namespace qs

#pragma once

#include "source.h"
#include "tr.h"

namespace qs {

/// A run that was read from a file.
class RecordedSource final : public Source
{
public:
    RecordedSource(TracedRun run, bool wasLive) : Source(run.trace->scenario()), m_wasLive(wasLive)
    {
        m_run = std::move(run);
    }

    Capabilities capabilities() const override
    {
        const bool hadRealServer = m_wasLive && trace().lacksServerEvents();
        return {.isReal = m_wasLive,
                .takesCommands = false,
                .controlsJobs = false,
                .seesServer = !hadRealServer,
                .needsImport = hadRealServer,
                .restart = Capabilities::Restart::Replay};
    }

    SourceTexts texts() const override { return {.titlePrefix = Tr::tr("Recording of ")}; }

private:
    bool m_wasLive;
};

} // namespace qs

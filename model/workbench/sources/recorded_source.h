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
        // The recording of an upload to a real server has requests, but none of the server's
        // events.
        return {.isReal = m_wasLive,
                .takesCommands = false,
                .controlsJobs = false,
                .needsImport = m_wasLive && trace().stays(Place::Work).size() == 0,
                .restart = Capabilities::Restart::Replay};
    }

    SourceTexts texts() const override { return {.titlePrefix = Tr::tr("Recording of ")}; }

private:
    bool m_wasLive;
};

} // namespace qs

#pragma once

#include "source.h"

namespace qs {

/// A run that was read from a file.
class RecordedSource final : public Source
{
public:
    RecordedSource(TracedRun run, bool wasLive);

    Capabilities capabilities() const override;
    SourceTexts texts() const override;
    std::optional<TrafficStatus> status(Time /*now*/) const override { return m_status; }

private:
    bool m_wasLive;
    std::optional<TrafficStatus> m_status; ///< Only of a watch.
};

} // namespace qs

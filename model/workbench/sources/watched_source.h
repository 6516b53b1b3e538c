#pragma once

#include "traffic_source.h"
#include "watch_figures.h"

namespace qs {

/// The requests of a client that is not ours, as the embedded server sees them.
class WatchedSource final : public TrafficSource
{
public:
    /// With the server of `settings`, and its limit as the one to compare with.
    WatchedSource(quint16 port, const Scenario &settings);

    Capabilities capabilities() const override;
    SourceTexts texts() const override;
    std::optional<TrafficStatus> status(Time now) const override;
    QString failureText(const QString &cause) const override;
    std::unique_ptr<Source> repeat(const Scenario &settings) const override;

    quint16 port() const { return m_port; }
    const WatchFigures &figures() const { return m_figures; }

private:
    void record(const Event &event) override;
    void noteObeyed(const Command &command) override;
    void noteListening(quint16 port) override { m_port = port; }
    void recordLimit(int limit);

    quint16 m_port;
    WatchFigures m_figures;
};

} // namespace qs

#pragma once

#include "traffic_source.h"

namespace qs {

/// The requests of a client that is not ours, on their way to the embedded server or to its own.
/// Once it is stopped, it keeps what it saw.
class WatchedSource final : public TrafficSource
{
public:
    /// With the servers and the timed commands of `settings`, and its limit as the one to compare
    /// with.
    WatchedSource(const WatchOrder &order, const Scenario &settings);

    Capabilities capabilities() const override;
    SourceTexts texts() const override;
    std::optional<TrafficStatus> status(Time now) const override;
    QString failureText(const QString &cause) const override;
    bool canObey() const override { return !m_isStopping; }
    bool stop() override;
    std::unique_ptr<Source> repeat(const Scenario &settings) const override;

    quint16 port() const { return m_order.port; }

private:
    void record(const Event &event) override;
    void noteObeyed(const Command &command) override;
    void noteListening(quint16 port) override { m_order.port = port; }
    void noteDoubt(const QString &doubt) override;
    void noteEnded() override;
    void review();

    WatchOrder m_order;
    Scenario m_start;
    ClientReview m_review;
    QTimer m_nextReview;
    QString m_figures;
    QStringList m_doubts; ///< Of the review. The server's are in the trace's scenario.
    std::vector<ClientFinding> m_findings;
    bool m_isStopping = false;
};

} // namespace qs

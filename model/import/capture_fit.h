#pragma once

#include "capture.h"
#include "server_fit.h"

namespace qs {

/// The server that captures of one workload show. Their rows are in order of start, and the first
/// capture is not empty.
class CaptureFit
{
public:
    explicit CaptureFit(const std::vector<Capture> &captures);

    bool isFitted() const { return m_fit.isKnown(); }
    /// For a fit that does not reproduce its capture: gives up its refusals, or else all of it.
    void retreat();

    /// Sets the server, the uplink, the round trip and what was measured.
    void applyTo(Scenario &scenario) const;
    /// For each row of the first capture, its service time on an idle server.
    std::vector<double> workOfFirst() const;
    /// Whether the fitted server would itself refuse such a request.
    bool explainsRefusal(const Capture::Row &row) const;
    /// What is known of the server, what is not, and how to measure the rest.
    QString verdict() const;

private:
    void measure(const Capture &capture, const std::vector<std::uint32_t> &kinds);
    void fit(const RefusalRule &refusals);
    Time servedFor(const Capture::Row &row) const;
    Measured range() const;
    QStringList doubts() const;
    QString describeKnee() const;
    QString whyAssumed() const;

    const std::vector<Capture> &m_captures;
    std::optional<double> m_uplink;
    bool m_hasOneServer = true;
    bool m_hasFailedReplay = false;
    std::vector<Measurement> m_measurements;   ///< None if the captures allow no fit.
    std::vector<std::uint32_t> m_rowOfRequest; ///< For the first measurement.
    int m_mostAtOnce = 0;
    ServerFit m_fit;
};

} // namespace qs

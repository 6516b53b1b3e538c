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

    /// Sets the server, the uplink, the round trip and what was measured.
    void applyTo(Scenario &scenario) const;
    /// For each row of the first capture, its service time on an idle server.
    std::vector<double> workOfFirst() const;
    /// Whether the fitted server would itself refuse such a request.
    bool explainsRefusal(const Capture::Row &row) const;
    /// What is known of the server, what is not, and how to measure the rest.
    QString verdict() const;

private:
    Measurement measure(const Capture &capture, const std::vector<std::uint32_t> &kinds,
                        std::vector<std::uint32_t> &rowOfRequest) const;
    Time servedFor(const Capture::Row &row) const;
    QString caveat() const;

    const std::vector<Capture> &m_captures;
    std::optional<double> m_uplink;
    bool m_hasOneServer = true;
    ServerFit m_fit;
    std::vector<std::uint32_t> m_rowOfRequest; ///< For the first measurement.
};

} // namespace qs

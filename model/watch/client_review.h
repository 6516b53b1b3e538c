#pragma once

#include "ledger.h"

#include <QStringList>

#include <unordered_map>

namespace qs {

/// Something that a client did which harms it or its server.
struct ClientFinding
{
    enum class Kind : std::uint8_t {
        IgnoredRetryAfter,
        NoBackoff,
        RetriesInLockstep,
        SentAgainAfterSuccess,
        IdleSlots,
    };

    Kind kind{};
    /// The first time that it shows, and a job that shows it.
    Time at{};
    JobId job = JobId::None;
    QString text;

    /// As in JSON: `no_backoff`.
    const char *kindName() const;
    bool operator==(const ClientFinding &) const = default;
};

/// Judges a client by its requests alone. It keeps to what it can show: a pattern that a
/// well-behaved client could make is no finding.
class ClientReview final : public EventSink
{
public:
    /// Jobs with the same method, URL and body.
    struct AlikeJobs
    {
        std::vector<JobId> jobs;
        bool onlyReads = false;
    };

    void record(const Event &event) override;

    const Ledger &ledger() const { return m_ledger; }
    /// At most one of each kind.
    std::vector<ClientFinding> findings() const;
    /// Where retries cannot be told from new requests.
    QStringList doubts() const;

private:
    Ledger m_ledger;
    std::unordered_map<std::uint32_t, Time> m_retryAfter; ///< By the index of the attempt.
    std::map<JobId, AlikeJobs> m_alike;
    std::vector<bool> m_isRepeat; ///< For each job.
};

} // namespace qs

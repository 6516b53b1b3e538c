#pragma once

#include "http_answer.h"
#include "quota_watch.h"

#include <array>

namespace qs {

struct ProbeBounds
{
    int maxLimit = 32;
    int maxRequests = 5000;
    Time maxTime = std::chrono::seconds(30);

    /// A quota that takes longer to come back is not waited for.
    Time longestWait() const { return maxTime / 3; }
    /// A request that others have overtaken for this long is taken to hang.
    Time hangsAfter() const { return std::max<Time>(maxTime / 6, std::chrono::seconds(2)); }
};

/// A 4xx that says what is wrong with the request itself, and nothing of the load.
inline bool rejectsItsContent(Status status)
{
    return std::ranges::count(std::array{400, 401, 402, 404, 409, 410, 412, 413, 415, 422},
                              code(status))
           > 0;
}

/// After so many failures in a row, the server is taken to accept no more.
inline constexpr int kFailuresOfShutOut = 12;

/// One request of a probe.
struct SentRequest
{
    Time start{};
    Time end = kNever;
    /// `Timeout` if it hung, and `Cancelled` if the probe stopped waiting for another reason.
    Status status = Status::None;
    /// Its time counts: its connection was warm, and the load was steady.
    bool isTimed = false;
    bool openedConnection = false;
    bool cameFromCache = false;
    std::optional<Time> retryAfter = {};

    double ms() const { return toMs(end - start); }
    /// By the server's doing.
    bool hasFailed() const
    {
        return !isSuccess(status) && status != Status::None && status != Status::Timeout
               && status != Status::Cancelled;
    }
};

/// All that a probe has sent and heard.
struct ProbeLog
{
    std::vector<SentRequest> requests; ///< In order of start.
    QuotaWatch quotas;
    HttpAnswer lastError; ///< Of those that came with a message. It is shown, but never saved.
    bool hidesFailures = false; ///< Some answer had a status of success, and a body that said no.
    HttpVersion version = HttpVersion::Unknown;

    void noteStart(Time now) { requests.push_back({now}); }
    void noteEnd(Time now, std::size_t request, const HttpAnswer &answer);
    /// Whether the last answers have all rejected their requests for their content.
    bool rejectsEverything() const { return m_rejectedInARow >= kFailuresOfShutOut; }
    /// The longest wait that the server has asked for.
    std::optional<Time> retryAfter() const;

private:
    int m_rejectedInARow = 0;
};

} // namespace qs

#pragma once

#include "link.h"
#include "timekeeper.h"

#include <functional>
#include <memory>

namespace qs {

/// Carries a live run's attempts to a server, and their replies back. It emits nothing about an
/// attempt before `send` has returned, nor after `replied` or `abort`.
class Transport : public QObject
{
    Q_OBJECT

public:
    /// The most attempts that can be in flight.
    virtual int capacity() const = 0;
    /// The modelled server at the far end; null for a real one.
    virtual const Link *model() const = 0;

    /// Gets ready for so many attempts at once, and then emits `ready`. Throws an `InputError`.
    virtual void open(int connections) = 0;
    /// With `paced`, the body is held back until `allow` lets it go.
    virtual void send(const Request &request, bool paced) = 0;
    virtual void allow(AttemptId id, qint64 bytes) = 0;
    virtual void abort(AttemptId id) = 0;
    virtual void changeServer(const ServerChange &change) = 0;

    virtual bool hasReachedServer(AttemptId id) const = 0;
    /// Whether nothing will ever come of the attempt, not even a failure.
    virtual bool waitsForever(AttemptId id) const = 0;

    // For a server that keeps the parts of a job.
    /// If they turn out to be wrong, `foundParts` says so before any reply.
    virtual std::optional<BegunParts> begunPartsOf(JobId /*job*/) const { return std::nullopt; }
    /// The job has ended. Unless that was a success, its parts are given up.
    virtual void closeJob(JobId /*job*/) {}
    virtual void closeAllJobs() {}
    /// Whether it is still removing what was given up. That takes a few seconds at most, and ends
    /// with `serverAdvanced`.
    virtual bool isTidyingUp() const { return false; }

signals:
    void ready();
    /// Only toward a real server.
    void requestSent(qs::AttemptId id);
    void progressed(qs::AttemptId id, qint64 bytesSent);
    /// Before `replied`, if the attempt ended with some of its body unsent.
    void cutShort(qs::AttemptId id, qint64 bytesUnsent);
    void replied(const qs::Reply &reply);
    /// During an attempt: for each part of its job, whether the server has it.
    void foundParts(qs::JobId job, const std::vector<bool> &stored);
    /// The server has done something that is no reply.
    void serverAdvanced();
};

/// All three outlive the transport. The modelled server tells `events` what it does.
using TransportMaker = std::function<std::unique_ptr<Transport>(
    const Scenario &, const Timekeeper &, EventSink &events)>;

} // namespace qs

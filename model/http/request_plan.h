#pragma once

#include "endpoint.h"
#include "http_exchange.h"

namespace qs {

inline constexpr std::int64_t kMaxDataBytes = std::int64_t{256} << 20;

/// The requests that a probe sends, or a run against a real server. Each has a number, which takes
/// the place of `{n}` in the URL, the headers and the body. It may hold secrets, so it is never
/// saved.
struct RequestPlan
{
    Endpoint endpoint{.method = "GET"};
    QByteArrayList bodies = {}; ///< Sent in turn.
    std::int64_t zeroBytes = 0; ///< The size of a body of zeros, if there are no others.
    QStringList files = {};     ///< That a curl command has named as data.

    bool hasBody() const { return !bodies.isEmpty() || zeroBytes > 0; }
    /// By its method.
    bool changesData() const;
    /// Whether the requests differ from each other.
    bool varies() const;
    std::int64_t meanBodyBytes() const;

    /// For the `HttpClient` that sends them: without the headers that each request brings itself.
    Endpoint sharedEndpoint() const;
    /// Numbers count from 1.
    OutgoingRequest requestFor(std::int64_t number) const;
};

/// Throws an `InputError`, which never quotes the URL, a header's value or a body.
void checkRequestPlan(const RequestPlan &plan);

/// `POST requests with 5,000 bodies in turn`
QString describeRequests(const RequestPlan &plan);

// These throw an `InputError` that names the file.

/// The text itself, or for `@FILE` what the file holds.
QByteArray bodyFrom(const QString &text);
/// One for each line that is not empty.
QByteArrayList bodiesInLinesOf(const QString &path);

} // namespace qs

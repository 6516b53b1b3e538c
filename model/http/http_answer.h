#pragma once

#include "http_headers.h"
#include "status.h"
#include "timebase.h"

#include <QString>

#include <optional>

namespace qs {

enum class HttpVersion : std::uint8_t { Unknown, Http1, Http2 };

/// What comes before the body of a final answer. Qt joins the values of a repeated header with
/// commas, and those of `Set-Cookie` with line breaks.
struct AnswerHead
{
    int status = 0;
    QByteArray reason;
    HttpHeaders headers;
};

/// How one request ended.
struct HttpAnswer
{
    Status status = Status::None; ///< The server's final status, or why there is none.
    HttpVersion version = HttpVersion::Unknown;
    HttpHeaders headers = {};
    std::optional<Time> retryAfter = {};
    /// What the body of an error says: one short line, without the request's secrets.
    QString message = {};
    /// The status that the server sent, if its body says otherwise and `status` follows that.
    std::optional<Status> sentAs = {};
    bool isCutShort = false; ///< The answer began, and the rest of it never came.
    bool wasSent = false;
    bool openedConnection = false;
    bool hasBegunSending = false; ///< Some of the request's body has left.
    /// A connection that had served an earlier request died, and no answer came.
    bool lostReusedConnection = false;

    std::optional<QByteArray> header(QByteArrayView name) const
    {
        return valueOfHeader(headers, name);
    }
};

} // namespace qs

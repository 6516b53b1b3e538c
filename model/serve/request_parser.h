#pragma once

#include "http_headers.h"

#include <memory>

namespace qs {

struct HttpRequest
{
    QByteArray method;
    QByteArray target;
    HttpHeaders headers;
    qint64 bodyBytes = 0;             ///< That have arrived so far.
    std::optional<qint64> length = 0; ///< Of the whole body. Unset if it comes in chunks.
    bool keepsAlive = false;
    bool takesChunks = false; ///< In the response: HTTP/1.0 does not.

    std::optional<QByteArray> header(QByteArrayView name) const
    {
        return valueOfHeader(headers, name);
    }
    /// A browser asks whether its page may send a request.
    bool isPreflight() const
    {
        return method == "OPTIONS" && header("Access-Control-Request-Method");
    }
    QByteArray path() const
    {
        return target.left(target.indexOf('?') < 0 ? target.size() : target.indexOf('?'));
    }
};

/// Reads one HTTP/1 request, a piece at a time, and keeps none of its body.
class RequestParser
{
public:
    static constexpr int kMaxHeaderBytes = 16 * 1024;

    struct Step
    {
        qsizetype used = 0;
        bool endsHead = false;
        QByteArrayView body = {}; ///< Within the input.
        int refusal = 0;          ///< The status to answer with, if this is no request.
    };

    RequestParser();
    ~RequestParser();

    /// Forgets the request, and waits for another.
    void restart();
    /// Takes the head, or a piece of the body, from the start of `input`.
    Step parse(QByteArrayView input);

    bool hasBegun() const;
    bool hasHead() const;
    bool isDone() const;
    /// Empty until the head has arrived.
    const HttpRequest &request() const { return m_request; }

private:
    struct Beast;

    std::unique_ptr<Beast> m_beast;
    HttpRequest m_request;
};

} // namespace qs

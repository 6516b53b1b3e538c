#pragma once

#include <QByteArrayView>

namespace qs {

class HttpConnection;

/// Decides what an `HttpServer` answers. It is told of a request from its head on, and may answer
/// through the connection at any time, or never. It hears no more of the request, and must not use
/// the connection, once it has ended the response, dropped the connection, or been told that the
/// client has left.
class Responder
{
public:
    virtual ~Responder() = default;

    virtual void headArrived(HttpConnection & /*connection*/) {}
    /// `piece` lives only for the call.
    virtual void bodyArrived(HttpConnection & /*connection*/, QByteArrayView /*piece*/) {}
    virtual void requestEnded(HttpConnection &connection) = 0;
    /// The connection was congested, and has room for more of the response now.
    virtual void drained(HttpConnection & /*connection*/) {}
    /// The client has gone, or its request has turned out to be malformed.
    virtual void clientLeft(HttpConnection & /*connection*/) {}
};

} // namespace qs

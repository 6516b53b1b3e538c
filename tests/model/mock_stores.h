#pragma once

#include "mock_server.h"

#include <QUrlQuery>

#include <map>

// As much of S3 and of tus as a test needs that makes them go wrong. `tests/stores` has real ones.

namespace qs::test {

inline void answerWith(const MockCall &call, int status, const QByteArray &body,
                       const QByteArray &headers = {})
{
    call.socket.write("HTTP/1.1 " + QByteArray::number(status) + " X\r\nContent-Length: "
                      + QByteArray::number(body.size()) + "\r\n" + headers + "\r\n" + body);
}

inline QByteArray headerIn(const QByteArray &request, const QByteArray &name)
{
    const QByteArray head = request.left(request.indexOf("\r\n\r\n") + 2);
    const qsizetype at = head.toLower().indexOf("\r\n" + name.toLower() + ": ");
    return at < 0 ? QByteArray() : head.mid(at + name.size() + 4).split('\r').first();
}

inline QByteArray s3Error(const QByteArray &code, const QByteArray &message = "As it says")
{
    return "<Error><Code>" + code + "</Code><Message>" + message + "</Message></Error>";
}

/// Each request is a step, such as `create` or `part 2`. A fault answers in its step's place, once.
class MockStore : public MockServer
{
public:
    QByteArrayList steps;
    std::multimap<QByteArray, Handler> faults;
    QByteArray stored;

protected:
    /// Whether the step goes as it should.
    bool takes(const QByteArray &step, MockCall &call)
    {
        steps << step;
        const auto fault = faults.lower_bound(step);
        if (fault == faults.end() || fault->first != step)
            return true;
        faults.extract(fault).mapped()(call);
        return false;
    }
};

class MockS3 final : public MockStore
{
public:
    MockS3()
    {
        onRequest = [this](MockCall &call) { serve(call); };
    }

private:
    void serve(MockCall &call)
    {
        const QUrlQuery query(QUrl::fromEncoded(call.target));
        const int part = query.queryItemValue(QStringLiteral("partNumber")).toInt();
        const std::map<QByteArray, QByteArray> names{
            {"PUT", part > 0 ? "part " + QByteArray::number(part) : "put"},
            {"POST", call.target.endsWith("?uploads") ? "create" : "complete"},
            {"GET", "list"},
            {"HEAD", "head"},
            {"DELETE", "abort"}};
        const QByteArray &step = names.at(call.method);
        if (!takes(step, call))
            return;
        if (step == "create") {
            m_parts.clear();
            answerWith(call, 200, "<R><UploadId>an+id/=</UploadId></R>");
        } else if (step == "complete") {
            for (const auto &[number, bytes] : m_parts)
                stored += bytes;
            answerWith(call, 200,
                       "  \n<?xml "
                       "version=\"1.0\"?><CompleteMultipartUploadResult><ETag>e</ETag></"
                       "CompleteMultipartUploadResult>");
        } else if (call.method == "PUT") {
            (part > 0 ? m_parts[part] : stored) = call.body;
            call.answer(200, "ETag: \"e\"\r\n");
        } else {
            call.answer(step == "head" ? 404 : 204);
        }
    }

    std::map<int, QByteArray> m_parts;
};

class MockTus final : public MockStore
{
public:
    MockTus()
    {
        onRequest = [this](MockCall &call) { serve(call); };
    }

    void tellOffset(const MockCall &call) const
    {
        call.answer(204, "Upload-Offset: " + QByteArray::number(stored.size()) + "\r\n");
    }

private:
    void serve(MockCall &call)
    {
        const QByteArray offset = headerIn(call.head, "Upload-Offset");
        if (!takes((call.method + ' ' + offset).trimmed(), call))
            return;
        if (call.method == "POST") {
            stored.clear();
            call.answer(201, "Tus-Resumable: 1.0.0\r\nLocation: 1?token=of-the-upload\r\n");
            return;
        }
        stored += call.body;
        tellOffset(call);
    }
};

} // namespace qs::test

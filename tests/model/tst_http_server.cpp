#include "suite.h"

#include "http_server.h"
#include "invocation.h"
#include "upload_folder.h"

#include <QNetworkProxy>
#include <QTest>

namespace qs::test {

using namespace Qt::StringLiterals;

namespace {

/// Sends each piece of a request's body back as it comes, no faster than the client reads.
struct EchoServer : Responder
{
    EchoServer() : http(*this) { http.listen(QHostAddress::LocalHost, 0); }

    void headArrived(HttpConnection &connection) override
    {
        headers = connection.request().headers;
        if (connection.request().path() == "/refused")
            connection.respond({413, "too large"});
        else
            connection.sendHead({200, "OK", {}}, std::nullopt);
    }

    void bodyArrived(HttpConnection &connection, QByteArrayView piece) override
    {
        bytes += piece.size();
        connection.sendBody(piece);
        connection.setPaused(isPaused = connection.isCongested());
    }

    void requestEnded(HttpConnection &connection) override { connection.endResponse(); }
    void drained(HttpConnection &connection) override { connection.setPaused(isPaused = false); }
    void clientLeft(HttpConnection & /*connection*/) override { ++clientsLost; }

    HttpServer http;
    HttpHeaders headers;
    qint64 bytes = 0;
    int clientsLost = 0;
    bool isPaused = false;
};

struct EchoClient : QTcpSocket
{
    EchoClient(const EchoServer &server, const QByteArray &opening)
    {
        setProxy(QNetworkProxy::NoProxy);
        connectToHost(QHostAddress(QHostAddress::LocalHost), server.http.port());
        write(opening);
    }

    bool hearsAtEnd(const QByteArray &text)
    {
        return QTest::qWaitFor([&] { return (heard += readAll()).endsWith(text); }, kPatienceMs);
    }

    QByteArray heard;
};

} // namespace

class HttpServerTest : public QObject
{
    Q_OBJECT

private slots:
    void aResponseCanBeginBeforeItsRequestHasEnded()
    {
        const EchoServer server;
        EchoClient client(server, "PUT / HTTP/1.1\r\nA: 1\r\nA: 2\r\nTransfer-Encoding: chunked\r\n"
                                  "\r\n3\r\nabc\r\n");
        QVERIFY(client.hearsAtEnd("\r\n\r\n3\r\nabc\r\n"));
        QCOMPARE(server.headers.first(2), HttpHeaders({{"A", "1"}, {"A", "2"}}));
        client.write("2\r\nde\r\n0\r\n\r\n");
        QVERIFY(client.hearsAtEnd("2\r\nde\r\n0\r\n\r\n"));
    }

    void curlGetsALargeBodyBackWhole()
    {
        QS_SKIP_ON_WINDOWS("the tests have no curl for Windows");
        const EchoServer server;
        const UploadFolder folder;
        const QByteArray bytes = countingBytes(5'000'000);
        const QString file = folder.write(u"in"_s, bytes);
        for (const char *version : {"1.1", "1.0"}) {
            Invocation curl(
                u"curl -s --noproxy '*' --http%1 -T %2 -o out http://127.0.0.1:%3/"_s.arg(
                    QLatin1String(version), file, QString::number(server.http.port())));
            QTRY_COMPARE_WITH_TIMEOUT(curl.state(), QProcess::NotRunning, kPatienceMs);
            QVERIFY2(curl.exitCode() == 0 && curl.file("out") == bytes, version);
        }
    }

    void aClientThatDoesNotReadIsNotReadFrom()
    {
        const EchoServer server;
        constexpr qint64 kSize = 40'000'000;
        EchoClient client(server, "PUT / HTTP/1.1\r\nContent-Length: " + QByteArray::number(kSize)
                                      + "\r\n\r\n");
        client.setReadBufferSize(4096);
        client.write(QByteArray(kSize, 'x'));
        QTRY_VERIFY_WITH_TIMEOUT(server.isPaused, kPatienceMs);
        QVERIFY(server.bytes < kSize);
        client.setReadBufferSize(0);
        QVERIFY(client.hearsAtEnd("0\r\n\r\n"));
        QCOMPARE(client.heard.count('x'), kSize);
    }

    void afterAnEarlyResponseTheConnectionServesTheNextRequest()
    {
        const EchoServer server;
        EchoClient client(server, "PUT /refused HTTP/1.1\r\nContent-Length: 5\r\n\r\nab");
        QVERIFY(client.hearsAtEnd("too large"));
        client.write("cdePUT / HTTP/1.1\r\nContent-Length: 1\r\n\r\nz");
        QVERIFY(client.hearsAtEnd("1\r\nz\r\n0\r\n\r\n"));
        QCOMPARE(server.bytes, 1);
    }

    void aRequestThatBreaksOffIsReportedOnceAndItsResponseIsNotEnded()
    {
        const EchoServer server;
        const QByteArray opening = "PUT / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n";
        EchoClient leaving(server, opening);
        QVERIFY(leaving.hearsAtEnd("a\r\n"));
        leaving.abort();
        QTRY_COMPARE_WITH_TIMEOUT(server.clientsLost, 1, kPatienceMs);
        EchoClient garbled(server, opening + "no size\r\n");
        QTRY_COMPARE_WITH_TIMEOUT(garbled.state(), QTcpSocket::UnconnectedState, kPatienceMs);
        QVERIFY(garbled.hearsAtEnd("a\r\n"));
        QCOMPARE(server.clientsLost, 2);
    }
};

QS_SUITE(HttpServerTest);

} // namespace qs::test

#include "tst_http_server.moc"

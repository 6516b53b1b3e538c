#include "suite.h"

#include "error_message.h"
#include "http_client.h"
#include "mock_server.h"
#include "upload_runs.h"

namespace qs::test {

using namespace Qt::StringLiterals;

class HttpClientTest : public QObject
{
    Q_OBJECT

    static HttpAnswer answerTo(HttpExchange &exchange)
    {
        const auto answer = std::make_shared<HttpAnswer>();
        connect(&exchange, &HttpExchange::ended,
                [answer](const HttpAnswer &end) { *answer = end; });
        static_cast<void>(
            QTest::qWaitFor([&] { return answer->status != Status::None; }, kPatienceMs));
        return *answer;
    }

    static MockServer::Handler refusingWith(const QByteArray &body)
    {
        return [body](const MockCall &call) {
            call.socket.write("HTTP/1.1 422 X\r\nContent-Length: " + QByteArray::number(body.size())
                              + "\r\n\r\n" + body);
        };
    }

private slots:
    void anErrorsBodyBecomesOneLine_data()
    {
        QTest::addColumn<QByteArray>("body");
        QTest::addColumn<QString>("message");
        const auto row = [](const char *name, const QByteArray &body, const char *message) {
            QTest::newRow(name) << body << QString::fromUtf8(message);
        };
        row("text", "id is required.\r\n", "id is required");
        row("several lines", "no id\n\tat check (app.js:3)", "no id at check (app.js:3)");
        row("only the status", "400 Bad Request\n", "");
        row("an error", R"({"error": "id is required"})", "id is required");
        row("a message before a name", R"({"error": "Bad Request", "message": "no id"})", "no id");
        row("a nested error", R"({"error": {"code": 4, "message": "größer"}})", "größer");
        row("a problem", R"({"title": "Invalid", "detail": "no id", "path": "/a"})", "no id");
        row("a list of fields",
            R"({"detail": [{"loc": ["body", "id"], "msg": "required"}, {"loc": [2], "msg": "odd"}]})",
            "body.id: required; 2: odd");
        row("a summary and its errors", R"({"message": "Invalid", "errors": {"id": ["is blank"]}})",
            "Invalid (id: is blank)");
        row("errors by field", R"({"id": ["is blank", "is odd"]})", "id: is blank; is odd");
        row("fields with common names", R"({"message": ["Too long."], "title": ["Required."]})",
            "message: Too long; title: Required");
        row("a field called title", R"({"errors": {"title": "is blank", "id": "is odd"}})",
            "title: is blank; id: is odd");
        row("a problem with only a title", R"({"status": 400, "title": "No id"})", "No id");
        row("JSON without text", R"({"ok": false})", "");
        row("JSON cut short", "{\"error\": \"no i", "{\"error\": \"no i");
        row("S3", "<?xml version='1.0'?><Error><Code>X</Code><Message>a &lt; b</Message></Error>",
            "a < b");
        row("WebDAV",
            "<d:error><s:exception>E</s:exception><s:message>locked</s:message></d:error>",
            "locked");
        row("Express", "<html><title>Error</title><body><pre>Error: no id<br> at x</pre></body>",
            "Error: no id");
        row("a page with a title", "<!doctype html><title>Blocked</title><script>a<b</script>",
            "Blocked");
        row("nginx's own page",
            "<html><head><title>400 Bad Request</title></head><body><center>nginx</center></body>",
            "");
        row("terminal codes", "a\x1b[2Jb\xe2\x80\xae", "a [2Jb");
        row("compressed", QByteArray::fromHex("1f8b0800000000000003"), "");
    }

    void anErrorsBodyBecomesOneLine()
    {
        const QFETCH(QByteArray, body);
        QTEST(errorMessageOf({400, u"Bad Request"_s, body}), "message");
    }

    void aLongOrDeepBodyGivesAShortMessage()
    {
        for (const char *piece : {"word ", "x", "[", R"({"error":)", "<p>", "<p "}) {
            const QByteArray body = QByteArray(piece).repeated(4000);
            QVERIFY2(errorMessageOf({400, {}, body}).size() <= 402, piece);
        }
    }

    void aSecretIsHiddenHoweverItIsEscaped()
    {
        const QStringList secrets = secretsOf({.headers = {{"Authorization", "Bearer ab+c/12=="}}});
        for (const char *body :
             {"bad ab%2Bc%2f12%3D%3D", R"(bad ab+c\/12==)", "<p>bad ab&#43;c&#x2F;12==</p>",
              R"({"error": "bad ab\u002bc/12=="})"})
            QCOMPARE(errorMessageOf({401, {}, body}, secrets), u"bad ***"_s);
        QCOMPARE(errorMessageOf({401, {}, "no a%20b"}, secrets), u"no a%20b"_s);
    }

    void aServerThatQuotesASecretIsNotQuotedInFull()
    {
        const MockServer server(refusingWith("pass-1 t0ken/2 key-3 sid-4 sig/5 sig%2F5 for me"));
        const Endpoint endpoint{
            .url = server.url(u"/?X-Amz-Signature=sig%2F5"_s).replace(u"//"_s, u"//me:pass-1@"_s),
            .headers = {{"Authorization", "Bearer t0ken/2"},
                        {"X-Api-Key", "key-3"},
                        {"Cookie", "a=b; c=sid-4"}}};
        HttpClient client(endpoint, {});
        QCOMPARE(answerTo(client.send({"GET", urlFor(endpoint, {})})).message,
                 u"*** *** *** *** *** *** for me"_s);
    }

    void anUploadAndAProbeQuoteTheServerButSaveNoneOfIt()
    {
        MockServer server(refusingWith(R"({"message": "id is required"})"));
        const UploadFolder folder;
        const UploadOutcome upload(u"qs upload %1 %2 --har %3"_s.arg(
            server.url(u"/"_s), folder.write(u"a.json"_s, "{}"), folder.filePath(u"out.har"_s)));
        QCOMPARE(upload.errors, "a.json: the server answered 422: id is required\n");
        QVERIFY(upload.output.contains("HTTP/1.1"));
        QVERIFY(folder.read(u"out.har"_s).contains("422")
                && !folder.read(u"out.har"_s).contains("required"));

        server.onRequest = [&, refuse = server.onRequest](MockCall &call) {
            server.requests.size() % 10 == 0 ? refuse(call) : call.answer(200);
        };
        const UploadOutcome probe(u"qs probe %1 --max-requests 30"_s.arg(server.url(u"/"_s)));
        QVERIFY2(probe.errors.contains("422: id is required"), probe.errors);
        QVERIFY(probe.output.contains("HTTP/1.1") && !probe.output.contains("required"));
    }

    void everyRequestThatLeavesIsCounted_data()
    {
        QTest::addColumn<QByteArray>("method");
        QTest::addColumn<int>("bodyBytes");
        QTest::newRow("GET") << "GET"_ba << -1;
        QTest::newRow("HEAD") << "HEAD"_ba << -1;
        QTest::newRow("empty POST") << "POST"_ba << 0;
        QTest::newRow("POST") << "POST"_ba << 10;
    }

    void everyRequestThatLeavesIsCounted()
    {
        const QFETCH(QByteArray, method);
        const QFETCH(int, bodyBytes);
        if (bodyBytes < 0)
            QS_SKIP_ON_WINDOWS("under Wine, Qt does not always report that it has sent one again");
        const MockServer server([](const MockCall &call) { call.close(); });
        HttpClient client({server.url(u"/"_s)}, {});
        auto body = bodyBytes < 0 ? nullptr : std::make_unique<Body>(bodyBytes);
        QCOMPARE(
            answerTo(client.send({method, QUrl(server.url(u"/"_s)), {}, std::move(body)})).status,
            Status::Dropped);
        QCOMPARE(client.requestsSent(), server.requests.size());
        QVERIFY(bodyBytes < 0 || server.requests.size() == 1);
    }

    void anAnswersBodyComesInPiecesAndMustBeWhole()
    {
        QTcpSocket *socket = nullptr;
        const MockServer server([&](const MockCall &call) {
            socket = &call.socket;
            socket->write("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nabc");
        });
        HttpClient client({server.url(u"/"_s)}, {});
        HttpExchange &exchange = client.send({"GET", QUrl(server.url(u"/"_s))});
        QByteArray body;
        connect(&exchange, &HttpExchange::received,
                [&](const QByteArray &piece) { body += piece; });
        QTRY_COMPARE_WITH_TIMEOUT(body, "abc", kPatienceMs);
        socket->close();
        QCOMPARE(answerTo(exchange).status, Status::Dropped);
        QCOMPARE(client.inFlight(), 0);
    }

    void theEndOfALongBodyIsNotHeldBack()
    {
        const MockServer server;
        HttpClient client({server.url(u"/"_s)}, {});
        const QUrl url(server.url(u"/"_s));
        QVERIFY(isSuccess(answerTo(client.send({"GET", url})).status));
        QVERIFY(isSuccess(
            answerTo(client.send({"PUT", url, {}, std::make_unique<Body>(40'000)})).status));
        QList<bool> noDelay;
        platform::visitConnections(
            [&](std::uint16_t port) { return port == server.serverPort(); },
            [&](const platform::SocketCounts &, const platform::SocketHandle &socket) {
                noDelay << hasNoDelay(socket.descriptor());
            });
        QCOMPARE(noDelay, QList{true});
    }
};

QS_SUITE(HttpClientTest);

} // namespace qs::test

#include "tst_http_client.moc"

#include "curl_command.h"
#include "failure_in_success.h"
#include "mock_server.h"
#include "quota_watch.h"
#include "suite.h"
#include "upload_runs.h"

#include <random>

namespace qs::test {

using namespace Qt::StringLiterals;
using namespace std::chrono_literals;

/// What `probe` and `run --against` send to a real server, and what they make of its answers.
class ProbeRequestsTest : public QObject
{
    Q_OBJECT

    /// The method, the URL, each header and the body; or the error.
    static QString requestOf(const QString &command)
    {
        try {
            const RequestPlan plan = readCurlCommand(command);
            QByteArrayList parts{plan.endpoint.method, plan.endpoint.url.toUtf8()};
            for (const auto &[name, value] : plan.endpoint.headers) {
                if (name != "Accept")
                    parts << name + ": " + value;
            }
            return QString::fromUtf8((parts + plan.bodies).join('|'));
        } catch (const InputError &error) {
            return error.message();
        }
    }

private slots:
    void aServerThatLetsNothingSucceedGetsAClearMessage_data()
    {
        QTest::addColumn<int>("status");
        QTest::addColumn<QByteArray>("says");
        QTest::newRow("login") << 401 << "requires a login"_ba;
        QTest::newRow("redirect") << 302 << "does not follow redirects"_ba;
        QTest::newRow("method") << 405 << "does not accept GET"_ba;
        QTest::newRow("missing") << 404 << "answered 404"_ba;
    }

    void aServerThatLetsNothingSucceedGetsAClearMessage()
    {
        QFETCH(const int, status);
        QFETCH(const QByteArray, says);
        const MockServer server([&](const MockCall &call) { call.answer(status); });
        const UploadOutcome outcome(u"qs probe %1"_s.arg(server.url(u"/"_s)));
        QCOMPARE(outcome.exitCode, 1);
        QVERIFY2(outcome.errors.startsWith("The probe sends GET") && outcome.errors.contains(says),
                 outcome.errors);
        QVERIFY(server.requests.size() <= 8);
    }

    void earlyHintsAreNotTakenForSuccess()
    {
        const MockServer server([](const MockCall &call) {
            call.answer(103);
            call.answer(404);
        });
        const UploadOutcome outcome(u"qs probe %1"_s.arg(server.url(u"/"_s)));
        QCOMPARE(outcome.exitCode, 1);
        // Later versions of Qt than 6.4 read on to the final answer.
        const bool mayReadOn = !QLatin1String(qVersion()).startsWith("6.4."_L1);
        QVERIFY2(outcome.errors.contains("final answer could not be read")
                     || (mayReadOn && outcome.errors.contains("answered 404")),
                 outcome.errors);
    }

    void aClosedPortIsSaidToBeOne()
    {
        MockServer server;
        const QString url = server.url(u"/"_s);
        server.close();
        const UploadOutcome outcome(u"qs probe %1"_s.arg(url));
        QCOMPARE(outcome.exitCode, 1);
        QVERIFY2(outcome.errors.contains("nothing seems to be listening"), outcome.errors);
    }

    void secretsGoToTheServerAndNowhereElse()
    {
        const MockServer server([](const MockCall &call) { call.answer(200); });
        Invocation program(u"qs probe '%1' -H 'X-Token: secret-a' --method put --body-bytes 10 "
                           "--max-requests 20 --jobs 7 -o s.json --json"_s.arg(
                               server.url(u"/path?key=secret-b"_s)));
        QTRY_COMPARE_WITH_TIMEOUT(program.state(), QProcess::NotRunning, kPatienceMs);
        QCOMPARE(program.finish(), 0);
        QCOMPARE(server.heads.first(), "PUT /path?key=secret-b");
        QVERIFY(server.requests.first().contains("secret-a") && server.requests.size() <= 20);
        const QByteArray printed = program.readAllStandardOutput();
        QVERIFY(!(printed + program.readAllStandardError() + program.file("s.json"))
                     .contains("secret"));
        QVERIFY(parseJson(printed.toStdString())["steps"][0]["limit"] == 1);
        QVERIFY(parseJson(program.file("s.json").toStdString())["jobs"][0]["count"] == 7);
    }

    void aCurlCommandIsReadAsItsShellWould_data()
    {
        QTest::addColumn<QString>("command");
        QTest::addColumn<QString>("gives");
        const auto row = [](const char *name, const char *command, const char *gives) {
            QTest::newRow(name) << QString::fromUtf8(command) << QString::fromUtf8(gives);
        };
        const char *posted = "POST|https://h/a?b=1&c=2|content-type: text/json|{\"a\":\"it's é\"}";
        row("Chrome",
            "curl 'https://h/a?b=1&c=2' \\\n  -H 'content-type: text/json' \\\n  -H "
            "'if-none-match: x' --data-raw $'{\"a\":\"it\\'s \\u00e9\"}' --compressed",
            posted);
        row("on one line",
            "curl 'https://h/a?b=1&c=2' \\   -H 'content-type: text/json' \\   --data-raw "
            "'{\"a\":\"it'\\''s é\"}' ;",
            posted);
        row("Windows",
            "curl ^\"https://h/a?b=1^&c=2^\" ^\r\n  -H ^\"content-type: text/json^\" ^\r\n  "
            "--data-raw ^\"^{^\\^\"a^\\^\":^\\^\"it's é^\\^\"^}^\"",
            posted);
        row("Postman",
            "$ curl --location --request PUT 'h/a' --header 'Content-Length: 3' --data 'a=1' -d "
            "b=2 | jq .",
            "PUT|http://h/a|Content-Type: application/x-www-form-urlencoded|a=1&b=2");
        row("joined options", "curl -sSXDELETE -uuser:pw -b 'a=1; b=2' --url https://h/1",
            "DELETE|https://h/1|Authorization: Basic dXNlcjpwdw==|Cookie: a=1; b=2");
        row("a query", "curl -G https://h/s --data-urlencode 'q=a b {n}' -d n=1",
            "GET|https://h/s?q=a%20b%20{n}&n=1");
        row("json", "curl --json '{}' https://h",
            "POST|https://h|Content-Type: application/json|{}");
        row("a variable", "curl -H \"Authorization: Bearer $TOKEN\" https://h",
            "the curl command: it has $TOKEN, which only a shell can fill in; put the value in its "
            "place");
        row("an open quote", "curl 'https://h",
            "the curl command: the quote at character 2 is never closed");
        row("another option", "curl --proxy-user=a:secret https://h",
            "the curl command: --proxy-user is not supported; leave it out");
        row("no URL", "curl -v", "the curl command: it has no URL");
    }

    void aCurlCommandIsReadAsItsShellWould()
    {
        const QFETCH(QString, command);
        QTEST(requestOf(command), "gives");
    }

    void aPublishedQuotaIsRead_data()
    {
        QTest::addColumn<QByteArray>("headers");
        QTest::addColumn<QString>("gives");
        const auto row = [](const char *name, const char *headers, const char *gives) {
            QTest::newRow(name) << QByteArray(headers) << gives;
        };
        row("draft 6",
            "RateLimit-Policy=300;w=5|RateLimit-Limit=300|RateLimit-Remaining=7|RateLimit-Reset=2",
            "7 of 300 per 5");
        row("draft 7", "RateLimit-Policy=100;w=900|RateLimit=limit=100, remaining=98, reset=60",
            "98 of 100 per 900");
        row("draft 8",
            "RateLimit-Policy=\"s\"; q=10; w=1, \"h\"; q=500; w=3600|RateLimit=\"h\"; r=9; t=30",
            "9 of 500 per 3600, 9 of 10 per 1");
        row("a moment, rounded up",
            "X-RateLimit-Limit=300|X-RateLimit-Remaining=299|X-RateLimit-Reset=1700000006",
            "299 of 300 per 5");
        row("another clock",
            "Date=Tue, 14 Nov 2023 21:13:20 "
            "GMT|x-rate-limit-limit=60|x-rate-limit-remaining=59|x-rate-limit-reset=1700000000",
            "59 of 60 per 3600");
        row("part of a window",
            "X-RateLimit-Limit=600|X-RateLimit-Remaining=500|X-RateLimit-Reset=12",
            "500 of 600 per 60");
        row("in its name",
            "X-RateLimit-Limit-Hour=50|X-RateLimit-Remaining-Hour=3|RateLimit-Limit=50|RateLimit-"
            "Reset=9",
            "3 of 50 per 3600");
        row("beside tokens",
            "x-ratelimit-limit-requests=500|x-ratelimit-remaining-requests=499|x-ratelimit-reset-"
            "requests=120ms|x-ratelimit-limit-tokens=9",
            "499 of 500 per 60");
        row("nonsense", "X-RateLimit-Limit=many|RateLimit=;;=|X-RateLimit-Reset=nan", "");
    }

    void aPublishedQuotaIsRead()
    {
        const QFETCH(QByteArray, headers);
        HttpHeaders pairs;
        for (const QByteArray &line : headers.split('|'))
            pairs.emplace_back(line.left(line.indexOf('=')), line.mid(line.indexOf('=') + 1));
        QuotaWatch watch;
        watch.note(0, 0ms, 50ms,
                   readQuotas(pairs, QDateTime::fromMSecsSinceEpoch(1'700'000'000'300)));
        QStringList quotas;
        for (const Quota &quota : watch.quotasFor(5000))
            quotas << u"%1 of %2 per %3"_s.arg(quota.remaining)
                          .arg(quota.limit)
                          .arg(toSeconds(quota.window()));
        QTEST(quotas.join(u", "_s), "gives");
    }

    void aFailureInsideASuccessIsFound()
    {
        for (const auto &[body, status] :
             {std::pair("{'status':'OVER_QUERY_LIMIT','results':[]}", 429),
              {"{'errors':[{'extensions':{'code':'THROTTLED'}}]}", 429},
              {"{'ok':false,'error':'channel_not_found'}", 422},
              {"{'errors':[{'message':'no such field'}],'data':null}", 422},
              {"{'errors':[],'data':1,'extensions':{'throttled':false}}", 200},
              {"{'title':'Rate limit exceeded on login','status':'open'}", 200},
              {"{'errors':false}", 200},
              {"{ throttled", 200}}) {
            HttpAnswer answer{Status::Ok};
            findFailureInSuccess(answer, QByteArray(body).replace('\'', '"'), {});
            QVERIFY2(code(answer.status) == status && answer.message.isEmpty() == (status == 200),
                     body);
        }
    }

    void recordsGoInTurnWithTheirNumbersAndAreNeverSaved()
    {
        const MockServer server;
        Invocation program(
            u"printf '{\"secret\":{n}}\\r\\n\\r\\n[2]' > r; qs probe '%1' --data-lines r -H 'Key: k{n}' --max-requests 30 -o s.json"_s
                .arg(server.url(u"/a/{n}"_s)));
        QTRY_COMPARE_WITH_TIMEOUT(program.state(), QProcess::NotRunning, kPatienceMs);
        QCOMPARE(program.finish(), 0);
        QCOMPARE(server.heads[2], "POST /a/3");
        QVERIFY(server.requests[1].endsWith("\r\n\r\n[2]")
                && server.requests[2].endsWith("{\"secret\":3}"));
        QVERIFY(server.requests[2].contains("application/json")
                && server.requests[2].contains(": k3\r\n"));
        QVERIFY(program.readAllStandardError().contains("up to 30 requests that can change data"));
        QVERIFY(!program.file("s.json").contains("secret"));
        QVERIFY(parseJson(program.file("s.json").toStdString())["jobs"][0]["count"] == 2);
    }

    void noRecordGoesTwiceIfThereAreEnoughAndDuplicatesAreNoLimit()
    {
        QSet<QByteArray> stored;
        const MockServer server([&](const MockCall &call) {
            call.answer(stored.contains(call.body) ? 409 : 201);
            stored << call.body;
        });
        const QString probe =
            u"seq %2 > r; qs probe %1 --data-lines r --json"_s.arg(server.url(u"/"_s));
        QCOMPARE(UploadOutcome(probe.arg(120)).exitCode, 0);
        QCOMPARE(stored.size(), server.requests.size());
        const UploadOutcome few(probe.arg(u"201 230"_s));
        QVERIFY2(few.errors.contains("After 30 had succeeded, every request failed (409)"),
                 few.errors);
        const Json model = parseJson(few.output.toStdString())["server"];
        QVERIFY(!model.contains("rate") && !model.contains("error_rate"));
    }

    void whatCannotBeSentIsNamedBeforeAnythingIs()
    {
        const MockServer server;
        for (const auto &[options, says] :
             {std::pair("--data-lines list.json",
                        "list.json: line 1 is only part of a JSON document"),
              {"--data @list.json -o list.json", "input"},
              {"--data a --body-bytes 3", "only one of"}}) {
            const UploadOutcome probe(u"printf '[\\n{}]' > list.json; qs probe %1 %2"_s.arg(
                server.url(u"/"_s), QLatin1String(options)));
            QCOMPARE(probe.exitCode, 2);
            QVERIFY2(probe.errors.contains(says), probe.errors);
        }
        QVERIFY(server.heads.isEmpty());
    }

    void droppedRequestsAreCountedAndNeverExceedTheBound_data()
    {
        QTest::addColumn<QString>("options");
        for (const char *options : {"-X GET", "-X HEAD", "--data a"})
            QTest::newRow(options) << options;
    }

    void droppedRequestsAreCountedAndNeverExceedTheBound()
    {
        const QFETCH(QString, options);
        std::mt19937 draws{
            1}; // NOLINT(cert-msc32-c,cert-msc51-cpp): a test is the same every time.
        const MockServer server(
            [&](const MockCall &call) { draws() % 10 < 7 ? call.answer(200) : call.close(); });
        const UploadOutcome probe(u"qs probe %1 --max-limit 1 --max-requests 60 --json %2"_s.arg(
            server.url(u"/"_s), options));
        const Json json = parseJson(probe.output.toStdString());
        QCOMPARE(json["requests"].get<qsizetype>(), server.heads.size());
        QVERIFY(server.heads.size() <= 60);
        QVERIFY2(json["steps"][0]["errors"] > 0, probe.output);
    }

    void aCacheIsNamed()
    {
        const MockServer server(
            [](const MockCall &call) { call.answer(200, "CF-Cache-Status: HIT\r\n"); });
        const Json json = parseJson(
            UploadOutcome(u"qs probe %1 --max-requests 30 --json"_s.arg(server.url(u"/"_s)))
                .output.toStdString());
        QVERIFY(json["doubts"][0].get<std::string>().find("came from a cache")
                != std::string::npos);
        QVERIFY(json["basis"] == "assumed");
    }

    void aRunAgainstAServerRetriesWithTheSameBodyAndShowsThePrediction()
    {
        QByteArrayList bodies;
        const MockServer server([&](const MockCall &call) {
            call.answer(bodies.contains(call.body) || call.body != "2" ? 201 : 403);
            bodies << call.body;
        });
        const UploadOutcome run(
            u"echo "
            u"'{\"jobs\":[{\"count\":3,\"size_bytes\":1}],\"server\":{\"service_ms\":100},"
            u"\"client\":{\"limit\":1,\"retry\":{\"max\":1,\"also_on\":403,\"hold_slot\":true}}}' "
            u"> s.json; "
            "(qs run s.json --against %1 --data '{n}' --json --record r.qsrec) && qs render r.qsrec -o r.svg"_s
                .arg(server.url(u"/"_s)));
        QCOMPARE(run.exitCode, 0);
        QCOMPARE(bodies.join(' '), "1 2 2 3");
        const Json json = parseJson(run.output.toStdString());
        QVERIFY(json["ok"] == 3 && json["requests"] == 4
                && json["predicted"]["makespan_ms"] == 300);
    }

    void doubtsGoWhereverTheAnswerGoes()
    {
        const QString start =
            u"echo '{\"jobs\":[{\"count\":9}],\"server\":{\"service_ms\":5},\"measured\":{\"basis\":\"fitted\",\"requests\":10,\"time_ms\":2000,\"doubts\":[\"It <b>paused.\"]}}' > s.json; "_s;
        for (const char *command : {"run s.json", "run s.json --json", "code s.json",
                                    "sweep s.json --vary client.limit=1,2",
                                    "sweep s.json --vary client.limit=1,2 --json"}) {
            const UploadOutcome outcome(
                start + u"qs %1 --set jobs.0.count=11"_s.arg(QLatin1String(command)));
            QVERIFY2(outcome.output.contains("It <b>paused.")
                         && outcome.output.contains("only 10 requests in 2 s"),
                     outcome.output);
        }
        const QByteArray page =
            UploadOutcome(
                start
                + u"(qs sweep s.json --vary client.limit=1,2 --report r.html > out) && cat r.html"_s)
                .output;
        QVERIFY(page.contains("It &lt;b&gt;paused.") && !page.contains("only 10 requests"));
        QVERIFY(!page.contains("Bystander") && !page.contains("Bytes sent"));
    }

    void everyVariantOfAComparisonIsPrinted()
    {
        const QString run =
            u"echo '{\"jobs\":[{\"count\":6}],\"server\":{\"service_ms\":1000},\"client\":{\"limit\":1},\"variants\":[{\"client\":{\"limit\":3}}]}' | qs run -"_s;
        const QByteArray table = UploadOutcome(run).output;
        QVERIFY2(table.simplified().contains("Run time 6 s 2 s"), table);
        const Json json = parseJson(UploadOutcome(run + u" --json"_s).output.toStdString());
        QVERIFY(json["makespan_ms"] == 6000 && json["variants"][1]["makespan_ms"] == 2000);
    }
};

QS_SUITE(ProbeRequestsTest);

} // namespace qs::test

#include "tst_probe_requests.moc"

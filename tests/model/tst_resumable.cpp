#include "mock_stores.h"
#include "names.h"
#include "resume_log.h"
#include "s3_destination.h"
#include "suite.h"
#include "upload_runs.h"

#include <QCryptographicHash>

namespace qs::test {

using namespace Qt::StringLiterals;

/// What tus and S3 uploads make of servers that go wrong.
class ResumableTest : public QObject
{
    Q_OBJECT

    static constexpr auto kContent = "0123456789";
    std::unique_ptr<UploadFolder> m_folder;

    /// In parts of four bytes, which S3 itself would refuse.
    Upload uploadTo(const Destination &to, bool logs = false, int atOnce = 1) const
    {
        Upload upload =
            prepareUpload({to,
                           {m_folder->filePath(u"a"_s)},
                           logs ? std::optional(m_folder->filePath(u"log"_s)) : std::nullopt});
        upload.destination.parts = {4, atOnce};
        if (upload.log)
            upload.log->begin();
        return upload;
    }

    QString send(const Destination &to, int retries, bool logs = false, int atOnce = 1) const
    {
        return attemptsOf(uploadTo(to, logs, atOnce), u"client.retry.max=%1"_s.arg(retries));
    }

    /// As in the window: the file fails, the user may retry it, and then ends the upload.
    QString sendByHand(const Destination &to, bool retries) const
    {
        const auto upload = std::make_shared<Upload>(uploadTo(to));
        UploadEvents events;
        LiveRun run(uploadScenario(*upload, {}), {&events}, {},
                    UploadTransport::maker(
                        upload, [](const FileAnswer &) {}, true));
        QSignalSpy rested(&run, &LiveRun::rested);
        run.start();
        if (rested.wait(60'000) && retries) {
            run.obey(RetryJob{jobAt(0)});
            rested.wait(60'000);
        }
        run.windDown();
        return events.statuses.join(u' ');
    }

    static Destination at(const MockS3 &server)
    {
        Destination to = destinationAt(u"s3://b/p"_s, "PUT");
        aimAtS3(to, server.url({}), {"the-key-id", "the-secret"});
        return to;
    }

    static Destination at(const MockTus &server)
    {
        Destination to = destinationAt(server.url(u"/files/"_s));
        to.protocol = Protocol::Tus;
        return to;
    }

    static MockServer::Handler answering(int status, const QByteArray &body = {},
                                         const QByteArray &headers = {})
    {
        return [=](MockCall &call) { answerWith(call, status, body, headers); };
    }

    UploadOutcome command(const MockS3 &server, const QString &options) const
    {
        return UploadOutcome(
            u"cd %1; export AWS_ACCESS_KEY_ID=the-key-id AWS_SECRET_ACCESS_KEY=the-secret "
            "AWS_SESSION_TOKEN=the-session AWS_REGION=us-east-1; qs upload s3://b --endpoint %2 %3"_s
                .arg(m_folder->path(), server.url({}), options));
    }

private slots:
    void init()
    {
        m_folder = std::make_unique<UploadFolder>();
        m_folder->write(u"a"_s, kContent);
    }

    void anS3ErrorIsJudgedByItsCode_data()
    {
        QTest::addColumn<QByteArray>("step");
        QTest::addColumn<int>("status");
        QTest::addColumn<QByteArray>("body");
        QTest::addColumn<QString>("attempts");
        QTest::addColumn<QByteArray>("steps");
        const auto row = [](const char *name, const QByteArray &step, int status,
                            const QByteArray &body, const char *attempts, const QByteArray &steps) {
            QTest::newRow(name) << step << status << body << QString::fromLatin1(attempts) << steps;
        };
        row("SlowDown", "create", 503, s3Error("SlowDown"), "503 200 200 200",
            "create,create,part 1,part 2,part 3,complete");
        row("RequestTimeout", "part 2", 400, s3Error("RequestTimeout"), "200 400 200 200",
            "create,part 1,part 2,part 2,part 3,complete");
        row("for good", "part 2", 403, s3Error("AccessDenied"), "200 403",
            "create,part 1,part 2,abort");
        row("in a 200", "complete", 200, "   " + s3Error("InternalError"),
            "200 200 error_in_200 200", "create,part 1,part 2,part 3,complete,complete");
        row("in a 200, for good", "complete", 200, s3Error("EntityTooSmall"),
            "200 200 error_in_200", "create,part 1,part 2,part 3,complete,abort");
        row("a 200 of spaces", "complete", 200, "   ", "200 200 wrong_protocol 200",
            "create,part 1,part 2,part 3,complete,complete");
        row("a web page", "create", 200, "<html>Hello</html>", "wrong_protocol", "create");
        row("no ETag", "part 1", 200, "", "wrong_protocol", "create,part 1,abort");
        row("forgotten", "part 2", 404, s3Error("NoSuchUpload"), "200 cancelled 200 200 200",
            "create,part 1,part 2,create,part 1,part 2,part 3,complete");
        row("forgotten at the end", "complete", 404, s3Error("NoSuchUpload"),
            "200 200 cancelled 200 200 200",
            "create,part 1,part 2,part 3,complete,head,create,part 1,part 2,part 3,complete");
    }

    void anS3ErrorIsJudgedByItsCode()
    {
        QFETCH(QByteArray, step);
        QFETCH(int, status);
        QFETCH(QByteArray, body);
        QFETCH(QString, attempts);
        MockS3 server;
        server.faults.emplace(step, answering(status, body));
        QCOMPARE(send(at(server), 1), attempts);
        QTEST(server.steps.join(','), "steps");
        QCOMPARE(server.stored, attempts.endsWith(u" 200") ? kContent : "");
    }

    void eachPartHasItsChecksumAndOnlyTheObjectItsMetadata()
    {
        MockS3 server;
        Destination to = at(server);
        to.headers = {{"x-amz-meta-a", "1"}, {"If-None-Match", "*"}, {"x-amz-request-payer", "me"}};
        QCOMPARE(send(to, 0, false, 3), u"200 200 200");
        for (qsizetype index = 0; index < server.steps.size(); ++index) {
            const QByteArray &request = server.requests[index];
            const QByteArray body = request.mid(request.indexOf("\r\n\r\n") + 4);
            if (server.steps[index].startsWith("part"))
                QCOMPARE(headerIn(request, "Content-MD5"),
                         QCryptographicHash::hash(body, QCryptographicHash::Md5).toBase64());
            QCOMPARE(headerIn(request, "x-amz-meta-a") == "1", server.steps[index] == "create");
            QCOMPARE(headerIn(request, "If-None-Match") == "*", server.steps[index] == "complete");
            QCOMPARE(headerIn(request, "x-amz-request-payer"), "me");
        }
        QVERIFY(server.heads.last().endsWith("/b/p/a?uploadId=an%2Bid%2F%3D"));
    }

    void aLostAnswerToTheCompletionIsFoundOutFromTheObject()
    {
        QCryptographicHash tag(QCryptographicHash::Md5);
        for (const QByteArray part : {"0123", "4567", "89"})
            tag.addData(QCryptographicHash::hash(part, QCryptographicHash::Md5));
        MockS3 server;
        server.faults = {
            {"complete", &MockCall::close},
            {"complete", answering(404, s3Error("NoSuchUpload"))},
            {"head", answering(200, {}, "ETag: \"" + tag.result().toHex() + "-3\"\r\n")}};
        QCOMPARE(send(at(server), 1), u"200 200 dropped 200");
        QCOMPARE(server.steps.count("create"), 1);
    }

    void aServerThatAlwaysForgetsIsGivenUp()
    {
        MockS3 server;
        for (int time = 0; time < 9; ++time)
            server.faults.emplace("part 1", answering(404));
        QCOMPARE(send(at(server), 5), u"cancelled cancelled cancelled 404");
    }

    void aLogKeepsAnUploadThatFailed()
    {
        MockS3 server;
        server.faults = {{"part 3", answering(403)}, {"list", answering(403)}};
        QCOMPARE(send(at(server), 0, true), u"200 200 403");
        // As a crash may leave it.
        m_folder->write(u"log"_s, m_folder->read(u"log"_s) + "{\"part\":3,\"of");
        QCOMPARE(send(at(server), 0, true), u"200");
        QCOMPARE(server.steps.join(','), "create,part 1,part 2,part 3,list,part 3,complete");
        QCOMPARE(server.stored, kContent);
    }

    void anUploadThatOtherCredentialsBeganIsInDoubt()
    {
        MockTus server;
        server.faults = {{"PATCH 4", answering(401)}};
        Destination to = at(server);
        to.headers = {{"Authorization", "Bearer one"}};
        QCOMPARE(send(to, 0, true), u"204 401");
        QVERIFY(!m_folder->read(u"log"_s).contains("of-the-upload"));
        to.headers = {{"Authorization", "Bearer two"}};
        const auto doubt = [&] {
            return prepareUpload({to, {m_folder->filePath(u"a"_s)}, m_folder->filePath(u"log"_s)})
                .log->doubt();
        };
        QCOMPARE(doubt(), u"The log lists 1 file as begun with other credentials.");
        server.faults = {{"PATCH 8", answering(500)}};
        QCOMPARE(send(to, 0, true), u"204 500");
        QCOMPARE(doubt(), QString());
        QCOMPARE(send(to, 0, true), u"204");
        QCOMPARE(server.steps.join(','), "POST,PATCH 0,PATCH 4,HEAD,PATCH 4,PATCH 8,HEAD,PATCH 8");
    }

    void aFileThatChangesBetweenPartsIsNotMixed()
    {
        MockS3 server;
        server.faults.emplace("part 1", [this](MockCall &call) {
            const std::filesystem::path path = m_folder->filePath(u"a"_s).toStdString();
            last_write_time(path, last_write_time(path) + std::chrono::seconds(1));
            call.answer(200, "ETag: e\r\n");
        });
        QCOMPARE(send(at(server), 3, true), u"200 file_changed");
        QCOMPARE(server.steps.last(), "abort");
    }

    void tusGoesOnFromTheOffsetThatTheServerTells_data()
    {
        QTest::addColumn<int>("kept");
        QTest::addColumn<int>("status");
        QTest::addColumn<QByteArray>("steps");
        QTest::newRow("in mid-part") << 6 << 500 << "HEAD,PATCH 6,PATCH 8"_ba;
        QTest::newRow("all of it") << 8 << 502 << "HEAD,PATCH 8"_ba;
        QTest::newRow("less than before") << 1 << 409 << "HEAD,PATCH 1,PATCH 4,PATCH 8"_ba;
        QTest::newRow("locked") << 4 << 423 << "HEAD,PATCH 4,PATCH 8"_ba;
        QTest::newRow("a success that takes only some") << 5 << 204 << "PATCH 5,PATCH 8"_ba;
        QTest::newRow("gone") << 0 << 410 << "POST,PATCH 0,PATCH 4,PATCH 8"_ba;
    }

    void tusGoesOnFromTheOffsetThatTheServerTells()
    {
        QFETCH(int, kept);
        QFETCH(int, status);
        MockTus server;
        server.faults.emplace("PATCH 4", [&](MockCall &call) {
            server.stored = QByteArray(kContent).left(kept);
            status == 204 ? server.tellOffset(call) : call.answer(status);
        });
        QVERIFY(send(at(server), 1).endsWith(u"204"));
        QTEST(server.steps.mid(3).join(','), "steps");
        QCOMPARE(server.stored, kContent);
    }

    void onlyTheLastOffsetConfirmsATusUpload()
    {
        for (const QByteArray headers : {"", "Upload-Offset: 8\r\n", "Upload-Offset: 11\r\n"}) {
            MockTus server;
            server.faults.emplace("PATCH 8", answering(204, {}, headers));
            QCOMPARE(send(at(server), 1), u"204 204 wrong_protocol");
            QCOMPARE(server.steps.last(), "DELETE");
        }
        MockTus server;
        server.faults.emplace("POST", answering(200, "Thanks"));
        QCOMPARE(send(at(server), 1), u"wrong_protocol");
    }

    void aRefusalAfterTheLastByteStandsUntilTheServerTakesItBack()
    {
        MockTus server;
        const auto storeAnd = [&server](int status) {
            return [&server, status](MockCall &call) {
                server.stored += call.body;
                call.answer(status);
            };
        };
        server.faults = {{"PATCH 8", storeAnd(500)}, {"PATCH 10", answering(400)}};
        QCOMPARE(send(at(server), 1), u"204 204 500 500");
        server.faults = {{"PATCH 8", storeAnd(500)}};
        QCOMPARE(send(at(server), 1), u"204 204 500 204");
        QCOMPARE(server.steps.last(), "PATCH 10");
        server.faults = {{"PATCH 8", storeAnd(504)}};
        QCOMPARE(send(at(server), 1), u"204 204 504 204");
        QCOMPARE(server.steps.last(), "HEAD");

        server.faults = {{"PATCH 8", storeAnd(422)}, {"PATCH 8", storeAnd(422)}};
        QCOMPARE(send(at(server), 1, true), u"204 204 422");
        QCOMPARE(send(at(server), 1, true), u"cancelled 204 204 422");
    }

    void aSmallerPartSizeCountsIfNoPartWasConfirmed()
    {
        MockTus server;
        server.faults.emplace("PATCH 0", answering(413));
        const auto run = [&](const char *options) {
            return UploadOutcome(u"cd %1; qs upload %2 --tus --resume log %3"_s.arg(
                m_folder->path(), server.url(u"/files/"_s), QLatin1String(options)));
        };
        QVERIFY(run("a --part-size 8").errors.contains("try a smaller part size"));
        m_folder->write(u"b"_s, "b");
        QVERIFY(run("b").errors.contains("an unfinished upload of a file that is not among these"));
        QVERIFY(run("a -F other=1").errors.contains("1 file was begun for another destination"));
        QVERIFY(run("a --part-size 5").errors.contains("the part size has changed"));
        QCOMPARE(server.steps.last(), "PATCH 5");
    }

    void aServerThatDropsEveryPartUsesUpTheRetries()
    {
        MockTus server;
        for (int time = 0; time < 9; ++time)
            server.faults.emplace("PATCH 0", &MockCall::close);
        QCOMPARE(send(at(server), 1), u"dropped dropped dropped");
    }

    void noKeyOrSignatureIsShown()
    {
        MockS3 server;
        server.faults.emplace("put", [](MockCall &call) {
            answerWith(call, 200,
                       s3Error("Odd", headerIn(call.head, "Authorization") + ' '
                                          + headerIn(call.head, "X-Amz-Security-Token")));
        });
        const UploadOutcome outcome = command(server, u"a --part-size 1MB"_s);
        QCOMPARE(outcome.exitCode, 1);
        QVERIFY2(outcome.errors.contains("but with an error: Odd: AWS4-HMAC-SHA256 Credential=***/")
                     && outcome.errors.contains("Signature=*** ***"),
                 outcome.errors);
        QVERIFY(outcome.errors.contains("Parts are 5 MiB"));
    }

    void anAbortThatFailsIsNamed()
    {
        m_folder->write(u"big"_s, QByteArray(kMinS3PartBytes + 1, 'x'));
        MockS3 server;
        server.faults = {
            {"complete", answering(403)}, {"abort", answering(503)}, {"abort", answering(403)}};
        const UploadOutcome outcome = command(server, u"big --part-size 5M --json"_s);
        QVERIFY2(outcome.errors.contains("big: its unfinished upload could not be aborted"),
                 outcome.errors);
        QCOMPARE(parseJson(outcome.output.toStdString())["requests"], server.heads.size());
    }

    void aRetryByHandGoesOnAfterAnOutage()
    {
        MockTus tus;
        tus.faults.emplace("PATCH 4", answering(503));
        QCOMPARE(sendByHand(at(tus), true), u"204 503 204 204");
        QCOMPARE(tus.steps.join(','), "POST,PATCH 0,PATCH 4,HEAD,PATCH 4,PATCH 8");
        QCOMPARE(tus.stored, kContent);

        MockS3 s3;
        s3.faults.emplace("complete", answering(503));
        QCOMPARE(sendByHand(at(s3), true), u"200 200 503 200");
        QCOMPARE(s3.steps.join(','), "create,part 1,part 2,part 3,complete,complete");
        QCOMPARE(s3.stored, kContent);
    }

    void whatWasKeptForARetryIsAbortedAtTheEnd()
    {
        MockS3 server;
        server.faults.emplace("part 2", answering(503));
        QCOMPARE(sendByHand(at(server), false), u"200 503");
        QCOMPARE(server.steps.join(','), "create,part 1,part 2,abort");
    }

    void aRetryByHandStartsAgainAfterARefusal()
    {
        MockS3 server;
        server.faults.emplace("part 2", answering(403));
        QCOMPARE(sendByHand(at(server), true), u"200 403 200 200 200");
        QCOMPARE(server.steps.count("abort"), 1);
        QCOMPARE(server.stored, kContent);
    }

    void aTusUploadThatIsLeftBehindIsNamed()
    {
        MockTus server;
        server.faults = {{"PATCH 0", answering(401)}, {"DELETE", answering(401)}};
        const UploadOutcome outcome(
            u"cd %1; qs upload %2 a --tus"_s.arg(m_folder->path(), server.url(u"/files/"_s)));
        QVERIFY2(outcome.errors.contains("a: its unfinished upload could not be aborted"),
                 outcome.errors);
    }

    void aSmallerPartIsAdvisedOnlyIfS3TakesOne()
    {
        m_folder->write(u"big"_s, QByteArray(kMinS3PartBytes + 1, 'x'));
        MockS3 server;
        server.faults = {
            {"put", answering(413)}, {"put", answering(413)}, {"part 1", answering(413)}};
        QVERIFY(command(server, u"big"_s).errors.contains("try a smaller part size"));
        QVERIFY(command(server, u"a"_s).errors.contains("cannot be smaller"));
        QVERIFY(command(server, u"big --part-size 1M --parts 1"_s)
                    .errors.contains("cannot be smaller"));
    }

    void everyStatusOfOurOwnHasWords()
    {
        for (int own = 1; own <= code(kLastOwnStatus); ++own) {
            const auto status = static_cast<Status>(own);
            QVERIFY2(statusName(status).front().isLetter(), name(status).c_str());
        }
    }

    void aBucketInAnotherRegionIsNamed()
    {
        MockS3 server;
        server.faults.emplace("put", answering(301, {}, "x-amz-bucket-region: eu-west-1\r\n"));
        QVERIFY(command(server, u"a"_s).errors.contains("the bucket is in the region eu-west-1"));
    }
};

QS_SUITE(ResumableTest);

} // namespace qs::test

#include "tst_resumable.moc"

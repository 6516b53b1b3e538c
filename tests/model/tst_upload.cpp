#include "suite.h"

#include "http_rules.h"
#include "mock_server.h"
#include "upload_progress.h"
#include "upload_runs.h"
#include "upload_transport.h"

#include <QSignalSpy>
#include <QTimeZone>

namespace qs::test {
namespace {

using namespace std::chrono_literals;
using namespace Qt::StringLiterals;

/// Answers as the path says: `/307?URL`, `/404`, `/silent`, `/endless`.
void answerByPath(MockCall &call)
{
    if (call.target == "/endless")
        call.flood("HTTP/1.1 200 OK\r\n\r\n", "x");
    else if (call.target != "/silent")
        call.answer(call.target.mid(1, 3).toInt(),
                    "Location: " + call.target.mid(call.target.contains('?') ? 5 : 0) + "\r\n");
}

} // namespace

class UploadTest : public QObject
{
    Q_OBJECT

private slots:
    void aFolderIsListedOnceWhateverItsLinks()
    {
        QS_SKIP_ON_WINDOWS("Wine makes no links");
        const UploadFolder folder;
        folder.write(u"neighbour"_s, "x");
        folder.write(u"in/z/b"_s, "12");
        const QString hidden = folder.write(u"in/.a"_s, "");
        for (const auto &[target, link] : {std::pair{u".."_s, u"in/up"_s},
                                           {u".."_s, u"in/z/up"_s},
                                           {u"z"_s, u"in/alias"_s},
                                           {u"self"_s, u"in/self"_s}})
            QVERIFY(QFile::link(target, folder.filePath(link)));
        QStringList listed;
        for (const UploadFile &file : collectFiles({folder.filePath(u"in"_s), hidden}).files)
            listed << file.name + u'=' + QString::number(file.size);
        QCOMPARE(listed.join(u' '), u".a=0 z/b=2"_s);
        const QString leftOut =
            collectFiles({folder.filePath(u"in/z/b"_s), folder.filePath(u"in"_s)})
                .leftOut.join(u' ');
        for (const QString &name : {u"alias"_s, u"self"_s, u"up"_s, u"z/b"_s, u"z/up"_s})
            QVERIFY2(leftOut.contains(name + u" is left out"_s), qPrintable(name));
        QVERIFY_THROWS_EXCEPTION(InputError, collectFiles({folder.filePath(u"none"_s)}));
    }

    void badInputIsRefusedWithoutQuotingIt()
    {
        const auto refuses = [](const auto &work) {
            try {
                work();
            } catch (const InputError &error) {
                return !error.message().contains(u"secret");
            }
            return false;
        };
        for (const QString &line :
             {u"secret"_s, u"A secret: x"_s, u"A: secret\r\nB: c"_s, u"Content-Length: secret"_s})
            QVERIFY2(refuses([&] { parseHeader(line); }), qPrintable(line));
        for (const QString &url :
             {u"ftp://a:secret@localhost/"_s, u"secret"_s, u"http://{name}/"_s,
              u"http://localhost/secret/{filename}"_s, u"http://a:secret@localhost:99999/"_s})
            QVERIFY2(refuses([&] { checkDestination(destinationAt(url)); }), qPrintable(url));

        const Destination far =
            destinationAt(u"https://a:secret@host.invalid:81/{name}?k=secret"_s);
        QCOMPARE(shownHost(far), u"https://host.invalid:81"_s);
        QVERIFY(leavesMachine(far));
        QVERIFY(!leavesMachine(destinationAt(u"http://[::1]/"_s)) && !leavesMachine({}));
    }

    void retryAfterIsSecondsOrADate()
    {
        const QDateTime now(QDate(1994, 11, 6), QTime(8, 49, 30), QTimeZone::utc());
        for (const char *text : {"7", "Sun, 06 Nov 1994 08:49:37 GMT",
                                 "Sunday, 06-Nov-94 08:49:37 GMT", "Sun Nov  6 08:49:37 1994"})
            QVERIFY2(parseRetryAfter(text, now) == Time(7s), text);
        for (const char *text : {"0", "Sat, 05 Nov 1994 08:49:37 GMT"})
            QVERIFY2(parseRetryAfter(text, now) == Time(), text);
        QCOMPARE(parseRetryAfter("1.5", now), fromMs(1500));
        for (const char *text : {"", "-1", "1.", "soon", "Sun, 31 Nov 1994 08:49:37 GMT"})
            QVERIFY2(!parseRetryAfter(text, now), text);
        QVERIFY(parseRetryAfter("99999999999999999999999", now) == fromMs(kMaxMs));
    }

    void aRedirectKeepsHttpsAndKeepsALocalUploadLocal()
    {
        const QUrl secure(u"https://host.invalid/a"_s);
        QVERIFY(redirectTarget(secure, 308, "b") == QUrl(u"https://host.invalid/b"_s));
        QVERIFY(!redirectTarget(secure, 307, "http://host.invalid/a"));
        QVERIFY(!redirectTarget(secure, 307, ""));
        QVERIFY(!redirectTarget(QUrl(u"http://localhost/"_s), 307, "http://host.invalid/"));
        QCOMPARE(statusOfError(QNetworkReply::HostNotFoundError), Status::UnknownHost);
    }

    void onlyA2xxConfirms_data()
    {
        QTest::addColumn<QString>("attempts");
        QTest::newRow("/201") << "201";
        QTest::newRow("/401") << "401";
        QTest::newRow("/413") << "413";
        QTest::newRow("/408") << "408 408";
        QTest::newRow("/429") << "429 429";
        QTest::newRow("/302?/200") << "bad_redirect";
        QTest::newRow("/307?/200") << "200";
        QTest::newRow("/307?/200/login") << "bad_redirect";
        QTest::newRow("/308") << "bad_redirect";
        QTest::newRow("/endless") << "200";
        QTest::newRow("/silent") << "stalled stalled";
    }

    void onlyA2xxConfirms()
    {
        QFETCH(QString, attempts);
        const UploadFolder folder;
        MockServer server(answerByPath);
        Upload upload{collectFiles({folder.write(u"a"_s, "abc")}).files,
                      destinationAt(server.url(QLatin1String(QTest::currentDataTag())))};
        if (attempts.startsWith(u"stalled"))
            upload.destination.stallTimeout = 50ms;
        QCOMPARE(attemptsOf(upload, u"client.retry.max=1"_s), attempts);
    }

    void aRefusedConnectionIsSaidSo()
    {
        const UploadFolder folder;
        const QString closed = MockServer().url(u"/"_s);
        QCOMPARE(
            attemptsOf({collectFiles({folder.write(u"a"_s, "a")}).files, destinationAt(closed)}),
            u"refused"_s);
    }

    void aFormFollowsARedirectButSecretsDoNot()
    {
        QS_SKIP_ON_WINDOWS("no name has a quote or a line break");
        const UploadFolder folder;
        MockServer first(answerByPath);
        MockServer second(answerByPath);
        const QByteArray bytes = countingBytes(100'000);
        Upload upload{collectFiles({folder.write(u"a\"\r\n.txt"_s, bytes)}).files,
                      destinationAt(first.url(u"/307?"_s).replace(u"//"_s, u"//me:pw@"_s)
                                    + second.url(u"/200"_s))};
        upload.destination.field = u"file"_s;
        upload.destination.headers = {parseHeader(u"X-Key: secret"_s)};
        QCOMPARE(attemptsOf(upload), u"200"_s);
        QVERIFY(first.requests.at(0).contains("X-Key: secret\r\n"));
        QVERIFY(first.requests.at(0).contains("Authorization: Basic bWU6cHc=\r\n"));

        const QByteArray request = second.requests.at(0);
        QVERIFY(!request.contains("secret") && !request.contains("Authorization"));
        const QByteArray boundary =
            "--" + request.mid(request.indexOf("boundary=") + 9).split('\r').first();
        QVERIFY(request.endsWith(
            "\r\n\r\n" + boundary
            + "\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a%22%0D%0A.txt\"\r\n"
              "Content-Type: text/plain\r\n\r\n"
            + bytes + "\r\n" + boundary + "--\r\n"));
    }

    void aBadFileFailsAlone()
    {
        const UploadFolder folder;
        MockServer server(answerByPath);
        for (const QString &name : {u"a"_s, u"b"_s, u"c"_s, u"d"_s, u"e"_s})
            folder.write(name, "abc");
        // Far more than the sockets hold, so that it shrinks while it is being read.
        QVERIFY(QFile::resize(folder.filePath(u"a"_s), 1 << 30));
        server.onHead = [&](MockCall &) { QFile::resize(folder.filePath(u"a"_s), 1); };
        const Upload upload{collectFiles({folder.path()}).files,
                            destinationAt(server.url(u"/200"_s))};
        folder.write(u"b"_s, "longer");
        QDir dir(folder.path());
        QVERIFY(dir.remove(u"c"_s) && dir.remove(u"d"_s) && dir.mkdir(u"d"_s));
        QCOMPARE(attemptsOf(upload), u"file_changed file_changed file_missing unreadable 200"_s);
        QCOMPARE(server.requests.size(), 1);
    }

    void theEmbeddedServerTakesFilesAndCommands()
    {
        const UploadFolder folder;
        folder.write(u"a"_s, countingBytes(200'000));
        folder.write(u"b"_s, "");
        const auto upload =
            std::make_shared<Upload>(Upload{collectFiles({folder.path()}).files, {}});
        const Scenario scenario =
            uploadScenario(*upload, scenarioOf(u"network.uplink_bytes_per_s=2000000"_s));
        UploadEvents events;
        UploadProgress progress(scenario);
        LiveRun run(scenario, {&events, &progress}, {},
                    UploadTransport::maker(upload, [](const FileAnswer &) {}));
        QSignalSpy rested(&run, &LiveRun::rested);
        run.start();
        run.obey(CancelJob{jobAt(0)});
        QVERIFY(rested.wait(60'000));
        QCOMPARE(events.statuses, QStringList{u"200"_s});

        run.obey(HoldQueue());
        run.obey(RetryJob{jobAt(0)});
        QVERIFY(rested.wait(60'000));
        QVERIFY(progress.fraction() < 0.01);

        run.obey(SetLimit{1});
        run.obey(ResumeQueue());
        QVERIFY(rested.wait(60'000));
        QCOMPARE(events.statuses.join(u' '), u"200 200"_s);
        QCOMPARE(progress.fraction(), 1.0);
    }

    void progressGivesSpeedAndTimeLeft()
    {
        UploadProgress progress(scenarioOf(u"jobs.0.count=2 jobs.0.size_bytes=500"_s));
        progress.record({2s, BodyProgress{jobAt(0), 200}});
        QCOMPARE(progress.text(2s), u"200 B of 1 kB, 100 B/s, 8 s left"_s);
        progress.record({2s, JobMoved{jobAt(1), Phase::Failed}});
        QCOMPARE(progress.text(2s), u"200 B of 1 kB, 100 B/s, 3 s left"_s);
        QCOMPARE(qRound(progress.fraction() * 100), 20);
    }

    void attemptsThatFailAreNoProgress()
    {
        UploadProgress progress(scenarioOf(u"jobs.0.count=1 jobs.0.size_bytes=1000"_s));
        progress.record({2s, BodyProgress{jobAt(0), 200}});
        progress.record({4s, AttemptEnded{jobAt(0), Status::Refused}});
        progress.record({4s, JobMoved{jobAt(0), Phase::BackingOffInSlot}});
        QCOMPARE(progress.text(4s),
                 u"0 B of 1 kB, nothing sent for 2 s: the connection was refused"_s);
        progress.record({5s, BodyProgress{jobAt(0), 300}});
        QCOMPARE(progress.text(6s), u"300 B of 1 kB, 83 B/s, 9 s left"_s);
    }

    void whatIsCancelledDoesNotFillTheProgress()
    {
        UploadProgress progress(scenarioOf(u"jobs.0.count=4 jobs.0.size_bytes=500"_s));
        progress.record({1s, JobMoved{jobAt(0), Phase::Ok}});
        progress.record({1s, BodyProgress{jobAt(1), 200}});
        for (int job = 1; job < 4; ++job)
            progress.record({2s, JobMoved{jobAt(job), Phase::Cancelled}});
        QCOMPARE(progress.fraction(), 0.25);
    }
};

QS_SUITE(UploadTest);

} // namespace qs::test

#include "tst_upload.moc"

#include "mock_server.h"
#include "proxy.h"
#include "suite.h"
#include "upload_runs.h"

#include <filesystem>
#include <fstream>

namespace qs::test {

using namespace Qt::StringLiterals;

namespace {

/// Keeps RFC 4918's rules on folders. It starts with `/dav/`.
class DavServer : public MockServer
{
public:
    DavServer()
    {
        onRequest = [this](MockCall &call) {
            const QByteArray parent = call.target.left(call.target.lastIndexOf('/', -2) + 1);
            const bool makesFolder = call.method == "MKCOL";
            if (makesFolder && !refusals.isEmpty())
                call.answer(refusals.takeFirst());
            else if (makesFolder && paths.contains(call.target))
                call.answer(405);
            else if (!paths.contains(parent))
                call.answer(409);
            else {
                paths.insert(call.target);
                call.answer(201);
            }
        };
    }

    Upload upload(const UploadFolder &folder, const QString &path) const
    {
        Upload upload{collectFiles({folder.path()}).files, destinationAt(url(path), "PUT")};
        upload.destination.makesFolders = true;
        return upload;
    }

    QSet<QByteArray> paths{"/dav/"};
    QList<int> refusals; ///< The answers to the next MKCOLs.
};

// Whatever proxy the machine has stays out of it.
const QString kWithoutProxies =
    u"unset http_proxy HTTP_PROXY https_proxy HTTPS_PROXY all_proxy ALL_PROXY no_proxy NO_PROXY; "_s;

} // namespace

/// Every file arrives, once, in the right place and by the right way.
class UploadPlacesTest : public QObject
{
    Q_OBJECT

private slots:
    void aFoldersSurprisesAreNamedAndItsOutwardLinksLeftOut()
    {
        QS_SKIP_ON_WINDOWS("Wine makes no links");
        const UploadFolder folder;
        for (const QString &name : {u"in/a"_s, u"in/.env"_s, u"in/.git/x"_s, u"in-private/key"_s})
            folder.write(name, "x");
        for (const auto &[target, link] : {std::pair{u"../in-private"_s, u"in/out"_s},
                                           {u"../in-private/key"_s, u"in/key"_s},
                                           {u"key"_s, u"in/twice"_s},
                                           {u"a"_s, u"in/b"_s},
                                           {u"gone"_s, u"in/broken"_s}})
            QVERIFY(QFile::link(target, folder.filePath(link)));
        MockServer server;
        const QString line =
            u"qs upload %1 %2/in --limit 1"_s.arg(server.url(u"/{name}"_s), folder.path());
        const UploadOutcome kept(line);
        QCOMPARE(kept.exitCode, 0);
        QCOMPARE(server.heads.join(','), "POST /.env,POST /.git/x,POST /a,POST /b");
        QCOMPARE(kept.errors, "broken is left out: it is a link that cannot be followed.\n"
                              "key is left out: it is a link that leads outside the folder.\n"
                              "out is left out: it is a link that leads outside the folder.\n"
                              "twice is left out: it is a link that leads outside the folder.\n"
                              "To send what lies outside the folder too, add --follow-links.\n"
                              "The upload includes 2 hidden files, such as .env.\n");
        server.heads.clear();
        QCOMPARE(UploadOutcome(line + u" --follow-links"_s).exitCode, 0);
        QCOMPARE(server.heads.mid(4).join(','), "POST /key,POST /out/key,POST /twice");
    }

    void filesThatWouldReplaceEachOtherAreRefused()
    {
        const UploadFolder folder;
        MockServer server;
        const QString pair =
            folder.write(u"x/same.txt"_s, "x") + u' ' + folder.write(u"y/same.txt"_s, "y");
        const auto run = [&](const QString &path, const QString &rest) {
            return UploadOutcome(u"qs upload '%1' %2"_s.arg(server.url(path), rest));
        };
        const UploadOutcome clash = run(u"/{name}"_s, pair + u" --method PUT"_s);
        QCOMPARE(clash.exitCode, 2);
        QVERIFY(clash.errors.contains("x/same.txt and ")
                && clash.errors.contains("y/same.txt would"));
        const UploadOutcome onePlace = run(u"/one"_s, pair + u" --method PUT"_s);
        QVERIFY(onePlace.exitCode == 2 && onePlace.errors.contains("Put {name} in the URL"));
        QCOMPARE(run(u"/{name}"_s, pair).exitCode, 2);
        QCOMPARE(run(u"/one"_s, pair + u" --field f"_s).exitCode, 2);
        QCOMPARE(server.connections, 0);

        QCOMPARE(run(u"/one"_s, pair).errors, "");
        QCOMPARE(run(u"/{name}"_s, folder.path() + u" --method PUT"_s).errors, "");
    }

    void aNameThatIsNotUtf8IsSentAsItIs()
    {
        QS_SKIP_ON_WINDOWS("every name is Unicode");
        const UploadFolder folder;
        const std::filesystem::path inner = folder.path().toStdString() + "/in/caf\xE9";
        if (std::error_code error; !std::filesystem::create_directories(inner, error))
            QSKIP("This file system takes only UTF-8.");
        for (const char *name : {"\xE8", "\xE9", "plain"})
            std::ofstream(inner / name) << name;
        MockServer server;
        const auto run = [&](const QString &rest) {
            server.heads.clear();
            return UploadOutcome(u"cd %1; qs upload '%2' --method PUT --limit 1 %3"_s.arg(
                                     folder.path(), server.url(u"/{name}"_s), rest))
                .exitCode;
        };
        QCOMPARE(run(u"in --resume log"_s), 0);
        QCOMPARE(server.heads.join(','), "PUT /caf%E9/plain,PUT /caf%E9/%E8,PUT /caf%E9/%E9");
        QVERIFY(server.requests.last().endsWith("\r\n\r\n\xE9"));
        QVERIFY(run(u"in --resume log"_s) == 0 && server.heads.isEmpty());

        for (const QString &arguments : {u"in/*"_s, u"in/*/*"_s}) {
            QCOMPARE(run(arguments + u" --field f"_s), 0);
            QCOMPARE(server.heads.size(), 3);
        }
        QVERIFY(server.requests.join().contains("filename=\"\xE8\""));
        QCOMPARE(run(u"in/*/\"$(printf '\\351')\""_s), 2);
    }

    void webdavMakesEachFolderOnce()
    {
        const UploadFolder folder;
        for (const QString &name : {u"a/b/1"_s, u"a/b/2"_s, u"a/c d/3"_s, u"a/4"_s, u"5"_s})
            folder.write(name, "x");
        DavServer server;
        Upload upload = server.upload(folder, u"/dav/{name}"_s);
        upload.destination.makesFolders = false;
        QCOMPARE(attemptsOf(upload), u"201 409 409 409 409"_s);

        upload.destination.makesFolders = true;
        QCOMPARE(attemptsOf(upload, u"client.limit=5"_s), u"201 201 201 201 201"_s);
        QCOMPARE(server.heads.join().count("MKCOL"), 4);
        QVERIFY(server.paths.contains("/dav/a/c%20d/3"));
        QCOMPARE(attemptsOf(upload), u"201 201 201 201 201"_s);
    }

    void webdavMakesTheFoldersOfTheUrlToo()
    {
        const UploadFolder folder;
        folder.write(u"a"_s, "x");
        DavServer server;
        QCOMPARE(attemptsOf(server.upload(folder, u"/dav/x/y/{name}"_s)), u"201"_s);
        QCOMPARE(server.heads.join(','),
                 "MKCOL /dav/x/y/,MKCOL /dav/x/,MKCOL /dav/x/y/,PUT /dav/x/y/a");
        QCOMPARE(attemptsOf(server.upload(folder, u"/none/x/{name}"_s)), u"409"_s);
    }

    void aFolderThatCannotBeMadeFailsItsFilesWithTheReason()
    {
        const UploadFolder folder;
        for (const QString &name : {u"1"_s, u"a/2"_s, u"a/b/3"_s})
            folder.write(name, "x");
        DavServer server;
        server.refusals = {403, 403};
        QCOMPARE(attemptsOf(server.upload(folder, u"/dav/{name}"_s)), u"201 403 403"_s);
        server.refusals = {503};
        QCOMPARE(attemptsOf(server.upload(folder, u"/dav/{name}"_s),
                            u"client.limit=1 client.retry.max=1"_s),
                 u"503 201 201 201"_s);
    }

    void aFolderIsAskedForAgainIfItsMakerTimesOut()
    {
        const UploadFolder folder;
        folder.write(u"1"_s, "x");
        folder.write(u"2"_s, "x");
        DavServer server;
        server.onRequest = [&server, usual = server.onRequest](MockCall &call) {
            if (server.heads.size() > 1)
                usual(call);
        };
        const QString attempts =
            attemptsOf(server.upload(folder, u"/dav/{name}"_s),
                       u"client.limit=2 client.timeout_ms=300 client.retry.max=20"_s);
        QVERIFY2(attempts.startsWith(u"timeout") && attempts.count(u"201"_s) == 2,
                 qPrintable(attempts));
    }

    void aTypeIsDetectedOnlyIfAskedFor()
    {
        const UploadFolder folder;
        MockServer server;
        const QString line =
            u"qs upload %1 %2"_s.arg(server.url(u"/"_s), folder.write(u"a.PNG"_s, "x"));
        QCOMPARE(UploadOutcome(line).exitCode, 0);
        QVERIFY(server.requests.last().contains("Content-Type: application/octet-stream\r\n"));
        QCOMPARE(UploadOutcome(line + u" --method PUT"_s).exitCode, 0);
        QVERIFY(!server.requests.last().contains("Content-Type"));
        QCOMPARE(UploadOutcome(line + u" --detect-type"_s).exitCode, 0);
        QVERIFY(server.requests.last().contains("Content-Type: image/png\r\n"));
        for (const QString &clash : {u" --detect-type -H 'Content-Type: a/b'"_s,
                                     u" --webdav --method POST"_s, u" --webdav --field f"_s})
            QCOMPARE(UploadOutcome(line + clash).exitCode, 2);
    }

    void theEnvironmentChoosesAProxy_data()
    {
        QTest::addColumn<QString>("url");
        QTest::addColumn<QString>("choice");
        const QString plain = u"http://files.invalid/"_s;
        const QString secure = u"https://files.invalid/"_s;
        QTest::newRow("") << plain << "system";
        QTest::newRow("ALL_PROXY=p:1") << secure << "http p:1";
        QTest::newRow("all_proxy=socks5h://p") << plain << "socks p:1080";
        QTest::newRow("all_proxy=p:1;HTTPS_PROXY=p:2") << secure << "http p:2";
        QTest::newRow("http_proxy=p:1;HTTP_PROXY=p:2") << secure << "http p:1";
        QTest::newRow("https_proxy=p:1") << plain << "system";
        QTest::newRow("all_proxy=socks4://me:secret@p") << plain << "refused";
        QTest::newRow("https_proxy=https://p") << secure << "refused";
        QTest::newRow("http_proxy=me:secret@:x") << plain << "refused";
        QTest::newRow("all_proxy=socks4://p;no_proxy=*") << plain << "direct";
        QTest::newRow("all_proxy=p;NO_PROXY=a, .INVALID") << plain << "direct";
        QTest::newRow("all_proxy=p;no_proxy=files.invalid:443") << secure << "direct";
        QTest::newRow("all_proxy=p;no_proxy=files.invalid:81,iles.invalid") << plain << "http p:80";
        QTest::newRow("all_proxy=p;no_proxy=192.0.2.0/24") << "http://192.0.2.7/"
                                                           << "direct";
        QTest::newRow("all_proxy=p;no_proxy=2001:db8::1") << "http://[2001:db8::1]/"
                                                          << "direct";
        QTest::newRow("all_proxy=p") << "http://localhost/"
                                     << "direct";
    }

    void theEnvironmentChoosesAProxy()
    {
        QFETCH(QString, url);
        if (QByteArray(QTest::currentDataTag()) == "http_proxy=p:1;HTTP_PROXY=p:2")
            QS_SKIP_ON_WINDOWS("these are one variable");
        QProcessEnvironment environment;
        for (const QString &line :
             QString::fromLatin1(QTest::currentDataTag()).split(u';', Qt::SkipEmptyParts))
            environment.insert(line.section(u'=', 0, 0), line.section(u'=', 1));
        QString chosen = u"system"_s;
        try {
            if (const auto proxy = proxyFromEnvironment(QUrl(url), environment)) {
                const QString kind =
                    proxy->type() == QNetworkProxy::HttpProxy ? u"http"_s : u"socks"_s;
                chosen = proxy->type() == QNetworkProxy::NoProxy
                             ? u"direct"_s
                             : u"%1 %2:%3"_s.arg(kind, proxy->hostName()).arg(proxy->port());
            }
        } catch (const InputError &error) {
            chosen = error.message().contains(u"secret") ? error.message() : u"refused"_s;
        }
        QTEST(chosen, "choice");
    }

    void filesGoThroughTheProxyOrNotAtAll()
    {
        const UploadFolder folder;
        const QString file = folder.write(u"a"_s, "abc");
        const auto through = [&](const QString &prefix, quint16 port) {
            const QString proxy = prefix + u"127.0.0.1:"_s + QString::number(port);
            return UploadOutcome(
                kWithoutProxies
                + u"export ALL_PROXY=%1; qs upload http://files.invalid/in %2"_s.arg(proxy, file));
        };
        MockServer proxy;
        QCOMPARE(through(u"me:pw@"_s, proxy.serverPort()).exitCode, 0);
        QCOMPARE(proxy.heads.join(), "POST http://files.invalid/in");
        QVERIFY(proxy.requests.last().contains("Proxy-Authorization: Basic bWU6cHc=\r\n"));
        proxy.onRequest = [](MockCall &call) {
            call.answer(407, "Proxy-Authenticate: Basic realm=\"x\"\r\n");
        };
        QVERIFY(through(u"me:wrong@"_s, proxy.serverPort()).errors.contains("the proxy"));

        MockServer socks;
        socks.speaksSocks = true;
        QCOMPARE(through(u"socks5h://"_s, socks.serverPort()).exitCode, 0);
        QCOMPARE(socks.socksHosts.join(), "files.invalid");
        QCOMPARE(through(u"socks4://"_s, socks.serverPort()).exitCode, 2);
        QCOMPARE(socks.connections, 1);

        const quint16 closed = MockServer().serverPort();
        QVERIFY(through(u"http://"_s, closed).errors.contains("the proxy cannot be reached"));
        QS_SKIP_ON_WINDOWS("under Wine, Qt gives no cause when a SOCKS proxy refuses");
        QVERIFY(through(u"socks5://"_s, closed).errors.contains("the proxy cannot be reached"));
    }
};

QS_SUITE(UploadPlacesTest);

} // namespace qs::test

#include "tst_upload_places.moc"

#include "suite.h"

#include "certificate.h"
#include "recording.h"
#include "scenario_writer.h"
#include "upload_folder.h"

#include <QStandardPaths>
#include <QTcpServer>

#include <csignal>

// `queuescope upload` against a server that is not ours.

namespace qs::test {

using namespace Qt::StringLiterals;

class NginxTest : public QObject
{
    Q_OBJECT

private:
    QString upload(const QString &url, const QString &rest) const
    {
        return u"qs upload '%1/{name}' --method PUT --json %2"_s.arg(url, rest);
    }

    UploadFolder m_home;
    UploadFolder m_eight;
    QProcess m_nginx;
    QString m_http;
    QString m_https;
    QString m_http2;

private slots:
    void initTestCase()
    {
        const QString nginx = QStandardPaths::findExecutable(
            u"nginx"_s, QStringList(u"/usr/sbin"_s) + qEnvironmentVariable("PATH").split(u':'));
        if (nginx.isEmpty())
            QSKIP("This needs an nginx with WebDAV, such as Debian's nginx-light; conda-forge's "
                  "has none.");
        QVERIFY(makeCertificate(m_home.path()));
        {
            QTcpServer plain;
            QTcpServer secure;
            QTcpServer http2;
            QVERIFY(plain.listen(QHostAddress::LocalHost) && secure.listen(QHostAddress::LocalHost)
                    && http2.listen(QHostAddress::LocalHost));
            m_http = u"http://127.0.0.1:%1"_s.arg(plain.serverPort());
            m_https = u"https://127.0.0.1:%1"_s.arg(secure.serverPort());
            m_http2 = u"https://127.0.0.1:%1"_s.arg(http2.serverPort());
            QFile pattern(QStringLiteral(SOURCE_DIR "/tests/model/nginx.conf"));
            QVERIFY(pattern.open(QFile::ReadOnly));
            const QString config = QString::fromLatin1(pattern.readAll()).arg(plain.serverPort());
            m_home.write(u"conf"_s,
                         config.arg(secure.serverPort()).arg(http2.serverPort()).toUtf8());
        }
        m_nginx.start(nginx, {u"-p"_s, m_home.path(), u"-c"_s, u"conf"_s, u"-e"_s, u"errors"_s});
        QTRY_VERIFY2_WITH_TIMEOUT(QFile::exists(m_home.filePath(u"pid"_s)),
                                  m_home.read(u"errors"_s).constData(), 60'000);
        for (int number = 0; number < 8; ++number)
            m_eight.write(QString::number(number), "abc");
    }

    void cleanupTestCase()
    {
        m_nginx.kill();
        m_nginx.waitForFinished();
    }

    void everyByteArrivesUnderItsName()
    {
        const UploadFolder folder;
        const QStringList names{u"empty"_s,       u"a b/\"c\" 'd'"_s, u"100% #1?&+%41"_s,
                                u"line\nbreak"_s, u"файл 写真"_s,     u"{name}"_s};
        for (qsizetype index = 0; index < names.size(); ++index)
            folder.write(names[index], countingBytes(index * 300'001));
        Invocation run(upload(m_http + u"/dav"_s, folder.path()));
        QCOMPARE(run.finish(), 0);
        QCOMPARE(run.json()["statuses"].dump(), R"({"201":6})");
        for (const QString &name : names)
            QVERIFY2(m_home.read(u"store/dav/"_s + name) == folder.read(name), qPrintable(name));
    }

    void aTreeNeedsWebdavWhereFoldersAreNotMadeUnasked()
    {
        const UploadFolder folder;
        const QStringList names{u"top"_s, u"a/b/c/deep"_s, u"a/b/beside"_s, u"100% é #?/x"_s};
        for (const QString &name : names)
            folder.write(name, name.toUtf8());
        m_home.write(u"store/strict/there"_s, "");
        const QString line = upload(m_http + u"/strict/new/newer"_s, folder.path());
        QCOMPARE(Invocation(line).finish(), 1);
        for (const char *statuses : {R"({"201":4})", R"({"204":4})"}) {
            Invocation run(line + u" --webdav"_s);
            QCOMPARE(run.finish(), 0);
            QCOMPARE(run.json()["statuses"].dump(), statuses);
        }
        for (const QString &name : names)
            QCOMPARE(m_home.read(u"store/strict/new/newer/"_s + name), name.toUtf8());
    }

    void aFileThatIsTooLargeIsToldSo()
    {
        const UploadFolder folder;
        QVERIFY(QFile::resize(folder.write(u"big"_s, ""), 60'000'000));
        for (const QString &origin : {m_http, m_https, m_http2}) {
            Invocation run(upload(origin + u"/small"_s, folder.path() + u" --retries 2 --cacert "_s
                                                            + m_home.filePath(u"cert.pem"_s)));
            QCOMPARE(run.finish(), 1);
            QCOMPARE(run.readAllStandardError(),
                     "big: the server answered 413: the file is too large for it\n");
            QCOMPARE(run.json()["attempts"].dump(), "1");
        }
    }

    void noFileIsLostWhereAnHttp2ConnectionIsRetired()
    {
        const UploadFolder folder;
        for (int number = 0; number < 600; ++number)
            folder.write(QString::number(number), countingBytes(8000));
        Invocation run(upload(m_http2 + u"/retired"_s, folder.path() + u" --limit 1 --cacert "_s
                                                           + m_home.filePath(u"cert.pem"_s)));
        QCOMPARE(run.finish(), 0);
        QCOMPARE(run.json()["protocol"].dump(), R"("HTTP/2")");
    }

    void aCertificateMustBeTrusted()
    {
        const QString line = upload(m_https + u"/tls"_s, m_eight.filePath(u"0"_s));
        Invocation wary(line);
        QCOMPARE(wary.finish(), 1);
        QCOMPARE(wary.readAllStandardError(), "0: the server's certificate is not trusted\n");
        Invocation trusting(line + u" --cacert "_s + m_home.filePath(u"cert.pem"_s));
        QCOMPARE(trusting.finish(), 0);
        QCOMPARE(m_home.read(u"store/tls/0"_s), "abc");
        Invocation inWords(QString(line).remove(u"--json"_s) + u" --cacert "_s
                           + m_home.filePath(u"cert.pem"_s));
        QCOMPARE(inWords.finish(), 0);
        QVERIFY(inWords.readAllStandardOutput().contains("the server does not offer HTTP/2"));
    }

    void limitConnRefusesOnlyAnUnlimitedClient()
    {
        Invocation limited(upload(m_http + u"/conn"_s, m_eight.path() + u" --limit 2"_s));
        QCOMPARE(limited.finish(), 0);
        Invocation unlimited(upload(m_http + u"/conn"_s, m_eight.path() + u" --limit null"_s));
        QCOMPARE(unlimited.finish(), 1);
        QVERIFY(unlimited.json()["statuses"].contains("429"));
    }

    void limitReqRefusesOnlyAnUnlimitedClient()
    {
        Invocation limited(
            upload(m_http + u"/paced"_s,
                   m_eight.path() + u" --set client.rate.count=1 --set client.rate.per_ms=80"_s));
        QCOMPARE(limited.finish(), 0);
        Invocation unlimited(upload(m_http + u"/req"_s, m_eight.path() + u" --limit null"_s));
        QCOMPARE(unlimited.finish(), 1);
        QVERIFY(unlimited.json()["statuses"].contains("429"));
    }

    void resumeSendsOnlyWhatWasNotConfirmed()
    {
        const QString line = upload(m_http + u"/resume"_s,
                                    m_eight.path() + u" --resume "_s + m_home.filePath(u"log"_s));
        Invocation first(line + u" --set client.rate.count=3 --set client.rate.per_ms=1e7"_s);
        QTRY_COMPARE_WITH_TIMEOUT(m_home.read(u"log"_s).count('\n'), 3, kPatienceMs);
        sendInterrupt(first);
        QCOMPARE(first.finish(), 130);

        m_home.write(u"log"_s, m_home.read(u"log"_s) + R"({"confirmed":)");
        m_eight.write(u"0"_s, "changed");
        Invocation second(line);
        QCOMPARE(second.finish(), 0);
        QCOMPARE(second.json()["statuses"].dump(), R"({"201":5,"204":1})");
        Invocation third(line);
        QCOMPARE(third.finish(), 0);
        QCOMPARE(third.json()["attempts"].dump(), "0");

        Invocation mistaken(line + u" --resume "_s + m_eight.filePath(u"1"_s));
        QCOMPARE(mistaken.finish(), 2);
        QCOMPARE(m_eight.read(u"1"_s), "abc");
    }

    void noOutputHoldsASecret()
    {
        Invocation run(upload(QString(m_http).replace(u"//"_s, u"//me:secret@"_s) + u"/secret"_s,
                              m_eight.path()
                                  + u" -H 'X-Key: secret' --record r --har h --trace t --jobs-csv j"
                                    " --attempts-csv a --resume l --replies"_s));
        QCOMPARE(run.finish(), 0);
        const auto recorded = QByteArray::fromStdString(
            scenarioToJson(loadRecording(run.path("r")).trace->scenario()).dump());
        for (const QByteArray &output :
             {recorded, run.file("h"), run.file("t"), run.file("j"), run.file("a"), run.file("l"),
              run.readAllStandardOutput(), run.readAllStandardError()})
            QVERIFY(!output.isEmpty() && !output.contains("secret"));
    }
};

QS_SUITE(NginxTest);

} // namespace qs::test

#include "tst_nginx.moc"

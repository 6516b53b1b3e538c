#include "suite.h"

#include "certificate.h"
#include "upload_runs.h"

// Against Node's HTTP/2 server, in http2_server.js.

namespace qs::test {

using namespace Qt::StringLiterals;

class UploadOverTlsTest : public QObject
{
    Q_OBJECT

    QString command(const char *subcommand, const QString &behaviour, const QString &rest) const
    {
        return u"qs %1 '%2/%3/{name}' --cacert %4 --json %5"_s.arg(
            QLatin1String(subcommand), m_origin, behaviour, m_home.filePath(u"cert.pem"_s), rest);
    }

    /// The lines that the server has printed since it was last asked.
    QByteArrayList requestsSeen()
    {
        const QByteArray all = m_home.read(u"log"_s);
        QByteArrayList lines = all.mid(std::exchange(m_logRead, all.size())).split('\n');
        lines.removeLast();
        return lines;
    }

    UploadFolder m_home;
    UploadFolder m_files;
    QProcess m_server;
    QString m_origin;
    qsizetype m_logRead = 0;

private slots:
    void initTestCase()
    {
        QVERIFY(makeCertificate(m_home.path()));
        m_home.write(u"log"_s, "");
        m_server.setWorkingDirectory(m_home.path());
        m_server.setStandardOutputFile(m_home.filePath(u"log"_s));
        m_server.start(u"node"_s, {QStringLiteral(SOURCE_DIR "/tests/model/http2_server.js")});
        QTRY_VERIFY_WITH_TIMEOUT(m_home.read(u"log"_s).endsWith('\n'), kPatienceMs);
        m_origin = u"https://127.0.0.1:"_s + QLatin1String(requestsSeen().first());
        m_files.write(u"large"_s, countingBytes(300'000));
        m_files.write(u"small"_s, "abc");
    }

    void cleanupTestCase()
    {
        m_server.kill();
        m_server.waitForFinished();
    }

    void eachFileGoesOnceAndGetsItsAnswer_data()
    {
        QTest::addColumn<QString>("method");
        QTest::addColumn<QString>("statuses");
        QTest::addColumn<int>("whole");
        QTest::addColumn<QByteArray>("errors");
        const auto row = [](const char *behaviour, const QString &method, const char *statuses,
                            int whole, const QByteArray &reason = {}) {
            QTest::newRow(behaviour)
                << method << QString::fromLatin1(statuses) << whole
                << (reason.isEmpty() ? QByteArray()
                                     : "large: " + reason + "\nsmall: " + reason + '\n');
        };
        row("store", u"PUT"_s, R"({"201":2})", 2);
        row("hint", u"PUT"_s, R"({"201":2})", 2);
        row("last", u"POST"_s, R"({"201":2})", 2);
        row("redirect", u"POST"_s, R"({"201":2})", 4);
        row("invalid", u"POST"_s, R"({"422":2})", 2, "the server answered 422: id is required");
        row("login", u"PUT"_s, R"({"401":2})", 2, "the server answered 401: who are you?");
        row("refuse", u"POST"_s, R"({"413":2})", 0, "the server answered 413: over the quota");
        const QByteArray lost =
            "the connection closed without a reply, so the server may or may not have the file";
        row("reset", u"POST"_s, R"({"dropped":2})", 2, lost);
        row("drop", u"POST"_s, R"({"dropped":2})", 2, lost);
    }

    void eachFileGoesOnceAndGetsItsAnswer()
    {
        const QFETCH(QString, method);
        const QFETCH(int, whole);
        Invocation run(command("upload", QLatin1String(QTest::currentDataTag()),
                               m_files.path() + u" --limit 1 --method "_s + method));
        run.finish();
        const Json summary = run.json();
        QTEST(QString::fromStdString(summary["statuses"].dump()), "statuses");
        QTEST(run.readAllStandardError(), "errors");
        QCOMPARE(summary["requests"].get<int>(), std::max(whole, 2));
        const QByteArrayList seen = requestsSeen();
        QCOMPARE(seen.size(), whole);
        QVERIFY(seen.isEmpty() || (seen[0].startsWith("HTTP/2") && seen[0].endsWith(" 300000")));
    }

    void aTrustedCertificateIsGoodOnlyForItsHost()
    {
        Invocation run(command("upload", u"store"_s, m_files.filePath(u"small"_s))
                           .replace(u"127.0.0.1"_s, u"localhost"_s));
        QCOMPARE(run.finish(), 1);
        QCOMPARE(run.json()["statuses"].dump(), R"({"bad_certificate":1})");
    }

    void pingsAreNoProgress()
    {
        Invocation run(
            command("upload", u"stall"_s, m_files.filePath(u"large"_s) + u" --stall-ms 200"_s));
        QCOMPARE(run.finish(), 1);
        QCOMPARE(run.json()["statuses"].dump(), R"({"stalled":1})");
    }

    void theProtocolIsNamed_data()
    {
        QTest::addColumn<QString>("options");
        QTest::addColumn<QByteArray>("protocol");
        QTest::newRow("offered") << QString() << "HTTP/2"_ba;
        QTest::newRow("declined") << u"--http1.1"_s << "HTTP/1.1"_ba;
        QTest::newRow("another host") << u"-H 'Host: files.test'"_s << "HTTP/1.1"_ba;
    }

    void theProtocolIsNamed()
    {
        const QFETCH(QString, options);
        const QFETCH(QByteArray, protocol);
        for (const QString &line : {command("upload", u"store"_s, m_files.path()),
                                    command("probe", u"store"_s, u"--max-requests 10"_s)}) {
            Invocation run(line + u' ' + options);
            QCOMPARE(run.finish(), 0);
            QCOMPARE(run.json()["protocol"].get<std::string>(), protocol.toStdString());
            QVERIFY(requestsSeen().last().startsWith(protocol));
        }
    }
};

QS_SUITE(UploadOverTlsTest);

} // namespace qs::test

#include "tst_upload_over_tls.moc"

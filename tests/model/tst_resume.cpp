#include "mock_server.h"
#include "resume_log.h"
#include "suite.h"
#include "upload_runs.h"

namespace qs::test {

using namespace Qt::StringLiterals;

/// A resume log skips a file only if this server and this account have it.
class ResumeTest : public QObject
{
    Q_OBJECT

    std::unique_ptr<UploadFolder> m_folder;
    std::unique_ptr<MockServer> m_server;

    UploadOutcome upload(const QString &options = {}, const QString &path = u"/{name}"_s,
                         const QString &login = {}) const
    {
        return UploadOutcome(u"cd %1; qs upload '%2' in --resume log %3"_s.arg(
            m_folder->path(), m_server->url(path).replace(u"//"_s, u"//"_s + login), options));
    }

    /// As a release wrote them that did not have these keys.
    void removeFromLog(const char *pattern) const
    {
        m_folder->write(u"log"_s, QString::fromUtf8(m_folder->read(u"log"_s))
                                      .remove(QRegularExpression(QLatin1String(pattern)))
                                      .toUtf8());
    }

private slots:
    void init()
    {
        m_folder = std::make_unique<UploadFolder>();
        m_server = std::make_unique<MockServer>();
        m_folder->write(u"in/a"_s, "a");
    }

    void anotherDestinationGetsEveryFile()
    {
        QCOMPARE(upload({}, u"/one/{name}?key=secret"_s).errors, "");
        QVERIFY(upload().errors.startsWith("1 file in the log went to another destination"));
        for (const QString &path : {u"/one/{name}?key=secret"_s, u"/{name}"_s})
            QCOMPARE(upload({}, path).errors, "Skipping 1 file that was already confirmed.\n");
        QCOMPARE(m_server->requests.size(), 2);
        for (const QString &other : {u"--method PUT"_s, u"--field f"_s, u"-H 'X-Folder: secret'"_s})
            upload(other);
        QCOMPARE(m_server->requests.size(), 5);
        QVERIFY(!m_folder->read(u"log"_s).contains("secret")
                && !m_folder->read(u"log"_s).contains("127.0.0.1"));
    }

    void otherCredentialsSendNothingUntilAdopted_data()
    {
        QTest::addColumn<QString>("first");
        QTest::addColumn<QString>("second");
        QTest::newRow("a token") << "-H 'Authorization: secret'"
                                 << "-H 'Authorization: other'";
        QTest::newRow("a cookie") << "-H 'Cookie: id=secret'"
                                  << "-H 'Cookie: id=other'";
        QTest::newRow("a key") << "-H 'X-API-Key: secret'"
                               << "-H 'X-API-Key: other'";
        QTest::newRow("none at first") << ""
                                       << "-H 'Authorization: secret'";
        QTest::newRow("none later") << "-H 'Authorization: secret'"
                                    << "";
    }

    void otherCredentialsSendNothingUntilAdopted()
    {
        const QFETCH(QString, first);
        const QFETCH(QString, second);
        QCOMPARE(upload(first).exitCode, 0);
        m_folder->write(u"in/b"_s, "b");
        const QByteArray log = m_folder->read(u"log"_s);
        const UploadOutcome refused = upload(second);
        QCOMPARE(refused.exitCode, 2);
        QVERIFY(refused.errors.contains("1 file as sent with other credentials")
                && refused.errors.contains("a new log") && refused.errors.contains("--adopt"));
        QCOMPARE(m_folder->read(u"log"_s), log);
        QCOMPARE(m_server->heads.join(','), "POST /a");

        QCOMPARE(upload(second + u" --adopt"_s).exitCode, 0);
        QCOMPARE(upload(second).errors, "Skipping 2 files that were already confirmed.\n");
        QCOMPARE(m_server->heads.join(','), "POST /a,POST /b");
        QVERIFY(!m_folder->read(u"log"_s).contains("secret"));
    }

    void aPasswordInTheUrlIsACredential()
    {
        QCOMPARE(upload({}, u"/{name}"_s, u"me:one@"_s).exitCode, 0);
        QCOMPARE(upload({}, u"/{name}"_s, u"me:two@"_s).exitCode, 2);
    }

    void entriesWithoutADestinationAreBoundToOneByAdopting()
    {
        upload();
        removeFromLog(R"(,"to":[^}]*)");
        const UploadOutcome refused = upload();
        QVERIFY(refused.exitCode == 2 && refused.errors.contains("does not say to which server"));
        QCOMPARE(upload(u"--adopt"_s).exitCode, 0);
        QCOMPARE(upload().exitCode, 0);
        QCOMPARE(m_server->heads.size(), 1);
        QCOMPARE(upload(u"--adopt"_s, u"/other/{name}"_s).exitCode, 0);
        QCOMPARE(m_server->heads.last(), "POST /other/a");
    }

    void oldEntriesOfATusUploadSkipNothing()
    {
        const QString tus = u"-H 'Tus-Resumable: 1.0.0'"_s;
        upload(tus);
        removeFromLog(R"(,"as":[^}]*)");
        upload(tus);
        QCOMPARE(m_server->heads.size(), 2);
    }

    void onlyALogIsAddedTo_data()
    {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<bool>("isLog");
        const QByteArray entry = R"({"confirmed":"/x","name":"x","size":1,"modified":1})";
        QTest::newRow("empty") << ""_ba << true;
        QTest::newRow("cut off by two crashes") << "{\"conf\n{\"confirmed\":\"/x\",\"na"_ba << true;
        QTest::newRow("zeros after a crash") << entry + "\n\0\0\0"_ba << true;
        QTest::newRow("indented JSON") << "{\n  \"jobs\": []\n}\n"_ba << false;
        QTest::newRow("and an entry after it") << "{\n  \"jobs\": []\n}\n" + entry << false;
        QTest::newRow("other JSON") << R"({"confirmed":"yes"})"_ba << false;
        QTest::newRow("text far down") << QByteArray(5000, '\n') + "words" << false;
        QTest::newRow("binary") << QByteArray(200'000, '\0') << false;
    }

    void onlyALogIsAddedTo()
    {
        const QFETCH(QByteArray, text);
        const QFETCH(bool, isLog);
        m_folder->write(u"log"_s, text);
        QCOMPARE(upload().exitCode, isLog ? 0 : 2);
        QCOMPARE(m_folder->read(u"log"_s) != text, isLog);
        QCOMPARE(upload().errors.startsWith("Skipping 1 file"), isLog);
    }

    void aSecondUploadIsRefusedAndAnInterruptNamesWhatIsInDoubt()
    {
        m_server->onRequest = [](MockCall &) {};
        Invocation first(u"cd %1; qs upload '%2' in --resume log"_s.arg(
            m_folder->path(), m_server->url(u"/{name}"_s)));
        QTRY_COMPARE_WITH_TIMEOUT(m_server->requests.size(), 1, kPatienceMs);
        const UploadOutcome second = upload();
        QVERIFY(second.exitCode == 2 && second.errors.contains("another upload"));
        QCOMPARE(first.interrupt(), 130);
        QVERIFY(first.readAllStandardError().contains("a: interrupted before the answer came"));
        QCOMPARE(m_server->requests.size(), 1);
    }

    void aLogInTheFolderIsNotSent()
    {
        QS_SKIP_ON_WINDOWS("Wine makes no links");
        QVERIFY(QFile::link(u"in/.log"_s, m_folder->filePath(u"log"_s)));
        QCOMPARE(upload(u"--method PUT"_s, u"/one"_s).exitCode, 0);
        QCOMPARE(upload(u"--method PUT"_s, u"/one"_s).errors,
                 "Skipping 1 file that was already confirmed.\n");
    }

    void aLogHasAPortableTimeAndSurvivesAnEditor()
    {
        QFile file(m_folder->filePath(u"in/a"_s));
        QVERIFY(file.open(QFile::ReadWrite));
        QVERIFY(file.setFileTime(QDateTime::fromSecsSinceEpoch(1'700'000'000),
                                 QFile::FileModificationTime));
        upload();
        QByteArray log = m_folder->read(u"log"_s);
        QVERIFY(log.contains(R"("modified_ns":1700000000000000000,)"));
        m_folder->write(u"log"_s, "\xEF\xBB\xBF\r\n" + log.replace("\n", " \r\n"));
        QVERIFY(upload().errors.startsWith("Skipping 1 file"));
    }
};

QS_SUITE(ResumeTest);

} // namespace qs::test

#include "tst_resume.moc"

#include "suite.h"

#include "file_system.h"
#include "files.h"
#include "mock_server.h"
#include "native_paths.h"
#include "runtime.h"
#include "upload_runs.h"

using namespace Qt::StringLiterals;

namespace qs::test {

/// What each system does in its own way comes to the same.
class SystemTest : public QObject
{
    Q_OBJECT

private slots:
    void namesInAnyScriptAreUploadedAndResumed()
    {
        const UploadFolder folder;
        folder.write(u"Zoë's 写真/раз два/🙂.txt"_s, "one");
        const MockServer server;
        const QString line = u"qs upload '%1' \"%2\" --method PUT --resume '%3'"_s.arg(
            server.url(u"/{name}"_s), QDir::toNativeSeparators(folder.filePath(u"Zoë's 写真"_s)),
            QDir::toNativeSeparators(folder.filePath(u"журнал 1.log"_s)));
        QCOMPARE(UploadOutcome(line).exitCode, 0);
        const Json entry = parseJson(folder.read(u"журнал 1.log"_s).toStdString());
        QCOMPARE(QString::fromStdString(entry.at("name")), u"раз два/🙂.txt"_s);
        QVERIFY(UploadOutcome(line).errors.contains("Skipping 1 file"));
    }

    void aChangeWithinOneSecondIsSeen()
    {
        const UploadFolder folder;
        QFile file(folder.write(u"a"_s, "one"));
        QVERIFY(file.open(QFile::ReadWrite));
        QVERIFY(file.setFileTime(QDateTime::fromMSecsSinceEpoch(1'700'000'000'250),
                                 QFile::FileModificationTime));
        QCOMPARE(platform::modifiedNsOf(file.filesystemFileName()), 1'700'000'000'250'000'000);
    }

    void wildcardsNameFiles()
    {
        const UploadFolder folder;
        for (const QString &name : {u"x/a.txt"_s, u"x/b.csv"_s, u"y/[c].txt"_s, u"y/.d.txt"_s})
            folder.write(name, "one");
        const MockServer server;
        const UploadOutcome upload(
            u"cd %1; qs upload %2 */*.txt x/?.csv --json"_s.arg(folder.path(), server.url(u"/"_s)));
        QCOMPARE(parseJson(upload.output.toStdString()).at("ok").get<int>(), 3);
    }

    void letterCaseMattersAsItDoesToTheSystem()
    {
        const UploadFolder folder;
        folder.write(u"old"_s, "");
        QCOMPARE(isSameFile(folder.filePath(u"new.csv"_s), folder.filePath(u"NEW.csv"_s)),
                 QFile::exists(folder.filePath(u"OLD"_s)));
    }

    void theNullDeviceIsWrittenAndNotReplaced()
    {
        QVERIFY(isStream(QProcess::nullDevice()));
        Invocation program(u"qs run classic --jobs-csv "_s
                           + (kIsWindows ? u"NUL"_s : u"/dev/null"_s));
        QCOMPARE(program.finish(), 0);
    }

    void pathsAreReadAsWindowsWritesThem()
    {
        if (!kIsWindows)
            QSKIP("these are for Windows");
        QCOMPARE(shownPath(fullPathOf(R"(\\server\share\a\..\b\)")), u"//server/share/b"_s);
        QCOMPARE(shownPath(fullPathOf(R"(C:\a b/.\c)")), u"C:/a b/c"_s);
        const UploadFolder folder;
        folder.write(u"my files/a.txt"_s, "one");
        const MockServer server;
        folder.write(u"send.bat"_s, "@\"" PROGRAM "\" upload " + server.url(u"/"_s).toUtf8()
                                        + R"( "MY FILES\" --json)");
        const UploadOutcome upload(u"cd %1; cmd /c send.bat"_s.arg(folder.path()));
        QVERIFY2(upload.output.contains(R"("ok": 1)"), upload.errors);
    }

    void aPathOfOver260CharactersIsUploaded()
    {
        const UploadFolder folder;
        const QString name = (QString(44, u'x') + u'/').repeated(7) + u"deep.txt"_s;
        folder.write(name, "one");
        const MockServer server;
        const Upload upload{collectFiles({folder.path()}).files,
                            destinationAt(server.url(u"/"_s), "PUT")};
        QCOMPARE(upload.files.at(0).name, name);
        QCOMPARE(attemptsOf(upload), u"201"_s);
        QVERIFY(server.requests.at(0).endsWith("one"));
        QVERIFY(QDir(folder.path()).removeRecursively());
    }

    void whatWindowsWillNotSaveIsExplained()
    {
        if (!kIsWindows)
            QSKIP("these are for Windows");
        const UploadFolder folder;
        QFile held(folder.write(u"held.csv"_s, "old"));
        QVERIFY(held.open(QFile::ReadOnly));
        for (const auto &[name, cause] : {std::pair("held.csv", "open in another program"),
                                          {"12:30.csv", "may have none of"}}) {
            const UploadOutcome run(
                u"cd %1; qs run classic --jobs-csv %2"_s.arg(folder.path(), QLatin1String(name)));
            QVERIFY2(run.exitCode == 2 && run.errors.contains(cause), run.errors);
        }
    }

    void whatACommandStartsEndsWithIt()
    {
        const UploadFolder folder;
        folder.write(u"parent.js"_s,
                     "require('child_process').spawn(process.execPath, ['child.js'], "
                     "{ stdio: 'ignore', detached: process.platform === 'win32' }); setInterval(() "
                     "=> {}, 1000);");
        QTcpServer server;
        QVERIFY(server.listen(QHostAddress::LocalHost));
        folder.write(u"child.js"_s, "require('net').connect("
                                        + QByteArray::number(server.serverPort())
                                        + ", '127.0.0.1').resume();");
        platform::ChildProcess parent;
        QVERIFY(parent.start({.program = runtimeOf(Language::JavaScript),
                              .arguments = {u"parent.js"_s},
                              .environment = QProcessEnvironment::systemEnvironment(),
                              .workingFolder = folder.path()}));
        QVERIFY(server.waitForNewConnection(kPatienceMs));
        QTcpSocket *child = server.nextPendingConnection();
        parent.kill();
        QVERIFY(parent.hasCrashed());
        QTRY_COMPARE_WITH_TIMEOUT(child->state(), QTcpSocket::UnconnectedState, kPatienceMs);
    }

    void aMissingInterpreterComesWithTheWayToInstallIt()
    {
        Invocation program(u"touch a.py; QUEUESCOPE_PYTHON=absent qs run uneven --code a.py"_s);
        QCOMPARE(program.finish(), 2);
        QVERIFY(program.readAllStandardError().contains(kIsWindows ? "winget install Python"
                                                                   : "apt install python3"));
    }
};

QS_SUITE(SystemTest);

} // namespace qs::test

#include "tst_system.moc"

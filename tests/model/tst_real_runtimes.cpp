#include "files.h"
#include "invocation.h"
#include "programs.h"
#include "suite.h"

#include <QDirIterator>
#include <QRegularExpression>

namespace qs::test {

using namespace Qt::StringLiterals;

/// Each program in tests/programs prints the same and ends in the same way in virtual time as in
/// plain Node or Python against `serve`.
class RealRuntimesTest : public QObject
{
    Q_OBJECT

    /// Beside the packages from npm.
    QTemporaryDir m_copies{QStringLiteral(SOURCE_DIR "/build/npm/programs-XXXXXX")};

    /// A comment `server: PATH=VALUE ...` on its first line adds to the settings.
    static QString settingsOf(const Program &program)
    {
        static const QRegularExpression comment(uR"(\A(?://|#) server: (.*))"_s);
        return (u"server.service_ms=20 server.error_rate=0 "_s
                + comment.match(QString::fromStdString(program.source)).captured(1))
            .trimmed();
    }

    static QString standardOutputOf(const ProgramRun &run)
    {
        std::string text;
        for (Position at = 0; at < run.trace.size(); ++at) {
            if (const auto piece = run.trace.event(at).as<Printed>(); piece && !piece->isError)
                piece->appendTo(text);
        }
        return QString::fromStdString(text);
    }

private slots:
    void bothGiveTheSame_data()
    {
        QTest::addColumn<QString>("path");
        const QDir originals(QStringLiteral(SOURCE_DIR "/tests/programs"));
        QStringList names;
        for (QDirIterator files(originals.path(), QDir::Files, QDirIterator::Subdirectories);
             files.hasNext();)
            names << originals.relativeFilePath(files.next());
        names.sort();
        for (const QString &name : names) {
            const QString copy = m_copies.filePath(name);
            QDir().mkpath(QFileInfo(copy).path());
            QFile::copy(originals.filePath(name), copy);
            // What lies deeper is only imported.
            if (name.count(u'/') == 1 && Program{name.toStdString(), {}}.hasKnownEnding())
                QTest::newRow(qPrintable(name)) << copy;
        }
    }

    void bothGiveTheSame()
    {
        QFETCH(const QString, path);
        const Program program = loadProgram(path);
        const QString settings = settingsOf(program);
        Invocation server(u"qs serve --port 0 --set "_s + settings.split(u' ').join(u" --set "_s));
        QVERIFY(server.waitForReadyRead(kPatienceMs));
        const QByteArray url = server.readLine().trimmed().split(' ').last();
        qputenv("API_URL", url);

        QString plainPath = path;
        if (program.isTypeScript()) {
            plainPath += u".mjs"_s;
            QCOMPARE(QProcess::execute(u"esbuild"_s,
                                       {path, u"--bundle"_s, u"--platform=node"_s,
                                        u"--format=esm"_s, u"--packages=external"_s,
                                        u"--log-level=error"_s, u"--outfile="_s + plainPath}),
                     0);
        }
        QProcess plain;
        plain.start(runtimeOf(program.language()), {plainPath});
        QVERIFY(plain.waitForFinished(kPatienceMs));
        server.interrupt();

        Scenario scenario = scenarioOf(u"jobs=[] "_s + settings);
        scenario.program = program;
        Simulator simulator;
        const ProgramRun run(scenario, program);
        const RunEnd end = simulator.run(scenario, {});
        QCOMPARE(standardOutputOf(run),
                 QString::fromUtf8(plain.readAllStandardOutput()).replace(u"\r\n"_s, u"\n"_s));
        QVERIFY2(!simulator.report().hitBound, end.failure.words.c_str());
        QCOMPARE(simulator.report().exit.value_or(protocol::Exit{1}).code, plain.exitCode());
    }
};

QS_SUITE(RealRuntimesTest);

} // namespace qs::test

#include "tst_real_runtimes.moc"

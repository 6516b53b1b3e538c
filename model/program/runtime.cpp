#include "runtime.h"

#include "files.h"
#include "format.h"
#include "input_error.h"
#include "interpreters.h"
#include "temporary_folder.h"

#include <QDirIterator>
#include <QRegularExpression>
#include <QStandardPaths>
#include <QUrl>

namespace qs {

namespace {

using namespace Qt::StringLiterals;

constexpr std::chrono::milliseconds kSampleInterval{50};
constexpr qint64 kMaxMessageBytes = qint64{256} << 20;

struct RuntimeKind
{
    QString title;
    QString variable;
    platform::Interpreter (*find)();
    QString folder;
    QStringList options;
    QString start;
};

RuntimeKind kindOfRuntime(Language language)
{
    if (language == Language::Python)
        return {u"Python 3.11"_s, u"QUEUESCOPE_PYTHON"_s, platform::findPython, u"python"_s, {},
                u"start.py"_s};
    return {u"Node 18.19"_s,
            u"QUEUESCOPE_NODE"_s,
            platform::findNode,
            u"javascript"_s,
            {u"--no-warnings"_s, u"--trace-sigint"_s,
             // Each `fetch` leaves much garbage, which then dies before it is copied.
             u"--min-semi-space-size=16"_s, u"--max-semi-space-size=32"_s,
             u"--max-old-space-size=%1"_s.arg(Runtime::kMaxMemoryMiB / 2)},
            u"start.js"_s};
}

void unpackPrelude(const RuntimeKind &kind, const QTemporaryDir &folder)
{
    const QDir packed(u":/runtime/"_s + kind.folder);
    for (QDirIterator files(packed.path(), QDir::Files, QDirIterator::Subdirectories);
         files.hasNext();) {
        const QString path = folder.filePath(packed.relativeFilePath(files.next()));
        QDir().mkpath(QFileInfo(path).path());
        if (!QFile::copy(files.filePath(), path))
            throw InputError(path, Tr::tr("cannot be written"));
    }
}

QString howToGet(const RuntimeKind &kind)
{
    const platform::Interpreter usual = kind.find();
    return Tr::tr("On %1, \"%2\" gets it; or set %3 to its path.")
               .arg(usual.system, usual.installCommand, kind.variable)
           + (usual.needsRestart ? Tr::tr(" Then start Queuescope again.") : QString());
}

QProcessEnvironment environmentFor(const Program &program, const QString &folder)
{
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert(u"PYTHONHASHSEED"_s, u"0"_s);
    environment.insert(u"PYTHONDONTWRITEBYTECODE"_s, u"1"_s);
    environment.insert(u"PYTHONUTF8"_s, u"1"_s);
    // With one thread, Node reads files in the order in which they were asked for.
    environment.insert(u"UV_THREADPOOL_SIZE"_s, u"1"_s);
    if (!program.runsAlone)
        return environment;
    for (const QString &variable : {u"TMPDIR"_s, u"TEMP"_s, u"TMP"_s, u"PWD"_s})
        environment.insert(variable, QDir::toNativeSeparators(folder));
    QStringList libraries;
    for (const std::string &library : program.libraryFolders)
        libraries << QString::fromStdString(library);
    // Node reads the second only for `require`, so the prelude reads the first for `import`.
    environment.insert(u"QUEUESCOPE_LIBRARIES"_s, libraries.join(QDir::listSeparator()));
    libraries << environment.value(u"NODE_PATH"_s);
    environment.insert(u"NODE_PATH"_s, libraries.join(QDir::listSeparator()));
    return environment;
}

} // namespace

QString runtimeOf(Language language)
{
    const RuntimeKind kind = kindOfRuntime(language);
    platform::Interpreter interpreter = kind.find();
    if (const QString named = qEnvironmentVariable(qPrintable(kind.variable)); !named.isEmpty()) {
        interpreter.command = named;
        interpreter.path = QStandardPaths::findExecutable(
            QDir::fromNativeSeparators(named).contains(u'/') ? QFileInfo(named).absoluteFilePath()
                                                             : named);
    }
    if (interpreter.path.isEmpty()) {
        throw InputError(Tr::tr("The program needs %1 or later, and \"%2\" was not found. %3")
                             .arg(kind.title, printable(interpreter.command), howToGet(kind)));
    }
    return QFileInfo(interpreter.path).absoluteFilePath();
}

Runtime::Runtime(const Program &program)
    : m_prelude(makeTemporaryFolder()), m_runsInThreads(program.language() == Language::Python)
{
    const RuntimeKind kind = kindOfRuntime(program.language());
    const QString runtime = runtimeOf(program.language());
    const QFileInfo file(
        QString::fromStdString(program.path.empty() ? program.name : program.path));
    m_file = file.absoluteFilePath().toStdString();
    unpackPrelude(kind, m_prelude);

    const platform::ChildProcess::Options options{
        .program = runtime,
        .arguments = kind.options
                     + QStringList{QFileInfo(m_prelude.filePath(kind.start)).absoluteFilePath()},
        .environment = environmentFor(program, file.path()),
        .channels = platform::ChildProcess::Channels::PrivatePipes,
        .workingFolder = program.runsAlone ? file.path() : QString(),
        .maxMemoryBytes = std::int64_t{kMaxMemoryMiB} << 20,
        .hasNetwork = false};
    const auto notStarted = [&](const QString &cause) {
        return InputError(
            Tr::tr("The program needs %1 or later, and %2 did not start as that. %3 %4")
                .arg(kind.title, runtime, printable(cause), howToGet(kind)));
    };
    if (!m_process.start(options))
        throw notStarted(m_process.startError());
    beginTurn(std::chrono::seconds(60));
    try {
        receive({});
    } catch (const RuntimeLost &) {
        throw notStarted(QString::fromUtf8(m_errors.trimmed().right(300)));
    }
}

QString Runtime::outOfMemoryText()
{
    return Tr::tr("The program ran out of memory. It may have %1 GiB.").arg(kMaxMemoryMiB / 1024);
}

void Runtime::beginTurn(Time allowance)
{
    m_turn = TurnTimer(allowance);
    m_sinceSample.start();
}

void Runtime::send(const protocol::ToRuntime &message, Time allowance)
{
    beginTurn(allowance);
    m_process.write(protocol::encode(message));
}

std::vector<protocol::FromRuntime> Runtime::receive(const std::function<bool()> &isInterrupted)
{
    const auto lose = [this](std::optional<ProgramFailure> failure) {
        m_process.kill();
        return RuntimeLost{std::move(failure)};
    };
    while (!m_process.canReadLine()) {
        if (isInterrupted && isInterrupted())
            throw lose({});
        if (!m_process.isRunning())
            throw lose(explainDeath());
        if (m_turn.overrun() != TurnTimer::Overrun::None
            || m_process.bytesAvailable() > kMaxMessageBytes)
            throw RuntimeLost{lose(explainSilence()).failure, true};
        m_process.waitForOutput(kSampleInterval);
        if (m_sinceSample.elapsed() >= kSampleInterval.count()) {
            m_turn.sample(std::chrono::milliseconds(m_sinceSample.restart()),
                          m_process.activity(m_runsInThreads));
        }
        keepLastErrors();
    }
    const QByteArray line = m_process.readLine();
    try {
        return protocol::decode(std::string_view(line.constData(), line.size()));
    } catch (const InputError &error) {
        const QString words =
            Tr::tr("The program has written to the pipe that Queuescope keeps for itself: %1.");
        throw lose(ProgramFailure{0, words.arg(error.message()).toStdString()});
    }
}

void Runtime::keepLastErrors()
{
    constexpr qsizetype kMaxKept = 16'000;
    if (const QByteArray more = m_process.readErrors(); !more.isEmpty())
        m_errors = (m_errors + more).right(kMaxKept);
}

ProgramFailure Runtime::explainDeath()
{
    keepLastErrors();
    QString words =
        Tr::tr("The program's process ended with code %1 in mid-run.").arg(m_process.exitCode());
    if (m_errors.contains("out of memory") || m_errors.contains("MemoryError")
        || m_errors.contains("bad_alloc"))
        words = outOfMemoryText();
    else if (m_process.hasCrashed())
        words = Tr::tr("The program's process crashed, or was killed.");
    return {0, words.toStdString()};
}

// On Ctrl-C, each runtime prints where it is.
ProgramFailure Runtime::explainSilence()
{
    constexpr std::chrono::milliseconds kTimeToAnswer{500};
    m_errors.clear();
    m_process.interrupt();
    m_process.waitForEnd(kTimeToAnswer);
    keepLastErrors();
    // Node names a module by its URL, with a query that differs from run to run.
    const QRegularExpression place(QRegularExpression::escape(QString::fromStdString(m_file))
                                       + uR"((?:\?\S*?)?:(\d+))"_s,
                                   QRegularExpression::CaseInsensitiveOption);
    const QString said = QString::fromUtf8(m_errors) + QUrl::fromPercentEncoding(m_errors);
    const int line = place.match(said + QString(said).replace(u'\\', u'/')).captured(1).toInt();
    const Time allowed = std::chrono::floor<std::chrono::seconds>(m_turn.allowance());
    const QString words =
        m_turn.overrun() == TurnTimer::Overrun::Blocked
            ? Tr::tr("The program was blocked for %1 on something real, which virtual time cannot "
                     "wait for.")
                  .arg(formatTime(allowed * TurnTimer::kTimesLongerBlocked))
            : Tr::tr("The program ran for %1 without waiting for a request or a timer. It may loop "
                     "for ever.")
                  .arg(formatTime(allowed));
    return {line, words.toStdString()};
}

} // namespace qs

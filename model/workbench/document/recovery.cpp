#include "recovery.h"

#include "files.h"
#include "logging.h"
#include "scenario_reader.h"
#include "scenario_writer.h"

#include <QDir>
#include <QUuid>

#include <atomic>
#include <mutex>

namespace qs {

namespace {

QString notePathOf(const QString &copy)
{
    return copy + QLatin1String(".origin");
}

} // namespace

class CopyLock : public QLockFile
{
public:
    explicit CopyLock(const QString &copy) : QLockFile(copy + QLatin1String(".lock"))
    {
        setStaleLockTime(0); // Only the end of its process frees it.
    }
};

/// The files of one copy. A worker may still be writing them when the window gives them up, so
/// whoever lets go last removes them.
struct Recovery::Copy
{
    explicit Copy(const QString &where) : path(where), lock(where) { lock.tryLock(); }

    ~Copy()
    {
        if (isDiscarded)
            remove();
    }

    void remove() const
    {
        QFile::remove(path);
        QFile::remove(notePathOf(path));
    }

    const QString path;
    CopyLock lock;
    std::atomic<bool> isDiscarded{false};
};

Recovery::Recovery(const Document &document) : m_document(document)
{
    m_delay.setSingleShot(true);
    connect(&m_delay, &QTimer::timeout, this, &Recovery::write);
    connect(&document, &Document::changed, this, &Recovery::follow);
    connect(
        &m_writer, &Task::failed, this,
        [this](const QString &cause) {
            emit failed(
                Tr::tr("Your changes would not survive a crash, so save them soon. %1").arg(cause));
        },
        Qt::SingleShotConnection);
}

Recovery::~Recovery() = default;

QString Recovery::folder()
{
    return dataFolder() + QLatin1String("/recovery");
}

QStringList Recovery::leftBehind()
{
    QStringList copies;
    for (const QFileInfo &file :
         QDir(folder()).entryInfoList({QStringLiteral("*.json")}, QDir::Files, QDir::Time)) {
        if (CopyLock(file.filePath()).tryLock())
            copies << file.filePath();
    }
    return copies;
}

Recovery::Recovered Recovery::read(const QString &copy)
{
    QFile note(notePathOf(copy));
    return {loadVariants(copy),
            note.open(QIODevice::ReadOnly) ? QString::fromUtf8(note.readAll()) : QString()};
}

void Recovery::takeOver(const QString &copy)
{
    discard();
    m_copy = std::make_shared<Copy>(copy);
}

QString Recovery::setAside(const QString &copy)
{
    const QString kept = copy + QLatin1String(".unreadable");
    return QFile::rename(copy, kept) ? kept : copy;
}

void Recovery::discard()
{
    m_delay.stop();
    m_writer.abandon();
    if (const std::shared_ptr<Copy> copy = std::exchange(m_copy, nullptr)) {
        copy->isDiscarded = true;
        copy->remove();
    }
}

void Recovery::setDraft(std::optional<Program> draft)
{
    if (draft != m_draft) {
        m_draft = std::move(draft);
        follow();
    }
}

void Recovery::follow()
{
    using namespace std::chrono_literals;
    constexpr std::size_t kManyGroups = 10'000;
    if (!m_document.isModified() && !m_draft)
        discard();
    else if (!m_delay.isActive())
        m_delay.start(m_document.scenario().jobs.size() > kManyGroups ? 5s : 200ms);
}

void Recovery::write()
{
    if (m_writer.isBusy()) {
        m_delay.start();
        return;
    }
    if (!m_copy) {
        QDir().mkpath(folder());
        m_copy = std::make_shared<Copy>(
            QStringLiteral("%1/%2.json").arg(folder(), QUuid::createUuid().toString(QUuid::Id128)));
    }
    qCDebug(logDocument) << "keeping a copy in" << m_copy->path;
    Variants variants = m_document.variants().all();
    if (m_draft)
        variants[m_document.variants().chosenIndex()].program = m_draft;
    const auto save = [copy = m_copy, variants,
                       origin = m_document.path().toStdString()](const Progress &progress) {
        // Without a note, Save asks for a name. With that of another document, it would overwrite
        // it.
        QFile::remove(notePathOf(copy->path));
        return saveVariants(copy->path, variants, progress)
               && saveFile(notePathOf(copy->path), [&](QIODevice &file) { put(file, origin); });
    };
    m_writer.start(save, [](bool /*finished*/) {});
}

} // namespace qs

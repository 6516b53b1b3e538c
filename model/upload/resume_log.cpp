#include "resume_log.h"

#include "destination_digests.h"
#include "file_system.h"
#include "files.h"
#include "format.h"
#include "json.h"
#include "program_language.h"

#include <QCryptographicHash>
#include <QDir>

#include <mutex>

namespace qs {

namespace {

constexpr auto kLineOpening = R"({"confirmed":")";
constexpr auto kDestinationKey = R"(,"to":")";

/// A line about the file, up to the value of its time.
QByteArray openingOfLine(const UploadFile &file, const char *timeKey, qint64 time)
{
    Json line = logEntryOf(file, "confirmed");
    line[timeKey] = time;
    return QByteArray::fromStdString(dumpJson(line)).chopped(1);
}

QByteArray openingOfLine(const UploadFile &file)
{
    return openingOfLine(file, "modified_ns", file.modifiedNs);
}

// The oldest lines have the ticks of the C++ library's file clock: from 2174 in GCC's, from 1970 in
// LLVM's.
std::array<QByteArray, 2> oldOpeningsOfLine(const UploadFile &file)
{
    constexpr quint64 kNsFrom1970To2174 = 6'437'664'000'000'000'000;
    const auto gccTicks =
        static_cast<qint64>(static_cast<quint64>(file.modifiedNs) - kNsFrom1970To2174);
    return {openingOfLine(file, "modified", gccTicks),
            openingOfLine(file, "modified", file.modifiedNs)};
}

bool opensEntry(const QByteArray &line)
{
    return line.startsWith(kLineOpening) || line.startsWith(UnfinishedUploads::kBegunOpening);
}

bool isWholeEntry(const QByteArray &line)
{
    const Json entry = Json::parse(line.begin(), line.end(), nullptr, false);
    return opensEntry(line) && entry.contains("name") && entry.contains("size");
}

/// As a crash may leave one. An empty line is one too.
bool isCutOffEntry(const QByteArray &line)
{
    return opensEntry(line) ? !Json::accept(line.begin(), line.end())
                            : QByteArray(kLineOpening).startsWith(line)
                                  || QByteArray(UnfinishedUploads::kBegunOpening).startsWith(line);
}

// Two uploads at once would each send what the other has yet to confirm. The lock is not beside the
// log, which may lie in the folder that is sent. A window shows one upload at a time, so those of
// one process share it.
std::shared_ptr<QLockFile> lockFor(const QString &log, const QByteArray &destination)
{
    static std::mutex mutex;
    static QHash<QString, std::weak_ptr<QLockFile>> held;
    const QByteArray key = QCryptographicHash::hash(
        QByteArray::fromStdString(platform::bytesOf(placeOfFile(log))) + destination,
        QCryptographicHash::Sha1);
    const QString path =
        QDir::temp().filePath(QStringLiteral("queuescope-%1.lock").arg(QLatin1String(key.toHex())));

    const std::scoped_lock guard(mutex);
    std::shared_ptr<QLockFile> lock = held.value(path).lock();
    if (lock)
        return lock;
    lock = std::make_shared<QLockFile>(path);
    lock->setStaleLockTime(0); // Only the end of its process frees it.
    if (!lock->tryLock() && lock->error() == QLockFile::LockFailedError) {
        throw InputError(Tr::tr("another upload to this destination is using the log. Let it end "
                                "first, or files would be sent twice."));
    }
    held.insert(path, lock);
    return lock;
}

} // namespace

ResumeLog::ResumeLog(const QString &path, const Destination &destination)
    : m_file(path),
      m_destinationField(kDestinationKey + digestOfPlace(destination, isCredential) + '"'),
      m_ending(m_destinationField + R"(,"as":")"
               + digestOfCredentials(credentialsOf(destination, isCredential), m_destinationField)
               + "\"}"),
      m_olderEnding(kDestinationKey + digestOfPlace(destination, isLogin) + "\"}"),
      m_hasLogin(!credentialsOf(destination, isLogin).isEmpty()),
      m_isForTus(destination.countOfHeader("Tus-Resumable") > 0),
      m_unfinished(destination.isResumable() ? keyOfPlace(destination) : QByteArray())
{
    if (path.isEmpty())
        throw InputError(Tr::tr("the resume log needs a name"));
    within(path, [&] {
        m_lock = lockFor(path, m_destinationField);
        if (QFileInfo::exists(path))
            read();
    });
}

void ResumeLog::read()
{
    if (!QFileInfo(m_file).isFile())
        throw InputError(Tr::tr("is not a plain file"));
    if (!m_file.open(QFile::ReadOnly))
        throw InputError(Tr::tr("cannot be read: %1").arg(m_file.errorString()));
    if (const QByteArray mark = "\xEF\xBB\xBF"; m_file.peek(mark.size()) == mark)
        m_file.skip(mark.size());
    const auto noLog = [] {
        return InputError(Tr::tr("is not a resume log, and was left as it is. Name a log, or a "
                                 "file that does not exist yet."));
    };

    // After its first entry a file is a log, whatever a crash has left further down.
    constexpr qint64 kMaxLine = 65'536;
    bool hasEntry = false;
    for (QByteArray line; !(line = m_file.readLine(kMaxLine)).isEmpty();) {
        m_endsInMidLine = !line.endsWith('\n');
        line = line.trimmed();
        hasEntry = hasEntry || isWholeEntry(line);
        if (hasEntry)
            remember(line);
        else if (!isCutOffEntry(line))
            throw noLog();
    }
    if (!hasEntry && languageOfName(m_file.fileName()))
        throw noLog();
    m_file.close();
}

void ResumeLog::remember(const QByteArray &line)
{
    if (!line.endsWith('}'))
        return;
    const qsizetype at = line.lastIndexOf(kDestinationKey);
    const QByteArray ending = line.mid(at < 0 ? line.size() - 1 : at);
    if (at < 0 || ending.startsWith(m_destinationField))
        m_unfinished.read(line, ending != m_ending);
    else
        m_unfinished.readForOtherDestination(line);
    if (!line.startsWith(kLineOpening))
        return;
    Entry entry = Entry::OtherDestination;
    if (at < 0) {
        entry = Entry::NoDestination;
    } else if (ending == m_ending) {
        entry = Entry::Confirmed;
    } else if (ending == m_olderEnding) {
        if (m_isForTus)
            return; // Whoever wrote lines of this form took an empty tus upload for the file.
        entry = m_hasLogin ? Entry::UnknownCredentials : Entry::Confirmed;
    } else if (ending.startsWith(m_destinationField)) {
        entry = Entry::OtherCredentials;
    }
    Entry &known = m_entries[line.chopped(ending.size())];
    known = std::max(known, entry);
}

std::optional<ResumeLog::Entry> ResumeLog::entryFor(const UploadFile &file) const
{
    if (m_entries.isEmpty())
        return std::nullopt;
    if (const auto found = m_entries.find(openingOfLine(file)); found != m_entries.end())
        return *found;
    const auto isInLog = [this](const QByteArray &opening) { return m_entries.contains(opening); };
    return std::ranges::any_of(oldOpeningsOfLine(file), isInLog)
               ? std::optional(Entry::NoDestination)
               : std::nullopt;
}

QStringList ResumeLog::skipConfirmed(std::vector<UploadFile> &files)
{
    std::int64_t sentElsewhere = 0;
    const auto skipped = std::erase_if(files, [&](const UploadFile &file) {
        const std::optional<Entry> entry = entryFor(file);
        sentElsewhere += int{entry == Entry::OtherDestination};
        if (!entry || entry == Entry::OtherDestination)
            return false;
        if (entry != Entry::Confirmed)
            m_inDoubt[*entry].push_back(file);
        return true;
    });
    m_entries = {};
    std::ranges::copy_if(files, std::back_inserter(m_begunInDoubt), [this](const UploadFile &file) {
        const UnfinishedUpload *upload = m_unfinished.find(file);
        return upload != nullptr && upload->isOf(file) && upload->hasOtherCredentials;
    });

    QStringList notes;
    if (skipped > 0) {
        notes << plural(static_cast<std::int64_t>(skipped),
                        Tr::tr("Skipping 1 file that was already confirmed."),
                        Tr::tr("Skipping %1 files that were already confirmed."));
    }
    if (sentElsewhere > 0) {
        notes << plural(sentElsewhere,
                        Tr::tr("1 file in the log went to another destination (URL, method, field "
                               "or headers), and is not skipped."),
                        Tr::tr("%1 files in the log went to another destination (URL, method, "
                               "field or headers), and are not skipped."));
    }
    return notes + m_unfinished.notesOnOthers(files);
}

QString ResumeLog::doubt() const
{
    QStringList sentences;
    for (const auto &[entry, files] : m_inDoubt) {
        const QString form =
            entry == Entry::NoDestination
                ? Tr::tr("The log lists %1 as sent, but does not say to which server.")
            : entry == Entry::UnknownCredentials
                ? Tr::tr("The log lists %1 as sent, but does not say with which credentials.")
                : Tr::tr("The log lists %1 as sent with other credentials.");
        sentences << form.arg(plural(std::ssize(files), Tr::tr("1 file"), Tr::tr("%1 files")));
    }
    if (!m_begunInDoubt.empty()) {
        sentences << Tr::tr("The log lists %1 as begun with other credentials.")
                         .arg(plural(std::ssize(m_begunInDoubt), Tr::tr("1 file"),
                                     Tr::tr("%1 files")));
    }
    return sentences.join(u' ');
}

void ResumeLog::begin()
{
    if (m_file.open(QFile::WriteOnly | QFile::Append)) {
        // A line that a crash cut short matches no file. It is ended, so that it spoils no other.
        if (m_endsInMidLine)
            m_file.write("\n");
        for (const auto &[entry, files] : std::exchange(m_inDoubt, {})) {
            for (const UploadFile &file : files)
                append(file);
        }
        for (const UploadFile &file : std::exchange(m_begunInDoubt, {}))
            appendAnew(file);
    }
    if (!m_file.isOpen() || m_failed) {
        throw InputError(m_file.fileName(),
                         Tr::tr("cannot be written: %1").arg(m_file.errorString()));
    }
}

void ResumeLog::append(const UploadFile &file)
{
    write(openingOfLine(file) + m_ending);
}

void ResumeLog::appendBegun(const UploadFile &file, const QByteArray &place, qint64 partBytes)
{
    write(m_unfinished.openingOfBegun(file, place, partBytes) + m_ending);
}

void ResumeLog::appendPart(const QByteArray &place, PartNumber part, const SentPart &sent)
{
    write(m_unfinished.lineOfPart(place, part, sent));
}

void ResumeLog::appendRefusal(const QByteArray &place)
{
    write(m_unfinished.lineOfRefusal(place));
}

void ResumeLog::appendAnew(const UploadFile &file)
{
    const UnfinishedUpload upload = *m_unfinished.find(file); // The first line replaces it.
    appendBegun(file, upload.place, upload.partBytes);
    for (const auto &[part, sent] : upload.parts)
        appendPart(upload.place, part, sent);
    if (upload.endWasRefused)
        appendRefusal(upload.place);
}

// What is written is also known from then on, for a file that is retried by hand.
void ResumeLog::write(const QByteArray &line)
{
    if (m_file.write(line + '\n') <= 0 || !m_file.flush())
        m_failed = true;
    m_unfinished.read(line, false);
}

} // namespace qs

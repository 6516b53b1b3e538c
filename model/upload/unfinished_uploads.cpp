#include "unfinished_uploads.h"

#include "format.h"

#include <QMessageAuthenticationCode>
#include <QPasswordDigestor>

namespace qs {
namespace {

QByteArray textIn(const Json &entry, const char *key)
{
    const auto found = entry.find(key);
    return found != entry.end() && found->is_string()
               ? QByteArray::fromStdString(found->get<std::string>())
               : QByteArray();
}

qint64 numberIn(const Json &entry, const char *key)
{
    const auto found = entry.find(key);
    return found != entry.end() && found->is_number_integer() ? found->get<qint64>() : 0;
}

QByteArray fileNamedIn(const Json &entry, const char *pathKey)
{
    const QByteArray path = entry.contains("path_bytes")
                                ? QByteArray::fromPercentEncoding(textIn(entry, "path_bytes"))
                                : textIn(entry, pathKey);
    return path + '\0' + textIn(entry, "name");
}

QByteArray keyOfFile(const UploadFile &file)
{
    return file.path + '\0' + file.name.toUtf8();
}

} // namespace

// S3's are logged once they have their tags. tus's are logged before they go, one after another.
std::vector<PartNumber> UnfinishedUpload::storedParts() const
{
    std::vector<PartNumber> stored;
    for (const auto &[part, sent] : parts) {
        if (!sent.tag.isEmpty() || part != parts.rbegin()->first)
            stored.push_back(part);
    }
    return stored;
}

QByteArray UnfinishedUploads::idOf(const QByteArray &place) const
{
    constexpr qsizetype kIdBytes = 12;
    return QMessageAuthenticationCode::hash(place, m_key, QCryptographicHash::Sha256)
        .left(kIdBytes)
        .toHex();
}

QByteArray UnfinishedUploads::masked(QByteArray text, const QByteArray &id) const
{
    if (text.isEmpty())
        return text;
    const QByteArray mask =
        QPasswordDigestor::deriveKeyPbkdf2(QCryptographicHash::Sha256, m_key, id, 1, text.size());
    std::ranges::transform(text, mask, text.begin(), std::bit_xor<char>());
    return text;
}

QByteArray UnfinishedUploads::openingOfBegun(const UploadFile &file, const QByteArray &place,
                                             qint64 partBytes) const
{
    Json line = logEntryOf(file, "begun");
    line["modified_ns"] = file.modifiedNs;
    line["part_bytes"] = partBytes;
    line["id"] = idOf(place).toStdString();
    line["upload"] = masked(place, idOf(place)).toHex().toStdString();
    return QByteArray::fromStdString(dumpJson(line)).chopped(1);
}

QByteArray UnfinishedUploads::lineOfPart(const QByteArray &place, PartNumber part,
                                         const SentPart &sent) const
{
    Json line{
        {"part", part}, {"of", idOf(place).toStdString()}, {"md5", sent.md5.toHex().toStdString()}};
    if (!sent.tag.isEmpty())
        line["etag"] = QString::fromLatin1(sent.tag).toStdString();
    return QByteArray::fromStdString(dumpJson(line));
}

QByteArray UnfinishedUploads::lineOfRefusal(const QByteArray &place) const
{
    return R"({"refused":true,"of":")" + idOf(place) + "\"}";
}

void UnfinishedUploads::read(const QByteArray &line, bool hasOtherCredentials)
{
    const bool begins = line.startsWith(kBegunOpening);
    if (!begins && m_byFile.empty())
        return;
    const Json entry = Json::parse(line.begin(), line.end(), nullptr, false);
    if (begins) {
        const QByteArray id = textIn(entry, "id");
        const UnfinishedUpload upload{numberIn(entry, "size"), numberIn(entry, "modified_ns"),
                                      masked(QByteArray::fromHex(textIn(entry, "upload")), id),
                                      numberIn(entry, "part_bytes"), hasOtherCredentials};
        if (idOf(upload.place) != id || upload.size < 0 || upload.partBytes < 1
            || static_cast<double>(upload.partBytes) > kMaxBodyBytes
            || (upload.size - 1) / upload.partBytes >= kMaxParts)
            return;
        m_filesById[id] = fileNamedIn(entry, "begun");
        m_byFile.insert_or_assign(m_filesById[id], upload);
    } else if (entry.contains("confirmed")) {
        m_byFile.erase(fileNamedIn(entry, "confirmed"));
    } else if (const auto found = m_byFile.find(m_filesById.value(textIn(entry, "of")));
               found != m_byFile.end() && idOf(found->second.place) == textIn(entry, "of")) {
        UnfinishedUpload &upload = found->second;
        upload.endWasRefused = upload.endWasRefused || entry.contains("refused");
        const qint64 part = numberIn(entry, "part");
        if (part >= 1 && part <= PartLayout{upload.size, upload.partBytes}.count())
            upload.parts[static_cast<PartNumber>(part)] = {
                QByteArray::fromHex(textIn(entry, "md5")),
                QString::fromUtf8(textIn(entry, "etag")).toLatin1()};
    }
}

void UnfinishedUploads::readForOtherDestination(const QByteArray &line)
{
    const bool begins = line.startsWith(kBegunOpening);
    if (!begins && m_filesBegunElsewhere.isEmpty())
        return;
    const Json entry = Json::parse(line.begin(), line.end(), nullptr, false);
    if (begins)
        m_filesBegunElsewhere.insert(fileNamedIn(entry, "begun"));
    else
        m_filesBegunElsewhere.remove(fileNamedIn(entry, "confirmed"));
}

QStringList UnfinishedUploads::notesOnOthers(const std::vector<UploadFile> &files) const
{
    std::int64_t unlisted = std::ssize(m_byFile);
    std::int64_t elsewhere = 0;
    for (const UploadFile &file : files) {
        if (find(file) != nullptr)
            --unlisted;
        else
            elsewhere += int{m_filesBegunElsewhere.contains(keyOfFile(file))};
    }
    QStringList notes;
    if (unlisted > 0) {
        notes << plural(unlisted,
                        Tr::tr("The log has an unfinished upload of a file that is not among "
                               "these. It stays at the server."),
                        Tr::tr("The log has %1 unfinished uploads of files that are not among "
                               "these. They stay at the server."));
    }
    if (elsewhere > 0) {
        notes << plural(
            elsewhere,
            Tr::tr("1 file was begun for another destination (URL, fields or headers). "
                   "That upload stays there, and this one starts from the first byte."),
            Tr::tr("%1 files were begun for another destination (URL, fields or "
                   "headers). Those uploads stay there, and these start from the first byte."));
    }
    return notes;
}

const UnfinishedUpload *UnfinishedUploads::find(const UploadFile &file) const
{
    const auto found = m_byFile.find(keyOfFile(file));
    return found == m_byFile.end() ? nullptr : &found->second;
}

Json logEntryOf(const UploadFile &file, const char *pathKey)
{
    const QString path = QString::fromUtf8(file.path);
    Json line{
        {pathKey, path.toStdString()}, {"name", file.name.toStdString()}, {"size", file.size}};
    if (path.toUtf8() != file.path)
        line["path_bytes"] = file.path.toPercentEncoding("/").toStdString();
    return line;
}

} // namespace qs

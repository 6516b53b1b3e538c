#include "resume_log.h"

#include "json.h"

#include <QFileInfo>

namespace qs {
namespace {

QByteArray logLineOf(const UploadFile &file)
{
    const Json line{{"confirmed", file.path.toStdString()},
                    {"name", file.name.toStdString()},
                    {"size", file.size},
                    {"modified", file.modified}};
    return QByteArray::fromStdString(dumpJson(line));
}

} // namespace

ResumeLog::ResumeLog(const QString &path) : m_file(path)
{
    if (const QFileInfo info(path); info.exists() && !info.isFile())
        throw InputError(path, Tr::tr("is not a plain file"));
    if (!m_file.open(QFile::ReadWrite | QFile::Append) || !m_file.seek(0))
        throw InputError(path, Tr::tr("cannot be written: %1").arg(m_file.errorString()));
    const QByteArray opening = R"({"confirmed":)";
    if (!opening.startsWith(m_file.peek(opening.size()).split('\n').first()))
        throw InputError(path, Tr::tr("is not a log of uploads, and was left as it is"));

    // A line that a crash cut short matches no file. It is ended, so that it spoils no other.
    QByteArray line = "\n";
    while (!m_file.atEnd() && !line.isEmpty()) {
        line = m_file.readLine();
        m_lines.insert(line.trimmed());
    }
    if (!line.endsWith('\n'))
        m_file.write("\n");
}

std::int64_t ResumeLog::skipConfirmed(std::vector<UploadFile> &files) const
{
    const QString self = QFileInfo(m_file).canonicalFilePath();
    std::erase_if(files, [&](const UploadFile &file) { return file.path == self; });
    return static_cast<std::int64_t>(std::erase_if(
        files, [this](const UploadFile &file) { return m_lines.contains(logLineOf(file)); }));
}

bool ResumeLog::append(const UploadFile &file)
{
    return m_file.write(logLineOf(file) + '\n') > 0 && m_file.flush();
}

} // namespace qs

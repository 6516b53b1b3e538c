#include "unsent_files.h"

#include "explain.h"
#include "format.h"
#include "tr.h"
#include "upload_text.h"

#include <set>

namespace qs {

void UnsentFiles::noteMessage(JobId file, const QString &message)
{
    if (message.isEmpty())
        m_messages.erase(file);
    else
        m_messages[file] = message;
}

void UnsentFiles::record(const Event &event)
{
    const auto move = event.as<JobMoved>();
    if (!move || indexOf(move->job) >= m_places.size())
        return;
    std::int64_t &place = m_places[indexOf(move->job)];
    if (const auto old = m_entries.extract(std::exchange(place, kNowhere))) {
        ++m_revision;
        if (const auto way = m_failures.find({old.mapped().status, old.mapped().message});
            way != m_failures.end() && --way->second == 0)
            m_failures.erase(way);
    }
    if (!hasEnded(move->phase) || move->phase == Phase::Ok)
        return;
    place = ++m_revision;
    const auto said = m_messages.extract(move->job);
    const QString message = said && canHaveMessage(move->status) ? said.mapped() : QString();
    m_entries.emplace(place, Entry{move->job, move->status, message});
    if (move->status != Status::Cancelled)
        ++m_failures[{move->status, message}];
}

std::vector<UnsentFiles::Entry> UnsentFiles::entries() const
{
    std::vector<Entry> list;
    list.reserve(m_entries.size());
    for (const auto &[place, entry] : m_entries)
        list.push_back(entry);
    return list;
}

std::vector<JobId> UnsentFiles::failedFiles() const
{
    std::vector<JobId> files;
    for (const auto &[place, entry] : m_entries) {
        if (entry.status != Status::Cancelled)
            files.push_back(entry.file);
    }
    return files;
}

std::int64_t UnsentFiles::failedCount() const
{
    std::int64_t failed = 0;
    for (const auto &[reason, files] : m_failures)
        failed += files;
    return failed;
}

QString UnsentFiles::messageOf(JobId file, Status status) const
{
    const auto entry = m_entries.find(m_places.at(indexOf(file)));
    return entry != m_entries.end() && entry->second.status == status ? entry->second.message
                                                                      : QString();
}

std::int64_t UnsentFiles::statusCount() const
{
    std::set<Status> statuses;
    for (const auto &[reason, files] : m_failures)
        statuses.insert(reason.first);
    return std::ssize(statuses);
}

QString UnsentFiles::text() const
{
    QStringList sentences;
    if (const std::int64_t cancelled = count() - failedCount(); cancelled > 0)
        sentences << plural(cancelled, Tr::tr("1 file was cancelled."),
                            Tr::tr("%1 files were cancelled."));
    const QString failed =
        plural(failedCount(), Tr::tr("1 file failed"), Tr::tr("%1 files failed"));
    if (m_failures.empty())
        return sentences.join(u' ');
    const auto &[status, message] = m_failures.begin()->first;
    if (m_failures.size() == 1)
        sentences << Tr::tr("%1: %2.").arg(failed, explainUploadStatus(status, message));
    else if (status == m_failures.rbegin()->first.first)
        sentences << Tr::tr("%1: %2, with different messages.").arg(failed, explainStatus(status));
    else
        sentences
            << Tr::tr("%1, for %2 different reasons.").arg(failed, formatCount(statusCount()));
    return sentences.join(u' ');
}

} // namespace qs

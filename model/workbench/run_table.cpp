#include "run_table.h"

#include "explain.h"
#include "format.h"
#include "names.h"

#include <numeric>

namespace qs {

RunTable::RunTable(const Trace &trace, Position position, TableQuery query)
    : m_roster(trace.roster()), m_query(std::move(query))
{
    trace.replay(m_ledger, position);
    if (m_query.ofAttempts) {
        m_rows = m_ledger.attemptsByJob();
    } else {
        m_rows.resize(m_ledger.jobs().size());
        std::iota(m_rows.begin(), m_rows.end(), 0);
    }
    if (const QStringList words = m_query.filter.split(u' ', Qt::SkipEmptyParts); !words.isEmpty())
        std::erase_if(m_rows, [&](std::uint32_t entry) { return !matches(entry, words); });
    if (m_query.sortColumn > 0 || m_query.order == Qt::DescendingOrder)
        sort();
}

QStringList RunTable::headings(bool ofAttempts)
{
    if (ofAttempts) {
        return {Tr::tr("Job"),       Tr::tr("Name"),      Tr::tr("Attempt"),
                Tr::tr("Wait, ms"),  Tr::tr("Start, ms"), Tr::tr("End, ms"),
                Tr::tr("Reply, ms"), Tr::tr("Bytes"),     Tr::tr("Status")};
    }
    return {Tr::tr("Job"),      Tr::tr("Name"),      Tr::tr("Arrived, ms"),
            Tr::tr("Wait, ms"), Tr::tr("Reply, ms"), Tr::tr("Total, ms"),
            Tr::tr("Attempts"), Tr::tr("Outcome"),   Tr::tr("Status")};
}

JobId RunTable::jobOfEntry(std::uint32_t entry) const
{
    return m_query.ofAttempts ? m_ledger.attempts()[entry].id.job : jobAt(entry);
}

RunTable::Cell RunTable::cell(std::uint32_t entry, int column) const
{
    const auto time = [](Time moment) { return Cell{moment.count(), {}, true}; };
    const auto between = [&](Time from, Time to) {
        return time(to == kNever ? kNever : to - from);
    };
    const JobId id = jobOfEntry(entry);
    if (column == 1 && m_query.ofAttempts && m_ledger.partOf(entry) > 0) {
        const QString name = QString::fromStdString(m_roster.groupOf(id).name);
        const QString form = name.isEmpty() ? Tr::tr("%1part %2") : Tr::tr("%1, part %2");
        return {0, form.arg(name, QString::number(m_ledger.partOf(entry))).toStdString()};
    }
    if (column < 2)
        return column == 0 ? Cell{number(id)} : Cell{0, m_roster.groupOf(id).name};

    if (m_query.ofAttempts) {
        const AttemptRow &row = m_ledger.attempts()[entry];
        if (column == 8)
            return {0, (row.isInjected ? injectedWords(row.status) : statusName(row.status))
                           .toStdString()};
        return std::array{Cell{row.id.attempt}, between(row.ready, row.start), time(row.start),
                          time(row.end),        between(row.start, row.end),   Cell{row.bytesSent}}
            .at(column - 2);
    }
    const JobRow &row = m_ledger.jobs()[entry];
    if (column == 7)
        return {0, outcomeText(row.phase).toStdString()};
    if (column == 8 && row.phase == Phase::Failed && row.attempts > 0
        && m_ledger.attempts()[row.lastAttempt].isInjected)
        return {0, injectedWords(row.status).toStdString()};
    if (column == 8)
        return {0, jobStatusText(m_ledger, row, m_roster.clientOf(id)).toStdString()};
    const Cell reply = row.attempts > 0
                           ? between(m_ledger.attempts()[row.lastAttempt].start, row.end)
                           : time(kNever);
    return std::array{time(row.arrive), between(row.arrive, row.start), reply,
                      between(row.arrive, row.end), Cell{row.attempts}}
        .at(column - 2);
}

bool RunTable::isNumber(int column) const
{
    return column != 1 && column < (m_query.ofAttempts ? 8 : 7);
}

QString RunTable::text(int row, int column) const
{
    const Cell value = cell(m_rows[row], column);
    if (!isNumber(column))
        return printable(QString::fromStdString(value.word));
    if (!value.isTime)
        return QString::number(value.number);
    return Time(value.number) == kNever ? QString()
                                        : QString::number(toMs(Time(value.number)), 'f', 1);
}

bool RunTable::isFailure(int row) const
{
    const Status status = m_query.ofAttempts ? m_ledger.attempts()[m_rows[row]].status
                                             : m_ledger.jobs()[m_rows[row]].status;
    return qs::isFailure(status);
}

int RunTable::rowOf(JobId job) const
{
    const auto found =
        std::ranges::find(m_rows, job, [this](std::uint32_t entry) { return jobOfEntry(entry); });
    return found == m_rows.end() ? -1 : static_cast<int>(found - m_rows.begin());
}

bool RunTable::matches(std::uint32_t entry, const QStringList &words) const
{
    const QString text =
        QString::fromStdString(cell(entry, 1).word + ' ' + std::to_string(number(jobOfEntry(entry)))
                               + ' ' + cell(entry, 7).word + ' ' + cell(entry, 8).word);
    return std::ranges::all_of(
        words, [&](const QString &word) { return text.contains(word, Qt::CaseInsensitive); });
}

void RunTable::sort()
{
    // Words become their ranks, so that a million rows sort as numbers.
    std::map<std::string, std::int64_t> ranks;
    const int column = m_query.sortColumn;
    if (!isNumber(column)) {
        for (const std::uint32_t entry : m_rows)
            ranks.emplace(cell(entry, column).word, 0);
        std::int64_t next = 0;
        for (auto &[word, rank] : ranks)
            rank = next++;
    }
    std::vector<std::pair<std::int64_t, std::uint32_t>> keyed;
    keyed.reserve(m_rows.size());
    for (const std::uint32_t entry : m_rows) {
        const Cell value = cell(entry, column);
        const std::int64_t key = isNumber(column) ? value.number : ranks[value.word];
        const bool flips = m_query.order == Qt::DescendingOrder && Time(key) != kNever;
        keyed.emplace_back(flips ? -key : key, entry);
    }
    std::ranges::stable_sort(keyed, {}, &decltype(keyed)::value_type::first);
    std::ranges::transform(keyed, m_rows.begin(), &decltype(keyed)::value_type::second);
}

} // namespace qs

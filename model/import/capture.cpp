#include "capture.h"

#include "format.h"
#include "input_error.h"

#include <QRegularExpression>
#include <QUrl>

namespace qs {
namespace {

// A name may be a URL, whose query can hold a secret, or a label that someone typed, in which `?`,
// `#` and `;` are plain text.
QString jobName(const QString &text)
{
    constexpr qsizetype kMaxNameLength = 80;
    static const QRegularExpression origin(
        QStringLiteral(R"(\b\w+://[^/?#]*|(?<!\S)[^\s/:@]+:[^\s/@]+@[^\s/]+(?=/))"));
    static const QRegularExpression query(
        QStringLiteral(
            R"((?<![^\s])(?:)"
            R"([^\s/]*://[^\s/?#]*+[^\s?#;]*\K[?#;])"      // Anything after a whole URL's path.
            R"(|/[^\s?]*?\K(?:\?|[#;](?=[^\s=]{0,200}=)))" // A path's query or parameters.
            R"(|[^\s/?]*/[^\s?]*?\K(?:\?\S|[#;][^\s=]{0,200}=))"  // A relative path's.
            R"(|[^\s?]*\K\?[^\s=]{0,200}=).*?(?=\s+[(\[#]|\z))"), // Any query with a value.
        QRegularExpression::DotMatchesEverythingOption);
    QString name = text.trimmed();
    if (name.contains(u'/') || name.contains(u'?')) {
        const bool isUrl = name.contains(origin);
        name.remove(query).remove(origin);
        if (isUrl && !name.contains(u'/'))
            name = QStringLiteral("/");
    }
    name = printable(name);
    return name.size() > kMaxNameLength ? u'…' + name.right(kMaxNameLength - 1) : name;
}

Distribution fixedOrListed(std::vector<double> values)
{
    if (std::ranges::adjacent_find(values, std::not_equal_to<>()) == values.end())
        return Distribution::fixed(values.empty() ? 0 : values.front());
    return {Distribution::Kind::List, 0, 0, std::move(values)};
}

} // namespace

void Capture::add(const Request &request, const QString &name, const QString &url)
{
    if (size() == kMaxWorkloadRequests)
        throw InputError(Tr::tr("has more requests than the limit of %1")
                             .arg(formatCount(kMaxWorkloadRequests)));
    const QString host = url.contains(QLatin1String("://"))
                             ? QUrl(url.section(u'/', 0, 2).section(u'?', 0, 0))
                                   .adjusted(QUrl::RemoveUserInfo)
                                   .authority()
                             : QString();
    if (!m_hostIndexes.contains(host)) {
        m_hostIndexes.insert(host, static_cast<std::uint32_t>(m_hosts.size()));
        m_hosts.push_back(host.toStdString());
    }
    const QString label = jobName(name);
    m_rows.push_back(
        {request, static_cast<std::uint32_t>(m_names.size()), m_hostIndexes.value(host)});
    m_rows.back().aborted = request.aborted || isGivenUp(request.status);
    m_names.append(label.isEmpty() ? JobGroup().name : label.toStdString()).push_back('\0');
}

QStringList Capture::notes() const
{
    const auto requests = std::ranges::count(m_rows, false, &Row::retried);
    QStringList notes{
        plural(requests, Tr::tr("Imported 1 request."), Tr::tr("Imported %1 requests."))};
    notes << m_notes;
    for (const auto &[form, count] : m_skipped)
        notes << form.arg(formatCount(count));
    return notes;
}

void Capture::sortByStart()
{
    const auto endsMuchLater = [](const Row &a, const Row &b) {
        return a.end() - b.end() > std::chrono::milliseconds(2);
    };
    const bool isSorted = std::ranges::is_sorted(m_rows, {}, &Row::start);
    m_wasInOrderOfSending =
        isSorted && std::ranges::adjacent_find(m_rows, endsMuchLater) != m_rows.end();
    if (!isSorted)
        std::ranges::stable_sort(m_rows, {}, &Row::start);
}

bool Capture::alike(const Row &a, const Row &b) const
{
    return a.host == b.host && a.priority == b.priority && nameOf(a) == nameOf(b);
}

// Requests in a row that differ only in their numbers share a group, which keeps the file short.
JobGroups Capture::jobs(Arrival arrival, const std::vector<double> &workMs,
                        const std::vector<int> &failures) const
{
    const auto arrivalOf = [&](const Row &row) {
        const Time wait = arrival == Arrival::OnLeaving ? row.blocked : Time();
        return arrival == Arrival::AtZero ? Time() : row.start + wait - m_rows.front().start;
    };
    JobGroups::Builder groups;
    for (std::size_t next = 0; next < m_rows.size();) {
        const Row &first = m_rows[next];
        JobGroup group{.count = 0,
                       .priority = first.priority,
                       .failFirst = failures[next],
                       .name = std::string(nameOf(first)),
                       .host = m_hosts[first.host]};
        std::vector<double> gaps;
        std::vector<double> sizes;
        std::vector<double> services;
        for (Time before{}; next < m_rows.size(); ++next) {
            const Row &row = m_rows[next];
            if (row.retried)
                continue;
            const Time at = arrivalOf(row);
            if (!alike(first, row) || failures[next] != group.failFirst || at < before)
                break;
            if (group.count++ == 0)
                group.at = at;
            else
                gaps.push_back(toMs(at - before));
            before = at;
            sizes.push_back(std::round(row.bytes));
            services.push_back(std::min(workMs[next], kMaxMs));
        }
        group.gapMs = fixedOrListed(std::move(gaps));
        group.sizeBytes = fixedOrListed(std::move(sizes));
        group.serviceMs = fixedOrListed(std::move(services));
        if (group.count > 0)
            groups.add(std::move(group));
    }
    return groups.finish();
}

} // namespace qs

#include "program_jobs.h"

#include "format.h"
#include "input_error.h"
#include "json.h"
#include "reply_body.h"
#include "roster.h"

namespace qs {

std::vector<JobId> jobsOfProgram(const Scenario &scenario, std::uint32_t client)
{
    if (scenario.jobCount() > kMaxProgramJobs) {
        throw InputError(Tr::tr("%1 jobs are more than a program's limit of %2.")
                             .arg(formatCount(scenario.jobCount()), formatCount(kMaxProgramJobs)));
    }
    if (scenario.clients > kMaxProgramClients) {
        throw InputError(
            Tr::tr("%1 clients are more than a program's limit of %2, since each is a process.")
                .arg(formatCount(scenario.clients), formatCount(kMaxProgramClients)));
    }
    std::vector<JobId> jobs;
    std::size_t index = 0;
    const Roster roster(scenario);
    for (const JobGroup &group : roster.groups()) {
        for (int rank = 0; rank < group.count; ++rank, ++index) {
            if (!group.bypass && group.clientOf(jobAt(index), roster.clients()) == client)
                jobs.push_back(jobAt(index));
        }
    }
    return jobs;
}

std::int64_t ProgramJobs::numberOf(JobId job) const
{
    const auto found = std::ranges::lower_bound(m_numbered, job);
    return found != m_numbered.end() && *found == job ? found - m_numbered.begin() + 1 : 0;
}

JobId ProgramJobs::open(const protocol::Fetch &fetch, const AddJob &addJob)
{
    if (fetch.digest.empty() && !m_hasOwnJobs) {
        return m_jobOfRequest[fetch.request] = fetch.job >= 1 && fetch.job <= numberedCount()
                                                   ? m_numbered[fetch.job - 1]
                                                   : JobId::None;
    }
    // The query stays out of the name, since it often holds a key.
    constexpr qsizetype kMaxNameLength = 120;
    const QByteArray target = QByteArray::fromStdString(fetch.path);
    const OwnRequest &own =
        m_open[fetch.request] = {fetch.digest.empty() ? fetch.path : fetch.digest,
                                 target.split('?').first(), askedAnswerOf(target)};
    if (const auto failed = m_failed.lower_bound(own.key);
        failed != m_failed.end() && failed->first == own.key)
        return m_jobOfRequest[fetch.request] = m_failed.extract(failed).mapped();
    const QString name = QString::fromStdString(fetch.method.empty() ? "GET" : fetch.method) + u' '
                         + QString::fromUtf8(own.path);
    return m_jobOfRequest[fetch.request] =
               addJob(printable(name.left(kMaxNameLength)).toStdString());
}

JobId ProgramJobs::jobOf(std::int64_t request) const
{
    const auto found = m_jobOfRequest.find(request);
    return found == m_jobOfRequest.end() ? JobId::None : found->second;
}

Request ProgramJobs::adjust(std::int64_t request, Request sent) const
{
    if (const auto own = m_open.find(request); own != m_open.end()) {
        sent.rank = indexOf(sent.id.job);
        sent.service = own->second.asked.delay;
        sent.status = own->second.asked.status;
    }
    return sent;
}

protocol::Reply ProgramJobs::answer(std::int64_t request, const Reply &reply, Time took)
{
    protocol::Reply message{.request = request,
                            .status = isHttp(reply.status) ? code(reply.status) : 0};
    if (const auto own = m_open.find(request); own != m_open.end()) {
        const Json body{{"id", number(reply.id.job)},
                        {"ok", isSuccess(reply.status)},
                        {"status", message.status},
                        {"path", own->second.path.toStdString()}};
        message.body = body.dump(-1, ' ', true, Json::error_handler_t::replace);
        message.isJson = true;
        close(request, reply.status);
    } else {
        const QByteArray path = '/' + QByteArray::number(qint64{numberOf(reply.id.job)});
        message.body = replyBody(path, reply.status, took).toStdString();
    }
    if (reply.retryAfter)
        message.retryAfterSeconds = qRound64(toSeconds(*reply.retryAfter));
    // The program's next random number is the one that a built-in backoff would draw.
    if (!isSuccess(reply.status))
        message.nextRandom =
            Draw(m_seed, number(reply.id.job), reply.id.attempt, Purpose::Jitter).unit();
    return message;
}

void ProgramJobs::close(std::int64_t request, Status status)
{
    auto own = m_open.extract(request);
    if (own && !isSuccess(status))
        m_failed.emplace(std::move(own.mapped().key), jobOf(request));
}

} // namespace qs

#pragma once

#include "asked_answer.h"
#include "messages.h"
#include "protocol.h"
#include "scenario.h"

#include <functional>
#include <map>
#include <unordered_map>

namespace qs {

/// The jobs of the scenario that a client's program is to request. Throws an `InputError` if a
/// program cannot run the scenario.
std::vector<JobId> jobsOfProgram(const Scenario &scenario, std::uint32_t client);

/// Which job each request of a program is, and what the answer to it says.
class ProgramJobs
{
public:
    /// Makes a job with this name, which arrives now.
    using AddJob = std::function<JobId(std::string name)>;

    /// The program counts `numbered` from 1. Unless it `hasOwnJobs`, other paths of
    /// `QUEUESCOPE_URL` are no jobs.
    ProgramJobs(std::vector<JobId> numbered, bool hasOwnJobs, std::uint64_t seed)
        : m_numbered(std::move(numbered)), m_hasOwnJobs(hasOwnJobs), m_seed(seed)
    {}

    std::int64_t numberedCount() const { return std::ssize(m_numbered); }
    /// 0 for a job of the program's own.
    std::int64_t numberOf(JobId job) const;

    /// `None` if it is no job.
    JobId open(const protocol::Fetch &fetch, const AddJob &addJob);
    /// Of any request so far; `None` if it was no job.
    JobId jobOf(std::int64_t request) const;
    /// Adds what the program's own address asks for.
    Request adjust(std::int64_t request, Request sent) const;
    /// `took` is for the body, which says how long the server worked.
    protocol::Reply answer(std::int64_t request, const Reply &reply, Time took);
    void giveUp(std::int64_t request) { close(request, Status::Cancelled); }

private:
    struct OwnRequest
    {
        std::string key; ///< The same for a retry.
        QByteArray path;
        AskedAnswer asked;
    };

    void close(std::int64_t request, Status status);

    std::vector<JobId> m_numbered;
    bool m_hasOwnJobs;
    std::uint64_t m_seed;
    std::unordered_map<std::int64_t, JobId> m_jobOfRequest;
    std::unordered_map<std::int64_t, OwnRequest> m_open;
    std::multimap<std::string, JobId> m_failed; ///< By their keys.
};

} // namespace qs

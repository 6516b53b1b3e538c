#pragma once

#include "job_groups.h"
#include "settings.h"

#include <variant>

// What a person does during a run, as plain values.

namespace qs {

/// A member of the server's settings. A section, such as the rate, is one member.
using ServerMember = std::variant<bool ServerSettings::*, int ServerSettings::*,
                                  double ServerSettings::*, std::optional<double> ServerSettings::*,
                                  Time ServerSettings::*, Distribution ServerSettings::*,
                                  RateSettings ServerSettings::*, Order ServerSettings::*,
                                  CodelSettings ServerSettings::*, LoadCurve ServerSettings::*>;

/// New values for some of a server's settings.
class ServerChange
{
public:
    /// From now on it gives `member` the value that this has in `values`.
    void set(const ServerMember &member, const ServerSettings &values);
    bool sets(const ServerMember &member) const;
    /// What it does not set has its default.
    const ServerSettings &values() const { return m_values; }
    bool isEmpty() const { return m_members.empty(); }
    void applyTo(ServerSettings &server) const;
    /// From now on it also sets what `later` does.
    void merge(const ServerChange &later);
    bool isFor(std::uint32_t server) const { return !only || only == server; }

    bool operator==(const ServerChange &other) const;

    /// In a command: the index of the one server that it is for. Unset: all of them.
    std::optional<std::uint32_t> only;

private:
    ServerSettings m_values;
    std::vector<ServerMember> m_members;
};

struct SetLimit
{
    int limit = kUnlimited;
    bool operator==(const SetLimit &) const = default;
};

struct HoldQueue
{
    bool operator==(const HoldQueue &) const = default;
};

struct ResumeQueue
{
    bool operator==(const ResumeQueue &) const = default;
};

struct CancelJob
{
    JobId job = JobId::None;
    bool operator==(const CancelJob &) const = default;
};

struct CancelAll
{
    bool operator==(const CancelAll &) const = default;
};

struct RetryJob
{
    JobId job = JobId::None;
    bool operator==(const RetryJob &) const = default;
};

struct AddJobs
{
    JobGroup group;
    bool operator==(const AddJobs &) const = default;
};

struct SetServer
{
    ServerChange change;
    bool operator==(const SetServer &) const = default;
};

struct ClearPool
{
    bool operator==(const ClearPool &) const = default;
};

struct StopPool
{
    bool operator==(const StopPool &) const = default;
};

struct StartPool
{
    bool operator==(const StartPool &) const = default;
};

using Action = std::variant<SetLimit, HoldQueue, ResumeQueue, CancelJob, CancelAll, RetryJob,
                            AddJobs, SetServer, ClearPool, StopPool, StartPool>;

struct Command
{
    Time at{};
    Action action;

    /// Null if the action is of another kind.
    template <typename Kind>
    const Kind *as() const
    {
        return std::get_if<Kind>(&action);
    }

    /// `None` unless it is about one job.
    JobId job() const;
    /// Only for a command that is about one job.
    void setJob(JobId job);

    bool operator==(const Command &) const = default;
};

} // namespace qs

#pragma once

#include "distribution.h"
#include "ids.h"

#include <memory>
#include <optional>
#include <string>

namespace qs {

struct JobGroup
{
    int count = 1;
    int priority = 0;
    int failFirst = 0;
    bool bypass = false;
    std::string name = "job";
    std::string host;
    Time at{};
    Distribution gapMs;
    Distribution sizeBytes;
    std::optional<Distribution> serviceMs; ///< Unset: the server's.
    std::optional<Time> queueTimeout;      ///< Unset: the client's.
    std::optional<Distribution> thinkMs;   ///< Set for a closed loop.
    std::optional<int> client;             ///< From 1. Unset: the clients take its jobs in turn.

    /// The index of the client that has `job`, which is one of this group.
    std::uint32_t clientOf(JobId job, std::uint32_t clients) const
    {
        return client ? *client - 1 : (number(job) - 1) % clients;
    }

    bool operator==(const JobGroup &) const = default;
};

/// A job's group, and where in all jobs that group begins.
struct GroupOfJob
{
    const JobGroup *group = nullptr;
    std::size_t first = 0; ///< Index of the group's first job.

    std::size_t rankOf(JobId job) const { return indexOf(job) - first; }
};

/// The greatest values among some groups. Of a distribution, that is its `scale()`.
struct Largest
{
    std::optional<double> serviceMs; ///< Unset if no group has a delay of its own.
    double sizeBytes = 0;
    int client = 0;
    bool hasClosedLoop = false;
    bool hasBystanders = false;

    void include(const Largest &other);
};

/// The groups of a scenario. An import can have a million, so they are kept in blocks that never
/// change: a copy shares all of them, on any thread, and a change makes one new block.
class JobGroups
{
    struct Block
    {
        std::vector<JobGroup> groups;
        std::vector<std::size_t> jobsThrough; ///< For each group, the block's jobs up to its end.
        Largest largest = {};
    };

    struct PlacedBlock
    {
        std::shared_ptr<const Block> block;
        std::size_t firstGroup = 0;
        std::size_t firstJob = 0;
    };

    using Blocks = std::vector<PlacedBlock>;

public:
    /// Appends many groups, at the cost of one change.
    class Builder
    {
    public:
        Builder() = default;
        explicit Builder(const JobGroups &start);

        void add(JobGroup group);
        JobGroups finish();

    private:
        Blocks m_blocks;
        std::vector<JobGroup> m_open;
    };

    class Iterator
    {
    public:
        using value_type = JobGroup;
        using difference_type = std::ptrdiff_t;

        Iterator() = default;
        explicit Iterator(const PlacedBlock *place) : m_place(place) {}

        const JobGroup &operator*() const { return m_place->block->groups[m_offset]; }
        const JobGroup *operator->() const { return &**this; }
        Iterator &operator++();
        Iterator operator++(int);
        bool operator==(const Iterator &) const = default;

    private:
        const PlacedBlock *m_place = nullptr;
        std::size_t m_offset = 0;
    };

    std::size_t size() const { return m_size; }
    bool empty() const { return m_size == 0; }
    std::size_t jobCount() const { return m_jobCount; }
    Iterator begin() const { return Iterator(blocks().data()); }
    Iterator end() const { return Iterator(blocks().data() + blocks().size()); }
    const JobGroup &operator[](std::size_t index) const;
    const JobGroup &front() const { return (*this)[0]; }
    GroupOfJob find(JobId job) const;
    const Largest &largest() const { return m_largest; }

    void append(JobGroup group);
    void replace(std::size_t index, JobGroup group);
    void erase(std::size_t index);

    /// Quick where one is a changed copy of the other.
    bool operator==(const JobGroups &other) const;

private:
    static PlacedBlock makeBlock(std::vector<JobGroup> groups);
    const Blocks &blocks() const;
    std::size_t blockOf(std::size_t index) const;
    void replaceBlock(std::size_t place, std::vector<JobGroup> groups);
    void setBlocks(Blocks blocks);

    std::shared_ptr<const Blocks> m_blocks;
    std::size_t m_size = 0;
    std::size_t m_jobCount = 0;
    Largest m_largest;
};

} // namespace qs

#include "job_groups.h"

#include <algorithm>
#include <cassert>
#include <utility>

namespace qs {
namespace {

constexpr std::size_t kGroupsPerBlock = 256;

} // namespace

void Largest::include(const Largest &other)
{
    serviceMs = std::max(serviceMs, other.serviceMs);
    sizeBytes = std::max(sizeBytes, other.sizeBytes);
    client = std::max(client, other.client);
    hasClosedLoop = hasClosedLoop || other.hasClosedLoop;
    hasBystanders = hasBystanders || other.hasBystanders;
}

JobGroups::Builder::Builder(const JobGroups &start) : m_blocks(start.blocks())
{
    if (!m_blocks.empty() && m_blocks.back().block->groups.size() < kGroupsPerBlock) {
        m_open = m_blocks.back().block->groups;
        m_blocks.pop_back();
    }
}

void JobGroups::Builder::add(JobGroup group)
{
    m_open.push_back(std::move(group));
    if (m_open.size() == kGroupsPerBlock)
        m_blocks.push_back(makeBlock(std::exchange(m_open, {})));
}

JobGroups JobGroups::Builder::finish()
{
    if (!m_open.empty())
        m_blocks.push_back(makeBlock(std::exchange(m_open, {})));
    JobGroups groups;
    groups.setBlocks(std::exchange(m_blocks, {}));
    return groups;
}

JobGroups::Iterator &JobGroups::Iterator::operator++()
{
    if (++m_offset == m_place->block->groups.size())
        *this = Iterator(m_place + 1);
    return *this;
}

JobGroups::Iterator JobGroups::Iterator::operator++(int)
{
    const Iterator before = *this;
    ++*this;
    return before;
}

const JobGroup &JobGroups::operator[](std::size_t index) const
{
    const PlacedBlock &place = blocks()[blockOf(index)];
    return place.block->groups[index - place.firstGroup];
}

GroupOfJob JobGroups::find(JobId job) const
{
    assert(indexOf(job) < m_jobCount);
    const PlacedBlock &place =
        *(std::ranges::upper_bound(*m_blocks, indexOf(job), {}, &PlacedBlock::firstJob) - 1);
    const std::vector<std::size_t> &through = place.block->jobsThrough;
    const auto end = std::ranges::upper_bound(through, indexOf(job) - place.firstJob);
    const JobGroup &group = place.block->groups[end - through.begin()];
    return {&group, place.firstJob + *end - group.count};
}

void JobGroups::append(JobGroup group)
{
    Builder longer(*this);
    longer.add(std::move(group));
    *this = longer.finish();
}

void JobGroups::replace(std::size_t index, JobGroup group)
{
    const std::size_t place = blockOf(index);
    std::vector<JobGroup> groups = blocks()[place].block->groups;
    groups[index - blocks()[place].firstGroup] = std::move(group);
    replaceBlock(place, std::move(groups));
}

void JobGroups::erase(std::size_t index)
{
    const std::size_t place = blockOf(index);
    std::vector<JobGroup> groups = blocks()[place].block->groups;
    groups.erase(groups.begin() + static_cast<std::ptrdiff_t>(index - blocks()[place].firstGroup));
    replaceBlock(place, std::move(groups));
}

bool JobGroups::operator==(const JobGroups &other) const
{
    if (m_size != other.m_size || m_jobCount != other.m_jobCount)
        return false;
    if (!std::ranges::equal(blocks(), other.blocks(), {}, &PlacedBlock::firstGroup,
                            &PlacedBlock::firstGroup))
        return std::ranges::equal(*this, other);
    return std::ranges::equal(blocks(), other.blocks(), [](const auto &one, const auto &two) {
        return one.block == two.block || one.block->groups == two.block->groups;
    });
}

JobGroups::PlacedBlock JobGroups::makeBlock(std::vector<JobGroup> groups)
{
    Block block{std::move(groups), {}};
    std::size_t jobs = 0;
    for (const JobGroup &group : block.groups) {
        block.jobsThrough.push_back(jobs += group.count);
        block.largest.include(
            {group.serviceMs ? std::optional(group.serviceMs->scale()) : std::nullopt,
             group.sizeBytes.scale(), group.client.value_or(0), group.thinkMs.has_value(),
             group.bypass});
    }
    return {std::make_shared<const Block>(std::move(block))};
}

const JobGroups::Blocks &JobGroups::blocks() const
{
    static const Blocks none;
    return m_blocks ? *m_blocks : none;
}

std::size_t JobGroups::blockOf(std::size_t index) const
{
    assert(index < m_size);
    return std::ranges::upper_bound(*m_blocks, index, {}, &PlacedBlock::firstGroup)
           - m_blocks->begin() - 1;
}

void JobGroups::replaceBlock(std::size_t place, std::vector<JobGroup> groups)
{
    Blocks changed = blocks();
    if (groups.empty())
        changed.erase(changed.begin() + static_cast<std::ptrdiff_t>(place));
    else
        changed[place] = makeBlock(std::move(groups));
    setBlocks(std::move(changed));
}

void JobGroups::setBlocks(Blocks blocks)
{
    m_size = m_jobCount = 0;
    m_largest = {};
    for (PlacedBlock &place : blocks) {
        m_largest.include(place.block->largest);
        place.firstGroup = std::exchange(m_size, m_size + place.block->groups.size());
        place.firstJob = std::exchange(m_jobCount, m_jobCount + place.block->jobsThrough.back());
    }
    m_blocks = std::make_shared<const Blocks>(std::move(blocks));
}

} // namespace qs

#pragma once

#include "ids.h"

#include <bit>
#include <cassert>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

namespace qs {

/// Names one entry of an `IdMap`, and is stale once that is erased.
struct Handle
{
    std::uint32_t index = 0;
    std::uint32_t generation = 0;
};

/// A hash map for what comes and goes with every attempt. Its entries lie in one slab and reuse
/// each other's slots, so a steady run allocates nothing, and a `Handle` finds one without hashing.
/// `add` may move the values, so no pointer to one may be kept over it.
template <typename Id, typename T>
class IdMap
{
public:
    int size() const { return m_size; }

    /// The id must not be in the map.
    Handle add(Id id, const T &value)
    {
        if (m_free == kNone)
            addSlot();
        const std::uint32_t index = m_free;
        Slot &slot = m_slots[index];
        m_free = slot.next;
        slot.key = bitsOf(id);
        link(index);
        slot.value = value;
        ++m_size;
        return {index, slot.generation};
    }

    /// Unset if the id was not in the map.
    std::optional<T> take(Id id)
    {
        std::uint32_t *link = &m_buckets[bucketOf(bitsOf(id))];
        while (*link != kNone && m_slots[*link].key != bitsOf(id))
            link = &m_slots[*link].next;
        if (*link == kNone)
            return std::nullopt;
        Slot &slot = m_slots[*link];
        m_free = std::exchange(*link, std::exchange(slot.next, m_free));
        ++slot.generation;
        --m_size;
        return slot.value;
    }

    void erase(Id id) { take(id); }

    /// Null if the id is not in the map.
    const T *find(Id id) const
    {
        std::uint32_t index = m_buckets[bucketOf(bitsOf(id))];
        while (index != kNone && m_slots[index].key != bitsOf(id))
            index = m_slots[index].next;
        return index == kNone ? nullptr : &m_slots[index].value;
    }
    T *find(Id id) { return const_cast<T *>(std::as_const(*this).find(id)); }
    bool contains(Id id) const { return find(id) != nullptr; }

    bool contains(Handle handle) const
    {
        return m_slots[handle.index].generation == handle.generation;
    }
    T &operator[](Handle handle)
    {
        assert(contains(handle));
        return m_slots[handle.index].value;
    }

private:
    struct Slot
    {
        std::uint64_t key = 0;
        std::uint32_t next = kNone; ///< In the same bucket, or among the free slots.
        std::uint32_t generation = 0;
        T value{};
    };

    static constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();
    static constexpr std::size_t kMinBucketsPerSlot = 2;

    static std::uint64_t bitsOf(JobId job) { return number(job); }
    static std::uint64_t bitsOf(AttemptId id) { return std::bit_cast<std::uint64_t>(id); }
    /// Fibonacci hashing, which spreads a run of ids evenly over the high bits.
    std::size_t bucketOf(std::uint64_t key) const { return key * 0x9E3779B97F4A7C15 >> m_shift; }
    void link(std::uint32_t index)
    {
        m_slots[index].next = std::exchange(m_buckets[bucketOf(m_slots[index].key)], index);
    }

    /// Only while every slot is in use.
    [[gnu::cold]] void addSlot()
    {
        m_free = static_cast<std::uint32_t>(m_slots.size());
        m_slots.emplace_back();
        if (m_buckets.size() >= kMinBucketsPerSlot * m_slots.size())
            return;
        m_buckets.assign(2 * m_buckets.size(), kNone);
        --m_shift;
        for (std::uint32_t index = 0; index < m_free; ++index)
            link(index);
    }

    std::vector<Slot> m_slots;
    unsigned m_shift = 60; ///< Leaves as many bits of a hash as pick a bucket.
    std::vector<std::uint32_t> m_buckets = std::vector(std::size_t{1} << (64 - m_shift), kNone);
    std::uint32_t m_free = kNone;
    int m_size = 0;
};

} // namespace qs

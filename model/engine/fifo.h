#pragma once

#include <algorithm>
#include <utility>
#include <vector>

namespace qs {

/// First in, first out. Unlike `std::deque` it allocates nothing until it is used, nor while its
/// length stays the same, which a run does millions of times over.
template <typename T>
class Fifo
{
public:
    Fifo() = default;
    Fifo(Fifo &&) noexcept = default;
    Fifo &operator=(Fifo &&) noexcept = default;
    ~Fifo() = default;

    bool empty() const { return m_head == m_tail; }
    std::ptrdiff_t size() const { return m_tail - m_head; }
    const T &front() const { return *m_head; }
    const T &back() const { return m_tail[-1]; }

    T *begin() { return m_head; }
    T *end() { return m_tail; }

    void push(const T &item) { append() = item; }

    /// The new last item, to be filled in. Until then it holds whatever was in its place.
    T &append()
    {
        if (m_tail == m_items.data() + m_items.size())
            makeRoom();
        return *m_tail++;
    }

    void pop()
    {
        if (++m_head == m_tail)
            clear();
    }

    void clear() { m_head = m_tail = m_items.data(); }

private:
    [[gnu::noinline]] void makeRoom()
    {
        constexpr std::size_t kMaxStep = 64;
        const std::ptrdiff_t length = size();
        std::ptrdiff_t spent = m_head - m_items.data();
        // Moved up only when most of it is spent, so that each item is moved about once.
        if (spent > 3 * length) {
            std::copy(m_head, m_tail, m_items.data());
            spent = 0;
        } else {
            m_items.resize(m_items.size() + std::min(m_items.size() + 1, kMaxStep));
        }
        m_head = m_items.data() + spent;
        m_tail = m_head + length;
    }

    std::vector<T> m_items;
    T *m_head = nullptr;
    T *m_tail = nullptr;
};

} // namespace qs

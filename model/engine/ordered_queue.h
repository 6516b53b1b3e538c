#pragma once

#include "fifo.h"

#include <algorithm>
#include <functional>

namespace qs {

/// A smallest-first queue that costs O(1) for items pushed in order. Most of a run's are (equal
/// timeouts, equal priorities), so ten million of them cost no more each than ten do.
template <typename T>
class OrderedQueue
{
public:
    OrderedQueue() = default;
    OrderedQueue(const OrderedQueue &) = delete;
    OrderedQueue &operator=(const OrderedQueue &) = delete;
    ~OrderedQueue() = default;

    bool empty() const { return m_top == nullptr; }
    const T &top() const { return *m_top; }

    void push(const T &item)
    {
        if (m_inOrder.empty() || !(item < m_inOrder.back())) {
            m_inOrder.push(item);
        } else {
            m_heap.push_back(item);
            std::push_heap(m_heap.begin(), m_heap.end(), std::greater<>());
        }
        findTop();
    }

    T pop()
    {
        const T item = top();
        if (m_top == m_heap.data()) {
            std::pop_heap(m_heap.begin(), m_heap.end(), std::greater<>());
            m_heap.pop_back();
        } else {
            m_inOrder.pop();
        }
        findTop();
        return item;
    }

    /// Items are not removed when they lose their meaning, but skipped once they reach the top.
    template <typename IsCurrent>
    void skipStale(IsCurrent isCurrent)
    {
        while (!empty() && !isCurrent(top()))
            pop();
    }

private:
    void findTop()
    {
        m_top = m_inOrder.empty() ? nullptr : &m_inOrder.front();
        if (!m_heap.empty() && (m_top == nullptr || m_heap.front() < *m_top))
            m_top = m_heap.data();
    }

    Fifo<T> m_inOrder;
    std::vector<T> m_heap;
    const T *m_top = nullptr; ///< Kept, since it is asked for far more often than it changes.
};

/// When the first item is due.
template <typename T>
inline auto nextDue(const OrderedQueue<T> &queue)
{
    using Moment = decltype(T::at);
    return queue.empty() ? Moment::max() : queue.top().at;
}

} // namespace qs

#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <vector>

namespace qs {

/// A smallest-first queue that costs O(1) for items pushed in order. Most of a run's are (equal
/// timeouts, equal priorities), so ten million of them cost no more each than ten do.
template <typename T>
class OrderedQueue
{
public:
    bool empty() const { return m_inOrder.empty() && m_heap.empty(); }
    const T &top() const { return topIsInHeap() ? m_heap.front() : m_inOrder.front(); }

    void push(const T &item)
    {
        if (m_inOrder.empty() || !(item < m_inOrder.back())) {
            m_inOrder.push_back(item);
            return;
        }
        m_heap.push_back(item);
        std::push_heap(m_heap.begin(), m_heap.end(), std::greater<>());
    }

    T pop()
    {
        const T item = top();
        if (topIsInHeap()) {
            std::pop_heap(m_heap.begin(), m_heap.end(), std::greater<>());
            m_heap.pop_back();
        } else {
            m_inOrder.pop_front();
        }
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
    bool topIsInHeap() const
    {
        return !m_heap.empty() && (m_inOrder.empty() || m_heap.front() < m_inOrder.front());
    }

    std::deque<T> m_inOrder;
    std::vector<T> m_heap;
};

/// When the first item is due.
template <typename T>
auto nextDue(const OrderedQueue<T> &queue)
{
    using Moment = decltype(T::at);
    return queue.empty() ? Moment::max() : queue.top().at;
}

} // namespace qs

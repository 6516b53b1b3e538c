#pragma once

#include "fifo.h"
#include "timebase.h"

#include <algorithm>
#include <memory>

namespace qs {

/// A smallest-first queue that costs O(1) for items pushed in order, or nearly so. Most of a run's
/// are (equal timeouts, equal priorities), so ten million of them cost no more each than ten do.
///
/// The top is asked for far more often than it changes, and most queues of a fleet never hold a
/// second item. So the top is kept here, and the others apart.
template <typename T>
class OrderedQueue
{
public:
    bool empty() const { return m_size == 0; }
    /// Of an empty queue whose items have a time `at`: an item at `kNever`.
    const T &top() const { return m_top; }

    void push(const T &item)
    {
        if (m_size++ == 0)
            m_top = item;
        else
            pushAnother(item);
    }

    T pop()
    {
        const T item = m_top;
        if (--m_size > 0)
            promoteNext();
        else
            m_top = none();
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
    struct Others
    {
        Fifo<T> inOrder;
        std::vector<T> heap;
    };

    /// Moving this many items up by one costs about as much as a heap does.
    static constexpr std::ptrdiff_t kMaxOvertaken = 8;
    static constexpr auto kIsLater = [](const T &one, const T &other) { return other < one; };

    static T none()
    {
        T item{};
        if constexpr (requires { item.at; })
            item.at = kNever;
        return item;
    }

    void pushAnother(T item)
    {
        if (!m_others)
            m_others = std::make_unique<Others>();
        if (item < m_top)
            std::swap(item, m_top);
        Fifo<T> &inOrder = m_others->inOrder;
        if (inOrder.size() > kMaxOvertaken && item < inOrder.end()[-kMaxOvertaken - 1]) {
            pushOnHeap(item);
            return;
        }
        T *place = &inOrder.append();
        for (; place != inOrder.begin() && item < place[-1]; --place)
            *place = place[-1];
        *place = item;
    }

    void promoteNext()
    {
        auto &[inOrder, heap] = *m_others;
        // The last in order is later than all of the heap, so the heap is empty first.
        if (heap.empty() || inOrder.front() < heap.front()) {
            m_top = inOrder.front();
            inOrder.pop();
        } else {
            m_top = popFromHeap();
        }
    }

    [[gnu::noinline]] void pushOnHeap(T item)
    {
        m_others->heap.push_back(item);
        std::push_heap(m_others->heap.begin(), m_others->heap.end(), kIsLater);
    }

    [[gnu::noinline]] T popFromHeap()
    {
        std::vector<T> &heap = m_others->heap;
        std::pop_heap(heap.begin(), heap.end(), kIsLater);
        const T item = heap.back();
        heap.pop_back();
        return item;
    }

    T m_top = none();
    std::size_t m_size = 0;
    std::unique_ptr<Others> m_others;
};

/// When the first item is due.
template <typename T>
inline Time nextDue(const OrderedQueue<T> &queue)
{
    return queue.top().at;
}

} // namespace qs

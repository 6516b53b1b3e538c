// Timers in the order in which they are due.
'use strict';

/** @typedef {import('./timers').Timer} Timer */
/** @typedef {{ at: number, order: number, timer: Timer }} Entry */

/**
 * @param {Entry} one
 * @param {Entry} other
 */
const isBefore = (one, other) =>
  one.at < other.at || (one.at === other.at && one.order < other.order);

/** A binary heap. An entry is stale once its timer has another, or none. */
class TimerQueue {
  added = 0;
  /** @type {Entry[]} */
  #heap = [];

  /**
   * @param {Timer} timer
   * @param {number} at
   */
  add(timer, at) {
    const entry = (timer.entry = { at, order: this.added++, timer });
    const heap = this.#heap;
    let place = heap.length;
    for (; place > 0 && isBefore(entry, heap[(place - 1) >> 1]); place = (place - 1) >> 1)
      heap[place] = heap[(place - 1) >> 1];
    heap[place] = entry;
  }

  /** @returns {Entry | undefined} */
  first() {
    while (this.#heap.length > 0 && this.#heap[0].timer.entry !== this.#heap[0]) this.#dropFirst();
    return this.#heap[0];
  }

  timers() {
    return this.#heap.filter((entry) => entry.timer.entry === entry).map(({ timer }) => timer);
  }

  #dropFirst() {
    const heap = this.#heap;
    const last = /** @type {Entry} */ (heap.pop());
    let place = 0;
    for (let child = 1; child < heap.length; place = child, child = 2 * child + 1) {
      if (child + 1 < heap.length && isBefore(heap[child + 1], heap[child])) child++;
      if (!isBefore(heap[child], last)) break;
      heap[place] = heap[child];
    }
    if (heap.length > 0) heap[place] = last;
  }
}

module.exports = { TimerQueue };

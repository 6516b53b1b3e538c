// Seeded random numbers.
'use strict';

class Random {
  /** @type {number | null} */
  #planned = null;
  #state;

  /** @param {number} seed */
  constructor(seed) {
    this.#state = seed;
  }

  /** @param {number | null} next What the next draw gives, instead of a number from the seed. */
  plan(next) {
    this.#planned = next;
  }

  next() {
    const planned = this.#planned;
    this.#planned = null;
    if (planned !== null) return planned;
    let bits = (this.#state = (this.#state + 0x9e3779b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  }

  /** @param {number} count */
  below(count) {
    return Math.floor(this.next() * count);
  }
}

module.exports = { Random };

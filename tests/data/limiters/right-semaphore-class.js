// RIGHT: a release hands its permit straight to the oldest waiter, or else puts it back.
class Semaphore {
  #permits;
  #waiters = [];

  constructor(permits = 1) {
    this.#permits = permits;
  }

  acquire() {
    return new Promise((grant) => {
      if (this.#permits > 0) {
        this.#permits -= 1;
        grant();
      } else {
        this.#waiters.push(grant);
      }
    });
  }

  release() {
    const grant = this.#waiters.shift();
    if (grant) grant();
    else this.#permits += 1;
  }
}

module.exports = { Semaphore };

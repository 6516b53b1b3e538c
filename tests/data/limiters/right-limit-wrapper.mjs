// RIGHT: every call joins one queue, and a slot is claimed in the step in which it is seen free.
export default function pLimit(concurrency) {
  if (!Number.isInteger(concurrency) || concurrency < 1) {
    throw new TypeError('concurrency must be a positive integer');
  }
  const queue = [];
  let active = 0;

  const drain = () => {
    while (active < concurrency && queue.length > 0) {
      active++;
      queue.shift()();
    }
  };

  const limit = (fn, ...args) =>
    new Promise((start) => {
      queue.push(start);
      drain();
    })
      .then(() => fn(...args))
      .finally(() => {
        active--;
        drain();
      });

  return Object.defineProperties(limit, {
    activeCount: { get: () => active },
    pendingCount: { get: () => queue.length },
  });
}

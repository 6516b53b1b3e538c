// RIGHT: it races the running tasks whenever the pool is full, and rejects with a task's error.
async function asyncPool(poolLimit, array, iteratorFn) {
  const all = [];
  const executing = new Set();
  for (const item of array) {
    const outcome = Promise.resolve().then(() => iteratorFn(item));
    const forget = () => executing.delete(ended);
    const ended = outcome.then(forget, forget);
    all.push(outcome);
    executing.add(ended);
    if (executing.size >= poolLimit) await Promise.race(executing);
  }
  return Promise.all(all);
}

module.exports = asyncPool;

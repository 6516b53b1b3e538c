// RIGHT: the generator starts one task for each that ends, and yields every outcome as it comes.
async function* settleAsCompleted(items, fn, limit) {
  const running = new Map();
  let next = 0;

  function fill() {
    while (running.size < limit && next < items.length) {
      const index = next++;
      const task = (async () => fn(items[index]))();
      running.set(index, task.then((value) => ({ index, value }), (error) => ({ index, error })));
    }
  }

  fill();
  while (running.size > 0) {
    const outcome = await Promise.race(running.values());
    running.delete(outcome.index);
    fill();
    yield outcome;
  }
}

const { QUEUESCOPE_URL, QUEUESCOPE_JOBS, QUEUESCOPE_LIMIT } = process.env;
const urls = Array.from({ length: +QUEUESCOPE_JOBS }, (_, n) => `${QUEUESCOPE_URL}/${n + 1}`);
const load = (url) => fetch(url).then((response) => response.text());

for await (const { index, value, error } of settleAsCompleted(urls, load, +QUEUESCOPE_LIMIT)) {
  console.log(urls[index], error ? error.message : value);
}

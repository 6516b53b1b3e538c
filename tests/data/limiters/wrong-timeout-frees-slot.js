// WRONG: the timeout only stops waiting, so the next request starts while the slow one is open.
const base = process.env.QUEUESCOPE_URL;
const total = Number(process.env.QUEUESCOPE_JOBS);
let started = 0;

function withTimeout(promise, ms) {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`no answer in ${ms} ms`)), ms);
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

function startNext() {
  if (started === total) return;
  const id = ++started;
  withTimeout(fetch(`${base}/${id}`), 10000)
    .catch((error) => console.error(`job ${id}: ${error.message}`))
    .then(startNext);
}

for (let lane = 0; lane < Number(process.env.QUEUESCOPE_LIMIT); lane++) startNext();

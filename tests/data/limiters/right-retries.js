// RIGHT: a failed job gives up its slot, backs off with jitter and rejoins the queue, 3 times.
const base = process.env.QUEUESCOPE_URL;
const total = Number(process.env.QUEUESCOPE_JOBS);
const concurrency = Number(process.env.QUEUESCOPE_LIMIT);
const MAX_RETRIES = 3;

const ready = [];
let running = 0;

function enqueue(id, retries) {
  ready.push({ id, retries });
  dispatch();
}

function dispatch() {
  while (running < concurrency && ready.length > 0) attempt(ready.shift());
}

async function attempt({ id, retries }) {
  running += 1;
  try {
    const response = await fetch(`${base}/${id}`);
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
  } catch (error) {
    if (retries === MAX_RETRIES) console.error(`job ${id} gave up: ${error.message}`);
    else setTimeout(enqueue, Math.random() * 400 * 2 ** retries, id, retries + 1);
  } finally {
    running -= 1;
    dispatch();
  }
}

for (let id = 1; id <= total; id++) enqueue(id, 0);

// RIGHT: a request that takes over 2 seconds is aborted before the next one takes its place.
const base = process.env.QUEUESCOPE_URL;
const total = Number(process.env.QUEUESCOPE_JOBS);
let started = 0;

async function fetchWithTimeout(url, ms) {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(), ms);
  try {
    const response = await fetch(url, { signal: controller.signal });
    return await response.text();
  } finally {
    clearTimeout(timer);
  }
}

function startNext() {
  if (started === total) return;
  const id = ++started;
  fetchWithTimeout(`${base}/${id}`, 2000)
    .catch((error) => console.error(`job ${id}: ${error.name}`))
    .then(startNext);
}

for (let lane = 0; lane < Number(process.env.QUEUESCOPE_LIMIT); lane++) startNext();

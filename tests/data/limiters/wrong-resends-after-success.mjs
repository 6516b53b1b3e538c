// WRONG: the retry loop has no break, so a job that has succeeded is sent again.
const base = process.env.QUEUESCOPE_URL;
const ids = Array.from({ length: Number(process.env.QUEUESCOPE_JOBS) }, (_, n) => n + 1).values();

async function fetchWithRetry(url, tries = 3) {
  let body;
  let lastError;
  for (let n = 0; n < tries; n++) {
    try {
      const response = await fetch(url);
      if (!response.ok) throw new Error(`HTTP ${response.status}`);
      body = await response.text();
    } catch (error) {
      lastError = error;
    }
  }
  if (body === undefined) throw lastError;
  return body;
}

async function consume() {
  for (const id of ids) {
    await fetchWithRetry(`${base}/${id}`).catch((error) => console.error(id, error.message));
  }
}

await Promise.all(Array.from({ length: Number(process.env.QUEUESCOPE_LIMIT) }, consume));

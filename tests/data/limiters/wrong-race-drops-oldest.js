// WRONG: after the race it forgets the oldest request, not the one that ended, and so overruns.
const { QUEUESCOPE_URL, QUEUESCOPE_JOBS, QUEUESCOPE_LIMIT } = process.env;

async function fetchAll(urls, max) {
  const requests = [];
  const pool = [];
  for (const url of urls) {
    const request = fetch(url).then((response) => response.status, (error) => error.message);
    requests.push(request);
    pool.push(request);
    if (pool.length >= max) {
      await Promise.race(pool);
      pool.shift();
    }
  }
  return Promise.all(requests);
}

const urls = Array.from({ length: +QUEUESCOPE_JOBS }, (_, n) => `${QUEUESCOPE_URL}/${n + 1}`);
fetchAll(urls, +QUEUESCOPE_LIMIT).then((statuses) => console.log(statuses));

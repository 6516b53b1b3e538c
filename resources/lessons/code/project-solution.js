const url = process.env.QUEUESCOPE_URL;
const jobs = Number(process.env.QUEUESCOPE_JOBS);

const sleep = (ms) =>
  new Promise((wake) => setTimeout(wake, ms));

// One attempt. Returns whether it succeeded.
async function send(id, signal) {
  const start = Date.now();
  const response = await fetch(`${url}/${id}`, {
    signal, // If there is one, it can abort.
  });
  const ms = Date.now() - start;
  const { status } = response;
  console.log(`job ${id}: ${status} in ${ms} ms`);
  return response.ok;
}

const limit = 5;
const gapMs = 1000 / 10;
const timeoutMs = 4000;
const retries = 10;

let nextStart = 0;

async function myTurn() {
  const now = Date.now();
  const mine = Math.max(now, nextStart);
  nextStart = mine + gapMs;
  await sleep(mine - now);
}

async function upload(id) {
  for (let retry = 0; retry <= retries; retry++) {
    if (retry > 0) {
      const longest = 500 * 2 ** retry;
      const half = Math.min(longest, 4000) / 2;
      await sleep(half + Math.random() * half);
    }
    await myTurn(); // A retry counts too.
    try {
      const stop = AbortSignal.timeout(timeoutMs);
      if (await send(id, stop)) return;
    } catch (error) {
      console.log(id, error.name);
    }
  }
  console.log(id, "gave up");
}

let next = 1;

async function worker() {
  while (next <= jobs) await upload(next++);
}

for (let i = 0; i < limit; i++) worker();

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

// Write this: a rate, a timeout and retries.
async function upload(id) {
  await send(id);
}

// And this: a limit.
for (let id = 1; id <= jobs; id++) upload(id);

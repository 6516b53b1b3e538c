// WRONG: a dropped connection skips the line that frees the slot, so the slot is gone for good.
const { QUEUESCOPE_URL, QUEUESCOPE_JOBS, QUEUESCOPE_LIMIT } = process.env;
const parked = [];
let tokens = Number(QUEUESCOPE_LIMIT);

function take() {
  if (tokens === 0) return new Promise((resume) => parked.push(resume));
  tokens -= 1;
  return Promise.resolve();
}

function giveBack() {
  if (parked.length > 0) parked.shift()();
  else tokens += 1;
}

async function statusOf(id) {
  await take();
  const response = await fetch(`${QUEUESCOPE_URL}/${id}`);
  giveBack();
  return response.status;
}

for (let id = 1; id <= Number(QUEUESCOPE_JOBS); id++) {
  statusOf(id).catch((error) => console.error(`job ${id}: ${error.message}`));
}

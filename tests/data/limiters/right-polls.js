// RIGHT: a job checks for a free slot every 5 ms, and claims it in the same step as the check.
const { QUEUESCOPE_URL, QUEUESCOPE_JOBS, QUEUESCOPE_LIMIT } = process.env;
const inFlight = new Set();

function download(id) {
  if (inFlight.size >= Number(QUEUESCOPE_LIMIT)) {
    setTimeout(download, 5, id);
    return;
  }
  inFlight.add(id);
  fetch(`${QUEUESCOPE_URL}/${id}`)
    .then((response) => response.text())
    .catch((error) => console.error(`job ${id}: ${error.message}`))
    .finally(() => inFlight.delete(id));
}

for (let id = 1; id <= Number(QUEUESCOPE_JOBS); id++) download(id);

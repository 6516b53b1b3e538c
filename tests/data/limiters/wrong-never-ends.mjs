// WRONG: the count of unfinished jobs starts one too high, so the final await never returns.
const base = process.env.QUEUESCOPE_URL;
const total = Number(process.env.QUEUESCOPE_JOBS);
const width = Number(process.env.QUEUESCOPE_LIMIT);

function fetchRange(first, end) {
  let cursor = first;
  let unfinished = end - first + 1;
  return new Promise((resolve) => {
    async function lane() {
      while (cursor < end) {
        await fetch(`${base}/${cursor++}`).catch((error) => console.error(error.message));
        unfinished -= 1;
        if (unfinished === 0) resolve();
      }
    }
    for (let n = 0; n < width; n++) lane();
  });
}

await fetchRange(1, total + 1);
console.log('all done');

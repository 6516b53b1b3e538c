const url = process.env.QUEUESCOPE_URL;
const jobs = Number(process.env.QUEUESCOPE_JOBS);
const limit = Number(process.env.QUEUESCOPE_LIMIT);

// Throws if the answer is an error. Leave it so.
async function send(id) {
  const response = await fetch(`${url}/${id}`);
  if (!response.ok) throw Error(`${id} failed`);
}

let next = 1;

async function worker() {
  while (next <= jobs) {
    try {
      await send(next++);
    } catch (error) {
      console.log(error.message);
    }
  }
}

for (let i = 0; i < limit; i++) worker();

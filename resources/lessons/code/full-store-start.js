const url = process.env.QUEUESCOPE_URL;
const jobs = Number(process.env.QUEUESCOPE_JOBS);
const limit = Number(process.env.QUEUESCOPE_LIMIT);

class Semaphore {
  constructor(slots) {
    this.free = slots;
    this.sleepers = []; // Their wake functions.
  }

  // Returns once the caller has a slot.
  async acquire() {
    // Write this.
  }

  // Gives a slot back.
  release() {
    // Write this.
  }
}

const slots = new Semaphore(limit);

async function read(id) {
  await slots.acquire();
  try {
    await fetch(`${url}/${id}`);
  } finally {
    slots.release();
  }
}

for (let id = 1; id <= jobs; id++) read(id);

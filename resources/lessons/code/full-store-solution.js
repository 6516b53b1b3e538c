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
    if (this.free > 0) this.free--;
    else await new Promise((wake) => {
      this.sleepers.push(wake);
    });
  }

  // Gives a slot back.
  release() {
    const wake = this.sleepers.shift();
    if (wake) wake(); // It takes over the slot.
    else this.free++;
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

const url = process.env.QUEUESCOPE_URL;
const jobs = Number(process.env.QUEUESCOPE_JOBS);
const limit = Number(process.env.QUEUESCOPE_LIMIT);

// Your semaphore. Leave it as it is.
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

// Stands for reading a large file into memory.
function load(id) {
  console.log(`read ${id}`);
}

async function send(id) {
  await slots.acquire();
  try {
    await fetch(`${url}/${id}`);
  } finally {
    slots.release();
  }
}

async function produce() {
  for (let id = 1; id <= jobs; id++) {
    load(id);
    send(id);
  }
}

produce();

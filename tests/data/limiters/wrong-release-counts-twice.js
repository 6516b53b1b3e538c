// WRONG: a slot that is handed to a waiter is also counted as free, so later arrivals overrun.
const { QUEUESCOPE_URL, QUEUESCOPE_LIMIT } = process.env;

const gate = {
  inUse: 0,
  blocked: [],
  enter() {
    if (this.inUse >= Number(QUEUESCOPE_LIMIT)) {
      return new Promise((admit) => this.blocked.push(admit));
    }
    this.inUse += 1;
    return Promise.resolve();
  },
  exit() {
    this.inUse -= 1;
    if (this.blocked.length > 0) this.blocked.shift()();
  },
};

async function main() {
  for await (const id of queuescope.arrivals()) {
    gate.enter()
      .then(() => fetch(`${QUEUESCOPE_URL}/${id}`))
      .catch((error) => console.error(`job ${id}: ${error.message}`))
      .finally(() => gate.exit());
  }
}

main();

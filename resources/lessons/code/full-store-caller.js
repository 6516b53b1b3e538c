// Calls the student's Semaphore. The file's own demo gets no jobs.
function prepare() {
  process.env.QUEUESCOPE_JOBS = "0";
}

// With nobody asleep, a slot that is given back must be free again.
async function takeAndGiveBack(check, slots) {
  for (let round = 0; round < 2; round++) {
    const timer = setTimeout(() => {
      check.fail(
        "given_back",
        round === 0
          ? "`acquire` waited although a slot was free. It should take a free slot at once"
          : "`acquire` waited although every slot had been given back. When nobody sleeps, " +
              "`release` must count the slot as free",
      );
    }, 0.001);
    for (let slot = 0; slot < check.limit; slot++) await slots.acquire();
    clearTimeout(timer);
    for (let slot = 0; slot < check.limit; slot++) await slots.release();
  }
}

async function caller(check) {
  const slots = new (check.find("Semaphore"))(check.limit);
  await takeAndGiveBack(check, slots);
  const holders = new Map(); // For each job that has a slot, when it asked.
  let lastRelease = -1;
  let next = 1;

  // By then the request that is one too many is on the stage.
  const failSoon = (sentence) => setTimeout(() => check.fail("one_each", sentence), 0.5);

  async function acquire(job) {
    const asked = check.now();
    await slots.acquire();
    const got = check.now();
    if (holders.size >= check.limit) {
      const newcomer = [...holders.keys()].find((other) => holders.get(other) === got);
      if (got > asked && newcomer) {
        failSoon(
          `job ${job} was woken for a free slot, but job ${newcomer} had just arrived and took ` +
            "it first, and both went on. Let `release` hand its slot straight to the sleeper, " +
            "or test again after waking, with `while` in place of `if`",
        );
      }
      failSoon(
        `job ${job} got a slot when none was free. ` +
          (got > asked
            ? "One `release` frees one slot, so it may let only one sleeper go on"
            : "`acquire` must count the slots that are taken, and wait when none is left"),
      );
    }
    if (got > asked && got > lastRelease) {
      check.fail(
        "woken",
        `job ${job} got its slot ${Math.ceil((got - lastRelease) * 1000 - 1e-6)} ms after it was ` +
          "freed, because a timer woke it. Let it sleep until `release` wakes it",
      );
    }
    holders.set(job, asked);
  }

  // A reader asks for its next slot just as it has freed one, as a newcomer might.
  async function reader() {
    while (next <= check.jobs) {
      const job = next++;
      await acquire(job);
      await fetch(`${check.url}/${job}`).catch(() => {});
      holders.delete(job);
      lastRelease = check.now();
      const released = slots.release();
      if (released instanceof Promise) await released;
      for (let step = 0; step < (check.seed + job) % 3; step++) await null;
    }
  }

  await Promise.all(Array.from({ length: check.limit + 3 }, reader));
}

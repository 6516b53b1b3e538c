const url = process.env.QUEUESCOPE_URL;

const sleep = (ms) =>
  new Promise((wake) => setTimeout(wake, ms));

// Sends a job, and waits for its answer.
async function get(job) {
  await fetch(`${url}/${job}`);
  return `answer ${job}`;
}

// Run plays this. Check makes its own calls.
async function main() {
  console.log(await inTurn(1, 2));
  await sleep(1500);
  console.log(await oneThenTwo(3, 4, 5));
  await sleep(1500);
  const both = [later(6), later(7)];
  console.log(await Promise.all(both));
}

// Sends a, then b, and gives both answers.
async function inTurn(a, b) {
  const first = await get(a);
  const second = await get(b);
  return [first, second];
}

// Sends a, and then b and c together.
async function oneThenTwo(a, b, c) {
  const first = await get(a);
  const both = Promise.all([get(b), get(c)]);
  const [second, third] = await both;
  return [first, second, third];
}

// Waits 1 s, while others go on. Then sends.
async function later(job) {
  await sleep(1000);
  return await get(job);
}

main();

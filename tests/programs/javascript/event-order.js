const { promisify } = require('node:util');
const timers = require('node:timers/promises');

setTimeout(() => {
  setTimeout(() => console.log('timeout'), 0);
  setImmediate(() => {
    console.log('immediate 1');
    process.nextTick(() => console.log('tick between'));
  });
  setImmediate(() => console.log('immediate 2'));
  clearImmediate(setImmediate(() => console.log('never')));
  Promise.resolve().then(() => console.log('microtask'));
  process.nextTick(() => console.log('tick'));
  setTimeout(main, 20);
}, 1);

async function main() {
  clearTimeout(Number(setTimeout(() => console.log('never'), 1)));
  setTimeout(() => console.log('never'), 60_000).unref();
  console.log(await promisify(setTimeout)(2, 'promisified'), await timers.setImmediate('soon'));

  let count = 0;
  for await (const word of timers.setInterval(3, 'beat')) {
    console.log(word);
    if (++count === 2) break;
  }
  const signal = AbortSignal.timeout(5);
  await timers.setTimeout(60_000, null, { signal }).catch((error) => console.log(error.code));

  setInterval(function () {
    console.log('interval', ++count);
    if (count === 4) clearInterval(this);
  }, 2);
}

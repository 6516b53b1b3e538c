import { readFile } from 'node:fs/promises';

const waits = {
  setImmediate: (wake) => setImmediate(wake),
  'setTimeout 0': (wake) => setTimeout(wake, 0),
  'setTimeout 1': (wake) => setTimeout(wake, 1),
};
for (const [name, wait] of Object.entries(waits)) {
  let left = 2;
  fetch(`${process.env.API_URL}/${name.length}`).then(() => left--);
  readFile(new URL(import.meta.url)).then(() => left--);
  while (left > 0) await new Promise(wait);
  console.log(name);
}

const end = Date.now() + 30;
while (Date.now() < end);
console.log('spun');

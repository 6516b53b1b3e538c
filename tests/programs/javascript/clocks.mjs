const readers = {
  date: () => new Date().getTime(),
  performance: () => performance.timeOrigin + performance.now(),
  hrtime: () => Number(process.hrtime.bigint()) / 1e6,
  uptime: () => process.uptime() * 1000,
};
const before = Object.values(readers).map((read) => read());
performance.mark('start');

await fetch(`${process.env.API_URL}/1?delay_ms=200`);

Object.entries(readers).forEach(([name, read], at) => console.log(name, read() - before[at] > 190));
console.log('measure', performance.measure('request', 'start').duration > 190);

const year = new Intl.DateTimeFormat('en', { year: 'numeric' });
console.log(year.format() === year.format(new Date()));

class Deadline extends Date {}
console.log(new Deadline() instanceof Date, new Date().constructor === Date, typeof Date());
console.log(new Date(0).toISOString(), structuredClone(new Date(5)).getTime());

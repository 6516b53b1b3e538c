// The virtual clock, and all the ways in which a program can read it.
'use strict';

const current = require('./current');
const { toMicroseconds } = require('./timers');

const START_OF_TIME = Date.UTC(2000, 0, 1);
const BLOCKS =
  'The program blocks the event loop while it waits, so no answer or timer is handled meanwhile.';

class Clock {
  /** In microseconds, as the driver counts them. */
  now = 0;
  /** What had passed on the program's clocks, unseen, by time 0. */
  head = 0;
  #reads = 0;

  /** @param {import('./run').Run} run */
  constructor(run) {
    this.run = run;
    // A program may well note the time a few times for each job before it first waits.
    this.maxReads = 10_000 + 10 * run.start.jobs;
  }

  /** A loop that waits for the clock would never end, so in the end reading moves it. */
  read() {
    if (++this.#reads > this.maxReads)
      this.block(1000, this.#reads === this.maxReads + 1 ? 'clock' : null);
    return this.head + this.now;
  }

  /**
   * @param {number} duration
   * @param {'clock' | 'sleep' | null} blocker Null if the same wait goes on.
   */
  block(duration, blocker) {
    if (blocker) {
      const line = this.run.file.lineIn();
      this.run.note('blocks_loop', line, BLOCKS);
      this.run.note('evidence:blocked', line, blocker);
    }
    this.now += duration;
  }

  noteWait() {
    this.#reads = 0;
  }
}

const microseconds = () => current.run.clock.read();
const milliseconds = () => microseconds() / 1000;
const dateNow = () => START_OF_TIME + Math.floor(milliseconds());

/**
 * @param {object} owner
 * @param {string} name
 * @param {unknown} value
 */
function define(owner, name, value) {
  Object.defineProperty(owner, name, { value, configurable: true, writable: true });
}

function replaceDate() {
  Date.now = dateNow;
  globalThis.Date = Date.prototype.constructor = new Proxy(Date, {
    construct: (real, values, made) =>
      Reflect.construct(real, values.length ? values : [dateNow()], made),
    apply: (real) => new real(dateNow()).toString(),
  });

  const formats = Intl.DateTimeFormat.prototype;
  const { formatToParts } = formats;
  const formatOf = /** @type {Function} */ (
    Object.getOwnPropertyDescriptor(formats, 'format')?.get
  );
  formats.formatToParts = function (date = dateNow()) {
    return formatToParts.call(this, date);
  };
  Object.defineProperty(formats, 'format', {
    get() {
      const format = formatOf.call(this);
      return (date = dateNow()) => format(date);
    },
  });
}

function replaceTemporal() {
  const { Temporal } = /** @type {any} */ (globalThis);
  if (!Temporal) return;
  const instant = () => Temporal.Instant.fromEpochMilliseconds(dateNow());
  const zoned = (zone = Temporal.Now.timeZoneId()) => instant().toZonedDateTimeISO(zone);
  Object.assign(Temporal.Now, { instant, zonedDateTimeISO: zoned });
  for (const part of ['DateTime', 'Date', 'Time'])
    Temporal.Now[`plain${part}ISO`] = (/** @type {any} */ zone) => zoned(zone)[`toPlain${part}`]();
}

function replacePerformance() {
  const mark = performance.mark.bind(performance);
  const measure = /** @type {Function} */ (performance.measure.bind(performance));
  define(performance, 'now', milliseconds);
  define(performance, 'timeOrigin', START_OF_TIME);
  define(performance, 'mark', (/** @type {string} */ name, /** @type {object} */ options) =>
    mark(name, { startTime: milliseconds(), ...options }),
  );
  define(
    performance,
    'measure',
    (/** @type {string} */ name, /** @type {any} */ from, /** @type {any} */ to) => {
      const options = from instanceof Object ? { ...from } : { start: from };
      options.end ??= to;
      if (options.start === undefined || options.duration === undefined)
        options.end ??= milliseconds();
      return measure(name, options);
    },
  );
  // Node would keep an entry for each `fetch`, from one run to the next.
  define(performance, 'markResourceTiming', () => {});
}

function replaceProcessClocks() {
  const nanoseconds = () => BigInt(microseconds()) * 1000n;
  /** @returns {[number, number]} */
  const hrtime = ([seconds, rest] = [0, 0]) => {
    const since = nanoseconds() - BigInt(seconds) * 10n ** 9n - BigInt(rest);
    return [Number(since / 10n ** 9n), Number(since % 10n ** 9n)];
  };
  process.hrtime = Object.assign(hrtime, { bigint: nanoseconds });
  process.uptime = () => milliseconds() / 1000;
}

/** `Atomics.wait` with a timeout is the usual way to sleep without `await`. */
function replaceBlockingSleep() {
  const wait = /** @type {Function} */ (Atomics.wait);
  define(Atomics, 'wait', (/** @type {unknown[]} */ ...[array, index, value, ms]) => {
    if (!Number.isFinite(ms)) return wait(array, index, value, ms);
    const outcome = wait(array, index, value, 0);
    if (outcome === 'timed-out') current.run.clock.block(toMicroseconds(Number(ms)), 'sleep');
    return outcome;
  });
}

function replaceClocks() {
  replaceDate();
  replaceTemporal();
  replacePerformance();
  replaceProcessClocks();
  replaceBlockingSleep();
}

module.exports = { Clock, replaceClocks };

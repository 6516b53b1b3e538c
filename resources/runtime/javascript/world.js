// Puts the run's requests, time, random numbers and output in the place of Node's own.
'use strict';

const { syncBuiltinESMExports } = require('node:module');
const net = require('node:net');
const timers = require('node:timers');
const promisedTimers = require('node:timers/promises');
const { promisify } = require('node:util');
const { Timeout } = require('./timers');

/** @typedef {() => import('./run').Run} Current */
/** @typedef {{ signal?: AbortSignal, ref?: boolean }} SleepOptions */

const START_OF_TIME = Date.UTC(2000, 0, 1);

/** @param {Current} run */
function replaceTimers(run) {
  const starter =
    (/** @type {boolean} */ repeats) =>
    (
      /** @type {unknown} */ action,
      /** @type {unknown} */ ms,
      /** @type {unknown[]} */ ...values
    ) => {
      if (typeof action !== 'function')
        throw new TypeError('The "callback" argument must be of type function');
      /** @type {Timeout} */
      const timer = run().startTimer(() => action.apply(timer, values), ms, repeats);
      return timer;
    };
  const clear = (/** @type {unknown} */ timer) =>
    void (timer instanceof Timeout ? timer : run().timers.numbered.get(Number(timer)))?.close();

  /**
   * @param {unknown} ms
   * @param {unknown} [value]
   * @param {SleepOptions} [options]
   */
  const sleep = (ms, value, { signal, ref = true } = {}) =>
    new Promise((resolve, reject) => {
      const abort = () => {
        timer.close();
        const error = new Error('The operation was aborted', { cause: signal?.reason });
        reject(Object.assign(error, { name: 'AbortError', code: 'ABORT_ERR' }));
      };
      const timer = run().startTimer(() => {
        signal?.removeEventListener('abort', abort);
        resolve(value);
      }, ms);
      if (!ref) timer.unref();
      signal?.aborted ? abort() : signal?.addEventListener('abort', abort, { once: true });
    });

  /**
   * @param {unknown} ms
   * @param {unknown} [value]
   * @param {SleepOptions} [options]
   */
  async function* ticks(ms, value, options) {
    const period = Math.max(Number(ms) || 0, 1);
    for (let at = performance.now() + period; ; at += period)
      yield await sleep(at - performance.now(), value, options);
  }

  const plain = {
    setTimeout: Object.assign(starter(false), { [promisify.custom]: sleep }),
    setInterval: starter(true),
    clearTimeout: clear,
    clearInterval: clear,
  };
  Object.assign(globalThis, plain);
  Object.assign(timers, plain);
  Object.assign(promisedTimers, { setTimeout: sleep, setInterval: ticks });
  promisedTimers.scheduler.wait = async (ms, options) => void (await sleep(ms, null, options));
  AbortSignal.timeout = (ms) => {
    const controller = new AbortController();
    const expire = () =>
      controller.abort(
        new DOMException('The operation was aborted due to timeout', 'TimeoutError'),
      );
    const timer = run().startTimer(expire, ms).unref();
    if (timer.mark) run().marks?.end(timer.mark);
    timer.mark = null;
    return controller.signal;
  };
}

/** @param {Current} run */
function replaceClocks(run) {
  const ms = () => run().timers.now / 1000;
  const nanoseconds = () => BigInt(run().timers.now) * 1000n;
  Date.now = () => START_OF_TIME + Math.floor(ms());
  globalThis.Date = new Proxy(Date, {
    construct: (real, values, made) =>
      Reflect.construct(real, values.length ? values : [real.now()], made),
    apply: (real) => new real(real.now()).toString(),
  });
  Object.defineProperty(performance, 'now', { value: ms, configurable: true, writable: true });
  Object.defineProperty(performance, 'timeOrigin', { value: START_OF_TIME, configurable: true });
  process.uptime = () => ms() / 1000;
  /** @returns {[number, number]} */
  const hrtime = ([seconds, rest] = [0, 0]) => {
    const since = nanoseconds() - BigInt(seconds) * 10n ** 9n - BigInt(rest);
    return [Number(since / 10n ** 9n), Number(since % 10n ** 9n)];
  };
  process.hrtime = Object.assign(hrtime, { bigint: nanoseconds });
}

/** @param {Current} run */
function replaceOutput(run) {
  for (const stream of [process.stdout, process.stderr]) {
    stream.write = (/** @type {any} */ chunk, /** @type {unknown[]} */ ...rest) => {
      run().print(Buffer.from(chunk).toString(), stream === process.stderr);
      const done = rest.at(-1);
      if (typeof done === 'function') process.nextTick(done);
      return true;
    };
  }
}

/** @param {Current} run */
function replaceWorld(run) {
  replaceTimers(run);
  replaceClocks(run);
  replaceOutput(run);
  Math.random = () => run().random();
  Object.defineProperty(globalThis, 'fetch', {
    value: (/** @type {unknown} */ resource, /** @type {any} */ options) =>
      run().fetch(resource, options),
    configurable: true,
    writable: true,
  });
  Object.assign(globalThis, { queuescope: { arrivals: () => run().arrivals() } });
  net.Socket.prototype.connect = net.Server.prototype.listen = () => run().refuseReal('a socket');
  syncBuiltinESMExports();
}

module.exports = { replaceWorld };

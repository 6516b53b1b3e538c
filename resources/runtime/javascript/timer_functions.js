// Puts virtual timers in the place of Node's own.
'use strict';

const timers = require('node:timers');
const promisedTimers = require('node:timers/promises');
const { promisify } = require('node:util');
const current = require('./current');
const { Timer } = require('./timers');

/** @typedef {import('./timers').Kind} Kind */
/** @typedef {{ signal?: AbortSignal, ref?: boolean }} Options */

const real = { ...timers };

/**
 * @param {Kind} kind
 * @param {any} callback
 * @param {unknown} ms
 * @param {unknown[]} values
 */
function start(kind, callback, ms, values) {
  // Node's own function throws the error for that.
  if (typeof callback !== 'function') real.setTimeout(callback);
  return current.run.timers.start(kind, callback, ms, values);
}

/** @param {any} timer */
function clearTimeout(timer) {
  if (timer instanceof Timer) timer.close();
  else if (typeof timer === 'object') real.clearTimeout(timer);
  else current.run.timers.numbered.get(Number(timer))?.close();
}

/** @param {any} immediate */
function clearImmediate(immediate) {
  if (immediate instanceof Timer) immediate.close();
  else real.clearImmediate(immediate);
}

/** @param {AbortSignal | undefined} signal */
function abortError(signal) {
  const error = new Error('The operation was aborted', { cause: signal?.reason });
  return Object.assign(error, { name: 'AbortError', code: 'ABORT_ERR' });
}

/**
 * @param {Kind} kind
 * @param {unknown} ms
 * @param {unknown} [value]
 * @param {Options} [options]
 */
function wait(kind, ms, value, { signal, ref = true } = {}) {
  return new Promise((resolve, reject) => {
    if (signal?.aborted) return reject(abortError(signal));
    const timer = current.run.timers.start(kind, wake, ms);
    if (!ref) timer.unref();
    signal?.addEventListener('abort', cancel, { once: true });

    function wake() {
      signal?.removeEventListener('abort', cancel);
      resolve(value);
    }
    function cancel() {
      timer.close();
      reject(abortError(signal));
    }
  });
}

/**
 * @param {unknown} ms
 * @param {unknown} [value]
 * @param {Options} [options]
 */
async function* ticks(ms, value, { signal, ref = true } = {}) {
  let due = 0;
  let wake = () => {};
  const onAbort = () => wake();
  const timer = current.run.timers.start('interval', () => (due++, wake()), ms);
  if (!ref) timer.unref();
  signal?.addEventListener('abort', onAbort, { once: true });
  try {
    while (!signal?.aborted) {
      if (due === 0) await new Promise((resolve) => (wake = () => resolve(null)));
      for (; due > 0; due--) yield value;
    }
    throw abortError(signal);
  } finally {
    timer.close();
    signal?.removeEventListener('abort', onAbort);
  }
}

/** @param {number} ms */
function timeoutSignal(ms) {
  const controller = new AbortController();
  const expire = () =>
    controller.abort(new DOMException('The operation was aborted due to timeout', 'TimeoutError'));
  current.run.timers.start('deadline', expire, ms);
  return controller.signal;
}

function replaceTimers() {
  /** @type {Record<string, (...values: any[]) => unknown>} */
  const promised = {
    setTimeout: (ms, value, options) => wait('timeout', ms, value, options),
    setImmediate: (value, options) => wait('immediate', 0, value, options),
    setInterval: ticks,
  };
  /** @type {Record<string, (...values: any[]) => unknown>} */
  const plain = {
    setTimeout: (callback, ms, ...values) => start('timeout', callback, ms, values),
    setInterval: (callback, ms, ...values) => start('interval', callback, ms, values),
    setImmediate: (callback, ...values) => start('immediate', callback, 0, values),
    clearTimeout,
    clearInterval: clearTimeout,
    clearImmediate,
  };
  for (const name of ['setTimeout', 'setImmediate'])
    Object.assign(plain[name], { [promisify.custom]: promised[name] });
  Object.assign(globalThis, plain);
  Object.assign(timers, plain);
  Object.assign(promisedTimers, promised);
  Object.assign(promisedTimers.scheduler, {
    wait: (/** @type {number} */ ms, /** @type {Options} */ options) =>
      wait('timeout', ms, undefined, options),
    yield: () => wait('immediate', 0),
  });
  AbortSignal.timeout = timeoutSignal;
}

module.exports = { replaceTimers };

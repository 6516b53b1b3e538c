// What tasks give, and how to find it again in whatever a limiter has wrapped it in.
'use strict';

const TOKEN = /\b(result|failure) of job (\d+)/g;
const MAX_DEPTH = 6;

/** @param {number} job */
const resultOf = (job) => `the result of job ${job}`;

/**
 * @param {number} job
 * @param {string} why
 */
const failureOf = (job, why) => new Error(`the failure of job ${job}: ${why}`);

/**
 * The jobs whose results and failures are in a value, in the order in which they appear.
 * @param {unknown} whole
 */
function outcomesIn(whole) {
  /** @type {{ results: Set<number>, failures: Set<number> }} */
  const found = { results: new Set(), failures: new Set() };
  const seen = new Set();
  /** @param {any} value @param {number} depth */
  const search = (value, depth) => {
    if (typeof value === 'string') {
      for (const [, kind, job] of value.matchAll(TOKEN))
        found[kind === 'result' ? 'results' : 'failures'].add(Number(job));
    }
    if (!value || typeof value !== 'object' || depth > MAX_DEPTH || seen.has(value)) return;
    seen.add(value);
    const parts =
      value instanceof Map || value instanceof Set ? [...value.values()] : Object.values(value);
    if (value instanceof Error)
      parts.push(value.message, value.cause, Reflect.get(value, 'errors'));
    for (const part of parts) search(part, depth + 1);
  };
  search(whole, 0);
  return found;
}

/** @param {any} value @returns {value is PromiseLike<unknown>} */
const isThenable = (value) => typeof value?.then === 'function';

/**
 * Runs a generator to its end, and waits for a list of promises.
 * @param {any} outcome
 */
async function collect(outcome) {
  let list = outcome;
  if (outcome?.[Symbol.asyncIterator] || typeof outcome?.next === 'function') {
    list = [];
    for await (const each of outcome) list.push(each);
  }
  return Array.isArray(list) && list.some(isThenable) ? Promise.allSettled(list) : list;
}

/**
 * Tells a callback of Node's style how a task has ended, if the limiter has passed one.
 * @param {Promise<unknown>} work
 * @param {unknown[]} given What the limiter has passed to the task.
 */
function callBack(work, given) {
  const callback = given.at(-1);
  if (typeof callback !== 'function') return work;
  const [resolve, reject] = given;
  if (typeof resolve === 'function' && given.length === 2)
    work.then(/** @type {any} */ (resolve), /** @type {any} */ (reject));
  else
    work.then(
      (result) => callback(null, result),
      (error) => callback(error),
    );
  return work;
}

module.exports = { resultOf, failureOf, outcomesIn, isThenable, collect, callBack };

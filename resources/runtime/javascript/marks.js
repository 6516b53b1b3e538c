// Tells the driver at which line each task waits, and which job it goes on to request.
//
// A mark is a promise that only something outside can settle: one made by `new Promise` or by
// `Promise.all` and the other combinators. The promises of async functions and of `then` merely follow those.
'use strict';

const { promiseHooks } = require('node:v8');
const { callSites, lineIn } = require('./stack');

const COMBINATORS = ['all', 'allSettled', 'any', 'race', 'withResolvers'];
const SEVERAL_JOBS = -1;

/**
 * @typedef {object} Mark
 * @property {number} line
 * @property {Mark | null} previous The wait that its task came from.
 * @property {number} job 0 while that is unknown.
 * @property {boolean} isRequest
 * @property {number} id -1 until the driver has been told of it.
 */

/** @param {NodeJS.CallSite} site */
const makesPromise = (site) => site.isConstructor() && site.getFunctionName() === 'Promise';

class Marks {
  /** @type {WeakMap<object, Mark>} */
  #ofPromise = new WeakMap();
  /** @type {WeakMap<object, Mark | null>} The wait whose end has settled a promise. */
  #causes = new WeakMap();
  /** @type {WeakMap<object, () => Mark | null>} The wait from which a continuation comes. */
  #origins = new WeakMap();
  /** @type {Set<Mark>} Most end within their instant, and the driver never hears of them. */
  #unreported = new Set();
  /** @type {Mark | null} The wait whose end has led to the code that is running. */
  #current = null;
  /** @type {Mark | null} */
  #newest = null;
  #reported = 0;

  /**
   * @param {string} file
   * @param {(message: import('./messages').ToDriver) => void} send
   */
  constructor(file, send) {
    this.file = file;
    this.send = send;
    this.stop = promiseHooks.createHook({
      init: (promise, parent) => (parent ? this.#follow(promise, parent) : this.#consider(promise)),
      before: (promise) => void (this.#current = this.#origins.get(promise)?.() ?? null),
      settled: (promise) => this.#settle(promise),
    });
  }

  /** Null for the timer of a `sleep`, whose promise has a mark already. */
  beginTimer() {
    const sites = callSites();
    return sites[0]?.getFileName() === this.file && !sites.some(makesPromise)
      ? this.#begin(lineIn(this.file, sites))
      : null;
  }

  /** @param {Mark | null} mark */
  resumeFrom(mark) {
    this.#current = mark;
  }

  /** @param {Mark} mark */
  end(mark) {
    if (!this.#unreported.delete(mark) && mark.id >= 0)
      this.send({ type: 'wait_end', wait: mark.id });
  }

  /**
   * @param {Promise<unknown>} promise
   * @param {number} job
   */
  noteRequest(promise, job) {
    const own = this.#ofPromise.get(promise);
    if (own) Object.assign(own, { job, isRequest: true });
    let mark = this.#current;
    if (mark && !mark.isRequest && mark.job > 0 && mark.job !== job) this.#name(mark, SEVERAL_JOBS);
    for (; mark && mark.job === 0 && job > 0; mark = mark.previous) this.#name(mark, job);
  }

  report() {
    for (const mark of this.#unreported) {
      mark.id = this.#reported++;
      this.send({ type: 'wait_begin', line: mark.line, is_request: mark.isRequest });
      if (mark.job > 0) this.send({ type: 'wait_job', wait: mark.id, job: mark.job });
    }
    this.#unreported.clear();
  }

  /** @param {number} line */
  #begin(line) {
    this.#newest = { line, previous: this.#current, job: 0, isRequest: false, id: -1 };
    this.#unreported.add(this.#newest);
    return this.#newest;
  }

  /**
   * @param {Mark} mark
   * @param {number} job
   */
  #name(mark, job) {
    mark.job = job;
    if (mark.id >= 0) this.send({ type: 'wait_job', wait: mark.id, job: Math.max(job, 0) });
  }

  /** @param {object} promise */
  #consider(promise) {
    const sites = callSites();
    const [maker] = sites;
    const line = lineIn(this.file, sites);
    if (line === 0 || maker.getFileName()) return;
    if (!makesPromise(maker) && !COMBINATORS.includes(maker.getFunctionName() ?? '')) return;
    // A promise that is made while another is being made is what that one really waits for.
    if (this.#newest && sites.filter(makesPromise).length > 1)
      this.#unreported.delete(this.#newest);
    this.#ofPromise.set(promise, this.#begin(line));
  }

  /**
   * @param {object} promise
   * @param {object} parent
   */
  #follow(promise, parent) {
    const now = this.#current;
    const isSettled = this.#causes.has(parent);
    this.#origins.set(promise, () => (isSettled ? now : (this.#causes.get(parent) ?? null)));
    // The line that awaits a helper's promise says more than the helper's own.
    const mark = this.#ofPromise.get(parent);
    const [site] = mark && mark.id < 0 ? callSites() : [];
    if (mark && site?.getFileName() === this.file) mark.line = site.getLineNumber() ?? mark.line;
  }

  /** @param {object} promise */
  #settle(promise) {
    const mark = this.#ofPromise.get(promise);
    this.#causes.set(promise, mark ?? this.#current);
    if (!mark) return;
    this.#ofPromise.delete(promise);
    this.end(mark);
  }
}

module.exports = { Marks };

// The bookkeeping behind a caller: it hands out jobs, does their work, and judges what comes back.
'use strict';

const { isSlip } = require('../errors');
const { Random } = require('../random');
const { callBack, collect, failureOf, isThenable, outcomesIn, resultOf } = require('./outcomes');
const { statusOf } = require('./request');

/**
 * @typedef {object} Job
 * @property {'waiting' | 'running' | 'succeeded' | 'failed'} state
 * @property {'throws' | 'rejects' | null} fault An extra task has one, and makes no request.
 * @property {boolean} hasEnded At least once.
 */

/** A held job is called so many microtasks after a task ends, at most, or on the next tick. */
const MAX_OFFSET = 9;
const UNORDERED = 'The results are not in the order of the items.';
/** A limiter that has one of these may report errors to a listener that the caller cannot know. */
const REPORTS_ERRORS = /\bon\w*(error|fail|reject)|\.emit\(/i;

class Check {
  /** @type {Map<number, Job>} Extra tasks have the numbers after the jobs'. */
  #jobs = new Map();
  /** Jobs that the limiter has been given, and whose tasks have not ended. */
  #open = 0;
  /** @type {(() => void)[]} */
  #held = [];
  /** @type {number[]} */
  #order = [];
  #extras = 0;
  #onAllEnded = () => {};
  #printsAtFailure = Infinity;
  #hasCallersPromise = false;
  #run;
  #random;

  /** @param {import('../run').Run} run */
  constructor(run) {
    this.#run = run;
    this.#random = new Random(run.start.seed ^ 0x5bd1e995);
    this.limit = run.start.limit;
  }

  /** The numbers of all jobs. */
  allJobs() {
    for (let job = 1; job <= this.#run.start.jobs; job++) this.#order.push(...this.#admit(job));
    this.#open = this.#order.length;
    return [...this.#order];
  }

  allUrls() {
    const { url, jobs } = this.#run.start;
    return Array.from({ length: jobs }, (_, index) => `${url}/${index + 1}`);
  }

  /**
   * Calls the function for each job, and waits for all the calls.
   * @param {(job: number) => Promise<void>} call
   */
  async eachJob(call) {
    const holds = this.#run.start.hard_case === 'same_step';
    let left = 0;
    let onLast = () => {};
    /** @param {number} job */
    const begin = async (job) => {
      this.#open++;
      await call(job);
      if (--left === 0) onLast();
    };
    for await (const arrived of this.#run.arrivals()) {
      for (const job of this.#admit(arrived)) {
        left++;
        // With one job waiting in the limiter, holding others back leaves no slot idle.
        if (holds && (this.#open > this.limit || this.#held.length > 0))
          this.#held.push(() => begin(job));
        else begin(job);
      }
    }
    if (left > 0) await new Promise((resolve) => (onLast = () => resolve(null)));
  }

  /**
   * The work of a task.
   * @param {number} number The job's.
   * @param {any[]} [given] What else the limiter has passed to the task.
   */
  request(number, given = []) {
    const job = this.#jobs.get(number);
    if (!job) {
      this.#wrong(`a task was called with ${describe(number)} in place of an item`);
      return Promise.resolve();
    }
    if (job.state === 'succeeded')
      this.#wrong(`${this.#name(number)} was run again after it had succeeded`);
    job.state = 'running';
    if (!job.fault) {
      const signal = given
        .map((each) => each?.signal ?? each)
        .find((each) => each instanceof AbortSignal);
      return callBack(this.#fetch(number, job, signal), given);
    }
    this.#end(job, 'failed');
    if (job.fault === 'throws') throw failureOf(number, 'its task threw at once');
    return callBack(Promise.reject(failureOf(number, 'its task rejected at once')), given);
  }

  /**
   * @param {number} number
   * @param {unknown} value
   */
  gotResult(number, value) {
    const { state } = /** @type {Job} */ (this.#jobs.get(number));
    const { results, failures } = outcomesIn(value);
    const name = this.#name(number);
    if (this.#isAnothers(number, value)) return;
    if (state === 'waiting') this.#wrong(`${name} got an answer before its task had started`);
    else if (state === 'running') this.#wrong(`${name} got an answer before its task had ended`);
    else if (state === 'succeeded' && !results.has(number))
      this.#wrong(`${name} got ${describe(value)} in place of its result`);
    else if (state === 'failed' && !failures.has(number) && !(value instanceof Object))
      this.#wrong(`${name} failed, but its caller got ${describe(value)} and no error`);
  }

  /**
   * @param {number} number
   * @param {unknown} error
   */
  gotError(number, error) {
    const { state } = /** @type {Job} */ (this.#jobs.get(number));
    if (outcomesIn(error).failures.has(number) || this.#isAnothers(number, error)) return;
    // Any other error is the limiter's own, such as that of a timeout.
    if (isSlip(error)) this.#run.fail(error);
    else if (state === 'succeeded')
      this.#wrong(`${this.#name(number)} succeeded, but its caller got an error`);
  }

  /** For a limiter that gives no results. @param {unknown} outcome */
  ignore(outcome) {
    if (!isThenable(outcome)) return;
    this.#hasCallersPromise = true;
    outcome.then(undefined, (error) => isSlip(error) && this.#run.fail(error));
  }

  async allTasksEnded() {
    if (this.#open + this.#held.length > 0)
      await new Promise((resolve) => (this.#onAllEnded = () => resolve(null)));
  }

  /** A function of items has ended, and gives no results. @param {unknown} outcome */
  async ended(outcome) {
    const value = await collect(outcome);
    if (this.#hasEndedEarly(value)) return;
    if (value === undefined) this.#demandTrace();
  }

  /** A function of items has ended with this. @param {unknown} outcome */
  async gotResults(outcome) {
    const value = await collect(outcome);
    if (this.#hasEndedEarly(value)) return;
    const { results, failures } = outcomesIn(value);
    const succeeded = this.#inState('succeeded');
    const missing = succeeded.find((job) => !results.has(job));
    if (missing) return this.#wrong(`the result of job ${missing} is missing from the results`);
    if (!Array.isArray(value)) return;
    const entries = value.flat().filter((entry) => entry !== undefined).length;
    if (failures.size === 0 && entries <= succeeded.length) this.#demandTrace();
    if ([...results].some((job, index) => job !== succeeded[index]))
      this.#run.note('results_unordered', 0, UNORDERED);
  }

  /** A function of items has called its last argument. @param {unknown} first */
  calledBack = (first) => void this.#hasEndedEarly(first);

  /** A function of items has rejected. @param {unknown} error */
  stoppedWith = (error) => {
    const isOfTask = outcomesIn(error).failures.size > 0;
    if (isOfTask || (!isSlip(error) && this.#inState('failed').length > 0))
      this.#run.send({ type: 'stopped' });
    else this.#run.fail(error);
  };

  /**
   * A task's error that nothing handles is the limiter's fault if the caller had a promise, since
   * the caller handles those.
   * @param {unknown} error
   * @param {import('../messages').Failure} failure
   * @returns {import('../messages').Failure}
   */
  blame(error, failure) {
    const [job] = outcomesIn(error).failures;
    const hadPromise =
      this.#hasCallersPromise || /\bcatch \(error|\.then\(/.test(this.#run.start.caller ?? '');
    if (!job || !hadPromise) return failure;
    const advice = /\.(then|finally)\(/.test(this.#run.start.source)
      ? 'Each promise that the limiter makes with then() or finally() needs a catch() too.'
      : 'A task that has started needs a handler, even if the limiter ends before it awaits that.';
    const text =
      `The limiter left the error of ${this.#name(job)} unhandled, which would crash Node even ` +
      `though the caller handles it. ${advice}`;
    return { type: 'error', line: 0, text, kind: 'mistake' };
  }

  /**
   * @param {number} number
   * @param {Job} job
   * @param {AbortSignal | undefined} signal
   */
  async #fetch(number, job, signal) {
    const status = await statusOf(this.#run, number, signal);
    let why = status < 200 || status >= 300 ? `the server answered ${status}` : '';
    if (status === 0) why = signal?.aborted ? 'it was aborted' : 'the connection was dropped';
    this.#end(job, why ? 'failed' : 'succeeded');
    if (why) throw failureOf(number, why);
    return resultOf(number);
  }

  /**
   * @param {Job} job
   * @param {Job['state']} state
   */
  #end(job, state) {
    job.state = state;
    if (state === 'failed')
      this.#printsAtFailure = Math.min(this.#printsAtFailure, this.#run.prints);
    if (job.hasEnded) return;
    job.hasEnded = true;
    this.#open--;
    const held = this.#held.shift();
    if (held) this.#callSoon(held);
    else if (this.#open === 0) this.#onAllEnded();
  }

  /** @param {() => void} call */
  async #callSoon(call) {
    const offset = this.#random.below(MAX_OFFSET + 2);
    // It counts as given already, so that no later job overtakes it or is held for its sake.
    this.#open++;
    if (offset > MAX_OFFSET) await new Promise((resolve) => process.nextTick(resolve));
    else for (let step = 0; step < offset; step++) await null;
    this.#open--;
    call();
  }

  /** The job, after any extra tasks that go before it. @param {number} job */
  #admit(job) {
    const { hard_case, jobs, seed } = this.#run.start;
    const numbers = [];
    // They come together, so that a limiter that loses a slot to each has none left.
    if (hard_case === 'throws' && job === Math.min(1 + (seed % (this.limit + 2)), jobs)) {
      const throwers = this.#random.below(2) ? this.limit + 1 : this.#random.below(this.limit + 1);
      const count = throwers + 1 + this.#random.below(2);
      for (let index = 0; index < count; index++) {
        numbers.push(jobs + ++this.#extras);
        const fault = index < throwers ? 'throws' : 'rejects';
        this.#jobs.set(jobs + this.#extras, { state: 'waiting', fault, hasEnded: false });
      }
    }
    this.#jobs.set(job, { state: 'waiting', fault: null, hasEnded: false });
    return [...numbers, job];
  }

  /** @param {Job['state']} state */
  #inState(state) {
    return this.#order.filter((job) => this.#jobs.get(job)?.state === state);
  }

  /** Ending early is right only with the error of a task. @param {unknown} value */
  #hasEndedEarly(value) {
    const [job] = [...this.#inState('running'), ...this.#inState('waiting')];
    if (!job) return false;
    if (outcomesIn(value).failures.size > 0 && !Array.isArray(value))
      this.#run.send({ type: 'stopped' });
    else this.#wrong(`the function ended before the task of ${this.#name(job)} had`);
    return true;
  }

  #demandTrace() {
    const [job] = this.#inState('failed');
    const run = this.#run;
    if (job && run.prints <= this.#printsAtFailure && !REPORTS_ERRORS.test(run.start.source))
      this.#wrong(`${this.#name(job)} failed, but its error was not thrown, returned or printed`);
  }

  /**
   * @param {number} number
   * @param {unknown} value
   */
  #isAnothers(number, value) {
    const { results, failures } = outcomesIn(value);
    const [other] = [...results, ...failures];
    if (!other || results.has(number) || failures.has(number)) return false;
    const what = results.has(other) ? 'result' : 'error';
    this.#wrong(`${this.#name(number)} got the ${what} of ${this.#name(other)}`);
    return true;
  }

  /** @param {number} job */
  #name(job) {
    const fault = this.#jobs.get(job)?.fault;
    return fault ? `an extra task that ${fault} at once` : `job ${job}`;
  }

  /** @param {string} text */
  #wrong(text) {
    this.#run.send({ type: 'wrong_result', text });
  }
}

/** @param {unknown} value */
function describe(value) {
  if (typeof value === 'function') return 'a function';
  return value instanceof Object ? 'an object' : String(JSON.stringify(value));
}

module.exports = { Check };

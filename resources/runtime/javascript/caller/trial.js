// Tries one call of a limiter, unseen, and notes what happens.
'use strict';

const current = require('../current');
const { runTicks } = require('../event_loop');
const { Run } = require('../run');
const { withinBounds } = require('./bounds');
const { callBack, collect, isThenable, outcomesIn, resultOf } = require('./outcomes');
const { sourceOf } = require('./source');

const JOBS = 7;
const MAX_STEPS = 3000;

/** Stands in for a `Check`, with tasks that are timers and never fail. */
class Trial {
  /** @type {Set<number>} */
  started = new Set();
  peak = 0;
  errors = 0;
  hasWrongItems = false;
  givesPromise = false;
  givesResults = false;
  callsBack = false;
  hasFinished = false;
  wasCutOff = false;
  /** Whether it ended only once its tasks had. */
  hasWaited = false;
  #running = 0;
  #ended = 0;

  /** @param {number} limit */
  constructor(limit) {
    this.limit = limit;
  }

  get hasStartedAll() {
    return this.started.size === JOBS;
  }

  get isLimited() {
    return this.peak < JOBS && this.started.size > this.peak;
  }

  get isIdle() {
    return this.#ended >= JOBS && this.#running === 0 && this.hasFinished;
  }

  allJobs() {
    return Array.from({ length: JOBS }, (_, index) => index + 1);
  }

  allUrls() {
    return this.allJobs().map((job) => `${current.run.start.url}/${job}`);
  }

  /** @param {(job: number) => Promise<void>} call */
  eachJob(call) {
    return Promise.all(this.allJobs().map(call));
  }

  /**
   * @param {number} job
   * @param {unknown[]} given
   */
  request(job, given = []) {
    this.callsBack ||= typeof given.at(-1) === 'function';
    return callBack(new Promise((resolve) => this.work(job, () => resolve(resultOf(job)))), given);
  }

  /**
   * @param {number} job
   * @param {() => void} onEnd
   */
  work(job, onEnd) {
    if (Number.isInteger(job) && job >= 1 && job <= JOBS) this.started.add(job);
    else this.hasWrongItems = true;
    this.peak = Math.max(this.peak, ++this.#running);
    const end = () => {
      this.#running--;
      this.#ended++;
      onEnd();
    };
    // Long enough for a limiter that polls or spaces its starts to fill its slots.
    setTimeout(end, 2000 + 70 * this.started.size);
  }

  /**
   * @param {number} _job
   * @param {unknown} value
   */
  gotResult(_job, value) {
    this.givesResults ||= outcomesIn(value).results.size > 0;
  }

  gotError() {
    this.errors++;
  }

  /** @param {unknown} outcome */
  ignore(outcome) {
    if (isThenable(outcome)) outcome.then(undefined, () => this.errors++);
  }

  /** @param {any} outcome */
  async gotResults(outcome) {
    this.gotResult(0, await collect(outcome));
    this.hasWaited = this.#ended > 0;
  }

  /** @param {any} outcome */
  noteReturned(outcome) {
    this.givesPromise =
      isThenable(outcome) || typeof outcome?.next === 'function' || Array.isArray(outcome);
    return outcome;
  }

  calledBack = () => void (this.hasWaited = true);
  stoppedWith = () => void this.errors++;
}

/**
 * @param {import('./unseen').LoadedFile} loaded
 * @param {import('./call').Call} call
 * @param {number} limit
 */
function tryCall({ run: { start, file }, evaluate }, call, limit) {
  const trial = new Trial(limit);
  const run = new Run(start, { isUnseen: true, file });
  // A scope that a timeout cuts off would corrupt Node's stack of them.
  run.timers.keepsAsyncContext = false;
  run.fail = () => void trial.errors++;
  run.answerUnseen = (path, answer) =>
    call.list === 'urls' ? trial.work(Number(path.slice(1)), answer) : run.defer(answer);
  const source = sourceOf(call, { givesPromise: true, givesResults: true }, '').replace(
    /(const outcome\d* = await )(.*);/,
    (_all, head, outcome) => `${head}arguments[0].noteReturned(${outcome});`,
  );

  /** @param {() => unknown} step */
  const take = (step) => {
    for (const action of [step, runTicks]) {
      try {
        action();
      } catch {
        trial.errors++;
      }
    }
  };
  const hasEnded = withinBounds(() => {
    take(() =>
      evaluate(`(${source})`)(trial).then(
        () => (trial.hasFinished = true),
        () => trial.errors++,
      ),
    );
    for (const step of run.stepsAlone(MAX_STEPS, () => !trial.isIdle)) take(step);
  });
  trial.wasCutOff = !hasEnded;
  if (!hasEnded) trial.errors++;
  return trial;
}

module.exports = { Trial, tryCall };

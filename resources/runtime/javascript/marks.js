// Tells the driver at which line each task waits, and which request or sleep it goes on to.
//
// A mark is a request, a timer, or a promise that only something outside can settle: one made by
// `new Promise`, or by `Promise.all` and the other combinators. The promises of async functions and
// of `then` merely follow those.
'use strict';

const { promiseHooks } = require('node:v8');
const { callStack, fileOf, isInternal, isLibrary, makesPromise } = require('./stack');
const { Steps } = require('./steps');

const COMBINATORS = ['all', 'allSettled', 'any', 'race', 'withResolvers'];
const SEVERAL_JOBS = 'several';

/** @typedef {import('./stack').Frame} Frame */

/**
 * The call in the user's file on behalf of which a library works.
 * @typedef {{ line: number, place: string }} Context
 */

/**
 * @typedef {object} Mark
 * @property {number} line
 * @property {Context} context
 * @property {Mark | null} previous The wait that its task came from.
 * @property {number | string} job A number or a digest; 0 while that is unknown.
 * @property {number} request The first of that job.
 * @property {number} sleep The one that it waits for.
 * @property {number} nextSleep The one that its task goes on to.
 * @property {boolean} isRequest
 * @property {import('./steps').Call | null} [call] That has asked for its request.
 * @property {boolean} hasEnded
 * @property {number} id -1 until the driver has been told of it.
 */

/**
 * @typedef {object} Continuation
 * @property {object | null} parent The promise that it waits for, unless that was settled already.
 * @property {Mark | null} mark
 * @property {Context | null} context
 * @property {boolean} isHidden
 */

class Marks {
  /** @type {WeakMap<object, Mark>} */
  #ofPromise = new WeakMap();
  /** @type {WeakSet<Mark>} Those that stand for a `new Promise`. */
  #promised = new WeakSet();
  /** @type {WeakMap<object, Mark | null>} The wait whose end has settled a promise. */
  #causes = new WeakMap();
  /** @type {WeakMap<object, Continuation>} */
  #continuations = new WeakMap();
  /** @type {Set<Mark>} Most end within their instant, and the driver never hears of them. */
  #unreported = new Set();
  /** @type {Map<string, Set<Mark> | null>} By place; null where the library makes requests. */
  #ofLibraries = new Map();
  /** @type {Mark | null} The wait whose end has led to the code that is running. */
  #current = null;
  /** @type {Context | null} */
  #context = null;
  #isHidden = false;
  /** @type {Mark | null} */
  #newest = null;
  #reported = 0;

  /** @param {import('./run').Run} run */
  constructor(run) {
    this.run = run;
    this.steps = new Steps(run);
    this.stopHooks = promiseHooks.createHook({
      init: (promise, parent) => (parent ? this.#follow(promise, parent) : this.#consider(promise)),
      before: (promise) => this.#continue(promise),
      after: () => void (this.#isHidden = false),
      settled: (promise) => this.#settle(promise),
    });
  }

  stop() {
    this.stopHooks();
    this.steps.stop();
  }

  /**
   * The promises that it makes, and all that continue from them, are no marks.
   * @template Result
   * @param {() => Result} action
   */
  hide(action) {
    const wasHidden = this.#isHidden;
    this.#isHidden = true;
    try {
      return action();
    } finally {
      this.#isHidden = wasHidden;
    }
  }

  /**
   * A timer or an answer is about to run code.
   * @param {Mark | null} mark
   * @param {Context | null} context
   */
  resume(mark, context) {
    this.steps.beginCallback(mark);
    this.#current = mark;
    this.#context = context;
  }

  /**
   * @param {import('./timers').Timer} timer
   * @param {Frame[]} frames
   */
  noteTimer(timer, frames) {
    this.steps.noteCall(frames);
    const context = (timer.context = this.#contextAt(frames));
    const caller = frames.find((frame) => !isInternal(fileOf(frame)));
    // The promise of a `sleep` has a mark already.
    const isPromised = frames.some(makesPromise);
    if (
      context &&
      !isPromised &&
      caller &&
      this.run.file.holds(caller) &&
      timer.kind !== 'immediate'
    )
      timer.mark = this.#begin(context);
    if (timer.mark && timer.kind === 'timeout')
      this.steps.beginTimeout(timer.mark, timer.callback.name || 'timeout');
    const own = isPromised ? this.#newest : timer.mark;
    if (!timer.sleep) return;
    if (own && own.id < 0) own.sleep ||= timer.sleep;
    for (let mark = this.#current; mark && !mark.sleep && !mark.nextSleep; mark = mark.previous) {
      mark.nextSleep = timer.sleep;
      if (mark.id >= 0) this.run.send({ type: 'wait_sleep', wait: mark.id, sleep: timer.sleep });
    }
  }

  /** It takes the place of the promises around it. @param {Frame[]} frames */
  beginRequest(frames) {
    const context = this.#contextAt(frames);
    if (!context) return null;
    this.#ofLibraries.get(context.place)?.forEach((mark) => this.end(mark));
    this.#ofLibraries.set(context.place, null);
    if (frames.some(makesPromise)) this.#dropNewest();
    return Object.assign(this.#begin(context), { call: this.steps.noteCall(frames) });
  }

  /**
   * @param {Mark} mark
   * @param {object} promise
   */
  attach(mark, promise) {
    if (this.#causes.has(promise)) this.end(mark);
    else this.#ofPromise.set(promise, mark);
  }

  /**
   * Gives the mark of a request that has now been written.
   * @param {Mark} waiting Its mark so far.
   * @param {number} request
   * @param {number | string} job
   */
  noteSent(waiting, request, job) {
    if (waiting.call) this.steps.noteRequest(waiting.call, request);
    let own = waiting;
    if (waiting.id >= 0 || waiting.hasEnded) {
      this.end(waiting);
      own = Object.assign(this.#begin(waiting.context), { line: waiting.line, previous: waiting });
    }
    Object.assign(own, { job, request, isRequest: true });
    if (!job) return own;
    let mark = own.previous;
    if (mark && !mark.isRequest && mark.job && mark.job !== job && mark.job !== SEVERAL_JOBS)
      this.#name(mark, SEVERAL_JOBS, 0);
    for (; mark && !mark.job && !mark.isRequest; mark = mark.previous)
      this.#name(mark, job, request);
    return own;
  }

  /** @param {Mark} mark */
  end(mark) {
    if (mark.hasEnded) return;
    mark.hasEnded = true;
    this.steps.endTimeout(mark);
    this.#ofLibraries.get(mark.context.place)?.delete(mark);
    if (!this.#unreported.delete(mark)) this.run.send({ type: 'wait_end', wait: mark.id });
  }

  report() {
    const { run } = this;
    this.steps.report();
    for (const mark of this.#unreported) {
      mark.id = this.#reported++;
      const sleep = (run.requests.made === 0 && mark.sleep) || undefined;
      run.send({ type: 'wait_begin', line: mark.line, is_request: mark.isRequest, sleep });
      if (mark.request) run.send({ type: 'wait_request', wait: mark.id, request: mark.request });
    }
    this.#unreported.clear();
  }

  /** @param {Context} context */
  #begin(context) {
    /** @type {Mark} */
    const mark = {
      line: context.line,
      context,
      previous: this.#current,
      job: 0,
      request: 0,
      sleep: 0,
      nextSleep: 0,
      isRequest: false,
      hasEnded: false,
      id: -1,
    };
    this.#unreported.add(mark);
    return (this.#newest = mark);
  }

  /** What begins while a promise is being made is what that promise really waits for. */
  #dropNewest() {
    const mark = this.#newest;
    if (mark && mark.id < 0 && this.#promised.has(mark)) this.end(mark);
  }

  /**
   * @param {Mark} mark
   * @param {number | string} job
   * @param {number} request
   */
  #name(mark, job, request) {
    Object.assign(mark, { job, request });
    if (mark.id >= 0) this.run.send({ type: 'wait_request', wait: mark.id, request });
  }

  /** @param {Frame[]} frames */
  #callIn(frames) {
    const frame = frames.find((each) => this.run.file.holds(each) && !each.isAsync());
    const line = frame?.getLineNumber();
    return line ? { line, place: `${line}:${frame?.getColumnNumber()}` } : null;
  }

  /** @param {Frame[]} frames */
  #contextAt(frames) {
    return this.#callIn(frames) ?? this.#context;
  }

  /** @param {Frame[]} frames */
  #isLoadingLibrary(frames) {
    const inner = frames.slice(
      0,
      frames.findIndex((frame) => this.run.file.holds(frame)),
    );
    return inner.some((frame) => fileOf(frame).startsWith('node:internal/modules'));
  }

  /** @param {object} promise */
  #consider(promise) {
    if (this.#isHidden) return;
    const frames = callStack();
    const makerAt = frames.findIndex((frame) => !isInternal(fileOf(frame)));
    const maker = frames[makerAt];
    if (!maker || fileOf(maker)) return;
    if (!makesPromise(maker) && !COMBINATORS.includes(maker.getFunctionName() ?? '')) return;
    const context = this.#callIn(frames);
    const owner = frames.slice(makerAt).map(fileOf).find(Boolean) ?? '';
    // The streams of a response have promises that nothing waits for.
    if (!context || (owner.startsWith('node:') && !/^node:(events|internal\/util)$/.test(owner)))
      return;
    const siblings = this.#ofLibraries.get(context.place);
    if (isLibrary(owner) && (siblings === null || this.#isLoadingLibrary(frames))) return;

    if (frames.filter(makesPromise).length > 1) this.#dropNewest();
    const mark = this.#begin(context);
    this.#ofPromise.set(promise, mark);
    this.#promised.add(mark);
    if (isLibrary(owner)) this.#ofLibraries.set(context.place, (siblings ?? new Set()).add(mark));
  }

  /**
   * @param {object} promise
   * @param {object} parent
   */
  #follow(promise, parent) {
    const frames = this.#isHidden ? [] : callStack();
    this.#continuations.set(promise, {
      parent: this.#causes.has(parent) ? null : parent,
      mark: this.#current,
      context: this.#contextAt(frames),
      isHidden: this.#isHidden,
    });
    // The line that awaits a helper's promise says more than the helper's own.
    const mark = this.#ofPromise.get(parent);
    if (!mark || mark.id >= 0) return;
    const frame = frames.find((each) => !isInternal(fileOf(each)));
    if (frame && this.run.file.holds(frame)) mark.line = frame.getLineNumber() ?? mark.line;
  }

  /** @param {object} promise */
  #continue(promise) {
    const {
      parent,
      mark = null,
      context = null,
      isHidden = false,
    } = this.#continuations.get(promise) ?? {};
    this.#current = parent ? (this.#causes.get(parent) ?? null) : mark;
    this.#context = context;
    this.#isHidden = isHidden;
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

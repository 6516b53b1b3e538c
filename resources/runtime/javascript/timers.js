// Timers in virtual time, which is counted in microseconds.
'use strict';

const { AsyncResource } = require('node:async_hooks');
const current = require('./current');
const { NO_REAL_WORK, runTicks } = require('./event_loop');
const { isDeadline, lineOfWait, isCalledByUser } = require('./sleeps');
const { callStack, fileOf, isInternal, isLibrary } = require('./stack');
const { TimerQueue } = require('./timer_queue');

/** @typedef {'timeout' | 'interval' | 'immediate' | 'deadline'} Kind */

/** So many waits of one length in a row, each begun by the one before, may be polling. */
const MIN_POLLS = 10;
/** A timer that is no longer only lets other work go first. */
const MAX_YIELD = 1000;
const POLLS =
  'The program waits for a slot by looking again and again, where the job that frees the slot ' +
  'could wake the next one.';
const POLLS_WITHOUT_DELAY =
  'The program keeps waiting for 0 ms, which keeps a processor busy, where it could wait for a ' +
  'promise.';

/** Rounds up, apart from the noise of floating point. @param {number} ms */
const toMicroseconds = (ms) => (ms > 0 ? Math.max(Math.ceil(ms * 1000 - 0.001), 1) : 0);

const nextAsyncId = () => new AsyncResource('Probe').asyncId();

/** What `setTimeout`, `setInterval` and `setImmediate` return, with the methods of Node's own. */
class Timer {
  /** @type {import('./timer_queue').Entry | null} Null unless it is waiting to fire. */
  entry = null;
  isReferenced = true;
  isCleared = false;
  /** A library's timer that keeps nothing alive, and that it may count on in the next run. */
  isHousekeeping = false;
  /** How many waits of this length have led up to it without a request. */
  streak = 0;
  /** How many requests had ended when it was set, or -1 if none was open. */
  endedBefore = -1;
  /** Finding the line takes time, so it is 0 for most. */
  line = 0;
  /** Its number, if it may count as a job. */
  sleep = 0;
  since = 0;
  id = 0;
  /** @type {import('./marks').Mark | null} */
  mark = null;
  /** @type {import('./marks').Context | null} */
  context = null;

  /**
   * @param {Timers} timers
   * @param {Kind} kind
   * @param {Function} callback
   * @param {unknown[]} values
   * @param {number} delay
   */
  constructor(timers, kind, callback, values, delay) {
    this.timers = timers;
    this.kind = kind;
    this.callback = callback;
    this.values = values;
    this.delay = delay;
    this.scope = timers.keepsAsyncContext ? new AsyncResource('Timeout') : null;
  }

  ref() {
    return this.timers.setReferenced(this, true);
  }

  unref() {
    this.isHousekeeping ||= callStack(1, Timer.prototype.unref)
      .map(fileOf)
      .some((file) => isLibrary(file) || file.includes('undici'));
    return this.timers.setReferenced(this, false);
  }

  hasRef() {
    return this.isReferenced;
  }

  refresh() {
    if (this.isCleared) return this;
    if (this.timers !== current.run.timers) {
      this.timers.remove(this);
      this.timers = current.run.timers;
    }
    return this.timers.schedule(this);
  }

  close() {
    this.isCleared = true;
    return this.timers.remove(this);
  }

  [Symbol.toPrimitive]() {
    this.id ||= this.timers.numbered.size + 1;
    this.timers.numbered.set(this.id, this);
    return this.id;
  }

  [Symbol.for('nodejs.util.inspect.custom')]() {
    return this.kind === 'immediate' ? 'Immediate {}' : 'Timeout {}';
  }
}

if (Symbol.dispose) Object.assign(Timer.prototype, { [Symbol.dispose]: Timer.prototype.close });

class Timers {
  /** How many keep the program alive. */
  referenced = 0;
  /** @type {Map<number, Timer>} Those that the program has turned into numbers. */
  numbered = new Map();
  /** @type {Timer | null} The one that has led to the code that is running. */
  firing = null;
  /** Its length, or that of the one before it if it has only yielded. 0 for a timeout. */
  pause = 0;
  keepsAsyncContext = true;
  // These four are about the turn.
  fired = 0;
  longest = 0;
  wantsLine = false;
  line = 0;

  #timeouts = new TimerQueue();
  #immediates = new TimerQueue();
  #made = 0;
  #sleeps = 0;
  #zeroWaits = 0;
  #isPollingWithoutDelay = false;

  /** @param {import('./run').Run} run */
  constructor(run) {
    this.run = run;
  }

  /**
   * @param {Kind} kind
   * @param {Function} callback
   * @param {unknown} ms
   * @param {unknown[]} values
   */
  start(kind, callback, ms, values = []) {
    const wanted = Number(ms);
    // Node takes a delay that it cannot hold for 1 ms.
    const delay = wanted >= 2 ** 31 ? 1000 : toMicroseconds(wanted);
    const timer = new Timer(
      this,
      kind,
      callback,
      values,
      kind === 'interval' ? delay || 1000 : delay,
    );
    this.#made++;
    if (kind === 'deadline') timer.isReferenced = false;
    else if (!this.run.isUnseen) this.#observe(timer);
    return this.schedule(timer);
  }

  /** @param {Timer} timer */
  schedule(timer) {
    const { clock, requests } = this.run;
    if (!timer.entry && timer.isReferenced) this.referenced++;
    const delay = timer.delay || (this.#isPollingWithoutDelay && timer.streak > 0 ? 1000 : 0);
    const queue = timer.kind === 'immediate' && delay === 0 ? this.#immediates : this.#timeouts;
    queue.add(timer, clock.now + delay);
    timer.endedBefore = requests.openCount > 0 ? requests.ended : -1;
    if (delay > this.longest) this.longest = delay;
    clock.noteWait();
    return timer;
  }

  /** @param {Timer} timer */
  remove(timer) {
    if (timer.entry && timer.isReferenced) this.referenced--;
    if (timer.mark) this.run.marks?.end(timer.mark);
    timer.entry = timer.mark = null;
    return timer;
  }

  /**
   * @param {Timer} timer
   * @param {boolean} isReferenced
   */
  setReferenced(timer, isReferenced) {
    if (timer.entry) this.referenced += Number(isReferenced) - Number(timer.isReferenced);
    timer.isReferenced = isReferenced;
    return timer;
  }

  keepOnlyHousekeeping() {
    for (const timer of [...this.#timeouts.timers(), ...this.#immediates.timers()])
      if (!timer.isHousekeeping) this.remove(timer);
  }

  hasImmediate() {
    return this.#immediates.first() !== undefined;
  }

  nextAt() {
    return this.#timeouts.first()?.at ?? Infinity;
  }

  fireImmediates = () => this.#fireDue(this.#immediates);
  fireTimeouts = () => this.#fireDue(this.#timeouts);
  fireHousekeeping = () => {
    const timer = this.#timeouts.first()?.timer;
    if (timer?.isHousekeeping) this.#fire(timer);
  };

  /** Time has moved, or something has come in or gone out. */
  noteProgress() {
    this.#zeroWaits = 0;
  }

  noteRequest() {
    this.noteProgress();
    const timer = this.firing;
    if (!timer) return;
    // A countdown or a pause between requests does not end just after another request has.
    const followsAnswer = timer.endedBefore >= 0 && this.run.requests.ended > timer.endedBefore;
    if (timer.streak >= MIN_POLLS && timer.line > 0 && followsAnswer)
      this.run.note('polls', timer.line, POLLS);
    timer.streak = -1;
  }

  /** Whether the code that is running is that of a timeout, as far as that can be told. */
  isDeadlineFiring() {
    if (!this.firing) return false;
    if (this.firing.kind === 'deadline') return true;
    const files = callStack(100).map(fileOf);
    return isLibrary(files.filter((file) => file && !isInternal(file)).at(-1) ?? '');
  }

  /** Those that are set meanwhile wait for the next round, as in Node. @param {TimerQueue} queue */
  #fireDue(queue) {
    const { run } = this;
    const { now } = run.clock;
    const end = queue.added;
    const firstId = nextAsyncId() - this.#made;
    let isPolling = true;
    for (let entry = queue.first(); entry; entry = queue.first()) {
      if (entry.at > now || entry.order >= end || run.isOver) break;
      isPolling &&= entry.timer.streak >= MIN_POLLS;
      this.#fire(entry.timer);
      runTicks();
    }
    // Real work, such as reading a file, takes an async id, as each of our timers does.
    return isPolling && nextAsyncId() - this.#made === firstId + 1 ? NO_REAL_WORK : null;
  }

  /** @param {Timer} timer */
  #fire(timer) {
    const { run } = this;
    this.fired++;
    this.firing = timer;
    if (timer.delay > MAX_YIELD) this.pause = timer.kind === 'deadline' ? 0 : timer.delay;
    this.line = timer.line || this.line;
    if (timer.kind !== 'immediate') run.random.plan(null);
    if (timer.sleep && timer.isReferenced && run.requests.made === 0)
      run.send({ type: 'slept', sleep: timer.sleep, since_us: timer.since, line: timer.line });
    timer.sleep = 0;
    run.marks?.resume(timer.mark, timer.context);
    if (timer.kind !== 'interval') this.remove(timer);
    try {
      if (timer.scope)
        timer.scope.runInAsyncScope(/** @type {any} */ (timer.callback), timer, ...timer.values);
      else timer.callback.apply(timer, timer.values);
    } finally {
      if (timer.kind === 'interval' && !timer.isCleared) {
        timer.streak++;
        this.schedule(timer);
      }
    }
  }

  /** Finds out what a new timer is for. @param {Timer} timer */
  #observe(timer) {
    const { run, firing } = this;
    if (firing?.delay === timer.delay && firing.kind !== 'interval') {
      timer.streak = firing.streak + 1;
      if (timer.streak > MIN_POLLS) timer.line = firing.line;
    }
    const maySleep = timer.kind === 'timeout' && timer.delay > 0 && run.requests.made === 0;
    const needsLine = timer.kind === 'interval' || timer.streak === MIN_POLLS || this.wantsLine;
    if (maySleep || needsLine || run.marks) {
      const frames = callStack();
      if (isCalledByUser(frames)) {
        timer.line = lineOfWait(run.file, frames);
        if (maySleep && !isDeadline(timer)) {
          timer.sleep = ++this.#sleeps;
          timer.since = run.clock.now;
        }
      }
      if (this.wantsLine) this.line ||= timer.line || run.file.lineIn(frames);
      run.marks?.noteTimer(timer, frames);
    }
    if (
      timer.delay === 0 &&
      timer.streak >= MIN_POLLS &&
      ++this.#zeroWaits > run.start.max_zero_waits
    ) {
      this.#isPollingWithoutDelay = true;
      run.note('polls', timer.line, POLLS_WITHOUT_DELAY);
    }
  }
}

module.exports = { Timer, Timers, toMicroseconds };

// One run of the program: what happens next, and what the driver is told.
'use strict';

const { EventEmitter } = require('node:events');
const channel = require('./channel');
const { Clock } = require('./clock');
const current = require('./current');
const { describeError } = require('./errors');
const { runTicks } = require('./event_loop');
const { Random } = require('./random');
const { Requests } = require('./requests');
const { refuseSilentConnection } = require('./sockets');
const { MainFile } = require('./stack');
const { Timers } = require('./timers');

/** @typedef {import('./messages').Input} Input */
/** @typedef {import('./messages').ToDriver} ToDriver */

/** So many are sent at once, in case the program never comes back. A check's runs do without. */
const EAGER_PRINTS = 200;
const MAX_TIMERS_IN_TURN = 2000;
/** Node's, for a top-level `await` that never settles. */
const STUCK_EXIT_CODE = 13;

/** @type {(event: string, code: number) => boolean} */
const emitOnProcess = EventEmitter.prototype.emit.bind(process);

class Run {
  /** After its exit or its failure, nothing that the program does counts. */
  isOver = false;
  /** Whether the top level of the module, or the caller, has yet to finish. */
  isMainWaiting = false;
  /** @type {import('./caller/check').Check | null} */
  check = null;
  prints = 0;
  /**
   * How a run that is unseen answers a request.
   * @type {(path: string, answer: () => void) => void}
   */
  answerUnseen = (_path, answer) => this.defer(answer);

  /** @type {Input[]} Those of this turn, the next at the end. */
  #inputs = [];
  /** @type {(() => void)[]} */
  #deferred = [];
  #until = 0;
  #reportedNow = 0;
  #isFirst = !current.run;
  #isExiting = false;
  #usesArrivals = false;
  /** @type {number[]} */
  #arrived = [];
  /** @type {(() => void)[]} */
  #awaitingArrival = [];
  /** @type {Set<string>} */
  #notes = new Set();

  /**
   * It becomes the current run.
   * @param {import('./messages').Start} start
   * @param {{ isUnseen?: boolean, file?: MainFile }} [options] The driver hears nothing of a run
   *   that is unseen.
   */
  constructor(start, { isUnseen = false, file = new MainFile(start.file, start.source) } = {}) {
    this.start = start;
    this.isUnseen = isUnseen;
    this.file = file;
    this.clock = new Clock(this);
    this.random = new Random(start.seed);
    this.timers = new Timers(this);
    this.requests = new Requests(this);
    this.marks = start.marks_lines && !isUnseen ? new (require('./marks').Marks)(this) : null;
    current.run = this;
  }

  /** @param {ToDriver} message */
  send(message) {
    if (this.isOver || this.isUnseen) return;
    this.#reportClock();
    channel.send(message);
  }

  /** The driver must see it before time moves on. @param {ToDriver} message */
  sendAndStop(message) {
    this.send(message);
    this.#until = 0;
  }

  /** @param {ToDriver} message */
  endWith(message) {
    if (!this.isOver) this.marks?.steps.report();
    this.send(message);
    this.isOver = true;
  }

  /** @param {unknown} error One that nothing has caught. */
  fail(error) {
    if (this.isOver) return;
    const failure = describeError(error, this);
    this.#tellExitListeners(1);
    this.endWith(this.check?.blame(error, failure) ?? failure);
  }

  /** @param {unknown} [code] */
  exit(code, isStuck = false) {
    const status = Number(code ?? process.exitCode ?? (isStuck ? STUCK_EXIT_CODE : 0)) || 0;
    process.exitCode = status;
    this.#tellExitListeners(status);
    this.endWith({ type: 'exit', code: Number(process.exitCode) & 255, is_stuck: isStuck });
  }

  /**
   * @param {string} what
   * @returns {never}
   */
  refuse(what) {
    this.endWith({ type: 'unsupported', line: this.file.lineIn(), what });
    throw new Error(`virtual time cannot wait for ${what}`);
  }

  /**
   * @param {string} text
   * @param {boolean} isError
   */
  print(text, isError) {
    if (this.isOver || this.isUnseen) return;
    this.send({ type: 'print', text, is_error: isError });
    const isWatched = this.start.marks_lines || this.#isFirst;
    if ((++this.prints < EAGER_PRINTS && isWatched) || text.length > 1000) channel.flush();
  }

  /**
   * @param {string} kind
   * @param {number} line
   * @param {string} text
   */
  note(kind, line, text) {
    if (this.#notes.has(kind + line)) return;
    this.#notes.add(kind + line);
    this.send({ type: 'note', kind, line, text });
  }

  /**
   * For what comes from outside but takes no time, such as a new connection.
   * @param {() => void} action
   */
  defer(action) {
    this.#deferred.push(action);
  }

  async *arrivals() {
    if (this.isUnseen) return;
    if (!this.#usesArrivals) this.sendAndStop({ type: 'uses_arrivals' });
    this.#usesArrivals = true;
    for (let taken = 0; taken < this.start.jobs; taken++) {
      while (taken === this.#arrived.length)
        await new Promise((wake) => this.#awaitingArrival.push(() => wake(null)));
      yield this.#arrived[taken];
    }
  }

  /** @param {import('./messages').Turn} turn */
  beginTurn({ now_us, until_us, inputs, wants_timer_line = false }) {
    this.#reportedNow = now_us;
    this.#moveTo(now_us);
    this.#until = until_us ?? Infinity;
    this.#inputs = inputs.reverse();
    Object.assign(this.timers, { fired: 0, longest: 0, line: 0, wantsLine: wants_timer_line });
  }

  /** @returns {import('./event_loop').Steps<void>} */
  *finishTurn() {
    const { timers } = this;
    while (!this.isOver) {
      for (let step; (step = this.#nextStep()); ) yield step;
      this.marks?.report();
      if (!this.#isAlive()) yield* this.#end();
      else if (timers.nextAt() >= this.#until || timers.fired >= MAX_TIMERS_IN_TURN) break;
      else this.#moveTo(timers.nextAt());
    }
    if (!this.isOver) this.#reportClock();
    channel.send({
      type: 'idle',
      next_timer_us: this.isOver || timers.nextAt() === Infinity ? null : timers.nextAt(),
      keeps_alive: !this.isOver && timers.referenced > 0,
      timers_fired: timers.fired || undefined,
      longest_timer_us: timers.longest || undefined,
      timer_line: (timers.wantsLine && timers.line) || undefined,
    });
  }

  /**
   * The steps of a run that is unseen, until nothing keeps it alive or there have been so many.
   * @param {number} maxSteps
   * @returns {import('./event_loop').Steps<void>}
   */
  *stepsAlone(maxSteps, isAlive = () => this.#isAlive()) {
    for (let steps = 0; steps < maxSteps && !this.isOver; steps++) {
      let step = this.#nextStep();
      if (!step && isAlive() && this.timers.nextAt() < Infinity) {
        this.#moveTo(this.timers.nextAt());
        step = this.#nextStep();
      }
      if (!step) return;
      yield step;
    }
  }

  /** The next thing to do at this instant, if there is one. */
  #nextStep() {
    const { timers } = this;
    this.clock.noteWait();
    if (this.isOver) return null;
    if (this.#deferred.length > 0) return this.#runDeferred;
    if (timers.hasImmediate() && timers.referenced + this.requests.openCount > 0)
      return timers.fireImmediates;
    if (this.#inputs.length > 0) return this.#takeInput;
    return timers.nextAt() <= this.clock.now && this.#isAlive() ? timers.fireTimeouts : null;
  }

  /** Whether Node would go on running. */
  #isAlive() {
    if (this.requests.openCount > 0) return true;
    // A limiter's own interval is no reason to go on once its caller has finished.
    if (this.check && !this.isMainWaiting) return false;
    return this.timers.referenced > 0 || this.#awaitingArrival.length > 0;
  }

  /** @returns {import('./event_loop').Steps<void>} */
  *#end() {
    refuseSilentConnection();
    if (!this.isOver && process.listenerCount('beforeExit') > 0)
      yield () => emitOnProcess('beforeExit', Number(process.exitCode ?? 0));
    if (!this.#isAlive() && !this.#nextStep()) this.exit(undefined, this.isMainWaiting);
  }

  /** @param {number} code */
  #tellExitListeners(code) {
    if (this.isOver || this.#isExiting) return;
    this.#isExiting = true;
    try {
      emitOnProcess('exit', code);
    } catch (error) {
      this.fail(error);
    }
  }

  /** A program that has blocked may be past that time already. @param {number} time */
  #moveTo(time) {
    if (time <= this.clock.now) return;
    this.clock.now = time;
    this.timers.noteProgress();
  }

  #reportClock() {
    if (this.clock.now === this.#reportedNow) return;
    this.#reportedNow = this.clock.now;
    channel.send({ type: 'clock', now_us: this.clock.now });
  }

  #runDeferred = () => {
    for (let left = this.#deferred.length; left > 0 && !this.isOver; left--) {
      this.#deferred.shift()?.();
      runTicks();
    }
  };

  #takeInput = () => {
    const input = /** @type {Input} */ (this.#inputs.pop());
    this.timers.firing = null;
    this.timers.pause = 0;
    this.timers.noteProgress();
    this.random.plan(input.type === 'reply' ? (input.next_random ?? null) : null);
    if (input.type === 'reply') return this.requests.deliver(input);
    this.marks?.resume(null, null);
    for (const job of input.jobs) this.#arrived.push(job);
    for (const wake of this.#awaitingArrival.splice(0)) wake();
  };
}

module.exports = { Run };

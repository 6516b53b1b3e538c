// One run of the program: its requests, its timers and its random numbers.
'use strict';

const { inspect } = require('node:util');
const channel = require('./channel');
const { Marks } = require('./marks');
const { VirtualResponse } = require('./response');
const { lineIn, lineOfError } = require('./stack');
const { Timers } = require('./timers');

/** @typedef {import('./messages').Input} Input */
/** @typedef {import('./messages').Reply} Reply */
/** @typedef {import('./messages').Start} Start */
/** @typedef {import('./messages').ToDriver} ToDriver */
/** @typedef {import('./messages').Turn} Turn */

/** So many are sent at once, in case the program never comes back. */
const EAGER_PRINTS = 200;

class Run {
  /** After its exit or its failure, nothing that the program does counts. */
  isOver = false;
  /** @type {Map<number, (reply: Reply) => void>} */
  #requests = new Map();
  #requestsMade = 0;
  /** @type {Input[]} Those of this turn, the next at the end. */
  #inputs = [];
  /** @type {number[]} */
  #arrived = [];
  /** @type {(() => void)[]} */
  #awaitingArrival = [];
  /** @type {WeakMap<object, number>} The lines of the requests that errors came from. */
  #linesOfErrors = new WeakMap();
  /** @type {number | null} */
  #nextRandom = null;
  #randomState;
  #quietTimers = 0;
  #quietSince = 0;
  #lineOfTimer = 0;
  #prints = 0;

  /** @param {Start} start */
  constructor(start) {
    this.start = start;
    this.marks = start.marks_lines ? new Marks(start.file, this.send.bind(this)) : null;
    this.timers = new Timers(this.marks);
    this.#randomState = start.seed;
  }

  /** @param {ToDriver} message */
  send(message) {
    if (!this.isOver) channel.send(message);
  }

  /** @param {ToDriver} message */
  endWith(message) {
    this.send(message);
    this.isOver = true;
  }

  /** @param {any} error */
  fail(error, line = 0) {
    const text =
      error instanceof Error ? `${error.name}: ${error.message}` : `Uncaught ${inspect(error)}`;
    line ||= lineOfError(this.start.file, error) || (this.#linesOfErrors.get(error) ?? 0);
    this.endWith({ type: 'error', line, text });
  }

  /**
   * @param {string} what
   * @returns {never}
   */
  refuseReal(what) {
    this.endWith({ type: 'unsupported', line: lineIn(this.start.file), what });
    throw new Error(`virtual time cannot wait for ${what}`);
  }

  /**
   * @param {string} text
   * @param {boolean} isError
   */
  print(text, isError) {
    this.send({ type: 'print', text: Buffer.from(text).toString(), is_error: isError });
    if (++this.#prints < EAGER_PRINTS || text.length > 1000) channel.flush();
  }

  random() {
    const planned = this.#nextRandom;
    this.#nextRandom = null;
    if (planned !== null) return planned;
    let bits = (this.#randomState = (this.#randomState + 0x9e3779b9) | 0);
    bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  }

  /**
   * @param {() => void} action
   * @param {unknown} ms
   */
  startTimer(action, ms, repeats = false) {
    // Finding a line takes time, so it is done only for a timer that may be the endless one.
    if (repeats || this.#quietTimers > this.start.max_quiet_timers - 100)
      this.#lineOfTimer = lineIn(this.start.file) || this.#lineOfTimer;
    return this.timers.start(action, ms, repeats);
  }

  /**
   * @param {any} resource
   * @param {{ signal?: AbortSignal | null }} [options]
   */
  fetch(resource, options) {
    const url = String(resource?.url ?? resource);
    const signal = options?.signal ?? resource?.signal;
    if (signal?.aborted) return Promise.reject(signal.reason);
    const origin = this.start.url;
    if (/^https?:\/\//.test(url) && !url.startsWith(origin))
      this.refuseReal(`a request to ${new URL(url).host}`);
    if (!url.startsWith(origin))
      return Promise.reject(new TypeError(`Failed to parse URL from ${url}`));

    const path = url.slice(origin.length).replace(/[?#].*/s, '') || '/';
    const job = /^\/[1-9]\d{0,8}$/.test(path) ? Number(path.slice(1)) : 0;
    const id = ++this.#requestsMade;
    const line = lineIn(this.start.file);
    const promise = new Promise((resolve, reject) => {
      const refuse = (/** @type {unknown} */ error) => {
        if (error instanceof Object) this.#linesOfErrors.set(error, line);
        reject(error);
      };
      const abort = () => {
        this.#requests.delete(id);
        this.send({
          type: 'abort',
          request: id,
          timed_out: signal.reason?.name === 'TimeoutError',
        });
        refuse(signal.reason);
      };
      signal?.addEventListener('abort', abort, { once: true });
      this.#requests.set(id, ({ status, body, retry_after_s = null }) => {
        signal?.removeEventListener('abort', abort);
        if (status > 0) resolve(new VirtualResponse(url, status, body, retry_after_s));
        else refuse(new TypeError('fetch failed', { cause: new Error('other side closed') }));
      });
    });
    this.marks?.noteRequest(promise, job);
    this.send({ type: 'fetch', request: id, job, path: path.slice(0, 200) });
    this.#noteProgress();
    return promise;
  }

  async *arrivals() {
    for (let taken = 0; taken < this.start.jobs; taken++) {
      while (taken === this.#arrived.length)
        await new Promise((wake) => this.#awaitingArrival.push(() => wake(null)));
      yield this.#arrived[taken];
    }
  }

  /** @param {Turn} turn */
  beginTurn({ now_us, inputs }) {
    this.timers.now = now_us;
    this.#inputs = inputs.reverse();
    if (inputs.length > 0) this.#noteProgress();
  }

  /** Does the next thing of this instant, if there is one. All that follows from it comes first. */
  step() {
    this.#nextRandom = null;
    if (this.isOver) return false;
    const input = this.#inputs.pop();
    if (input) {
      this.#take(input);
      return true;
    }
    if ((this.timers.nextAt() ?? Infinity) > this.timers.now) return false;
    const hasMoved = this.timers.now > this.#quietSince;
    const patience = hasMoved && this.#requests.size > 0 ? 5 : 1;
    if (++this.#quietTimers > this.start.max_quiet_timers * patience)
      this.endWith({ type: 'endless', line: this.#lineOfTimer, time_moves: hasMoved });
    else this.timers.fireNext();
    return true;
  }

  /** Whether Node would go on running. */
  isAlive() {
    return (
      this.timers.referenced > 0 || this.#requests.size > 0 || this.#awaitingArrival.length > 0
    );
  }

  #noteProgress() {
    this.#quietTimers = 0;
    this.#quietSince = this.timers.now;
  }

  /** @param {Input} input */
  #take(input) {
    if (input.type === 'arrive') {
      for (const job of input.jobs) this.#arrived.push(job);
      for (const wake of this.#awaitingArrival.splice(0)) wake();
      return;
    }
    const answer = this.#requests.get(input.request);
    this.#requests.delete(input.request);
    this.#nextRandom = input.next_random ?? null;
    answer?.(input);
  }
}

module.exports = { Run };

// Runs the caller that a lesson brings. docs/teaching.md describes what it may do.
'use strict';

const { compileFunction } = require('node:vm');
const current = require('../current');
const { loadProgram } = require('../loader');
const { Run } = require('../run');
const { EXPOSE, isUnusable, loadUnseen } = require('./unseen');

/** @typedef {import('../messages').Start} Start */
/** @typedef {{ job: number, start: number, end: number | null, status: number | null }} Sent */

class LessonCheck {
  /** @type {Sent[]} In order of start. The times are in seconds. */
  requests = [];
  /** @type {(request: Sent) => void} The caller may set it, to hear of each as it starts. */
  onRequest = () => {};
  /** @type {import('./unseen').LoadedFile['evaluate']} */
  evaluate = () => undefined;
  /** @type {import('../messages').ToDriver | null} With which the file's own work has ended. */
  failure = null;

  /** @param {Start} start */
  constructor({ url, jobs, limit, seed }) {
    this.url = url;
    this.jobs = jobs;
    this.limit = limit;
    this.seed = seed;
  }

  now() {
    return current.run.clock.now / 1e6;
  }

  /** What the file has under that name, at its top level. @param {string} name */
  find(name) {
    try {
      return this.evaluate(name);
    } catch {
      return this.#lacks(name);
    }
  }

  /**
   * @param {string} name Of a function of the file's.
   * @param {(original: any) => unknown} wrapper Gives what takes its place.
   */
  wrap(name, wrapper) {
    const replacement = wrapper(this.find(name));
    try {
      this.evaluate(`($$) => (${name} = $$)`)(replacement);
    } catch {
      this.#lacks(name);
    }
  }

  /**
   * Ends the run.
   * @param {string} rule
   * @param {string} sentence
   */
  fail(rule, sentence) {
    current.run.send({ type: 'wrong_result', text: `${rule}: ${sentence}` });
    this.#endWith({ type: 'exit', code: 0, is_stuck: false });
  }

  /** @param {Run} run */
  followRequestsOf({ requests }) {
    const { send, abort } = requests;
    /** @type {Map<number, Sent>} */
    const byId = new Map();
    requests.send = (request, source, answer) => {
      const job = Number(/^\/(\d+)(\?|$)/.exec(request.path)?.[1] ?? 0);
      /** @type {Sent} */
      const sent = { job, start: this.now(), end: null, status: null };
      this.requests.push(sent);
      this.onRequest(sent);
      const id = send.call(requests, request, source, (reply) => {
        Object.assign(sent, { end: this.now(), status: reply.status });
        answer(reply);
      });
      byId.set(id, sent);
      return id;
    };
    requests.abort = (id, reason) => {
      const sent = byId.get(id);
      if (sent) sent.end ??= this.now();
      abort.call(requests, id, reason);
    };
  }

  /** @param {string} name */
  #lacks(name) {
    const text =
      `The check needs \`${name}\`. Keep it at the top level of the file, declared as in the ` +
      'starter.';
    this.#endWith(this.failure ?? { type: 'error', line: 0, text, kind: 'cannot_run' });
  }

  /** @param {import('../messages').ToDriver} message */
  #endWith(message) {
    current.run.endWith(message);
    throw new Error('the check has ended the run');
  }
}

/**
 * It has a scope of its own, and is no part of the student's file.
 * @param {string} text
 * @returns {Partial<Record<'prepare' | 'caller', (check: LessonCheck) => unknown>>}
 */
function functionsIn(text) {
  const body = `var prepare, caller; {${text}\nreturn { prepare, caller }; }`;
  return compileFunction(body, [], { filename: `${__filename}.caller` })();
}

/** @param {Start} start @returns {import('../event_loop').Steps<Run>} */
function* startLessonCaller(start) {
  const check = new LessonCheck(start);
  let functions;
  try {
    functions = functionsIn(start.caller ?? '');
  } catch (error) {
    const run = new Run(start);
    const text = `The lesson's caller has a mistake: ${error}`;
    run.endWith({ type: 'error', line: 0, text, kind: 'cannot_run' });
    return run;
  }
  const { prepare, caller } = functions;
  /** @param {LessonCheck['evaluate']} evaluate */
  const expose = (evaluate) => {
    check.evaluate = evaluate;
    prepare?.(check);
  };

  if (!caller) {
    const run = new Run(start);
    check.followRequestsOf(run);
    Reflect.get(globalThis, 'queuescope').expose = expose;
    yield () => loadProgram(run, start.source, EXPOSE);
    return run;
  }
  const loaded = yield* loadUnseen(start, start.source, expose);
  const run = new Run(start, { file: loaded.run.file });
  run.clock.head = Math.ceil(loaded.run.clock.now / 1e6) * 1e6;
  check.failure = loaded.failure;
  check.followRequestsOf(run);
  if (loaded.failure && isUnusable(loaded)) run.endWith(loaded.failure);
  else {
    run.isMainWaiting = true;
    yield async () => {
      await caller(check);
      run.exit(0);
    };
  }
  return run;
}

module.exports = { startLessonCaller };

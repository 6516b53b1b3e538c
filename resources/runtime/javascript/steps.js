// Tells the driver which task runs, which are ready and which wait.
//
// A task is a call of an async function, with all the calls that it awaits; a chain of `then`; or
// the callback of a timeout. A step lasts from the end of one of its waits to its next wait. Other
// code, such as a listener for an event, is a step only if it changes something.
'use strict';

const { inspect } = require('node:util');
const { promiseHooks } = require('node:v8');
const { detachDebugger } = require('./scopes');
const { callStack, fileOf } = require('./stack');
const { Variables } = require('./variables');

const MAX_STEPS = 5000;
/** With an `eval` in it, the file keeps all its variables where a closure can read them. */
const FIRST_STATEMENT = "if (0) eval('');";
const TOP_LEVEL = '1:1';
const LINKS = ['then', 'catch', 'finally'];
const WITHOUT_VALUE = { depth: 0, customInspect: false, showProxy: true, maxStringLength: 0 };

/** @typedef {import('./stack').Frame & { getEnclosingColumnNumber?(): number | null }} Frame */
/** @typedef {import('./marks').Mark} Mark */
/** @typedef {{ name: string, id: number, waits: Set<Wait>, told: string }} Task */

/**
 * @typedef {object} Call Of an async function, or of a callback.
 * @property {string} place Of the function.
 * @property {string} name
 * @property {number} line
 * @property {boolean} [isCallback]
 * @property {Call | null} caller If that awaits it.
 * @property {Task | null} task
 */

/**
 * @typedef {object} Wait An `await`, a `then` or a timeout.
 * @property {Call} call
 * @property {number} line
 * @property {object} awaited
 * @property {object} resumer The promise whose hook runs when it ends, or the timeout's mark.
 */

/** The hook `settled` also runs for a promise that has only begun to follow another. */
const isPending = (/** @type {object} */ promise) =>
  /^[^{]*\{\s*<pending>/.test(inspect(promise, WITHOUT_VALUE));

/** @param {Frame} frame */
const placeOf = (frame) =>
  `${frame.getEnclosingLineNumber()}:${frame.getEnclosingColumnNumber?.()}`;

/** @param {string} name @returns {Task} */
const newTask = (name) => ({ name, id: -1, waits: new Set(), told: '' });

class Steps {
  /** @type {Call[]} Those that are running, the innermost last. */
  #running = [];
  /** @type {WeakMap<object, Call>} By the promise that it returns. */
  #calls = new WeakMap();
  /** @type {WeakMap<object, Wait>} By its resumer. */
  #waits = new WeakMap();
  /** @type {WeakMap<object, Wait[]>} By what they await. */
  #waiters = new WeakMap();
  /** @type {WeakSet<object>} */
  #resolved = new WeakSet();
  /** @type {Wait[]} Those that have no task yet. */
  #newWaits = [];
  /** @type {Set<Task>} */
  #moved = new Set();
  /** @type {[Call, number][]} */
  #requests = [];
  /** @type {Task | null} Its step has begun, and may go on. */
  #task = null;
  #isRunning = false;
  #callbackLine = 0;
  #printsSeen = 0;
  #tasks = 0;
  #steps = 0;
  #turns = 0;

  /** @param {import('./run').Run} run */
  constructor(run) {
    this.run = run;
    this.variables = new Variables(run);
    /** @type {(promise: object, parent?: object) => void} */
    const init = (promise, parent) => this.#note(promise, parent, callStack(6, init));
    this.stop = promiseHooks.createHook({
      init,
      before: (promise) => this.#resume(promise),
      after: (promise) => {
        if (this.#waits.has(promise)) this.#suspend();
      },
      settled: (promise) => this.#settle(promise),
    });
  }

  get #isCut() {
    return this.#turns > MAX_STEPS;
  }

  /** Gives the statement that the file must begin with. */
  beginProgram() {
    this.#begin(newTask('top level'), 1);
    return FIRST_STATEMENT;
  }

  /** A timer or an answer is about to run code. @param {Mark | null} mark */
  beginCallback(mark) {
    if (mark && this.#waits.has(mark)) return this.#resume(mark);
    this.#suspend();
    this.#callbackLine = mark && !mark.isRequest ? mark.line : 0;
  }

  /**
   * @param {Mark} mark
   * @param {string} name Of its callback.
   */
  beginTimeout(mark, name) {
    const { line } = mark;
    const call = { place: '', name, line, isCallback: true, caller: null, task: null };
    if (!this.#isCut) this.#wait({ call, line, awaited: mark, resumer: mark });
  }

  /** If it is that of a timeout, that has fired or been cleared. @param {Mark} mark */
  endTimeout(mark) {
    const wait = this.#waits.get(mark);
    if (!wait) return;
    this.#newWaits = this.#newWaits.filter((each) => each !== wait);
    if (wait.call.task?.waits.delete(wait)) this.#moved.add(wait.call.task);
  }

  /** The program calls something that will wait. @param {Frame[]} frames */
  noteCall(frames) {
    const frame = frames.find((each) => this.run.file.holds(each) && !each.isAsync());
    if (frame && !this.#isCut) this.variables.scopes.searchFrom(frame);
    return this.#running.at(-1) ?? null;
  }

  /**
   * @param {Call} call
   * @param {number} request
   */
  noteRequest(call, request) {
    if (!this.#isCut) this.#requests.push([call, request]);
  }

  /** Nothing more runs at this instant. */
  report() {
    this.#suspend();
    this.#end();
    this.#requests = [];
  }

  /**
   * @param {object} promise
   * @param {object | undefined} parent
   * @param {Frame[]} stack
   */
  #note(promise, parent, stack) {
    const { file } = this.run;
    const frames = stack.filter((frame) => fileOf(frame) !== 'node:internal/promise_hooks');
    const at = frames.findIndex((frame) => fileOf(frame));
    const frame = frames[at];
    if (!frame || !file.holds(frame) || frame.isAsync()) return;
    const line = frame.getLineNumber() ?? 0;
    const name = frame.getFunctionName() ?? 'async function';
    /** @type {Call} */
    const call = { place: placeOf(frame), name, line, caller: null, task: null };
    if (at > 0) {
      const builtIns = frames.slice(0, at).map((each) => each.getFunctionName() ?? '');
      if (parent && builtIns.every((each) => LINKS.includes(each))) {
        Object.assign(call, { name: this.#calls.get(parent)?.name ?? 'then', isCallback: true });
        this.#calls.set(promise, call);
        this.#wait({ call, line, awaited: parent, resumer: promise });
      }
    } else if (parent) {
      this.#await(promise, parent, call);
    } else if (call.place === TOP_LEVEL && !frame.getFunctionName()) {
      return;
    } else if (!file.textAt(line).startsWith('import', Number(frame.getColumnNumber()) - 1)) {
      // A callback that is itself an async function goes on as the same task.
      const isCallback = !frames.slice(1).some((each) => file.holds(each) && !each.isAsync());
      if (isCallback && this.#running[0]?.isCallback) call.task = this.#running[0].task;
      this.#calls.set(promise, call);
      this.#running.push(call);
      return;
    }
    this.noteCall([frame]);
  }

  /**
   * @param {object} resumer
   * @param {object} awaited
   * @param {Call} here Stands in for a call whose start was not seen: a module's or a generator's.
   */
  #await(resumer, awaited, here) {
    // A value that is no promise is first wrapped in one, which looks like an `await` too.
    const last = this.#newWaits.at(-1);
    if (last?.resumer === awaited && !this.#calls.has(awaited)) {
      this.#newWaits.pop();
      this.#waits.delete(awaited);
      return this.#wait({ ...last, awaited, resumer });
    }
    const index = this.#running.map(({ place }) => place).lastIndexOf(here.place);
    const [call] = index < 0 ? [here] : this.#running.splice(index);
    if (index < 0 && this.#isRunning) call.task = this.#task;
    this.#wait({ call, line: here.line, awaited, resumer });
  }

  /** @param {Wait} wait */
  #wait(wait) {
    const { call, awaited, resumer } = wait;
    const callee = this.#calls.get(awaited);
    if (callee && callee !== call && !callee.task) callee.caller ??= call;
    this.#newWaits.push(wait);
    this.#waits.set(resumer, wait);
    if (!this.#waiters.get(awaited)?.push(wait)) this.#waiters.set(awaited, [wait]);
  }

  /** @param {object} promise */
  #settle(promise) {
    this.#resolved.add(promise);
    const call = this.#calls.get(promise);
    if (call && call === this.#running.at(-1)) this.#running.pop();
    for (const { call: waiter } of this.#waiters.get(promise) ?? [])
      if (waiter.task) this.#moved.add(waiter.task);
  }

  /** @param {object} promise */
  #resume(promise) {
    const wait = this.#waits.get(promise);
    if (!wait) return;
    this.#suspend();
    const task = this.#taskOf(wait.call);
    this.#begin(task, wait.line);
    task.waits.delete(wait);
    this.#running = [wait.call];
  }

  /** @param {Call} call @returns {Task} */
  #taskOf(call) {
    return (call.task ??= call.caller ? this.#taskOf(call.caller) : newTask(call.name));
  }

  /**
   * @param {Task} task
   * @param {number} line
   */
  #begin(task, line) {
    if (task !== this.#task) this.#end();
    if (++this.#turns > MAX_STEPS) return this.#cut();
    if (task !== this.#task) {
      this.#tell(task, 'running', line);
      this.#steps++;
    }
    this.#task = task;
    this.#isRunning = true;
  }

  #cut() {
    if (this.#turns > MAX_STEPS + 1) return;
    this.#end();
    this.run.send({ type: 'steps_cut' });
    this.stop();
    detachDebugger();
  }

  /** The code that was running has returned. */
  #suspend() {
    if (this.#isCut) return;
    const waits = this.#newWaits.splice(0);
    const changes = this.variables.changes(this.#steps - Number(this.#isRunning));
    const hasPrinted = this.#printsSeen !== this.run.prints;
    if (!this.#isRunning && (changes.length > 0 || waits.length > 0 || hasPrinted)) {
      // Where a library has started one task, all that has happened is that task's doing.
      const tasks = new Set(waits.map(({ call }) => this.#taskOf(call)));
      if (tasks.size === 1 && !waits[0].call.isCallback && !this.#callbackLine)
        this.#begin([...tasks][0], waits[0].call.line);
      else this.#begin(newTask('callback'), this.#callbackLine);
      if (this.#isCut) return;
    }
    for (const wait of waits) {
      this.#taskOf(wait.call).waits.add(wait);
      this.#moved.add(this.#taskOf(wait.call));
    }
    changes.forEach((change) => this.run.send(change));
    this.#printsSeen = this.run.prints;
    this.#isRunning = false;
    this.#running = [];
    this.#callbackLine = 0;
  }

  /** The step's own task is told last, since that ends the step. */
  #end() {
    const own = this.#task;
    this.#task = null;
    for (const task of [...[...this.#moved].filter((each) => each !== own), ...(own ? [own] : [])])
      this.#tellState(task);
    this.#moved.clear();
    for (const [call, request] of this.#requests.splice(0)) {
      const { id } = this.#taskOf(call);
      if (id >= 0) this.run.send({ type: 'task_request', task: id, request });
      else this.#requests.push([call, request]);
    }
  }

  /** @param {Task} task */
  #tellState(task) {
    const waits = [...task.waits];
    const ended = waits.find(({ awaited }) => this.#resolved.has(awaited) && !isPending(awaited));
    const inner = waits.find(
      ({ awaited }) => !waits.some(({ call }) => call === this.#calls.get(awaited)),
    );
    if (ended) this.#tell(task, 'ready', ended.line);
    else this.#tell(task, waits.length > 0 ? 'waiting' : 'ended', inner?.line ?? 0);
  }

  /**
   * @param {Task} task
   * @param {import('./messages').TaskState} state
   * @param {number} line
   */
  #tell(task, state, line) {
    if (task.id < 0) {
      task.id = this.#tasks++;
      this.run.send({ type: 'task_begin', name: task.name });
    }
    if (task.told === state + line) return;
    task.told = state + line;
    this.run.send({ type: 'task_move', task: task.id, state, line });
  }
}

module.exports = { Steps };

// Puts the run in the place of all that a program can see of the world, and tidies between runs.
'use strict';

const { AsyncLocalStorage } = require('node:async_hooks');
const { Console } = require('node:console');
const dgram = require('node:dgram');
const dns = require('node:dns');
const { EventEmitter } = require('node:events');
const { syncBuiltinESMExports } = require('node:module');
const net = require('node:net');
const workers = require('node:worker_threads');
const { replaceClocks } = require('./clock');
const current = require('./current');
const { onLoopEmpty } = require('./event_loop');
const { replaceFetch, resetDispatcher } = require('./fetch');
const { closeConnections, replaceSockets, resetAgents } = require('./sockets');
const { replaceTimers } = require('./timer_functions');

/** Closing a connection may make its client open another. */
const MAX_CLOSING_ROUNDS = 5;
const MAX_HOUSEKEEPING_STEPS = 20;

const folder = process.cwd();
/** On Windows, Node keeps the time zone that a program has set even after `TZ` is deleted. */
const zoneToRestore =
  process.platform === 'win32' ? new Intl.DateTimeFormat().resolvedOptions().timeZone : '';
/** @type {Set<AsyncLocalStorage<unknown>>} */
const storages = new Set();
/** @type {PropertyDescriptorMap} */
let pristineGlobals;
/** @type {NodeJS.ProcessEnv} */
let pristineEnvironment;
/** @type {Map<string | symbol, Function[]>} */
let pristineListeners;

function replaceOutput() {
  for (const stream of [process.stdout, process.stderr]) {
    stream.write = (/** @type {any} */ chunk, /** @type {unknown[]} */ ...rest) => {
      current.run.print(Buffer.from(chunk).toString(), stream === process.stderr);
      const done = rest.at(-1);
      if (typeof done === 'function') process.nextTick(done);
      return true;
    };
  }
  // A new one has no counts, timers or groups.
  globalThis.console = Object.assign(new Console(process.stdout, process.stderr), { Console });
}

function replaceEndings() {
  process.exit = (code) => {
    current.run.exit(code);
    throw new Error('the program has exited');
  };

  const emit = /** @type {Function} */ (EventEmitter.prototype.emit.bind(process));
  /** @param {string} event @param {unknown[]} values */
  const intercept = (event, ...values) => {
    if (event === 'beforeExit') return onLoopEmpty();
    const { run } = current;
    if (!run || (event !== 'uncaughtException' && event !== 'unhandledRejection'))
      return emit(event, ...values);
    if (run.isOver) return true;
    try {
      if (emit(event, ...values)) return true;
      // Node goes on to treat the rejection as an uncaught exception.
      if (process.listenerCount('uncaughtException') > 0) return false;
      run.fail(values[0]);
    } catch (error) {
      run.fail(error);
    }
    return true;
  };
  Object.assign(process, { emit: intercept });
}

function refuseRealWork() {
  const refusal = (/** @type {string} */ what) =>
    function () {
      current.run.refuse(what);
    };
  Object.assign(net.Server.prototype, { listen: refusal('a server') });
  Object.assign(dgram, { createSocket: refusal('a UDP socket') });
  Object.assign(workers, { Worker: refusal('a worker thread') });
  for (const owner of [
    dns,
    dns.promises,
    dns.Resolver.prototype,
    dns.promises.Resolver.prototype,
  ]) {
    for (const name of Object.getOwnPropertyNames(owner))
      if (/^(lookup|resolve|reverse)/.test(name)) Reflect.set(owner, name, refusal('a DNS query'));
  }
}

/** Until it is disabled, each storage slows down every promise. */
function followStorages() {
  const methods = /** @type {any} */ (AsyncLocalStorage.prototype);
  for (const name of ['run', 'enterWith']) {
    const real = methods[name];
    methods[name] = function (/** @type {unknown[]} */ ...values) {
      storages.add(this);
      return real.apply(this, values);
    };
  }
}

function replaceWorld() {
  for (const name of Object.keys(process.env))
    if (/^(npm_config_)?((https?|all)_)?proxy$/i.test(name)) delete process.env[name];
  replaceTimers();
  replaceClocks();
  replaceSockets();
  replaceFetch();
  replaceOutput();
  replaceEndings();
  refuseRealWork();
  followStorages();
  Math.random = () => current.run.random.next();
  Object.assign(globalThis, { queuescope: { arrivals: () => current.run.arrivals() } });
  pristineGlobals = Object.getOwnPropertyDescriptors(globalThis);
  pristineEnvironment = { ...process.env };
  const events = /** @type {EventEmitter} */ (process);
  pristineListeners = new Map(events.eventNames().map((name) => [name, events.listeners(name)]));
  syncBuiltinESMExports();
}

function resetGlobals() {
  for (const name of Object.getOwnPropertyNames(globalThis)) {
    const before = Object.hasOwn(pristineGlobals, name) ? pristineGlobals[name] : null;
    if (!before) Reflect.deleteProperty(globalThis, name);
    else if (before.writable) Reflect.set(globalThis, name, before.value);
  }
}

function removeProcessListeners() {
  const events = /** @type {EventEmitter} */ (process);
  for (const name of events.eventNames()) {
    for (const listener of events.listeners(name))
      if (!pristineListeners.get(name)?.includes(listener))
        events.off(name, /** @type {any} */ (listener));
  }
  process.exitCode = undefined;
}

/** Takes away what the run before has left. @param {import('./messages').Start} start */
function resetWorld(start) {
  resetGlobals();
  removeProcessListeners();
  replaceOutput();
  resetAgents();
  resetDispatcher();
  performance.clearMarks();
  performance.clearMeasures();
  for (const storage of storages) storage.disable();
  storages.clear();
  if (process.cwd() !== folder) process.chdir(folder);
  if (zoneToRestore && process.env.TZ !== pristineEnvironment.TZ) process.env.TZ = zoneToRestore;
  for (const name of Object.keys(process.env))
    if (!(name in pristineEnvironment)) delete process.env[name];
  Object.assign(process.env, pristineEnvironment, {
    QUEUESCOPE_URL: start.url,
    QUEUESCOPE_JOBS: String(start.jobs),
    QUEUESCOPE_LIMIT: String(start.limit),
  });
  process.argv = [process.execPath, start.file];
}

/**
 * Libraries stay loaded, so they must see their connections close and their own timers run out.
 * @param {import('./run').Run} run
 * @returns {import('./event_loop').Steps<void>}
 */
function* windDown(run) {
  run.isOver = run.isUnseen = true;
  run.marks?.stop();
  for (let round = 0; round < MAX_CLOSING_ROUNDS && closeConnections(); round++) yield () => {};
  for (let step = 0; step < MAX_HOUSEKEEPING_STEPS; step++) {
    run.timers.keepOnlyHousekeeping();
    if (run.timers.nextAt() === Infinity) break;
    run.clock.now = run.timers.nextAt();
    yield run.timers.fireHousekeeping;
  }
}

module.exports = { replaceWorld, resetWorld, removeProcessListeners, windDown };

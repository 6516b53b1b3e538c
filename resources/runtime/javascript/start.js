// Runs a user's JavaScript in virtual time, one run after another, as the driver asks.
'use strict';

if (parseInt(process.versions.node) < 18) {
  console.error(`It is Node ${process.versions.node}.`);
  process.exit(1);
}

const channel = require('./channel');
const { runProgram } = require('./loader');
const { Run } = require('./run');
const { replaceWorld } = require('./world');

/** @type {Run} */
let run;

const soon = setImmediate;
const emit = process.emit.bind(process);
replaceWorld(() => run);
const pristine = Object.getOwnPropertyDescriptors(globalThis);

/** Takes away what the run before has left. */
function tidy() {
  run?.marks?.stop();
  for (const name of Object.getOwnPropertyNames(globalThis)) {
    const before = Object.hasOwn(pristine, name) ? pristine[name] : null;
    if (!before) Reflect.deleteProperty(globalThis, name);
    else if (before.writable) Reflect.set(globalThis, name, before.value);
  }
  for (const event of ['exit', 'uncaughtException', 'unhandledRejection'])
    process.removeAllListeners(event);
  process.exitCode = undefined;
  process.on('uncaughtException', (error) => {
    if (process.listenerCount('uncaughtException') === 1) run.fail(error);
  });
}

/** @param {import('./messages').Start} start */
function begin(start) {
  tidy();
  run = new Run(start);
  process.env.QUEUESCOPE_URL = start.url;
  process.env.QUEUESCOPE_JOBS = String(start.jobs);
  process.env.QUEUESCOPE_LIMIT = String(start.limit);
  runProgram(run);
}

function exit(code = process.exitCode) {
  const status = Number(code) || 0;
  try {
    if (!run.isOver) emit('exit', status);
  } catch (error) {
    run.fail(error);
  }
  run.endWith({ type: 'exit', code: status });
}

function takeTurn() {
  while (!run?.step()) {
    if (run && !run.isOver) {
      run.marks?.report();
      if (!run.isAlive()) exit();
    }
    channel.send({
      type: 'idle',
      next_timer_us: run?.timers.nextAt() ?? null,
      keeps_alive: run?.timers.referenced > 0,
    });
    const message = channel.receive();
    if (message.type === 'start') return begin(message);
    run.beginTurn(message);
  }
}

process.exit = (code) => {
  exit(code ?? undefined);
  throw new Error('the program has exited');
};

// Node says `beforeExit` when it has nothing left to do, not even a file to read. That is when the
// next thing may happen in virtual time.
process.emit = /** @type {any} */ (
  (/** @type {any} */ event, /** @type {any[]} */ ...values) =>
    event === 'beforeExit' ? Boolean(soon(takeTurn)) : emit(event, .../** @type {[any]} */ (values))
);

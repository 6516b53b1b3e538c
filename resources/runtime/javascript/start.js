// Runs a user's JavaScript in virtual time, one run after another, as the driver asks.
// The last two arguments name the pipes from and to the driver.
'use strict';

if (!require('node:module').register) {
  console.error(`It is Node ${process.versions.node}, and 18.19 is the oldest that will do.`);
  process.exit(1);
}

const { sep } = require('node:path');
const channel = require('./channel');
const { drive } = require('./event_loop');
const { loadProgram } = require('./loader');
const { Run } = require('./run');
const { replaceWorld, resetWorld, windDown } = require('./world');

/** @typedef {import('./messages').Start} Start */

/**
 * @param {Start} start
 * @returns {import('./event_loop').Steps<Run>}
 */
function* begin(start) {
  // Node's stacks and its cache of modules name a file with the system's own separator.
  start.file = start.file.replaceAll('/', sep);
  resetWorld(start);
  if (start.finds_caller) return yield* require('./caller').answerWithCaller(start);
  if (start.caller) return yield* require('./caller').startCaller(start);
  const run = new Run(start);
  yield () => loadProgram(run, start.source, run.marks?.steps.beginProgram());
  return run;
}

/** @returns {import('./event_loop').Steps<void>} */
function* serve() {
  channel.send({ type: 'idle', next_timer_us: null, keeps_alive: false });
  let message = channel.receive();
  while (message.type === 'start') {
    const run = yield* begin(message);
    for (;;) {
      yield* run.finishTurn();
      message = channel.receive();
      if (message.type === 'start') break;
      run.beginTurn(message);
    }
    yield* windDown(run);
  }
}

const [from, to] = process.argv.splice(-2);
channel.open(from, to);
replaceWorld();
drive(serve());

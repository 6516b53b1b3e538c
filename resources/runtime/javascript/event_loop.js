// Takes steps in virtual time whenever Node's own event loop has nothing left to do.
'use strict';

/**
 * Each function that it yields is called, and all real work that follows from the call, such as
 * reading a file, ends before the next. What a function throws is an uncaught exception.
 * @template Result
 * @typedef {Generator<() => unknown, Result, void>} Steps
 */

/** A step gives this if it has begun no real work. That saves a slow round of Node's loop. */
const NO_REAL_WORK = Symbol('no real work');

const realSetImmediate = setImmediate;

/** Runs `process.nextTick` callbacks and microtasks, as Node does between two timers. */
const runTicks = /** @type {() => void} */ (/** @type {any} */ (process)._tickCallback);

/** @type {Steps<void>} */
let steps;

/** @param {Steps<void>} all */
function drive(all) {
  steps = all;
}

function takeStep() {
  while (steps.next().value?.() === NO_REAL_WORK);
}

/** To be called in place of the event `beforeExit`. */
function onLoopEmpty() {
  realSetImmediate(takeStep);
}

module.exports = { NO_REAL_WORK, drive, onLoopEmpty, runTicks };

// Takes steps in virtual time whenever Node's own event loop has nothing left to do.
'use strict';

/**
 * Each function that it yields is called, and all real work that follows from the call, such as
 * reading a file, ends before the next. What a function throws is an uncaught exception.
 * @template Result
 * @typedef {Generator<() => unknown, Result, void>} Steps
 */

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
  steps.next().value?.();
}

/** To be called in place of the event `beforeExit`. */
function onLoopEmpty() {
  realSetImmediate(takeStep);
}

module.exports = { drive, onLoopEmpty, runTicks };

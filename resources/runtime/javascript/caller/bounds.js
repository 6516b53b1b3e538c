// With its arguments in the wrong places, a function may loop for ever. This stops it.
'use strict';

const vm = require('node:vm');

const TIMEOUT_MS = 300;

const { nextTick } = process;
const { queueMicrotask } = globalThis;
const context = vm.createContext({ action: null });
const script = new vm.Script('action()');
const prototypes = [Array.prototype, Function.prototype];

/**
 * Most such loops count with a list or a function as their limit, and can be stopped at once.
 * @this {object}
 * @param {string} hint
 */
function refuseToBeNumber(hint) {
  if (hint === 'number') throw new TypeError('not a number');
  return this.toString();
}

/**
 * Node keeps a stack of async scopes, which a callback that is cut off would corrupt. The
 * callbacks of promises have no such scope.
 * @param {Function} callback
 * @param {unknown[]} values
 */
function queueWithoutScope(callback, ...values) {
  Promise.resolve().then(() => callback(...values));
}

/**
 * Gives whether the action returned, in time and without throwing.
 * @param {() => unknown} action
 */
function withinBounds(action) {
  for (const each of prototypes)
    Object.defineProperty(each, Symbol.toPrimitive, {
      value: refuseToBeNumber,
      configurable: true,
    });
  process.nextTick = globalThis.queueMicrotask = queueWithoutScope;
  context.action = action;
  try {
    script.runInContext(context, { timeout: TIMEOUT_MS });
    return true;
  } catch {
    return false;
  } finally {
    process.nextTick = nextTick;
    globalThis.queueMicrotask = queueMicrotask;
    for (const each of prototypes) Reflect.deleteProperty(each, Symbol.toPrimitive);
  }
}

module.exports = { withinBounds };

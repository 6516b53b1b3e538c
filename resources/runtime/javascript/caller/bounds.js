// With its arguments in the wrong places, a function may loop for ever. This stops it.
'use strict';

const vm = require('node:vm');

const TIMEOUT_MS = 300;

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
 * Gives whether the action returned, in time and without throwing.
 * @param {() => unknown} action
 */
function withinBounds(action) {
  for (const each of prototypes)
    Object.defineProperty(each, Symbol.toPrimitive, {
      value: refuseToBeNumber,
      configurable: true,
    });
  context.action = action;
  try {
    script.runInContext(context, { timeout: TIMEOUT_MS });
    return true;
  } catch {
    return false;
  } finally {
    for (const each of prototypes) Reflect.deleteProperty(each, Symbol.toPrimitive);
  }
}

module.exports = { withinBounds };

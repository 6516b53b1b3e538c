// Runs the top level of the user's file, which is often a demo, without the driver hearing of it.
'use strict';

const { loadProgram } = require('../loader');
const { Run } = require('../run');
const { MainFile } = require('../stack');
const { removeProcessListeners, windDown } = require('../world');

/**
 * @typedef {object} LoadedFile
 * @property {Run} run
 * @property {(expression: string) => any} evaluate In the file's own scope.
 * @property {import('../messages').ToDriver | null} failure The first, if there was any.
 */

const MAX_STEPS = 3000;
/** As the file's first statement, it hands over the file's scope. */
const EXPOSE = 'globalThis.queuescope.expose(($) => eval($));';

/** @param {LoadedFile} loaded */
const isUnusable = ({ failure }) =>
  failure?.type === 'error' && failure.kind === 'cannot_run' && !/browser/.test(failure.text);

/**
 * @param {import('../messages').Start} start
 * @param {string} text
 * @param {(evaluate: LoadedFile['evaluate']) => void} [beforeFile]
 * @returns {import('../event_loop').Steps<LoadedFile>}
 */
function* loadUnseen(start, text, beforeFile) {
  const run = new Run(start, { isUnseen: true, file: new MainFile(start.file, text) });
  const api = Reflect.get(globalThis, 'queuescope');
  /** @type {LoadedFile} */
  const loaded = { run, evaluate: () => undefined, failure: null };
  // A demo that fails goes on, so that it gives back the slots that it has taken.
  run.endWith = (message) => {
    if (message.type !== 'exit') loaded.failure ??= message;
  };
  // It comes first, so that it has happened even if the file goes on to throw.
  api.expose = (/** @type {LoadedFile['evaluate']} */ evaluate) => {
    loaded.evaluate = evaluate;
    beforeFile?.(evaluate);
  };
  api.defaultExport = undefined;
  yield () =>
    loadProgram(run, text, EXPOSE)?.then((exported) => (api.defaultExport = exported?.default));
  yield* run.stepsAlone(MAX_STEPS);
  yield* windDown(run);
  removeProcessListeners();
  return loaded;
}

module.exports = { EXPOSE, isUnusable, loadUnseen };

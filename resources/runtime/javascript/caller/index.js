// Queuescope's own caller, for a file that only defines a limiter.
'use strict';

const { Run } = require('../run');
const { Check } = require('./check');
const { nameOfCaller, sourceOf } = require('./source');
const { isUnusable, loadUnseen } = require('./unseen');

/** @typedef {import('../messages').Start} Start */
/** @typedef {import('../messages').ToDriver} ToDriver */

const MAX_NAMES_LISTED = 8;

/** @param {string[]} tried @returns {ToDriver} */
function nothingFound(tried) {
  const names = tried.slice(0, MAX_NAMES_LISTED);
  if (tried.length > names.length) names.push(`${tried.length - names.length} more`);
  const list = new Intl.ListFormat('en-GB').format(names);
  const detail = list ? `It tried ${list}.` : 'The file defines no function or class.';
  const text = `No limiter was found that Queuescope can call. ${detail}`;
  return { type: 'error', line: 0, text, kind: 'cannot_run' };
}

/** @param {import('./unseen').LoadedFile} loaded @returns {ToDriver} */
function chooseCaller(loaded) {
  if (loaded.failure && isUnusable(loaded)) return loaded.failure;
  const { find, others, tried } = require('./finder').findLimiter(loaded);
  if (loaded.failure && (!find || (find.trial.errors > 0 && !find.trial.hasStartedAll)))
    return loaded.failure;
  if (!find) return nothingFound(tried);

  const { call, trial } = find;
  const hardCases = [];
  // Only a limiter that passes errors on can be expected to survive them.
  const passesErrors = trial.givesResults || (call.shape === 'list' && trial.givesPromise);
  if (passesErrors && !trial.callsBack && call.list !== 'urls') hardCases.push('throws');
  if (!call.takesItems) hardCases.push('same_step');
  return {
    type: 'caller',
    call: call.text,
    source: sourceOf(call, trial, loaded.run.start.source),
    takes_items: call.takesItems,
    gives_results: trial.givesResults,
    hard_cases: hardCases,
    other_calls: others.slice(0, MAX_NAMES_LISTED),
  };
}

/** @param {Start} start @returns {import('../event_loop').Steps<Run>} */
function* answerWithCaller(start) {
  const loaded = yield* loadUnseen(start, start.source);
  /** @type {ToDriver} */
  let answer = nothingFound([]);
  yield () => (answer = chooseCaller(loaded));
  const run = new Run(start);
  run.endWith(answer);
  return run;
}

/** @param {Start} start @returns {import('../event_loop').Steps<Run>} */
function* startCaller(start) {
  if (start.hard_case === 'lesson') return yield* require('./lesson').startLessonCaller(start);
  const { source, caller = '' } = start;
  const loaded = yield* loadUnseen(start, `${source.replace(/\n$/, '')}\n${caller}`);
  const run = new Run(start, { file: loaded.run.file });
  run.clock.head = Math.ceil(loaded.run.clock.now / 1e6) * 1e6;
  if (loaded.failure && isUnusable(loaded)) run.endWith(loaded.failure);
  else {
    const check = (run.check = new Check(run));
    run.isMainWaiting = true;
    yield async () => {
      await loaded.evaluate(nameOfCaller(caller))(check);
      run.isMainWaiting = false;
    };
  }
  return run;
}

module.exports = { answerWithCaller, startCaller };

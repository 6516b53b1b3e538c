// Finds the limiter in a file, by trying calls and watching what happens.
'use strict';

const { Run } = require('../run');
const { toJavaScript } = require('../typescript');
const { withinBounds } = require('./bounds');
const { Call, renamePlaceholders, splitLastCall } = require('./call');
const { ACQUIRE, RELEASE, callsOf, methodsOf, textOf, usesOf } = require('./candidates');
const { isThenable } = require('./outcomes');
const { tryCall } = require('./trial');

/** @typedef {import('./unseen').LoadedFile} LoadedFile */
/** @typedef {import('./trial').Trial} Trial */
/** @typedef {{ name: string, value: any, isExported: boolean }} Definition */
/** @typedef {{ call: Call, trial: Trial, score: number, isSure: boolean }} Find */

const SMALL_LIMIT = 2;
const LARGE_LIMIT = 4;
/** Each takes real time, of which the search has a few seconds. */
const MAX_CUT_OFFS = 2;
const MIN_OWN_METHOD_LENGTH = 40;
const LIMITER_NAME = /limit|pool|concurr|sema|queue|schedul|parallel|throttl|batch|gate/i;
const HELPER_NAME = /retry|sleep|delay|debounce|memo|timeout|once|^main\b|^demo|^test/i;

/** The functions, classes and objects that the user has written. @param {LoadedFile} loaded */
function definitionsIn({ run, evaluate }) {
  const code = toJavaScript(run.file.path, run.file.text);
  /** @param {string} name */
  const valueOf = (name) => {
    try {
      return evaluate(name);
    } catch {
      return undefined;
    }
  };
  const words = new Set(code.match(/[A-Za-z_$][\w$]*/g));
  for (const word of ['this', 'arguments', 'exports', 'module', 'debugger']) words.delete(word);
  const exported = valueOf('module.exports');
  const names = [
    ...words,
    'module.exports',
    ...Object.keys(exported ?? {}).map((key) => `module.exports.${key}`),
    'queuescope.defaultExport',
  ];

  // Calling what a library or Node provides with made-up arguments could do harm.
  const isWritten = (/** @type {unknown} */ value) =>
    typeof value === 'function' && code.includes(textOf(value));
  // One of their methods may have the same text as the user's `() => {}`.
  const isOwnMethod = (/** @type {[string, Function]} */ [, method]) =>
    isWritten(method) && textOf(method).length >= MIN_OWN_METHOD_LENGTH;
  /** @type {Set<object>} */
  const seen = new Set([globalThis, process]);
  /** @type {Definition[]} */
  const definitions = [];
  /** @param {string} name @param {any} value */
  const add = (name, value) => {
    if (!(value instanceof Object) || seen.has(value)) return;
    seen.add(value);
    const methods = typeof value === 'function' || value === exported ? [] : methodsOf(value);
    if (!isWritten(value) && !methods.some(isOwnMethod)) return;
    const isExported =
      name.includes('.') ||
      [exported, ...Object.values(exported ?? {})].includes(value) ||
      RegExp(`\\bexport\\b[^=(;]*\\b${name.replaceAll('$', '\\$')}\\b`).test(code);
    definitions.push({ name, value, isExported });
  };
  for (const name of names) add(name, valueOf(name));
  for (const { name, value } of [...definitions]) {
    const isNamespace =
      typeof value === 'function' || Object.getPrototypeOf(value) === Object.prototype;
    for (const [key, member] of isNamespace ? methodsOf(value) : [])
      if (member.length > 1) add(`${name}.${key}`, member);
  }
  return definitions;
}

/**
 * Null unless it behaves as a limiter, if perhaps a wrong one.
 * @param {LoadedFile} loaded
 * @param {Call} call
 * @param {Trial} trial Its trial with the small limit.
 * @param {boolean} isNamed By the user, who need not be doubted.
 * @returns {Find | null}
 */
function judge(loaded, call, trial, isNamed) {
  const { text } = call;
  if (trial.started.size === 0) return null;
  const takesLimit = call.placeholders.has('limit');
  const followsLimit = takesLimit && tryCall(loaded, call, LARGE_LIMIT).peak > trial.peak;
  const isNamedLock =
    ACQUIRE.test(/[\w$]*(?=\((done)?\)$)/.exec(call.expression)?.[0] ?? '') &&
    RELEASE.test(call.afterwards);
  const isLimited = followsLimit || trial.isLimited;

  const isOneOfMany = call.shape === 'each' && !/\)[.(]/.test(text);
  if (call.shape === 'lock' && !isLimited && !isNamedLock) return null;
  if (!isNamed && !followsLimit) {
    const looksRight = LIMITER_NAME.test(text.replace(/\blimit(?=[,)]| \})/g, ''));
    if (!looksRight && (HELPER_NAME.test(text) || trial.started.size === 1)) return null;
    if (
      !looksRight &&
      !trial.isLimited &&
      (isOneOfMany || !takesLimit || call.placeholders.has('item'))
    )
      return null;
  }

  const endsWell = call.placeholders.has('done') && call.shape === 'list' ? trial.hasWaited : true;
  const merits = [
    [!trial.hasWrongItems, 400],
    [followsLimit, 200],
    [trial.hasStartedAll, 100],
    [isLimited, 50],
    [trial.errors === 0, 25],
    [trial.peak === SMALL_LIMIT, 12],
    [endsWell, 8],
    [takesLimit, 6],
    [trial.givesResults || trial.hasWaited, 3],
    [isNamedLock, 1],
  ];
  const score = merits.reduce((sum, [holds, worth]) => sum + Number(holds) * Number(worth), 0);
  const isFlawless = merits.slice(0, 8).every(([holds]) => holds);
  return {
    call,
    trial,
    score,
    isSure: isFlawless && (trial.givesResults || call.shape === 'lock'),
  };
}

/**
 * @param {LoadedFile} loaded
 * @param {Iterable<string>} calls
 * @param {boolean} isNamed
 */
function bestOf(loaded, calls, isNamed) {
  /** @type {Find | null} */
  let best = null;
  let cutOffs = 0;
  for (const text of calls) {
    const call = new Call(text);
    const trial = tryCall(loaded, call, SMALL_LIMIT);
    const find = judge(loaded, call, trial, isNamed);
    // A class that takes tasks is meant to be used so, even if it does that wrongly.
    if (
      find?.call.shape === 'lock' &&
      best?.trial.givesResults &&
      best.call.placeholders.has('limit')
    )
      break;
    if (find && find.score > (best?.score ?? -1)) best = find;
    if (best?.isSure || (trial.wasCutOff && ++cutOffs === MAX_CUT_OFFS)) break;
  }
  return best;
}

/**
 * Evaluates an expression with harmless values for the placeholders.
 * @param {LoadedFile} loaded
 * @param {string} expression
 * @returns {unknown}
 */
function make({ run, evaluate }, expression) {
  /** @type {Record<string, string>} */
  const values = { limit: '2', task: '(async () => {})', items: '[]', tasks: '[]', urls: '[]' };
  new Run(run.start, { isUnseen: true, file: run.file });
  let made;
  withinBounds(
    () => (made = evaluate(renamePlaceholders(expression, (name) => values[name] ?? name))),
  );
  if (!isThenable(made)) return made;
  /** @type {PromiseLike<unknown>} */ (made).then(undefined, () => {});
  return undefined;
}

/**
 * @param {LoadedFile} loaded
 * @param {string} text The user's: a name, what makes the limiter, or a whole call.
 */
function findNamed(loaded, text) {
  const maker = (/** @type {string} */ expression) => make(loaded, expression);
  function* calls() {
    if (!text.includes('(')) return yield* callsOf(text, maker(text), maker);
    if (new Call(text).shape !== 'lock' || text.includes(';')) yield text;
    const made = text.includes(';') ? undefined : maker(text);
    if (made instanceof Object) yield* usesOf(text, made);
  }
  return { find: bestOf(loaded, calls(), true), others: [], tried: [text] };
}

/**
 * Another public method that takes tasks, of the object whose method has been found.
 * @param {LoadedFile} loaded
 * @param {Definition & Find} found
 */
function otherMethodOf(loaded, { value, call }) {
  const [made, rest] = splitLastCall(call.expression) ?? [];
  const limiter = made && rest?.startsWith('.') ? make(loaded, made) : undefined;
  if (!made || !(limiter instanceof Object) || call.shape === 'lock') return [];
  const calls = [...usesOf(made, limiter)].filter((text) => {
    const method = /^\.([A-Za-z][\w$]*)\([^;]*$/.exec(text.slice(made.length))?.[1];
    return method && !`${textOf(value)} this${rest}`.includes(`this.${method}(`);
  });
  const other = bestOf(loaded, calls, false);
  return other?.isSure ? [other] : [];
}

/** @param {LoadedFile} loaded */
function findAny(loaded) {
  const definitions = definitionsIn(loaded);
  const finds = definitions.flatMap((definition) => {
    const calls = callsOf(definition.name, definition.value, (expression) =>
      make(loaded, expression),
    );
    const find = bestOf(loaded, calls, false);
    return find ? [{ ...definition, ...find }] : [];
  });
  /** Whether another limiter is built on it. @param {(typeof finds)[number]} inner */
  const isPart = (inner) =>
    finds.some(
      (outer) =>
        outer !== inner &&
        typeof outer.value === 'function' &&
        (outer.call.placeholders.has('limit') || !inner.call.placeholders.has('limit')) &&
        (outer.isExported || !inner.isExported) &&
        !HELPER_NAME.test(outer.name) &&
        textOf(outer.value)
          .match(/[\w$]+/g)
          ?.includes(inner.name),
    );
  /** @param {(typeof finds)[number]} find */
  const rank = (find) =>
    (isPart(find) ? 0 : 4000) +
    (find.call.placeholders.has('limit') ? 2000 : 0) +
    (find.isExported ? 1000 : 0) +
    find.score;
  finds.sort((one, other) => rank(other) - rank(one));
  const [find = null, ...rest] = finds;
  const others = [
    ...(typeof find?.value === 'function' ? otherMethodOf(loaded, find) : []),
    ...rest.filter((each) => !isPart(each) && each.call.placeholders.has('limit')),
  ].map(({ call }) => call.text);
  return { find, others, tried: definitions.map(({ name }) => name) };
}

/**
 * @param {LoadedFile} loaded
 * @returns {{ find: Find | null, others: string[], tried: string[] }}
 */
function findLimiter(loaded) {
  const call = loaded.run.start.call?.trim().replace(/;$/, '');
  return call ? findNamed(loaded, call) : findAny(loaded);
}

module.exports = { findLimiter };

// Lists the ways in which something might be a limiter, the likelier first.
'use strict';

const LIMIT =
  /limit|concurr|max|parallel|size|slots|permits|capacity|workers|threads|count|width|^[nk]$/i;
const HINTS = {
  limit: LIMIT,
  items: /item|arr|list|iter|input|values|ids|urls|data|coll|jobs/i,
  tasks: /s$|arr|list|queue/i,
  urls: /url|link/i,
  task: /fn|func|task$|mapper|iterat|worker$|handler|callback|cb|job$|work$|process|creator|^f$/i,
  item: /item|arg/i,
  done: /done|callback|cb|finish|complete/i,
};
const ACQUIRE = /acquire|take|wait|(?<!un)lock|enter|down|obtain|request|^p$/i;
const RELEASE = /release|leave|signal|unlock|exit|^up$|give|post|free|done|^v$/i;
const START = /start|run|exec|process|flush|drain|go|all/i;
const LABEL = /^(name|label|title|id|tag|prefix)$|Name$/;
const MAX_KEYS = 6;

/** @typedef {{ name: string, keys: string[] }} Parameter */

/** @param {Function} callable */
const textOf = (callable) => Function.prototype.toString.call(callable);

/** @param {Function} callable */
const isClass = (callable) =>
  /^class\b/.test(textOf(callable)) ||
  (/^function\s*[A-Z]/.test(textOf(callable)) && /\bthis\./.test(textOf(callable))) ||
  Object.getOwnPropertyNames(callable.prototype ?? {}).length > 1;

/**
 * Splits at the commas outside brackets, up to the bracket that closes the list.
 * @param {string} text
 */
function splitList(text) {
  const parts = [''];
  let depth = 0;
  for (const letter of text) {
    depth += Number('([{'.includes(letter)) - Number(')]}'.includes(letter));
    if (depth < 0) break;
    if (letter === ',' && depth === 0) parts.push('');
    else parts[parts.length - 1] += letter;
  }
  return parts.map((part) => part.trim()).filter(Boolean);
}

/**
 * With the keys that each may have, if it is an object of options.
 * @param {Function} callable
 * @returns {Parameter[]}
 */
function parametersOf(callable) {
  let text = textOf(callable).replace(/\/\*[^]*?\*\/|(?<!:)\/\/.*/g, '');
  if (/^class\b/.test(text)) {
    const at = text.search(/\bconstructor\s*\(/);
    const parent = Object.getPrototypeOf(callable);
    if (at < 0) return parent === Function.prototype ? [] : parametersOf(parent);
    text = text.slice(at);
  }
  const lone = /^(?:async\s+)?([\w$]+)\s*=>/.exec(text)?.[1];
  const nameIn = (/** @type {string} */ part) => /^[\w$]+/.exec(part)?.[0] ?? '';
  return (lone ? [lone] : splitList(text.slice(text.indexOf('(') + 1))).flatMap((part) => {
    if (part.startsWith('...')) return Array(3).fill({ name: '', keys: [] });
    if (part.startsWith('{'))
      return [{ name: '', keys: splitList(part.slice(1)).map(nameIn).filter(Boolean) }];
    const name = nameIn(part);
    const quoted = name.replaceAll('$', '\\$');
    const keys = [...text.matchAll(RegExp(`\\b${quoted}\\??\\.([\\w$]+)(?![\\w$(])`, 'g'))].map(
      (match) => match[1],
    );
    for (const [, list] of text.matchAll(RegExp(`\\{([^{}]*)\\}\\s*=\\s*${quoted}\\b`, 'g')))
      keys.push(...splitList(list).map(nameIn));
    if (/opt|conf|settings/i.test(name))
      keys.push(...(textOf(callable).match(/[\w$]+/g) ?? []).filter((word) => LIMIT.test(word)));
    return [{ name, keys: [...new Set(keys)].filter((key) => key && key !== 'length') }];
  });
}

/**
 * @template Each
 * @param {Each[]} list
 * @param {number} count
 * @returns {Each[][]} Each way to pick so many, in each order.
 */
function arrangements(list, count) {
  if (count === 0) return [[]];
  return list.flatMap((first, at) =>
    arrangements(
      list.filter((_, other) => other !== at),
      count - 1,
    ).map((rest) => [first, ...rest]),
  );
}

/**
 * @template Each
 * @param {Each[]} list
 * @param {(each: Each) => number | boolean} merit
 */
const bestFirst = (list, merit) =>
  [...list].sort((one, other) => Number(merit(other)) - Number(merit(one)));

/**
 * Each way to pass these placeholders, such as `(items, task, { concurrency: limit })`.
 * @param {Parameter[]} parameters
 * @param {(keyof HINTS)[]} values
 * @returns {string[]}
 */
function argumentLists(parameters, values) {
  if (parameters.length > values.length && values.length > 0 && LABEL.test(parameters[0].name))
    return argumentLists(parameters.slice(1), values).map((list) => `('-', ${list.slice(1)}`);
  /** @type {{ text: string, fits: number }[]} */
  const lists = [];
  const keysOf = (/** @type {Parameter} */ { keys }) =>
    bestFirst(keys, (key) => LIMIT.test(key)).slice(0, MAX_KEYS);
  for (const order of values.length <= parameters.length
    ? arrangements(values, values.length)
    : []) {
    const fits = order.filter((value, at) => HINTS[value].test(parameters[at].name)).length;
    const at = order.indexOf('limit');
    if (at < 0 || parameters[at].name || parameters[at].keys.length === 0)
      lists.push({ text: order.join(', '), fits });
    for (const key of at < 0 ? [] : keysOf(parameters[at])) {
      const text = order
        .map((value) => (value === 'limit' ? `{ ${key}: limit }` : value))
        .join(', ');
      lists.push({ text, fits: fits + Number(LIMIT.test(key)) });
    }
  }
  if (parameters.length === 1 && values.length > 1) {
    for (const keys of arrangements(keysOf(parameters[0]), values.length)) {
      const fits = values.filter((value, at) => HINTS[value].test(keys[at])).length;
      lists.push({
        text: `{ ${values.map((value, at) => `${keys[at]}: ${value}`).join(', ')} }`,
        fits,
      });
    }
  }
  return bestFirst(lists, ({ fits }) => fits).map(({ text }) => `(${text})`);
}

/**
 * The calls of one function or method that do the whole job.
 * @param {string} callee
 * @param {Function} callable
 * @param {'limit'[]} limit Empty if the limit has been given already, or is fixed.
 */
function* directCalls(callee, callable, limit) {
  const parameters = parametersOf(callable);
  /** @type {(keyof HINTS)[][]} */
  const shapes = [['task'], ['items', 'task'], ['tasks'], ['urls']];
  for (const shape of shapes) {
    const lists = argumentLists(parameters, [...shape, ...limit]);
    yield* lists.map((list) => callee + list);
    if (shape[0] !== 'task' && parameters.length > shape.length + limit.length)
      yield* lists.map((list) => callee + list.replace(/\)$/, ', done)'));
  }
}

/** @param {any} object @returns {[string, Function][]} */
function methodsOf(object) {
  /** @type {Map<string, Function>} */
  const methods = new Map();
  const builtIn = [null, Object.prototype, Function.prototype, Array.prototype, Promise.prototype];
  for (let owner = object; !builtIn.includes(owner); owner = Object.getPrototypeOf(owner)) {
    if (owner === require('node:events').prototype) break;
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(owner))) {
      const isMethod = typeof value === 'function' && !textOf(value).startsWith('class');
      if (
        isMethod &&
        name !== 'constructor' &&
        /^[A-Za-z_$][\w$]*$/.test(name) &&
        !methods.has(name)
      )
        methods.set(name, value);
    }
  }
  const texts = [...methods.values()].map(textOf).join();
  return bestFirst(
    [...methods],
    ([name]) => !name.startsWith('_') && !texts.includes(`this.${name}(`),
  );
}

/**
 * The uses of something that has been made with its limit.
 * @param {string} made An expression.
 * @param {unknown} value What it gives.
 */
function* usesOf(made, value) {
  const methods = methodsOf(value);
  const plain = methods.filter(([, method]) => method.length === 0).map(([name]) => name);
  const starts = bestFirst(plain, (name) => START.test(name));
  const ours = new Set(made.match(/\b(tasks?|items|urls)\b(?=[,)]| \})/g));

  if (ours.has('items') || ours.has('tasks') || ours.has('urls')) {
    yield* starts.map((name) => `${made}.${name}()`);
    return;
  }
  if (ours.has('task')) {
    if (typeof value === 'function') yield `${made}(item)`;
    for (const [name] of methods) yield* [`${made}.${name}(item)`, `${made}.${name}(items)`];
    return;
  }
  if (typeof value === 'function') yield* [...directCalls(made, value, []), `${made}(task)(item)`];
  for (const [name, method] of methods) yield* directCalls(`${made}.${name}`, method, []);
  for (const [name, method] of methods) {
    if (parametersOf(method).length === 0) continue;
    yield `${made}.${name}(task)(item)`;
    yield* starts
      .filter((start) => start !== name)
      .map((start) => `${made}.${name}(task); ${start}()`);
  }

  const short = methods.filter(([, method]) => method.length <= 1);
  if (typeof value === 'function' && value.length === 0) yield `${made}(); slot()`;
  for (const [acquire, method] of bestFirst(short, ([name]) => ACQUIRE.test(name))) {
    for (const [release, { length }] of bestFirst(short, ([name]) => RELEASE.test(name))) {
      if (release === acquire) continue;
      const releases = length > 0 ? [`${release}(slot)`, `${release}()`] : [`${release}()`];
      for (const waits of method.length > 0 ? ['()', '(done)'] : ['()'])
        yield* releases.map((each) => `${made}.${acquire}${waits}; ${each}`);
    }
    yield* ['slot()', 'slot.release()', 'slot[1]()'].map((each) => `${made}.${acquire}(); ${each}`);
  }
}

/**
 * @param {string} name An expression.
 * @param {unknown} value What it gives.
 * @param {(expression: string) => unknown} make Gives undefined if the expression fails.
 * @returns {Generator<string>}
 */
function* callsOf(name, value, make) {
  if (typeof value !== 'function') return yield* usesOf(name, value);
  const parameters = parametersOf(value);
  const callee = isClass(value) ? `new ${name}` : name;
  const mayMake = !/^async\b|^function\s*\*/.test(textOf(value));
  /** @param {(keyof HINTS)[]} values */
  function* made(values) {
    for (const list of mayMake ? argumentLists(parameters, values) : []) {
      const limiter = make(callee + list);
      if (limiter instanceof Object && !Array.isArray(limiter))
        yield* usesOf(callee + list, limiter);
    }
  }
  if (callee === name) yield* directCalls(name, value, ['limit']);
  yield* made(['limit']);
  yield* made(['task', 'limit']);
  yield* made(['tasks', 'limit']);
  yield* made(['items', 'task', 'limit']);
  if (callee === name) yield* directCalls(name, value, []);
  yield* made([]);
}

module.exports = { ACQUIRE, RELEASE, callsOf, usesOf, methodsOf, textOf };

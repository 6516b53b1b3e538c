// A call says how a limiter is used, in the names `limit`, `items`, `task` and so on:
//
//   asyncPool(limit, items, task)                 one call for all jobs; also `tasks` or `urls`
//   sendAll(tasks, limit, done)                   the same, with a callback for the end
//   pLimit(limit)(task)                           one call for each job, of a limiter made once
//   limitFunction(task, limit)(item)              the same, where the limiter is given the task
//   new Scheduler(limit).add(task); start()       all jobs are added, and then a method is called
//   new Semaphore(limit).acquire(); release()     or `acquire(done)`, or `release(slot)`
//   new Semaphore(limit).acquire(); slot()        the slot releases itself; or `slot.release()`
'use strict';

/** A name that is no property and no key. */
const NAME = /(?<![\w$]|[^.]\.)[A-Za-z_$][\w$]*(?![\w$]|\s*:)/g;
const PLACEHOLDERS = ['limit', 'items', 'item', 'task', 'tasks', 'urls', 'done'];

/**
 * Whether the name stands for something of ours, and not for a limiter that is called the same.
 * @param {string} name
 * @param {number} at
 * @param {string} text
 */
function isPlaceholder(name, at, text) {
  const after = text.slice(at + name.length).trimStart()[0];
  const isHead = /^\s*(new\s+)?$/.test(text.slice(0, at));
  if (name === 'limit' && (after === '(' || after === '.')) return false;
  return PLACEHOLDERS.includes(name) && !(isHead && after === '(');
}

/** @param {string} text */
function namesIn(text) {
  const names = { ours: new Set(), theirs: new Set() };
  for (const { 0: name, index } of text.matchAll(NAME))
    names[isPlaceholder(name, index, text) ? 'ours' : 'theirs'].add(name);
  return names;
}

/**
 * @param {string} text
 * @param {(name: string) => string} rename
 */
function renamePlaceholders(text, rename) {
  return text.replace(NAME, (name, at) => (isPlaceholder(name, at, text) ? rename(name) : name));
}

/**
 * Splits `new A(b).c(d)` into `new A(b)` and `.c(d)`. Null if there is only one call.
 * @param {string} text
 */
function splitLastCall(text) {
  let at = text.length;
  for (
    let depth = 0;
    at-- > 0 && (depth += Number(text[at] === ')') - Number(text[at] === '(')) > 0;

  );
  const end = text.lastIndexOf(')', at) + 1;
  return end > 0 ? [text.slice(0, end), text.slice(end)] : null;
}

class Call {
  /** @param {string} text */
  constructor(text) {
    const [first, afterwards = ''] = text.split(/;(?=[^;{}]*$)/).map((part) => part.trim());
    const { ours, theirs } = namesIn(first);
    this.text = text;
    /** The expression before the semicolon, and the call after it. */
    this.expression = first;
    this.afterwards = afterwards;
    this.placeholders = ours;
    this.usersNames = theirs;
    this.list = ['items', 'tasks', 'urls'].find((name) => ours.has(name));
    /** @type {'list' | 'each' | 'batch' | 'lock'} */
    this.shape = 'lock';
    if (this.list) this.shape = 'list';
    else if (ours.has('task')) this.shape = afterwards ? 'batch' : 'each';
  }

  get takesItems() {
    return this.shape === 'list' || this.shape === 'batch';
  }
}

module.exports = { Call, renamePlaceholders, splitLastCall };

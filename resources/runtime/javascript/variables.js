// Tells the driver of the program's variables as they change. No text leaves the program unless it
// is written in its file, since a recording must hold no secret.
'use strict';

const { isMap, isProxy, isSet } = require('node:util/types');
const { Scopes } = require('./scopes');

const MAX_VARIABLES = 100;
const MAX_DEPTH = 2;
const MAX_FIELDS = 50;
const MAX_WORD = 24;
/** Those of p-limit and p-queue. No getter of the user's is called: it might change something. */
const COUNTERS = ['activeCount', 'pendingCount', 'pending', 'size'];
const COUNTED = /#?\b[\w$]+(?=\+\+|--|\s*[-+]=|\.(push|add)\()|(?<=(\+\+|--)(this\.)?)#?[\w$]+/g;
const SECRET_NAME = /KEY|TOKEN|SECRET|PASS|PIN|OTP/i;
const MIN_SECRET_DIGITS = 4;
const UNREADABLE = Symbol('unreadable');

/**
 * @typedef {object} Reading
 * @property {string} name
 * @property {string} value
 * @property {string} owner
 * @property {boolean} isCounter The file counts it up or down, or adds to it. So it is shown even
 *   if it is the same after every step.
 */

/** @param {() => unknown} reader It throws until its declaration has run. */
function read(reader) {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return reader();
  } catch {
    return UNREADABLE;
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** @param {number} count */
const items = (count) => (count === 1 ? '1 item' : `${count} items`);

/** @param {unknown} value @returns {value is object} */
const isObject = (value) => Object(value) === value;

/**
 * @param {object} object
 * @param {string} name
 */
const getterOf = (object, name) =>
  (
    Object.getOwnPropertyDescriptor(object, name) ??
    Object.getOwnPropertyDescriptor(Object.getPrototypeOf(object) ?? {}, name)
  )?.get;

class Variables {
  /** @type {Map<string, Reading & { since: number, id: number }>} The id is -1 until it changes. */
  #known = new Map();
  /** @type {Set<string>} The keys of those that exist more than once. */
  #dropped = new Set();
  /** @type {WeakSet<object>} Too large to look through after each step. */
  #large = new WeakSet([globalThis, process, process.env]);
  #told = 0;

  /** @param {import('./run').Run} run */
  constructor(run) {
    this.text = run.file.text;
    this.words = new Set(this.text.match(/[\p{L}\d_$]+/gu));
    this.reassigned = new Set(this.text.match(/(?<!const\s{1,9}|[\w$.])[\w$]+(?=\s*=[^=>])/g));
    this.counted = new Set(this.text.match(COUNTED));
    this.secrets = new Set(
      Object.entries(process.env)
        .filter(([name, value = '']) => SECRET_NAME.test(name) && value.length >= MIN_SECRET_DIGITS)
        .map(([, value]) => Number(value))
        .filter(Boolean),
    );
    this.scopes = new Scopes(run.file);
  }

  /**
   * The messages about what has changed since the last call.
   * @param {number} step
   */
  changes(step) {
    /** @type {import('./messages').ToDriver[]} */
    const messages = [];
    const readings = this.#readAll();
    for (const [key, reading] of readings)
      if (!this.#known.has(key)) this.#known.set(key, { ...reading, since: step, id: -1 });
    for (const [key, known] of this.#known) {
      const value = readings.get(key)?.value ?? '';
      if (this.#dropped.has(known.owner)) {
        this.#known.delete(key);
        if (known.id >= 0) messages.push({ type: 'variable_set', variable: known.id, value: null });
      } else if (known.id < 0 && !value) {
        this.#known.delete(key);
      } else {
        if (
          known.id < 0 &&
          (value !== known.value || known.isCounter) &&
          this.#told < MAX_VARIABLES
        ) {
          known.id = this.#told++;
          const { name, since } = known;
          messages.push({ type: 'variable_found', name, value: known.value, since_step: since });
        }
        if (known.id >= 0 && value !== known.value) {
          known.value = value;
          messages.push({ type: 'variable_set', variable: known.id, value });
        }
      }
    }
    return messages;
  }

  #readAll() {
    /** @type {Map<string, Reading>} */
    const readings = new Map();
    const seen = new Set();
    let isCopy = false;
    /** @param {string} owner @param {string} name @param {unknown} value */
    const visit = (owner, name, value, depth = 0) => {
      if (isObject(value) && (seen.has(value) || isProxy(value))) return;
      seen.add(value);
      const text = this.#describe(value);
      const isCounter =
        (!isCopy || isObject(value) || depth > 0) && this.counted.has(name.split('.').at(-1) ?? '');
      if (text) readings.set(`${owner} ${name}`, { name, value: text, owner, isCounter });
      else if (isObject(value) && depth < MAX_DEPTH) {
        for (const [field, inner] of this.#fieldsOf(value))
          visit(owner, `${name}.${field}`, inner, depth + 1);
      }
    };
    for (const [key, { name, readers, mayBeCopy }] of this.scopes.variables) {
      if (this.#dropped.has(key)) continue;
      isCopy = mayBeCopy;
      const [value, ...others] = readers.map(read);
      if (others.some((other) => !Object.is(other, value))) this.#dropped.add(key);
      else if (!(mayBeCopy && isObject(value) && this.reassigned.has(name)))
        read(() => visit(key, name, value));
    }
    return readings;
  }

  /** Empty for what has no short description. @param {unknown} value */
  #describe(value) {
    if (typeof value === 'number')
      return this.secrets.has(value) ? 'a number' : String(Number(value.toFixed(3)));
    if (typeof value === 'boolean' || value === null) return String(value);
    if (typeof value === 'string') {
      const isWritten =
        value.length <= MAX_WORD &&
        ['"', "'", '`'].some((quote) => this.text.includes(quote + value + quote));
      return isWritten ? JSON.stringify(value) : 'text';
    }
    if (Array.isArray(value)) return items(value.length);
    if (isSet(value) || isMap(value))
      return items(Reflect.get(isSet(value) ? Set.prototype : Map.prototype, 'size', value));
    return '';
  }

  /**
   * Those that the file names, and the counters of libraries.
   * @param {object} object
   * @returns {[string, unknown][]}
   */
  #fieldsOf(object) {
    if (this.#large.has(object) || ArrayBuffer.isView(object)) return [];
    const names = Object.keys(object);
    if (names.length > MAX_FIELDS) this.#large.add(object);
    /** @type {[string, unknown][]} */
    const fields = [];
    for (const name of names.length > MAX_FIELDS ? [] : names) {
      const own = this.words.has(name) && Object.getOwnPropertyDescriptor(object, name);
      if (own && 'value' in own) fields.push([name, own.value]);
    }
    for (const name of COUNTERS) {
      const getter = getterOf(object, name);
      if (getter && !this.text.includes(`get ${name}`))
        fields.push([name, read(() => getter.call(object))]);
    }
    for (const [name, reader] of this.scopes.privateFields.get(object) ?? [])
      fields.push([name, read(reader)]);
    return fields;
  }
}

module.exports = { Variables };

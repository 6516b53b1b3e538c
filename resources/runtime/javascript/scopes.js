// Finds the program's variables, which only a debugger can see. It stops the program a few times
// at each call in its file, and makes a function for each variable there that reads it from then on.
'use strict';

const STOPS_AT_A_PLACE = 3;
const MAX_STOPS = 150;
const MAX_READERS = 6;
const MAX_FRAMES = 4;
const HANDOVER = Symbol.for('queuescope.readers');
const MODULE_PARAMETERS = ['exports', 'require', 'module', '__filename', '__dirname'];

/** @typedef {import('node:inspector').Debugger.CallFrame} CallFrame */

/**
 * @typedef {object} Variable
 * @property {string} name
 * @property {(() => unknown)[]} readers If they disagree, it exists more than once.
 * @property {boolean} mayBeCopy A variable that no closure shares is read as it was at the stop.
 */

/** @type {any} */
let session;
/** @type {((frames: CallFrame[]) => void) | null} */
let onStop = null;

/** In its own thread, a session answers at once. @param {string} method @returns {any} */
function ask(method, parameters = {}) {
  let answer;
  session.post(method, parameters, (/** @type {unknown} */ _error, /** @type {any} */ result) => {
    answer = result;
  });
  return answer;
}

/** @param {(frames: CallFrame[]) => void} action */
function whileStopped(action) {
  if (!session) {
    session = new (require('node:inspector').Session)();
    session.connect();
    session.on('Debugger.paused', (/** @type {any} */ { params }) => {
      onStop?.(params.callFrames);
      ask('Debugger.resume');
    });
    ask('Debugger.enable');
  }
  onStop = action;
  // eslint-disable-next-line no-debugger
  debugger;
  onStop = null;
}

/** @param {import('node:inspector').Runtime.RemoteObject} object */
const propertiesOf = ({ objectId }) =>
  ask('Runtime.getProperties', { objectId, ownProperties: true }) ?? {};

/**
 * @param {CallFrame} frame
 * @param {string[]} expressions
 * @returns {(() => unknown)[]}
 */
function readersIn({ callFrameId }, expressions) {
  if (expressions.length === 0) return [];
  const list = expressions.map((each) => `() => ${each}`).join();
  const expression = `void (globalThis[Symbol.for('${HANDOVER.description}')] = [${list}])`;
  ask('Debugger.evaluateOnCallFrame', { callFrameId, expression, silent: true });
  const readers = Reflect.get(globalThis, HANDOVER) ?? [];
  Reflect.deleteProperty(globalThis, HANDOVER);
  return readers;
}

class Scopes {
  /** @type {Map<string, Variable>} By the place of its scope and its name, outer scopes first. */
  variables = new Map();
  /** @type {WeakMap<object, [string, () => unknown][]>} */
  privateFields = new WeakMap();
  /** @type {Map<string, number>} */
  #stopsByPlace = new Map();
  #stops = 0;

  /** @param {import('./stack').MainFile} file */
  constructor(file) {
    this.file = file;
  }

  /** @param {import('./stack').Frame} call One in the file that is under way. */
  searchFrom(call) {
    const line = call.getLineNumber();
    const column = call.getColumnNumber();
    const stops = this.#stopsByPlace.get(`${line}:${column}`) ?? 0;
    if (stops >= STOPS_AT_A_PLACE || this.#stops >= MAX_STOPS || !process.features.inspector)
      return;
    this.#stopsByPlace.set(`${line}:${column}`, stops + 1);
    this.#stops++;
    whileStopped((frames) => {
      const script = frames.find(
        ({ location }) =>
          location.lineNumber + 1 === line && Number(location.columnNumber) + 1 === column,
      )?.location.scriptId;
      const own = frames.filter(({ location }) => location.scriptId === script);
      for (const frame of own.slice(0, MAX_FRAMES).reverse()) this.#search(frame);
    });
  }

  /** @param {CallFrame} frame */
  #search(frame) {
    /** @type {Map<string, { place: string, mayBeCopy: boolean }>} */
    const visible = new Map();
    let isInFrame = true;
    for (const { type, object, startLocation: start } of frame.scopeChain) {
      if (type === 'global' || type === 'with') continue;
      const isAtStart = !start?.lineNumber && !start?.columnNumber;
      const isFile = type === 'module' || (isAtStart && (type === 'local' || type === 'closure'));
      const place = isFile ? '' : `${start?.lineNumber}:${start?.columnNumber}`;
      for (const { name } of propertiesOf(object).result?.reverse() ?? []) {
        if (!visible.has(name) && name !== 'arguments' && !MODULE_PARAMETERS.includes(name))
          visible.set(name, { place, mayBeCopy: isInFrame && !isFile });
      }
      isInFrame &&= type !== 'local';
    }
    // Those of the file exist only once, so one reader will do.
    const found = [...visible]
      .filter(([name, { place }]) => place || !this.variables.has(` ${name}`))
      .reverse();
    const readers = readersIn(
      frame,
      found.map(([name]) => name),
    );
    readers.forEach((reader, index) => {
      const [name, { place, mayBeCopy }] = found[index];
      this.#add(`${place} ${name}`, name, reader, mayBeCopy);
    });
    const { className = 'Object', type } = frame.this;
    if (type === 'object' && this.file.text.includes(`class ${className}`))
      this.#searchThis(frame, className);
  }

  /**
   * @param {CallFrame} frame
   * @param {string} className
   */
  #searchThis(frame, className) {
    /** @type {string[]} */
    const names = (propertiesOf(frame.this).privateProperties ?? [])
      .filter((/** @type {any} */ field) => field.value)
      .map((/** @type {any} */ field) => field.name);
    const [self, ...fields] = readersIn(frame, ['this', ...names.map((name) => `this.${name}`)]);
    if (!self) return;
    this.#add(`class ${className}`, className, self, false);
    this.privateFields.set(
      /** @type {object} */ (self()),
      fields.map((reader, index) => [names[index], reader]),
    );
  }

  /**
   * @param {string} key
   * @param {string} name
   * @param {() => unknown} reader
   * @param {boolean} mayBeCopy
   */
  #add(key, name, reader, mayBeCopy) {
    const variable = this.variables.get(key) ?? { name, readers: [], mayBeCopy };
    this.variables.set(key, variable);
    variable.mayBeCopy &&= mayBeCopy;
    if (variable.readers.length >= MAX_READERS) variable.readers.pop();
    variable.readers.push(reader);
  }
}

/** The program runs faster without a debugger. Readers that have been made go on working. */
function detachDebugger() {
  session?.disconnect();
  session = undefined;
}

module.exports = { Scopes, detachDebugger };

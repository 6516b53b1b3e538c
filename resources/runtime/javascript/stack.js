// Where in the user's file the program is.
'use strict';

const { sep } = require('node:path');
const { pathToFileURL } = require('node:url');

/**
 * @typedef {NodeJS.CallSite & {
 *   isAsync(): boolean,
 *   getEnclosingLineNumber(): number | null,
 *   getScriptNameOrSourceURL(): string | null,
 * }} Frame
 */

/** @param {Error} _error @param {NodeJS.CallSite[]} frames */
const keepFrames = (_error, frames) => frames;

/**
 * The calls under way, innermost first.
 * @param {Function} [above] Its own call is left out, with all that it has called.
 * @returns {Frame[]}
 */
function callStack(depth = 32, above = callStack) {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Error.prepareStackTrace = keepFrames;
  Error.stackTraceLimit = depth;
  const holder = { stack: /** @type {Frame[]} */ ([]) };
  Error.captureStackTrace(holder, above);
  const frames = holder.stack;
  Error.prepareStackTrace = prepareStackTrace;
  Error.stackTraceLimit = stackTraceLimit;
  return frames;
}

/** Empty for a function that is built into JavaScript. @param {Frame} frame */
const fileOf = (frame) => frame.getFileName() ?? '';

/** @param {string} file A path or a URL. */
const isLibrary = (file) =>
  file.includes('/node_modules/') || file.includes(`${sep}node_modules${sep}`);

/** Whether it is Node's or this runtime's. @param {string} file */
const isInternal = (file) => file.startsWith('node:') || file.startsWith(__dirname + sep);

/** Whether the user wrote it. @param {string} file */
const isOwn = (file) => file !== '' && !isInternal(file) && !isLibrary(file);

/** @param {Frame} frame */
const makesPromise = (frame) => frame.isConstructor() && frame.getFunctionName() === 'Promise';

/** The program's main file, which a stack names by its path or, if it is a module, by its URL. */
class MainFile {
  /** @type {string[] | undefined} */
  #lines;

  /**
   * @param {string} path
   * @param {string} text
   */
  constructor(path, text) {
    this.path = path;
    this.url = pathToFileURL(path).href;
    this.text = text;
  }

  /** @param {Frame} frame */
  holds(frame) {
    const name = frame.getScriptNameOrSourceURL();
    return name === this.path || name === this.url;
  }

  /** The innermost, or 0 if none of the calls is in this file. */
  lineIn(frames = callStack()) {
    return frames.find((frame) => this.holds(frame))?.getLineNumber() ?? 0;
  }

  /** @param {unknown} stack An error's. */
  lineInTrace(stack) {
    for (const row of String(stack).split('\n')) {
      const name = [this.url, this.path].find((each) => row.includes(each));
      const line = name && /^(?:\?run=\d+)?:(\d+)/.exec(row.slice(row.indexOf(name) + name.length));
      if (line) return Number(line[1]);
    }
    return 0;
  }

  get lines() {
    return (this.#lines ??= this.text.split('\n'));
  }

  /** @param {number} line */
  textAt(line) {
    return this.lines[line - 1] ?? '';
  }
}

module.exports = { MainFile, callStack, fileOf, isInternal, isLibrary, isOwn, makesPromise };

// Tells the waits of the user's own code from other timers, and finds their lines.
'use strict';

const { fileOf, isInternal, isOwn, makesPromise } = require('./stack');

/** @typedef {import('./stack').Frame} Frame */

/** @param {Frame[]} frames Those of a call that sets a timer. */
function isCalledByUser(frames) {
  const files = frames.map(fileOf);
  // `promisify` only passes a call on. Any other part of Node sets its timers for itself.
  const caller = files.find(
    (file) => file && (!isInternal(file) || /^node:(?!internal\/util$)/.test(file)),
  );
  return isOwn(caller ?? '');
}

/**
 * Whether it gives up on something, to judge by its words.
 * @param {import('./timers').Timer} timer
 */
function isDeadline({ callback, values }) {
  const errors = values.filter((value) => value instanceof Error);
  const text = [Function.prototype.toString.call(callback), ...errors].join(' ');
  if (/\.(abort|destroy)\(|process\.exit\(/.test(text)) return true;
  const fails = errors.length > 0 || /\brej\w*\(|Error\(/.test(text);
  return (
    fails && !/\bres(olve)?\(/.test(text) && /(?<!set|clear)time(d |d)?out|deadline/i.test(text)
  );
}

/**
 * The innermost line that is not inside a plain helper such as `sleep(ms)`.
 * @param {import('./stack').MainFile} file
 * @param {Frame[]} frames
 */
function lineOfWait(file, frames) {
  const promiseAt = frames.findIndex(makesPromise);
  const inner = frames.slice(0, Math.max(promiseAt, 0)).filter((frame) => file.holds(frame));
  if (promiseAt < 0 || inner.length > 1) return file.lineIn(frames);

  const [maker, caller] = frames.slice(promiseAt).filter((frame) => file.holds(frame));
  if (!maker) return file.lineIn(frames);
  const line = maker.getLineNumber() ?? 0;
  const isShort = line - (maker.getEnclosingLineNumber() ?? 0) <= 1;
  const isHelper =
    !/\bawait\b/.test(file.textAt(line)) ||
    /^(sleep|delay|wait|pause)$/i.test(maker.getFunctionName() ?? '');
  return caller && isShort && isHelper ? (caller.getLineNumber() ?? line) : line;
}

module.exports = { isCalledByUser, isDeadline, lineOfWait };

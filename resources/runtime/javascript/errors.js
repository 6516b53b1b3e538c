// What the driver is told about an error that ends the program.
'use strict';

const { inspect } = require('node:util');

/** @typedef {import('./messages').Failure} Failure */

/** The program cannot be loaded. The message is all that the user is told. */
class CannotRun extends Error {
  code = 'QUEUESCOPE_CANNOT_RUN';
}

const SLIPS = ['TypeError', 'ReferenceError', 'RangeError', 'SyntaxError', 'URIError'];
const LOADING_CODES =
  /MODULE_NOT_FOUND|^ERR_(REQUIRE_|UNKNOWN_(FILE|BUILTIN)|UNSUPPORTED_(DIR|ESM)|PACKAGE_|IMPORT_)/;
const BROWSER_NAMES = /^(window|document|XMLHttpRequest|alert|localStorage) is not defined/;

/** Whether it is of the kind that the language throws at a bug. @param {any} error */
function isSlip(error) {
  if (!(error instanceof Error)) return false;
  const isFailedRequest = error.message === 'fetch failed' || error.message === 'terminated';
  return (
    (SLIPS.includes(error.name) && !isFailedRequest) || ('syscall' in error && 'path' in error)
  );
}

/**
 * @param {import('./stack').MainFile} file
 * @param {string} name Of a module, or its path.
 */
function lineOfImport(file, name) {
  const last = name.split(/[\\/]/).at(-1) ?? name;
  return (
    1 + file.lines.findIndex((line) => /import|from|require/.test(line) && line.includes(last))
  );
}

/** @param {string} name */
function adviceForMissing(name) {
  const [, scoped] = /^(@[\w.-]+\/[\w.-]+|\w[\w.-]*)(\/|$)/.exec(name) ?? [];
  return scoped ? `. Install it with "npm install ${scoped}" in the program's folder.` : '';
}

/**
 * @param {any} error
 * @param {import('./run').Run} run
 * @returns {Failure}
 */
function describeError(error, { file, requests }) {
  if (!(error instanceof Error)) {
    const text = `Uncaught ${inspect(error, { depth: 0, breakLength: Infinity })}`;
    return { type: 'error', line: requests.lineOfLastFailure, text, kind: 'raised' };
  }
  const code = String(/** @type {any} */ (error).code);
  const line = file.lineInTrace(error.stack);
  const text = `${error.name}: ${error.message}`;
  if (code === 'QUEUESCOPE_CANNOT_RUN')
    return { type: 'error', line, text: error.message, kind: 'cannot_run' };
  if (LOADING_CODES.test(code)) {
    const name = /'(.+?)'(?![\p{L}\d])/u.exec(error.message)?.[1] ?? '\n';
    const cause = text.replace(/( imported from |\nRequire stack).*/s, '');
    const advice = code.endsWith('MODULE_NOT_FOUND') ? adviceForMissing(name) : '';
    return {
      type: 'error',
      line: line || lineOfImport(file, name),
      text: cause + advice,
      kind: 'cannot_run',
    };
  }
  if (BROWSER_NAMES.test(error.message)) {
    const advice = '. The program runs in Node, which does not have this part of a browser.';
    return { type: 'error', line, text: text + advice, kind: 'cannot_run' };
  }
  if (isBadSyntax(error)) return { type: 'error', line, text, kind: 'cannot_run' };
  const isMistake = isSlip(error) && !file.textAt(line).includes(`new ${error.name}(`);
  return {
    type: 'error',
    line: line || (isMistake ? 0 : requests.lineOfLastFailure),
    text,
    kind: isMistake ? 'mistake' : 'raised',
  };
}

/** Whether a file could not be compiled or linked, unlike bad JSON. @param {any} error */
function isBadSyntax(error) {
  const thrower = /^ +at .*/m.exec(error?.stack)?.[0] ?? 'node:internal/modules';
  return error?.name === 'SyntaxError' && /node:(internal\/(modules|vm)|vm)/.test(thrower);
}

module.exports = { CannotRun, describeError, isBadSyntax, isSlip };

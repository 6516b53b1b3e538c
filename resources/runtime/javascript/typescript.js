// Turns TypeScript into JavaScript that has everything on the same line as before.
'use strict';

const fs = require('node:fs');
const Module = require('node:module');
const path = require('node:path');
const { CannotRun } = require('./errors');

const BASE64 = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
const MAP_COMMENT = '//# sourceMappingURL=data:application/json;base64,';
/** A line break after one of these would end the statement. */
const BINDS_TO_NEXT = /\b(return|throw|yield|async|break|continue)\s*$/;
const IS_WINDOWS = process.platform === 'win32';
const HOW_TO_INSTALL = IS_WINDOWS
  ? 'The command "npm install --global esbuild" gets it.'
  : 'On Debian, "sudo apt install esbuild" gets it.';

/** @type {Map<string, string>} */
const compiled = new Map();

/** @param {string} file */
const isTypeScript = (file) => /\.[mc]?ts$/i.test(file);

/** The numbers in a segment of a source map. @param {string} segment */
function decodeSegment(segment) {
  const numbers = [];
  let value = 0;
  let shift = 0;
  for (const letter of segment) {
    const digit = BASE64.indexOf(letter);
    value += (digit & 31) << shift;
    shift += 5;
    if (digit & 32) continue;
    numbers.push(value & 1 ? -(value >> 1) : value >> 1);
    value = shift = 0;
  }
  return numbers;
}

/**
 * Breaks minified code into the lines that it came from. Then errors, marks and Node's own traces
 * need no source map.
 * @param {string} code
 * @param {string} mappings
 */
function restoreLines(code, mappings) {
  const groups = mappings.split(';');
  let line = 0;
  let sourceLine = 0;
  const rows = code.split('\n').map((row, index) => {
    let text = '';
    let copied = 0;
    let column = 0;
    for (const segment of groups[index]?.split(',') ?? []) {
      const [columns = 0, , lines = 0] = decodeSegment(segment);
      column += columns;
      sourceLine += lines;
      // A row that begins with a mapping may be in the middle of a template literal.
      if (sourceLine <= line || (column === 0 && index > 0)) continue;
      if (BINDS_TO_NEXT.test(row.slice(Math.max(column - 12, 0), column))) continue;
      text += row.slice(copied, column) + '\n'.repeat(sourceLine - line);
      copied = column;
      line = sourceLine;
    }
    line++;
    return text + row.slice(copied);
  });
  return rows.join('\n');
}

/**
 * @param {string} file
 * @param {number | string} line
 * @param {string} text
 */
function syntaxError(file, line, text) {
  return Object.assign(new CannotRun(`SyntaxError: ${text}`), { stack: `${file}:${line}` });
}

/**
 * On Windows, npm installs esbuild.cmd, which only a shell can start. Node runs its script instead.
 * @returns {string[]} The program and its first arguments.
 */
function esbuildCommand() {
  for (const entry of IS_WINDOWS ? (process.env.PATH ?? '').split(path.delimiter) : []) {
    const inFolder = (/** @type {string} */ name) => path.resolve(entry.replaceAll('"', ''), name);
    if (fs.existsSync(inFolder('esbuild.exe'))) return [inFolder('esbuild.exe')];
    if (!fs.existsSync(inFolder('esbuild.cmd'))) continue;
    // That of a global installation, and that of a project's node_modules/.bin.
    const scripts = ['node_modules/esbuild/bin/esbuild', '../esbuild/bin/esbuild'];
    const script = scripts.map(inFolder).find(fs.existsSync);
    if (script) return [process.execPath, script];
  }
  return ['esbuild'];
}

/**
 * Null if esbuild is not installed.
 * @param {string} file
 * @param {string} source
 */
function compileWithEsbuild(file, source) {
  const options = [
    '--loader=ts',
    '--minify-whitespace',
    '--legal-comments=none',
    '--sourcemap=inline',
    '--sources-content=false',
    '--log-level=error',
    '--color=false',
    // Otherwise fields move into the constructor, away from their lines.
    '--tsconfig-raw={"compilerOptions":{"useDefineForClassFields":true}}',
  ];
  const [program, ...first] = esbuildCommand();
  const { status, stdout, stderr } = require('node:child_process').spawnSync(
    program,
    [...first, ...options],
    { input: source, encoding: 'utf8', maxBuffer: Infinity, windowsHide: true },
  );
  if (status === null) return null;
  if (status !== 0) {
    const text = /\[ERROR\] (.*)/.exec(stderr)?.[1] ?? stderr.trim();
    throw syntaxError(file, /<stdin>:(\d+)/.exec(stderr)?.[1] ?? 0, text);
  }
  const at = stdout.lastIndexOf(MAP_COMMENT);
  const map = JSON.parse(Buffer.from(stdout.slice(at + MAP_COMMENT.length), 'base64').toString());
  return restoreLines(stdout.slice(0, at), map.mappings);
}

/**
 * Null if this Node cannot, as none can with an enum or a parameter property.
 * @param {string} file
 * @param {string} source
 * @returns {string | null}
 */
function stripWithNode(file, source) {
  try {
    return /** @type {any} */ (Module).stripTypeScriptTypes?.(source) ?? null;
  } catch (/** @type {any} */ error) {
    if (error.code !== 'ERR_INVALID_TYPESCRIPT_SYNTAX') return null;
    throw syntaxError(file, /^.*:(\d+)$/m.exec(error.stack)?.[1] ?? 0, error.message);
  }
}

/**
 * @param {string} file
 * @param {string} source
 */
function compile(file, source) {
  // esbuild comes first, since it also drops the imports of types that do not say `type`.
  let code;
  try {
    code = compileWithEsbuild(file, source);
  } catch (error) {
    code = stripWithNode(file, source);
    if (code === null) throw error;
  }
  code ??= stripWithNode(file, source);
  if (code !== null) return code;
  throw new CannotRun(
    `Node ${process.versions.node} cannot run this TypeScript without esbuild, which was not ` +
      `found. ${HOW_TO_INSTALL}`,
  );
}

/**
 * JavaScript is given back as it is.
 * @param {string} file
 * @param {string} source
 */
function toJavaScript(file, source) {
  if (!isTypeScript(file)) return source;
  const code = compiled.get(source) ?? compile(file, source);
  compiled.set(source, code);
  return code;
}

module.exports = { isTypeScript, toJavaScript };

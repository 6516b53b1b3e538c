// Hooks into Node's loader of ES modules. Before Node 22.15 they run in a thread of their own.
//
// Node keeps a module for as long as the process lives, so the user's get a new URL in each run.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { fileURLToPath, pathToFileURL } = require('node:url');
const vm = require('node:vm');
const { isLibrary } = require('./stack');
const { isTypeScript, toJavaScript } = require('./typescript');

/** A specifier that goes on with the URL and the code of the main file, as JSON. */
const MAIN = 'queuescope-main:';
const API_URL = 'queuescope:api';
const API = 'export const { arrivals } = queuescope; export default queuescope;';
const NODE_MAJOR = parseInt(process.versions.node);

/** For an answer that runs in a folder of its own, the node_modules that its original would see. */
const LIBRARIES = (process.env.QUEUESCOPE_LIBRARIES ?? '').split(path.delimiter).filter(Boolean);

/** @type {Int32Array} Holds the number of the run. */
let runNumber;
let main = { url: '', code: '' };

/**
 * As in Node 22, a .js file is a module if only a module can say what it says.
 * @param {string} file
 * @param {string} code
 */
function isModule(file, code) {
  if (/\.[mc][jt]s$/i.test(file)) return /\.m.s$/i.test(file);
  try {
    vm.compileFunction(code, ['exports', 'require', 'module', '__filename', '__dirname']);
    return false;
  } catch (error) {
    return /\b(import|export|await)\b/.test(code) || /already been declared/.test(String(error));
  }
}

/**
 * Adds a statement without moving any line.
 * @param {string} statement
 * @param {string} code
 */
const prepend = (statement, code) => statement + code.replace(/^\uFEFF?#!/, '//');

/**
 * Hides the number of the run from the module and from its stack traces.
 * @param {string} url
 * @param {string} code
 */
function asModule(url, code) {
  const filename = fileURLToPath(url);
  const meta = { url, filename, dirname: path.dirname(filename), main: url === main.url };
  const source = prepend(`Object.assign(import.meta, ${JSON.stringify(meta)});`, code);
  return { format: 'module', source: `${source}\n//# sourceURL=${url}`, shortCircuit: true };
}

/**
 * TypeScript names another of its files with the ending .js, or with none.
 * @param {string} specifier
 * @param {string} parent
 */
function withTypeScriptEnding(specifier, parent) {
  if (!specifier.startsWith('.') || !isTypeScript(new URL(parent).pathname)) return specifier;
  const names = [
    specifier,
    specifier.replace(/js$/, 'ts'),
    `${specifier}.ts`,
    `${specifier}/index.ts`,
  ];
  const isFile = (/** @type {string} */ name) =>
    fs.statSync(new URL(name, parent), { throwIfNoEntry: false })?.isFile();
  return names.find(isFile) ?? specifier;
}

/**
 * The place from which Node finds this package, if it is in one of the LIBRARIES.
 * @param {string} specifier
 */
function lookFrom(specifier) {
  const name = /^(@[^/]+\/)?\w[^/:]*(?=\/|$)/.exec(specifier)?.[0];
  const folder = name && LIBRARIES.find((library) => fs.existsSync(path.join(library, name)));
  return folder ? pathToFileURL(folder).href : null;
}

/** @param {string} url */
const isOwnUrl = (url) => url.startsWith('file:') && !isLibrary(url);

/** @param {string} url */
const forThisRun = (url) =>
  url.replace(/(?=#)|$/, `${url.includes('?') ? '&' : '?'}run=${runNumber[0]}`);

/** @param {{ runNumber: Int32Array }} data */
function initialize(data) {
  runNumber = data.runNumber;
}

/**
 * @param {string} specifier
 * @param {{ parentURL?: string, conditions: Iterable<string> }} context
 * @param {Function} next
 */
function resolve(specifier, context, next) {
  if (![...context.conditions].includes('import')) return next(specifier, context);
  if (specifier === 'queuescope') return { url: API_URL, shortCircuit: true };
  if (specifier.startsWith(MAIN)) {
    main = JSON.parse(specifier.slice(MAIN.length));
    return { url: forThisRun(main.url), shortCircuit: true };
  }
  const parent = context.parentURL ?? '';
  const found = isOwnUrl(parent)
    ? next(withTypeScriptEnding(specifier, parent), {
        ...context,
        parentURL: lookFrom(specifier) ?? parent,
      })
    : next(specifier, context);
  const renew = (/** @type {{ url: string }} */ result) =>
    isOwnUrl(result.url) && !/[?&]run=/.test(result.url)
      ? { ...result, url: forThisRun(result.url) }
      : result;
  return found instanceof Promise ? found.then(renew) : renew(found);
}

/**
 * @param {string} url
 * @param {{ format?: string }} context
 * @param {Function} next
 */
function load(url, context, next) {
  if (url === API_URL) return { format: 'module', source: API, shortCircuit: true };
  if (!isOwnUrl(url) || !/[?&]run=/.test(url)) return next(url, context);
  const plainUrl = url.replace(/[?&]run=\d+/, '');
  if (plainUrl === main.url) return asModule(plainUrl, main.code);
  const file = fileURLToPath(url);
  if (!/\.[mc]?[jt]s$/i.test(file)) return next(url, context);
  const code = toJavaScript(file, fs.readFileSync(file, 'utf8'));
  // A file of nothing but types compiles to nothing.
  const isEmpty = code.trim() === '';
  if (context.format === 'module' || isEmpty || isModule(file, code))
    return asModule(plainUrl, code);
  return next(url, { ...context, format: 'commonjs' });
}

/**
 * With hooks in the main thread, Node 22 to 24 may give imported CommonJS a `require` of another
 * kind, with which axios cannot load. Under this format it gets the usual one.
 * @param {string} url
 * @param {{ format?: string, conditions: Iterable<string> }} context
 * @param {Function} next
 */
function loadInMainThread(url, context, next) {
  const found = load(url, context, next);
  const isImported = found.format === 'commonjs' && [...context.conditions].includes('import');
  return isImported && NODE_MAJOR <= 24 ? { ...found, format: 'commonjs-sync' } : found;
}

module.exports = { initialize, resolve, load, loadInMainThread, isModule, prepend, MAIN };

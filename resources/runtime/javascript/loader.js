// Has Node run the program's text as if it were in its file, and anew each time.
'use strict';

const fs = require('node:fs');
const path = require('node:path');
const { pathToFileURL } = require('node:url');
const { isModuleNamespaceObject } = require('node:util/types');
const channel = require('./channel');
const { isBadSyntax } = require('./errors');
const { noteUndici } = require('./fetch');
const hooks = require('./module_hooks');
const { isOwn } = require('./stack');
const { toJavaScript } = require('./typescript');

/** Node has no public way to run CommonJS text under the name of a file. @type {any} */
const Module = require('node:module');

/** Interceptors on axios's shared instance would pile up from run to run. */
const CHANGES_LIBRARY = /\baxios\s*\.interceptors\b|\baxiosRetry\(\s*axios\b/;
const STRICT = /^(\s|\/\/.*\r?\n|#!.*\r?\n|\/\*([^*]|\*(?!\/))*\*\/)*['"]use strict['"]/;

const runNumber = new Int32Array(new SharedArrayBuffer(4));
let areHooksInstalled = false;

/** It takes a thread in older versions of Node, so a program without `import` does without. */
function installHooks() {
  if (areHooksInstalled) return;
  areHooksInstalled = true;
  hooks.initialize({ runNumber });
  if (Module.registerHooks)
    Module.registerHooks({ resolve: hooks.resolve, load: hooks.loadInMainThread });
  else Module.register(pathToFileURL(require.resolve('./module_hooks')), { data: { runNumber } });
}

function followCommonJs() {
  const { _compile: compile, require: load } = Module.prototype;
  Module.prototype._compile = function (
    /** @type {string} */ code,
    /** @type {string} */ file,
    /** @type {unknown[]} */ ...rest
  ) {
    if (isOwn(file) && /\bimport\s*\(/.test(code)) installHooks();
    const result = compile.call(this, code, file, ...rest);
    if (/node_modules[\\/]undici[\\/]index\.js$/.test(file)) noteUndici(this.exports);
    // Node keeps an ES module that was loaded with `require`, and its state.
    if (isOwn(file) && isModuleNamespaceObject(this.exports)) channel.send({ type: 'no_reuse' });
    return result;
  };
  Module.prototype.require = function (/** @type {string} */ name) {
    return name === 'queuescope' ? Reflect.get(globalThis, name) : load.call(this, name);
  };
  for (const ending of ['.ts', '.cts', '.mts']) {
    Module._extensions[ending] = (/** @type {any} */ made, /** @type {string} */ file) =>
      made._compile(toJavaScript(file, fs.readFileSync(file, 'utf8')), file);
  }
}

/**
 * @param {string} file
 * @param {string} code
 */
function runAsCommonJs(file, code) {
  const made = new Module('.');
  made.filename = file;
  made.path = path.dirname(file);
  made.paths = Module._nodeModulePaths(made.path);
  process.mainModule = require.cache[file] = made;
  made._compile(code, file, 'commonjs');
  made.loaded = true;
}

/**
 * The error of a module's syntax has no line, but Node prints one.
 * @param {string} code
 */
function lineOfBadSyntax(code) {
  const { stderr } = require('node:child_process').spawnSync(
    process.execPath,
    ['--input-type=module', '--check'],
    { input: code, encoding: 'utf8', windowsHide: true },
  );
  return Number(/^\S*\]:(\d+)$/m.exec(stderr)?.[1] ?? 0);
}

/**
 * @param {import('./run').Run} run
 * @param {string} code
 */
async function runAsModule(run, code) {
  const { file } = run;
  installHooks();
  process.mainModule = undefined;
  run.isMainWaiting = true;
  try {
    return await import(hooks.MAIN + JSON.stringify({ url: file.url, code, run: runNumber[0] }));
  } catch (/** @type {any} */ error) {
    if (isBadSyntax(error) && !file.lineInTrace(error.stack))
      error.stack = `${file.path}:${lineOfBadSyntax(code)}\n${error.stack}`;
    process.nextTick(() => {
      throw error;
    });
  } finally {
    run.isMainWaiting = false;
  }
}

/**
 * Gives what a module exports, once it has run.
 * @param {import('./run').Run} run
 * @param {string} source
 * @param {string} [firstStatement] Runs in the file's own scope, before the rest of it.
 */
function loadProgram(run, source, firstStatement = '') {
  const { path: file } = run.file;
  // The user's other files start afresh. Libraries would take too long to load again.
  for (const name of Object.keys(require.cache)) if (isOwn(name)) delete require.cache[name];
  runNumber[0]++;
  if (CHANGES_LIBRARY.test(source)) channel.send({ type: 'no_reuse' });

  const plain = toJavaScript(file, source);
  const directive = firstStatement && STRICT.test(plain) ? "'use strict';" : '';
  const code = hooks.prepend(directive + firstStatement, plain);
  return hooks.isModule(file, plain) ? runAsModule(run, code) : runAsCommonJs(file, code);
}

followCommonJs();

module.exports = { loadProgram };

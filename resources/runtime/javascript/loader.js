// Runs the program's text as if it were in its file, and anew each time.
'use strict';

const Module = require('node:module');
const path = require('node:path');
const { pathToFileURL } = require('node:url');
const vm = require('node:vm');

const PARAMETERS = ['exports', 'require', 'module', '__filename', '__dirname'];
const ONLY_IN_A_MODULE = /import statement|'export'|import\.meta|await is only/;

/**
 * Node has no public way to run text under the name of a file.
 * @param {string} file
 * @param {string} source
 */
function runAsCommonJs(file, source) {
  const made = /** @type {any} */ (new Module(file));
  made.filename = file;
  made.paths = /** @type {any} */ (Module)._nodeModulePaths(path.dirname(file));
  process.mainModule = made;
  made._compile(source, file);
  return made.exports;
}

/**
 * The error of a module's syntax has no line, but Node prints one.
 * @param {string} source
 */
function lineOfBadSyntax(source) {
  const { stderr } = require('node:child_process').spawnSync(
    process.execPath,
    ['--input-type=module', '--check'],
    { input: source, encoding: 'utf8' },
  );
  return Number(/^\S*\]:(\d+)$/m.exec(stderr)?.[1] ?? 0);
}

/** @param {import('./run').Run} run */
async function runAsModule(run) {
  const { file, source } = run.start;
  const importHere = runAsCommonJs(file, 'module.exports = (name) => import(name);');

  /** @param {string} name */
  async function link(name) {
    // Node keeps such a module, and whatever state it has, for as long as the process lives.
    if (/^(\.|\/|#|file:)/.test(name)) run.send({ type: 'no_reuse' });
    const { queuescope } = /** @type {any} */ (globalThis);
    const found =
      name === 'queuescope' ? { ...queuescope, default: queuescope } : await importHere(name);
    const names = Object.keys(found);
    const copy = new vm.SyntheticModule(names, () =>
      names.forEach((key) => copy.setExport(key, found[key])),
    );
    await copy.link(link);
    await copy.evaluate();
    return copy;
  }

  let program;
  try {
    program = new vm.SourceTextModule(source, {
      identifier: file,
      importModuleDynamically: /** @type {any} */ (link),
      initializeImportMeta: (meta) =>
        Object.assign(meta, {
          url: pathToFileURL(file).href,
          filename: file,
          dirname: path.dirname(file),
          main: true,
        }),
    });
  } catch (error) {
    return run.fail(error, lineOfBadSyntax(source));
  }
  await program.link(link).catch((error) => {
    const name = /'([^']+)'/.exec(error.message)?.[1] ?? '\n';
    run.fail(
      error,
      1 +
        source
          .split('\n')
          .findIndex((line) => /import|from/.test(line) && line.includes(path.basename(name))),
    );
  });
  if (!run.isOver) await program.evaluate();
}

/**
 * As in Node 22, a .js file is a module if only a module can say what it says.
 * @param {string} file
 * @param {string} source
 */
function isModule(file, source) {
  if (/\.[mc]js$/i.test(file)) return /\.mjs$/i.test(file);
  try {
    vm.compileFunction(source, PARAMETERS);
    return false;
  } catch (error) {
    return ONLY_IN_A_MODULE.test(String(error)) || parsesAsModule(source);
  }
}

/** @param {string} source */
function parsesAsModule(source) {
  try {
    return Boolean(new vm.SourceTextModule(source));
  } catch {
    return false;
  }
}

/** @param {import('./run').Run} run */
function runProgram(run) {
  const { file, source } = run.start;
  // The user's other files start afresh. Libraries would take too long to load again.
  for (const name of Object.keys(require.cache)) {
    if (!name.startsWith(__dirname) && !name.includes(`${path.sep}node_modules${path.sep}`))
      delete require.cache[name];
  }
  process.argv = [process.execPath, file];
  if (/\bimport\s*\(/.test(source)) run.send({ type: 'no_reuse' });
  if (isModule(file, source)) runAsModule(run).catch((error) => run.fail(error));
  else runAsCommonJs(file, source);
}

module.exports = { runProgram };

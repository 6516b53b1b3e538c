// Writes the caller that is shown under the user's code. check.js has the helpers that it uses.
'use strict';

const { renamePlaceholders, splitLastCall } = require('./call');

/**
 * What a limiter was seen to give.
 * @typedef {object} Habits
 * @property {boolean} givesPromise Each call gives one.
 * @property {boolean} givesResults
 */

/** @typedef {import('./call').Call} Call */

/**
 * In the lines, `@name` is a name of the caller's own.
 * @param {Call} call
 * @param {Habits} habits
 */
function bodyOf(call, { givesPromise, givesResults }) {
  const own = (/** @type {string} */ text) => renamePlaceholders(text, (name) => `@${name}`);
  const expression = own(call.expression);
  const [make, rest] = splitLastCall(expression) ?? [];
  const use = make ? `@limiter${rest}` : expression;
  const owner = make ? '@limiter.' : expression.replace(/[\w$]+\([^()]*\)$/, '');
  const making = make ? [`const @limiter = ${make};`] : [];
  const comment = '// A task requests its job, and rejects if that fails.';
  const taskOfItem = [comment, 'const @task = (job, ...more) => @check.request(job, more);'];
  const taskOfJob = [comment, 'const @task = (...more) => @check.request(@item, more);'];
  const sharesTask = call.placeholders.has('item');

  /** @param {string} outcome */
  const awaitAll = (outcome) => [
    'try {',
    `  const @outcome = await ${outcome};`,
    `  await @check.${givesResults ? 'gotResults' : 'ended'}(@outcome);`,
    '} catch (error) {',
    '  @check.stoppedWith(error);',
    '}',
  ];
  const awaitTasks = ['await @check.allTasksEnded();'];
  /** @param {string[]} lines */
  const indent = (lines) => lines.map((line) => `  ${line}`);
  /** @param {string[]} lines */
  const eachJob = (lines) => [
    '',
    '// This runs for each job, as it arrives.',
    'await @check.eachJob(async (@item) => {',
    ...indent(lines),
    '});',
  ];

  if (call.shape === 'list') {
    const lists = {
      items: ['const @items = @check.allJobs();', ...taskOfItem],
      tasks: [
        comment,
        'const @tasks = @check.allJobs().map(',
        '  (job) => (...more) => @check.request(job, more),',
        ');',
      ],
      urls: ['const @urls = @check.allUrls();'],
    };
    const list = lists[/** @type {keyof lists} */ (call.list)];
    if (call.placeholders.has('done'))
      return [
        ...list,
        '',
        `await new Promise((@done) => ${expression})`,
        '  .then(@check.calledBack, @check.stoppedWith);',
      ];
    if (givesPromise) return [...list, '', ...awaitAll(expression)];
    return [...list, '', `${expression};`, ...(call.list === 'urls' ? [] : awaitTasks)];
  }

  if (call.shape === 'lock') {
    const waits = call.placeholders.has('done') ? `new Promise((@done) => ${use})` : use;
    const release = call.afterwards.replace(/\bslot\b/, '@slot');
    return [
      ...making,
      ...eachJob([
        `${release.includes('@slot') ? 'const @slot = ' : ''}await ${waits};`,
        'try {',
        '  await @check.request(@item);',
        '} catch {',
        '  // A request that fails must give its slot back too.',
        '} finally {',
        `  ${release.startsWith('@slot') ? '' : owner}${release};`,
        '}',
      ]),
    ];
  }

  const setUp = [...(sharesTask ? taskOfItem : []), ...making];
  const task = sharesTask ? [] : taskOfJob;
  if (call.shape === 'batch') {
    const start = owner + call.afterwards;
    return [
      ...setUp,
      'for (const @item of @check.allJobs()) {',
      ...indent([...task, `@check.ignore(${use});`]),
      '}',
      '',
      ...(givesResults ? awaitAll(start) : [`@check.ignore(${start});`, ...awaitTasks]),
    ];
  }

  if (!givesResults)
    return [...setUp, ...eachJob([...task, `@check.ignore(${use});`]), ...awaitTasks];
  return [
    ...setUp,
    ...eachJob([
      ...task,
      'try {',
      `  @check.gotResult(@item, await ${use});`,
      '} catch (error) {',
      '  @check.gotError(@item, error);',
      '}',
    ]),
  ];
}

/**
 * @param {string} name
 * @param {(name: string) => boolean} isTaken
 */
function unused(name, isTaken) {
  let found = name;
  for (let number = 2; isTaken(found); number++) found = `${name}${number}`;
  return found;
}

/**
 * The declaration of an async function, which is given a `Check`.
 * @param {Call} call
 * @param {Habits} habits
 * @param {string} usersSource
 */
function sourceOf(call, habits, usersSource) {
  const name = unused('queuescopeCaller', (each) => usersSource.includes(each));
  const limit = call.placeholders.has('limit') ? ['const @limit = @check.limit;'] : [];
  return [
    '',
    '// Queuescope added this caller, to check the limiter above.',
    `async function ${name}(@check) {`,
    ...[...limit, ...bodyOf(call, habits)].map((line) => line && `  ${line}`),
    '}',
  ]
    .join('\n')
    .replace(/@(\w+)/g, (_all, local) =>
      unused(local === 'item' ? 'job' : local, (each) => call.usersNames.has(each)),
    );
}

/** @param {string} source A caller's. */
const nameOfCaller = (source) => /async function (\w+)/.exec(source)?.[1] ?? '';

module.exports = { sourceOf, nameOfCaller };

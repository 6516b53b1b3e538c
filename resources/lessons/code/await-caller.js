// Calls the three functions, and looks at what they return and at when their jobs were sent.

const TOLERANCE_S = 0.15;

const seconds = (time) => `${Number(time.toPrecision(3))} s`;

// Promises in the result are waited for, so that the stage does not show their jobs as cancelled.
async function call(check, name, ...jobs) {
  const result = await check.find(name)(...jobs);
  await Promise.allSettled([result].flat());
  return result;
}

// Fails unless each job was sent once, and `result` has their answers in order.
function requestsOf(check, rule, name, jobs, result) {
  const fail = (fault) => check.fail(rule, `\`${name}(${jobs.join(', ')})\` ${fault}`);
  const answers = Array.isArray(result) ? result : [result];
  if (answers.some((each) => each instanceof Promise)) {
    fail(
      'returned a promise in place of an answer. A call gives its answer only if you put ' +
        '`await` before it',
    );
  }
  const requests = jobs.map((job) => {
    const sent = check.requests.filter((each) => each.job === job);
    if (sent.length === 0) fail(`never sent job ${job}. Call \`get\` for it, and await that`);
    if (sent.length > 1) {
      fail(
        `sent job ${job} more than once. Each call of \`get\` sends it again, so keep its ` +
          'answer in a variable',
      );
    }
    if (sent[0].end === null)
      fail(`returned while job ${job} was still in flight. Wait for its answer with \`await\``);
    return sent[0];
  });
  const expected = jobs.map((job) => `answer ${job}`);
  if (JSON.stringify(answers) !== JSON.stringify(expected)) {
    const wanted = jobs.length === 1 ? 'the answer' : "an array of the answers, in the jobs' order";
    const shown = String(JSON.stringify(result)).slice(0, 120);
    fail(`returned \`${shown}\`. It must \`return\` ${wanted}`);
  }
  return requests;
}

function checkSentAt(check, rule, name, sent, due) {
  if (sent.start <= due + TOLERANCE_S) return;
  check.fail(
    rule,
    `\`${name}\` sent job ${sent.job} ${seconds(sent.start - due)} later than it could have. ` +
      'It needs no sleep: `await` waits just as long as it must',
  );
}

async function checkInTurn(check) {
  const [rule, name] = ['in_turn', 'inTurn'];
  const began = check.now();
  const [a, b] = requestsOf(check, rule, name, [1, 2], await call(check, name, 1, 2));
  if (b.start < a.end) {
    check.fail(
      rule,
      '`inTurn(1, 2)` sent job 2 before job 1 had its answer. Await the first `get`, and only ' +
        'then call the second',
    );
  }
  checkSentAt(check, rule, name, a, began);
  checkSentAt(check, rule, name, b, a.end);
}

async function checkOneThenTwo(check) {
  const [rule, name] = ['together', 'oneThenTwo'];
  const began = check.now();
  const [a, ...rest] = requestsOf(check, rule, name, [3, 4, 5], await call(check, name, 3, 4, 5));
  const [early, late] = rest.sort((one, other) => one.start - other.start);
  if (early.start < a.end) {
    check.fail(
      rule,
      `\`oneThenTwo(3, 4, 5)\` sent job ${early.job} before job 3 had its answer. Await the ` +
        'first job alone, and then start the other two',
    );
  }
  if (late.start >= early.end) {
    check.fail(
      rule,
      `\`oneThenTwo(3, 4, 5)\` sent job ${late.job} only when job ${early.job} had its answer, ` +
        'because each `await` waits before the next line runs. Give both calls to ' +
        '`Promise.all`, and await that',
    );
  }
  checkSentAt(check, rule, name, a, began);
  checkSentAt(check, rule, name, late, a.end);
}

async function checkLater(check) {
  const [rule, name] = ['no_blocking', 'later'];
  const jobs = [6, 7];
  const began = check.now();
  const halfway = new Promise((wake) => setTimeout(wake, 500));
  const calls = jobs.map((job) => check.find(name)(job));
  await halfway;
  if (check.now() - began > 0.5 + TOLERANCE_S) {
    check.fail(
      rule,
      '`later` blocks: nothing else can run during a busy loop, so `later(6)` stopped the whole ' +
        'program. Wait with `await sleep(1000)`',
    );
  }
  const results = await Promise.all(calls);
  for (const [index, job] of jobs.entries()) {
    const waited = requestsOf(check, rule, name, [job], results[index])[0].start - began;
    if (Math.abs(waited - 1) <= TOLERANCE_S) continue;
    check.fail(
      rule,
      waited === 0
        ? `\`later(${job})\` sent its job at once, and not after 1 s. \`sleep(1000)\` waits ` +
            'only if you put `await` before it'
        : `\`later(${job})\` sent its job after ${seconds(waited)}, and not after 1 s. Wait ` +
            'once, with `await sleep(1000)`: it counts in milliseconds',
    );
  }
}

async function caller(check) {
  await checkInTurn(check);
  await checkOneThenTwo(check);
  await checkLater(check);
}

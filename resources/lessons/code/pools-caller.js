// Calls the student's run for each job, and stands in for the database.
const users = new Map(); // For each open connection, the job that is using it.
let opened = 0;
let hasBegun = false;

function judgeOpened(check) {
  if (hasBegun && opened > check.limit) {
    check.fail(
      "pool_kept",
      `it opened ${opened} connections, with a limit of ${check.limit}. Open one only while ` +
        "there is room, and count it before the `await`. Otherwise wait for one to come back",
    );
  }
}

function prepare(check) {
  process.env.QUEUESCOPE_JOBS = "0";
  check.wrap("connect", () => async () => {
    const connection = ++opened;
    console.log(`open ${connection}`);
    judgeOpened(check);
    await new Promise((wake) => setTimeout(wake, 1));
    users.set(connection, null);
    return connection;
  });
  check.wrap("query", (query) => async (connection, id) => {
    if (!users.has(connection)) {
      const what = connection instanceof Promise ? "a promise" : `\`${connection}\``;
      check.fail(
        "pool_kept",
        `job ${id} was given ${what} in place of a connection. \`borrow\` must return one that ` +
          "`connect` has opened, after a wait too",
      );
    }
    if (users.get(connection) !== null) {
      check.fail(
        "pool_kept",
        `job ${id} used connection ${connection} while job ${users.get(connection)} still had ` +
          "it. A connection that is lent must not be idle too, and comes back only once",
      );
    }
    users.set(connection, id);
    try {
      return await query(connection, id);
    } finally {
      users.set(connection, null);
    }
  });
}

async function caller(check) {
  const run = check.find("run");
  hasBegun = true;
  judgeOpened(check);
  check.onRequest = ({ job }) => {
    if (![...users.values()].includes(job)) {
      check.fail("pool_kept", `job ${job} was sent without a connection. Send it with \`query\``);
    }
  };
  // In some runs all jobs come at once. In the others, a new one comes as each ends.
  let next = 1;
  const length = check.seed % 2 ? check.jobs : check.limit + 2;
  await Promise.all(
    Array.from({ length }, async () => {
      while (next <= check.jobs) await run(next++);
    }),
  );
}

const url = process.env.QUEUESCOPE_URL;
const jobs = Number(process.env.QUEUESCOPE_JOBS);
const limit = Number(process.env.QUEUESCOPE_LIMIT);

const sleep = (ms) =>
  new Promise((wake) => setTimeout(wake, ms));

// The database. Leave these two as they are.
let opened = 0;
async function connect() {
  const connection = ++opened;
  console.log(`open ${connection}`);
  await sleep(400);
  return connection;
}
async function query(connection, id) {
  console.log(`use ${connection} for ${id}`);
  const response = await fetch(`${url}/${id}`);
  if (!response.ok) throw Error(`${id} failed`);
}

const pool = {
  room: limit, // How many more it may open.
  idle: [], // Connections that nobody has.
  sleepers: [], // Functions that wake a borrower.

  // Returns a connection, once there is one.
  async borrow() {
    return connect();
  },

  giveBack(connection) {
    this.idle.push(connection);
  },
};

async function run(id) {
  const connection = await pool.borrow();
  try {
    await query(connection, id);
    pool.giveBack(connection);
  } catch (error) {
    console.log(error.message);
  }
}

for (let id = 1; id <= jobs; id++) run(id);

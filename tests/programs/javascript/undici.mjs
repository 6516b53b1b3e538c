import { Agent, Pool, fetch, request } from 'undici';

const url = process.env.API_URL;
const { statusCode, body } = await request(`${url}/1`, { method: 'POST', body: 'text' });
console.log(statusCode, typeof (await body.text()));

// With one connection, the slow request holds the quick one up.
const pool = new Pool(url, { connections: 1 });
await Promise.all(
  ['/2?delay_ms=80', '/3?delay_ms=1'].map(async (path) => {
    await (await pool.request({ path, method: 'GET' })).body.dump();
    console.log(path);
  }),
);
await pool.close();

const dispatcher = new Agent();
console.log((await fetch(`${url}/4?status=429`, { dispatcher })).status);
await request(`${url}/5?delay_ms=5000`, { signal: AbortSignal.timeout(40) }).catch((error) =>
  console.log(error.name),
);
await dispatcher.destroy();

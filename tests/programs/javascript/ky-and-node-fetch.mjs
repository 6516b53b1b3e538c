import ky from 'ky';
import nodeFetch from 'node-fetch';

const url = process.env.API_URL;
console.log((await ky.post(`${url}/records`, { json: { id: 1 } })).status);
await ky(`${url}/2?status=500`, {
  retry: { limit: 2, delay: () => 10 },
  hooks: { beforeRetry: [({ retryCount }) => console.log('retry', retryCount)] },
}).catch((error) => console.log(error.name, error.response.status));
await ky(`${url}/3?delay_ms=5000`, { timeout: 40 }).catch((error) => console.log(error.name));

const response = await nodeFetch(`${url}/4`, { method: 'POST', body: 'text' });
console.log(response.status, typeof (await response.text()));
await nodeFetch(`${url}/5?delay_ms=5000`, { signal: AbortSignal.timeout(40) }).catch((error) =>
  console.log(error.name),
);

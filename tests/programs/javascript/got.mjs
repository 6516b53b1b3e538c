import got from 'got';

const url = process.env.API_URL;
console.log((await got.post(`${url}/records`, { json: { id: 1 } })).statusCode);

await got(`${url}/2?status=503`, {
  retry: { limit: 2, backoffLimit: 10, noise: 0 },
  hooks: { beforeRetry: [(error, count) => console.log('retry', count, error.code)] },
}).catch((error) => console.log(error.name, error.response.statusCode));

await got(`${url}/3?delay_ms=5000`, { timeout: { request: 40 }, retry: { limit: 0 } }).catch(
  (error) => console.log(error.name, error.event),
);

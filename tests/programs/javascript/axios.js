const axios = require('axios');

const api = axios.create({ baseURL: process.env.API_URL });
api.interceptors.response.use(({ status }) => status);

async function main() {
  console.log(await Promise.all([1, 2, 3].map((id) => api.post('/records', { id }))));
  await api.get('/4?status=503').catch((error) => console.log(error.code, error.response.status));
  await api.get('/5?delay_ms=5000', { timeout: 40 }).catch((error) => console.log(error.message));
  const signal = AbortSignal.timeout(40);
  await api.get('/6?delay_ms=5000', { signal }).catch((error) => console.log(error.code));
}
main();

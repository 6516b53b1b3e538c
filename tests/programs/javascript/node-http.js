const http = require('node:http');
const { once } = require('node:events');
const { Readable } = require('node:stream');

const url = process.env.API_URL;
const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });

async function finish(request) {
  const [response] = await once(request, 'response');
  await once(response.resume(), 'end');
  console.log(request.method, response.statusCode, response.complete, request.reusedSocket);
}

async function main() {
  await finish(http.get(`${url}/1`, { agent }));
  await new Promise((wake) => setTimeout(wake, 10));
  await finish(Readable.from(['a', 'b']).pipe(http.request(`${url}/2`, { method: 'PUT', agent })));
  agent.destroy();

  const slow = http.get(`${url}/3?delay_ms=5000`, { timeout: 40 });
  slow.on('timeout', () => slow.destroy(new Error('too slow')));
  slow.on('error', (error) => console.log(error.message));
  slow.on('close', () => console.log('closed'));
}
main();

const url = process.env.API_URL;

const request = new Request(`${url}/records`, { method: 'POST', body: JSON.stringify({ id: 1 }) });
const response = await fetch(request);
console.log(response instanceof Response, response.headers instanceof Headers, request.bodyUsed);
console.log(response.status, response.statusText, response.type, response.url === request.url);

const copy = response.clone();
let size = 0;
for await (const chunk of response.body) size += chunk.length;
console.log(size === (await copy.arrayBuffer()).byteLength);
await copy.text().catch((error) => console.log(error.name));

const form = new FormData();
form.append('file', new Blob(['text']), 'a.txt');
console.log((await fetch(`${url}/upload`, { method: 'POST', body: form })).ok);
console.log(await (await fetch(`${url}/1`, { method: 'HEAD' })).text());
console.log((await fetch(`${url}/2?status=404`)).status);
console.log(await (await fetch('data:,local')).text());
await fetch('/api/users').catch((error) => console.log(error.name, error.message));

import { AsyncLocalStorage } from 'node:async_hooks';
import http from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';

const storage = new AsyncLocalStorage();

async function job(id) {
  const seen = [];
  const note = (go) => () => go(seen.push(storage.getStore()));
  await new Promise((go) => setTimeout(note(go), 5));
  await new Promise((go) => setImmediate(note(go)));
  await sleep(5).then(note(Number));
  await fetch(`${process.env.API_URL}/${id}`).then(note(Number));
  await new Promise((go) =>
    http.get(`${process.env.API_URL}/${id}/more`, (reply) => reply.resume().on('end', note(go))),
  );
  return seen.join('');
}

console.log(await Promise.all([1, 2, 3].map((id) => storage.run(id, job, id))));

// An exercise: rewrite mapLimited until this passes.
//
//   queuescope grade --limit 3 --jobs 12 --ordered -- node starter.js
//
// Needs Node 18 or later.
'use strict';

const url = process.env.QUEUESCOPE_URL || 'http://127.0.0.1:3000';
const jobs = Number(process.env.QUEUESCOPE_JOBS || 12);
const limit = Number(process.env.QUEUESCOPE_LIMIT || 3);

// Resolves to the body, whatever the status.
async function request(path) {
  const response = await fetch(url + path);
  return response.text();
}

// Calls `work` on each item, at most `most` at a time, and resolves to the results in input order.
async function mapLimited(items, most, work) {
  // This starts everything at once. Keep to `most`, and start the next as soon as any one ends.
  return Promise.all(items.map((item) => work(item)));
}

const paths = Array.from({ length: jobs }, (_, index) => `/${index + 1}`);
mapLimited(paths, limit, request).then((bodies) => console.log(bodies.join('\n')));

// node express_api.js PORT LIMIT WINDOW_MS standard|legacy|none
// An API behind express-rate-limit, whose database has ten connections.
const express = require('express');
const { rateLimit } = require('express-rate-limit');

const [port, limit, windowMs] = process.argv.slice(2, 5).map(Number);
const headers = process.argv[5];
const waiting = [];
let free = 10;

const app = express();
app.use(
  rateLimit({
    limit,
    windowMs,
    standardHeaders: headers === 'standard' && 'draft-7',
    legacyHeaders: headers === 'legacy',
  }),
);
app.use(async (request, response) => {
  if (free > 0) free--;
  else await new Promise((go) => waiting.push(go));
  await new Promise((wake) => setTimeout(wake, 35 + 30 * Math.random()));
  if (waiting.length > 0) waiting.shift()();
  else free++;
  response.json({ stored: true });
});
app.listen(port, '127.0.0.1');

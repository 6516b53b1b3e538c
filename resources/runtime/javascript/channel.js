// The pipe to the driver: one line of JSON each way. messages.js declares the messages.
'use strict';

const fs = require('node:fs');

const FROM_DRIVER = 3;
const TO_DRIVER = 4;
const MAX_HELD = 2000;
const { stringify, parse } = JSON;
const exit = process.exit.bind(process);
const buffer = Buffer.alloc(1 << 16);

/** @type {import('./messages').ToDriver[]} */
let held = [];

function flush() {
  const bytes = Buffer.from(stringify(held) + '\n');
  held = [];
  for (let done = 0; done < bytes.length; ) done += fs.writeSync(TO_DRIVER, bytes, done);
}

/** @param {import('./messages').ToDriver} message */
function send(message) {
  if (held.push(message) >= MAX_HELD) flush();
}

/**
 * Blocks until the driver speaks, which it does in ASCII and one line at a time.
 * @returns {import('./messages').Start | import('./messages').Turn}
 */
function receive() {
  flush();
  for (let text = ''; ; ) {
    const size = fs.readSync(FROM_DRIVER, buffer);
    if (size === 0) exit(0);
    text += buffer.toString('latin1', 0, size);
    if (buffer[size - 1] === 10) return parse(text);
  }
}

module.exports = { send, flush, receive };

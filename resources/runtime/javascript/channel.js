// The pipe to the driver: one line of JSON each way. messages.js declares the messages.
'use strict';

const fs = require('node:fs');

const MAX_HELD = 2000;
const { stringify, parse } = JSON;
const exit = process.exit.bind(process);
const buffer = Buffer.alloc(1 << 16);

/** @type {import('./messages').ToDriver[]} */
let held = [];
let fromDriver = -1;
let toDriver = -1;

/**
 * @param {string} from The name of the pipe to read.
 * @param {string} to The name of the pipe to write.
 */
function open(from, to) {
  fromDriver = fs.openSync(from, fs.constants.O_RDONLY);
  toDriver = fs.openSync(to, fs.constants.O_WRONLY);
}

/** Gives 0 at the end of the pipe, which Windows may report as an error. */
function read() {
  try {
    return fs.readSync(fromDriver, buffer);
  } catch (/** @type {any} */ error) {
    if (error.code === 'EOF' || error.code === 'EPIPE') return 0;
    throw error;
  }
}

function flush() {
  const bytes = Buffer.from(stringify(held) + '\n');
  held = [];
  for (let done = 0; done < bytes.length; ) done += fs.writeSync(toDriver, bytes, done);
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
    const size = read();
    if (size === 0) exit(0);
    text += buffer.toString('latin1', 0, size);
    if (buffer[size - 1] === 10) return parse(text);
  }
}

module.exports = { open, send, flush, receive };

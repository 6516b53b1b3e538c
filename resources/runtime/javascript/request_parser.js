// Reads HTTP/1.1 requests from the bytes that a client writes.
'use strict';

/**
 * @typedef {object} Head
 * @property {string} method
 * @property {string} target
 * @property {string} version
 * @property {Map<string, string>} headers Their names are in lower case.
 */

/**
 * @typedef {object} Listener
 * @property {(head: Head) => void} onHead
 * @property {(head: Head, body: Buffer[]) => void} onRequest
 * @property {(start: string) => void} onOtherProtocol
 */

class RequestParser {
  /** @type {Buffer} */
  #unread = Buffer.alloc(0);
  #reader;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#reader = this.#readRequests(listener);
  }

  /** @param {Buffer} bytes */
  write(bytes) {
    this.#unread = Buffer.concat([this.#unread, bytes]);
    this.#reader.next();
  }

  /** Like the other readers, it yields when it needs more bytes. @param {Listener} listener */
  *#readRequests(listener) {
    for (;;) {
      while (this.#unread.length === 0) yield;
      // Other protocols may never send a line break.
      const first = this.#unread.toString('latin1', 0, 1);
      const line = /[A-Z\r\n]/.test(first) ? yield* this.#readLine() : first;
      if (line === '') continue;
      const [, method, target, version] = /^(\S+) (\S+) HTTP\/(1\.[01])$/.exec(line) ?? [];
      if (!method) return listener.onOtherProtocol(line);

      const head = { method, target, version, headers: yield* this.#readFields() };
      listener.onHead(head);
      const body = /chunked/i.test(head.headers.get('transfer-encoding') ?? '')
        ? yield* this.#readChunks()
        : yield* this.#readBytes(Number(head.headers.get('content-length')));
      listener.onRequest(head, body);
    }
  }

  *#readFields() {
    /** @type {Map<string, string>} */
    const fields = new Map();
    for (let line; (line = yield* this.#readLine()) !== ''; ) {
      const colon = line.indexOf(':');
      fields.set(line.slice(0, colon).toLowerCase(), line.slice(colon + 1).trim());
    }
    return fields;
  }

  *#readChunks() {
    const parts = [];
    for (let size; (size = parseInt(yield* this.#readLine(), 16)) > 0; yield* this.#readLine())
      parts.push(...(yield* this.#readBytes(size)));
    yield* this.#readFields();
    return parts;
  }

  *#readLine() {
    while (!this.#unread.includes('\n')) yield;
    return this.#take(this.#unread.indexOf('\n') + 1)
      .toString('latin1')
      .trimEnd();
  }

  /** @param {number} count */
  *#readBytes(count) {
    const parts = [];
    for (let left = count; left > 0; left -= parts[parts.length - 1].length) {
      while (this.#unread.length === 0) yield;
      parts.push(this.#take(left));
    }
    return parts;
  }

  /** @param {number} count */
  #take(count) {
    const taken = this.#unread.subarray(0, count);
    this.#unread = this.#unread.subarray(count);
    return taken;
  }
}

module.exports = { RequestParser };

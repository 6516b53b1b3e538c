// The far end of a socket that exists only in memory.
'use strict';

const { AsyncResource } = require('node:async_hooks');
const { RequestParser } = require('./request_parser');
const { responseOf } = require('./requests');

/** @typedef {import('./request_parser').Head} Head */
/** @typedef {import('./requests').Source} Source */
/** @typedef {{ id: number, head: Head, reply: import('./messages').Reply | null }} Exchange */

const NOT_HTTP = 'a connection that does not speak HTTP';

class Connection {
  /** @type {Source | null} That of the next request, if the client has told. */
  nextSource = null;
  hasWritten = false;
  #isWritingOver = false;
  /** @type {Exchange[]} Answers go out in the order of their requests. */
  #exchanges = [];
  #scope = new AsyncResource('TCPWRAP');
  #parser = new RequestParser(this);

  /**
   * @param {import('./run').Run} run
   * @param {import('node:net').Socket} socket
   * @param {string} scheme
   * @param {string} address For requests that name no host.
   */
  constructor(run, socket, scheme, address) {
    this.run = run;
    this.socket = socket;
    this.scheme = scheme;
    this.address = address;
    this.line = run.file.lineIn();
  }

  /** @param {() => void} action */
  later(action) {
    this.run.defer(() => this.socket.destroyed || this.#scope.runInAsyncScope(action));
  }

  /** @param {Buffer} bytes */
  write(bytes) {
    this.hasWritten = true;
    this.#parser.write(bytes);
  }

  endWriting() {
    this.#isWritingOver = true;
    if (this.#exchanges.length === 0) this.later(() => this.socket.push(null));
  }

  /** @param {unknown} error */
  close(error) {
    for (const { id } of this.#exchanges.splice(0)) this.run.requests.abort(id, error);
  }

  /** @param {string} [what] */
  refuse(what = NOT_HTTP) {
    this.run.endWith({ type: 'unsupported', line: this.line, what });
  }

  /** @param {string} start */
  onOtherProtocol(start) {
    this.refuse(start.startsWith('PRI * HTTP/2') ? 'HTTP/2' : NOT_HTTP);
  }

  /** @param {Head} head */
  onHead({ method, headers }) {
    if (method === 'CONNECT') this.refuse('a tunnel through a proxy');
    else if (headers.has('upgrade')) this.refuse('a WebSocket');
    else if (headers.get('expect')?.toLowerCase() === '100-continue')
      this.later(() => this.socket.push('HTTP/1.1 100 Continue\r\n\r\n'));
  }

  /**
   * @param {Head} head
   * @param {Buffer[]} body
   */
  onRequest(head, body) {
    const { method, target, headers } = head;
    const base = `${this.scheme}://${headers.get('host') ?? this.address}`;
    const [, named = base, path] = /^(https?:\/\/[^/]*)?(.*)$/.exec(target) ?? [];
    const origin = URL.canParse(named) ? new URL(named).origin : named;
    const request = { method, origin, path, contentType: headers.get('content-type') ?? '', body };
    const source = this.nextSource ?? { line: this.line, lines: [], mark: null };
    this.nextSource = null;
    /** @type {Exchange} */
    const exchange = { id: 0, head, reply: null };
    this.#exchanges.push(exchange);
    exchange.id = this.run.requests.send(request, source, (reply) => {
      exchange.reply = reply;
      this.#scope.runInAsyncScope(() => this.#writeAnswers());
    });
  }

  #writeAnswers() {
    const { socket } = this;
    while (this.#exchanges[0]?.reply) {
      const [{ head, reply }] = this.#exchanges.splice(0, 1);
      if (!reply?.status) return void socket.push(null);
      const isLast =
        /close/i.test(head.headers.get('connection') ?? '') ||
        head.version === '1.0' ||
        (this.#isWritingOver && this.#exchanges.length === 0);
      const { statusText, headers, content } = responseOf(reply, head.method);
      headers.Connection = isLast ? 'close' : 'keep-alive';
      const fields = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
      const text = `HTTP/1.1 ${reply.status} ${statusText}\r\n${fields.join('')}\r\n`;
      socket.push(Buffer.concat([Buffer.from(text), content]));
      if (isLast) return void socket.push(null);
    }
  }
}

module.exports = { Connection };

// Gives every socket a connection in memory, whatever address it names.
'use strict';

const { subscribe } = require('node:diagnostics_channel');
const http = require('node:http');
const https = require('node:https');
const net = require('node:net');
const tls = require('node:tls');
const { Connection } = require('./connection');
const current = require('./current');
const { callStack } = require('./stack');

/** @type {Map<net.Socket, Connection>} */
const connections = new Map();
/** @type {WeakMap<net.Socket, import('./timers').Timer>} */
const idleTimers = new WeakMap();
/** @type {WeakMap<object, import('./requests').Source>} By the client's object for a request. */
const sources = new WeakMap();

/** @this {unknown} */
function itself() {
  return this;
}

/** What a client may ask of a `TLSSocket`. */
const SECURE = {
  encrypted: true,
  authorized: true,
  alpnProtocol: 'http/1.1',
  getPeerCertificate: () => ({}),
  getProtocol: () => 'TLSv1.3',
  getSession: () => undefined,
  isSessionReused: () => false,
};

/**
 * The arguments of `connect`, in any of its forms.
 * @param {any[]} values
 */
function readArguments(values) {
  const given = Array.isArray(values[0]) ? values[0] : values;
  const [port, host] = given.filter((value) => ['number', 'string'].includes(typeof value));
  return {
    options: { port, host, ...given.find((value) => value && typeof value === 'object') },
    onConnect: given.find((value) => typeof value === 'function'),
  };
}

/**
 * @param {any} socket
 * @param {{ host?: string, port?: number }} options
 */
function connect(socket, { host, port }) {
  const { run } = current;
  const scheme = socket.encrypted ? 'https' : 'http';
  const connection = new Connection(run, socket, scheme, `${host ?? 'localhost'}:${port}`);
  if (socket.destroyed) socket._undestroy();
  connections.set(socket, connection);
  const keepAwake = () => idleTimers.get(socket)?.refresh();

  /** @type {Record<string, ((...values: any[]) => unknown) | null>} */
  const methods = {
    _read() {},
    _writev: null,
    _write(chunk, encoding, done) {
      if (socket.connecting)
        return socket.once('connect', () => socket._write(chunk, encoding, done));
      keepAwake();
      connection.nextSource ??= sources.get(socket._httpMessage) ?? null;
      connection.write(Buffer.from(chunk, encoding));
      done();
    },
    _final(done) {
      connection.endWriting();
      done();
    },
    _destroy(error, done) {
      socket.connecting = false;
      connections.delete(socket);
      idleTimers.get(socket)?.close();
      connection.close(error);
      done(error);
      process.nextTick(() => socket.emit('close', Boolean(error)));
    },
    push(bytes) {
      keepAwake();
      net.Socket.prototype.push.call(socket, bytes);
      // Without a read, a socket that nobody listens to would not notice its end.
      if (bytes === null) socket.read(0);
    },
    ref: itself,
    unref: itself,
    resetAndDestroy: () => socket.destroy(),
  };
  Object.assign(socket, methods, { connecting: true, _peername: { address: host, port } });
  Object.defineProperty(socket, 'pending', { get: () => socket.connecting, configurable: true });
  connection.later(() => {
    socket.connecting = false;
    socket.emit('connect');
    socket.emit('ready');
    if (socket.encrypted) socket.emit('secureConnect');
  });
  return socket;
}

/** @this {net.Socket} @param {any[]} values */
function connectPlainly(...values) {
  const { options, onConnect } = readArguments(values);
  if (onConnect) this.once('connect', onConnect);
  return connect(this, options);
}

/** @param {any[]} values */
function connectSecurely(...values) {
  const { options, onConnect } = readArguments(values);
  const socket = Object.assign(new net.Socket({ signal: options.signal }), SECURE);
  if (options.timeout) socket.setTimeout(options.timeout);
  if (onConnect) socket.once('secureConnect', onConnect);
  return connect(socket, options);
}

/**
 * @this {net.Socket}
 * @param {number} ms
 * @param {() => void} [listener]
 */
function setIdleTimeout(ms, listener) {
  if (this.destroyed) return this;
  Object.assign(this, { timeout: ms });
  idleTimers.get(this)?.close();
  if (ms > 0)
    idleTimers.set(
      this,
      current.run.timers.start('deadline', () => this.emit('timeout'), ms),
    );
  if (listener) ms > 0 ? this.once('timeout', listener) : this.off('timeout', listener);
  return this;
}

/** A pool may write a request long after the program asked for it, on behalf of another line. */
function followRequests() {
  /** @param {object} request */
  const begin = (request) => {
    const { requests } = current.run;
    const source = requests.sourceAt(callStack());
    sources.set(request, source);
    return () => requests.release(source);
  };
  const agents = /** @type {any} */ (http.Agent.prototype);
  const { addRequest } = agents;
  agents.addRequest = function (
    /** @type {http.ClientRequest} */ request,
    /** @type {unknown[]} */ ...rest
  ) {
    if (!sources.has(request)) request.once('close', begin(request));
    return addRequest.call(this, request, ...rest);
  };

  subscribe('undici:request:create', (/** @type {any} */ { request }) => begin(request));
  subscribe('undici:request:error', (/** @type {any} */ { request }) => {
    const source = sources.get(request);
    if (source) current.run.requests.release(source);
  });
  subscribe('undici:client:sendHeaders', (/** @type {any} */ { request, socket }) => {
    const connection = connections.get(socket);
    if (connection) connection.nextSource = sources.get(request) ?? null;
  });
}

function replaceSockets() {
  Object.assign(net.Socket.prototype, { connect: connectPlainly, setTimeout: setIdleTimeout });
  Object.assign(tls, { connect: connectSecurely });
  followRequests();
}

/** A client that has connected and waits to be spoken to does not speak HTTP. */
function refuseSilentConnection() {
  for (const [socket, connection] of connections)
    if (!connection.hasWritten && connection.run.requests.made === 0 && socket.readableFlowing)
      connection.refuse();
}

/** Gives whether there were any. */
function closeConnections() {
  const open = [...connections.keys()];
  for (const socket of open) socket.destroy();
  return open.length > 0;
}

const agentOptions = [http, https].map(
  ({ globalAgent }) => /** @type {any} */ (globalAgent).options,
);

/** A program may have changed them, or left requests in their queues. */
function resetAgents() {
  http.globalAgent = new http.Agent(agentOptions[0]);
  https.globalAgent = new https.Agent(agentOptions[1]);
}

module.exports = { replaceSockets, refuseSilentConnection, closeConnections, resetAgents };

// Node's own `fetch`, with a dispatcher that hands its requests straight to the driver. That is
// faster than a connection, and has no timeouts or retries of its own.
'use strict';

const current = require('./current');
const { responseOf } = require('./requests');
const { callStack } = require('./stack');

/** @typedef {import('./messages').Reply} Reply */

/** Node holds about 10 kB for each open `fetch`, so beyond this many it is called late. */
const MAX_EAGER_FETCHES = 1000;
/** Where each version of undici, which is also Node's `fetch`, looks for its dispatcher. */
const DISPATCHER_KEYS = [1, 2].map((version) => Symbol.for(`undici.globalDispatcher.${version}`));

const globals = /** @type {any} */ (globalThis);
const realFetch = globalThis.fetch;
const nothing = () => {};

/** @type {any} The package from npm, through which a program can choose its own dispatcher. */
let undici;
/** @type {unknown} */
let defaultDispatcher;
let isFetchLoaded = false;

/**
 * The handlers of undici 7 and earlier, with the methods of later ones.
 * @param {any} handler
 */
function modernise(handler) {
  if (handler.onRequestStart) return handler;
  /** @type {Record<string, (...values: any[]) => void>} */
  const methods = {
    onRequestStart: ({ abort }) => handler.onConnect(abort),
    onResponseStart: ({ rawHeaders }, status, _headers, statusText) =>
      handler.onHeaders(status, rawHeaders, nothing, statusText),
    onResponseData: (_controller, data) => handler.onData(data),
    onResponseEnd: () => handler.onComplete([]),
    onResponseError: (_controller, error) => handler.onError(error),
  };
  return methods;
}

/** @param {AsyncIterable<Uint8Array>} body */
async function readAll(body) {
  const parts = [];
  for await (const part of body) parts.push(Buffer.from(part));
  return parts;
}

/** Serves one call of `fetch`. */
class Dispatcher {
  #request = 0;
  #hasEnded = false;

  /**
   * @param {import('./run').Run} run
   * @param {import('./requests').Source} source
   * @param {Reply | null} reply If the request has been sent and answered already.
   */
  constructor(run, source, reply = null) {
    this.reply = reply;
    this.run = run;
    this.source = source;
  }

  /**
   * @param {any} options
   * @param {any} givenHandler
   */
  dispatch({ method, origin, path, headers, body }, givenHandler) {
    const { requests } = this.run;
    const handler = modernise(givenHandler);
    const fail = (/** @type {unknown} */ error) => {
      if (this.#hasEnded) return;
      this.#hasEnded = true;
      requests.abort(this.#request, error);
      handler.onResponseError(controller, error);
    };
    const controller = { abort: fail, pause: nothing, resume: nothing, rawHeaders: [] };
    const send = (/** @type {Buffer[]} */ parts) => {
      if (this.#hasEnded) return;
      const contentType = body ? (new Headers(headers).get('content-type') ?? '') : '';
      const request = { method, origin: String(origin), path, contentType, body: parts };
      const answer = (/** @type {Reply} */ reply) =>
        hidden(this.run, () => this.#answer(reply, method, handler, controller));
      const { reply } = this;
      this.reply = null;
      if (reply) queueMicrotask(() => answer(reply));
      else this.#request = requests.send(request, this.source, answer);
    };
    handler.onRequestStart(controller);
    if (body) readAll(body).then(send, fail);
    else send([]);
    return true;
  }

  /**
   * @param {Reply} reply
   * @param {string} method
   * @param {any} handler
   * @param {any} controller
   */
  #answer(reply, method, handler, controller) {
    if (reply.status === 0) {
      const error = new Error('other side closed');
      return controller.abort(
        Object.assign(error, { name: 'SocketError', code: 'UND_ERR_SOCKET' }),
      );
    }
    this.#hasEnded = true;
    const { statusText, headers, content } = responseOf(reply, method);
    const fields = Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]);
    controller.rawHeaders = fields.flat().map((text) => Buffer.from(text));
    handler.onResponseStart(controller, reply.status, Object.fromEntries(fields), statusText);
    if (content.length > 0) handler.onResponseData(controller, content);
    handler.onResponseEnd(controller, {});
  }
}

/**
 * @template Result
 * @param {import('./run').Run} run
 * @param {() => Result} action
 */
const hidden = (run, action) => (run.marks ? run.marks.hide(action) : action());

/**
 * `fetch` looks its dispatcher up before it returns. One in its options comes first.
 * @param {Dispatcher} dispatcher
 * @param {Parameters<typeof realFetch>} values
 */
function fetchThrough(dispatcher, values) {
  const before = DISPATCHER_KEYS.map((key) => globals[key]);
  for (const key of DISPATCHER_KEYS) globals[key] = dispatcher;
  try {
    return realFetch(...values);
  } finally {
    DISPATCHER_KEYS.forEach((key, index) => (globals[key] = before[index]));
  }
}

/**
 * Sends a plain GET at once, and calls Node's `fetch` only when the reply is there.
 * @param {import('./run').Run} run
 * @param {import('./requests').Source} source
 * @param {string} url
 * @returns {Promise<Response>}
 */
function fetchLate(run, source, url) {
  const { origin, pathname, search } = new URL(url);
  const request = { method: 'GET', origin, path: pathname + search, contentType: '', body: [] };
  return new Promise((resolve) => {
    run.requests.send(request, source, (reply) =>
      hidden(run, () => resolve(fetchThrough(new Dispatcher(run, source, reply), [url]))),
    );
  });
}

/** Node loads it on first use, and may then put a dispatcher of its own in place. */
function loadFetch() {
  const wasDefault = undici?.getGlobalDispatcher() === defaultDispatcher;
  isFetchLoaded = Boolean(globalThis.Response);
  if (wasDefault) defaultDispatcher = undici?.getGlobalDispatcher();
}

/** @param {Parameters<typeof realFetch>} values */
function fetch(...values) {
  const { run } = current;
  if (!isFetchLoaded) loadFetch();
  const hasOwnDispatcher =
    /** @type {any} */ (values[1])?.dispatcher ||
    undici?.getGlobalDispatcher() !== defaultDispatcher;
  if (hasOwnDispatcher) return realFetch(...values);

  const source = run.requests.sourceAt(callStack(run.marks ? 32 : 3, fetch));
  const [url, options] = values;
  const isPlain = !options && typeof url === 'string' && url.startsWith(`${run.requests.origin}/`);
  const response = hidden(run, () =>
    isPlain && run.requests.openCount >= MAX_EAGER_FETCHES
      ? fetchLate(run, source, url)
      : fetchThrough(new Dispatcher(run, source), values),
  );
  if (source.mark) run.marks?.attach(source.mark, response);
  return response;
}

function replaceFetch() {
  Object.defineProperty(globalThis, 'fetch', { value: fetch, configurable: true, writable: true });
}

/** @param {unknown} loaded */
function noteUndici(loaded) {
  if (undici) return;
  undici = loaded;
  resetDispatcher();
}

function resetDispatcher() {
  undici?.setGlobalDispatcher((defaultDispatcher = new undici.Agent()));
}

module.exports = { replaceFetch, noteUndici, resetDispatcher };

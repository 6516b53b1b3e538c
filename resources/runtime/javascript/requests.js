// The requests that are open, whichever way they were made.
'use strict';

const { Evidence } = require('./evidence');

/** @typedef {import('./messages').Reply} Reply */

/**
 * @typedef {object} Request
 * @property {string} method
 * @property {string} origin
 * @property {string} path With its query.
 * @property {string} contentType
 * @property {Buffer[]} body
 */

/**
 * Where the program asked for a request, which may be some time before it is written.
 * @typedef {{ line: number, lines: number[], mark: import('./marks').Mark | null }} Source
 */

const MAX_PATH = 2000;

/** @type {Record<number, string | undefined> | undefined} It is slow to load. */
let statusTexts;

/** @param {Request} request */
function digestOf({ method, origin, path, contentType, body }) {
  // Each attempt draws a new boundary between the parts of a form.
  const boundary = /^multipart\/.*boundary="?([^";]+)/i.exec(contentType)?.[1];
  const hash = require('node:crypto').createHash('sha256').update(`${method} ${origin}${path}\n`);
  if (boundary)
    hash.update(Buffer.concat(body).toString('latin1').replaceAll(boundary, ''), 'latin1');
  else body.forEach((part) => hash.update(part));
  return hash.digest('hex').slice(0, 32);
}

/**
 * What a reply is in HTTP.
 * @param {Reply} reply
 * @param {string} method
 */
function responseOf({ status, body, is_json, retry_after_s }, method) {
  const hasContent = status !== 204 && status !== 304;
  const content = Buffer.from(hasContent ? body : '');
  /** @type {Record<string, string>} */
  const headers = {};
  if (hasContent) {
    headers['Content-Type'] = is_json ? 'application/json' : 'text/plain';
    headers['Content-Length'] = String(content.length);
  }
  if (typeof retry_after_s === 'number') headers['Retry-After'] = String(retry_after_s);
  return {
    statusText: (statusTexts ??= require('node:http').STATUS_CODES)[status] ?? '',
    headers,
    content: method === 'HEAD' ? content.subarray(0, 0) : content,
  };
}

class Requests {
  made = 0;
  ended = 0;
  /** The error of a failed request seldom has the program in its stack. */
  lineOfLastFailure = 0;
  /** @type {Map<number, { source: Source, answer: (reply: Reply) => void }>} */
  #open = new Map();

  /** @param {import('./run').Run} run */
  constructor(run) {
    this.run = run;
    this.evidence = new Evidence(run);
    this.origin = new URL(run.start.url).origin;
  }

  get openCount() {
    return this.#open.size;
  }

  /**
   * @param {import('./stack').Frame[]} frames
   * @returns {Source}
   */
  sourceAt(frames) {
    const { file, marks, clock } = this.run;
    clock.noteWait();
    const mark = marks?.beginRequest(frames) ?? null;
    return { line: mark?.line ?? file.lineIn(frames), lines: this.evidence.callLines(), mark };
  }

  /**
   * @param {Request} request
   * @param {Source} source
   * @param {(reply: Reply) => void} answer
   */
  send(request, source, answer) {
    const { run } = this;
    const id = ++this.made;
    this.#open.set(id, { source, answer });
    if (run.isUnseen) {
      run.answerUnseen(request.path, () =>
        this.deliver({ type: 'reply', request: id, status: 200, body: '{}', is_json: true }),
      );
      return id;
    }
    const isElsewhere = request.origin !== this.origin;
    const job = isElsewhere ? 0 : Number(/^\/([1-9]\d{0,8})(\?|$)/.exec(request.path)?.[1] ?? 0);
    const digest = isElsewhere ? digestOf(request) : undefined;
    const method = isElsewhere ? request.method : undefined;
    const path = request.path.slice(0, MAX_PATH);
    const after_timer_us = run.timers.pause || undefined;
    run.sendAndStop({ type: 'fetch', request: id, job, path, method, digest, after_timer_us });
    this.evidence.noteRequest(job, source.lines);
    run.timers.noteRequest();
    if (source.mark) source.mark = run.marks?.noteSent(source.mark, id, digest ?? job) ?? null;
    return id;
  }

  /** @param {Reply} reply */
  deliver(reply) {
    this.#close(reply.request, reply.status === 0 || reply.status >= 400)?.answer(reply);
  }

  /**
   * @param {number} id
   * @param {any} reason
   */
  abort(id, reason) {
    if (!this.#close(id, true)) return;
    const names = [reason?.name, reason?.code, reason?.cause?.name].join();
    const timedOut = /timed?_?out/i.test(names) || this.run.timers.isDeadlineFiring();
    this.run.timers.pause = 0;
    this.run.sendAndStop({ type: 'abort', request: id, timed_out: timedOut });
  }

  /** @param {Source} source */
  release({ mark }) {
    if (mark) this.run.marks?.end(mark);
  }

  /**
   * @param {number} id
   * @param {boolean} hasFailed
   */
  #close(id, hasFailed) {
    const open = this.#open.get(id);
    if (!open) return null;
    this.#open.delete(id);
    this.ended++;
    if (hasFailed) this.lineOfLastFailure = open.source.line;
    this.release(open.source);
    this.run.marks?.resume(open.source.mark, open.source.mark?.context ?? null);
    return open;
  }
}

module.exports = { Requests, responseOf };

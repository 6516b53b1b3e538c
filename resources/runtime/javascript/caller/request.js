// The request of a caller's task. It needs only the status, so it does without the cost of `fetch`.
'use strict';

const { callStack } = require('../stack');

/**
 * Gives the status, which is 0 if the connection was dropped or the request aborted.
 * @param {import('../run').Run} run
 * @param {number} job
 * @param {AbortSignal | undefined} signal
 * @returns {Promise<number>}
 */
function statusOf(run, job, signal) {
  if (signal?.aborted) return Promise.resolve(0);
  const { requests, marks } = run;
  const source = requests.sourceAt(marks ? callStack(32, statusOf) : []);
  const { origin } = requests;
  const request = { method: 'GET', origin, path: `/${job}`, contentType: '', body: [] };
  const send = () =>
    new Promise((resolve) => {
      const end = (/** @type {number} */ status) => {
        signal?.removeEventListener('abort', abort);
        resolve(status);
      };
      const abort = () => {
        requests.abort(id, signal?.reason);
        end(0);
      };
      const id = requests.send(request, source, ({ status }) => end(status));
      signal?.addEventListener('abort', abort);
    });
  const status = marks ? marks.hide(send) : send();
  if (source.mark) marks?.attach(source.mark, status);
  return status;
}

module.exports = { statusOf };

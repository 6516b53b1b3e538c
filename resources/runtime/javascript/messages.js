// The types of the messages to and from the driver. model/program/protocol.h says what each means.
'use strict';

/**
 * @typedef {object} Start
 * @property {'start'} type
 * @property {string} file
 * @property {string} source
 * @property {boolean} runs_alone
 * @property {string} url
 * @property {number} jobs
 * @property {number} limit
 * @property {number} seed
 * @property {boolean} marks_lines
 * @property {number} max_quiet_timers
 */

/**
 * @typedef {object} Reply
 * @property {'reply'} type
 * @property {number} request
 * @property {number} status
 * @property {string} body
 * @property {number} [retry_after_s]
 * @property {number} [next_random]
 */

/** @typedef {{ type: 'arrive', jobs: number[] }} Arrive */
/** @typedef {Arrive | Reply} Input */
/** @typedef {{ type: 'turn', now_us: number, inputs: Input[] }} Turn */

/**
 * @typedef {{ type: 'fetch', request: number, job: number, path: string }
 *   | { type: 'abort', request: number, timed_out: boolean }
 *   | { type: 'print', text: string, is_error: boolean }
 *   | { type: 'wait_begin', line: number, is_request: boolean }
 *   | { type: 'wait_end', wait: number }
 *   | { type: 'wait_job', wait: number, job: number }
 *   | { type: 'exit', code: number }
 *   | { type: 'error', line: number, text: string }
 *   | { type: 'unsupported', line: number, what: string }
 *   | { type: 'endless', line: number, time_moves: boolean }
 *   | { type: 'no_reuse' }
 *   | { type: 'idle', next_timer_us: number | null, keeps_alive: boolean }} ToDriver
 */

module.exports = {};

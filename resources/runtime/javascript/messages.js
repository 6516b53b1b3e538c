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
 * @property {number} max_zero_waits
 * @property {boolean} [finds_caller]
 * @property {string} [call]
 * @property {string} [caller]
 * @property {string} [hard_case]
 */

/**
 * @typedef {object} Reply
 * @property {'reply'} type
 * @property {number} request
 * @property {number} status
 * @property {string} body
 * @property {boolean} [is_json]
 * @property {number | null} [retry_after_s]
 * @property {number | null} [next_random]
 */

/** @typedef {{ type: 'arrive', jobs: number[] }} Arrive */
/** @typedef {Arrive | Reply} Input */

/**
 * @typedef {object} Turn
 * @property {'turn'} type
 * @property {number} now_us
 * @property {number | null} until_us
 * @property {Input[]} inputs
 * @property {boolean} [wants_timer_line]
 */

/** @typedef {'ready' | 'running' | 'waiting' | 'ended'} TaskState */
/** @typedef {'raised' | 'mistake' | 'cannot_run'} ErrorKind */
/** @typedef {{ type: 'error', line: number, text: string, kind: ErrorKind }} Failure */

/**
 * @typedef {{ type: 'clock', now_us: number }
 *   | { type: 'fetch', request: number, job: number, path: string, method?: string,
 *       digest?: string, after_timer_us?: number }
 *   | { type: 'abort', request: number, timed_out: boolean }
 *   | { type: 'uses_arrivals' }
 *   | { type: 'slept', sleep: number, since_us: number, line: number }
 *   | { type: 'print', text: string, is_error: boolean }
 *   | { type: 'note', kind: string, line: number, text: string }
 *   | { type: 'wait_begin', line: number, is_request: boolean, sleep?: number }
 *   | { type: 'wait_end', wait: number }
 *   | { type: 'wait_request', wait: number, request: number }
 *   | { type: 'wait_sleep', wait: number, sleep: number }
 *   | { type: 'task_begin', name: string }
 *   | { type: 'task_move', task: number, state: TaskState, line: number }
 *   | { type: 'task_request', task: number, request: number }
 *   | { type: 'variable_found', name: string, value: string, since_step: number }
 *   | { type: 'variable_set', variable: number, value: string | null }
 *   | { type: 'steps_cut' }
 *   | { type: 'exit', code: number, is_stuck: boolean }
 *   | Failure
 *   | { type: 'unsupported', line: number, what: string }
 *   | { type: 'caller', call: string, source: string, takes_items: boolean,
 *       gives_results: boolean, hard_cases: string[], other_calls: string[] }
 *   | { type: 'wrong_result', text: string }
 *   | { type: 'stopped' }
 *   | { type: 'no_reuse' }
 *   | { type: 'idle', next_timer_us: number | null, keeps_alive: boolean, timers_fired?: number,
 *       longest_timer_us?: number, timer_line?: number }} ToDriver
 */

module.exports = {};

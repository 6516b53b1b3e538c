// What the driver needs to name a mistake. model/program/program_report.h says what each note means.
'use strict';

const { callStack } = require('./stack');

const MAX_REQUESTS = 300;

/** Stacks take time, so of a check's many runs in one process only the first gives them. */
let hasGivenStacks = false;

class Evidence {
  #stacksLeft = hasGivenStacks ? 0 : MAX_REQUESTS;

  /** @param {import('./run').Run} run */
  constructor(run) {
    this.run = run;
  }

  /** The lines of the main file whose calls are under way or awaited, innermost first. */
  callLines() {
    const { file, isUnseen } = this.run;
    if (this.#stacksLeft === 0 || isUnseen) return [];
    return callStack(48)
      .filter((frame) => file.holds(frame))
      .map((frame) => frame.getLineNumber() ?? 0);
  }

  /**
   * @param {number} job
   * @param {number[]} lines
   */
  noteRequest(job, lines) {
    if (this.#stacksLeft === 0) return;
    this.#stacksLeft--;
    hasGivenStacks = true;
    const text = [job, ...lines].join(' ');
    this.run.send({ type: 'note', kind: 'evidence:request', line: 0, text });
  }
}

module.exports = { Evidence };

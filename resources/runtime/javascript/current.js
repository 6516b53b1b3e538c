// The run that the replaced timers, clocks and connections belong to at the moment.
'use strict';

module.exports = { run: /** @type {import('./run').Run} */ (/** @type {unknown} */ (null)) };

// WRONG: it resolves once no item is left to start, so the last results and errors are lost.
function parallelMap(items, fn, concurrency) {
  return new Promise((resolve, reject) => {
    const results = [];
    let cursor = 0;

    function step() {
      if (cursor >= items.length) {
        resolve(results);
        return;
      }
      const index = cursor++;
      Promise.resolve()
        .then(() => fn(items[index]))
        .then((value) => {
          results[index] = value;
          step();
        }, reject);
    }

    for (let n = 0; n < concurrency; n++) step();
  });
}

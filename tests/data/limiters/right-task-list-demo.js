// RIGHT: each task that ends starts the next, and the list resolves when the last has ended.
function runWithLimit(tasks, limit) {
  return new Promise((resolve, reject) => {
    const results = [];
    let started = 0;
    let finished = 0;
    if (tasks.length === 0) resolve(results);

    function launch() {
      const index = started++;
      new Promise((settle) => settle(tasks[index]())).then((value) => {
        results[index] = value;
        if (++finished === tasks.length) resolve(results);
        else if (started < tasks.length) launch();
      }, reject);
    }

    while (started < Math.min(limit, tasks.length)) launch();
  });
}

const delays = [900, 300, 500, 200, 700, 100, 400, 800, 250, 600, 150, 350];
const tasks = delays.map((ms) => () => new Promise((resolve) => setTimeout(resolve, ms, ms)));

runWithLimit(tasks, 3).then((results) => console.log(results));

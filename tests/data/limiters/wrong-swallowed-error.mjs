// WRONG: a task's error is caught and dropped, so its caller gets undefined as if it had worked.
export function limitConcurrency(max) {
  const backlog = [];
  let workers = 0;

  async function work() {
    workers++;
    while (backlog.length > 0) {
      const { task, resolve } = backlog.shift();
      let result;
      try {
        result = await task();
      } catch {
        // One failure must not stop the queue.
      }
      resolve(result);
    }
    workers--;
  }

  return (task) =>
    new Promise((resolve) => {
      backlog.push({ task, resolve });
      if (workers < max) work();
    });
}

// RIGHT: the scheduler counts a task before it starts, and uncounts it however it ends.
class Scheduler {
  constructor(maxCount) {
    this.maxCount = maxCount;
    this.runningCount = 0;
    this.backlog = [];
  }

  add(promiseCreator) {
    return new Promise((resolve, reject) => {
      this.backlog.push({ promiseCreator, resolve, reject });
      this.schedule();
    });
  }

  schedule() {
    if (this.runningCount >= this.maxCount || this.backlog.length === 0) return;
    const { promiseCreator, resolve, reject } = this.backlog.shift();
    this.runningCount++;
    Promise.resolve()
      .then(() => promiseCreator())
      .then(resolve, reject)
      .then(() => {
        this.runningCount--;
        this.schedule();
      });
  }
}

// WRONG: the queue compares with <= where it needs <, so four tasks run under a limit of three.
class TaskQueue {
  constructor(concurrency) {
    this.concurrency = concurrency;
    this.running = 0;
    this.jobs = [];
  }

  push(task) {
    return new Promise((resolve, reject) => {
      this.jobs.push(async () => {
        try {
          resolve(await task());
        } catch (error) {
          reject(error);
        }
      });
      this.next();
    });
  }

  next() {
    while (this.running <= this.concurrency && this.jobs.length > 0) {
      this.running++;
      this.jobs.shift()().then(() => {
        this.running--;
        this.next();
      });
    }
  }
}

const timeout = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const queue = new TaskQueue(3);

[1000, 500, 300, 400, 800, 200, 600, 700, 100, 900, 350, 450].forEach((ms, n) => {
  queue.push(() => timeout(ms)).then(() => console.log(`task ${n + 1} done`));
});

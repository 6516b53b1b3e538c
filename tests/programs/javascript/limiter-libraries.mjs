import Bottleneck from 'bottleneck';
import pLimit from 'p-limit';
import PQueue from 'p-queue';

const queue = new PQueue({ concurrency: 2 });
const neck = new Bottleneck({ maxConcurrent: 2 });
const limiters = [pLimit(2), (task) => queue.add(task), (task) => neck.schedule(task)];

for (const [index, limited] of limiters.entries()) {
  let open = 0;
  let peak = 0;
  const get = async (id) => {
    peak = Math.max(peak, ++open);
    const { status } = await fetch(`${process.env.API_URL}/${index}/${id}?delay_ms=50`);
    open--;
    return status;
  };
  const statuses = await Promise.all([1, 2, 3, 4].map((id) => limited(() => get(id))));
  console.log(statuses, peak <= 2);
}

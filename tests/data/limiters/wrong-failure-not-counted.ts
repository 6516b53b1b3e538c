// WRONG: only successes count as completed, so after one failure the promise never settles.
export function mapSettled<T, R>(
  fn: (item: T) => Promise<R>,
  items: T[],
  limit: number,
): Promise<PromiseSettledResult<R>[]> {
  const outcomes: PromiseSettledResult<R>[] = [];
  let nextIndex = 0;
  let completed = 0;

  return new Promise((resolve) => {
    const runNext = async (): Promise<void> => {
      if (completed === items.length) return resolve(outcomes);
      if (nextIndex === items.length) return;
      const index = nextIndex++;
      try {
        outcomes[index] = { status: 'fulfilled', value: await fn(items[index]) };
        completed++;
      } catch (reason) {
        outcomes[index] = { status: 'rejected', reason };
      }
      void runNext();
    };
    for (let n = 0; n < limit; n++) void runNext();
  });
}

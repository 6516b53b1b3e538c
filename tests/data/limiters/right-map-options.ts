// RIGHT: workers take the next index in turn, and stop at the first error with that error.
interface MapOptions {
  concurrency?: number;
}

export async function mapConcurrent<T, R>(
  items: readonly T[],
  mapper: (item: T, index: number) => Promise<R> | R,
  { concurrency = 8 }: MapOptions = {},
): Promise<R[]> {
  const mapped: R[] = new Array(items.length);
  let cursor = 0;
  let failed = false;

  const work = async (): Promise<void> => {
    while (!failed && cursor < items.length) {
      const index = cursor++;
      try {
        mapped[index] = await mapper(items[index], index);
      } catch (error: unknown) {
        failed = true;
        throw error;
      }
    }
  };

  await Promise.all(Array.from({ length: Math.min(concurrency, items.length) }, work));
  return mapped;
}

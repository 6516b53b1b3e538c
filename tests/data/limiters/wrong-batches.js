// WRONG: each batch waits for its slowest task, so slots stand idle while items wait.
async function mapLimit(items, limit, iteratee) {
  const results = [];
  for (let offset = 0; offset < items.length; offset += limit) {
    const batch = items.slice(offset, offset + limit);
    results.push(...(await Promise.all(batch.map(async (item) => iteratee(item)))));
  }
  return results;
}

module.exports = { mapLimit };

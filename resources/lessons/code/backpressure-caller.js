// Counts the calls of load, whatever that prints.
function prepare(check) {
  const loaded = [];
  check.wrap("load", (load) => (id, ...rest) => {
    loaded.push(Number(id));
    const answered = check.requests.filter((request) => request.end !== null).length;
    const room = 2 * check.limit + 1;
    if (loaded.length - answered > room) {
      check.fail(
        "few_held",
        `job ${id} was loaded while ${room} others were still in memory, and only ` +
          `${check.limit} can be in flight. Wait for a slot before \`load\`, and not after it`,
      );
    }
    return load(id, ...rest);
  });
  check.onRequest = ({ job }) => {
    if (!loaded.includes(job)) {
      check.fail(
        "few_held",
        `job ${job} was sent before it was loaded. Call \`load(${job})\` first`,
      );
    }
  };
}

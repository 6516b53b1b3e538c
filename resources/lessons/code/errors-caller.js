// Watches send, so that an error cannot be made to go away in place of being handled.
function prepare(check) {
  const sending = new Set();
  check.wrap("send", (send) => async (id, ...rest) => {
    const job = Number(id);
    sending.add(job);
    try {
      const result = await send(id, ...rest);
      const last = check.requests.findLast((request) => request.job === job);
      if (last?.end === null) {
        check.fail(
          "send_throws",
          `\`send\` returned before job ${job} had its answer. Leave \`send\` as it was`,
        );
      }
      if (last && !(last.status >= 200 && last.status < 300)) {
        check.fail(
          "send_throws",
          `job ${job} failed, but \`send\` did not throw, so its caller takes it ` +
            "for a success. Keep the `throw` in `send`, and catch the error in the worker",
        );
      }
      return result;
    } finally {
      sending.delete(job);
    }
  });
  check.onRequest = ({ job }) => {
    if (!sending.has(job)) {
      check.fail(
        "send_throws",
        `job ${job} was not sent by \`send(${job})\`. Call that for each job`,
      );
    }
  };
}

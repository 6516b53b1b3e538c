// Without its wait the program has no race, and nothing is learnt.
function prepare(check) {
  check.onRequest = ({ job, start }) => {
    if (start < 0.05) {
      check.fail(
        "gets_ready",
        `job ${job} was sent before the 50 ms of getting ready were over. Keep that wait, ` +
          "and move the claim",
      );
    }
  };
}

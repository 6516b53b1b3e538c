// WRONG: a task that throws at once rejects its caller but never frees its slot.
function createGate(capacity) {
  const pending = [];
  let occupied = 0;

  function vacate() {
    if (pending.length > 0) pending.shift()();
    else occupied -= 1;
  }

  return function guarded(work) {
    const turn = new Promise((proceed) => {
      if (occupied < capacity) {
        occupied += 1;
        proceed();
      } else {
        pending.push(proceed);
      }
    });
    return turn.then(() => work().finally(vacate));
  };
}

module.exports = { createGate };

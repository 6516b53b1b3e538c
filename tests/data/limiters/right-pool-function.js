// RIGHT: a fixed number of lanes share one iterator, and the first error rejects the whole call.
async function promisePool(size, inputs, handler) {
  const outputs = new Array(inputs.length);
  const entries = inputs.entries();

  async function lane() {
    for (const [position, input] of entries) {
      outputs[position] = await handler(input);
    }
  }

  const lanes = [];
  while (lanes.length < size) lanes.push(lane());
  await Promise.all(lanes);
  return outputs;
}

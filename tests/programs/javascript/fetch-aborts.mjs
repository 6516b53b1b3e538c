const slow = `${process.env.API_URL}/slow?delay_ms=5000`;
const report = (error) => console.log(error.name, error instanceof DOMException);

await fetch(slow, { signal: AbortSignal.timeout(30) }).catch(report);

const controller = new AbortController();
setTimeout(() => controller.abort(), 30);
await fetch(slow, { signal: controller.signal }).catch(report);
await fetch(slow, { signal: controller.signal }).catch(report);

const { status } = await fetch(`${process.env.API_URL}/1`, { signal: AbortSignal.timeout(60_000) });
console.log(status);

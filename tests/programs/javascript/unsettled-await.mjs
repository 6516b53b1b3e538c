console.log((await fetch(`${process.env.API_URL}/1`)).status);
await new Promise(() => {});
console.log('never');

let rounds = 0;

process.on('unhandledRejection', (reason) => console.log('unhandled', reason.message));
process.on('uncaughtException', (error) => console.log('uncaught', error.message));
process.on('beforeExit', async () => {
  if (rounds++ === 0) console.log('flushed', (await fetch(`${process.env.API_URL}/flush`)).status);
});
process.on('exit', (code) => console.log('exit', code, rounds));

if (require.main === module) {
  Promise.reject(new Error('first'));
  setTimeout(() => {
    process.exitCode = 3;
    throw new Error('second');
  }, 10);
  setTimeout(() => console.log('goes on'), 10);
}

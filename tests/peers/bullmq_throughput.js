// Enqueues, works and completes jobs with BullMQ, and prints the milliseconds that this took.
//
//     node bullmq_throughput.js PORT USER COUNT CONCURRENCY BATCH        with the password in REDISCLI_AUTH
const { Queue, Worker } = require('bullmq');

async function main() {
  const [port, username] = process.argv.slice(2);
  const [count, concurrency, batch] = process.argv.slice(4).map(Number);
  const connection = { host: '127.0.0.1', port: Number(port), username, password: process.env.REDISCLI_AUTH };
  const queue = new Queue('throughput', { connection });
  const worker = new Worker('throughput', async () => {}, {
    connection, concurrency, autorun: false, removeOnComplete: { count: 10000 },
  });
  await Promise.all([queue.waitUntilReady(), worker.waitUntilReady()]);

  const start = performance.now();
  for (let made = 0; made < count; made += batch) {
    const jobs = Array.from({ length: Math.min(batch, count - made) }, (_, index) => ({
      name: 'job', data: { order: made + index },
    }));
    await (batch === 1 ? queue.add(jobs[0].name, jobs[0].data) : queue.addBulk(jobs));
  }
  let completed = 0;
  await new Promise((resolve) => {
    worker.on('completed', () => ++completed === count && resolve());
    worker.run();
  });
  console.log(performance.now() - start);
  process.exit(0);
}

main();

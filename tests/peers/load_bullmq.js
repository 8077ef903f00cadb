// A real BullMQ worker with its default settings, under a light and healthy load on the queue `mail`.
//
//     node load_bullmq.js REDIS_URL
//
// It adds ten jobs a second. A few are delayed, and a rare one fails once. It prints `busy` when 30 have finished.
// The input line `idle` stops the load, and is answered with `idle` when every job has finished.
// The line `abandon` stops the worker gracefully, adds three jobs, and is answered with `abandoned`.
const readline = require('readline');
const { setTimeout: pause } = require('timers/promises');
const { Queue, Worker } = require('bullmq');

const { hostname: host, port, username, password } = new URL(process.argv[2]);
const connection = { host, port: Number(port), username, password };
const queue = new Queue('mail', { connection });

async function send(job) {
  await pause(20);
  if (job.data.failsOnce && job.attemptsMade === 0) throw new Error('upstream 503');
}

let added = 0;
let finished = 0;
let isProducing = true;

const worker = new Worker('mail', send, { connection });
worker.on('completed', () => {
  if (++finished === 30) console.log('busy');
});

async function produce() {
  while (isProducing) {
    const number = ++added;
    const delay = number % 10 === 3 ? 1000 + (number % 20 === 3 ? 1000 : 0) : 0;
    await queue.add('send', { number, failsOnce: number % 50 === 7 }, { delay, attempts: 2 });
    await pause(100);
  }
}
const producing = produce();

const orders = {
  async idle() {
    while (finished < added) await pause(50);
    return 'idle';
  },
  async abandon() {
    await worker.close();
    for (let left = 3; left > 0; --left) await queue.add('send', { number: ++added });
    return 'abandoned';
  },
};

readline
  .createInterface({ input: process.stdin })
  .on('line', async (line) => {
    isProducing = false;
    await producing;
    console.log(await orders[line]());
  })
  .on('close', () => process.exit(0));

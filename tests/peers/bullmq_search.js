// Searches the failed jobs of the queue `emails` with BullMQ's API, and prints a count and the milliseconds.
//
//     node bullmq_search.js PORT USER find|group|retry TEXT        with the password in REDISCLI_AUTH
const { Queue } = require('bullmq');

async function main() {
  const [port, username, work, text] = process.argv.slice(2);
  const connection = { host: '127.0.0.1', port: Number(port), username, password: process.env.REDISCLI_AUTH };
  const queue = new Queue('emails', { connection });
  await queue.waitUntilReady();

  const start = performance.now();
  const found = [];
  const groups = new Map();
  for (let first = 0, page; (page = await queue.getJobs(['failed'], first, first + 999)).length > 0; first += 1000) {
    for (const job of page) {
      if (work === 'group') {
        const error = job.failedReason.replace(/\d+/g, '#');
        groups.set(error, (groups.get(error) ?? 0) + 1);
      } else if ((work === 'find' ? JSON.stringify(job.data) : job.failedReason).includes(text)) {
        found.push(job);
      }
    }
  }
  for (let first = 0; work === 'retry' && first < found.length; first += 100) {
    await Promise.all(found.slice(first, first + 100).map((job) => job.retry()));
  }
  console.log(found.length + groups.size, performance.now() - start);
  process.exit(0);
}

main();

// A real producer and worker of BullMQ, Bull or bee-queue, for the tests of other libraries' queues.
//
//     node queue_peer.js REDIS_URL LIBRARY PREFIX QUEUE
//
// Each input line is an order in JSON, and is answered with one line. A worker adds each payload that it gets to
// the list `ran`. It then fails if the payload has `fail`, and never finishes if it has `hang`.
const readline = require('readline');
const Redis = require('ioredis');

const [url, library, prefix, name] = process.argv.slice(2);
const { hostname: host, port, username, password } = new URL(url);
const login = { host, port: Number(port), username, password };
const log = new Redis(login);

async function handle(job) {
  await log.rpush('ran', JSON.stringify(job.data));
  if (job.data.log) await job.log(job.data.log);
  if (job.data.fail) throw new Error(job.data.error ?? 'upstream 503');
  if (job.data.hang) await new Promise(() => {});
}

// Of `count` jobs, every one whose number is a multiple of `failEvery` fails.
function mixedJobs({ count, failEvery, options }) {
  return Array.from({ length: count }, (_, index) => ({
    data: { fail: failEvery > 0 && index % failEvery === 0 },
    opts: { ...options, ...(options?.jobId && { jobId: options.jobId + index }) },
  }));
}

// Orders that call the method of the same name on one job.
function jobOrders(queue, methods) {
  const call = (method) => async ({ id }) => void (await (await queue.getJob(id))[method]());
  return Object.fromEntries(methods.map((method) => [method, call(method)]));
}

const libraries = {
  bullmq() {
    const { FlowProducer, Queue, Worker } = require('bullmq');
    const options = { connection: login, prefix };
    const queue = new Queue(name, options);
    return {
      ...jobOrders(queue, ['retry', 'promote', 'remove']),
      add: async ({ data, delay, priority, options }) =>
        (await queue.add('send', data, { delay: delay || undefined, priority, ...options })).id,
      addFlow: async ({ flow }) => (await new FlowProducer(options).add(flow)).job.id,
      repeat: async ({ id, rule }) => (await queue.upsertJobScheduler(id, rule, { name: 'report' })).id,
      addMany: async ({ count, data, delay }) => {
        const jobs = Array.from({ length: count }, () => ({ name: 'send', data, opts: { delay } }));
        return (await queue.addBulk(jobs)).length;
      },
      addMixed: async (order) => (await queue.addBulk(mixedJobs(order).map((job) => ({ ...job, name: 'send' })))).length,
      addParent: async ({ data }) => {
        const children = [{ name: 'part', queueName: name, data }];
        return (await new FlowProducer(options).add({ name: 'whole', queueName: name, data, children })).job.id;
      },
      work: async () => void (await new Worker(name, handle, options).waitUntilReady()),
      limit: () => queue.setGlobalRateLimit(1, 3600000),
      cleanFailed: async () => (await queue.clean(0, 0, 'failed')).length,
      limitConcurrency: () => queue.setGlobalConcurrency(1),
      pause: () => queue.pause(),
      resume: () => queue.resume(),
    };
  },
  bull() {
    const Queue = require('bull');
    const queue = new Queue(name, { redis: login, prefix });
    return {
      ...jobOrders(queue, ['retry', 'promote', 'remove']),
      add: async ({ data, delay, priority, options }) =>
        (await queue.add(data, { delay: delay || undefined, priority, ...options })).id,
      repeat: async ({ rule }) => (await queue.add({}, { repeat: rule })).id,
      addMixed: async (order) => (await queue.addBulk(mixedJobs(order))).length,
      work: () => void queue.process(handle),
      limit: () => void (queue.limiter = { max: 1, duration: 3600000 }),
      pause: () => queue.pause(),
      resume: () => queue.resume(),
    };
  },
  'bee-queue'() {
    const Queue = require('bee-queue');
    const options = { redis: { host, port, user: username, password }, prefix };
    const queue = new Queue(name, options);
    return {
      ...jobOrders(queue, ['retry', 'remove']),
      // bee-queue can only activate the jobs that are due at a given time.
      promote: async ({ id }) => {
        const [delayed, waiting] = ['delayed', 'waiting'].map((key) => queue.toKey(key));
        await queue._evalScript('raiseDelayedJobs', 2, delayed, waiting, await log.zscore(delayed, id), 0);
      },
      add: async ({ data, delay }) => {
        const job = queue.createJob(data);
        return (await (delay ? job.delayUntil(Date.now() + delay) : job).save()).id;
      },
      work: () => void queue.process(handle),
      schedule: async () => void (await new Queue(name, { ...options, activateDelayedJobs: true }).ready()),
    };
  },
};

(async () => {
  const orders = libraries[library]();
  for await (const line of readline.createInterface({ input: process.stdin })) {
    const order = JSON.parse(line);
    console.log(String(await orders[order.do](order)));
  }
  process.exit(0);
})();
